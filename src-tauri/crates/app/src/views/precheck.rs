//! The outcome of a preview, and where each finding can be fixed.

use std::collections::BTreeSet;

use aval_engine::bundle::Description;
use aval_engine::{Finding, Phrase, Verdict};
use aval_protocol::{Clearance, FindingView, Mend, Precheck};
use serde_json::Value;

use super::{Scene, list, text};

fn form_for(description: &Description, key: &str) -> Option<Mend> {
    let (form, _) = description.vocabulary.mend.iter().find(|(_, keys)| keys.iter().any(|own| own == key))?;
    Some(Mend { form: form.clone(), course: None })
}

pub(crate) fn fix_by_rule(description: &Description, rule: &str) -> Option<Mend> {
    if let Some(course) =
        description.vocabulary.courses.iter().find(|course| course.rule.as_deref() == Some(rule))
    {
        return Some(Mend { form: "training".to_owned(), course: Some(course.id.clone()) });
    }
    let start = rule.split('.').next()?;
    (form_for(description, rule).or_else(|| form_for(description, start)))
        .or_else(|| description.has_form(start).then(|| Mend { form: start.to_owned(), course: None }))
}

/// Where a finding can be fixed. None if it passes, or if a source did not answer, which no form can fix.
pub(super) fn fix(description: &Description, finding: &Finding) -> Option<Mend> {
    let mut codes = finding.says.iter().map(|said| said.code.as_str());
    if finding.passes() || codes.clone().any(|code| ["doubt.source", "doubt.unasked"].contains(&code)) {
        return None;
    }
    codes.find_map(|code| form_for(description, code)).or_else(|| fix_by_rule(description, &finding.rule))
}

impl Scene<'_> {
    /// The findings of the latest check that ended, worst first.
    pub(crate) fn raw_findings(&self) -> Vec<Finding> {
        self.found().map(|(_, finding)| finding.clone()).collect()
    }

    /// What the policies would be told about the execution's subject.
    pub(crate) fn facts(&self) -> Value {
        self.it.facts(self.world)
    }

    /// The findings that do not pass, as sentences with no repeats.
    pub(crate) fn what_is_wrong(&self) -> String {
        let findings = self.listed_findings();
        let wrong: Vec<_> = once_each(findings.iter().filter(|it| it.verdict != Verdict::Pass).cloned());
        let said: Vec<_> = wrong
            .into_iter()
            .map(|it| match it.subject_name {
                Some(name) if !it.message.contains(&name) => format!("{name}: {}", it.message),
                _ => it.message,
            })
            .collect();
        if said.is_empty() { self.standing(&findings).summary } else { said.join(" ") }
    }

    /// A clash with one of the permits in `over_by_then` only waits for the day.
    pub(crate) fn precheck(&self, over_by_then: &BTreeSet<String>, is_discreet: bool) -> Precheck {
        let permit = self.shown_check().and_then(|check| self.it.subject_of(check));
        let all: Vec<_> = self
            .found()
            .zip(self.listed_findings())
            .map(|((task, it), view)| {
                (it, if is_discreet { self.discreet_view(task, it, view) } else { view })
            })
            .filter(|(_, view)| !view.inference)
            .collect();
        let mut crew: Vec<Clearance> = Vec::new();
        for id in permit
            .into_iter()
            .flat_map(|permit| list(&permit["crew"]))
            .filter_map(|member| text(&member["employeeId"]))
        {
            let own = || all.iter().map(|(_, view)| view).filter(|view| view.subject == id);
            let clearance = Clearance {
                name: self.speech.names.get(&id).cloned(),
                verdict: own().map(|view| view.verdict).max().unwrap_or(Verdict::Unknown),
                problems: once_each(own().filter(|view| view.verdict != Verdict::Pass).cloned()),
                employee_id: id,
            };
            crew.extend(
                Some(clearance).filter(|new| crew.iter().all(|old| old.employee_id != new.employee_id)),
            );
        }
        let vocabulary = &self.world.bundle.description.vocabulary;
        let rest =
            all.iter().filter(|(it, _)| !it.passes() && crew.iter().all(|one| one.employee_id != it.subject));
        let (due, problems): (Vec<_>, Vec<_>) = rest.partition(|(it, _)| {
            let is_over = |said: &Phrase| {
                said.args.get("permit").and_then(text).is_some_and(|id| over_by_then.contains(&id))
            };
            let is_due = |said| vocabulary.clash_rules.contains(&it.rule) && is_over(said);
            !it.says.is_empty()
                && it.says.iter().all(|said| vocabulary.due.contains(&said.code) || is_due(said))
        });
        let [due, problems] =
            [due, problems].map(|found| once_each(found.into_iter().map(|(_, view)| view.clone())));
        let judged = if all.is_empty() { Verdict::Unknown } else { Verdict::Pass };
        let verdicts = crew.iter().map(|one| one.verdict).chain(problems.iter().map(|view| view.verdict));
        Precheck { verdict: verdicts.fold(judged, Ord::max), crew, problems, due }
    }
}

/// Drops findings whose message is a repeat: one missing gas test fails five rules in the same words.
fn once_each(findings: impl Iterator<Item = FindingView>) -> Vec<FindingView> {
    let mut said = BTreeSet::new();
    findings
        .filter(|finding| {
            said.insert((finding.health.then(|| finding.subject.clone()), finding.message.clone()))
        })
        .collect()
}
