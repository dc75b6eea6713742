//! How a plan runs after its release, and what follows from what it then finds.

use super::{Bundle, InForce, Moment, Plan, Requirement};
use crate::{Finding, Verdict};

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
