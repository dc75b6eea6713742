//! What a console or a server does for as long as it runs.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use aval_protocol::{AlertView, Call, ErrorCode, Language, Request, Response};
use tokio::time::Instant;

use crate::{Host, Served, SiteHealth};

const BETWEEN_ROUNDS: Duration = Duration::from_secs(10);
/// The pause after finding the keyring locked. It is long because each attempt may put the keyring's prompt
/// on the screen.
const WITH_KEYRING_LOCKED: Duration = Duration::from_secs(120);

/// How long a round's result is believed. After that the round may have hung, so its sites count as not open.
const BELIEVED_FOR: Duration = Duration::from_secs(120);

impl Host {
    /// Keeps each site's watch and backups going, and never returns. `raised` is told once of each alert that
    /// nobody has acknowledged. Drop this before closing the host.
    pub async fn run_in_background(
        &self,
        served: &Served,
        language: impl Fn() -> Language,
        raised: impl Fn(&AlertView),
    ) -> ! {
        let (mut told, mut resting) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::new());
        let mut known = BTreeSet::from_iter(served.named.iter().cloned());
        loop {
            resting.retain(|_, until| Instant::now() < *until);
            let sites = served.among(&self.data).unwrap_or_default();
            let rounds = sites.iter().map(async |site| {
                if resting.contains_key(&site.id) {
                    return None;
                }
                let request = Request::Attend { tenant: site.id.clone() };
                Some(
                    self.call(Call { id: "attend".to_owned(), token: None, language: language(), request })
                        .await,
                )
            });
            let (responses, mut all) =
                (futures::future::join_all(rounds.collect::<Vec<_>>()).await, Vec::new());
            for (site, response) in sites.into_iter().zip(responses) {
                let mut health = SiteHealth { tenant: site.id.clone(), ..SiteHealth::default() };
                match response {
                    Some(Response::Alerts(alerts)) => {
                        (health.open, health.unacknowledged_alerts) = (true, alerts.len());
                        health.releasing = site.tenant().await.is_ok_and(|tenant| tenant.halt().is_none());
                        let key = |alert: &AlertView| (alert.id.clone(), alert.raised_at);
                        let before =
                            told.insert(site.id, alerts.iter().map(key).collect()).unwrap_or_default();
                        alerts.iter().filter(|alert| !before.contains(&key(alert))).for_each(&raised);
                    }
                    Some(other) => {
                        tracing::warn!(site = site.id, ?other, "the site is not being watched");
                        if matches!(other, Response::Error(error) if error.code == ErrorCode::KeyringUnavailable)
                        {
                            resting.insert(site.id, Instant::now() + WITH_KEYRING_LOCKED);
                        }
                    }
                    None => {}
                }
                all.push(health);
            }
            // A site whose folder has gone, as with a lost disk, must be reported as failing and not drop off the list.
            known.extend(all.iter().map(|site| site.tenant.clone()));
            for tenant in known
                .iter()
                .filter(|known| all.iter().all(|site| site.tenant != **known))
                .cloned()
                .collect::<Vec<_>>()
            {
                tracing::warn!(site = tenant, "the site's store is no longer there");
                all.push(SiteHealth { tenant, ..SiteHealth::default() });
            }
            self.health.send_replace(Some((Instant::now(), all)));
            tokio::time::sleep(BETWEEN_ROUNDS).await;
        }
    }

    /// The health of the served sites, as [`Host::run_in_background`] last found it. Waits for the first round.
    pub async fn health(&self, served: &Served) -> Vec<SiteHealth> {
        let known =
            self.health.subscribe().wait_for(Option::is_some).await.ok().and_then(|known| known.clone());
        let Some((at, sites)) = known else { return Vec::new() };
        let sites = sites.into_iter().filter(|site| served.has(&site.tenant));
        sites.map(|site| SiteHealth { open: site.open && at.elapsed() < BELIEVED_FOR, ..site }).collect()
    }
}
