//! Taking a bundle from its proposal into force, and back.

use std::cmp::Reverse;
use std::sync::Arc;

use aval_engine::tenant::{Evaluation, Input, Move, Refusal, Rollout};
use aval_engine::{Account, Action, Bundle, Hash, Phrase};
use aval_protocol::{
    BundleChoice, BundleMove, CaseResult, Difference, ErrorCode, EvaluationView, Proposal, ReleaseFile,
    ReleaseView, Releases, Stage,
};
use aval_runtime::audit::Progress as Meter;

use super::reads::Reads;
use super::{Caller, Site};
use crate::bundles::stored;
use crate::problem::{Outcome, Problem, blocking};
use crate::queries::{Queries, Viewer};
use crate::simulator::Simulator;
use crate::views::person;
use crate::{bundles, settings};

/// Loads the bundle that came with this version of Aval.
pub type Shipped = fn() -> Outcome<Arc<Bundle>>;

impl Site {
    /// How far one bundle has come. `queries` is for deciding past executions again under it.
    pub async fn rollout(&self, caller: &Caller, named: String, queries: &Queries) -> Outcome<ReleaseFile> {
        let reads = self.reads(caller).await?;
        reads.rollout_file(reads.named(&named)?, caller, queries).await
    }

    pub(super) async fn chosen(&self, choice: BundleChoice) -> Outcome<Arc<Bundle>> {
        match choice {
            BundleChoice::Active => self.bundle().await,
            BundleChoice::Stored { hash } => {
                Ok(self.driver.bundle(stored(&self.driver.tenant(), &hash)?).await?)
            }
            BundleChoice::Draft { bundle } => blocking(move || bundles::offered(&bundle.files)).await,
        }
    }

    pub async fn propose(
        &self,
        caller: &Caller,
        proposal: Proposal,
        reason: String,
        shipped: Shipped,
        queries: &Queries,
    ) -> Outcome<ReleaseFile> {
        aval_engine::tenant::require_reason(&reason)?;
        let active = self.bundle().await?;
        let shipped = shipped()?;
        let own = self.own_bundle(&shipped).await?;
        let bounding = own.as_ref().unwrap_or(&shipped);
        let (files, base, left_out) = match proposal {
            Proposal::Files { bundle } => (bundle.files, None, Vec::new()),
            Proposal::Settings { values } => {
                (settings::changed(&active, &values, bounding)?, None, Vec::new())
            }
            Proposal::Shipped if own.is_some() => {
                return Err(Problem::invalid(Phrase::new("bundle.ownRules")));
            }
            Proposal::Shipped => {
                let best = self.upgrades(&shipped).await?.into_iter().next();
                let (merged, left_out) = best.unwrap_or((Arc::clone(&shipped), Vec::new()));
                (merged.files.clone(), Some(Arc::clone(&shipped)), left_out)
            }
        };
        let bundle = blocking(move || bundles::fit_for_force(&files)).await?;
        // Not by its own schema, which a proposal could loosen.
        settings::require_within(bounding, &bundle.settings)?;
        let (hash, stage) =
            (bundle.hash, self.driver.tenant().rollouts.all.get(&bundle.hash).map(|it| it.stage));
        match stage {
            Some(Stage::Active) => return Err(Problem::invalid(Phrase::new("bundle.inForce"))),
            // The bundle is already in its rollout, so proposing it again only returns that proposal.
            Some(stage) if stage < Stage::Active => {}
            _ => {
                let shipped = base.as_ref().map(|it| it.hash);
                self.parts
                    .store
                    .write(move |tx| base.iter().chain([&bundle]).try_for_each(|it| tx.keep_bundle(it)))
                    .await?;
                self.step(hash, Move::Propose { reason, shipped, left_out }, &caller.account).await?;
            }
        }
        self.reads(caller).await?.rollout_file(hash, caller, queries).await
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

    pub async fn move_bundle(
        &self,
        caller: &Caller,
        named: String,
        step: BundleMove,
        queries: &Queries,
    ) -> Outcome<ReleaseFile> {
        let reads = self.reads(caller).await?;
        let (hash, own) = (reads.named(&named)?, caller.account.clone());
        let (steps, by) = match step {
            BundleMove::Evaluate => {
                self.require(caller, Action::Propose, &named).await?;
                if reads.tenant.rollouts.all.get(&hash).is_some_and(Rollout::is_on_offer) {
                    // Aval has already evaluated its own offer.
                    (Vec::new(), own)
                } else {
                    (
                        vec![Move::Evaluate(
                            reads.evaluate(self.driver.bundle(hash).await?, caller, queries).await?,
                        )],
                        own,
                    )
                }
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
                if reads.would_lock_out(&*self.driver.bundle(hash).await?) {
                    return Err(Problem::refused(Phrase::new("bundle.wouldLockOut")));
                }
                (vec![Move::Activate], self.authenticate(signer).await?.0)
            }
            BundleMove::RollBack { reason, signer } => {
                (vec![Move::RollBack { reason }], self.authenticate(signer).await?.0)
            }
        };
        let puts_in_force = steps.iter().any(|step| matches!(step, Move::Activate | Move::RollBack { .. }));
        for step in steps {
            self.step(hash, step, &by).await?;
        }
        let stopped = if puts_in_force {
            Box::pin(self.watch_after_change(caller.language)).await.0
        } else {
            Vec::new()
        };
        Ok(ReleaseFile { stopped, ..self.reads(caller).await?.rollout_file(hash, caller, queries).await? })
    }
}

impl Reads<'_> {
    fn named(&self, named: &str) -> Outcome<Hash> {
        stored(&self.tenant, named)
    }

