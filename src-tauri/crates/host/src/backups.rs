//! Backups: whole encrypted copies of the journal, made while it is in use and verified before they count.

use std::fs;
use std::io::{self, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;
use aval_app::{Outcome, Problem, blocking, without_site};
use aval_engine::tenant::Schedule;
use aval_engine::{Action, Hash, Instant, Phrase};
use aval_protocol::{Backup, Backups, ErrorCode, Language};
use aval_runtime::audit::{Progress, Scrutiny};
use aval_runtime::{Clock, backup};
use chrono::{NaiveDateTime, TimeDelta};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::folder::{TenantFolder, at, make_private};
use crate::proof::audit_store;

const ENDING: &str = ".avalbackup";
const STAMP: &str = "%Y%m%d-%H%M%S%3fZ";
const RETRY_AFTER: Duration = Duration::from_secs(900);
const MOST_KEPT: u32 = 1000;
const LONGEST_PAUSE_HOURS: u32 = 24 * 31;

/// Where one site's backups lie. Other sites' may lie there too.
pub(crate) struct BackupFolder {
    site: TenantFolder,
    pub path: PathBuf,
    schedule: Schedule,
}

/// Makes the backups of a site that is open, one at a time.
#[derive(Default)]
pub(crate) struct BackupMaker {
    /// Holds the last call that a backup was made for, so that a repeat of it makes no other.
    turn: Arc<Mutex<String>>,
    /// When the last attempt failed, and why.
    failure: std::sync::Mutex<Option<(tokio::time::Instant, Phrase)>>,
}

impl BackupFolder {
    pub(crate) fn of(site: &TenantFolder, schedule: Schedule) -> Self {
        let path = schedule.folder.as_ref().map_or_else(|| site.path.join("backups"), PathBuf::from);
        Self { site: site.clone(), path, schedule }
    }

    pub(crate) fn name(site: &TenantFolder, at: Instant) -> String {
        format!("{}-{}{ENDING}", site.id, at.format(STAMP))
    }

    /// None unless the name is that of one of this site's backups.
    fn made_at(&self, name: &str) -> Option<Instant> {
        let stamp = name.strip_prefix(&self.site.id)?.strip_prefix('-')?.strip_suffix(ENDING)?;
        NaiveDateTime::parse_from_str(stamp, STAMP).ok().map(|it| it.and_utc())
    }

    /// Newest first.
    pub(crate) fn kept(&self) -> Vec<Backup> {
        let backup = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            Some(Backup { at: self.made_at(&name)?, size_bytes: entry.metadata().ok()?.len(), name })
        };
        let mut kept: Vec<_> =
            fs::read_dir(&self.path).into_iter().flatten().flatten().filter_map(backup).collect();
        kept.sort_by_key(|backup| std::cmp::Reverse(backup.at));
        kept
    }

    /// Checks that the schedule is within its limits, and that the folder can be written to.
    pub(crate) fn test(&self) -> Outcome<()> {
        let Schedule { every_hours, keep, .. } = self.schedule;
        if every_hours > LONGEST_PAUSE_HOURS || !(1..=MOST_KEPT).contains(&keep) {
            return Err(Problem::invalid(
                Phrase::new("backup.schedule").with("hours", LONGEST_PAUSE_HOURS).with("most", MOST_KEPT),
            ));
        }
        let unfit = |cause: serde_json::Value| {
            Problem::invalid(
                Phrase::new("backup.folder")
                    .with("folder", self.path.display().to_string())
                    .with("cause", cause),
            )
        };
        if self.schedule.folder.is_some() && !self.path.is_absolute() {
            return Err(unfit(serde_json::json!(Phrase::new("backup.relative"))));
        }
        make_private(&self.path)
            .and_then(|()| tempfile::tempfile_in(&self.path))
            .map(drop)
            .map_err(|error| unfit(error.to_string().into()))
    }

    /// Whether losing one disk would lose the store and its backups together.
    pub(crate) fn shares_a_disk(&self) -> bool {
        #[cfg(unix)]
        let disk = |path: &Path| path.metadata().ok().map(|it| std::os::unix::fs::MetadataExt::dev(&it));
        #[cfg(not(unix))]
        let disk = |path: &Path| {
            std::path::absolute(path).ok()?.components().next().map(|it| it.as_os_str().to_owned())
        };
        self.schedule.folder.is_none() || disk(&self.path) == disk(&self.site.path)
    }

    /// Deletes what a killed backup left, on a file system that has no files without names.
    fn sweep(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let unfinished = name
                .strip_prefix('.')
                .and_then(|it| it.rsplit_once('.'))
                .and_then(|(it, _)| self.made_at(it));
            if unfinished.is_some() || name.starts_with(".unfinished-") {
                _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Whether a backup is due. One that is dated ahead of the clock does not put the next off.
    fn is_due(&self, now: Instant) -> bool {
        let pause = TimeDelta::zero()..TimeDelta::hours(self.schedule.every_hours.into());
        !pause.is_empty() && !self.kept().iter().any(|backup| pause.contains(&(now - backup.at)))
    }

    /// Makes a backup. Older ones are deleted only once the new one is verified and on disk.
    async fn add(&self, meter: Arc<Progress>) -> Outcome<()> {
        make_private(&self.path).map_err(at(&self.path))?;
        let name = Self::name(&self.site, Clock::System.now());
        self.sweep();
        let file = private_file(&self.path.join(&name)).map_err(at(&self.path))?;
        let (mut file, digest) = write_backup(&self.site, file, meter).await?;
        let key = self.site.key_of(&self.site.tenant().await?).await?;
        let read_back = blocking(move || -> Outcome<_> {
            file.sync_all().and_then(|()| file.rewind())?;
            let mut written = BufReader::new(file.as_file());
            backup::Label::read(&mut written)?;
            let is_whole =
                backup::open(written, &[key])?.map(backup::Opened::digest).transpose()? == Some(digest);
            Ok(is_whole.then_some(file))
        });
        let file = read_back
            .await?
            .ok_or_else(|| io::Error::other("the backup does not read back as it was written"));
        file.and_then(AtomicWriteFile::commit).map_err(at(&self.path))?;
        let others = self.kept().into_iter().filter(|backup| backup.name != name);
        for old in others.skip(self.schedule.keep.saturating_sub(1) as usize) {
            fs::remove_file(self.path.join(old.name)).map_err(at(&self.path))?;
        }
        Ok(())
    }
}

/// A file that only this user can read, and that has no name until it is committed whole.
pub fn private_file(path: &Path) -> io::Result<AtomicWriteFile> {
    let mut options = AtomicWriteFile::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        atomic_write_file::unix::OpenOptionsExt::preserve_mode(&mut options, false),
        0o600,
    );
    options.read(true).open(std::path::absolute(path)?)
}

/// Writes a backup of a store that verifies, and returns its digest. Any damage stops releases, unless an
/// administrator has accounted for it.
pub(crate) async fn write_backup<W: Write + Send + 'static>(
    site: &TenantFolder,
    mut out: W,
    meter: Arc<Progress>,
) -> Outcome<(W, Hash)> {
    let write = move |db: aval_runtime::store::Db<'_>| {
        let (tenant, _) = db.tenant()?;
        let bundle = db.bundle(tenant.bundle)?;
        let administrators =
            Vec::from_iter(tenant.accounts.values().filter(|it| bundle.allows(it, Action::Administer)));
        backup::write(db, &tenant, &administrators, &mut out).map(|digest| (out, digest))
    };
    let (audit, written) = audit_store(site, Scrutiny::default(), meter, write).await?;
    if let Some(flaw) = audit.unexplained() {
        site.raise_alarm(flaw).await.map_err(Problem::internal)?;
        return Err(Problem::refused(
            Phrase::new("backup.flawed").with("flaw", site.alarm().await?.as_ref().unwrap_or(flaw).phrase()),
        ));
    }
    written.ok_or_else(|| Problem::internal("no backup was written"))
}

