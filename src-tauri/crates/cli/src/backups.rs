//! `backup` and `restore`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use aval_protocol::{
    ApiError, BackupSource, Backups, Bytes, Credentials, Export, Request, Restored, Uploaded,
};

use crate::args::Backup;
use crate::client::{Client, recovery_code};
use crate::output::{Status, table, usage};
use crate::{permits, print};

const PART_BYTES: u64 = 4 << 20;

pub async fn backup(client: &Client, args: Backup) -> Result<Status, ApiError> {
    if let Some(file) = args.file {
        return permits::save(client, Export::Backup, file).await;
    }
    let (session, _) = client.sign_in().await?;
    let schedules = args.every_hours.is_some() || args.keep.is_some() || args.folder.is_some();
    let first = if args.list || schedules { Request::Backups } else { Request::BackUpNow };
    let mut all: Backups = client.send(Some(&session), first).await?;
    if schedules {
        let (every_hours, keep) =
            (args.every_hours.unwrap_or(all.every_hours), args.keep.unwrap_or(all.keep));
        all = client
            .send(Some(&session), Request::ScheduleBackups { every_hours, keep, folder: args.folder })
            .await?;
    }
    client.output.result(&all, || {
        let when = if all.every_hours == 0 {
            "only when asked".to_owned()
        } else {
            format!("every {} h", all.every_hours)
        };
        let kept = all.kept.iter().map(|it| {
            [print::time(it.at, &session.site), it.name.clone(), format!("{} kB", it.size_bytes / 1000)]
        });
        [
            vec![format!("Backups go to {}, {when}. The latest {} are kept.", all.folder, all.keep)],
            table(kept),
            Vec::from_iter(all.problem.clone()),
        ]
        .concat()
    });
    Ok(Status::yes_if(all.problem.is_none()))
}

pub async fn restore(client: &Client, path: &Path, with_recovery_code: bool) -> Result<Status, ApiError> {
    let unreadable = |error| usage(format!("{}: {error}", path.display()));
    let (file, mut upload) = (File::open(path).map_err(unreadable)?, None);
    let admin = if with_recovery_code {
        Credentials { user: String::new(), passphrase: recovery_code()? }
    } else {
        client.credentials()?
    };
    let upload = loop {
        let mut part = Vec::new();
        let size = (&file).take(PART_BYTES).read_to_end(&mut part).map_err(unreadable)?;
        let sent: Uploaded =
            client.quietly(None, Request::Upload { upload, data: Bytes(part.into()) }).await?;
        if size == 0 {
            break sent.upload;
        }
        upload = Some(sent.upload);
    };
    let restored: Restored =
        client.send(None, Request::Restore { from: BackupSource::Uploaded { upload }, admin }).await?;
    client.output.result(&restored, || {
        [vec![format!("{} is restored.", restored.site.name)], restored.remarks.clone()].concat()
    });
    Ok(Status::Yes)
}
