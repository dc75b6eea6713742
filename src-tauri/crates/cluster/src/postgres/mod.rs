//! The database that holds every tenant.

mod address;
mod arrival;
mod dialect;
mod migration;
mod safe;
mod session;
mod tenant;
mod trust;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use aval_host::Cluster;
use aval_runtime::keys::SigningKey;
use aval_runtime::store::Database;
use aval_runtime::{StoreError, Vault};
use tokio::sync::watch;

use self::address::Address;
use self::session::Session;
pub(crate) use self::tenant::Tenant;
use self::tenant::{CHANNEL, SCHEMA_PREFIX, role};
use crate::{ClusterKey, Fault};

/// Notifications only save time. Polling finds whatever a lost one would have told, at most this much later.
const BETWEEN_POLLS: Duration = Duration::from_secs(2);
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(500);

pub struct Postgres {
    /// The address with the URL's own user, who lists and makes tenants but does not read their stores.
    server: Address,
    key: ClusterKey,
    checkpoints: PathBuf,
    listed: Mutex<Vec<String>>,
    known: Mutex<BTreeMap<String, (Tenant, watch::Sender<()>)>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Postgres {
    /// Connects, and starts a thread that listens for changes. `checkpoints` is a folder of this node's own. It blocks.
    pub fn open(url: &str, key: ClusterKey, checkpoints: PathBuf) -> Result<Arc<Self>, Fault> {
        // A node that could keep no checkpoint would not notice a database that had been rolled back.
        std::fs::create_dir_all(&checkpoints).and_then(|()| tempfile::tempfile_in(&checkpoints)).map_err(
            |error| {
                format!(
                    "checkpoints cannot be kept in {}: {error}. Give another folder with --state",
                    checkpoints.display()
                )
            },
        )?;
        let mut server = Address::parse(url)?;
        let mut session = server.connect()?;
        // The database's name is fixed now, since it defaults to the user's name and each tenant connects as
        // another user.
        server.config.dbname(session.texts("SELECT current_database()::text", &[])?.concat());
        let it =
            Arc::new(Self { server, key, checkpoints, listed: Mutex::default(), known: Mutex::default() });
        it.read_tenants(&mut session)?;
        let roles = session.texts("SELECT rolname::text FROM pg_roles", &[])?;
        if let Some(tenant) = it.tenants().iter().find(|tenant| !roles.contains(&role(&it.key, tenant))) {
            return Err(format!("this is not the key that {tenant} was moved into the cluster with").into());
        }
        let listener = Arc::downgrade(&it);
        std::thread::spawn(move || {
            while let Err(error) = listen(&listener) {
                tracing::warn!(%error, "the database is out of reach");
                std::thread::sleep(BETWEEN_ATTEMPTS);
            }
        });
        Ok(it)
    }

    fn read_tenants(&self, session: &mut Session) -> Result<(), StoreError> {
        list(session).map(|tenants| *locked(&self.listed) = tenants)
    }

    fn with_known<T>(&self, id: &str, take: impl FnOnce(&(Tenant, watch::Sender<()>)) -> T) -> T {
        let fresh = || (Tenant::new(&self.server, &self.key, id), watch::Sender::default());
        take(locked(&self.known).entry(id.to_owned()).or_insert_with(fresh))
    }

    pub(crate) fn tenant(&self, id: &str) -> Tenant {
        self.with_known(id, |(tenant, _)| tenant.clone())
    }
}

fn list(session: &mut Session) -> Result<Vec<String>, StoreError> {
    let schemas = session.texts("SELECT nspname::text FROM pg_namespace ORDER BY 1", &[])?;
    Ok(schemas.iter().filter_map(|name| name.strip_prefix(SCHEMA_PREFIX)).map(str::to_owned).collect())
}

/// Passes notifications on to each tenant's watchers. Returns when the connection fails, or the `Postgres`
/// has been dropped.
fn listen(postgres: &Weak<Postgres>) -> Result<(), StoreError> {
    let Some(server) = postgres.upgrade().map(|it| it.server.clone()) else { return Ok(()) };
    let (mut session, mut read_at) = (server.connect()?, Instant::now());
    session.script(&format!("LISTEN {CHANNEL}"))?;
    loop {
        let heard = session.hear(BETWEEN_POLLS)?;
        let Some(postgres) = postgres.upgrade() else { return Ok(()) };
        let reads_again = heard.is_none() || read_at.elapsed() >= BETWEEN_POLLS;
        if reads_again {
            postgres.read_tenants(&mut session)?;
            read_at = Instant::now();
        }
        for (id, (_, changes)) in locked(&postgres.known).iter() {
            changes.send_if_modified(|()| {
                reads_again || heard.as_ref().is_some_and(|heard| heard.payload() == id)
            });
        }
    }
}

impl Cluster for Postgres {
    fn tenants(&self) -> Vec<String> {
        locked(&self.listed).clone()
    }

    fn database(&self, tenant: &str) -> Arc<dyn Database> {
        Arc::new(self.tenant(tenant))
    }

    fn vault(&self, tenant: &str) -> Vault {
        Vault::Safe(Arc::new(self.tenant(tenant)))
    }

    fn checkpoints(&self) -> &Path {
        &self.checkpoints
    }

    fn migrate(&self, tenant: &str, key: &SigningKey) -> Result<(), StoreError> {
        self.migrate_schema(tenant, key)
    }

    fn changes(&self, tenant: &str) -> watch::Receiver<()> {
        self.with_known(tenant, |(_, changes)| changes.subscribe())
    }
}
