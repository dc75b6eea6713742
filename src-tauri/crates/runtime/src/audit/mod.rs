//! Auditing: verifying a store, writing and verifying packs, and deciding a check again. None of it reaches a
//! source, and only rebuilding the query tables writes to the store.

mod accept;
mod chain;
mod examine;
mod later;
mod pack;
mod past;
mod pipeline;
mod rerun;
mod tenant_history;
mod verify;
mod withholding;

use std::collections::BTreeSet;

use aval_engine::{Flaw, Hash, Tenant};

pub use self::accept::{Lost, rebuild_after_damage, take_over};
pub use self::later::{Later, later_than};
pub use self::past::{RecordsAt, Witness};

pub use self::examine::Tally;
pub use self::pack::{Health, PackError, PackOrder, verify_pack, write_pack};
pub use self::pipeline::{Progress, pipeline};
pub use self::rerun::{Case, Rerun};
pub use self::tenant_history::TenantHistory;
pub use self::verify::{rebuild_tables, verify};
use crate::StoreError;
use crate::store::Checkpoint;

const MOST_FLAWS: usize = 1000;

#[derive(Clone, Default)]
pub struct Scrutiny {
    /// Decide each check again.
    pub deep: bool,
    /// Hold each check's evidence against the records as they were then.
    pub witness: Option<Witness>,
    /// Where the journal once stood, which an older copy would lack.
    pub checkpoint: Option<Checkpoint>,
    /// The hash of an entry that must be there, or its first digits, in lower case.
    pub expected: Option<String>,
}

#[derive(Default)]
pub struct Audit {
    /// The tenant, as far as its stream could be read.
    pub tenant: Option<Tenant>,
    pub head: Hash,
    pub tally: Tally,
    /// Up to `MOST_FLAWS`, ordered by line of the pack and then by entry. Flaws with neither come last.
    pub flaws: Vec<Flaw>,
    /// There were more flaws than are listed.
    pub overflowed: bool,
    /// What the person who asked expected, and was not so. They may have mistyped it, so it is no flaw of the store.
    pub unmet: Vec<Flaw>,
    /// An older copy would have been noticed.
    pub had_checkpoint: bool,
    /// Entries before a break in the chain, which only the tree of proofs vouched for.
    pub anchors: Vec<Hash>,
    /// The flawed entries that changed records, or may have.
    among_records: BTreeSet<u64>,
}

impl Audit {
    /// For a store that could not be verified any further.
    pub fn of_flaw(flaw: Flaw) -> Self {
        Self { flaws: vec![flaw], ..Self::default() }
    }

    fn note(&mut self, flaw: Flaw) {
        let place = |flaw: &Flaw| (flaw.line.unwrap_or(u64::MAX), flaw.seq.unwrap_or(u64::MAX));
        let index = self.flaws.partition_point(|earlier| place(earlier) <= place(&flaw));
        // Only an entry's first flaw is kept, since the others mostly follow from it.
        let known = self.flaws[..index]
            .last()
            .is_some_and(|last| place(last) == place(&flaw) && (flaw.seq.is_some() || *last == flaw));
        if !known {
            self.flaws.insert(index, flaw);
            self.overflowed |= self.flaws.len() > MOST_FLAWS;
            self.flaws.truncate(MOST_FLAWS);
        }
    }

    /// Damage is noted, and the work goes on. Any other error stops it.
    fn sound<T>(&mut self, outcome: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
        match outcome {
            Err(StoreError::Damaged(flaw)) => {
                self.note(flaw);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    pub fn is_explained(&self, flaw: &Flaw) -> bool {
        !self.overflowed && self.tenant.as_ref().is_some_and(|tenant| tenant.explained.contains(flaw))
    }

    fn may_have_lost_records(&self) -> bool {
        let is_among = |flaw: &Flaw| flaw.seq.is_some_and(|seq| self.among_records.contains(&seq));
        self.overflowed || self.flaws.iter().any(|flaw| is_among(flaw) && !self.is_explained(flaw))
    }

    /// The first flaw that no administrator has accounted for.
    pub fn unexplained(&self) -> Option<&Flaw> {
        self.flaws.iter().find(|flaw| !self.is_explained(flaw))
    }
}

impl Scrutiny {
    fn expects(&self, hash: Hash) -> bool {
        self.expected.as_ref().is_some_and(|digits| hash.to_string().starts_with(digits))
    }

    fn unmet(&self) -> Option<Flaw> {
        self.expected
            .as_ref()
            .map(|head| Flaw::elsewhere(aval_engine::Phrase::new("flaw.expected").with("head", head)))
    }
}
