//! Taking a bundle from its proposal into force, and back.

use std::cmp::Reverse;
use std::sync::Arc;

use aval_engine::tenant::{Evaluation, Input, Move, Refusal, Release};
use aval_engine::{Account, Action, Bundle, Hash, Phrase};
use aval_runtime::audit::Progress as Meter;

use super::look::Look;
use super::{Caller, Site};
use crate::desk::{Desk, Visit};
use crate::problem::{Outcome, Problem, blocking};
use crate::protocol::{
    BundleChoice, BundleMove, Call, CaseResult, Difference, ErrorCode, EvaluationView, Proposal, ReleaseFile,
    ReleaseView, Releases, Request, Response, Stage,
};
use crate::simulate::Simulator;
use crate::views::person;
use crate::{bundle_files, settings};

const MOST_BUNDLE_BYTES: usize = 900_000;

impl Site {
    /// These need the desk too, for deciding past executions again.
    pub(crate) async fn about_bundles(&self, call: Call, desk: &Desk) -> Outcome<Response> {
        let caller = self.caller(&call)?;
        self.require(&caller, Action::SeeAgents, "bundles").await?;
        let hash = match call.request {
            Request::Propose { proposal, reason } => self.propose(&caller, proposal, reason).await?,
            Request::MoveBundle { bundle, step } => self.move_bundle(&caller, &bundle, step, desk).await?,
            Request::Release { bundle } => self.look(&caller).await?.named(&bundle)?,
            _ => return self.look(&caller).await?.releases().await.map(Response::Releases),
        };
        Ok(Response::ReleaseFile(Box::new(
            self.look(&caller).await?.release_file(hash, &caller, desk).await?,
        )))
    }

    pub(super) async fn chosen(&self, choice: BundleChoice) -> Outcome<Arc<Bundle>> {
        match choice {
            BundleChoice::Active => self.bundle().await,
            BundleChoice::Stored { hash } => {
                Ok(self.driver.bundle(stored(&self.driver.tenant(), &hash)?).await?)
            }
            BundleChoice::Draft { bundle } => blocking(move || bundle_files::offered(&bundle.files)).await,
        }
    }

    async fn propose(&self, caller: &Caller, proposal: Proposal, reason: String) -> Outcome<Hash> {
        self.require(caller, Action::Propose, "bundles").await?;
        aval_engine::tenant::require_reason(&reason)?;
        let active = self.bundle().await?;
        let (files, shipped) = match proposal {
            Proposal::Files { bundle } => (bundle.files, None),
            Proposal::Settings { values } => (settings::changed(&active, &values)?, None),
            Proposal::Shipped => {
                let shipped = bundle_files::shipped().map_err(Problem::internal)?;
                (settings::carried_over(&active, &shipped)?, Some(shipped.hash))
            }
        };
        if files.iter().map(|(name, text)| name.len() + text.len()).sum::<usize>() > MOST_BUNDLE_BYTES {
            return Err(Problem::invalid(Phrase::new("bundle.large").with("most", MOST_BUNDLE_BYTES / 1000)));
        }
        let bundle = blocking(move || bundle_files::offered(&files)).await?;
        let (hash, stage) =
            (bundle.hash, self.driver.tenant().releases.all.get(&bundle.hash).map(|it| it.stage));
        match stage {
            Some(Stage::Active) => return Err(Problem::invalid(Phrase::new("bundle.inForce"))),
            // Proposing it again finds the proposal.
            Some(stage) if stage < Stage::Active => return Ok(hash),
            _ => self.parts.store.write(move |tx| tx.keep_bundle(&bundle)).await?,
        }
        self.step(hash, Move::Propose { reason, shipped }, &caller.account).await.map(|()| hash)
    }

    async fn step(&self, bundle: Hash, step: Move, by: &Account) -> Outcome<()> {
        let done = self.driver.administer(Input::MoveBundle { bundle, step, by: by.user.clone() }).await;
        done.map_err(|error| match Problem::from(error) {
            Problem { code: code @ (ErrorCode::NotWaiting | ErrorCode::SegregationOfDuties), .. } => {
                Problem { code, phrase: Phrase::new(format!("bundle.{code:?}")) }
            }
            other => other,
        })
    }

