//! Verifying a store or a pack.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use aval_app::{Outcome, Problem, blocking, person, speech};
use aval_engine::{Flaw, Language, Phrase, Tenant};
use aval_protocol::{Tampering, Verification};
use aval_runtime::audit::{self, Audit, PackError, Progress, Scrutiny};
use aval_runtime::store::Db;
use aval_runtime::{Clock, StoreError};
use chrono_tz::Tz;

use crate::folder::TenantFolder;

const FEWEST_DIGITS: usize = 16;

/// What to verify beyond the usual.
#[derive(Clone, Debug, Default)]
pub struct VerifyOptions {
    /// Decide each check again.
    pub deep: bool,
    /// The hash of an entry that must be there, or 16 or more of its first digits.
    pub head: Option<String>,
    /// The fingerprint that the installation's key must have.
    pub signer: Option<String>,
    /// A store that lacks the head, or has another signer, stops releases as a damaged one does.
    pub stop: bool,
}

/// A hash's digits in lower case. Spaces and capitals are accepted, since it may be copied from paper.
fn digits(given: Option<&String>) -> Outcome<Option<String>> {
    let Some(given) = given else { return Ok(None) };
    let digits = given.split_whitespace().collect::<String>().to_lowercase();
    let fits = (FEWEST_DIGITS..=64).contains(&digits.len()) && digits.chars().all(|c| c.is_ascii_hexdigit());
    fits.then_some(Some(digits)).ok_or_else(|| {
        Problem::invalid(Phrase::new("input.hash").with("value", given).with("least", FEWEST_DIGITS))
    })
}

impl VerifyOptions {
    fn scrutiny(&self) -> Outcome<Scrutiny> {
        digits(self.signer.as_ref())?;
        Ok(Scrutiny { deep: self.deep, expected: digits(self.head.as_ref())?, ..Scrutiny::default() })
    }

    fn hold_signer(&self, audit: &mut Audit) -> Outcome<()> {
        let found = audit.tenant.as_ref().map(|tenant| tenant.profile.key.id());
        if let Some(expected) =
            digits(self.signer.as_ref())?.filter(|expected| found.as_ref() != Some(expected))
        {
            audit.unmet.push(Flaw::elsewhere(
                Phrase::new("flaw.signer").with("expected", expected).with("found", found),
            ));
        }
        Ok(())
    }
}

/// Verifies the store, and runs `then` on the same snapshot if it has no flaw that nobody has accounted for.
pub(crate) async fn audit_store<T: Send + 'static>(
    folder: &TenantFolder,
    mut scrutiny: Scrutiny,
    meter: Arc<Progress>,
    then: impl FnOnce(Db<'_>) -> Result<T, StoreError> + Send + 'static,
) -> Outcome<(Audit, Option<T>)> {
    let found = |flaw| Ok((Audit::of_flaw(flaw), None));
    let unreadable = |error: StoreError| match error.is_corruption() {
        true => found(Flaw::elsewhere(Phrase::new("flaw.file").with("cause", error.to_string()))),
        false => Err(error.into()),
    };
    let opened = async {
        let reader = folder.locked_reader()?;
        reader.locked_by().await.map(|signer| (reader, signer))
    };
    let (reader, signer) = match opened.await {
        Ok(opened) => opened,
        Err(error) => return unreadable(error),
    };
    let reader = folder.unlocked(reader, signer.clone()).await?;
    // The checkpoint is read first, so that it cannot be newer than the snapshot that is verified.
    let signer =
        if signer.is_some() { signer } else { folder.tenant().await.ok().map(|it| it.profile.key.id()) };
    if let Some(signer) = signer {
        match folder.secrets(&signer).checkpoint().await.unwrap_or(Ok(None)) {
            Ok(checkpoint) => scrutiny.checkpoint = checkpoint,
            Err(flaw) => return found(flaw),
        }
    }
    let verified = reader.read(move |db| {
        let audit = audit::verify(db, &scrutiny, &meter)?;
        let done = audit.unexplained().is_none().then(|| then(db)).transpose()?;
        Ok((audit, done))
    });
    verified.await.or_else(unreadable)
}

