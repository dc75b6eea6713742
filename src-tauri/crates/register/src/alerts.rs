//! What the watch has raised. An alert stays open until its cause has gone and someone has acknowledged it.

use aval_engine::{Finding, Instant, Phrase, Tenant, UserId, Verdict as Judged};
use aval_runtime::StoreError;
use aval_runtime::store::{Db, Tx};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::Kind;
use crate::capabilities::OPEN;
use crate::ledger::{Denial, Ledger, Verdict, filed};

/// The longest that a round of the watch may take. An alert dated further ahead was raised on a clock that
/// has since been set back.
const LONGEST_ROUND: TimeDelta = TimeDelta::minutes(5);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Alert {
    pub id: String,
    pub permit_id: String,
    pub permit_title: Option<String>,
    pub rule: String,
    /// True if the rule fails, and false if the watch cannot tell.
    pub certain: bool,
    pub says: Vec<Phrase>,
    pub raised_at: Instant,
    pub cleared_at: Option<Instant>,
    pub acknowledged_by: Option<UserId>,
}

/// What the watch made of one open permit.
#[derive(Clone)]
pub struct Sighting {
    pub permit_id: String,
    pub title: Option<String>,
    pub findings: Vec<Finding>,
    /// Every rule was judged, so a rule with no finding here no longer applies.
    pub whole: bool,
}

/// Newest first.
pub fn open_alerts(db: Db<'_>) -> Result<Vec<Alert>, StoreError> {
    let mut alerts: Vec<Alert> = filed(db, Kind::Alerts, OPEN)?;
    alerts.sort_by_key(|alert| std::cmp::Reverse(alert.raised_at));
    Ok(alerts)
}

/// Raises and clears alerts, and journals only what has changed. `all` says that `seen` has every open
/// permit, which is false if their list could not be read.
pub fn note_sightings(
    tx: &mut Tx<'_>,
    tenant: &Tenant,
    now: Instant,
    seen: &[Sighting],
    all: bool,
) -> Result<(), Denial> {
    let (mut ledger, mut standing) =
        (Ledger::new(tx.db, tenant, now, None, String::new()), open_alerts(tx.db)?);
    standing.retain(|alert| alert.cleared_at.is_none());
    for (sighting, finding) in
        seen.iter().flat_map(|sighting| sighting.findings.iter().map(move |finding| (sighting, finding)))
    {
        if finding.passes() {
            continue;
        }
        let certain = finding.verdict == Judged::Fail;
        let old = standing
            .extract_if(.., |old| old.permit_id == sighting.permit_id && old.rule == finding.rule)
            .next();
        // An open alert is raised again only for a certain failure that says something new, never for a doubt.
        if old.as_ref().is_some_and(|old| {
            !certain || (old.certain && finding.says.iter().all(|said| old.says.contains(said)))
        }) {
            continue;
        }
        let alert = Alert {
            id: old.map_or_else(
                || format!("{}/{}/{}", sighting.permit_id, finding.rule, now.timestamp_millis()),
                |old| old.id,
            ),
            permit_id: sighting.permit_id.clone(),
            permit_title: sighting.title.clone(),
            rule: finding.rule.clone(),
            certain,
            says: finding.says.clone(),
            raised_at: now,
            cleared_at: None,
            acknowledged_by: None,
        };
        ledger.put(Kind::Alerts, &alert.id, &alert, told("raised", &alert))?;
    }
    // Several nodes may watch one site, and an older round must not clear what a newer one raised.
    standing.retain(|alert| alert.raised_at <= now || alert.raised_at > now + LONGEST_ROUND);
    for alert in standing {
        if seen
            .iter()
            .find(|sighting| sighting.permit_id == alert.permit_id)
            .map_or(all, |sighting| sighting.whole)
        {
            let cleared = Alert { cleared_at: Some(now), ..alert };
            ledger.put(Kind::Alerts, &cleared.id, &cleared, told("cleared", &cleared))?;
        }
    }
    Ok(ledger.write(tx)?)
}

pub(crate) fn acknowledge(ledger: &mut Ledger<'_>, id: String) -> Verdict<String> {
    let alert: Alert = ledger.get(Kind::Alerts, &id)?;
    let acknowledged = Alert { acknowledged_by: alert.acknowledged_by.or(ledger.by.clone()), ..alert };
    ledger.put(Kind::Alerts, &id, &acknowledged, told("acknowledged", &acknowledged)).map(|()| id)
}

fn told(what: &str, alert: &Alert) -> Phrase {
    Phrase::new(format!("why.alert.{what}")).with("rule", &alert.rule).with("says", &alert.says)
}
