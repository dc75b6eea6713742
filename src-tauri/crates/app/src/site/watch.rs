//! Keeping the open permits under watch. Each is judged on its own, so that a source which hangs delays no other's
//! alert. The watch raises and clears alerts and suspends work, and its policy lets it do nothing else.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};

use aval_engine::bundle::Moment;
use aval_engine::{Cause, Failure, Language, Phrase, Query};
use aval_protocol::AlertView;
use aval_register::job::{Job, is_under_fire_watch};
use aval_register::{Alert, Sighting, Trouble, clear_others, note_sighting, open_alerts, typed};
use chrono::TimeDelta;
use futures::future::join_all;
use serde_json::{Value, json};

use super::judged::Judgement;
use super::judgement::Judge;
use super::reads::{BEGUN, BRIEF_PATIENCE, OPEN};
use super::verdicts::{BLIND, Charges, is_in_force};
use super::{Reads, Site};
use crate::access::Caller;
use crate::problem::{Outcome, Problem};
use crate::views::{records, text};

const STILL_INSIDE: &str = "watch.stillInside";
const UNSTOPPED: &str = "watch.unstopped";
/// Each attempt at a suspension is journaled, so one that fails is not made again in every round.
const BETWEEN_ATTEMPTS: TimeDelta = TimeDelta::minutes(1);
const LONGEST_REASON_CHARS: usize = 1500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    /// Asks the remote sources again. What a slow one leaves in doubt waits for a `Patient` round.
    Poll,
    Patient,
    /// Judges the permits that a change has touched, while whoever made it waits.
    Change,
    /// The first look by rules that are only on offer. It stops nothing, so that an approver can first see
    /// what they would stop.
    Survey,
}

#[derive(Default)]
pub(super) struct Watched {
    pub stopped: Vec<String>,
    /// Those that should have been, and do not read as suspended.
    pub unstopped: Vec<String>,
    is_cut_short: bool,
}

impl Site {
    /// One round over the open permits. Returns the alerts that nobody has acknowledged.
    pub async fn watch(self: &Arc<Self>, language: Language) -> Outcome<Vec<AlertView>> {
        if self.watch_round(Round::Poll, None, language).await?.is_cut_short {
            let site = Arc::clone(self);
            tokio::spawn(async move {
                let round =
                    site.closing.run_until_cancelled(site.watch_round(Round::Patient, None, language));
                if let Some(Err(problem)) = round.await {
                    tracing::warn!(?problem, "the watch failed");
                }
            });
        }
        let mut alerts = self.own_reads(language).await?.alerts().await?;
        alerts.retain(|alert| alert.acknowledged_by.is_none());
        Ok(alerts)
    }

    /// Judges what a change has touched. Returns the permits that it stopped, and a sentence if there is anything
    /// to say. The change is already made, so a fault here is told and is no error.
    pub(super) async fn watch_after_change(&self, language: Language) -> (Vec<String>, Option<String>) {
        let watched = self.watch_round(Round::Change, None, language).await;
        let Watched { stopped, unstopped, .. } = match watched {
            Ok(watched) => watched,
            Err(problem) => {
                tracing::warn!(?problem, "the watch failed");
                return (Vec::new(), Some(crate::without_site(language).word("remark.notWatched")));
            }
        };
        let said = [("remark.stopped", &stopped), ("remark.unstopped", &unstopped)].into_iter();
        let said = said.filter(|(_, permits)| !permits.is_empty());
        let said = said.map(|(code, permits)| {
            crate::without_site(language).say(&Phrase::new(code).with("permits", permits))
        });
        let remark = said.reduce(|first, second| format!("{first} {second}"));
        (stopped, remark)
    }

    /// A release can mend what an alert is about, as an extension does. The next round makes up for a fault here.
    pub(super) async fn watch_after_release(&self, permit: &str, language: Language) {
        let alerts = self.parts.store.quick().read(open_alerts).await.unwrap_or_default();
        if alerts.iter().any(|it| it.permit_id == permit && it.cleared_at.is_none())
            && let Err(problem) = self.watch_round(Round::Change, Some(permit), language).await
        {
            tracing::warn!(?problem, "the watch failed");
        }
    }