pub(crate) async fn verify_store(
    folder: &TenantFolder,
    options: &VerifyOptions,
    meter: Arc<Progress>,
    language: Language,
) -> Outcome<Verification> {
    let scrutiny =
        Scrutiny { witness: options.deep.then_some(aval_register::witness), ..options.scrutiny()? };
    let (mut audit, _) = audit_store(folder, scrutiny, meter, |_| Ok(())).await?;
    options.hold_signer(&mut audit)?;
    let mut remarks = Vec::from_iter(
        (audit.tenant.is_some() && !audit.had_checkpoint).then(|| Phrase::new("remark.noCheckpoint")),
    );
    let journaled = audit.tenant.as_ref().and_then(|tenant| tenant.store_failed.clone());
    let stopping = audit.unexplained().or(audit.unmet.first().filter(|_| options.stop));
    let alarm = match (journaled.or(folder.alarm().await?), stopping) {
        (None, Some(flaw)) => match folder.raise_alarm(flaw).await {
            Ok(()) => Some(flaw.clone()),
            Err(error) => {
                remarks.push(Phrase::new("remark.noAlarm").with("cause", error));
                None
            }
        },
        (known, _) => known,
    };
    let unexpected = alarm.is_none() && !audit.unmet.is_empty();
    remarks.extend(unexpected.then(|| Phrase::new("remark.unexpected")));
    Ok(Verification { unexpected, ..told(&audit, &folder.id, alarm, remarks, language) })
}

pub(crate) async fn verify_pack(
    path: &Path,
    options: &VerifyOptions,
    meter: Arc<Progress>,
    language: Language,
) -> Outcome<Verification> {
    let unfit = |why: serde_json::Value| {
        Problem::invalid(Phrase::new("pack.unfit").with("file", path.display().to_string()).with("why", why))
    };
    let (file, scrutiny) =
        (File::open(path).map_err(|error| unfit(error.to_string().into()))?, options.scrutiny()?);
    meter.plan(file.metadata()?.len());
    let verified = blocking(move || Ok::<_, Problem>(audit::verify_pack(file, &scrutiny, &meter))).await?;
    let (mut audit, left_out) = verified.map_err(|error| match error {
        PackError::Unfit(why) => unfit(serde_json::json!(why)),
        PackError::Failed(StoreError::Other(cause)) => unfit(cause.into()),
        PackError::Failed(error) => error.into(),
    })?;
    options.hold_signer(&mut audit)?;
    let remarks = [
        options.signer.is_none().then(|| Phrase::new("remark.signer")),
        (!left_out.is_empty()).then(|| Phrase::new("remark.leftOut").with("ids", left_out)),
        audit
            .tenant
            .as_ref()
            .and_then(|tenant| tenant.store_failed.as_ref())
            .map(|flaw| Phrase::new("remark.storeFailed").with("flaw", flaw.phrase())),
    ];
    Ok(told(&audit, "", None, remarks.into_iter().flatten().collect(), language))
}

fn told(
    audit: &Audit,
    name: &str,
    alarm: Option<Flaw>,
    mut remarks: Vec<Phrase>,
    language: Language,
) -> Verification {
    let (tenant, tally) = (audit.tenant.as_ref(), audit.tally);
    let speech = speech(language, tenant.map_or(Tz::UTC, |tenant| tenant.profile.time_zone), None);
    let counts = [
        ("remark.withheld", tally.withheld),
        ("remark.notRedecided", tally.not_redecided),
        ("remark.drifted", tally.drifted),
    ];
    remarks.extend(
        counts
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(code, count)| Phrase::new(code).with("count", count)),
    );
    remarks.extend(audit.overflowed.then(|| Phrase::new("remark.overflowed")));
    remarks.extend(tenant.into_iter().flat_map(|tenant| {
        let said = |(at, by, reason): &_| {
            Phrase::new("remark.explained")
                .with("at", at)
                .with("by", person(tenant, by).name)
                .with("reason", reason)
        };
        tenant.explanations.iter().map(said)
    }));
    let erased = |tenant: &Tenant| {
        Vec::from_iter(tenant.erased.iter().map(|(at, by, id)| {
            Phrase::new("remark.erased").with("at", at).with("by", person(tenant, by).name).with("id", id)
        }))
    };
    remarks.extend(tenant.into_iter().flat_map(erased));
    let tampering = |flaw: &Flaw| Tampering {
        seq: flaw.seq,
        line: flaw.line,
        message: speech.say(&flaw.phrase()),
        explained: audit.is_explained(flaw),
    };
    let problems = Vec::from_iter(audit.flaws.iter().chain(&audit.unmet).map(tampering));
    Verification {
        tenant: tenant.map_or(name, |tenant| tenant.profile.id.as_str()).to_owned(),
        intact: problems.is_empty(),
        problem: problems.first().cloned(),
        problems,
        unexpected: false,
        alarm: alarm.map(|flaw| speech.say(&Phrase::new("store.alarm").with("flaw", flaw.phrase()))),
        remarks: remarks.iter().map(|remark| speech.say(remark)).collect(),
        signer: tenant.map(|tenant| tenant.profile.key.id()).unwrap_or_default(),
        head: audit.head.to_string(),
        entries: tally.entries,
        executions: tally.executions,
        signatures: tally.signatures,
        releases: tally.releases,
        redecided: tally.redecided,
        verified_at: Clock::System.now(),
    }
}
