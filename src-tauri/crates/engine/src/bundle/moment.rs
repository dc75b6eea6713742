//! The moments at which a subject is judged. Each runs the same plan, with the steps and rules that list it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bundle, Plan, Requirement};
use crate::{Finding, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Moment {
    Release,
    Acceptance,
    Entry,
    InForce,
}

impl Moment {
    pub(super) const AFTER_RELEASE: [Self; 3] = [Self::Acceptance, Self::Entry, Self::InForce];
}

/// When a rule or a step applies. By default, always.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Moments(pub(super) Option<BTreeSet<Moment>>);

impl Moments {
    /// A question has no moment, and is judged as a release would be.
    pub fn include(&self, moment: Option<Moment>) -> bool {
        self.0.as_ref().is_none_or(|listed| listed.contains(&moment.unwrap_or(Moment::Release)))
    }
}

/// What follows when a requirement fails while its subject is in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum InForce {
    Alert,
    /// For a record that is merely lacking: it suspends only what was released under this requirement.
    AlertIfNew,
    #[default]
    Suspend,
}

impl Plan {
    /// The plan as it runs after the release: it only answers, and nobody can ask for it in words.
    pub(super) fn at(mut self, moment: Moment, id: String) -> Self {
        self.steps.retain(|step| step.at.include(Some(moment)));
        self.slots.clear();
        self.domains.clear();
        self.moments.clear();
        Self { id, moment: Some(moment), mutation: None, ..self }
    }

    /// Whether the plan judges something that has already been released.
    pub fn follows_release(&self) -> bool {
        self.moment.is_some_and(|moment| moment != Moment::Release)
    }
}

impl Bundle {
    /// The id under which `plan` runs at that moment.
    pub fn plan_at<'a>(&'a self, plan: &'a str, moment: Moment) -> Option<&'a str> {
        match moment {
            Moment::Release => Some(plan),
            later => self.plans.get(plan)?.moments.get(&later).map(String::as_str),
        }
    }

    /// What follows from a finding in force, with the codes of the sentences that say so. A failure that
    /// no requirement accounts for, such as a remote agent's, suspends.
    pub fn consequence<'a>(&self, finding: &'a Finding) -> (InForce, Vec<&'a str>) {
        if finding.verdict != Verdict::Fail {
            return (InForce::Alert, Vec::new());
        }
        let of_sentence = |code: &'a str| match code {
            "rule.fails" | "remote.says" => Some((InForce::Suspend, code)),
            _ => Some((self.saying(&finding.rule, code).map(|it| it.in_force).max()?, code)),
        };
        let all: Vec<_> = finding.says.iter().filter_map(|said| of_sentence(&said.code)).collect();
        let worst = all.iter().map(|(consequence, _)| *consequence).max().unwrap_or_default();
        (worst, all.into_iter().filter(|(own, _)| *own == worst).map(|(_, code)| code).collect())
    }

    /// The requirements of that rule which can fail with that sentence.
    pub fn saying<'a>(&'a self, rule: &'a str, code: &'a str) -> impl Iterator<Item = &'a Requirement> {
        self.agents.values().flat_map(move |agent| {
            let says = move |it: &&Requirement| {
                it.otherwise.as_ref().is_some_and(|expr| expr.names(&agent.library).phrases.contains(code))
            };
            agent.rule(rule).into_iter().flat_map(|rule| &rule.require).filter(says)
        })
    }
}
