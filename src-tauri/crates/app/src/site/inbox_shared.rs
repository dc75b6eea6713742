//! Builds the shared inbox, which is the same for everyone: the site's alarms, its alerts, and the executions
//! under way or lately ended.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::Phrase;
use aval_protocol::{Inbox, InboxItem, Section, Tone};
use aval_runtime::store::{ExecutionRow, Head, Stream};
use chrono::TimeDelta;

use super::inbox_cache::{ListedExecution, SharedInbox};
use super::reads::Reads;
use crate::problem::Outcome;
use crate::views::{InboxLines, Scene};
use crate::words::without_site;
use aval_protocol::Upgrade;
use aval_register::RELEASE_PLAN;

const RECENT: TimeDelta = TimeDelta::days(1);
const MOST_ENDED_KEPT: usize = 2048;

impl Reads<'_> {
    pub(super) async fn shared_inbox(&self, limit: usize) -> Outcome<Arc<SharedInbox>> {
        self.site.common.inboxes.get(&self.site.driver, (limit, self.language), self.gather(limit)).await
    }

    async fn gather(&self, limit: usize) -> Outcome<SharedInbox> {
        let since = self.now - RECENT;
        let read = self.site.parts.store.reader().read(move |db| {
            let ended = db.ended_since(RELEASE_PLAN, since, limit + 1)?;
            let more = ended.len() > limit;
            let rows = db.live_executions()?.into_iter().chain(ended.into_iter().take(limit));
            let with_last =
                |row: ExecutionRow| db.last(Some(&Stream::Execution(row.id.clone()))).map(|last| (row, last));
            Ok((rows.map(with_last).collect::<Result<Vec<_>, _>>()?, more))
        });
        let ((rows, more), mut executions) = (read.await?, Vec::new());
        for (row, last) in &rows {
            executions.extend(self.listed_execution(row, *last).await?);
        }
        let listed: BTreeSet<_> = rows.iter().map(|(row, _)| &row.id).collect();
        {
            let mut kept = self.site.common.executions.0.lock().unwrap_or_else(PoisonError::into_inner);
            let has_room = kept.len() <= MOST_ENDED_KEPT;
            kept.retain(|(id, _), each| listed.contains(id) || (has_room && each.live.is_none()));
        }
        Ok(SharedInbox { alarms: self.alarms(), alerts: self.open_alerts().await?, executions, more })
    }

    async fn listed_execution(
        &self,
        row: &ExecutionRow,
        last: Head,
    ) -> Outcome<Option<Arc<ListedExecution>>> {
        let key = (row.id.clone(), self.language);
        let kept = || self.site.common.executions.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) =
            kept().get(&key).filter(|it| it.last == last && Arc::ptr_eq(&it.tenant, &self.tenant))
        {
            return Ok(Some(Arc::clone(known)));
        }
        let filed = |lines, live| {
            Arc::new(ListedExecution {
                lines,
                last,
                tenant: Arc::clone(&self.tenant),
                live,
                needed: Mutex::default(),
            })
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
                    message: problem.told(&without_site(self.language)).message,
                    tone: Tone::Failed,
                    at: Some(row.updated_at),
                    runs_out_at: None,
                    news: None,
                };
                return Ok(Some(filed(InboxLines::only(alert), None)));
            }
        };
        let pinned = self.site.driver.bundle(execution.origin.bundle).await?;
        let lines = Scene::new(&execution, &self.tenant, &pinned, self.now, self.language).inbox_lines();
        let each = filed(lines, execution.ending().is_none().then_some((execution, pinned)));
        kept().insert(key, Arc::clone(&each));
        Ok(Some(each))
    }

    /// The site's alarms and warnings. Anyone may see these, and an administrator must, even when nothing
    /// else can be read.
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
        let required = self.bundle.is_outdated();
        let message = speech.word(if required { "upgrade.required" } else { "upgrade.offered" });
        let upgrade =
            tenant.rollouts.offer().map(|(hash, _)| Upgrade { bundle: hash.to_string(), required, message });
        let stranded = (required && upgrade.is_none()).then_some(&"upgrade.none");
        let warnings = stranded.into_iter().chain(too_few).map(|code| speech.word(code)).collect();
        Inbox { upgrade, clock_alarm, store_alarm, warnings, ..Inbox::default() }
    }
}
