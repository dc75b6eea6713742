//! The requests that need the data folder as well as the site, so that `aval-app` cannot answer them alone.

use aval_app::{Claim, Outcome, Problem, Queries, Reads, Viewer};
use aval_engine::tenant::{Input, Schedule};
use aval_engine::{Action, Phrase};
use aval_protocol::{Backups, Changes, FilePart, Inbox, Session};

use crate::backups::{BackupFolder, write_backup};
use crate::downloads::Spool;
use crate::folder::DEMO;
use crate::route::{Answer, ReadOnly, ReadWrite, answer};
use crate::sign_outs;

impl<'a> ReadOnly<'a> {
    pub(crate) fn download<F>(
        self,
        write: impl FnOnce(&'a Queries, Viewer, Spool) -> F + Send + 'a,
    ) -> Answer<'a>
    where
        F: Future<Output = Outcome<String>> + Send + 'a,
    {
        let Self { queries, viewer, downloads, .. } = self;
        answer(downloads.make(viewer.caller.account.user.clone(), move |file| write(queries, viewer, file)))
    }
}

impl<'a> ReadWrite<'a> {
    pub(crate) fn download<F>(self, write: impl FnOnce(Spool) -> F + Send + 'a) -> Answer<'a>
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
        let Reads { tenant, bundle, account, .. } = self.reads;
        if bundle.allows(account, Action::SeeAgents) || bundle.allows(account, Action::Read) {
            inbox.warnings.extend(self.live.backups.warning(self.caller.language));
        }
        if bundle.allows(account, Action::Administer) && self.live.folder.id != DEMO {
            let is_beside = self.live.folder.cluster.is_none() && self.live.backup_folder().shares_a_disk();
            let advice =
                [("warning.oldCode", tenant.recovery_key.is_none()), ("warning.sameDisk", is_beside)];
            inbox.warnings.extend(
                advice.iter().filter(|(_, holds)| *holds).map(|(code, _)| self.reads.speech().word(code)),
            );
        }
        Ok(inbox)
    }

    /// Also updates the checkpoint, which was held back if the store lacked it.
    pub(crate) async fn accept_store(self, reason: String) -> Outcome<Changes> {
        let changes = self.site.accept_store(self.caller, reason).await?;
        self.writer.keep_checkpoint().await;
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
        let made = self
            .live
            .backups
            .back_up(&self.live.backup_folder(), &self.caller.request, self.queries.jobs.begin(self.caller))
            .await;
        self.live.heed_alarm().await.and(made)?;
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
        let (folder, meter) = (&self.live.folder, self.queries.jobs.begin(self.caller));
        let name = BackupFolder::name(folder, self.site.parts.clock.now());
        let write = async |spool| write_backup(folder, spool, meter).await.map(|_| name);
        let made = self.downloads.make(self.caller.account.user.clone(), write).await;
        self.live.heed_alarm().await.and(made)
    }

    fn keeps_backups(self) -> Outcome<()> {
        self.live
            .folder
            .cluster
            .as_ref()
            .map_or(Ok(()), |_| Err(Problem::refused(Phrase::new("backup.cluster"))))
    }
}
