//! Proving what is read against the signed head. Each row that a check can rest on has a tag, which only the
//! installation's key gives, and belongs to the groups that it is read in. The tree holds the sum of each group's tags, and
//! the head holds the tree's root. So a read that meets an edited, added, deleted or older row gives the wrong sum.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use aval_engine::{Flaw, Hash, Phrase};

use super::prover::{Proofs, State};
use super::tree::{EMPTY, SPOILT};
use super::{Db, Head, SignedHead, StoreError};

/// A table, and what picks out some of its rows.
pub(super) type Group<'a> = (&'static str, &'a [&'a str]);

fn bound_to(head: Head) -> Vec<u8> {
    [&head.seq.to_be_bytes()[..], &head.hash.0].concat()
}

impl Proofs<'_> {
    fn key(&self, (table, by): Group<'_>) -> Result<u128, StoreError> {
        let parts = ["group", table].into_iter().chain(by.iter().copied());
        self.prover.tree.cipher.tag(&parts.map(str::as_bytes).collect::<Vec<_>>())
    }

    fn root(&self, db: Db<'_>) -> Result<u128, StoreError> {
        if let Some(root) = self.state.borrow().root {
            return Ok(root);
        }
        let stored = db.one("SELECT seq, hash, proof FROM head", &[], |row| {
            Ok((Head { seq: row.get(0)?, hash: Hash(row.get(1)?) }, row.get(2)?))
        });
        let open = |(head, proof): (Head, Vec<u8>)| {
            let bytes = self.prover.tree.cipher.unlock(proof).filter(|_| head.seq >= self.floor)?;
            Some(u128::from_be_bytes(bytes.strip_prefix(&bound_to(head)[..])?.try_into().ok()?))
        };
        let root = match stored {
            Ok(None) if self.floor == 0 => EMPTY,
            Err(error) if !error.is_corruption() => return Err(error),
            stored => stored.ok().flatten().and_then(open).unwrap_or(SPOILT),
        };
        Ok(*self.state.borrow_mut().root.insert(root))
    }
}

impl Db<'_> {
    /// A row's tag, from all that is proved of it.
    pub(super) fn tag(self, row: &[&[u8]]) -> Result<u128, StoreError> {
        self.proofs.map_or(Ok(0), |proofs| proofs.prover.tree.cipher.tag(row))
    }

    /// Puts a row's tag in a group. Its negative takes it out.
    pub(super) fn count_in(self, group: Group<'_>, tag: u128) -> Result<(), StoreError> {
        let Some(proofs) = self.proofs else { return Ok(()) };
        let (key, mut state) = (proofs.key(group)?, proofs.state.borrow_mut());
        let sum = state.added.entry(key).or_default();
        *sum = sum.wrapping_add(tag);
        Ok(())
    }

    /// The sum that the head vouches for. None if the tree cannot say.
    pub(super) fn sum_of(self, group: Group<'_>) -> Result<Option<u128>, StoreError> {
        let Some(proofs) = self.proofs else { return Ok(None) };
        let key = proofs.key(group)?;
        let kept = proofs.prover.tree.sum(self, proofs.root(self)?, key)?;
        Ok(kept.map(|sum| sum.wrapping_add(proofs.state.borrow().added.get(&key).copied().unwrap_or(0))))
    }

    /// Runs a read that gives each of a group's rows with its tag, and fails unless they are those that were written.
    pub(super) fn proved<T>(
        self,
        group: Group<'_>,
        read: impl FnOnce() -> Result<Vec<(u128, T)>, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        let rows = read();
        if self.proofs.is_some_and(|proofs| !proofs.state.borrow().is_building) {
            let sum = |rows: &[(u128, T)]| rows.iter().fold(0, |sum: u128, (tag, _)| sum.wrapping_add(*tag));
            let is_altered = match &rows {
                Ok(rows) => self.sum_of(group)? != Some(sum(rows)),
                Err(error) => error.is_corruption(),
            };
            if is_altered {
                return Err(
                    self.disproved(Flaw::elsewhere(Phrase::new("flaw.unproved").with("table", group.0)))
                );
            }
        }
        Ok(rows?.into_iter().map(|(_, row)| row).collect())
    }

    /// Whether the tenant's stream ends in that entry. The signed head says so itself, with no tree, so that people can
    /// sign in and rebuild a damaged one.
    pub(super) fn names_as_last_of_tenant(self, last: Option<Hash>) -> Result<bool, StoreError> {
        let Some(proofs) = self.proofs.filter(|it| last != it.state.borrow().tenant) else { return Ok(true) };
        let mut known = proofs.prover.accounts.lock().unwrap_or_else(PoisonError::into_inner);
        let stored = self.one("SELECT seq, hash, tenant_hash FROM head", &[], SignedHead::read)?;
        if *known != stored.map(|it| (it.head.hash, it.tenant)) {
            *known = self.signed(&proofs.prover.signer)?.map(|it| (it.head.hash, it.tenant));
        }
        Ok(known.is_some_and(|(_, tenant)| Some(tenant) == last))
    }

    /// Has the flaw journaled, so that it is known even if the row is put back.
    pub(super) fn disproved(self, flaw: Flaw) -> StoreError {
        self.proofs.into_iter().for_each(|it| _ = it.prover.failed.send_replace(Some(flaw.clone())));
        flaw.into()
    }

    /// False for a store of format 1.
    pub(crate) fn has_proofs(self) -> bool {
        self.proofs.is_some()
    }

    /// For reading what may be damaged, to report it or to keep what is left.
    pub fn unproved(self) -> Self {
        Self { proofs: None, ..self }
    }

    /// Runs `build`, which fills tables that start empty, and makes the tree anew. Returns whether that is the tree
    /// that the head vouches for.
    pub(crate) fn proving_afresh(
        self,
        build: impl FnOnce() -> Result<(), StoreError>,
    ) -> Result<bool, StoreError> {
        let Some(proofs) = self.proofs else { return build().map(|()| true) };
        let before = proofs.root(self)?;
        let tenant = proofs.state.borrow().tenant;
        proofs.state.replace(State { root: Some(EMPTY), added: BTreeMap::new(), tenant, is_building: true });
        build()?;
        proofs.state.borrow_mut().is_building = false;
        Ok(self.grow_tree(proofs)? == before)
    }

    fn grow_tree(self, proofs: &Proofs<'_>) -> Result<u128, StoreError> {
        let (root, added) = (proofs.root(self)?, std::mem::take(&mut proofs.state.borrow_mut().added));
        let root = proofs.prover.tree.add(self, root, added)?;
        Ok(*proofs.state.borrow_mut().root.insert(root))
    }

    /// Writes what this transaction has added to the tree, and returns what ties the tree to that head.
    pub(super) fn proof_for(self, head: Head) -> Result<Vec<u8>, StoreError> {
        let proofs = self.proofs.ok_or_else(|| StoreError::other("there is no key"))?;
        let root = self.grow_tree(proofs)?;
        proofs.prover.tree.cipher.lock([bound_to(head), root.to_be_bytes().into()].concat())
    }
}
