//! A tenant's first entries.

use std::sync::Arc;

use aval_engine::tenant::{Event, Profile};
use aval_engine::{Account, Bundle, Instant, Tenant};
use aval_protocol::Area;
use aval_register::{PastJob, SiteFile, demo_in_two};
use aval_runtime::Store;
use aval_runtime::keys::SigningKey;
use aval_runtime::store::Stream;

use crate::problem::{Outcome, Problem};
use crate::site::play_history;

pub struct NewSite {
    bundle: Arc<Bundle>,
    tenant: Tenant,
    pub events: Vec<Event>,
    /// What the register starts with.
    pub records: Records,
}

pub enum Records {
    None,
    Demo(Box<SiteFile>),
    /// These areas, and the people who have accounts.
    SetUp(Vec<Area>),
}

impl NewSite {
    pub fn new(profile: Profile, bundle: Arc<Bundle>, accounts: Vec<Account>) -> Outcome<Self> {
        let mut tenant = Tenant::new(profile.clone(), bundle.hash);
        let mut events = vec![Event::TenantCreated { profile, bundle: bundle.hash }];
        for account in accounts {
            tenant.admit(&bundle, &account)?;
            tenant.accounts.insert(account.user.clone(), account.clone());
            events.push(Event::AccountCreated { account, by: None });
        }
        Ok(Self { bundle, tenant, events, records: Records::None })
    }

    /// The demo, with a past that ends before `now`, and a job under way. `key` is the installation's.
    pub async fn write_demo_with_history(
        mut self,
        store: &Store,
        key: &SigningKey,
        now: Instant,
    ) -> Outcome<()> {
        let [before, after] = demo_in_two(&self.bundle.description, now).map_err(Problem::internal)?;
        let (bundle, description) = (Arc::clone(&self.bundle), Arc::clone(&self.bundle.description));
        self.records = Records::Demo(Box::new(before));
        self.write(store, now - PastJob::SITE_AGE).await?;
        Box::pin(play_history(store, key, bundle, now)).await?;
        Ok(store.write(move |tx| aval_register::seed(tx, &description, now, &after)).await?)
    }

    pub async fn write(self, store: &Store, now: Instant) -> Outcome<()> {
        let written = store.write(move |tx| {
            tx.keep_bundle(&self.bundle)?;
            tx.append(&Stream::Tenant, Some(0), now, &self.events)?;
            Ok(match self.records {
                Records::None => Ok(()),
                Records::Demo(site) => {
                    aval_register::seed(tx, &self.bundle.description, now, &site)?;
                    aval_register::furnish_demo(tx, &self.bundle.description, now)
                }
                Records::SetUp(areas) => {
                    aval_register::set_up(tx, &self.bundle.description, &self.tenant, now, &areas)
                }
            })
        });
        Ok(written.await??)
    }
}
