//! The production driver on a store in memory, with agents and connectors of the test's choosing.

use std::sync::{Arc, LazyLock};

use aval_engine::execution::{Event, Start};
use aval_engine::tenant::{self, Profile};
use aval_engine::{Account, Brief, Bundle, Execution, ExecutionId, Hash, Meaning, PublicKey, Step};
use aval_register::{SimulatedSite, SiteFile};
use aval_runtime::keys::{SigningKey, weakest_recipe};
use aval_runtime::store::Stream;
use aval_runtime::{Act, AgentHost, Clock, Connector, Driver, DriverError, Gateway, Parts, Store};

use crate::{NOW, SHIPPED, load, site};

pub fn release(permit: &str, by: &str) -> Start {
    Start {
        plan: "workPermit.release".to_owned(),
        input: serde_json::json!({ "permit": permit }),
        by: by.into(),
        asked: None,
        started_from: None,
    }
}

pub fn key_of(name: &str) -> SigningKey {
    SigningKey::from_bytes(&Hash::of(name).0)
}

pub fn signature(user: &str, meaning: Meaning) -> Act {
    Act::Sign { key: Box::new(key_of(user)), meaning, reason: Some("Because".to_owned()), shown: None }
}

pub fn sample_site() -> SiteFile {
    static SITE: LazyLock<SiteFile> = LazyLock::new(|| SiteFile::read(site()).unwrap());
    SITE.clone()
}

/// Its test must pause Tokio's clock.
pub struct Rig {
    pub parts: Parts,
    pub driver: Driver,
}

impl Rig {
    pub async fn with_agents(agents: impl Fn(&Bundle, &Brief) -> Step + Send + Sync + 'static) -> Self {
        Self::start(&SHIPPED, Arc::new(agents), |_, _| Arc::new(SimulatedSite::new(sample_site()))).await
    }

    pub async fn on(
        bundle: &std::path::Path,
        agents: impl Fn(&Bundle, &Brief) -> Step + Send + Sync + 'static,
    ) -> Self {
        Self::start(&load(bundle), Arc::new(agents), |_, _| Arc::new(SimulatedSite::new(sample_site()))).await
    }

    pub async fn start(
        bundle: &Arc<Bundle>,
        agents: AgentHost,
        connect: impl FnOnce(&Store, Clock) -> Arc<dyn Connector>,
    ) -> Self {
        let (site, now, kept) = (sample_site(), NOW.parse().unwrap(), Arc::clone(bundle));
        let (store, clock) = (Store::in_memory(key_of("installation")).unwrap(), Clock::starting_at(now));
        let key = PublicKey::of(&key_of("installation"));
        let profile = Profile {
            id: "rig".into(),
            name: "Rig".to_owned(),
            time_zone: site.time_zone,
            key,
            simulated: false,
            demo_until: None,
        };
        let mut events = vec![tenant::Event::TenantCreated { profile, bundle: bundle.hash }];
        for (user, person) in site.users {
            let (key, recipe) = (PublicKey::of(&key_of(&user)), weakest_recipe([0; 16]));
            let account = Account {
                user: user.into(),
                name: person.name,
                roles: person.roles,
                employee_id: person.employee_id,
                enabled: true,
                key,
                recipe,
            };
            events.push(tenant::Event::AccountCreated { account, by: None });
        }
        store
            .write(move |tx| {
                tx.keep_bundle(&kept).and_then(|()| tx.append(&Stream::Tenant, Some(0), now, &events))
            })
            .await
            .unwrap();
        let parts = Parts {
            gateway: Arc::new(Gateway::new(connect(&store, clock), None, clock, 0)),
            store,
            clock,
            agents,
        };
        Self { driver: Driver::start(parts.clone(), Some(Arc::clone(bundle))).await.unwrap(), parts }
    }

    /// The execution's id is the permit's.
    pub async fn check(&self, permit: &str) -> Execution {
        self.driver.begin(permit.into(), release(permit, "ana"), true).await.unwrap()
    }

    pub async fn approve(&self, id: &str, user: &str) -> Result<Execution, DriverError> {
        self.driver
            .act(id.into(), user.into(), signature(user, Meaning::Approve), format!("{id}{user}"))
            .await
    }

    pub async fn events(&self, id: &str) -> Vec<Event> {
        let stream = Stream::Execution(ExecutionId::from(id));
        let history = self.parts.store.reader().read(move |db| db.history(&stream)).await.unwrap();
        history.into_events().into_iter().map(|(_, event)| event).collect()
    }
}
