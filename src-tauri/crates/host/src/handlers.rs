//! The requests that need the data folder as well as the site, so that `aval-app` cannot answer them alone.

use std::fs::File;

use aval_app::{Claim, Outcome, Problem, Queries, Viewer};
use aval_engine::Phrase;
use aval_engine::tenant::{Input, Schedule};
use aval_protocol::{Backups, Changes, FilePart, Inbox, Session};

use crate::backups::{BackupFolder, sound_copy};
use crate::route::{Answer, ReadOnly, ReadWrite, answer};
use crate::sign_outs;

impl<'a> ReadOnly<'a> {
    pub(crate) fn download<F>(
        self,
        write: impl FnOnce(&'a Queries, Viewer, File) -> F + Send + 'a,
    ) -> Answer<'a>
    where
        F: Future<Output = Outcome<String>> + Send + 'a,
    {
        let Self { queries, viewer, downloads, .. } = self;
        answer(downloads.make(viewer.caller.account.user.clone(), move |file| write(queries, viewer, file)))
    }
}

impl<'a> ReadWrite<'a> {
    pub(crate) fn download<F>(self, write: impl FnOnce(File) -> F + Send + 'a) -> Answer<'a>
    where
        F: Future<Output = Outcome<String>> + Send + 'a,
    {
        answer(self.downloads.make(self.caller.account.user.clone(), write))
    }

    pub(crate) async fn session(self) -> Outcome<Session> {
        self.site.session(&self.caller.account, &Claim::of(self.call)?.sign_in).await
    }

    pub(crate) async fn sign_out(self) -> Outcome<Changes> {
        let (parts, by) = (&self.site.parts, self.caller.account.user.clone());
        sign_outs::add(&parts.store, Claim::of(self.call)?.sign_in, by, parts.clock.now()).await?;
        Ok(self.site.head())
    }

    pub(crate) async fn inbox(self, limit: u32) -> Outcome<Inbox> {
        let mut inbox = self.site.inbox(self.caller, limit as usize).await?;
        inbox.warnings.extend(self.live.backups.warning(self.caller.language));
        Ok(inbox)
    }

    /// Also updates the keyring's checkpoint, which was held back while the store was in doubt.
    pub(crate) async fn accept_store(self, reason: String) -> Outcome<Changes> {
        let changes = self.site.accept_store(self.caller, reason).await?;
        self.live.keep_checkpoint().await;
        Ok(changes)
    }

    pub(crate) async fn backups(self) -> Outcome<Backups> {
        Ok(if self.live.folder.cluster.is_some() {
            Backups { in_cluster: true, ..Backups::default() }
        } else {
            self.live.backups.view(&self.live.backup_folder(), self.caller.language)
        })
    }

    pub(crate) async fn back_up_now(self) -> Outcome<Backups> {
        self.keeps_backups()?;
        self.live.backups.back_up(&self.live.backup_folder(), self.queries.jobs.begin(self.caller)).await?;
        self.backups().await
    }

    pub(crate) async fn schedule_backups(
        self,
        every_hours: u32,
        keep: u32,
        folder: Option<String>,
    ) -> Outcome<Backups> {
        self.keeps_backups()?;
        let folder = match folder {
            None => self.reads.tenant.backups.folder.clone(),
            Some(folder) => Some(folder.trim().to_owned()).filter(|it| !it.is_empty()),
        };
        let (schedule, by) = (Schedule { every_hours, keep, folder }, self.caller.account.user.clone());
        BackupFolder::of(&self.live.folder, schedule.clone()).test()?;
        self.site.driver.administer(Input::ScheduleBackups { schedule, by }).await?;
        self.live.backups.forget_failure();
        self.backups().await
    }

    pub(crate) async fn export_backup(self) -> Outcome<FilePart> {
        let folder = &self.live.folder;
        let copy = sound_copy(folder, &folder.path, self.queries.jobs.begin(self.caller)).await?;
        let name = BackupFolder::name(folder, self.site.parts.clock.now());
        self.downloads.offer(&self.caller.account.user, &name, copy.into_file())
    }

    fn keeps_backups(self) -> Outcome<()> {
        self.live
            .folder
            .cluster
            .as_ref()
            .map_or(Ok(()), |_| Err(Problem::refused(Phrase::new("backup.cluster"))))
    }
}
