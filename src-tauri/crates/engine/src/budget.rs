//! What calls cost. Money is whole millionths of the site's currency, so sums are exact.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Charge {
    pub micros: u64,
    pub llm_calls: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub input_tokens: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub output_tokens: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Charge {
    pub fn is_free(&self) -> bool {
        *self == Self::default()
    }

    pub fn plus(self, other: Self) -> Self {
        self.with(other, u64::saturating_add)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.with(other, u64::saturating_sub)
    }

    fn with(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        Self {
            micros: join(self.micros, other.micros),
            llm_calls: join(self.llm_calls, other.llm_calls),
            input_tokens: join(self.input_tokens, other.input_tokens),
            output_tokens: join(self.output_tokens, other.output_tokens),
        }
    }

    /// If this charge is over the budget, the error is the reason that the execution ends with.
    pub fn within(self, budget: Self) -> Result<(), &'static str> {
        match self.minus(budget) {
            Self { llm_calls: 1.., .. } => Err("LLM_CALL_BUDGET_EXHAUSTED"),
            Self { input_tokens: 1.., .. } | Self { output_tokens: 1.., .. } => Err("TOKEN_BUDGET_EXHAUSTED"),
            Self { micros: 1.., .. } => Err("COST_BUDGET_EXHAUSTED"),
            _ => Ok(()),
        }
    }
}
