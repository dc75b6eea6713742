//! A data folder, as one process uses it. The first process to need a tenant owns its store; the others
//! send their calls to the owner, and one of them takes over when it exits.

mod alarm;
mod attendance;
mod backups;
mod bench;
mod cluster;
mod creation;
mod departure;
mod folder;
mod live;
mod network;
mod owner;
mod proof;
mod restore;
mod secrets;
mod sign_outs;
mod socket;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use aval_engine::Phrase;
use aval_runtime::Vault;
use tokio::sync::{Mutex, watch};

pub use self::attendance::SiteHealth;
pub use self::bench::Bench;
pub use self::cluster::Cluster;
pub use self::departure::Departure;
use self::folder::{DataFolder, TenantFolder};
pub use self::network::Served;
use self::owner::Owner;
pub use self::proof::VerifyOptions;
use crate::access::Claim;
use crate::problem::{Outcome, Problem};
use crate::protocol::{
    ApiError, BundleFiles, Call, ErrorCode, Language, Request, Response, SiteView, Verification,
};
use crate::views::site_view;
use crate::{Meter, bundle_files};

const DEMO: &str = "demo";
const LONGEST_CALL_ID_BYTES: usize = 64;

/// Longer than any shipped plan may run: an owner that is leaving finishes its work first.
const PATIENCE_WITH_OWNER: Duration = Duration::from_secs(900);
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(20);

pub struct Host {
    data: DataFolder,
    vault: Vault,
    owned: Mutex<BTreeMap<String, Arc<Owner>>>,
    /// As of the last round of [`Host::attend`].
    health: watch::Sender<Option<(tokio::time::Instant, Vec<SiteHealth>)>>,
}

impl Host {
    /// `data` defaults to the platform's data folder. Secrets go to the keyring, unless `key_file` names a
    /// private file for them. Nothing is opened before a call needs it.
    pub fn new(data: Option<PathBuf>, key_file: Option<PathBuf>) -> Self {
        let data = data.unwrap_or_else(|| dirs::data_local_dir().unwrap_or_default().join("aval"));
        Self {
            data: DataFolder { path: data, cluster: None },
            vault: key_file.map_or(Vault::Keyring, Vault::File),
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

    pub async fn call(&self, call: Call) -> Response {
        let language = call.language;
        self.answer(call).await.unwrap_or_else(|problem| Response::Error(problem.told(language)))
    }

    /// Verifies a pack, or with none the store. Whoever can read the files needs no account for that, so it is
    /// offered here and through no call.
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
                None => {
                    proof::verify_store(&self.data.existing(tenant)?, &self.vault, options, meter, language)
                        .await
                }
            }
        };
        verified.await.map_err(|problem| problem.told(language))
    }

    /// The one in force, or with no site the shipped one. Like verifying, it needs no account.
    pub async fn bundle(&self, tenant: Option<&str>, language: Language) -> Result<BundleFiles, ApiError> {
        let files = async {
            if tenant.is_none() && self.data.tenants()?.is_empty() {
                return Ok(bundle_files::shipped().map_err(Problem::internal)?.files.clone());
            }
            Outcome::Ok(
                self.data
                    .existing(tenant)?
                    .reader()?
                    .read(|db| db.bundle_files(db.tenant()?.0.bundle))
                    .await?,
            )
        };
        files.await.map(|files| BundleFiles { files }).map_err(|problem| problem.told(language))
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

    async fn answer(&self, call: Call) -> Outcome<Response> {
        if !(1..=LONGEST_CALL_ID_BYTES).contains(&call.id.len()) {
            return Err(Problem::invalid(Phrase::new("input.callId").with("most", LONGEST_CALL_ID_BYTES)));
        }
        let folder = match &call.request {
            Request::Sites => return self.sites(&Served::everything()).await.map(Response::Sites),
            Request::StartDemo { .. } => self.data.make(DEMO)?,
            Request::CreateSite { tenant, .. } => self.data.make(creation::short_name(tenant)?)?,
            Request::Upload { upload, data } => {
                return self.data.upload(upload.as_deref(), &data.0).map(Response::Uploaded);
            }
            Request::Restore { from, .. } => self.data.home_of(from).await?,
            Request::Attend { tenant } => self.data.existing(Some(tenant))?,
            Request::SignIn { tenant, .. } | Request::Recover { tenant, .. } | Request::Resume { tenant } => {
                self.data.existing(tenant.as_deref())?
            }
            Request::Link | Request::Join { .. } | Request::Leave => {
                return Err(ErrorCode::NotPermitted.into());
            }
            // This only routes the call. The site checks that the token is its own.
            _ => self.data.existing(Some(Claim::of(&call)?.tenant)).map_err(|_| ErrorCode::SignedOut)?,
        };
        self.deliver(&folder, call).await
    }

    /// A call that an owner died on is sent again under the same id, so that it happens once.
    async fn deliver(&self, folder: &TenantFolder, call: Call) -> Outcome<Response> {
        let began = tokio::time::Instant::now();
        while began.elapsed() < PATIENCE_WITH_OWNER {
            if let Some(owner) = self.own(folder).await? {
                return Ok(owner.call(call).await);
            }
            match socket::send(folder, &call).await {
                Ok(response) => return Ok(response),
                Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                    return Err(Problem::internal(error));
                }
                Err(_) => tokio::time::sleep(ASK_AGAIN_AFTER).await,
            }
        }
        Err(Problem { code: ErrorCode::Internal, phrase: Phrase::new("site.busy") })
    }

    /// None while another process owns the store.
    async fn own(&self, folder: &TenantFolder) -> Outcome<Option<Arc<Owner>>> {
        let mut owned = self.owned.lock().await;
        if !owned.contains_key(&folder.id) {
            owned.extend(Owner::take(folder, &self.vault)?.map(|owner| (folder.id.clone(), owner)));
        }
        Ok(owned.get(&folder.id).cloned())
    }

    async fn sites(&self, served: &Served) -> Outcome<Vec<SiteView>> {
        let mut sites = Vec::new();
        for folder in served.among(&self.data)? {
            // One that cannot be read is still listed: signing in to it says what is wrong.
            let unread = |_| SiteView {
                tenant: folder.id.clone(),
                name: folder.id.clone(),
                time_zone: "UTC".to_owned(),
                demo: None,
                recovery_code: None,
            };
            sites.push(folder.tenant().await.map_or_else(unread, |tenant| site_view(&tenant)));
        }
        Ok(sites)
    }
}
