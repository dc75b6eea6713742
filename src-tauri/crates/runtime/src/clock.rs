//! The time of day, real or simulated.

use aval_engine::Instant;
use chrono::{SubsecRound, Utc};

#[derive(Clone, Copy, Debug)]
pub enum Clock {
    System,
    /// Follows Tokio's clock, which a simulation pauses so that only sleeping moves it.
    Virtual {
        origin: Instant,
        since: tokio::time::Instant,
    },
}

impl Clock {
    pub fn starting_at(origin: Instant) -> Self {
        Self::Virtual { origin, since: tokio::time::Instant::now() }
    }

    pub fn now(&self) -> Instant {
        match self {
            Self::System => Utc::now(),
            Self::Virtual { origin, since } => *origin + since.elapsed(),
        }
        .trunc_subsecs(3)
    }
}
