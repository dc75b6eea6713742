//! Carries out what executions have pending: agents' steps and capability calls.

use std::sync::Arc;

use aval_engine::execution::{Caller, Input, Phase};
use aval_engine::{Evidence, Execution, ExecutionId};

use super::core::Core;
use crate::{Ground, Order};

impl Core {
    /// Does all that can be done before the commit. Reads cost nothing, so they may run ahead of it.
    pub(super) fn work(&mut self) {
        let mut queue: Vec<_> = self.touched.iter().cloned().collect();
        while !queue.is_empty() || self.locks_changed {
            for id in queue.drain(..) {
                while self.step_agents(&id) || self.dispatch(&id, false) {}
            }
            if std::mem::take(&mut self.locks_changed) {
                let waiting =
                    self.running.iter().filter(|(_, running)| running.execution.phase == Phase::Locking);
                queue.extend(waiting.map(|(id, _)| id.clone()));
                queue.iter().for_each(|id| self.inform(id, Input::Tick));
            }
        }
    }

    /// Whether any agent stepped.
    fn step_agents(&mut self, id: &ExecutionId) -> bool {
        let Some(running) = self.running.get(id) else { return false };
        let step = |task| {
            let brief = running.execution.brief(&task, self.world(&running.bundle))?;
            Some(Input::Stepped { task, step: (self.parts.agents)(&running.bundle, &brief) })
        };
        let steps: Vec<_> = running.execution.pending().steps.into_iter().filter_map(step).collect();
        let any = !steps.is_empty();
        steps.into_iter().for_each(|input| self.inform(id, input));
        any
    }

    /// Starts the pending calls and aborts those no longer wanted. Says whether any was denied.
    pub(super) fn dispatch(&mut self, id: &ExecutionId, committed: bool) -> bool {
        let Some(running) = self.running.get(id) else { return false };
        let (execution, pending) = (&running.execution, running.execution.pending());
        let (mut granted, mut denied) = (Vec::new(), Vec::new());
        for call in pending
            .calls
            .iter()
            .filter(|call| !running.in_flight.contains_key(call))
            .filter_map(|call| execution.call(*call))
        {
            let order = match call.caller {
                Caller::Mutation if !committed => continue,
                Caller::Mutation => mutation_order(execution),
                _ => Order::default(),
            };
            match execution.grant(call.id, self.world(&running.bundle)) {
                Ok(grant) => granted.push((call.id, grant, order)),
                Err(failure) => denied
                    .push(Input::Answered { id: call.id, evidence: Evidence::unanswered(failure, self.now) }),
            }
        }
        let Some(running) = self.running.get_mut(id) else { return false };
        running.wake_at = pending.wake_at;
        running
            .in_flight
            .extract_if(.., |call, _| pending.calls.binary_search(call).is_err())
            .for_each(|(_, handle)| handle.abort());
        for (call, grant, order) in granted {
            let (gateway, bundle, id) =
                (Arc::clone(&self.parts.gateway), Arc::clone(&running.bundle), id.clone());
            running.in_flight.insert(
                call,
                self.calls.spawn(async move { (id, call, gateway.call(&bundle, grant, order).await) }),
            );
        }
        let any = !denied.is_empty();
        denied.into_iter().for_each(|input| self.inform(id, input));
        any
    }
}

fn mutation_order(execution: &Execution) -> Order {
    let grounds = execution.grounds().filter_map(|call| {
        Some(Ground { query: call.query.clone(), revision: call.evidence.as_ref()?.revision.clone()? })
    });
    Order {
        idempotency_key: execution.intent.as_ref().map(|intent| intent.key.clone()),
        grounds: grounds.collect(),
    }
}
