//! Writing to the journal and its projections.

use aval_engine::bundle::Files;
use aval_engine::{Bundle, Flaw, Hash, Instant, Phrase, tenant};
use ed25519_dalek::{Signer, SigningKey};
use rusqlite::params;
use serde::Serialize;
use serde_json::json;

use super::entry::each_sealed;
use super::{Db, FORMAT, Head, Header, Piece, Seal, SignedHead, StoreError, Stream};
use crate::keys;

pub struct Tx<'a> {
    pub db: Db<'a>,
    began: SignedHead,
    now: SignedHead,
    salt_key: [u8; 32],
    pub(super) on_commit: Vec<Box<dyn FnOnce()>>,
}

impl<'a> Tx<'a> {
    pub(super) fn begin(db: Db<'a>, signed: SignedHead) -> Result<Self, StoreError> {
        let row = db.one("SELECT seq, hash, tenant_hash, salt_key FROM head", &[], |row| {
            let salt_key = row.unlocked(3).try_into().map_err(|_| Flaw::at(signed.head.seq, "flaw.head"))?;
            Ok((SignedHead::read(row)?, salt_key))
        });
        let (began, salt_key) = match row? {
            Some(found) => found,
            None => (SignedHead::default(), keys::random().map_err(StoreError::other)?),
        };
        // The stored head must be the one that is known to be signed. Signing entries after any other would
        // vouch for it.
        if began != signed {
            return Err(Flaw::at(began.head.seq, "flaw.head").into());
        }
        db.proofs.into_iter().for_each(|it| it.state.borrow_mut().tenant = Some(began.tenant));
        Ok(Self { db, began, now: began, salt_key, on_commit: Vec::new() })
    }

    /// Runs `write` in a savepoint. If it returns false, its changes are undone and the rest of the transaction stands.
    pub(super) fn apart(&mut self, write: impl FnOnce(&mut Self) -> bool) -> Result<(), StoreError> {
        let (db, before, asked) = (self.db, self.now, self.on_commit.len());
        let (run, proofs) = (|sql| db.run(sql, &[]), db.proofs.map(|it| (it, it.state.borrow().clone())));
        run("SAVEPOINT apart")?;
        if !write(self) {
            run("ROLLBACK TO apart")?;
            self.now = before;
            proofs.into_iter().for_each(|(it, before)| _ = it.state.replace(before));
            self.on_commit.truncate(asked);
        }
        run("RELEASE apart")
    }

    /// Runs `follow` once this write is on the disk, and before anyone is told that the journal has grown.
    pub(crate) fn on_commit(&mut self, follow: impl FnOnce() + 'static) {
        self.on_commit.push(Box::new(follow));
    }

    pub(crate) fn head(&self) -> Head {
        self.now.head
    }

    /// The time for a new entry. A clock that has fallen behind must not take the journal's back with it.
    pub fn time(&self, now: Instant) -> Result<Instant, StoreError> {
        Ok(self.db.last_header()?.map_or(now, |last| last.at.max(now)))
    }

    /// Stops every release until an administrator has accounted for the flaw.
    pub fn doubt(&mut self, now: Instant, flaw: Flaw) -> Result<(), StoreError> {
        self.append(&Stream::Tenant, None, self.time(now)?, &[tenant::Event::StoreFailed { flaw }]).map(drop)
    }

    /// Appends one entry, and returns its number. With `after`, that must be the number of the
    /// stream's last entry, or 0 for a new stream.
    pub fn append(
        &mut self,
        stream: &Stream,
        after: Option<u64>,
        at: Instant,
        events: &[impl Serialize],
    ) -> Result<u64, StoreError> {
        let name = stream.to_string();
        let last = self.db.last(Some(stream))?;
        if after.is_some_and(|expected| expected != last.seq) {
            return Err(StoreError::Conflict(name));
        }
        // Following any other entry would vouch for it.
        if *stream == Stream::Tenant && last.hash != self.now.tenant {
            return Err(Flaw::elsewhere(Phrase::new("flaw.accounts")).into());
        }
        let mut events = serde_json::to_value(events)?;
        each_sealed(&mut events, &mut |value| {
            *value = json!(self.seal(&value.to_string())?);
            Ok(())
        })?;
        let body = events.to_string();
        let seq = self.now.head.seq + 1;
        let header = Header {
            format: FORMAT,
            seq,
            stream: stream.clone(),
            at,
            body_hash: Hash::of(&body),
            prev: self.now.head.hash,
            prev_in_stream: last.hash,
        };
        let header = serde_json::to_string(&header)?;
        self.now.head = Head { seq, hash: Hash::of(&header) };
        self.db.put_piece(Piece::Entry { seq: seq as i64, stream: name, header, body })?;
        self.db.project_entry(stream, self.now.head)?;
        if *stream == Stream::Tenant {
            self.now.tenant = self.now.head.hash;
            self.db.proofs.into_iter().for_each(|it| it.state.borrow_mut().tenant = Some(self.now.tenant));
        }
        Ok(seq)
    }

    /// The salt comes from the body, so that equal bodies are stored once, and from a secret, so that
    /// a withheld body cannot be guessed from its hash.
    pub(super) fn seal(&self, body: &str) -> Result<Hash, StoreError> {
        let salt = keys::mac(&self.salt_key, body.as_bytes());
        let hash = Seal::hash(&salt, body);
        let kept = self.db.seal(hash)?;
        if kept.as_ref().is_none_or(|kept| kept.salt != salt || kept.body != body) {
            // Otherwise one damaged row would spoil every later entry that has the same value.
            kept.iter().try_for_each(|_| self.db.run("DELETE FROM sealed WHERE hash = ?", &[&hash.0]))?;
            self.db.put_piece(Piece::Sealed {
                hash: hash.0.into(),
                salt: salt.into(),
                body: body.to_owned(),
            })?;
        }
        Ok(hash)
    }

    pub fn keep_bundle(&self, bundle: &Bundle) -> Result<(), StoreError> {
        self.keep_files(&bundle.files)
    }

    pub fn keep_files(&self, files: &Files) -> Result<(), StoreError> {
        let hash = Hash::of_json(&json!(files)).0.into();
        self.db.put_piece(Piece::Bundle { hash, files: serde_json::to_string(files)? })
    }

    pub(super) fn sign(self, key: &SigningKey) -> Result<SignedHead, StoreError> {
        let SignedHead { head: head @ Head { seq, hash }, tenant } = self.now;
        let proof = self.db.proof_for(head)?;
        if self.now != self.began {
            let signature = key.sign(&self.now.message()).to_bytes();
            self.db.run(
                "INSERT INTO head VALUES (1, ?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT (id) DO UPDATE SET seq = ?2, hash = ?3, tenant_hash = ?4, signature = ?5, proof = ?6",
                params![self.db.cipher.lock(self.salt_key.into())?, seq, hash.0, tenant.0, signature, proof],
            )?;
        } else {
            // Rebuilding the query tables changes the tree with no new entry.
            self.db.run("UPDATE head SET proof = ?1 WHERE proof != ?1", &[&proof])?;
        }
        Ok(self.now)
    }
}