    fn viewer(&self, caller: &Caller) -> Viewer {
        Viewer { caller: caller.clone(), tenant: (*self.tenant).clone(), bundle: Arc::clone(&self.bundle) }
    }

    fn would_lock_out(&self, bundle: &Bundle) -> bool {
        let someone_may =
            |action| self.tenant.accounts.values().any(|account| bundle.allows(account, action));
        ![Action::Administer, Action::Activate, Action::SeeAgents].into_iter().all(someone_may)
    }

    pub(super) async fn evaluate(
        &self,
        bundle: Arc<Bundle>,
        caller: &Caller,
        queries: &Queries,
    ) -> Outcome<Evaluation> {
        let meter: Arc<Meter> = queries.jobs.begin(caller);
        let (simulator, watched) = (Simulator::new(Arc::clone(&bundle), self.language), Arc::clone(&meter));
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
        let unreadable = if bundle.has_records_of(&self.bundle) {
            Vec::new()
        } else {
            let (active, proposed) = (Arc::clone(&self.bundle.description), Arc::clone(&bundle.description));
            self.site
                .parts
                .store
                .reader()
                .another()?
                .read(move |db| aval_register::unreadable(db, &active, &proposed))
                .await?
        };
        Ok(Evaluation {
            unreadable,
            against: self.bundle.hash,
            cases: ran.chain(unrun).collect(),
            critical: bundle.critical_changes(&self.bundle),
            locks_out: self.would_lock_out(&bundle),
            // Checks under an outdated bundle did not read all that today's rules need, so none could be compared.
            past: if self.bundle.is_outdated() {
                Default::default()
            } else {
                // It is kept, for people who may not read health data to see. Only Aval's own offer has no author to guard against.
                let withholds = self.account.user != Account::system().user;
                queries.tally(self.viewer(caller), (bundle, withholds), None, meter).await?
            },
        })
    }

    pub async fn rollouts(&self, shipped: Shipped) -> Outcome<Releases> {
        let mut all: Vec<_> = self.tenant.rollouts.all.iter().collect();
        all.sort_by_key(|(_, rollout)| Reverse(rollout.proposed_at));
        let mut views = Vec::new();
        for (hash, rollout) in all {
            views.push(self.rollout_view(*hash, rollout).await?);
        }
        let shipped = shipped()?;
        let is_new =
            !self.tenant.rollouts.has_seen(shipped.hash) && self.site.own_bundle(&shipped).await?.is_none();
        let upgrade = is_new.then(|| bundles::identity(shipped.hash, &shipped.files));
        Ok(Releases {
            bundles: views,
            upgrade,
            may_propose: self.bundle.allows(&self.account, Action::Propose),
        })
    }

