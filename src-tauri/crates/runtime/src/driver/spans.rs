//! Spans for a check, its tasks and its calls, named as OpenTelemetry's conventions for agents have them.
//! They hold ids only, never evidence.

use std::collections::BTreeMap;

use aval_engine::execution::{Call, Event};
use aval_engine::{Execution, TaskId};
use tracing::{Span, field, info_span};

use crate::trace;

#[derive(Default)]
pub(super) struct Spans {
    execution: Option<Span>,
    tasks: BTreeMap<TaskId, Span>,
}

impl Spans {
    /// The span of the execution's current stretch of work. A wait for a person ends it, so no span includes that wait.
    fn execution(&mut self, it: &Execution) -> &Span {
        let origin = &it.origin;
        self.execution.get_or_insert_with(|| {
            let span = info_span!(parent: None, "workflow", otel.name = format!("invoke_workflow {}", origin.plan), gen_ai.operation.name = "invoke_workflow",
                gen_ai.workflow.name = origin.plan, aval.execution.id = %origin.id, aval.tenant.id = %origin.tenant);
            trace::open(span, trace::of(it))
        })
    }

    pub(super) fn follow(&mut self, it: &Execution, events: &[Event]) {
        for event in events {
            match event {
                Event::AgentTaskStarted { task, .. } => {
                    let spec = &it.tasks[task].spec;
                    let parent = self.parent(it, spec.parent.as_ref());
                    let span = info_span!(parent: &parent, "agent", otel.name = format!("invoke_agent {}", spec.agent), gen_ai.operation.name = "invoke_agent",
                        gen_ai.agent.id = %spec.agent, gen_ai.agent.name = %spec.agent, gen_ai.agent.version = spec.agent_version,
                        aval.execution.id = %it.origin.id, aval.tenant.id = %it.origin.tenant, aval.task.id = %task,
                        aval.delegation.id = format!("{}/{task}", it.origin.id), error.type = field::Empty);
                    self.tasks.insert(task.clone(), span);
                }
                Event::AgentTaskFailed { task, reason } => {
                    _ = self.tasks.remove(task).map(|span| span.record("error.type", reason).id())
                }
                Event::AgentTaskCompleted { task, .. } | Event::AgentTaskCancelled { task } => {
                    _ = self.tasks.remove(task)
                }
                _ => {}
            }
        }
        if it.state() != aval_engine::ExecutionState::Running {
            self.execution = None;
        }
    }

    pub(super) fn call(&mut self, it: &Execution, call: &Call) -> Span {
        let (parent, tool) =
            (self.parent(it, it.task_of(call).map(|task| &task.spec.id)), &call.query.capability);
        info_span!(parent: &parent, "tool", otel.name = format!("execute_tool {tool}"), gen_ai.operation.name = "execute_tool",
            gen_ai.tool.name = %tool, gen_ai.tool.call.id = %call.id)
    }

    fn parent(&mut self, it: &Execution, task: Option<&TaskId>) -> Span {
        task.and_then(|task| self.tasks.get(task).cloned()).unwrap_or_else(|| self.execution(it).clone())
    }
}
