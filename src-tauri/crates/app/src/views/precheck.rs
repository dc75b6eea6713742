//! The outcome of a preview, and where each finding can be fixed.

use aval_engine::{Finding, Verdict};
use aval_protocol::{Clearance, FindingView, Mend, Precheck};
use serde_json::Value;

use super::{Scene, list, text};

/// The codes of findings that only wait for the day of the work, and are shown as due and not as problems.
const DUE: [&str; 4] = ["gas.none", "gas.untested", "gas.stale", "permit.early"];
/// The codes of findings that are fixed in the permit itself, whichever rule gives them.
const IN_THE_PERMIT: [&str; 6] = [
    "isolation.unexplained",
    "gas.noPoints",
    "isolation.noPoints",
    "simops.itself",
    "asset.unnamed",
    "crew.notOnFile",
];

pub(crate) fn fix_by_rule(rule: &str) -> Option<Mend> {
    let course = |course: &str| Mend::Training { course: course.to_owned() };
    Some(match (rule.split('.').next()?, rule) {
        (_, "training.height") => course("NR-35"),
        (_, "training.confinedSpace") => course("NR-33"),
        (_, "training.entrySupervisor") => course("NR-33-SUPERVISOR"),
        (_, "training.electrical") => course("NR-10"),
        (_, "training.fireWatch") => course("FIRE"),
        (_, "crew.active" | "crew.authorised") => Mend::Employee,
        ("simops" | "asset", _) | (_, "crew.free" | "gas.nearby") => Mend::Board,
        ("permit", _) | (_, "crew.roles") => Mend::Permit,
        (_, "field.people") => Mend::Employee,
        ("exam", _) => Mend::Exam,
        ("risk" | "rescue", _) => Mend::RiskAnalysis,
        ("gas", _) => Mend::GasTest,
        ("isolation", _) => Mend::Isolation,
        ("area", _) => Mend::Area,
        _ => return None,
    })
}

/// Where a finding can be fixed. None if it passes, or if a source did not answer, which no form can fix.
pub(super) fn fix(finding: &Finding) -> Option<Mend> {
    let says = |codes: &[&str]| finding.says.iter().any(|said| codes.contains(&said.code.as_str()));
    if finding.passes() || says(&["doubt.source", "doubt.unasked"]) {
        None
    } else if says(&IN_THE_PERMIT) {
        Some(Mend::Permit)
    } else {
        fix_by_rule(&finding.rule)
    }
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
        let findings = self.findings();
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

    pub(crate) fn precheck(&self) -> Precheck {
        let permit = self.shown_check().and_then(|check| self.it.subject_of(check));
        let all: Vec<_> = self
            .found()
            .map(|(_, finding)| finding)
            .zip(self.findings())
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
        let rest =
            all.iter().filter(|(it, _)| !it.passes() && crew.iter().all(|one| one.employee_id != it.subject));
        let (due, problems): (Vec<_>, Vec<_>) = rest.partition(|(it, _)| {
            !it.says.is_empty() && it.says.iter().all(|said| DUE.contains(&said.code.as_str()))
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
    let mut said = std::collections::BTreeSet::new();
    findings.filter(|finding| said.insert(finding.message.clone())).collect()
}
