//! One permit as its crew needs it: whether the work may go on, who is inside, and whose lock is on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::Moment;
use aval_engine::{Phrase, Speech, Tie, bare_tag};
use aval_protocol::PermitStatus::{
    Accepted, Cancelled, Closed, Draft, HandedBack, Released, Requested, Suspended,
};
use aval_protocol::{
    AnalysisStatus, AtWork, ErrorCode, Fact, FireWatch, GasTest, JobView, LockView, Permit, RiskAnalysis,
    SharingPermit, Signal,
};
use aval_register::job::{Job, is_entered, is_fire_watched, roles_of, share_a_point};
use aval_register::{shareable, typed};
use serde_json::{Value, json};

use super::board::UNFINISHED;
use super::judged::Judgement;
use super::judgement::{Judge, SHOWN_FOR};
use super::reads::{BRIEF_PATIENCE, Reads};
use super::verdicts::once_each;
use crate::keeping::ties_allow;
use crate::problem::Outcome;
use crate::views::field_in_words;

impl Reads<'_> {
    pub async fn job(&self, id: String) -> Outcome<JobView> {
        let Some(limited) = self.limited().await? else {
            let mut view = self.site.own_reads(self.language).await?.job_view(&id).await?;
            view.may = self.job_steps(&view);
            return Ok(view);
        };
        let mut view = limited.all.job_view(&id).await?;
        let ties = limited.ties_to(&view.permit);
        if !limited.sees(&ties) {
            return Err(ErrorCode::NotFound.into());
        }
        view.may = self.job_steps(&view);
        view.may.retain(|it| ties_allow(&self.account, &self.bundle, it, &ties));
        view.shareable.clear();
        // An attendant must know everyone who goes in, whichever firm they work for.
        if ties.contains(&Tie::Crew) {
            return Ok(view);
        }
        let locks = std::mem::take(&mut view.locks);
        let testers = view.gas_tests.iter().filter_map(|it| it.tested_by.clone());
        let people = view.crew.iter().map(|it| it.employee_id.clone()).chain(testers);
        let people = people.chain(view.inside.iter().map(|it| it.employee_id.clone())).collect();
        Ok(JobView { locks, ..limited.veiled(view, people).await? })
    }

    fn job_steps(&self, view: &JobView) -> Vec<String> {
        let keeps_watch = view.fire_watch.as_ref().is_some_and(|it| it.inspected_at.is_none());
        let mut may = self.possible_steps(&view.permit);
        may.retain(|step| match step.as_str() {
            "entry.count" => !view.is_counted,
            "isolation.share" => !view.shareable.is_empty(),
            "workPermit.inspect" => keeps_watch,
            "workPermit.replace" => keeps_watch || view.permit.status != Some(HandedBack),
            _ => true,
        });
        may
    }

    pub(super) async fn stored_job(&self, id: &str) -> Outcome<Job> {
        let id = id.to_owned();
        Ok(self.site.parts.store.quick().read(move |db| Job::of(db, &id)).await?)
    }

    /// On Aval's own reads. It offers no steps.
    pub(super) async fn job_view(&self, id: &str) -> Outcome<JobView> {
        let (judge, job) = (self.judge(Some(BRIEF_PATIENCE), SHOWN_FOR).await?, self.stored_job(id).await?);
        let judgement = Box::pin(judge.permit(id, Moment::InForce)).await?;
        let permit = match &judgement.permit {
            // A crew must still see who is inside, and let them out.
            Value::Null if !self.keeps_permits() && !job.briefed.is_empty() => job.as_permit(),
            Value::Null => typed(&self.record("workPermit.get", id).await?),
            read => typed(read),
        };
        let (description, about) = (&self.bundle.description, || json!({ "id": id }));
        let (analyses, tests) = tokio::join!(
            self.list_briefly::<RiskAnalysis>("riskAnalysis.search", about()),
            self.list_briefly::<GasTest>("gasTest.search", about()),
        );
        let doubts = [analyses.as_ref().err(), tests.as_ref().err()].into_iter().flatten();
        let doubts = Vec::from_iter(doubts.map(|why| self.speech().say(why)));
        let mut analyses = analyses.unwrap_or_default();
        analyses.retain(|it| it.status == Some(AnalysisStatus::Approved));
        let mut names = self.people_in(&json!({ "riskAnalyses": analyses })).await;
        names.extend(judgement.names.clone());
        let speech = Speech { names, ..self.speech() };

        let is_counted = !job.needs_a_count(description, &permit);
        let fire_watch = self.fire_watch(&permit, &speech);
        let (signal, reasons) =
            judge.signal((&permit, &job), &judgement, fire_watch.as_ref(), doubts).await?;
        let is_entered = is_entered(description, &permit) || job.counted;
        let entry_bars = match signal {
            Signal::GoOn if is_entered => self.what_fails(&*Box::pin(judge.permit(id, Moment::Entry)).await?),
            _ => Vec::new(),
        };
        let view = JobView {
            area: permit.area_id.as_ref().map(|id| speech.value(&json!(id), "name")),
            at: self.site.parts.clock.now(),
            headline: speech.word(&format!("job.signal.{signal:?}")),
            signal,
            reasons,
            is_entered,
            is_counted,
            crew: self.at_work(&permit, &job, &speech.names),
            entry_bars,
            locks: Vec::new(),
            sharing: Vec::new(),
            shareable: Vec::new(),
            gas_tests: latest_at_each_point(tests.unwrap_or_default()),
            retest_at: judgement.retest_at.filter(|_| permit.status == Some(Accepted)),
            emergency: analyses.iter().flat_map(|it| self.emergency(it, &speech)).collect(),
            hazards: analyses.into_iter().flat_map(|it| it.hazards).flatten().collect(),
            notices: judgement.notices.iter().map(|said| speech.value(said, "")).collect(),
            fire_watch,
            may: Vec::new(),
            inside: job.inside,
            permit,
        };
        self.with_certificate(view).await
    }

    pub(super) fn at_work(
        &self,
        permit: &Permit,
        job: &Job,
        names: &BTreeMap<String, String>,
    ) -> Vec<AtWork> {
        let (lists, speech, mut seen) =
            (&self.bundle.description.vocabulary.crew, self.speech(), BTreeSet::new());
        let ids = permit.crew.iter().flatten().flat_map(|it| &it.employee_id).filter(|id| seen.insert(*id));
        let member = |id: &String| AtWork {
            employee_id: id.clone(),
            name: names.get(id).cloned(),
            roles: roles_of(permit, id).map(|role| speech.word(role)).collect(),
            is_worker: roles_of(permit, id).any(|role| lists.is_a_workers(role)),
            is_attendant: roles_of(permit, id).any(|role| lists.attendants.contains(role)),
            is_fire_watch: roles_of(permit, id).any(|role| lists.fire_watches.contains(role)),
            is_briefed: job.has_briefed(id),
            has_lock_on: job.has_lock_of(id),
        };
        ids.map(member).collect()
    }

    /// Names whoever must not work yet. Outside a space no entry checks each person, so someone must be ready, and
    /// any fire watch briefed, before it says to go on.
    fn readiness(
        &self,
        permit: &Permit,
        job: &Job,
        names: &BTreeMap<String, String>,
    ) -> (Signal, Vec<String>) {
        let (crew, is_entered) =
            (self.at_work(permit, job, names), is_entered(&self.bundle.description, permit));
        let needs_lock = !is_entered && permit.isolation_points.as_ref().is_none_or(|it| !it.is_empty());
        let lacks_lock = |it: &AtWork| needs_lock && it.is_worker && !it.has_lock_on;
        let say = |code, lacks: &dyn Fn(&AtWork) -> bool| {
            let people = Vec::from_iter(
                crew.iter().filter(|it| lacks(it)).map(|it| it.name.as_ref().unwrap_or(&it.employee_id)),
            );
            (!people.is_empty()).then(|| self.speech().say(&Phrase::new(code).with("people", people)))
        };
        let mut watchers = crew.iter().filter(|it| it.is_fire_watch).peekable();
        let is_ready = crew.iter().any(|it| it.is_worker && it.is_briefed && !lacks_lock(it))
            && (watchers.peek().is_none() || watchers.any(|it| it.is_briefed));
        let reasons = [say("job.unbriefed", &|it| !it.is_briefed), say("job.unlocked", &lacks_lock)];
        (
            if is_entered || is_ready { Signal::GoOn } else { Signal::NotYet },
            reasons.into_iter().flatten().collect(),
        )
    }

    pub(super) fn fire_watch(&self, permit: &Permit, speech: &Speech<'_>) -> Option<FireWatch> {
        let description = &self.bundle.description;
        let is_owed = permit.status == Some(HandedBack) || permit.inspected_at.is_some();
        let since = permit.handed_back_at.filter(|_| is_owed && is_fire_watched(description, permit))?;
        Some(FireWatch {
            since,
            until: since + description.fire_watch,
            inspected_at: permit.inspected_at,
            inspected_by: permit.inspected_by.as_ref().map(|id| speech.value(&json!(id), "name")),
        })
    }

    /// The phones come first.
    fn emergency(&self, analysis: &RiskAnalysis, speech: &Speech<'_>) -> Vec<Fact> {
        let (description, own) = (&self.bundle.description, &self.bundle.description.vocabulary);
        let fact = |name: &String| {
            let field = description.fields("riskAnalyses").iter().find(|it| it.name == *name)?;
            let value = analysis.more.get(name).filter(|it| **it != json!([]))?;
            let (label, value) = (speech.label(&field.label), field_in_words(speech, field, value));
            field.applies(&json!(analysis)).then(|| Fact {
                label,
                value,
                is_phones: own.phone_fields.contains(name),
            })
        };
        own.phone_fields.iter().chain(&own.emergency_fields).filter_map(fact).collect()
    }

    /// Adds the other permits on its isolations, and every lock.
    async fn with_certificate(&self, mut view: JobView) -> Outcome<JobView> {
        let (permit, points) =
            (view.permit.clone(), view.permit.isolation_points.clone().unwrap_or_default());
        let mut others = Vec::new();
        if !points.is_empty() {
            let listed =
                self.list_briefly::<Permit>("workPermit.search", json!({ "status": UNFINISHED })).await;
            others.extend(listed.unwrap_or_default().into_iter().filter(|it| it.id != permit.id));
            others.retain(|it| !matches!(it.status, Some(Closed | Cancelled)));
        }
        let shared = |other: &Permit| {
            let theirs = other.isolation_points.as_deref().unwrap_or_default();
            Vec::from_iter(
                points.iter().filter(|it| share_a_point(std::slice::from_ref(it), theirs)).cloned(),
            )
        };
        others.retain(|other| !shared(other).is_empty());
        let sharing = others.iter().map(|other| SharingPermit {
            permit_id: other.id.clone().unwrap_or_default(),
            status: other.status,
            points: shared(other),
        });
        view.sharing = sharing.collect();
        let read =
            move |db: aval_runtime::store::Db<'_>| Ok((Job::active(db)?, shareable(db, &permit, &others)?));
        let (jobs, shareable) = self.site.parts.store.quick().read(read).await?;
        let is_on_it = |job: &Job| {
            view.permit.id.as_ref() == Some(&job.id) || share_a_point(&job.isolation_points, &points)
        };
        view.locks = jobs.into_iter().filter(is_on_it).flat_map(locks_of).collect();
        Ok(JobView { shareable, ..view })
    }
}

