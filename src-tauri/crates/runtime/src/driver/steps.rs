//! Agents' steps. They are pure, so those of different executions are taken side by side.

use std::sync::Arc;

use aval_engine::execution::{Input, World};
use aval_engine::{Brief, Bundle, ExecutionId, Step, TaskId};
use rayon::prelude::*;

use super::core::{Core, Running};

/// One step that is due.
struct Due {
    bundle: Arc<Bundle>,
    purpose: Purpose,
    /// Or why the agent is not asked.
    brief: Result<Brief, &'static str>,
}

enum Purpose {
    Task { task: TaskId, attempt: usize },
    Question(usize),
}

impl Core {
    /// For each execution, whether any of its agents stepped.
    pub(super) fn step_agents(&mut self, ids: &[ExecutionId]) -> Vec<bool> {
        let due: Vec<_> = ids.iter().map(|id| self.steps_due(id)).collect();
        let agents = &self.parts.agents;
        let take = |due: &Vec<Due>| -> Vec<_> {
            let step = |Due { bundle, brief, .. }: &Due| match brief {
                Ok(brief) => agents(bundle, brief),
                Err(why) => Step::Fail((*why).to_owned()),
            };
            due.iter().map(step).collect()
        };
        let steps: Vec<_> = if due.iter().filter(|due| !due.is_empty()).count() > 1 {
            due.par_iter().map(take).collect()
        } else {
            due.iter().map(take).collect()
        };
        let stepped = due.iter().map(|due| !due.is_empty()).collect();
        for (id, (due, steps)) in ids.iter().zip(due.into_iter().zip(steps)) {
            due.into_iter().zip(steps).for_each(|(due, step)| self.stepped(id, due, step));
        }
        stepped
    }

    fn steps_due(&mut self, id: &ExecutionId) -> Vec<Due> {
        let Some(Running { execution, bundle, .. }) = self.running.get(id) else { return Vec::new() };
        let world = World { now: self.now, tenant: &self.tenant, bundle, holders: &self.holders };
        self.throttle.free(execution);
        if !self.runs(id) {
            return Vec::new();
        }
        let step = |task| {
            let state = execution.tasks.get(&task)?;
            let agent = bundle.agents.get(&state.spec.agent)?;
            if !state.timed_out && !self.throttle.admit(id, &task, agent, &bundle.manifest.limits, self.now) {
                return None;
            }
            // The engine fails the task of a disabled agent, whatever the step is.
            let works = !self.agent_breakers.is_open(&agent.id) && world.tenant.lets_work(agent);
            let brief = if works { Ok(execution.brief(&task, world)?) } else { Err("CIRCUIT_OPEN") };
            Some((Purpose::Task { task, attempt: state.attempt }, brief))
        };
        let reply = |question| {
            let brief = execution.brief_to_answer(question, world)?;
            let works = bundle.agents.get(&brief.agent).is_some_and(|agent| world.tenant.lets_work(agent));
            Some((Purpose::Question(question), if works { Ok(brief) } else { Err("DISABLED") }))
        };
        let pending = execution.pending();
        // One at a time, since each response takes the next number in its sender's sequence.
        let due =
            pending.steps.into_iter().filter_map(step).chain(pending.questions.into_iter().find_map(reply));
        due.map(|(purpose, brief)| Due { bundle: Arc::clone(bundle), purpose, brief }).collect()
    }

    fn stepped(&mut self, id: &ExecutionId, due: Due, step: Step) {
        let input = match due.purpose {
            Purpose::Task { task, attempt } => {
                // A source's faults count against the source, so that the agent's other rules are still judged.
                if let (Ok(brief), Step::Done(_) | Step::Fail(_)) = (&due.brief, &step) {
                    self.agent_breakers.record(&brief.agent, matches!(step, Step::Done(_)));
                }
                Input::Stepped { task, attempt, step }
            }
            Purpose::Question(question) => Input::Replied { question, step },
        };
        self.inform(id, input);
    }
}
