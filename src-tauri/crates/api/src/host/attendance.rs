//! What a console or a server does for as long as it runs.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::time::Instant;

use super::Host;
use crate::protocol::{AlertView, Call, ErrorCode, Language, Request, Response};

const BETWEEN_ROUNDS: Duration = Duration::from_secs(10);
/// Each attempt may put the keyring's prompt on the screen.
const WITH_KEYRING_LOCKED: Duration = Duration::from_secs(120);

impl Host {
    /// Keeps every site's watch and backups going, and never returns. `raised` is told once of each alert that
    /// nobody has acknowledged. Drop this before closing the host.
    pub async fn attend(&self, language: impl Fn() -> Language, raised: impl Fn(&AlertView)) -> ! {
        let (mut told, mut resting) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::new());
        loop {
            resting.retain(|_, until| Instant::now() < *until);
            let sites = self
                .data
                .tenants()
                .unwrap_or_default()
                .into_iter()
                .filter(|site| !resting.contains_key(&site.id));
            let rounds = sites.map(async |site| {
                let request = Request::Attend { tenant: site.id.clone() };
                (
                    site.id,
                    self.call(Call { id: "attend".to_owned(), token: None, language: language(), request })
                        .await,
                )
            });
            for (site, response) in futures::future::join_all(rounds.collect::<Vec<_>>()).await {
                match response {
                    Response::Alerts(alerts) => {
                        let key = |alert: &AlertView| (alert.id.clone(), alert.raised_at);
                        let known = told.insert(site, alerts.iter().map(key).collect()).unwrap_or_default();
                        alerts.iter().filter(|alert| !known.contains(&key(alert))).for_each(&raised);
                    }
                    Response::Error(error) if error.code == ErrorCode::KeyringUnavailable => {
                        resting.insert(site, Instant::now() + WITH_KEYRING_LOCKED);
                    }
                    other => tracing::warn!(site, ?other, "the site is not being watched"),
                }
            }
            tokio::time::sleep(BETWEEN_ROUNDS).await;
        }
    }
}
