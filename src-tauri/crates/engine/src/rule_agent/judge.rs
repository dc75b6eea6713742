//! A rule agent's findings and data, once it has all that it asked for.

use serde_json::{Map, Value, json};

use super::Run;
use crate::bundle::{Requirement, Rule};
use crate::expr::Expr;
use crate::{Finding, Phrase, ResultStatus, TaskResult, Verdict};

impl Run<'_> {
    pub(super) fn result(mut self, subjects: Result<Vec<String>, Phrase>) -> TaskResult {
        let (agent, own) = (self.agent, &self.brief.subject);
        let mut findings = Vec::new();
        let each = || agent.rules.iter().filter(|rule| rule.each);
        match subjects {
            Ok(subjects) => {
                for subject in &subjects {
                    self.bind(true, subject);
                    findings.extend(each().filter_map(|rule| self.judge(rule, subject)));
                }
            }
            Err(doubt) => {
                let evidence = self.scope.take_touched();
                findings.extend(each().map(|rule| Finding {
                    rule: rule.id.clone(),
                    subject: own.clone(),
                    verdict: Verdict::Unknown,
                    says: vec![doubt.clone()],
                    evidence: evidence.clone(),
                }));
            }
        }
        self.scope.set("subject", &json!(own));
        findings
            .extend(agent.rules.iter().filter(|rule| !rule.each).filter_map(|rule| self.judge(rule, own)));
        let known = |(name, expr): (&String, &Expr)| {
            Some((name.clone(), self.scope.eval::<Value>(expr).ok().filter(|value| !value.is_null())?))
        };
        let data: Map<_, _> = agent.data.iter().filter_map(known).collect();
        let unsure = findings.iter().any(|finding| finding.verdict == Verdict::Unknown);
        TaskResult {
            status: if unsure { ResultStatus::Uncertain } else { ResultStatus::Success },
            findings,
            data,
        }
    }

    /// None if the rule does not apply.
    fn judge(&mut self, rule: &Rule, subject: &str) -> Option<Finding> {
        self.scope.take_touched();
        let mut faults = Vec::new();
        match self.holds(rule.applies.as_ref()) {
            Ok(false) => return None,
            Ok(true) => rule.require.iter().for_each(|requirement| self.require(requirement, &mut faults)),
            Err(doubt) => faults.push((Verdict::Unknown, doubt)),
        }
        faults.sort_by_key(|(verdict, _)| std::cmp::Reverse(*verdict));
        let verdict = faults.first().map_or(Verdict::Pass, |(verdict, _)| *verdict);
        let mut says = Vec::new();
        for (_, phrase) in faults {
            if !says.contains(&phrase) {
                says.push(phrase);
            }
        }
        if verdict == Verdict::Pass {
            says.push(self.phrase(rule.pass.as_ref(), "rule.passes"));
        }
        Some(Finding {
            rule: rule.id.clone(),
            subject: subject.to_owned(),
            verdict,
            says,
            evidence: self.scope.take_touched(),
        })
    }

    fn require(&mut self, requirement: &Requirement, faults: &mut Vec<(Verdict, Phrase)>) {
        let (Some(variable), Some(items)) = (&requirement.variable, &requirement.items) else {
            return faults.extend(self.fault(requirement));
        };
        match self.scope.items(items) {
            Ok(items) => {
                for item in items {
                    self.scope.set_item(variable, item);
                    faults.extend(self.fault(requirement));
                }
            }
            Err(doubt) => faults.push((Verdict::Unknown, doubt)),
        }
    }

    /// The verdict and its reason, unless `!when || that` holds in three-valued logic.
    fn fault(&self, requirement: &Requirement) -> Option<(Verdict, Phrase)> {
        let when = self.holds(requirement.when.as_ref());
        if when == Ok(false) {
            return None;
        }
        match (when, self.scope.eval(&requirement.that)) {
            (_, Ok(true)) => None,
            (Ok(_), Ok(false)) => {
                Some((Verdict::Fail, self.phrase(requirement.otherwise.as_ref(), "rule.fails")))
            }
            (Err(doubt), _) | (_, Err(doubt)) => Some((Verdict::Unknown, doubt)),
        }
    }

    /// The verdict stands even if its sentence cannot be worked out.
    fn phrase(&self, expr: Option<&Expr>, plain: &str) -> Phrase {
        expr.and_then(|expr| self.scope.eval(expr).ok()).unwrap_or_else(|| Phrase::new(plain))
    }
}
