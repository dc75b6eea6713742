//! A rule agent's findings and data, once it has all that it asked for.

use serde_json::{Map, Value, json};

use super::Run;
use crate::bundle::{Requirement, Rule, UNREAD};
use crate::expr::Expr;
use crate::{EvidenceId, Finding, Phrase, ResultStatus, TaskResult, Verdict};

/// For each requirement and verdict. More would tell nobody anything, and could outgrow a result.
const MOST_SENTENCES: usize = 20;

impl Run<'_> {
    pub(super) fn result(mut self, subjects: Result<Vec<String>, Phrase>) -> TaskResult {
        let (agent, own) = (self.agent, &self.brief.subject);
        let mut findings = Vec::new();
        let moment = self.moment;
        let due = || agent.rules.iter().filter(move |rule| rule.at.include(moment));
        let each = || due().filter(|rule| rule.each);
        match subjects {
            Ok(subjects) => {
                for subject in &subjects {
                    self.bind(true, subject);
                    findings
                        .extend(each().filter_map(|rule| self.judge(rule, rule.applies.as_ref(), subject)));
                }
            }
            Err(doubt) => findings.extend(self.unjudged(each(), &doubt)),
        }
        for rule in due().filter(|rule| !rule.each) {
            self.scope.set("subject", &json!(own));
            match rule.subjects.as_ref().map_or(Ok(vec![own.clone()]), |expr| self.scope.eval(expr)) {
                Ok(subjects) => findings.extend(subjects.iter().filter_map(|subject| {
                    self.scope.set("subject", &json!(subject));
                    self.judge(rule, rule.applies.as_ref(), subject)
                })),
                Err(doubt) => findings.extend(self.unjudged([rule].into_iter(), &doubt)),
            }
        }
        self.scope.set("subject", &json!(own));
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

    /// As a validator: its own finding on another agent's, if it derives that rule.
    pub(super) fn derive(&mut self, theirs: &Finding) -> Option<Finding> {
        let rule = self.agent.rule(&theirs.rule).filter(|rule| !rule.require.is_empty())?;
        self.bind(rule.each, &theirs.subject);
        self.judge(rule, None, &theirs.subject)
    }

    /// A finding for each rule whose subjects cannot be told.
    fn unjudged<'r>(&self, rules: impl Iterator<Item = &'r Rule>, doubt: &Phrase) -> Vec<Finding> {
        let evidence = self.scope.take_touched();
        let finding = |rule: &Rule| Finding {
            rule: rule.id.clone(),
            subject: self.brief.subject.clone(),
            verdict: Verdict::Unknown,
            says: vec![doubt.clone()],
            evidence: evidence.clone(),
        };
        rules.map(finding).collect()
    }

    /// None if the rule does not apply.
    fn judge(&mut self, rule: &Rule, applies: Option<&Expr>, subject: &str) -> Option<Finding> {
        self.scope.take_touched();
        let mut faults = Vec::new();
        match self.holds(applies) {
            Ok(false) => return None,
            Ok(true) => rule.require.iter().for_each(|requirement| self.require(requirement, &mut faults)),
            Err(doubt) => faults.push((Verdict::Unknown, doubt)),
        }
        let mut evidence = self.scope.take_touched();
        if let Some(doubt) = self.unread(&evidence) {
            faults.retain(|(_, said)| !said.is_about_marker());
            faults.push((Verdict::Unknown, doubt));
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
        evidence.extend(self.scope.take_touched());
        evidence.sort_unstable();
        evidence.dedup();
        Some(Finding { rule: rule.id.clone(), subject: subject.to_owned(), verdict, says, evidence })
    }

    /// A row that could not be imported may be the one that forbids the work, so no rule passes beside one.
    fn unread(&self, evidence: &[EvidenceId]) -> Option<Phrase> {
        self.bundle.description.plain().filter(|kind| kind.is_made_up()).find_map(|kind| {
            let search = kind.capability("search");
            let own = self
                .brief
                .readings
                .iter()
                .filter(|it| it.capability.as_str() == search && evidence.contains(&it.id));
            let mut records = own.filter_map(|it| it.answer.data()?.as_array()).flatten();
            let (owner, _) = records.find_map(|it| it["id"].as_str()?.rsplit_once(UNREAD))?;
            Some(Phrase::new("doubt.unread").with("capability", &search).with("owner", owner))
        })
    }

    fn require(&mut self, requirement: &Requirement, faults: &mut Vec<(Verdict, Phrase)>) {
        let (Some(variable), Some(items)) = (&requirement.variable, &requirement.items) else {
            return faults.extend(self.fault(requirement));
        };
        match self.scope.items(items) {
            Ok(items) => {
                let (mut failed, mut doubted) = (0, 0);
                for item in items {
                    self.scope.set_item(variable, item);
                    let Some(fault) = self.fault(requirement) else { continue };
                    let count = if fault.0 == Verdict::Fail { &mut failed } else { &mut doubted };
                    *count += 1;
                    faults.extend((*count <= MOST_SENTENCES).then_some(fault));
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
