//! What a check comes to apart from a decision: a question's answer, and any consensus among agents.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bundle::{Answering, Consensus, Method};
use crate::expr::Scope;
use crate::{Finding, Phrase, TaskResult, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub verdict: Verdict,
    pub says: Phrase,
    /// Each subject with the worst verdict of its findings, or the opposite if that was asked. One with no finding is unknown.
    #[serde(rename = "sealed", deserialize_with = "crate::flaw::or_withheld")]
    pub about: Vec<(String, Verdict)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub id: String,
    /// Null unless one value has more than half of all the weight, absent voters' included.
    pub value: Value,
    pub weight: u64,
    pub total: u64,
}

impl Answering {
    pub(super) fn reply(&self, scope: &mut Scope<'_>, findings: &[&Finding]) -> Result<Reply, Phrase> {
        let mut worst = BTreeMap::new();
        for finding in findings {
            worst
                .entry(&finding.subject)
                .and_modify(|verdict| *verdict = finding.verdict.max(*verdict))
                .or_insert(finding.verdict);
        }
        let subjects: Vec<String> = scope.eval(&self.about)?;
        let mut about: Vec<_> = subjects
            .into_iter()
            .map(|id| (id.clone(), worst.get(&id).copied().unwrap_or(Verdict::Unknown)))
            .collect();
        sort_into(scope, &about);
        let says = scope.eval(&self.says)?;
        if self.opposite.as_ref().map_or(Ok(false), |it| scope.eval(it))? {
            about.iter_mut().for_each(|(_, verdict)| *verdict = verdict.opposite());
            sort_into(scope, &about);
        }
        Ok(Reply { verdict: scope.eval(&self.verdict)?, says, about })
    }
}

fn sort_into(scope: &mut Scope<'_>, about: &[(String, Verdict)]) {
    for (name, wanted) in
        [("passed", Verdict::Pass), ("failed", Verdict::Fail), ("unknown", Verdict::Unknown)]
    {
        let own = about.iter().filter(|(_, verdict)| *verdict == wanted);
        scope.set(name, &own.map(|(id, _)| json!(id)).collect());
    }
}

impl Consensus {
    /// Counts the agents' votes. The weights come from the bundle, so nothing that an agent returns can change one.
    pub(super) fn count(&self, results: &BTreeMap<&str, &TaskResult>) -> Agreement {
        let weights: Vec<_> = match &self.method {
            Method::Weighted(weights) => {
                weights.iter().map(|(step, weight)| (step, u64::from(*weight))).collect()
            }
            Method::Majority(steps) => steps.iter().map(|step| (step, 1)).collect(),
        };
        let vote = |step: &String| results.get(step.as_str()).and_then(|result| result.data.get(&self.field));
        let behind = |value: &Value| {
            weights
                .iter()
                .filter(|(step, _)| vote(step) == Some(value))
                .map(|(_, weight)| weight)
                .sum::<u64>()
        };
        let total = weights.iter().map(|(_, weight)| weight).sum();
        let winner =
            weights.iter().filter_map(|(step, _)| vote(step)).find(|value| behind(value) * 2 > total);
        Agreement { id: self.id.clone(), value: json!(winner), weight: winner.map_or(0, behind), total }
    }
}