impl BackupMaker {
    fn failure(&self) -> std::sync::MutexGuard<'_, Option<(tokio::time::Instant, Phrase)>> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) async fn back_up(
        &self,
        place: &BackupFolder,
        call: &str,
        meter: Arc<Progress>,
    ) -> Outcome<()> {
        let mut last_call = self.turn.lock().await;
        if *last_call != call {
            self.attempt(place, meter).await?;
            call.clone_into(&mut last_call);
        }
        Ok(())
    }

    async fn attempt(&self, place: &BackupFolder, meter: Arc<Progress>) -> Outcome<()> {
        let outcome = place.add(meter).await;
        if !matches!(outcome, Err(Problem { code: ErrorCode::Stopped, .. })) {
            *self.failure() =
                outcome.as_ref().err().map(|problem| (tokio::time::Instant::now(), problem.phrase.clone()));
        }
        outcome
    }

    /// Starts a backup in the background if one is due, since a large store takes minutes.
    pub(crate) fn start_if_due(self: &Arc<Self>, place: BackupFolder, closing: CancellationToken) {
        let resting = self.failure().as_ref().is_some_and(|(when, _)| when.elapsed() < RETRY_AFTER);
        let (this, meter) = (Arc::clone(self), Arc::<Progress>::default());
        if let Some(turn) = Arc::clone(&self.turn)
            .try_lock_owned()
            .ok()
            .filter(|_| !resting && place.is_due(Clock::System.now()))
        {
            tokio::spawn(async move {
                closing.run_until_cancelled(this.attempt(&place, Arc::clone(&meter))).await;
                meter.stop();
                drop(turn);
            });
        }
    }

    /// Forgets the last failure, so that a new schedule is tried at once.
    pub(crate) fn forget_failure(&self) {
        self.failure().take();
    }

    pub(crate) fn warning(&self, language: Language) -> Option<String> {
        let why = self.failure().as_ref()?.1.clone();
        Some(without_site(language).say(&Phrase::new("backup.failing").with("why", why)))
    }

    pub(crate) fn view(&self, place: &BackupFolder, language: Language) -> Backups {
        let Schedule { every_hours, keep, .. } = place.schedule;
        Backups {
            every_hours,
            keep,
            folder: place.path.display().to_string(),
            kept: place.kept(),
            problem: self.warning(language),
            in_cluster: false,
        }
    }
}
