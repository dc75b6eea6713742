//! What Aval itself has for the inbox, whoever looks: its alarms, its alerts, and the executions under way or lately ended.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::{Bundle, Execution, ExecutionId, Language, Phrase, Tenant, UserId};
use aval_register::Alert;
use aval_runtime::store::{ExecutionRow, Head, Stream};
use chrono::TimeDelta;

use super::executions::RELEASE_PLAN;
use super::look::Look;
use crate::problem::Outcome;
use crate::protocol::{Inbox, InboxItem, Section, Tone};
use crate::views::{InboxLines, Scene, needs, person};

const RECENT: TimeDelta = TimeDelta::days(1);
const MOST_ENDED_KEPT: usize = 2048;

pub(super) struct Docket {
    /// With no items or alerts.
    pub alarms: Inbox,
    /// Each with whether its permit has been stopped.
    pub alerts: Vec<(Alert, bool)>,
    pub filings: Vec<Arc<Filing>>,
    pub more: bool,
}

/// One execution's lines, which hold until it or the tenant changes.
pub(super) struct Filing {
    lines: InboxLines,
    last: Head,
    tenant: Arc<Tenant>,
    /// Only one that is under way can need anybody.
    live: Option<(Execution, Arc<Bundle>)>,
    needed: Mutex<BTreeMap<UserId, bool>>,
}

#[derive(Default)]
pub(super) struct Filings(Mutex<BTreeMap<(ExecutionId, Language), Arc<Filing>>>);

impl Filing {
    pub(super) fn seen_by(&self, look: &Look<'_>) -> impl Iterator<Item = InboxItem> {
        let user = &look.account.user;
        let needed = self.live.as_ref().is_some_and(|(execution, bundle)| {
            let judge = || needs(execution, &self.tenant, bundle, look.now, user);
            // A probation ends with no entry.
            if self.tenant.probation.contains_key(user) {
                return judge();
            }
            let known = self.needed.lock().unwrap_or_else(PoisonError::into_inner).get(user).copied();
            let needed = known.unwrap_or_else(judge);
            self.needed.lock().unwrap_or_else(PoisonError::into_inner).insert(user.clone(), needed);
            needed
        });
        self.lines.for_one(needed)
    }
}

impl Look<'_> {
    pub(super) async fn docket(&self, limit: usize) -> Outcome<Arc<Docket>> {
        self.site.common.dockets.get(self.site, (limit, self.language), self.draw_up(limit)).await
    }

    async fn draw_up(&self, limit: usize) -> Outcome<Docket> {
        let since = self.now - RECENT;
        let read = self.site.parts.store.reader().read(move |db| {
            let ended = db.ended_since(RELEASE_PLAN, since, limit + 1)?;
            let more = ended.len() > limit;
            let rows = db.live_executions()?.into_iter().chain(ended.into_iter().take(limit));
            let with_last =
                |row: ExecutionRow| db.last(Some(&Stream::Execution(row.id.clone()))).map(|last| (row, last));
            Ok((rows.map(with_last).collect::<Result<Vec<_>, _>>()?, more))
        });
        let ((rows, more), mut filings) = (read.await?, Vec::new());
        for (row, last) in &rows {
            filings.extend(self.filing(row, *last).await?);
        }
        let listed: BTreeSet<_> = rows.iter().map(|(row, _)| &row.id).collect();
        {
            let mut kept = self.site.common.filings.0.lock().unwrap_or_else(PoisonError::into_inner);
            let has_room = kept.len() <= MOST_ENDED_KEPT;
            kept.retain(|(id, _), filing| listed.contains(id) || (has_room && filing.live.is_none()));
        }
        Ok(Docket { alarms: self.alarms(), alerts: self.open_alerts().await?, filings, more })
    }

    async fn filing(&self, row: &ExecutionRow, last: Head) -> Outcome<Option<Arc<Filing>>> {
        let key = (row.id.clone(), self.language);
        let kept = || self.site.common.filings.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) =
            kept().get(&key).filter(|it| it.last == last && Arc::ptr_eq(&it.tenant, &self.tenant))
        {
            return Ok(Some(Arc::clone(known)));
        }
        let filed = |lines, live| {
            Arc::new(Filing { lines, last, tenant: Arc::clone(&self.tenant), live, needed: Mutex::default() })
        };
        let execution = match self.site.load(&row.id).await {
            Ok(Some(execution)) => execution,
            Ok(None) => return Ok(None),
            // One damaged execution must not hide the others, or the alarm.
            Err(problem) => {
                let alert = InboxItem {
                    section: Section::Alerts,
                    permit_id: row.subject.clone(),
                    title: row.title.clone(),
                    execution_id: None,
                    state: None,
                    message: problem.told(self.language).message,
                    tone: Tone::Failed,
                    at: Some(row.updated_at),
                    runs_out_at: None,
                };
                return Ok(Some(filed(InboxLines::only(alert), None)));
            }
        };
        let pinned = self.site.driver.bundle(execution.origin.bundle).await?;
        let lines = Scene::new(&execution, &self.tenant, &pinned, self.now, self.language).inbox_lines();
        let filing = filed(lines, execution.ending().is_none().then_some((execution, pinned)));
        kept().insert(key, Arc::clone(&filing));
        Ok(Some(filing))
    }

    /// Anyone may see these, and an administrator must, even when nothing else can be read.
    pub(super) fn alarms(&self) -> Inbox {
        let (tenant, speech) = (&self.tenant, self.speech());
        let clock_alarm =
            tenant.clock_behind.map(|clock| speech.say(&Phrase::new("clock.behind").with("clock", clock)));
        let store_alarm = tenant
            .store_failed
            .as_ref()
            .map(|flaw| speech.say(&Phrase::new("store.alarm").with("flaw", flaw.phrase())));
        let too_few =
            ["warning.noSigner", "warning.oneSigner"].get(tenant.signers(&self.bundle).take(2).count());
        let on_probation =
            tenant.probation.iter().filter(|(_, until)| self.now < **until).map(|(user, until)| {
                speech.say(
                    &Phrase::new("warning.probation")
                        .with("name", person(tenant, user).name)
                        .with("until", until),
                )
            });
        let warnings = too_few.map(|code| speech.word(code)).into_iter().chain(on_probation).collect();
        Inbox { clock_alarm, store_alarm, warnings, ..Inbox::default() }
    }
}