    /// With `only`, it is about that permit alone.
    pub(super) async fn watch_round(
        &self,
        round: Round,
        only: Option<&str>,
        language: Language,
    ) -> Outcome<Watched> {
        let reads = self.own_reads(language).await?;
        let patience = (round != Round::Patient).then_some(BRIEF_PATIENCE);
        let judge = reads
            .judge(patience, if round == Round::Change { TimeDelta::MAX } else { TimeDelta::zero() })
            .await?;
        let mut alerts: Vec<_> = reads.open_alerts().await?.into_iter().map(|(alert, _)| alert).collect();
        alerts.retain(|alert| alert.cleared_at.is_none());
        let occupied = self.parts.store.quick().read(Job::occupied).await?;
        let occupied = BTreeSet::from_iter(occupied.into_iter().map(|job| job.id));
        let open = match only {
            Some(id) => BTreeSet::from([id.to_owned()]),
            None => match reads.open_permits(round).await {
                Ok(open) => reads.clear_all_but(&open | &occupied, &alerts).await?,
                Err((_, true)) if round == Round::Poll => {
                    return Ok(Watched { is_cut_short: true, ..Watched::default() });
                }
                Err((why, _)) => {
                    let troubles =
                        vec![Trouble { rule: BLIND.to_owned(), says: vec![why], ..Trouble::default() }];
                    return reads
                        .note_alerts(Sighting { troubles, ..Sighting::default() })
                        .await
                        .map(|_| Watched::default());
                }
            },
        };
        let mut all = Watched::default();
        // One permit's fault must not keep the others from being watched, so all are finished first.
        for one in join_all(
            open.iter().map(|id| judge.watch(id, round, &alerts, occupied.contains(id))).collect::<Vec<_>>(),
        )
        .await
        {
            let one = one?;
            all.stopped.extend(one.stopped);
            all.unstopped.extend(one.unstopped);
            all.is_cut_short |= one.is_cut_short;
        }
        Ok(all)
    }
}

impl Reads<'_> {
    /// With those under fire watch. The error says why there is no list, and whether that is only for lack of patience.
    pub(super) async fn open_permits(&self, round: Round) -> Result<BTreeSet<String>, (Phrase, bool)> {
        let query = Query {
            fields: ["status", "work", "inspectedAt"].into_iter().collect(),
            ..self.query("workPermit.search", json!({ "status": BEGUN }))
        };
        let source = self.tenant.connection(&query.capability, aval_engine::Duty::Primary);
        let found = match source.filter(|_| round != Round::Patient) {
            None => self.read(query).await,
            Some(source) => {
                let silent = Failure::from(Cause::Timeout).doubt(&query.capability, Some(&source.name));
                tokio::time::timeout(BRIEF_PATIENCE, self.read(query)).await.map_err(|_| (silent, true))?
            }
        };
        // A remote system may ignore the filter on status.
        let is_open = |permit: &&Value| {
            permit["status"].as_str().is_none_or(|status| OPEN.contains(&status))
                || is_under_fire_watch(&self.bundle.description, &typed(permit))
        };
        let found = found.map_err(|why| (why, false))?;
        Ok(records(&found)
            .iter()
            .filter(is_open)
            .map(|permit| text(&permit["id"]).unwrap_or_default())
            .collect())
    }

    async fn clear_all_but(&self, open: BTreeSet<String>, alerts: &[Alert]) -> Outcome<BTreeSet<String>> {
        if alerts.iter().any(|alert| !open.contains(&alert.permit_id)) {
            let (tenant, now, open) = (Arc::clone(&self.tenant), self.now, open.clone());
            self.site.parts.store.write(move |tx| Ok(clear_others(tx, &tenant, now, &open))).await??;
        }
        Ok(open)
    }

    async fn note_alerts(&self, sighting: Sighting) -> Outcome<Vec<String>> {
        if sighting.troubles.is_empty() && sighting.over.is_empty() {
            return Ok(Vec::new());
        }
        let (tenant, now) = (Arc::clone(&self.tenant), self.now);
        Ok(self.site.parts.store.write(move |tx| Ok(note_sighting(tx, &tenant, now, &sighting))).await??)
    }

    /// Suspends the permit as a person would. Rounds that overlap share one attempt.
    async fn stop_work(&self, id: &str, judgement: &Judgement, charges: &Charges) -> Result<(), Phrase> {
        let version = &judgement.permit["version"];
        let attempt = {
            let mut all = self.site.suspensions.0.lock().unwrap_or_else(PoisonError::into_inner);
            all.retain(|own, (then, at, _)| {
                (self.now - *at).abs() < BETWEEN_ATTEMPTS && (own != id || then == version)
            });
            Arc::clone(
                &all.entry(id.to_owned()).or_insert_with(|| (version.clone(), self.now, Arc::default())).2,
            )
        };
        let suspend = async {
            let reason: String =
                charges.reasons(&self.speech_of(judgement)).chars().take(LONGEST_REASON_CHARS).collect();
            let request = format!("watch:{id}:{version}:{}", self.now.timestamp_millis());
            let caller = Caller { account: self.account.clone(), language: self.language, request };
            self.suspend(&caller, id, &reason).await.map(drop).map_err(|Problem { phrase, .. }| phrase)
        };
        attempt.get_or_init(|| Box::pin(suspend)).await.clone()
    }
}

