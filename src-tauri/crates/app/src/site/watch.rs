//! Keeping the open permits under watch. It raises and clears alerts, and can change nothing else.

use std::sync::Arc;
use std::time::Duration;

use aval_engine::{Account, Answer, Finding, Language, Phrase, Tenant, Verdict};
use aval_protocol::{AlertView, Tone};
use aval_register::{Alert, Sighting, note_sightings, open_alerts};
use futures::StreamExt;
use serde_json::{Value, json};

use super::Site;
use super::reads::{OPEN, Reads};
use crate::keeping::{kept_by, may_change};
use crate::problem::{Outcome, Problem};
use crate::views::{person, records, text};

const PLAN: &str = "workPermit.watch";
/// The user id and the role under which the watch reads. No account can have either.
const WATCH: &str = "(watch)";
const AT_ONCE: usize = 16;
const PATIENCE_AFTER_CHANGE: Duration = Duration::from_secs(3);

impl Site {
    /// Previews every open permit, and returns the alerts that nobody has acknowledged.
    pub async fn watch(&self, language: Language) -> Outcome<Vec<AlertView>> {
        // One round at a time, so that an older round never overwrites a newer one.
        let _turn = self.watching.lock().await;
        let mut tenant = Tenant::clone(&self.driver.tenant());
        let anyone = tenant
            .accounts
            .values()
            .next()
            .cloned()
            .ok_or_else(|| Problem::internal("there is no account"))?;
        let account = Account {
            user: WATCH.into(),
            roles: [WATCH.to_owned()].into(),
            employee_id: None,
            enabled: true,
            ..anyone
        };
        tenant.accounts.insert(account.user.clone(), account.clone());
        let (tenant, bundle, now) = (Arc::new(tenant), self.bundle().await?, self.parts.clock.now());
        let reads = Reads { site: self, tenant: Arc::clone(&tenant), bundle, account, language, now };

        let (seen, all) = match reads.read(reads.query("workPermit.search", json!({ "status": OPEN }))).await
        {
            Ok(permits) => (reads.sightings(records(&permits)).await, true),
            Err(why) => (vec![blind("", None, why)], false),
        };
        self.parts.store.write(move |tx| Ok(note_sightings(tx, &tenant, now, &seen, all))).await??;
        let mut alerts = reads.alerts().await?;
        alerts.retain(|alert| alert.acknowledged_by.is_none());
        Ok(alerts)
    }

    /// Runs the watch after a change. The change is already made, so a fault is only logged and a slow source
    /// is not waited for.
    pub(super) async fn watch_briefly(&self) {
        if let Ok(Err(problem)) =
            tokio::time::timeout(PATIENCE_AFTER_CHANGE, self.watch(Language::English)).await
        {
            tracing::warn!(?problem, "the watch failed");
        }
    }
}

/// A sighting that raises an alert because the permit cannot be watched.
fn blind(permit: &str, title: Option<String>, why: Phrase) -> Sighting {
    let finding = Finding {
        rule: "watch.blind".to_owned(),
        subject: permit.to_owned(),
        verdict: Verdict::Unknown,
        says: vec![why],
        evidence: Vec::new(),
    };
    Sighting { permit_id: permit.to_owned(), title, findings: vec![finding], whole: false }
}

impl Reads<'_> {
    async fn sightings(&self, permits: &[Value]) -> Vec<Sighting> {
        let previews = &self.previews();
        // A remote system may ignore the filter on status.
        let open = permits
            .iter()
            .filter(|permit| permit["status"].as_str().is_none_or(|status| OPEN.contains(&status)));
        let sight = async |permit: &Value| {
            let (id, title) = (text(&permit["id"]).unwrap_or_default(), text(&permit["title"]));
            let it = previews.at(PLAN, &id, &[("workPermit.get", Answer::Data(permit.clone()))]).await;
            let findings: Vec<_> = it.iter().flat_map(|it| self.scene(it).raw_findings()).collect();
            if findings.is_empty() {
                return blind(&id, title, Phrase::new("watch.unjudged"));
            }
            let whole = findings.iter().all(|finding| finding.verdict != Verdict::Unknown);
            Sighting { permit_id: id, title, findings, whole }
        };
        futures::stream::iter(open.map(sight).collect::<Vec<_>>()).buffered(AT_ONCE).collect().await
    }

    /// The alerts whose cause has not gone, or that nobody has acknowledged, newest first.
    pub(super) async fn alerts(&self) -> Outcome<Vec<AlertView>> {
        Ok(self.alert_views(&self.open_alerts().await?))
    }

    /// Each open alert, with whether its permit has been stopped.
    pub(super) async fn open_alerts(&self) -> Outcome<Vec<(Alert, bool)>> {
        let is_ours = kept_by(&self.tenant, "workPermit").is_none();
        let read = self.site.parts.store.quick().read(move |db| {
            let status = |alert: Alert| {
                let permit = aval_register::stored(db, aval_register::Kind::Permits, &alert.permit_id)?;
                Ok((
                    alert,
                    is_ours
                        && permit.is_some_and(|permit| {
                            permit["status"] != "RELEASED" && permit["status"] != "ACCEPTED"
                        }),
                ))
            };
            open_alerts(db)?.into_iter().map(status).collect::<Result<Vec<_>, _>>()
        });
        Ok(read.await?)
    }

    pub(super) fn alert_views(&self, alerts: &[(Alert, bool)]) -> Vec<AlertView> {
        let allowed = if alerts.is_empty() {
            Vec::new()
        } else {
            may_change(&self.account, &self.tenant, &self.bundle)
        };
        let (speech, may) = (self.speech(), |capability: &str| allowed.iter().any(|own| own == capability));
        let view = |(alert, stopped): (Alert, bool)| AlertView {
            title: speech.word(&alert.rule),
            message: alert.says.iter().map(|said| speech.say(said)).collect::<Vec<_>>().join(" "),
            tone: if alert.certain { Tone::Failed } else { Tone::Unknown },
            raised_at: alert.raised_at,
            cleared_at: alert.cleared_at,
            may_acknowledge: alert.acknowledged_by.is_none() && may("alert.acknowledge"),
            may_suspend: !stopped && !alert.permit_id.is_empty() && may("workPermit.suspend"),
            acknowledged_by: alert.acknowledged_by.map(|user| person(&self.tenant, &user).name),
            id: alert.id,
            permit_id: alert.permit_id,
            permit_title: alert.permit_title,
        };
        alerts.iter().cloned().map(view).collect()
    }
}
