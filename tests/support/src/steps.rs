//! Playing steps on the sample site, as a scenario would.

use std::path::Path;
use std::sync::Arc;

use aval_app::simulator::Simulator;
use aval_protocol::{ExecutionView, Language, Report};
use serde_json::{Value, json};

use crate::files::{NOW, SHIPPED, load, site};

/// Plays steps on the sample site, and fails if one of their expectations does.
pub fn play(steps: Value) -> Report {
    play_with(None, Language::English, steps)
}

pub fn play_with(bundle: Option<&Path>, language: Language, steps: Value) -> Report {
    let report = try_play(bundle, language, &steps);
    for (index, step) in report.steps.iter().enumerate() {
        let (before, this) = (&steps[index.saturating_sub(1)], &steps[index]);
        assert!(step.failures.is_empty(), "step {index}, {this}, after {before}: {:#?}", step.failures);
    }
    report
}

pub fn try_play(bundle: Option<&Path>, language: Language, steps: &Value) -> Report {
    let scenario = json!({ "site": site(), "now": NOW, "steps": steps }).to_string();
    simulator(bundle, language).play("steps".as_ref(), &|_| Ok(scenario.clone())).unwrap()
}

/// With the bundle in that folder, or the shipped one.
pub fn simulator(bundle: Option<&Path>, language: Language) -> Simulator {
    Simulator::new(bundle.map_or_else(|| Arc::clone(&SHIPPED), load), language)
}

pub fn edit(patch: Value) -> Value {
    json!({ "do": "edit", "patch": patch })
}

pub fn act(verb: &str, permit: &str, by: &str, expect: Value) -> Value {
    let mut step = json!({ "do": verb, "permit": permit, "by": by, "expect": expect });
    if matches!(verb, "reject" | "resolve") {
        step["reason"] = json!("As discussed");
    }
    step
}

pub fn state(state: &str) -> Value {
    json!({ "state": state })
}

pub fn fault(capability: &str, kind: &str, times: Option<u32>) -> Value {
    json!({ "do": "fault", "capability": capability, "kind": kind, "times": times })
}

pub fn ask(text: &str, expect: Value) -> Value {
    json!({ "do": "ask", "text": text, "by": "ana", "expect": expect })
}

pub fn last(steps: Value) -> ExecutionView {
    play(steps).steps.pop().unwrap().execution.unwrap()
}
