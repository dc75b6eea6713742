//! The watch's alerts, as people are shown them.

use super::reads::Reads;
use super::verdicts::is_in_force;
use crate::keeping::{kept_by, may_change};
use crate::problem::Outcome;
use crate::views::person;
use aval_engine::{Phrase, Speech};
use aval_protocol::{AlertView, Tone};
use aval_register::job::Job;
use aval_register::{Alert, open_alerts};

impl Reads<'_> {
    /// The alerts whose cause has not gone, or that nobody has acknowledged.
    pub(super) async fn alerts(&self) -> Outcome<Vec<AlertView>> {
        Ok(self.alert_views(&self.open_alerts().await?))
    }

    /// Each open alert, with whether its permit has been stopped. Those that name who is inside now come first, newest first.
    pub(super) async fn open_alerts(&self) -> Outcome<Vec<(Alert, bool)>> {
        let is_ours = kept_by(&self.tenant, "workPermit").is_none();
        let read = self.site.parts.store.quick().read(move |db| {
            let (occupied, mut all) = (Job::occupied(db)?, Vec::new());
            for mut alert in open_alerts(db)? {
                let permit = aval_register::stored(db, aval_register::Kind::Permits, &alert.permit_id)?;
                let is_stopped = is_ours && permit.is_some_and(|permit| !is_in_force(&permit));
                let job = occupied.iter().find(|job| job.id == alert.permit_id);
                alert
                    .says
                    .extend(job.map(|it| Phrase::new("watch.inside").with("people", it.names_inside())));
                all.push((job.map(|_| alert.raised_at), (alert, is_stopped)));
            }
            all.sort_by_key(|(raised_with_someone_inside, _)| std::cmp::Reverse(*raised_with_someone_inside));
            Ok(all.into_iter().map(|(_, it)| it).collect())
        });
        Ok(read.await?)
    }

    pub(super) fn alert_title(&self, rule: &str) -> String {
        let (speech, own) = (self.speech(), format!("alert.{rule}"));
        Some(speech.word(&own)).filter(|word| *word != own).unwrap_or_else(|| speech.word(rule))
    }

    pub(super) fn alert_views(&self, alerts: &[(Alert, bool)]) -> Vec<AlertView> {
        let allowed = if alerts.is_empty() {
            Vec::new()
        } else {
            may_change(&self.account, &self.tenant, &self.bundle)
        };
        let may = |capability: &str| allowed.iter().any(|own| own == capability);
        let view = |(alert, stopped): (Alert, bool)| AlertView {
            title: self.alert_title(&alert.rule),
            message: {
                let speech = Speech { names: alert.names, ..self.speech() };
                let must_stop = alert.stops && (stopped || alert.cleared_at.is_none());
                let order = must_stop
                    .then(|| speech.word(if stopped { "watch.suspended" } else { "watch.mustStop" }));
                order
                    .into_iter()
                    .chain(alert.says.iter().map(|said| speech.say(said)))
                    .collect::<Vec<_>>()
                    .join(" ")
            },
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
