//! Putting a backup in a site's place. A backup holds no key, so the site gets a new one, which its journal names.

use aval_app::{Outcome, Problem, blocking, listed_by_kind, site_view, speech};
use aval_engine::tenant::Event;
use aval_engine::{Bundle, Hash, Instant, Phrase, PublicKey, UserId};
use aval_protocol::{BackupSource, Credentials, ErrorCode, Language, Restored};
use aval_register::{Carried, Denial, InDoubt};
use aval_runtime::audit::{Later, later_than};
use aval_runtime::store::{Reader, Stream, Tx, refill_file};
use aval_runtime::{Clock, StoreError};

use crate::candidate::Candidate;
use crate::folder::TenantFolder;
use crate::owner::Owner;

/// What restoring did to the backup's journal.
struct Done {
    /// The time of the backup's last entry.
    made: Instant,
    carried: Carried,
    in_doubt: InDoubt,
    bundle: Bundle,
}

impl Owner {
    pub(crate) async fn restore(
        &self,
        from: BackupSource,
        admin: Credentials,
        language: Language,
    ) -> Outcome<Restored> {
        let _turn = self.restoring.lock().await;
        let candidate = Candidate::of(&self.folder, &from, &admin).await;
        // After a wrong passphrase they may try again.
        if !matches!(candidate, Err(Problem { code: ErrorCode::AuthenticationFailed, .. })) {
            self.folder.data().forget_upload(&from);
        }
        let (candidate, closed) = (candidate?, self.closed().await);
        // What is put aside should be encrypted. A store too damaged for that is put aside as it is.
        _ = self.folder.migrate().await;
        let restored = Box::pin(restore(candidate, &self.folder, language)).await?;
        drop(closed);
        // Opening the site erases again whoever was erased after the backup.
        self.queries(&*self.open.read().await).await.map(|_| restored)
    }
}

/// The last entry that the two journals have in common. Each entry's hash covers all before it.
async fn fork(backup: &Reader, present: &Reader) -> Result<u64, StoreError> {
    let (mut same, mut other) = (0, backup.read(|db| db.last(None)).await?.seq + 1);
    while other - same > 1 {
        let middle = same.midpoint(other);
        let own = backup.read(move |db| db.head_at(middle)).await?;
        // A damaged entry says nothing either way. Keeping a change twice is safer than losing it.
        let is_held = present.read(move |db| db.holds(own)).await.unwrap_or(false);
        *(if is_held { &mut same } else { &mut other }) = middle;
    }
    Ok(same)
}

fn carry_over(
    tx: &mut Tx<'_>,
    restored: Event,
    by: Option<UserId>,
    later: Later,
) -> Result<Done, StoreError> {
    let (now, made) = (Clock::System.now(), tx.db.last_header()?.map(|last| last.at).unwrap_or_default());
    later.bundles.iter().try_for_each(|files| tx.keep_files(files))?;
    tx.append(
        &Stream::Tenant,
        None,
        tx.time(now)?,
        &Vec::from_iter([&restored].into_iter().chain(&later.events)),
    )?;
    later.showings.iter().try_for_each(|shown| tx.note_shown(now, shown))?;
    let (tenant, _) = tx.db.tenant()?;
    let bundle = tx.db.bundle(tenant.bundle)?;
    let carried = aval_register::restored(tx, &bundle.description, (now, by.clone()), &later)
        .map_err(Denial::into_fault)?;
    let doubt = |lost| aval_register::put_in_doubt(tx, &bundle.description, (now, by), lost);
    let in_doubt = later.lost.map(doubt).transpose().map_err(Denial::into_fault)?.unwrap_or_default();
    Ok(Done { made, carried, in_doubt, bundle })
}

/// The site must be closed. The store that it had is put aside, and never deleted.
async fn restore(candidate: Candidate, folder: &TenantFolder, language: Language) -> Outcome<Restored> {
    let Candidate { draft, key, tenant: then, by, vouching } = candidate;
    let (present, signer) = (folder.reader().await.ok(), PublicKey::of(&key));
    let abandoned: Option<Hash> =
        async { present.as_ref()?.read(|db| db.last(None)).await.ok() }.await.map(|head| head.hash);
    let mut later = Later::default();
    if let Some((present, vouching)) = present.zip(vouching) {
        let backup = draft.reader(&key)?;
        let (fork, last) = (fork(&backup, &present).await?, backup.read(|db| db.last(None)).await?.seq);
        let checkpoint =
            folder.secrets(&vouching.id()).checkpoint().await.ok().and_then(|it| it.ok().flatten());
        let mut known = checkpoint.and_then(|it| it.records);
        if let Some(head) = known
            && backup.read(move |db| db.holds(head)).await?
        {
            known = None;
        }
        later = present.read(move |db| later_than(db, (fork, last), known, &vouching)).await?;
    }
    let (path, signing, (executions, unreadable)) =
        (draft.path(), key.clone(), (later.executions, later.unreadable));
    let restored = Event::Restored { key: signer, abandoned, by: by.clone() };
    let done =
        blocking(move || refill_file(&path, &signing, |_| Ok(()), |tx| carry_over(tx, restored, by, later)));
    let Done { made, carried, in_doubt, bundle } = done.await?;

    let stamp = Clock::System.now().format("%Y%m%d-%H%M%S%3fZ");
    let aside = folder.may_hold_store().then(|| folder.path.join(format!("replaced-{stamp}")));
    let checkpoint = folder.put_in_place(draft, &key, aside.clone()).await?;
    // The older keys stay in the keyring, and open their backups. Giving them the new checkpoint keeps any store that
    // they signed from passing for the present one.
    for old in vouching.into_iter().chain([then.profile.key]).map(|old| folder.secrets(&old.id())) {
        if matches!(old.checkpoint().await, Ok(Ok(Some(_)))) {
            old.keep_checkpoint(checkpoint).await?;
        }
    }

    let tenant = folder.tenant().await?;
    let speech = speech(language, tenant.profile.time_zone, Some(&bundle));
    let guarded = Vec::from_iter(
        tenant.connections.iter().filter(|it| it.auth.is_some() && vouching.is_none()).map(|it| &it.name),
    );
    let counted = |code, count: u64| (count > 0).then(|| Phrase::new(code).with("count", count));
    let listed = |code, ids| listed_by_kind(ids, &speech).map(|kinds| Phrase::new(code).with("kinds", kinds));
    let remarks = [
        Some(
            Phrase::new(if vouching.is_some() { "restored.carried" } else { "restored.lost" })
                .with("at", made),
        ),
        (!carried.suspended.is_empty())
            .then(|| Phrase::new("restored.suspended").with("permits", carried.suspended)),
        listed("restored.kept", carried.kept),
        listed("restored.gone", carried.lost),
        counted("restored.executions", executions as u64),
        counted("restored.unreadable", unreadable),
        listed("store.inDoubt", in_doubt),
        Some(Phrase::new("restored.key").with("signer", signer.id())),
        aside.map(|aside| Phrase::new("restored.aside").with("folder", aside.display().to_string())),
        (!guarded.is_empty()).then(|| Phrase::new("restored.secrets").with("names", guarded)),
    ];
    Ok(Restored {
        site: site_view(&tenant),
        remarks: remarks.iter().flatten().map(|it| speech.say(it)).collect(),
    })
}
