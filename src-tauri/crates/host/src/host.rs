//! A data folder, as one process uses it. The first process to need a tenant owns its store; the others
//! send their calls to the owner, and one of them takes over when it exits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use aval_app::{Claim, Outcome, Problem, without_site};
use aval_engine::Phrase;
use aval_protocol::{ApiError, BundleFiles, Call, ErrorCode, Language, Response, Verification};
use aval_runtime::Vault;
use tokio::sync::{Mutex, watch};
use tokio::time::Instant;

use crate::creation::short_name;
use crate::folder::{DEMO, DataFolder, TenantFolder};
use crate::owner::Owner;
use crate::route::{Handler, Home, InFolder, Network, Route};
use crate::{Meter, Served, SiteHealth, VerifyOptions, bundle_folder, proof, requests, socket};

const LONGEST_CALL_ID_BYTES: usize = 64;

/// Longer than any shipped plan may run: an owner that is leaving finishes its work first, and says so meanwhile.
const PATIENCE_WITH_OWNER: Duration = Duration::from_secs(900);
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(20);

pub struct Host {
    pub(crate) data: DataFolder,
    owned: Mutex<BTreeMap<String, Arc<Owner>>>,
    /// Each site's health as of the last round of [`Host::run_in_background`], and when that was.
    pub(crate) health: watch::Sender<Option<(Instant, Vec<SiteHealth>)>>,
}

impl Host {
    /// `data` defaults to the platform's data folder. Secrets go to the keyring, unless `key_file` names a
    /// private file for them. Nothing is opened before a call needs it.
    pub fn new(data: Option<PathBuf>, key_file: Option<PathBuf>) -> Self {
        let data = data.unwrap_or_else(|| dirs::data_local_dir().unwrap_or_default().join("aval"));
        Self {
            data: DataFolder {
                path: data,
                cluster: None,
                vault: key_file.map_or(Vault::Keyring, Vault::File),
                keys: Default::default(),
            },
            owned: Mutex::default(),
            health: watch::Sender::default(),
        }
    }

    /// As [`Host::new`], with `AVAL_DATA` and `AVAL_KEY_FILE`.
    pub fn from_environment(data: Option<PathBuf>) -> Self {
        let path = |name| std::env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        Self::new(data.or_else(|| path("AVAL_DATA")), path("AVAL_KEY_FILE"))
    }

    pub fn data_folder(&self) -> &Path {
        &self.data.path
    }

    /// For a call from this machine, whose user could read the files anyway.
    pub async fn call(&self, call: Call) -> Response {
        self.respond(None, call).await
    }

    /// For a call that came over a network.
    pub async fn call_from(&self, served: &Served, call: Call) -> Response {
        self.respond(Some(served), call).await
    }

    /// Fails if a site that is named does not exist.
    pub fn can_serve(&self, served: &Served, language: Language) -> Result<(), ApiError> {
        let exists = served.named.iter().try_for_each(|id| self.data.existing(Some(id)).map(drop));
        exists.map_err(|problem| problem.told(&without_site(language)))
    }

    /// Verifies a pack, or with none the store. Whoever has the files and their key needs no account for that, so this
    /// is a method and not a request.
    pub async fn verify(
        &self,
        tenant: Option<&str>,
        pack: Option<&Path>,
        options: &VerifyOptions,
        meter: Arc<Meter>,
        language: Language,
    ) -> Result<Verification, ApiError> {
        let verified = async {
            match pack {
                Some(pack) => proof::verify_pack(pack, options, meter, language).await,
                None => proof::verify_store(&self.data.existing(tenant)?, options, meter, language).await,
            }
        };
        verified.await.map_err(|problem| problem.told(&without_site(language)))
    }

    /// The files of the bundle in force, or with no site of the shipped one. Like verifying, this needs no account.
    pub async fn bundle(&self, tenant: Option<&str>, language: Language) -> Result<BundleFiles, ApiError> {
        let files = async {
            if tenant.is_none() && self.data.tenants()?.is_empty() {
                return Ok(bundle_folder::shipped()?.files.clone());
            }
            Outcome::Ok(
                self.data
                    .existing(tenant)?
                    .reader()
                    .await?
                    .read(|db| db.bundle_files(db.tenant()?.0.bundle))
                    .await?,
            )
        };
        files
            .await
            .map(|files| BundleFiles { files })
            .map_err(|problem| problem.told(&without_site(language)))
    }

