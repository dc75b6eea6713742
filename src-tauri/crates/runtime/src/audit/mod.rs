//! Auditing: verifying a store, writing and verifying packs, and deciding a check again. None of it reaches a
//! source, and only rebuilding the query tables writes to the store.

mod chain;
mod examine;
mod pack;
mod pipeline;
mod rerun;
mod tenant_history;
mod verify;

use aval_engine::{Flaw, Hash, Tenant};

pub use self::examine::Tally;
pub use self::pack::{PackError, PackOrder, verify_pack, write_pack};
pub use self::pipeline::{Progress, pipeline};
pub use self::rerun::{Case, Rerun};
pub use self::tenant_history::TenantHistory;
pub use self::verify::{rebuild_tables, verify};
use crate::StoreError;

const MOST_FLAWS: usize = 1000;

#[derive(Clone, Default)]
pub struct Scrutiny {
    /// Decide each check again.
    pub deep: bool,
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
}

impl Audit {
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