impl Judge<'_> {
    async fn watch(&self, id: &str, round: Round, alerts: &[Alert], is_occupied: bool) -> Outcome<Watched> {
        let (reads, judgement) = (self.reads, self.permit(id, Moment::InForce).await?);
        let mut charges = reads.charges(id, &judgement).await?;
        let status = judgement.permit["status"].as_str();
        // A permit that is not open is watched only for its fire watch, and for whoever is inside under it.
        if is_under_fire_watch(&reads.bundle.description, &typed(&judgement.permit)) {
            charges.troubles = reads.for_the_fire_watch(std::mem::take(&mut charges));
        } else if status.is_some_and(|it| !OPEN.contains(&it)) {
            charges.troubles.clear();
        }
        if is_occupied && status.is_some_and(|it| it != "ACCEPTED") && charges.stopping().next().is_none() {
            let says = vec![Phrase::new("watch.mustComeOut")];
            charges.troubles.push(Trouble {
                rule: STILL_INSIDE.to_owned(),
                certain: true,
                stops: false,
                says,
            });
        }
        let mut watched = Watched { is_cut_short: judgement.is_cut_short, ..Watched::default() };
        let is_whole = charges.troubles.iter().all(|it| it.certain);
        if round == Round::Poll && judgement.is_cut_short {
            charges.troubles.retain(|it| it.certain);
        }
        let must_stop = charges.stopping().next().is_some() && is_in_force(&judgement.permit);
        // While anything is in doubt, an alert is over only if its own rule is seen to pass.
        let passes = |rule: &str| {
            let mut own = judgement.findings.iter().filter(|told| told.rule == rule).peekable();
            own.peek().is_some() && own.all(|told| told.finding.passes())
        };
        let is_over = |rule: &String| match rule.as_str() {
            UNSTOPPED => judgement.permit["status"] == "SUSPENDED" || (is_whole && !must_stop),
            other => is_whole || passes(other),
        };
        let sighting = Sighting {
            permit_id: id.to_owned(),
            title: text(&judgement.permit["title"]),
            troubles: charges.troubles.clone(),
            over: alerts
                .iter()
                .filter(|it| it.permit_id == id)
                .map(|it| it.rule.clone())
                .filter(is_over)
                .collect(),
            names: judgement.names.clone(),
        };
        // The work is stopped even if its alert cannot be written.
        let raised = reads.note_alerts(sighting.clone()).await;
        // Rules that are only on offer stop work for what has happened since they first looked, and for nothing older.
        let is_news = raised.iter().flatten().any(|rule| charges.stopping().any(|it| it.rule == *rule));
        if must_stop && round != Round::Survey && (reads.bundle.hash == reads.tenant.bundle || is_news) {
            let (stopping, is_remote) = (reads.stop_work(id, &judgement, &charges), !reads.keeps_permits());
            let outcome = if round == Round::Poll && is_remote {
                tokio::time::timeout(2 * BRIEF_PATIENCE, stopping).await.ok()
            } else {
                Some(stopping.await)
            };
            match outcome {
                None => watched.is_cut_short = true,
                Some(Ok(())) => watched.stopped.push(id.to_owned()),
                Some(Err(why)) => {
                    let says = vec![Phrase::new("watch.stopInPerson").with("why", why)];
                    let troubles =
                        vec![Trouble { rule: UNSTOPPED.to_owned(), certain: true, stops: true, says }];
                    reads.note_alerts(Sighting { troubles, over: BTreeSet::new(), ..sighting }).await?;
                    watched.unstopped.push(id.to_owned());
                }
            }
        }
        raised.map(|_| watched)
    }
}