    async fn move_bundle(
        &self,
        caller: &Caller,
        named: &str,
        step: BundleMove,
        desk: &Desk,
    ) -> Outcome<Hash> {
        let look = self.look(caller).await?;
        let (hash, own) = (look.named(named)?, caller.account.clone());
        let (steps, by) = match step {
            BundleMove::Evaluate => {
                self.require(caller, Action::Propose, named).await?;
                (vec![Move::Evaluate(look.evaluate(hash, caller, desk).await?)], own)
            }
            BundleMove::StartCanary => (vec![Move::StartCanary], own),
            BundleMove::Retire { reason } => (vec![Move::Retire { reason }], own),
            BundleMove::Certify { certifications, .. } if certifications.is_empty() => {
                return Err(Problem::invalid(Phrase::new("bundle.noCertification")));
            }
            BundleMove::Certify { certifications, signer } => (
                certifications.into_iter().map(|certification| Move::Certify { certification }).collect(),
                self.authenticate(signer).await?.0,
            ),
            BundleMove::Activate { signer } => {
                // The accounts may have changed since it was evaluated.
                if look.would_lock_out(&*self.driver.bundle(hash).await?) {
                    return Err(look.refused(Phrase::new("bundle.wouldLockOut")));
                }
                (vec![Move::Activate], self.authenticate(signer).await?.0)
            }
            BundleMove::RollBack { reason, signer } => {
                (vec![Move::RollBack { reason }], self.authenticate(signer).await?.0)
            }
        };
        for step in steps {
            self.step(hash, step, &by).await?;
        }
        Ok(hash)
    }
}

/// By its hash, or by 8 or more of the first digits.
pub(crate) fn stored(tenant: &aval_engine::Tenant, named: &str) -> Outcome<Hash> {
    let named = named.trim().to_lowercase();
    let found: Vec<_> = tenant
        .releases
        .all
        .keys()
        .filter(|hash| named.len() >= 8 && hash.to_string().starts_with(&named))
        .collect();
    if let [only] = found[..] { Ok(*only) } else { Err(Refusal::NotFound.into()) }
}

