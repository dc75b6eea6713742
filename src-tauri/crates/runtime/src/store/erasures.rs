//! Erasing sealed values. Each is deleted, and a signed entry names what stands in its place, so the chain is untouched.

use std::collections::BTreeMap;

use aval_engine::{Hash, Instant};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::sql::Row;
use super::{Db, Seal, StoreError, Stream, Transcript, Tx, seals_in};

/// A substitute is erased in its turn for each other person in it, and an entry holds no more records than this.
const LONGEST_CHAIN: usize = 100_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub enum Erasure {
    /// Carries out the site's erasure of that number. Each pair is a sealed value's hash and its substitute's.
    Restated { number: usize, values: Vec<(Hash, Hash)> },
    /// The store's file no longer holds anything of the first `upto` erasures.
    Purged { upto: usize },
}

impl Transcript {
    /// The hash of each sealed value in each event, in the order of the events.
    pub fn seals_by_event(&self) -> Vec<Vec<Hash>> {
        let texts = self
            .written
            .iter()
            .flat_map(|entry| serde_json::from_str::<Vec<&RawValue>>(&entry.body))
            .flatten();
        texts.map(|text| seals_in(text.get()).map(|(_, hash)| hash).collect()).collect()
    }

    /// The text of each sealed value, or of what stands in for it.
    pub fn sealed_texts(&self) -> impl Iterator<Item = (Hash, &str)> {
        let whole = self.seals.iter().filter(|(hash, seal)| Seal::hash(&seal.salt, &seal.body) == **hash);
        let whole = whole.map(|(hash, seal)| (*hash, seal.body.as_str()));
        whole.chain(self.restated.iter().map(|(hash, body)| (*hash, body.as_str())))
    }
}

impl Tx<'_> {
    /// Puts each text in the place of the sealed value with that hash. The query tables must then be rebuilt.
    pub fn restate(
        &mut self,
        now: Instant,
        number: usize,
        texts: BTreeMap<Hash, String>,
    ) -> Result<(), StoreError> {
        let mut values = Vec::new();
        for (hash, text) in texts {
            let present = self.db.substitute(hash)?.filter(|_| matches!(self.db.seal(hash), Ok(None)));
            let (present, substitute) = (present.map_or(hash, |(own, _)| own), self.seal(&text)?);
            if present != substitute {
                values.push((present, substitute));
            }
        }
        values
            .iter()
            .try_for_each(|(hash, _)| self.db.run("DELETE FROM sealed WHERE hash = ?", &[&hash.0]))?;
        self.note_erasure(now, &Erasure::Restated { number, values })
    }

    pub fn note_erasure(&mut self, now: Instant, erasure: &Erasure) -> Result<(), StoreError> {
        self.append(&Stream::Erasures, None, self.time(now)?, &[erasure])?;
        self.db.project_erasure(erasure)
    }
}

impl Db<'_> {
    /// How many of the site's erasures have been carried out, and of how many the file holds nothing more.
    pub fn erasures_done(self) -> Result<(usize, usize), StoreError> {
        let history = self.history::<Erasure>(&Stream::Erasures)?;
        Ok(history.events().fold((0, 0), |(restated, purged), (_, it)| match it {
            Erasure::Restated { number, .. } => (number + 1, purged),
            Erasure::Purged { upto } => (restated, *upto),
        }))
    }

    pub(crate) fn project_erasure(self, erasure: &Erasure) -> Result<(), StoreError> {
        let Erasure::Restated { values, .. } = erasure else { return Ok(()) };
        for (erased, substitute) in values {
            let put = "INSERT INTO restated VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING 1";
            if self.one(put, params![erased.0, substitute.0], |_| Ok(()))?.is_some() {
                self.count_in(("restated", &[&erased.to_string()]), self.tag(&[&erased.0, &substitute.0])?)?;
            }
        }
        Ok(())
    }

    /// The hash and the text of what stands in for a sealed value that is not there. None if it was not erased.
    pub(super) fn substitute(self, mut hash: Hash) -> Result<Option<(Hash, String)>, StoreError> {
        for _ in 0..if self.cipher.has_key() { LONGEST_CHAIN } else { 0 } {
            let read = |row: Row<'_>| Ok((self.tag(&[&hash.0, row.bytes(0)])?, Hash(row.get(0)?)));
            let mut found = self.proved(("restated", &[&hash.to_string()]), || {
                self.all("SELECT substitute FROM restated WHERE erased = ?", &[&hash.0], read)
            })?;
            let Some(next) = found.pop() else { break };
            match self.seal(next)? {
                Some(Seal { salt, body }) => {
                    return Ok((Seal::hash(&salt, &body) == next).then_some((next, body)));
                }
                None => hash = next,
            }
        }
        Ok(None)
    }
}
