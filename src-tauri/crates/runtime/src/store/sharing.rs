//! A store that several processes write to. Each believes what the others have added only as far as the installation's
//! key has signed it, and only if it follows from what this one has already seen.

use std::collections::BTreeSet;
use std::sync::Arc;

use aval_engine::{ExecutionId, Flaw, Hash, Instant, PublicKey};
use ed25519_dalek::SigningKey;
use rusqlite::params;

use super::entry::SignedHead;
use super::{Database, Db, Head, Header, Purpose, Reader, Store, StoreError, Stream, Tx};

/// What has been added to the journal.
pub(crate) struct Growth {
    pub head: Head,
    /// The time of the last added entry, if there is any.
    pub at: Option<Instant>,
    pub streams: BTreeSet<Stream>,
}

/// The lock that lets one process decide at a time. Dropping this frees the lock and saves no notes.
pub(crate) struct DecisionLock(Reader);

impl Store {
    pub async fn shared(database: Arc<dyn Database>, key: SigningKey) -> Result<Self, StoreError> {
        let (reader, signer) = (Reader::shared(database)?.with_key(&key)?, PublicKey::of(&key));
        let signed = reader.read(move |db| db.to_sign_on_from(&signer)).await?;
        let (writer, quick) = (reader.another()?, reader.quick()?);
        Ok(Self { reader, quick, ..Self::over(writer, signed, key) })
    }

    pub fn is_shared(&self) -> bool {
        self.writer.shared
    }

    /// Brings [`Store::head`] up to what others have written. Returns the hash of the tenant's last entry.
    pub async fn refresh(&self) -> Result<Hash, StoreError> {
        let (key, known) = (self.signer(), *self.head.borrow());
        let (signed, lost) = self.quick.read(move |db| db.signed_since(&key, known)).await?;
        if lost.is_some() {
            // An empty write is enough: every write first journals the loss.
            self.write(|_| Ok(())).await?;
        }
        self.advance(signed.head);
        Ok(signed.tenant)
    }

    pub(crate) fn decision_lock(&self) -> Result<DecisionLock, StoreError> {
        self.reader.another().map(DecisionLock)
    }
}

impl DecisionLock {
    /// Waits for the lock, and returns the notes that its last holder left. The lock is the one row of the
    /// table `floor`, which keeps that name because it is part of the stored format.
    pub(crate) async fn take(&self) -> Result<String, StoreError> {
        let taken = self.0.with(|db| {
            db.sql.begin(Purpose::Hold)?;
            db.one("SELECT notes FROM floor FOR UPDATE", &[], |row| row.get(0))
        });
        taken.await?.ok_or_else(|| StoreError::other("the table `floor` is empty"))
    }

    pub(crate) async fn give_up(&self, notes: Option<String>) -> Result<(), StoreError> {
        let given = self.0.with(move |db| {
            notes.iter().try_for_each(|notes| db.run("UPDATE floor SET notes = ?", &[notes]))?;
            db.sql.end(notes.is_some())
        });
        given.await
    }
}

impl Db<'_> {
    /// The signed head, with a flaw if the journal has lost the entry `known`, as when a database standby
    /// that was behind takes over.
    pub(super) fn signed_since(
        self,
        key: &PublicKey,
        known: Head,
    ) -> Result<(SignedHead, Option<Flaw>), StoreError> {
        let signed = match self.signed(key)? {
            None if known.seq > 0 => return Err(Flaw::at(known.seq, "flaw.head").into()),
            signed => signed.unwrap_or_default(),
        };
        let lost = known.seq > 0 && signed.head != known && !self.holds(known)?;
        Ok((signed, lost.then(|| Flaw::rolled_back(known.seq, true))))
    }

    pub(crate) fn growth(self, key: &PublicKey, seen: Head) -> Result<Growth, StoreError> {
        let mut growth = Growth { head: seen, at: None, streams: BTreeSet::new() };
        self.each("SELECT seq, header FROM entries WHERE seq > ? ORDER BY seq", &[&seen.seq], |row| {
            let (seq, text) = (row.get(0)?, row.text(1));
            let header = Header::read(seq, &text)?;
            if header.prev != growth.head.hash {
                return Err(Flaw::at(seq, "flaw.header").into());
            }
            (growth.head, growth.at) = (Head { seq, hash: Hash::of(text) }, Some(header.at));
            growth.streams.insert(header.stream);
            Ok(())
        })?;
        match self.signed_since(key, seen)? {
            (_, Some(lost)) => Err(lost.into()),
            (signed, _) if signed.head != growth.head => Err(Flaw::at(growth.head.seq, "flaw.head").into()),
            _ => Ok(growth),
        }
    }
}

impl Tx<'_> {
    /// A process that stalled can lose the decision lock without knowing. What it decided then must not be written.
    pub(crate) fn nothing_decided_since(&self, seen: Head) -> Result<(), StoreError> {
        let sql = "SELECT stream FROM entries WHERE seq > ? AND (stream = 'tenant' OR stream LIKE 'execution/%') LIMIT 1";
        self.db
            .one(sql, &[&seen.seq], |row| row.get(0))?
            .map_or(Ok(()), |stream| Err(StoreError::Conflict(stream)))
    }

    /// Notes in the outbox that this entry needs a worker. The note is committed with the entry, so a crash
    /// cannot keep one without the other.
    pub(crate) fn hand_on(&self, seq: u64, id: &ExecutionId) -> Result<(), StoreError> {
        self.db.run("INSERT INTO outbox (seq, execution) VALUES (?, ?)", params![seq, id.as_str()])
    }
}
