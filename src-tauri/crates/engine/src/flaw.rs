//! Something wrong with a journal, and what stands in for a value that a pack withholds.

use serde::{Deserialize, Deserializer, Serialize};

use crate::Phrase;

const ROLLED_BACK: &str = "flaw.rolledBack";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    /// The journal entry that has the flaw, if any.
    pub seq: Option<u64>,
    /// The line of the pack that has the flaw, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    pub what: Phrase,
}

impl Flaw {
    pub fn at(seq: u64, code: &str) -> Self {
        Self { seq: Some(seq), line: None, what: Phrase::new(code) }
    }

    pub fn elsewhere(what: Phrase) -> Self {
        Self { seq: None, line: None, what }
    }

    /// The store is a copy from before that entry.
    pub fn rolled_back(known: u64, loses_records: bool) -> Self {
        Self::elsewhere(Phrase::new(ROLLED_BACK).with("known", known)).losing_records(loses_records)
    }

    pub fn is_rollback(&self) -> bool {
        self.what.code == ROLLED_BACK
    }

    /// The entry that an older copy lacks.
    pub fn rolled_back_from(&self) -> Option<u64> {
        self.what.args.get("known").filter(|_| self.is_rollback())?.as_u64()
    }

    /// Marks that changes to the records may be gone with no trace of which.
    pub fn losing_records(self, loses: bool) -> Self {
        if loses { self.with("losesRecords", true) } else { self }
    }

    pub fn loses_records(&self) -> bool {
        self.what.args.contains_key("losesRecords")
    }

    pub fn with(self, name: &str, value: impl Serialize) -> Self {
        Self { what: self.what.with(name, value), ..self }
    }

    /// The flaw as a phrase that also says where it is.
    pub fn phrase(&self) -> Phrase {
        let code = match (self.line, self.seq) {
            (Some(_), Some(_)) => "flaw.inLineAndEntry",
            (Some(_), None) => "flaw.inLine",
            (None, Some(_)) => "flaw.inEntry",
            (None, None) => return self.what.clone(),
        };
        Phrase::new(code).with("line", self.line).with("seq", self.seq).with("what", &self.what)
    }
}

/// Deserializes a sealed field. A withheld value reads as null and becomes the type's default, on which no rule passes.
pub(crate) fn or_withheld<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
