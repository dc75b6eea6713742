//! Making a tenant, real or demo.

use std::fs;
use std::path::Path;

use aval_engine::tenant::{Event, Profile, is_handle};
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
use crate::protocol::{Area, NewAccount};
use crate::site::{Founding, Records, new_account, new_recovery_code};

pub(super) fn short_name(tenant: &str) -> Outcome<&str> {
    let fits = is_handle(tenant) && tenant != DEMO;
    fits.then_some(tenant).ok_or_else(|| Problem::invalid(Phrase::new("site.badName").with("value", tenant)))
}

/// The first of `people` must be an administrator. Returns the recovery code.
pub(super) async fn create_site(
    folder: &TenantFolder,
    vault: &Vault,
    (name, time_zone): (&str, &str),
    people: Vec<NewAccount>,
    areas: Vec<Area>,
) -> Outcome<String> {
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
    let mut accounts = Vec::new();
    for person in people {
        accounts.push(new_account(person).await?);
    }
    let administers = accounts.first().is_some_and(|first| bundle.allows(first, Action::Administer));
    let mut founding = Founding::new(profile.clone(), bundle, accounts)?;
    if !administers {
        return Err(invalid("site.needsAdmin", ""));
    }
    let (code, hash) = new_recovery_code()?;
    founding.events.push(Event::RecoveryCodeSet { hash, by: None });
    founding.records = Records::SetUp(areas);
    install(folder, vault, &profile, key, founding).await.map(|()| code)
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
    founding.records = Records::Demo(Box::new(site));
    install(folder, vault, &profile, key, founding).await
}

async fn install(
    folder: &TenantFolder,
    vault: &Vault,
    profile: &Profile,
    key: SigningKey,
    founding: Founding,
) -> Outcome<()> {
    let workshop = tempfile::tempdir_in(&folder.path).map_err(at(&folder.path))?;
    let draft = workshop.path().join("store");
    let store = Store::open(&draft, key.clone())?;
    founding.write(&store, Clock::System.now()).await?;
    put_in_place(folder, &Secrets::of(folder, vault, profile), &key, (store, &draft), None).await
}

/// The key is kept first and the store appears whole, so a crash leaves a usable site or none. The store that
/// was there goes to `aside`, or with none is lost.
pub(super) async fn put_in_place(
    folder: &TenantFolder,
    secrets: &Secrets,
    key: &SigningKey,
    (store, draft): (Store, &Path),
    aside: Option<&Path>,
) -> Outcome<()> {
    folder.is_not_moving()?;
    secrets.keep_key(key).await?;
    store.checkpoint().await?;
    let head = *store.head().borrow();
    secrets.keep_checkpoint(head).await?;
    drop(store);
    aside.into_iter().try_for_each(fs::create_dir)?;
    for name in ["store.sqlite", "store.sqlite-wal", "store.sqlite-shm"] {
        let old = folder.path.join(name);
        if old.exists() {
            aside
                .map_or_else(|| fs::remove_file(&old), |aside| fs::rename(&old, aside.join(name)))
                .map_err(at(&old))?;
        }
    }
    folder.clear_alarm().await;
    fs::rename(draft, folder.store()).map_err(at(&folder.path))?;
    #[cfg(unix)]
    fs::File::open(&folder.path)?.sync_all()?;
    Ok(())
}