impl Look<'_> {
    fn named(&self, named: &str) -> Outcome<Hash> {
        stored(&self.tenant, named)
    }

    fn visit(&self, caller: &Caller) -> Visit {
        Visit { caller: caller.clone(), tenant: (*self.tenant).clone(), bundle: Arc::clone(&self.bundle) }
    }

    fn would_lock_out(&self, bundle: &Bundle) -> bool {
        let someone_may =
            |action| self.tenant.accounts.values().any(|account| bundle.allows(account, action));
        ![Action::Administer, Action::Activate, Action::SeeAgents].into_iter().all(someone_may)
    }

    async fn evaluate(&self, hash: Hash, caller: &Caller, desk: &Desk) -> Outcome<Evaluation> {
        let (bundle, meter): (_, Arc<Meter>) =
            (self.site.driver.bundle(hash).await?, desk.jobs.begin(caller));
        let (simulator, watched) = (Simulator::of(Arc::clone(&bundle), self.language), Arc::clone(&meter));
        let suite = blocking(move || simulator.run_all(&Default::default(), &watched)).await?;
        let ran = suite.reports.into_iter().map(|report| {
            let failures = report
                .steps
                .iter()
                .flat_map(|it| it.failures.iter().map(move |failure| format!("{}: {failure}", it.step)));
            CaseResult {
                file: report.scenario.clone(),
                kind: report.kind,
                failures: failures.take(20).collect(),
            }
        });
        let unrun = suite.problems.into_iter().map(|problem| {
            let (file, why) = problem.split_once(": ").unwrap_or(("", &problem));
            CaseResult { file: file.to_owned(), kind: None, failures: vec![why.to_owned()] }
        });
        Ok(Evaluation {
            against: self.bundle.hash,
            cases: ran.chain(unrun).collect(),
            critical: bundle.critical_changes(&self.bundle),
            locks_out: self.would_lock_out(&bundle),
            past: desk.tally(self.visit(caller), bundle, None, meter).await?,
        })
    }

    async fn releases(&self) -> Outcome<Releases> {
        let mut all: Vec<_> = self.tenant.releases.all.iter().collect();
        all.sort_by_key(|(_, release)| Reverse(release.proposed_at));
        let mut bundles = Vec::new();
        for (hash, release) in all {
            bundles.push(self.release(*hash, release).await?);
        }
        let shipped = bundle_files::shipped().map_err(Problem::internal)?;
        let upgrade = (!self.tenant.releases.has_seen(shipped.hash))
            .then(|| bundle_files::identity(shipped.hash, &shipped.files));
        Ok(Releases { bundles, upgrade, may_propose: self.bundle.allows(&self.account, Action::Propose) })
    }

    async fn release(&self, hash: Hash, release: &Release) -> Outcome<ReleaseView> {
        let may = |step: &Move| {
            self.tenant.may_move(&self.bundle, hash, step, &self.account.user, self.now).is_ok()
        };
        let reason = || "any".to_owned();
        let moves = [
            ("startCanary", Move::StartCanary),
            ("activate", Move::Activate),
            ("rollBack", Move::RollBack { reason: reason() }),
            ("retire", Move::Retire { reason: reason() }),
        ];
        let evaluates = release.stage <= Stage::Testing && self.bundle.allows(&self.account, Action::Propose);
        let moves = moves.iter().filter(|(_, step)| may(step)).map(|(name, _)| *name);
        let files = self.site.parts.store.reader().read(move |db| db.bundle_files(hash)).await?;
        Ok(ReleaseView {
            bundle: bundle_files::identity(hash, &files),
            stage: release.stage,
            since: release.since,
            proposed_by: release.proposal.as_ref().map(|(by, _)| person(&self.tenant, by).name),
            reason: release.proposal.as_ref().map(|(_, reason)| reason.clone()),
            previous: self.tenant.releases.previous() == Some(hash),
            certifications: release
                .certifications
                .iter()
                .map(|(given, by)| (*given, person(&self.tenant, by).name))
                .collect(),
            needs: release.needs(),
            may_certify: release
                .needs()
                .into_iter()
                .filter(|it| may(&Move::Certify { certification: *it }))
                .collect(),
            may: evaluates.then_some("evaluate").into_iter().chain(moves).map(str::to_owned).collect(),
        })
    }

    async fn release_file(&self, hash: Hash, caller: &Caller, desk: &Desk) -> Outcome<ReleaseFile> {
        let (release, bundle) = (
            self.tenant.releases.all.get(&hash).ok_or(Refusal::NotFound)?,
            self.site.driver.bundle(hash).await?,
        );
        let canary = match release.stage {
            Stage::Canary => Some(
                desk.tally(
                    self.visit(caller),
                    Arc::clone(&bundle),
                    Some(release.since),
                    desk.jobs.begin(caller),
                )
                .await?,
            ),
            _ => None,
        };
        let tally = canary
            .as_ref()
            .or(release.evaluation.as_ref().map(|it| &it.past))
            .filter(|_| release.stage < Stage::Active);
        let examples = desk
            .examples(
                self.visit(caller),
                Arc::clone(&bundle),
                tally.map(|it| it.examples.clone()).unwrap_or_default(),
            )
            .await?;
        let (speech, files) = (
            self.speech(),
            std::collections::BTreeSet::from_iter(bundle.files.keys().chain(self.bundle.files.keys())),
        );
        let difference = |file: &String| {
            let [old, new] = [&self.bundle, &bundle].map(|it| it.files.get(file).map_or("", String::as_str));
            (old != new).then(|| Difference {
                file: file.clone(),
                patch: similar::TextDiff::from_lines(old, new).unified_diff().to_string(),
            })
        };
        let evaluation = release.evaluation.as_ref().map(|it| EvaluationView {
            passed: it.passes(),
            cases: it.cases.clone(),
            lacking: it.lacking(),
            locks_out: it.locks_out,
            past: it.past.clone(),
            critical: it.critical.iter().map(|agent| speech.word(agent)).collect(),
        });
        let differences = files.into_iter().filter_map(difference).collect();
        Ok(ReleaseFile {
            release: self.release(hash, release).await?,
            differences,
            settings: settings::listed(&bundle, &speech)?,
            evaluation,
            canary,
            examples,
        })
    }
}
