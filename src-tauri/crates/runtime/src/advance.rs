//! The one loop that drives the engine. A live execution, a preview and a past check that is decided again all
//! run in it. They differ in who answers their calls, and in whether their events are journaled.

use aval_engine::bundle::Agent;
use aval_engine::execution::{Input, Task, World};
use aval_engine::{Brief, Execution, Step, TaskId};
use rayon::prelude::*;

/// What the loop needs of whoever holds the executions.
pub(crate) trait Executions: Sync {
    type Id: Sync;

    fn steps_due(&mut self, id: &Self::Id) -> Vec<Due>;
    /// Steps are pure, so those of different executions are taken side by side.
    fn take_step(&self, id: &Self::Id, brief: &Brief) -> Step;
    fn stepped(&mut self, id: &Self::Id, due: Due, step: Step);
    /// Starts the calls that are pending, and says whether any was answered on the spot.
    fn start_calls(&mut self, id: &Self::Id) -> bool;
}

/// One step that an agent owes.
pub(crate) struct Due {
    pub purpose: Purpose,
    /// The agent's brief, or the reason why the step fails without asking the agent.
    pub brief: Result<Brief, &'static str>,
}

pub(crate) enum Purpose {
    Task { task: TaskId, attempt: usize },
    Question(usize),
}

/// Whether a task's agent may take a step just now.
pub(crate) enum Gate {
    Open,
    /// A limit holds the task back, and it is offered again later.
    Held,
    /// The agent has failed too often, so its step fails at once.
    Broken,
}

/// Returns when each execution has ended, or waits for a source, a person or the clock.
pub(crate) fn advance<E: Executions>(executions: &mut E, mut moving: Vec<E::Id>) {
    while !moving.is_empty() {
        let due: Vec<_> = moving.iter().map(|id| executions.steps_due(id)).collect();
        let take = |(id, due): (&E::Id, &Vec<Due>)| -> Vec<_> {
            let step = |due: &Due| match &due.brief {
                Ok(brief) => executions.take_step(id, brief),
                Err(why) => Step::Fail((*why).to_owned()),
            };
            due.iter().map(step).collect()
        };
        let steps: Vec<_> = if due.iter().filter(|due| !due.is_empty()).count() > 1 {
            moving.par_iter().zip(&due).map(take).collect()
        } else {
            moving.iter().zip(&due).map(take).collect()
        };
        let mut stepped = due.iter().map(|due| !due.is_empty()).collect::<Vec<_>>().into_iter();
        for (id, (due, steps)) in moving.iter().zip(due.into_iter().zip(steps)) {
            due.into_iter().zip(steps).for_each(|(due, step)| executions.stepped(id, due, step));
        }
        moving.retain(|id| stepped.next() == Some(true) || executions.start_calls(id));
    }
}

/// The next step of each agent that can take one, and the response to one question.
pub(crate) fn steps_due(
    execution: &Execution,
    world: World<'_>,
    mut gate: impl FnMut(&Task, &Agent) -> Gate,
) -> Vec<Due> {
    let step = |task| {
        let state = execution.tasks.get(&task)?;
        let agent = world.bundle.agents.get(&state.spec.agent)?;
        let brief = match gate(state, agent) {
            Gate::Held => return None,
            Gate::Open if world.tenant.lets_work(agent) => Ok(execution.brief(&task, world)?),
            // The engine fails the task of a disabled agent as disabled, whatever the step says.
            Gate::Open | Gate::Broken => Err("CIRCUIT_OPEN"),
        };
        Some(Due { purpose: Purpose::Task { task, attempt: state.attempt }, brief })
    };
    let reply = |question| {
        let brief = execution.brief_to_answer(question, world)?;
        let works = world.bundle.agents.get(&brief.agent).is_some_and(|agent| world.tenant.lets_work(agent));
        Some(Due {
            purpose: Purpose::Question(question),
            brief: if works { Ok(brief) } else { Err("DISABLED") },
        })
    };
    let pending = execution.pending();
    // One question at a time, since each response takes the next number in its sender's sequence.
    pending.steps.into_iter().filter_map(step).chain(pending.questions.into_iter().find_map(reply)).collect()
}

impl Purpose {
    pub(crate) fn input(self, step: Step) -> Input {
        match self {
            Self::Task { task, attempt } => Input::Stepped { task, attempt, step },
            Self::Question(question) => Input::Replied { question, step },
        }
    }
}
