//! Taking a permit on: accepting it, and taking it over at a change of shift.

use super::Caller;
use super::reads::Reads;
use super::verdicts::is_in_force;
use super::watch::Round;
use crate::problem::{Outcome, Problem};
use aval_engine::bundle::Moment;
use aval_engine::execution::Start;
use aval_engine::{Action, Cause, Phrase, Query, Verdict};
use aval_protocol::Changed;
use aval_register::RELEASE_PLAN;
use aval_runtime::{Ground, Order};
use chrono::TimeDelta;
use serde_json::json;

/// An outdated bundle has a plan of its own for this.
const OUTDATED_PLAN: &str = "workPermit.acceptance";
const HANDOVER_PLAN: &str = "workPermit.handover";
const ACCEPTED_WITHIN: TimeDelta = TimeDelta::seconds(30);
const ACCEPTANCE_ATTEMPTS: usize = 5;

impl Reads<'_> {
    /// The checks run on Aval's own authority, so someone who may not read gets the verdict without the reasons.
    fn refusal(&self, code: &str, why: String) -> Problem {
        let why = if self.bundle.allows(&self.account, Action::Read) {
            why
        } else {
            self.speech().word("no.askAnOfficer")
        };
        Problem::refused(Phrase::new(code).with("why", why))
    }

    /// Accepts a permit after a check, which is an execution of its own, and only if the watch holds nothing against
    /// it. The register accepts only while nothing that the check read has changed.
    pub(super) async fn accept(&self, caller: &Caller, query: Query, permit: &str) -> Outcome<Changed> {
        self.require_no_halt()?;
        let plan = self.bundle.plan_at(RELEASE_PLAN, Moment::Acceptance).unwrap_or(OUTDATED_PLAN);
        for attempt in 0..ACCEPTANCE_ATTEMPTS {
            let (plan, input, by) = (plan.to_owned(), json!({ "permit": permit }), self.account.user.clone());
            let start = Start { plan, input, by, asked: None, started_from: None };
            let id = self.site.execution_id(&format!("{}:{attempt}", caller.request), &start);
            let it = self.site.driver.begin(id, start, true).await?;
            let own = self.site.own_reads(self.language).await?;
            let judgement = own.judge(None, TimeDelta::zero()).await?.permit(permit, Moment::InForce).await?;
            let passed = it.concluded().is_some_and(|(_, conclusion)| {
                conclusion.trusted
                    && conclusion.answer.as_ref().is_some_and(|answer| answer.verdict == Verdict::Pass)
            });
            // A repeated call finds its earlier check, which may be too old to accept on.
            if (self.site.parts.clock.now() - it.started_at).abs() > ACCEPTED_WITHIN {
                continue;
            }
            let now = own.standing(&judgement, &own.charges(permit, &judgement).await?);
            // A permit that is not in force is left to the register, which says what state it is in.
            if !passed || (!now.clear && is_in_force(&judgement.permit)) {
                // Time alone may have brought this about, with nobody watching.
                if is_in_force(&judgement.permit) {
                    self.site.watch_round(Round::Patient, Some(permit), self.language).await?;
                }
                let why = if passed { now.problems.join(" ") } else { self.scene(&it).what_is_wrong() };
                return Err(self.refusal("no.acceptance", why));
            }
            let grounds = Ground::all_of(&it, it.reach_under(RELEASE_PLAN, &self.bundle, self.world()));
            let answer = self.send(caller, query.clone(), true, Order { grounds, ..Order::default() }).await;
            if answer.failure().is_none_or(|failure| failure.cause != Cause::Stale) {
                return self.made(answer);
            }
        }
        Err(Problem::refused(Phrase::new("no.changed")))
    }

    /// Whatever else is wrong with the permit refuses no handover, since someone must answer for the work.
    pub(super) async fn may_hand_over(&self, permit: &str, to: &str) -> Outcome<()> {
        let own = self.site.own_reads(self.language).await?;
        let mut previews = own.previews();
        previews.thorough = true;
        let it = previews.with_input(HANDOVER_PLAN, permit, json!({ "employee": to.trim() }), &[]).await;
        let it = it.ok_or_else(|| Problem::refused(Phrase::new("no.plan").with("plan", HANDOVER_PLAN)))?;
        let answer = it.concluded().and_then(|(_, conclusion)| conclusion.answer.as_ref());
        if answer.is_none_or(|answer| answer.verdict != Verdict::Pass) {
            return Err(self.refusal("no.handover", own.scene(&it).what_is_wrong()));
        }
        let mut unseen = self.alerts().await?;
        unseen.retain(|it| it.permit_id == permit && it.cleared_at.is_none() && it.acknowledged_by.is_none());
        match unseen.into_iter().map(|it| it.message).reduce(|all, next| format!("{all} {next}")) {
            Some(alerts) => Err(self.refusal("no.unacknowledged", alerts)),
            None => Ok(()),
        }
    }
}
