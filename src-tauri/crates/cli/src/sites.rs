//! `demo`, `init` and `accept-clock`.

use std::path::PathBuf;

use aval_protocol::{ApiError, Changes, NewAccount, Request, SiteView};

use crate::args::Init;
use crate::client::{Client, new_passphrase};
use crate::output::{Status, usage};
use crate::print;

pub async fn demo(client: &Client, reset: bool, history: bool) -> Result<Status, ApiError> {
    if client.tenant.as_ref().is_some_and(|tenant| tenant != "demo") {
        return Err(usage("the demo's tenant is always `demo`"));
    }
    let site: SiteView = client.send(None, Request::StartDemo { reset, history: Some(history) }).await?;
    client.output.result(&site, || {
        let Some(demo) = &site.demo else { return Vec::new() };
        let stale = print::time(demo.stale_at, &site);
        let mut lines =
            vec![format!("DEMO site, with invented people. Every passphrase is `{}`.", demo.passphrase)];
        lines.extend(print::accounts(&demo.people));
        lines.push(if demo.stale_at > chrono::Utc::now() {
            format!("Its gas tests hold until {stale}. Try: aval check WP-1002 --as ana")
        } else {
            format!("Its gas tests went stale at {stale}. Start it again with: aval demo --reset")
        });
        lines
    });
    Ok(Status::Yes)
}

pub async fn init(client: &Client, init: Init) -> Result<Status, ApiError> {
    let tenant =
        client.tenant.clone().ok_or_else(|| usage("give the site a short name, with --tenant ID"))?;
    let bundle = init.bundle.as_deref().map(aval_host::read_bundle).transpose().map_err(usage)?;
    let admin = NewAccount {
        passphrase: new_passphrase(&init.admin)?,
        name: init.admin_name.unwrap_or(init.admin.clone()),
        user: init.admin.clone(),
        roles: vec!["admin".to_owned()],
        employee_id: init.employee,
    };
    let backup_folder = init.backup_folder.map_or_else(ask_for_backup_folder, |given| Ok(Some(given)));
    let backup_folder =
        backup_folder.and_then(|it| it.map(std::path::absolute).transpose()).map_err(usage)?;
    let is_beside = backup_folder.is_none();
    let request = Request::CreateSite {
        name: init.name.unwrap_or(tenant.clone()),
        tenant: tenant.clone(),
        time_zone: init.time_zone,
        admin,
        people: Vec::new(),
        areas: Vec::new(),
        bundle,
        backup_folder: backup_folder.map(|it| it.display().to_string()),
    };
    let site: SiteView = client.send(None, request).await?;
    client.output.result(&site, || {
        let done = format!(
            "{} is set up. Add its people with: aval user add --tenant {tenant} --as {}",
            site.name, init.admin
        );
        [done]
            .into_iter()
            .chain(site.recovery_code.iter().flat_map(|code| print::recovery_code(code)))
            .collect()
    });
    if is_beside && !client.output.json {
        client.output.remark(
            "its backups lie on the same disk as its store; move them with `aval backup --folder DIR`",
        );
    }
    Ok(Status::Yes)
}

/// None for a blank answer, and where nobody is there to answer.
fn ask_for_backup_folder() -> std::io::Result<Option<PathBuf>> {
    let typed =
        crate::output::typed_answer("A folder on another disk, for backups (Enter to choose later): ")?;
    Ok(typed.filter(|it| !it.is_empty()).map(PathBuf::from))
}

pub async fn accept_clock(client: &Client, reason: String) -> Result<Status, ApiError> {
    let recorded: Changes =
        client.send(Some(&client.sign_in().await?.0), Request::AcceptClock { reason }).await?;
    client.output.result(&recorded, || {
        vec!["Recorded. What was waiting has expired, and releases can go on.".to_owned()]
    });
    Ok(Status::Yes)
}
