//! What waits for one person.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use aval_engine::{Action, Cause, Evidence, Phrase, Query, Speech};
use aval_protocol::{Doorbell, ErrorCode, ExecutionState, Inbox, InboxItem, Section, Tone};
use serde_json::{Value, json};

use super::inbox_cache::Requested;
use super::inbox_cache::SharedInbox;
use super::reads::{BRIEF_PATIENCE, Reads};
use super::verdicts::summary;
use super::{Caller, Site};
use crate::problem::{Outcome, Problem};
use crate::views::{instant, text};
use aval_protocol::PermitStanding;
use chrono::TimeDelta;
use std::collections::BTreeMap;

const SEARCH: &str = "workPermit.search";
const AWAITING: [&str; 2] = ["REQUESTED", "SUSPENDED"];
const IN_FORCE: [&str; 2] = ["RELEASED", "ACCEPTED"];
const MOST_PER_SECTION: usize = 1000;
const MOST_JUDGED: usize = 100;
/// How old a remote source's answer may be in the list.
const LISTED_FOR: TimeDelta = TimeDelta::seconds(10);

/// A silent source must not hide what Aval itself knows.
const PATIENCE_WITH_SOURCE: Duration = Duration::from_secs(3);

impl Site {
    pub async fn inbox(&self, caller: &Caller, limit: usize) -> Outcome<Inbox> {
        let (reads, limit) = (self.reads(caller).await?, limit.clamp(1, MOST_PER_SECTION));
        if let Some(limited) = reads.limited().await? {
            return limited.inbox().await;
        }
        let may_read = reads.bundle.allows(&caller.account, Action::Read);
        let inbox = match if may_read { self.whole_inbox(&reads, limit).await } else { Ok(reads.alarms()) } {
            // Damage must not hide the alarm that it raises.
            Err(problem @ Problem { code: ErrorCode::StorageFailed, .. }) => {
                self.driver.settle().await?;
                let reads = self.reads(caller).await?;
                let (alarms, said) = (reads.alarms(), problem.told(&reads.speech()).message);
                if alarms.store_alarm.is_some() {
                    Ok(Inbox { source_problem: Some(said), ..alarms })
                } else {
                    Err(problem)
                }
            }
            inbox => inbox,
        };
        Ok(Inbox { unconfirmed: reads.unconfirmed_accounts(), ..inbox? })
    }

    async fn whole_inbox(&self, reads: &Reads<'_>, limit: usize) -> Outcome<Inbox> {
        let (requested, shared) = (reads.requested().await?, reads.shared_inbox(limit).await?);
        let mut items: Vec<_> =
            shared.executions.iter().flat_map(|each| each.seen_by(&reads.account.user, reads.now)).collect();
        let alerts = reads.alert_views(&shared.alerts);
        items.retain_mut(|item| requested.brings_up_to_date(item, &reads.speech()));
        let is_released = |item: &InboxItem| {
            item.section == Section::Recent && item.state != Some(ExecutionState::Rejected)
        };
        let standings = reads.standings(limit, &shared).await?;
        for item in items.iter_mut().filter(|item| item.section != Section::Alerts) {
            let now = item.execution_id.as_ref().and_then(|id| standings.get(id));
            let alert = alerts
                .iter()
                .find(|it| is_released(item) && it.permit_id == item.permit_id && it.cleared_at.is_none());
            if let Some(now) = now {
                (item.message, item.tone) =
                    (format!("{}. {}", now.headline, summary(now, &reads.speech())), now.tone);
            } else if let Some(alert) = alert {
                (item.message, item.tone) = (alert.message.clone(), alert.tone);
            }
        }
        let listed: BTreeSet<_> =
            items.iter().filter(|it| it.section != Section::Alerts).map(|it| &it.permit_id).collect();
        let unchecked = requested.items.iter().filter(|item| !listed.contains(&item.permit_id));
        items.extend(unchecked.take(limit + 1).cloned().collect::<Vec<_>>());

        items.sort_by_cached_key(urgency);
        let (found, mut run) = (items.len(), (None, 0));
        items.retain(|item| {
            run = (Some(item.section), if run.0 == Some(item.section) { run.1 + 1 } else { 1 });
            run.1 <= limit
        });
        Ok(Inbox {
            more: shared.more || items.len() < found,
            items,
            alerts,
            source_problem: requested.problem.clone(),
            submissions: reads.submissions_waiting().await?,
            ..shared.alarms.clone()
        })
    }

    pub async fn doorbell(&self, caller: &Caller) -> Outcome<Doorbell> {
        let reads = self.reads(caller).await?;
        if let Some(limited) = reads.limited().await? {
            let news = limited.inbox().await?.items.into_iter().filter_map(|item| item.news);
            return Ok(Doorbell { news: news.collect(), ..Doorbell::default() });
        }
        if !reads.bundle.allows(&caller.account, Action::Read) {
            return Ok(Doorbell::default());
        }
        let shared = reads.shared_inbox(0).await?;
        let items = shared.executions.iter().flat_map(|each| each.seen_by(&reads.account.user, reads.now));
        let alerts = reads.alert_views(&shared.alerts).into_iter();
        Ok(Doorbell {
            waiting: items
                .filter(|item| item.section == Section::NeedsYou)
                .filter_map(|item| item.execution_id)
                .collect(),
            alerts: alerts.filter(|alert| alert.acknowledged_by.is_none()).map(|alert| alert.id).collect(),
            news: Vec::new(),
        })
    }
}

