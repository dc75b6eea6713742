//! Backups: whole copies of the store, made while it is in use and verified before they count.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use aval_app::{Outcome, Problem, without_site};
use aval_engine::tenant::Schedule;
use aval_engine::{Instant, Phrase};
use aval_protocol::{Backup, Backups, ErrorCode, Language};
use aval_runtime::Clock;
use aval_runtime::audit::{self, Audit, Progress, Scrutiny};
use aval_runtime::store::Reader;
use chrono::{NaiveDateTime, TimeDelta};
use tempfile::NamedTempFile;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::folder::{TenantFolder, at, make_private};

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
    turn: Arc<Mutex<()>>,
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

    /// Newest first.
    pub(crate) fn kept(&self) -> Vec<Backup> {
        let backup = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let stamp = name.strip_prefix(&self.site.id)?.strip_prefix('-')?.strip_suffix(ENDING)?;
            let at = NaiveDateTime::parse_from_str(stamp, STAMP).ok()?.and_utc();
            Some(Backup { at, size_bytes: entry.metadata().ok()?.len(), name })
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

    /// Whether a backup is due. One that is dated ahead of the clock does not put the next off.
    fn is_due(&self, now: Instant) -> bool {
        let pause = TimeDelta::zero()..TimeDelta::hours(self.schedule.every_hours.into());
        !pause.is_empty() && !self.kept().iter().any(|backup| pause.contains(&(now - backup.at)))
    }

    /// Makes a backup. Older ones are deleted only once the new one is verified and on disk.
    async fn add(&self, meter: Arc<Progress>) -> Outcome<()> {
        make_private(&self.path).map_err(at(&self.path))?;
        let name = Self::name(&self.site, Clock::System.now());
        let copy = sound_copy(&self.site, &self.path, meter).await?;
        copy.persist(self.path.join(&name)).map_err(|failed| at(&self.path)(failed.error))?;
        #[cfg(unix)]
        File::open(&self.path)?.sync_all()?;
        let others = self.kept().into_iter().filter(|backup| backup.name != name);
        for old in others.skip(self.schedule.keep.saturating_sub(1) as usize) {
            fs::remove_file(self.path.join(old.name)).map_err(at(&self.path))?;
        }
        Ok(())
    }
}

/// A verified copy of the store, in a temporary file that only this user can read and that is deleted when dropped.
pub(crate) async fn sound_copy(
    site: &TenantFolder,
    into: &Path,
    meter: Arc<Progress>,
) -> Outcome<NamedTempFile> {
    let copy = NamedTempFile::with_prefix_in(".unfinished-", into).map_err(at(into))?;
    site.reader()?.copy_to(copy.path()).await?;
    copy.as_file().sync_all()?;
    verified(copy.path(), meter).await.map(|_| copy)
}

/// Verifies a backup. A flaw that an administrator has accounted for is no reason to refuse it.
pub(crate) async fn verified(backup: &Path, meter: Arc<Progress>) -> Outcome<Audit> {
    let audit =
        Reader::open(backup)?.read(move |db| audit::verify(db, &Scrutiny::default(), None, &meter)).await?;
    match audit.unexplained() {
        Some(flaw) => Err(Problem {
            code: ErrorCode::Refused,
            phrase: Phrase::new("backup.flawed").with("flaw", flaw.phrase()),
        }),
        None => Ok(audit),
    }
}

impl BackupMaker {
    fn failure(&self) -> std::sync::MutexGuard<'_, Option<(tokio::time::Instant, Phrase)>> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) async fn back_up(&self, place: &BackupFolder, meter: Arc<Progress>) -> Outcome<()> {
        let _turn = self.turn.lock().await;
        self.attempt(place, meter).await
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