    async fn rollout_view(&self, hash: Hash, rollout: &Rollout) -> Outcome<ReleaseView> {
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
        let evaluates = rollout.stage <= Stage::Testing && self.bundle.allows(&self.account, Action::Propose);
        let mut moves: Vec<_> = moves.iter().filter(|(_, step)| may(step)).map(|(name, _)| *name).collect();
        if !moves.is_empty() && self.site.driver.bundle(hash).await?.is_outdated() {
            moves.retain(|name| *name == "retire");
        }
        let files = self.site.parts.store.reader().read(move |db| db.bundle_files(hash)).await?;
        Ok(ReleaseView {
            bundle: bundles::identity(hash, &files),
            stage: rollout.stage,
            since: rollout.since,
            proposed_by: rollout.proposal.as_ref().map(|(by, _)| person(&self.tenant, by).name),
            reason: rollout.proposal.as_ref().map(|(_, reason)| reason.clone()),
            previous: self.tenant.rollouts.previous() == Some(hash),
            certifications: rollout
                .certifications
                .iter()
                .map(|(given, by)| (*given, person(&self.tenant, by).name))
                .collect(),
            needs: rollout.needs(),
            may_certify: rollout
                .needs()
                .into_iter()
                .filter(|it| may(&Move::Certify { certification: *it }))
                .collect(),
            may: evaluates.then_some("evaluate").into_iter().chain(moves).map(str::to_owned).collect(),
        })
    }

    async fn rollout_file(&self, hash: Hash, caller: &Caller, queries: &Queries) -> Outcome<ReleaseFile> {
        let (rollout, bundle) = (
            self.tenant.rollouts.all.get(&hash).ok_or(Refusal::NotFound)?,
            self.site.driver.bundle(hash).await?,
        );
        let canary = match rollout.stage {
            Stage::Canary => Some(
                queries
                    .tally(
                        self.viewer(caller),
                        (
                            Arc::clone(&bundle),
                            !self.tenant.shows_health_to(&self.bundle, &self.account, self.now),
                        ),
                        Some(rollout.since),
                        queries.jobs.begin(caller),
                    )
                    .await?,
            ),
            _ => None,
        };
        let tally = canary
            .as_ref()
            .or(rollout.evaluation.as_ref().map(|it| &it.past))
            .filter(|_| rollout.stage < Stage::Active);
        let examples = queries
            .examples(
                self.viewer(caller),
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
        let mut of_both = self.speech();
        of_both.messages.extend(bundle.messages.get(&bundle.description.language(of_both.language)));
        let evaluation = rollout.evaluation.as_ref().map(|it| EvaluationView {
            passed: it.passes(),
            cases: it.cases.clone(),
            lacking: it.lacking(),
            locks_out: it.locks_out,
            past: it.past.clone(),
            unreadable: it.unreadable.iter().map(|what| of_both.say(what)).collect(),
            critical: it.critical.iter().map(|agent| speech.word(agent)).collect(),
        });
        let differences = files.into_iter().filter_map(difference).collect();
        // Until someone has vouched for it, a bundle may not choose what is asked with the site's credentials.
        let is_next = matches!(rollout.stage, Stage::Approved | Stage::Canary)
            || rollout.is_on_offer()
            || self.tenant.rollouts.previous() == Some(hash);
        let would_stop = if is_next && !bundle.is_outdated() {
            Box::pin(self.would_stop(&bundle)).await?
        } else {
            Vec::new()
        };
        let waiting = if is_next { self.site.waiting_checks(None).await? } else { Default::default() };
        let signed = waiting.into_iter().filter(|(_, (_, names))| !names.is_empty());
        let discards = signed.map(|(permit, (_, names))| {
            speech.say(&Phrase::new("bundle.discards").with("permit", permit).with("names", names))
        });
        Ok(ReleaseFile {
            discards: discards.collect(),
            release: self.rollout_view(hash, rollout).await?,
            differences,
            settings: settings::listed(&bundle, &speech),
            evaluation,
            canary,
            examples,
            left_out: rollout.left_out.clone(),
            undoes: self.undone_by(&bundle, rollout).await?,
            would_stop,
            stopped: Vec::new(),
        })
    }
}
