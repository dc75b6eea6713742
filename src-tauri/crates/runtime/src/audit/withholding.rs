//! Deciding a check again for someone who may not read health data. They choose the rules, so no rule is shown any. A
//! verdict that is then in doubt is taken from the record.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use aval_engine::bundle::Capability;
use aval_engine::execution::Check;
use aval_engine::{
    Brief, Bundle, EvidenceId, Execution, Fields, Finding, Phrase, ResultStatus, TaskResult, Verdict,
};
use serde_json::{Value, json};

/// Each as its rule and its subject.
pub(super) type Findings = BTreeSet<(String, String)>;

#[derive(Default)]
pub(super) struct Withholding {
    /// Whether a list of health data is given as empty, and not as unreadable.
    empties_lists: bool,
    /// These pass when they are in doubt, whatever was recorded.
    passing: Findings,
    /// The calls whose answers lack something.
    calls: Mutex<BTreeSet<EvidenceId>>,
    pub kept_rules: Mutex<BTreeSet<String>>,
}

impl Withholding {
    pub(super) fn with_empty_lists() -> Self {
        Self { empties_lists: true, ..Self::default() }
    }

    pub(super) fn passing(passing: Findings) -> Self {
        Self { passing, ..Self::default() }
    }

    /// Screens recorded data without its health data, which is unreadable in the answer whether there was any or not.
    /// `pinned` is the capability as the check had it, since a draft could call anything harmless.
    pub(super) fn screen(
        &self,
        (id, pinned, fields): (EvidenceId, &Capability, &Fields),
        mut data: Value,
        screen: impl FnOnce(Value) -> Option<Value>,
    ) -> Option<Value> {
        let health: Vec<_> = pinned.health_among(fields).collect();
        if pinned.is_of_health() || !health.is_empty() {
            self.calls.lock().unwrap_or_else(PoisonError::into_inner).insert(id);
        }
        if pinned.is_of_health() {
            return Some(if data.is_array() {
                json!([{ "id": "withheld" }])
            } else {
                json!({ "id": "withheld" })
            });
        }
        fn records(data: &mut Value) -> impl Iterator<Item = &mut serde_json::Map<String, Value>> {
            let all = if let Value::Array(all) = data { &mut all[..] } else { std::slice::from_mut(data) };
            all.iter_mut().filter_map(Value::as_object_mut)
        }
        records(&mut data).for_each(|record| record.retain(|name, _| !health.contains(&name.as_str())));
        let mut data = screen(data)?;
        let blank = if self.empties_lists { json!([]) } else { Value::Null };
        records(&mut data)
            .for_each(|it| it.extend(health.iter().map(|name| ((*name).to_owned(), blank.clone()))));
        Some(data)
    }

    /// A finding that the check did not have is left out, as if its rule did not apply.
    pub(super) fn amend(
        &self,
        (it, check, bundle): (&Execution, &Check, &Bundle),
        brief: &Brief,
        result: &mut TaskResult,
    ) {
        let calls = self.calls.lock().unwrap_or_else(PoisonError::into_inner);
        let hears = bundle.agents.get(&brief.agent).is_some_and(|agent| !agent.asks.is_empty());
        let own = it.tasks_of(check).filter(|task| task.spec.agent == brief.agent);
        let recorded: Vec<&Finding> = own.flat_map(|task| &task.result).flat_map(|it| &it.findings).collect();
        result.findings.retain_mut(|found| {
            if found.verdict != Verdict::Unknown
                || !(hears || found.evidence.iter().any(|id| calls.contains(id)))
            {
                return true;
            }
            if self.passing.contains(&(found.rule.clone(), found.subject.clone())) {
                (found.verdict, found.says) = (Verdict::Pass, vec![Phrase::new("compare.passes")]);
                return true;
            }
            self.kept_rules.lock().unwrap_or_else(PoisonError::into_inner).insert(found.rule.clone());
            let then = recorded.iter().find(|then| then.rule == found.rule && then.subject == found.subject);
            then.map(|then| (found.verdict, found.says) = (then.verdict, vec![Phrase::new("compare.kept")]))
                .is_some()
        });
        if result.status == ResultStatus::Uncertain
            && result.findings.iter().all(|it| it.verdict != Verdict::Unknown)
        {
            result.status = ResultStatus::Success;
        }
    }
}