    /// Ends the long calls that only read, such as verifying, so that stopping need not wait for them.
    pub async fn stop_jobs(&self) {
        for owner in self.owned.lock().await.values() {
            owner.stop_jobs().await;
        }
    }

    /// Finishes the work under way, and hands each store to whichever process wants it next.
    pub async fn close(&self) {
        for owner in std::mem::take(&mut *self.owned.lock().await).into_values() {
            owner.close().await;
        }
    }

    async fn respond(&self, network: Option<&Served>, call: Call) -> Response {
        let speech = without_site(call.language);
        self.answer(network, call).await.unwrap_or_else(|problem| Response::Error(problem.told(&speech)))
    }

    async fn answer(&self, network: Option<&Served>, call: Call) -> Outcome<Response> {
        let Route(reach, handler) = requests::route(call.request.clone());
        let allowed = |served: &Served| match reach {
            Network::Yes => true,
            Network::WhileSettingUp => served.set_up,
            Network::No => false,
        };
        if !network.is_none_or(allowed) {
            return Err(Problem {
                code: ErrorCode::NotPermitted,
                phrase: Phrase::new("network.thisMachine"),
            });
        }
        if !(1..=LONGEST_CALL_ID_BYTES).contains(&call.id.len()) {
            return Err(Problem::invalid(Phrase::new("input.callId").with("most", LONGEST_CALL_ID_BYTES)));
        }
        let home = match handler {
            Handler::Folder(handle) => return handle(InFolder { data: &self.data, network }).await,
            Handler::Owner(home, _) => Some(home),
            Handler::ReadOnly(..) | Handler::ReadWrite(..) => None,
        };
        let folder = match (home, network) {
            (Some(Home::Demo), _) => self.data.make(DEMO)?,
            (Some(Home::New(tenant)), _) => self.data.make(short_name(&tenant)?)?,
            (Some(Home::OfBackup(backup)), _) => self.data.make(&self.data.open_backup(&backup).await?.1)?,
            (Some(Home::Named(tenant)), None) => self.data.existing(tenant.as_deref())?,
            (Some(Home::Named(tenant)), Some(served)) => served.one_of(&self.data, tenant.as_deref())?,
            // This only routes the call. The site checks that the token is its own.
            (None, _) => {
                let tenant =
                    Some(Claim::of(&call)?.tenant).filter(|id| network.is_none_or(|served| served.has(id)));
                tenant.and_then(|id| self.data.existing(Some(id)).ok()).ok_or(ErrorCode::SignedOut)?
            }
        };
        self.deliver(&folder, call).await
    }

    /// Gives the call to the process that owns the site. If that process dies, the call is sent again under
    /// the same id, so that it happens once.
    async fn deliver(&self, folder: &TenantFolder, call: Call) -> Outcome<Response> {
        let (began, mut heard, mut is_sent) = (Instant::now(), Instant::now(), false);
        while began.elapsed() < PATIENCE_WITH_OWNER && heard.elapsed() < socket::LONGEST_SILENCE {
            if let Some(owner) = self.own(folder).await? {
                return Ok(owner.call(call).await);
            }
            match socket::send(folder, &call, &mut heard, &mut is_sent).await {
                Ok(response) => return Ok(response),
                Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                    return Err(Problem::internal(error));
                }
                Err(_) => tokio::time::sleep(ASK_AGAIN_AFTER).await,
            }
        }
        let silent = Phrase::new(if is_sent { "site.fellSilent" } else { "site.busy" })
            .with("process", folder.owner());
        let phrase = if call.request.stops_work() {
            Phrase::new("network.notStopped").with("value", silent)
        } else {
            silent
        };
        Err(Problem { code: ErrorCode::Unreachable, phrase })
    }

    /// This process's owner of the tenant, taking the lock if need be. None while another process owns the store.
    pub(crate) async fn own(&self, folder: &TenantFolder) -> Outcome<Option<Arc<Owner>>> {
        let mut owned = self.owned.lock().await;
        if !owned.contains_key(&folder.id) {
            owned.extend(Owner::take(folder)?.map(|owner| (folder.id.clone(), owner)));
        }
        Ok(owned.get(&folder.id).cloned())
    }
}
