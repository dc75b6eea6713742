//! One check whose events are not journaled, so that nothing can be signed on it. Its clock stands still
//! while it works.

use std::collections::BTreeSet;

use aval_engine::execution::{Input, Origin, World};
use aval_engine::{
    Brief, Evidence, EvidenceId, Execution, ExecutionState, Grant, Step, TaskResult, UserId, rule_agent_step,
};

use crate::advance::{Due, Executions, Gate, advance, steps_due};

/// Far more than a shipped plan's limits allow. The bound is for a pack from elsewhere, whose bundle sets its
/// own limits.
const MOST_ROUNDS: usize = 100_000;

pub(crate) struct Unjournaled<'a> {
    pub execution: Execution,
    pub world: World<'a>,
    /// Has the last word on each agent's result.
    pub amend: &'a (dyn Fn(&Brief, &mut TaskResult) + Sync),
    started: BTreeSet<EvidenceId>,
    granted: Vec<(EvidenceId, Grant)>,
    rounds: usize,
}

impl<'a> Unjournaled<'a> {
    /// None if the bundle has no such plan.
    pub(crate) fn start(origin: &Origin, on_behalf_of: &UserId, world: World<'a>) -> Option<Self> {
        let execution = Execution::unrecorded(origin, on_behalf_of, world)?;
        Some(Self {
            execution,
            world,
            amend: &|_, _| {},
            started: BTreeSet::new(),
            granted: Vec::new(),
            rounds: 0,
        })
    }

    /// Runs the check until it needs answers, and returns the calls to answer. A call that is left unanswered
    /// times out. None once the check has concluded, or cannot without a person.
    pub(crate) fn next_calls(&mut self) -> Option<Vec<(EvidenceId, Grant)>> {
        loop {
            advance(self, vec![()]);
            if !self.goes_on() {
                return None;
            }
            if !self.granted.is_empty() {
                return Some(std::mem::take(&mut self.granted));
            }
            // No answer can come now, so the clock jumps to the next deadline.
            self.world.now = self.world.now.max(self.execution.pending().wake_at?);
            self.inform(Input::Tick);
        }
    }

    pub(crate) fn answer(&mut self, id: EvidenceId, evidence: Evidence) {
        self.inform(Input::Answered { id, evidence });
    }

    pub(crate) fn is_over(&self) -> bool {
        self.execution.concluded().is_some() || self.execution.ending().is_some()
    }

    fn goes_on(&self) -> bool {
        !self.is_over() && self.execution.state() == ExecutionState::Running && self.rounds < MOST_ROUNDS
    }

    fn inform(&mut self, input: Input) {
        _ = self.execution.decide(input, self.world);
    }
}

impl Executions for Unjournaled<'_> {
    type Id = ();

    fn steps_due(&mut self, (): &()) -> Vec<Due> {
        self.rounds += 1;
        if self.goes_on() { steps_due(&self.execution, self.world, |_, _| Gate::Open) } else { Vec::new() }
    }

    fn take_step(&self, (): &(), brief: &Brief) -> Step {
        let mut step = rule_agent_step(self.world.bundle, brief);
        if let Step::Done(result) = &mut step {
            (self.amend)(brief, result);
        }
        step
    }

    fn stepped(&mut self, (): &(), due: Due, step: Step) {
        self.inform(due.purpose.input(step));
    }

    fn start_calls(&mut self, (): &()) -> bool {
        let mut denied = Vec::new();
        for id in self.execution.pending().calls {
            if self.goes_on() && self.started.insert(id) {
                match self.execution.grant(id, self.world) {
                    Ok(grant) => self.granted.push((id, grant)),
                    Err(failure) => denied.push((id, Evidence::unanswered(failure, self.world.now))),
                }
            }
        }
        let any = !denied.is_empty();
        denied.into_iter().for_each(|(id, evidence)| self.answer(id, evidence));
        any
    }
}
