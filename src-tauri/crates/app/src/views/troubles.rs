//! What a check holds against a permit, as the watch and the screens tell it.

use std::collections::BTreeMap;

use aval_engine::bundle::Role;
use aval_engine::execution::{Dispute, Terms};
use aval_engine::{Finding, Instant, Phrase, Verdict};
use serde_json::Value;

use super::Scene;
use super::privacy::{not_cleared, silence};

/// The one rule under which every finding that could reveal someone's health is raised.
const CLEARED: &str = "watch.person";

/// A finding, with how it may be told to anyone: on a locked screen, on paper, or to another system.
pub(crate) struct Told {
    pub finding: Finding,
    pub rule: String,
    pub says: Vec<Phrase>,
    /// For someone who sees only their own.
    pub discreetly: Vec<Phrase>,
    pub is_about_health: bool,
}

impl Told {
    /// For someone who may read the evidence, and has not opened the finding.
    pub(crate) fn to_a_reader(&self, permit: &str) -> Vec<Phrase> {
        let says =
            if self.is_about_health { vec![not_cleared(&self.finding)] } else { self.finding.says.clone() };
        about(&Finding { says, ..self.finding.clone() }, permit)
    }
}

fn about(finding: &Finding, permit: &str) -> Vec<Phrase> {
    let named =
        |said: &Phrase| Phrase::new("watch.about").with("person", &finding.subject).with("what", said);
    finding
        .says
        .iter()
        .map(|said| if finding.subject == permit { said.clone() } else { named(said) })
        .collect()
}

impl Scene<'_> {
    /// Every finding that counts, worst first.
    pub(crate) fn told_to_anyone(&self) -> Vec<Told> {
        let (bundle, permit) = (self.world.bundle, &self.it.origin.subject);
        let counted = self.found().filter(|(task, _)| !task.is(Role::Analyzer, bundle));
        let told = counted.map(|(task, finding)| {
            let (is_about_health, finding) = (self.is_about_health(task, finding), &self.with_cause(finding));
            let discreetly = self.discreetly(task, finding);
            if !is_about_health && (task.spec.parent.is_none() || !task.may_know_health(bundle)) {
                return Told {
                    rule: finding.rule.clone(),
                    says: about(finding, permit),
                    discreetly,
                    finding: finding.clone(),
                    is_about_health,
                };
            }
            let said = match silence(finding) {
                Some(doubt) => doubt,
                None if finding.verdict == Verdict::Fail => {
                    Phrase::new("watch.notCleared").with("person", &finding.subject)
                }
                None => Phrase::new("watch.personUnjudged").with("person", &finding.subject),
            };
            Told {
                rule: CLEARED.to_owned(),
                says: vec![said],
                discreetly,
                finding: finding.clone(),
                is_about_health,
            }
        });
        told.collect()
    }

    /// What the agents that know nothing of anyone's health list under that name.
    fn reported(&self, name: &str) -> impl Iterator<Item = &Value> {
        let tasks = self.it.concluded().into_iter().flat_map(|(check, _)| self.it.tasks_of(check));
        let tasks = tasks.filter(|task| {
            !task.may_know_health(self.world.bundle) && !task.is(Role::Analyzer, self.world.bundle)
        });
        tasks.filter_map(move |task| task.result.as_ref()?.data.get(name)).flat_map(super::list)
    }

    /// What the agents have to tell the crew, as phrases.
    pub(crate) fn notices_for_the_job(&self) -> Vec<Value> {
        self.reported("notices").cloned().collect()
    }

    pub(crate) fn names(&self) -> BTreeMap<String, String> {
        self.speech.names.clone()
    }

    /// The conflicts that the latest check found, whichever moment it was of.
    pub(crate) fn conflicts(&self) -> Vec<String> {
        let conclusion = self.it.concluded().map(|(_, conclusion)| conclusion);
        let dispute =
            conclusion.and_then(|it| it.conflict.as_ref().or_else(|| it.terms.as_ref()?.conflict.as_ref()));
        dispute.into_iter().flat_map(Dispute::rules).cloned().collect()
    }

    pub(crate) fn offered(&self) -> Option<&Terms> {
        self.it.concluded()?.1.terms.as_ref()
    }

    /// The permit as the latest check read it.
    pub(crate) fn subject(&self) -> Option<&Value> {
        self.it.subject_of(self.shown_check()?)
    }

    /// The next moment at which time alone is known to change the verdict.
    pub(crate) fn next_deadline(&self) -> Option<Instant> {
        let gas = self.atmosphere(&[]).and_then(|atmosphere| atmosphere.fresh_until);
        let end = self.subject().and_then(|permit| super::instant(&permit["endsAt"]));
        let reported = self.reported("changesAt").filter_map(super::instant);
        gas.into_iter().chain(end).chain(reported).filter(|at| *at >= self.world.now).min()
    }
}
