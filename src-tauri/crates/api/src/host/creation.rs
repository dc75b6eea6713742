//! Making a tenant, real or demo.

use std::fs;

use aval_engine::tenant::{Profile, is_handle};
use aval_engine::{Action, Phrase, PublicKey};
use aval_register::{DEMO_PASSPHRASE, demo_site};
use aval_runtime::keys::{self, SigningKey};
use aval_runtime::{Clock, Store, Vault};
use futures::future::try_join_all;

use super::DEMO;
use super::folder::{TenantFolder, at};
use super::secrets::Secrets;
use crate::bundle_files::shipped;
use crate::problem::{Outcome, Problem};
use crate::protocol::NewAccount;
use crate::site::{Founding, new_account};

pub(super) fn short_name(tenant: &str) -> Outcome<&str> {
    let fits = is_handle(tenant) && tenant != DEMO;
    fits.then_some(tenant).ok_or_else(|| Problem::invalid(Phrase::new("site.badName").with("value", tenant)))
}

pub(super) async fn create_site(
    folder: &TenantFolder,
    vault: &Vault,
    name: &str,
    time_zone: &str,
    admin: NewAccount,
) -> Outcome<()> {
    let invalid = |code: &str, value: &str| Problem::invalid(Phrase::new(code).with("value", value));
    if folder.may_hold_store() {
        return Err(invalid("site.taken", &folder.id));
    }
    if name.trim().is_empty() {
        return Err(invalid("site.blank", name));
    }
    let time_zone = time_zone.parse().map_err(|_| invalid("site.badZone", time_zone))?;
    let (key, bundle) = (SigningKey::from_bytes(&keys::random()?), shipped().map_err(Problem::internal)?);
    let profile = Profile {
        id: folder.id.as_str().into(),
        name: name.trim().to_owned(),
        time_zone,
        key: PublicKey::of(&key),
        demo_until: None,
    };
    let admin = new_account(admin).await?;
    let administers = bundle.allows(&admin, Action::Administer);
    let founding = Founding::new(profile.clone(), bundle, vec![admin])?;
    if !administers {
        return Err(invalid("site.needsAdmin", ""));
    }
    install(folder, vault, &profile, key, founding).await
}

/// Replaces the demo that is there, if one is.
pub(super) async fn create_demo(folder: &TenantFolder, vault: &Vault) -> Outcome<()> {
    let (site, stale_at) = demo_site(Clock::System.now()).map_err(Problem::internal)?;
    let key = SigningKey::from_bytes(&keys::random()?);
    let profile = Profile {
        id: DEMO.into(),
        name: "Terminal Serra Azul".to_owned(),
        time_zone: site.time_zone,
        key: PublicKey::of(&key),
        demo_until: Some(stale_at),
    };
    let accounts = site.users.iter().map(|(user, person)| {
        new_account(NewAccount {
            user: user.clone(),
            name: person.name.clone(),
            roles: person.roles.iter().cloned().collect(),
            employee_id: person.employee_id.clone(),
            passphrase: DEMO_PASSPHRASE.to_owned().into(),
        })
    });
    let mut founding =
        Founding::new(profile.clone(), shipped().map_err(Problem::internal)?, try_join_all(accounts).await?)?;
    founding.records = Some(site);
    install(folder, vault, &profile, key, founding).await
}

/// The key is kept first and the store appears whole, so a crash leaves a usable site or none.
async fn install(
    folder: &TenantFolder,
    vault: &Vault,
    profile: &Profile,
    key: SigningKey,
    founding: Founding,
) -> Outcome<()> {
    let secrets = Secrets::of(folder, vault, profile);
    secrets.keep_key(&key).await?;
    let workshop = tempfile::tempdir_in(&folder.path).map_err(at(&folder.path))?;
    let draft = workshop.path().join("store");
    let store = Store::open(&draft, key)?;
    founding.write(&store, Clock::System.now()).await?;
    store.checkpoint().await?;
    let head = *store.head().borrow();
    secrets.keep_checkpoint(head).await?;
    folder.clear_alarm();
    drop(store);
    for ending in ["sqlite-wal", "sqlite-shm"] {
        // Left by the demo that this one replaces, if there was one.
        _ = fs::remove_file(folder.store().with_extension(ending));
    }
    fs::rename(&draft, folder.store()).map_err(at(&folder.path))?;
    #[cfg(unix)]
    fs::File::open(&folder.path)?.sync_all()?;
    Ok(())
}
