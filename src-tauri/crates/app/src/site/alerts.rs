//! The watch's alerts, as people are shown them.

use super::reads::Reads;
use crate::keeping::{kept_by, may_change};
use crate::problem::Outcome;
use crate::views::person;
use aval_engine::Speech;
use aval_protocol::{AlertView, Tone};
use aval_register::{Alert, open_alerts};

impl Reads<'_> {
    /// The alerts whose cause has not gone, or that nobody has acknowledged.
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
        let title = |rule: &str| {
            let own = format!("alert.{rule}");
            Some(speech.word(&own)).filter(|word| *word != own).unwrap_or_else(|| speech.word(rule))
        };
        let view = |(alert, stopped): (Alert, bool)| AlertView {
            title: title(&alert.rule),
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
