//! Making a tenant, real or demo.

use aval_app::{
    NewSite, Outcome, Problem, Records, blocking, first_bundle, new_account, new_recovery_code, site_view,
};
use aval_engine::tenant::{Event, Profile, Schedule, is_handle};
use aval_engine::{Action, Phrase, PublicKey};
use aval_protocol::{Area, BundleFiles, NewAccount, SiteView};
use aval_register::{DEMO_PASSPHRASE, demo_site};
use aval_runtime::keys::{self, SigningKey};
use aval_runtime::{Clock, Store, StoreError};
use futures::future::try_join_all;

use crate::backups::BackupFolder;
use crate::bundle_folder::shipped;
use crate::folder::{DEMO, TenantFolder};
use crate::owner::Owner;

pub(crate) fn short_name(tenant: &str) -> Outcome<&str> {
    let fits = is_handle(tenant) && tenant != DEMO;
    fits.then_some(tenant).ok_or_else(|| Problem::invalid(Phrase::new("site.badName").with("value", tenant)))
}

impl Owner {
    pub(crate) async fn start_demo(&self, reset: bool, history: bool) -> Outcome<SiteView> {
        if reset || !self.folder.may_hold_store() {
            // A damaged demo may be thrown away, but not one that a newer version made.
            if let Err(newer @ StoreError::TooNew(_)) = self.folder.locked_reader() {
                return Err(newer.into());
            }
            let _closed = self.closed().await;
            // Another call may have made the demo while this one waited.
            if reset || !self.folder.may_hold_store() {
                create_demo(&self.folder, history).await?;
            }
        }
        Ok(site_view(&self.folder.tenant().await?))
    }

    pub(crate) async fn create_site(
        &self,
        name: String,
        time_zone: String,
        people: Vec<NewAccount>,
        areas: Vec<Area>,
        (bundle, backups): (Option<BundleFiles>, Option<String>),
    ) -> Outcome<SiteView> {
        // If a store exists, `create_site` only refuses, so the open site is not closed.
        let _closed = if self.folder.may_hold_store() { None } else { Some(self.closed().await) };
        let code = create_site(&self.folder, (&name, &time_zone), people, areas, bundle, backups).await?;
        Ok(SiteView { recovery_code: Some(code), ..site_view(&self.folder.tenant().await?) })
    }
}

/// The first of `people` must be an administrator. Returns the recovery code.
async fn create_site(
    folder: &TenantFolder,
    (name, time_zone): (&str, &str),
    people: Vec<NewAccount>,
    areas: Vec<Area>,
    own: Option<BundleFiles>,
    backup_folder: Option<String>,
) -> Outcome<String> {
    let invalid = |code: &str, value: &str| Problem::invalid(Phrase::new(code).with("value", value));
    if folder.may_hold_store() {
        return Err(invalid("site.taken", &folder.id));
    }
    if name.trim().is_empty() {
        return Err(invalid("site.blank", name));
    }
    let time_zone = time_zone.parse().map_err(|_| invalid("site.badZone", time_zone))?;
    let (key, shipped) = (SigningKey::from_bytes(&keys::random()?), shipped()?);
    let bundle = match own {
        Some(own) => blocking(move || first_bundle(&own.files, &shipped)).await?,
        None => shipped,
    };
    let profile = Profile {
        id: folder.id.as_str().into(),
        name: name.trim().to_owned(),
        time_zone,
        key: PublicKey::of(&key),
        simulated: false,
        demo_until: None,
    };
    let mut accounts = Vec::new();
    for person in people {
        accounts.push(new_account(person).await?);
    }
    let admin =
        accounts.first().filter(|first| bundle.allows(first, Action::Administer)).map(|it| it.user.clone());
    let mut new_site = NewSite::new(profile, bundle, accounts)?;
    let admin = admin.ok_or_else(|| invalid("site.needsAdmin", ""))?;
    let (code, known) = new_recovery_code()?;
    new_site.events.push(Event::RecoveryCodeSet { code: known, by: None });
    if let Some(chosen) = backup_folder.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()) {
        let schedule = Schedule { folder: Some(chosen), ..Schedule::default() };
        BackupFolder::of(folder, schedule.clone()).test()?;
        new_site.events.push(Event::BackupsScheduled { schedule, by: admin });
    }
    new_site.records = Records::SetUp(areas);
    install(folder, key, new_site, false).await.map(|()| code)
}

/// Replaces the demo that is there, if one is.
pub(crate) async fn create_demo(folder: &TenantFolder, history: bool) -> Outcome<()> {
    let (site, stale_at) = demo_site(Clock::System.now()).map_err(Problem::internal)?;
    let key = SigningKey::from_bytes(&keys::random()?);
    let profile = Profile {
        id: DEMO.into(),
        name: "Terminal Serra Azul".to_owned(),
        time_zone: site.time_zone,
        key: PublicKey::of(&key),
        simulated: false,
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
    let mut new_site = NewSite::new(profile, shipped()?, try_join_all(accounts).await?)?;
    new_site.records = Records::Demo(Box::new(site));
    install(folder, key, new_site, history).await
}

async fn install(folder: &TenantFolder, key: SigningKey, new_site: NewSite, history: bool) -> Outcome<()> {
    let draft = folder.draft()?;
    let store = Store::open(&draft.path(), key.clone())?;
    if history {
        Box::pin(new_site.write_demo_with_history(&store, &key, Clock::System.now())).await?;
    } else {
        new_site.write(&store, Clock::System.now()).await?;
    }
    store.checkpoint().await?;
    drop(store);
    folder.put_in_place(draft, &key, None).await.map(drop)
}