pub(super) fn locks_of(Job { id, locks, .. }: Job) -> impl Iterator<Item = LockView> {
    locks.into_iter().map(move |it| LockView {
        permit_id: id.clone(),
        employee_id: it.employee_id,
        name: it.name,
        since: it.since,
    })
}

fn latest_at_each_point(mut tests: Vec<GasTest>) -> Vec<GasTest> {
    let mut points = BTreeSet::new();
    tests.sort_by_key(|test| Reverse((test.at, test.recorded_at)));
    tests.retain(|it| it.voided_because.is_none() && points.insert(it.point.as_deref().map(bare_tag)));
    tests
}

impl Judge<'_> {
    /// Only an accepted permit with nothing against it, and nothing in doubt, says to go on.
    async fn signal(
        &self,
        (permit, job): (&Permit, &Job),
        judgement: &Judgement,
        fire_watch: Option<&FireWatch>,
        doubts: Vec<String>,
    ) -> Outcome<(Signal, Vec<String>)> {
        let (reads, speech) = (self.reads, self.reads.speech());
        let said = |code: &str| speech.say(&Phrase::new(code).with("status", permit.status));
        let (signal, reasons) = match permit.status {
            Some(Draft | Requested) => (Signal::NotYet, vec![said("job.unreleased")]),
            Some(Suspended) => {
                let charges = reads.charges(&job.id, judgement).await?;
                let (speech, stopping) =
                    (reads.speech_of(judgement), charges.stopping().flat_map(|it| &it.says));
                let mut why = Vec::from_iter(stopping.map(|it| speech.say(it)));
                why.extend(reads.last_stop(&job.id, why.is_empty()).await?);
                (Signal::Stop, [why, vec![said("limited.suspended")]].concat())
            }
            Some(HandedBack | Closed | Cancelled) => {
                match fire_watch.filter(|it| it.inspected_at.is_none()) {
                    Some(it) => {
                        let mut troubles = reads.for_the_fire_watch(reads.charges(&job.id, judgement).await?);
                        troubles.retain(|it| it.certain);
                        let stays = Phrase::new("job.fireWatch").with("at", it.until);
                        match Vec::from_iter(troubles.iter().flat_map(|it| &it.says).map(|it| speech.say(it)))
                        {
                            wrong if wrong.is_empty() => (Signal::FireWatch, vec![speech.say(&stays)]),
                            wrong => (Signal::Stop, wrong),
                        }
                    }
                    None => (Signal::Over, vec![said("limited.status")]),
                }
            }
            Some(Released | Accepted) | None => {
                let halt = reads.tenant.halt().map(|reason| said(&format!("no.{reason}")));
                let mut wrong = self.standing(&job.id, judgement).await?.problems;
                wrong.extend(doubts.into_iter().chain(halt));
                match permit.status {
                    Some(Released) if wrong.is_empty() => (Signal::NotYet, vec![said("job.unaccepted")]),
                    Some(Accepted)
                        if wrong.is_empty() && job.needs_a_count(&reads.bundle.description, permit) =>
                    {
                        (Signal::NotYet, vec![said("no.uncounted")])
                    }
                    Some(Accepted) if wrong.is_empty() => reads.readiness(permit, job, &judgement.names),
                    _ if wrong.is_empty() => (Signal::Stop, vec![said("watch.unjudged")]),
                    _ => (Signal::Stop, wrong),
                }
            }
        };
        let must_come_out = !job.inside.is_empty() && signal != Signal::GoOn;
        Ok((if must_come_out { Signal::Stop } else { signal }, once_each(reasons.into_iter())))
    }
}
