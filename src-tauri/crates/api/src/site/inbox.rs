//! What waits for one person.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use aval_engine::{Action, Cause, Evidence, Phrase, Query};
use serde_json::{Value, json};

use super::look::Look;
use super::{Caller, Site};
use crate::problem::Outcome;
use crate::protocol::{Doorbell, ExecutionState, Inbox, InboxItem, Section, Tone};
use crate::views::{instant, text};

const SEARCH: &str = "workPermit.search";
const AWAITING: [&str; 2] = ["REQUESTED", "SUSPENDED"];
const MOST_PER_SECTION: usize = 1000;

/// A silent source must not hide what Aval itself knows.
const PATIENCE_WITH_SOURCE: Duration = Duration::from_secs(3);

/// The permits that their source has as awaiting release, soonest first.
pub(super) struct Requested {
    items: Vec<InboxItem>,
    problem: Option<String>,
}

impl Site {
    pub(super) async fn inbox(&self, caller: &Caller, limit: usize) -> Outcome<Inbox> {
        let (look, limit) = (self.look(caller).await?, limit.clamp(1, MOST_PER_SECTION));
        if !look.bundle.allows(&caller.account, Action::Read) {
            return Ok(look.alarms());
        }
        let (requested, docket) = (look.requested().await?, look.docket(limit).await?);
        let mut items: Vec<_> = docket.filings.iter().flat_map(|filing| filing.seen_by(&look)).collect();
        let listed: BTreeSet<_> = items.iter().map(|item| &item.permit_id).collect();
        let unchecked = requested.items.iter().filter(|item| !listed.contains(&item.permit_id));
        items.extend(unchecked.take(limit + 1).cloned().collect::<Vec<_>>());

        items.sort_by_cached_key(urgency);
        let (found, mut run) = (items.len(), (None, 0));
        items.retain(|item| {
            run = (Some(item.section), if run.0 == Some(item.section) { run.1 + 1 } else { 1 });
            run.1 <= limit
        });
        Ok(Inbox {
            more: docket.more || items.len() < found,
            items,
            alerts: look.alert_views(&docket.alerts),
            source_problem: requested.problem.clone(),
            ..docket.alarms.clone()
        })
    }

    pub(super) async fn doorbell(&self, caller: &Caller) -> Outcome<Doorbell> {
        let look = self.look(caller).await?;
        if !look.bundle.allows(&caller.account, Action::Read) {
            return Ok(Doorbell::default());
        }
        let docket = look.docket(0).await?;
        let items = docket.filings.iter().flat_map(|filing| filing.seen_by(&look));
        let alerts = look.alert_views(&docket.alerts).into_iter();
        Ok(Doorbell {
            waiting: items
                .filter(|item| item.section == Section::NeedsYou)
                .filter_map(|item| item.execution_id)
                .collect(),
            alerts: alerts.filter(|alert| alert.acknowledged_by.is_none()).map(|alert| alert.id).collect(),
        })
    }
}

impl Look<'_> {
    async fn requested(&self) -> Outcome<Arc<Requested>> {
        let fields = ["title", "status", "startsAt"].into_iter().collect();
        let query = Query { capability: SEARCH.into(), args: json!({ "status": AWAITING }), fields };
        if self.bundle.grant_read(&self.account, None, query.clone()).is_none() {
            return Ok(self.listed(&Evidence::unanswered(Cause::Denied, self.now)).into());
        }
        let read = async {
            let asked = tokio::time::timeout(PATIENCE_WITH_SOURCE, self.ask(query)).await;
            Ok(self.listed(&asked.unwrap_or_else(|_| Evidence::unanswered(Cause::Timeout, self.now))))
        };
        self.site.common.requested.get(self.site, self.language, read).await
    }

    fn listed(&self, found: &Evidence) -> Requested {
        let (speech, source) = (self.speech(), found.source.as_ref().map(|source| source.name.as_str()));
        let permits = found.answer.data().and_then(Value::as_array).into_iter().flatten();
        // A system with an API of its own may not filter.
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
                tone: Tone::Normal,
                at: instant(&permit["startsAt"]),
                runs_out_at: None,
            })
        };
        let mut items: Vec<_> = permits.filter_map(item).collect();
        items.sort_by_cached_key(urgency);
        Requested {
            items,
            problem: found.answer.failure().map(|failure| speech.say(&failure.doubt(&SEARCH.into(), source))),
        }
    }
}

/// What is unverified; what runs out first; then what starts first, or what happened last.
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
