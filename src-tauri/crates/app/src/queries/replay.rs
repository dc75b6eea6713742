//! An execution as it stood after any one of its events.

use aval_engine::execution::Event;
use aval_engine::{Execution, ExecutionId, Phrase};
use aval_protocol::{Replay, ReplayStep};
use serde_json::json;

use super::{Queries, Snapshot, Viewer, pinned};
use crate::problem::{Outcome, Problem};
use crate::views::{Past, Scene};

impl Queries {
    pub async fn replay(&self, viewer: Viewer, id: ExecutionId, step: Option<usize>) -> Outcome<Replay> {
        self.read(viewer, move |it| it.replay(&id, step)).await
    }
}

impl Snapshot<'_> {
    pub(super) fn replay(&self, id: &ExecutionId, step: Option<usize>) -> Outcome<Replay> {
        let ((whole, history), language) = (self.execution(id)?, self.viewer.language());
        let bundle = pinned(self.tenant_history, &whole)?;
        let events: Vec<_> = history
            .0
            .iter()
            .flat_map(|entry| entry.events.iter().map(|event| (&entry.header, event)))
            .collect();
        let step = step.unwrap_or(events.len());
        let so_far = events.get(..step).unwrap_or_default().iter().map(|(header, event)| (header.at, *event));
        let it = Execution::replay(so_far.clone())
            .ok_or_else(|| Problem::invalid(Phrase::new("input.step").with("most", events.len())))?;
        let (header, event) = events[step - 1];

        let narrator = Scene::new(&whole, &self.viewer.tenant, bundle, whole.updated_at, language);
        let mut calls = whole.calls.iter();
        let steps = events.iter().zip(1..).map(|((header, event), step)| {
            let call = match event {
                Event::CapabilityRequested { .. } => calls.next(),
                Event::EvidenceRecorded { id, .. } => whole.call(*id),
                _ => None,
            };
            let (milestone, task) = (
                narrator.milestone(event),
                event.task().or(call.and_then(|call| Some(&whole.task_of(call)?.spec.id))),
            );
            ReplayStep {
                step,
                seq: header.seq,
                at: header.at,
                milestone: milestone.is_some(),
                message: milestone.unwrap_or_else(|| narrator.detail(event, task, call)),
                task_id: task.map(ToString::to_string),
                evidence_id: call.map(|call| call.id.to_string()),
            }
        });
        let past = Past {
            events: so_far.map(|(at, event)| (at, event.clone())).collect(),
            rejections: it
                .rejection
                .iter()
                .cloned()
                .chain(Past::earlier_rejections(self.db, &it.origin)?)
                .collect(),
        };
        let tenant = self.tenant_history.at(header.seq).unwrap_or(&self.viewer.tenant);
        Ok(Replay {
            steps: steps.collect(),
            execution: Scene::new(&it, tenant, bundle, header.at, language).view(None, &past),
            step,
            event: json!(event),
            input: it.origin.input.clone(),
        })
    }
}