impl Reads<'_> {
    /// The waiting executions that are no longer clear, by id. Those that run out soonest are judged, and any other is when it is opened.
    async fn standings(
        &self,
        limit: usize,
        shared: &SharedInbox,
    ) -> Outcome<Arc<BTreeMap<String, PermitStanding>>> {
        let work = async {
            let mut waiting: Vec<_> =
                shared.executions.iter().filter_map(|each| Some(&each.live.as_ref()?.0)).collect();
            waiting.retain(|it| it.terms().is_some());
            waiting.sort_by_key(|it| it.round.as_ref().map(|round| round.until));
            let own = self.site.own_reads(self.language).await?;
            let judge = own.judge(Some(BRIEF_PATIENCE), LISTED_FOR).await?;
            let judged: Vec<_> = waiting.iter().take(MOST_JUDGED).map(|it| judge.execution(it)).collect();
            let judged = waiting.iter().zip(futures::future::try_join_all(judged).await?);
            Ok(judged
                .filter_map(|(it, now)| Some((it.origin.id.to_string(), now.filter(|now| !now.clear)?)))
                .collect())
        };
        self.site.common.standings.get(&self.site.driver, (limit, self.language), work).await
    }

    async fn requested(&self) -> Outcome<Arc<Requested>> {
        let fields = ["title", "status", "startsAt", "extendTo"].into_iter().collect();
        let query = Query {
            capability: SEARCH.into(),
            args: json!({ "status": (AWAITING.iter().chain(&IN_FORCE).collect::<Vec<_>>()) }),
            fields,
        };
        if self.bundle.grant_read(&self.account, None, query.clone()).is_none() {
            return Ok(self.listed(&Evidence::unanswered(Cause::Denied, self.now)).into());
        }
        let read = async {
            let asked = tokio::time::timeout(PATIENCE_WITH_SOURCE, self.ask(query)).await;
            Ok(self.listed(&asked.unwrap_or_else(|_| Evidence::unanswered(Cause::Timeout, self.now))))
        };
        self.site.common.requested.get(&self.site.driver, self.language, read).await
    }

    fn listed(&self, found: &Evidence) -> Requested {
        let (speech, source) = (self.speech(), found.source.as_ref().map(|source| source.name.as_str()));
        let permits = found.answer.data().and_then(Value::as_array).into_iter().flatten();
        let state = |permit: &Value| {
            Some((text(&permit["id"])?, (text(&permit["status"])?, permit["extendTo"].is_string())))
        };
        let states = permits.clone().filter_map(state).collect();
        // A remote system may ignore the filter on status.
        let permits = permits
            .filter(|permit| permit["status"].as_str().is_none_or(|status| AWAITING.contains(&status)));
        let item = |permit: &Value| {
            Some(InboxItem {
                section: Section::NotChecked,
                permit_id: text(&permit["id"])?,
                title: text(&permit["title"]),
                execution_id: None,
                state: None,
                message: speech.say(&Phrase::new("inbox.notChecked").with("status", &permit["status"])),
                tone: if permit["status"] == "SUSPENDED" { Tone::Failed } else { Tone::Normal },
                at: instant(&permit["startsAt"]),
                runs_out_at: None,
                news: None,
            })
        };
        let mut items: Vec<_> = permits.filter_map(item).collect();
        items.sort_by_cached_key(urgency);
        Requested {
            items,
            states,
            problem: found.answer.failure().map(|failure| speech.say(&failure.doubt(&SEARCH.into(), source))),
        }
    }
}

impl Requested {
    /// An ended check says what was true then, so its item is made to say what is true now. False if it says nothing any more.
    fn brings_up_to_date(&self, item: &mut InboxItem, speech: &Speech<'_>) -> bool {
        if !matches!(item.section, Section::Blocked | Section::Recent) {
            return true;
        }
        let (is_release, state) =
            (matches!(item.state, Some(ExecutionState::Completed) | None), self.states.get(&item.permit_id));
        let (status, is_extended) = state.map_or(("", false), |(status, asked)| (status.as_str(), *asked));
        let said =
            |code: &str| speech.say(&Phrase::new(code).with("status", status).with("check", &item.message));
        let is_unread = self.problem.is_some()
            || self.items.iter().any(|it| state.is_none() && it.permit_id == item.permit_id);
        match (status, is_release) {
            (_, true) if is_unread => {
                (item.message, item.tone) = (said("inbox.standingUnknown"), Tone::Unknown)
            }
            (_, false) if is_unread => {}
            ("REQUESTED", false) => {}
            ("RELEASED" | "ACCEPTED", true) if item.state.is_some() => {}
            ("REQUESTED" | "SUSPENDED", true) => return false,
            ("SUSPENDED", false) => (item.message, item.tone) = (said("inbox.stillSuspended"), Tone::Failed),
            ("RELEASED" | "ACCEPTED", false) if is_extended => item.message = said("inbox.notExtended"),
            ("RELEASED" | "ACCEPTED", _) => {
                (item.message, item.tone, item.section) =
                    (said("inbox.notChecked"), Tone::Done, Section::Recent);
                (item.execution_id, item.state) = (None, None);
            }
            (_, true) => (item.message, item.tone) = (said("inbox.over"), Tone::Normal),
            (_, false) => return item.section == Section::Recent,
        }
        true
    }
}

/// The inbox's order within each section: unverified first, then what runs out soonest, then what starts
/// soonest or happened last.
fn urgency(item: &InboxItem) -> impl Ord + use<> {
    let at = item.at.map(|at| {
        if item.section == Section::NotChecked { at.timestamp_millis() } else { -at.timestamp_millis() }
    });
    (
        item.section,
        item.state != Some(ExecutionState::Unverified),
        item.runs_out_at.is_none(),
        item.runs_out_at,
        at,
        item.permit_id.clone(),
    )
}
