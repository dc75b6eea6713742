//! What calls cost. Money is whole millionths of the site's currency, so sums are exact.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Charge {
    pub micros: u64,
    pub llm_calls: u64,
}

impl Charge {
    pub fn is_free(&self) -> bool {
        *self == Self::default()
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            micros: self.micros.saturating_add(other.micros),
            llm_calls: self.llm_calls.saturating_add(other.llm_calls),
        }
    }

    /// The reason to end with, if this is more than the budget.
    pub(crate) fn within(self, budget: Self) -> Result<(), &'static str> {
        match (self.llm_calls <= budget.llm_calls, self.micros <= budget.micros) {
            (true, true) => Ok(()),
            (false, _) => Err("LLM_CALL_BUDGET_EXHAUSTED"),
            (_, false) => Err("COST_BUDGET_EXHAUSTED"),
        }
    }
}
