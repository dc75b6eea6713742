//! The engine's time, which never runs backwards.

use aval_engine::Instant;
use chrono::{SubsecRound, TimeDelta};

use crate::Clock;

const TOLERANCE: TimeDelta = TimeDelta::minutes(1);

/// While the clock is behind, time goes on a little slowly: deadlines still come, and the clock catches up.
const PACE_WHILE_AHEAD: f64 = 0.9;

pub(super) struct Time {
    clock: Clock,
    /// The latest time known to be right, and when it was.
    anchor: (Instant, tokio::time::Instant),
}

impl Time {
    pub(super) fn resuming(clock: Clock, from: Instant) -> Self {
        Self { clock, anchor: (from, tokio::time::Instant::now()) }
    }

    /// Moves the time forward to `at`, which another process has journaled.
    pub(super) fn not_before(&mut self, at: Instant) {
        if at > self.read().0 {
            *self = Self::resuming(self.clock, at);
        }
    }

    /// The engine's time, and the clock's own reading if that is too far behind to trust either.
    pub(super) fn read(&mut self) -> (Instant, Option<Instant>) {
        let clock = self.clock.now();
        let carried = (self.anchor.0 + self.anchor.1.elapsed().mul_f64(PACE_WHILE_AHEAD)).trunc_subsecs(3);
        if clock >= carried {
            self.anchor = (clock, tokio::time::Instant::now());
        }
        (clock.max(carried), (carried - clock > TOLERANCE).then_some(clock))
    }
}
