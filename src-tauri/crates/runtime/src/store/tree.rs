//! A tree of sums, in the table `proofs`, which one root vouches for. A node names each child by the tag of its
//! ciphertext, so without the key no node can be changed, left out or put back, and no sum can be seen.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, PoisonError};

use rusqlite::params;

use super::cipher::tag_of;
use super::prover::{Node, Tree};
use super::{Db, StoreError};

/// Three levels of 32 children, and then the leaves: a million sums make leaves of a kilobyte.
const LEVELS: u32 = 3;
const BITS_PER_LEVEL: u32 = 5;
const MOST_CACHED: usize = 8192;
const ROOT_ROW: u64 = 1;

pub(super) const EMPTY: u128 = 0;
/// Takes the place of a node that was found altered, so that putting it back proves nothing either.
pub(super) const SPOILT: u128 = u128::MAX;

fn place(key: u128, level: u32) -> u128 {
    (key << (level * BITS_PER_LEVEL)) >> (u128::BITS - BITS_PER_LEVEL)
}

fn child_row(row: u64, place: u128) -> u64 {
    (row << BITS_PER_LEVEL) | place as u64
}

fn key_bytes(level: u32) -> usize {
    if level == LEVELS { 16 } else { 1 }
}

fn find(node: &Node, key: u128) -> u128 {
    node.binary_search_by_key(&key, |(own, _)| *own).map_or(EMPTY, |at| node[at].1)
}

impl Tree {
    /// None if a node on the way to it is not the one that the root vouches for.
    pub(super) fn sum(&self, db: Db<'_>, root: u128, key: u128) -> Result<Option<u128>, StoreError> {
        let (mut row, mut found) = (ROOT_ROW, root);
        for level in 0..=LEVELS {
            let Some(node) = self.node(db, row, level, found)? else { return Ok(None) };
            found = find(&node, if level == LEVELS { key } else { place(key, level) });
            row = child_row(row, place(key, level));
        }
        Ok(Some(found))
    }

    /// Adds each amount to its key's sum, and returns the new root.
    pub(super) fn add(
        &self,
        db: Db<'_>,
        root: u128,
        amounts: BTreeMap<u128, u128>,
    ) -> Result<u128, StoreError> {
        let amounts: Vec<_> = amounts.into_iter().filter(|(_, amount)| *amount != 0).collect();
        if amounts.is_empty() { Ok(root) } else { self.add_under(db, ROOT_ROW, 0, root, &amounts) }
    }

    fn add_under(
        &self,
        db: Db<'_>,
        row: u64,
        level: u32,
        tag: u128,
        amounts: &[(u128, u128)],
    ) -> Result<u128, StoreError> {
        let Some(old) = self.node(db, row, level, tag)? else { return Ok(SPOILT) };
        let mut node: BTreeMap<_, _> = old.iter().copied().collect();
        if level == LEVELS {
            node.extend(amounts.iter().map(|(key, amount)| (*key, find(&old, *key).wrapping_add(*amount))));
        } else {
            for some in amounts.chunk_by(|a, b| place(a.0, level) == place(b.0, level)) {
                let at = place(some[0].0, level);
                node.insert(at, self.add_under(db, child_row(row, at), level + 1, find(&old, at), some)?);
            }
        }
        self.cache().remove(&tag);
        self.keep(db, row, level, node.into_iter().filter(|(_, value)| *value != EMPTY).collect())
    }

    fn cache(&self) -> std::sync::MutexGuard<'_, HashMap<u128, Arc<Node>>> {
        let mut cached = self.cached.lock().unwrap_or_else(PoisonError::into_inner);
        if cached.len() > MOST_CACHED {
            cached.clear();
        }
        cached
    }

    fn node(&self, db: Db<'_>, row: u64, level: u32, tag: u128) -> Result<Option<Arc<Node>>, StoreError> {
        if tag == EMPTY {
            return Ok(Some(Arc::default()));
        }
        if let Some(node) = self.cache().get(&tag) {
            return Ok(Some(Arc::clone(node)));
        }
        let stored =
            match db.one("SELECT node FROM proofs WHERE id = ?", &[&row], |row| row.get::<Vec<u8>>(0)) {
                Err(error) if error.is_corruption() => None,
                other => other?,
            };
        let Some(bytes) = stored.filter(|it| tag_of(it) == tag).and_then(|it| self.cipher.unlock(it)) else {
            return Ok(None);
        };
        let number = |bytes: &[u8]| bytes.try_into().map_or(bytes[0].into(), u128::from_be_bytes);
        let pairs = bytes.chunks_exact(key_bytes(level) + 16).map(|pair| pair.split_at(key_bytes(level)));
        let node = Arc::new(pairs.map(|(key, value)| (number(key), number(value))).collect());
        self.cache().insert(tag, Arc::clone(&node));
        Ok(Some(node))
    }

    fn keep(&self, db: Db<'_>, row: u64, level: u32, node: Node) -> Result<u128, StoreError> {
        if node.is_empty() {
            return db.run("DELETE FROM proofs WHERE id = ?", &[&row]).map(|()| EMPTY);
        }
        let mut bytes = Vec::with_capacity(32 * node.len() + 16);
        for (key, value) in &node {
            bytes.extend_from_slice(&key.to_be_bytes()[16 - key_bytes(level)..]);
            bytes.extend_from_slice(&value.to_be_bytes());
        }
        let locked = self.cipher.lock(bytes)?;
        db.run(
            "INSERT INTO proofs VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET node = ?2",
            params![row, locked],
        )?;
        self.cache().insert(tag_of(&locked), Arc::new(node));
        Ok(tag_of(&locked))
    }
}
