//! Carries out what executions have pending.

use std::sync::Arc;

use aval_engine::bundle::Kind;
use aval_engine::execution::{Call, Caller, Input, Phase, Reach, World};
use aval_engine::{Brief, Evidence, Execution, ExecutionId, Step};
use chrono::TimeDelta;
use tracing::Instrument;

use super::core::{Core, Running};
use crate::advance::{Due, Executions, Gate, Purpose, advance, steps_due};
use crate::{Ground, Order, Route, trace};

/// How soon work that a limit held back is offered again.
const HELD_FOR: TimeDelta = TimeDelta::milliseconds(50);

impl Executions for Core {
    type Id = ExecutionId;

    fn steps_due(&mut self, id: &ExecutionId) -> Vec<Due> {
        let Some(Running { execution, bundle, .. }) = self.running.get(id) else { return Vec::new() };
        let world = World { now: self.now, tenant: &self.tenant, bundle, holders: &self.holders };
        self.throttle.free(execution);
        if !self.runs(id) {
            return Vec::new();
        }
        steps_due(execution, world, |task, agent| {
            if !task.timed_out
                && !self.throttle.admit(id, &task.spec.id, agent, &bundle.manifest.limits, self.now)
            {
                Gate::Held
            } else if self.agent_breakers.is_open(&agent.id) {
                Gate::Broken
            } else {
                Gate::Open
            }
        })
    }

    fn take_step(&self, id: &ExecutionId, brief: &Brief) -> Step {
        (self.parts.agents)(&self.running[id].bundle, brief)
    }

    fn stepped(&mut self, id: &ExecutionId, due: Due, step: Step) {
        // Only the agent's own failures count against its breaker. A source's faults do not, so the agent's
        // other rules are still judged.
        if let (Purpose::Task { .. }, Ok(brief), Step::Done(_) | Step::Fail(_)) =
            (&due.purpose, &due.brief, &step)
        {
            self.agent_breakers.record(&brief.agent, matches!(step, Step::Done(_)));
        }
        self.inform(id, due.purpose.input(step));
    }

    fn start_calls(&mut self, id: &ExecutionId) -> bool {
        self.dispatch(id, false)
    }
}

impl Core {
    /// Does all that can be done before the commit. Only free reads may run ahead of it.
    pub(super) fn work(&mut self) {
        advance(self, self.touched.iter().cloned().collect());
        while std::mem::take(&mut self.locks_changed) {
            let waiting =
                self.running.iter().filter(|(_, running)| running.execution.phase == Phase::Locking);
            let waiting: Vec<_> = waiting.map(|(id, _)| id.clone()).collect();
            waiting.iter().for_each(|id| self.inform(id, Input::Tick));
            advance(self, waiting);
        }
    }

    /// Starts the pending calls and aborts those no longer wanted. Says whether any was denied.
    pub(super) fn dispatch(&mut self, id: &ExecutionId, committed: bool) -> bool {
        let runs = self.runs(id);
        let Some(Running { execution, bundle, in_flight, wake_at, spans, .. }) = self.running.get_mut(id)
        else {
            return false;
        };
        let world = World { now: self.now, tenant: &self.tenant, bundle, holders: &self.holders };
        let pending = execution.pending();
        in_flight
            .extract_if(.., |call, _| !runs || pending.calls.binary_search(call).is_err())
            .for_each(|(_, handle)| handle.abort());
        if !runs {
            *wake_at = None;
            return false;
        }
        let (mut held, mut denied) = (!pending.steps.is_empty(), Vec::new());
        for call in pending.calls.iter().filter_map(|call| execution.call(*call)) {
            let capability = bundle.capabilities.get(&call.query.capability);
            let only_reads = call.charge.is_free()
                && capability.is_some_and(|capability| matches!(capability.kind, Kind::Get | Kind::Search));
            if in_flight.contains_key(&call.id)
                || self.local_calls.contains_key(&(id.clone(), call.id))
                || !(only_reads || committed)
            {
                continue;
            }
            let agent = execution.task_of(call).and_then(|task| bundle.agents.get(&task.spec.agent));
            if agent.is_some_and(|agent| !self.throttle.may_call(agent, self.now))
                || !self.throttle.may_spend(call.charge.micros, &bundle.manifest.limits, self.now)
            {
                held = true;
                continue;
            }
            match execution.grant(call.id, world) {
                Ok(grant) if capability.is_some_and(|capability| capability.local.is_some()) => {
                    _ = self.local_calls.insert((id.clone(), call.id), grant)
                }
                Ok(grant) => {
                    let span = spans.call(execution, call);
                    let reach = || execution.reach(bundle, world.now, world.tenant.profile.time_zone);
                    let (gateway, tenant, bundle) =
                        (Arc::clone(&self.parts.gateway), Arc::clone(&self.tenant), Arc::clone(bundle));
                    let order =
                        Order { referral: execution.referral(call, world), ..order(execution, call, reach) };
                    let (id, call) = (id.clone(), call.id);
                    in_flight.insert(
                        call,
                        self.calls.spawn(async move {
                            (id, call, gateway.call(&tenant, &bundle, grant, order).instrument(span).await)
                        }),
                    );
                }
                Err(failure) => denied
                    .push(Input::Answered { id: call.id, evidence: Evidence::unanswered(failure, self.now) }),
            }
        }
        *wake_at = pending.wake_at.into_iter().chain(held.then(|| self.now + HELD_FOR)).min();
        let any = !denied.is_empty();
        denied.into_iter().for_each(|input| self.inform(id, input));
        any
    }
}

fn order(execution: &Execution, call: &Call, reach: impl FnOnce() -> Option<Reach>) -> Order {
    let route = match call.caller {
        Caller::Mutation | Caller::ReadBack => Route::Direct,
        _ if execution.task_of(call).is_some_and(|task| task.falls_back) => Route::Fallback,
        _ => Route::Usual,
    };
    let mut order = Order { route, trace: Some(trace::of(execution)), ..Order::default() };
    if call.caller == Caller::ReadBack {
        order.pause = execution.pause_before_reading_back();
    }
    if call.caller == Caller::Mutation {
        order.grounds = Ground::all_of(execution, reach());
        order.idempotency_key = execution.intent.as_ref().map(|intent| intent.key.clone());
    }
    order
}
