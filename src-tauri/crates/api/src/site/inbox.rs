//! What waits for one person.

use std::collections::BTreeSet;
use std::time::Duration;

use aval_engine::{Action, Cause, Evidence, Phrase, Query};

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::executions::RELEASE_PLAN;
use super::look::Look;
use super::{Caller, Site};
use crate::problem::Outcome;
use crate::protocol::{ExecutionState, Inbox, InboxItem, Section, Tone};
use crate::views::{Scene, instant, person, text};

const SEARCH: &str = "workPermit.search";
const AWAITING: [&str; 2] = ["REQUESTED", "SUSPENDED"];
const RECENT: TimeDelta = TimeDelta::days(1);
const MOST_PER_SECTION: usize = 1000;

/// A silent source must not hide what Aval itself knows.
const PATIENCE_WITH_SOURCE: Duration = Duration::from_secs(3);

impl Site {
    pub(super) async fn inbox(&self, caller: &Caller, limit: usize) -> Outcome<Inbox> {
        let look = self.look(caller).await?;
        let (tenant, bundle, speech) = (&look.tenant, &look.bundle, look.speech());
        let clock_alarm =
            tenant.clock_behind.map(|clock| speech.say(&Phrase::new("clock.behind").with("clock", clock)));
        let store_alarm = tenant
            .store_failed
            .as_ref()
            .map(|flaw| speech.say(&Phrase::new("store.alarm").with("flaw", flaw.phrase())));
        let signers = tenant.signers(bundle).count();
        let mut warnings = Vec::from_iter(
            (signers < 2)
                .then(|| speech.word(if signers == 0 { "warning.noSigner" } else { "warning.oneSigner" })),
        );
        for (user, until) in tenant.probation.iter().filter(|(_, until)| look.now < **until) {
            warnings.push(
                speech.say(
                    &Phrase::new("warning.probation")
                        .with("name", person(tenant, user).name)
                        .with("until", until),
                ),
            );
        }
        let mut inbox = Inbox { clock_alarm, store_alarm, warnings, ..Inbox::default() };
        if !bundle.allows(&caller.account, Action::Read) {
            return Ok(inbox);
        }
        inbox.alerts = look.alerts().await?;
        let requested = look.requested_permits().await;
        let (now, limit) = (self.parts.clock.now(), limit.clamp(1, MOST_PER_SECTION));
        let read = self.parts.store.reader().read(move |db| {
            Ok((db.live_executions()?, db.ended_since(RELEASE_PLAN, now - RECENT, limit + 1)?))
        });
        let (live, ended) = read.await?;

        inbox.more = ended.len() > limit;
        for row in live.iter().chain(ended.iter().take(limit)) {
            let execution = match self.load(&row.id).await {
                Ok(Some(execution)) => execution,
                Ok(None) => continue,
                // One damaged execution must not hide the others, or the alarm.
                Err(problem) => {
                    inbox.items.push(InboxItem {
                        section: Section::Alerts,
                        permit_id: row.subject.clone(),
                        title: row.title.clone(),
                        execution_id: None,
                        state: None,
                        message: problem.told(caller.language).message,
                        tone: Tone::Failed,
                        at: Some(row.updated_at),
                        runs_out_at: None,
                    });
                    continue;
                }
            };
            let pinned = self.driver.bundle(execution.origin.bundle).await?;
            inbox.items.extend(
                Scene::new(&execution, tenant, &pinned, now, caller.language).inbox_items(&caller.account),
            );
        }

        let source = requested.source.as_ref().map(|source| source.name.as_str());
        inbox.source_problem =
            requested.answer.failure().map(|failure| speech.say(&failure.doubt(&SEARCH.into(), source)));
        let listed: BTreeSet<_> = inbox.items.iter().map(|item| item.permit_id.clone()).collect();
        let permits = requested.answer.data().and_then(Value::as_array).into_iter().flatten();
        // A system with an API of its own may not filter.
        let permits = permits
            .filter(|permit| permit["status"].as_str().is_none_or(|status| AWAITING.contains(&status)));
        inbox.items.extend(permits.filter_map(|permit| {
            Some(InboxItem {
                section: Section::NotChecked,
                permit_id: text(&permit["id"]).filter(|id| !listed.contains(id))?,
                title: text(&permit["title"]),
                execution_id: None,
                state: None,
                message: speech.say(&Phrase::new("inbox.notChecked").with("status", &permit["status"])),
                tone: Tone::Normal,
                at: instant(&permit["startsAt"]),
                runs_out_at: None,
            })
        }));

        inbox.items.sort_by_cached_key(urgency);
        let sections: Vec<_> = inbox.items.chunk_by(|a, b| a.section == b.section).collect();
        inbox.more |= sections.iter().any(|section| section.len() > limit);
        inbox.items = sections.into_iter().flat_map(|section| section.iter().take(limit).cloned()).collect();
        Ok(inbox)
    }
}

impl Look<'_> {
    async fn requested_permits(&self) -> Evidence {
        let fields = ["title", "status", "startsAt"].into_iter().collect();
        let asked = self.ask(Query { fields, ..self.query(SEARCH, json!({ "status": AWAITING })) });
        tokio::time::timeout(PATIENCE_WITH_SOURCE, asked)
            .await
            .unwrap_or_else(|_| Evidence::unanswered(Cause::Timeout, self.now))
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
