//! The invariants of docs/architecture.md, by number.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use aval_engine::{Authority, Delegation, Verdict, rule_agent_step};
use aval_protocol::Language;
use aval_test_support::rig::Rig;
use aval_test_support::team::{steps, team};
use aval_test_support::{NOW, act, edit, edited_bundle, play, play_with, site, state};
use aval_test_support::{files, root};
use chrono::TimeDelta;
use regex::Regex;
use serde_json::{Value, json};

/// It lists what the engine may use and not what it may not, since a list of the impure is never complete.
#[test]
fn i1_the_engine_can_reach_no_io_clock_or_randomness() {
    let engine = root().join("src-tauri/crates/engine");
    let manifest: toml::Table = std::fs::read_to_string(engine.join("Cargo.toml")).unwrap().parse().unwrap();
    let libraries = "cedar-policy cel chrono chrono-tz ed25519-dalek hex jsonschema miette petgraph regex schemars \
        serde serde_json serde_json_canonicalizer sha2 stacker strsim thiserror toml ts-rs unicode-normalization";
    for library in manifest["dependencies"].as_table().unwrap().keys() {
        assert!(
            libraries.split(' ').any(|pure| pure == library),
            "if {library} is pure, add it to this list"
        );
    }
    let pure = Regex::new(r"\bstd::(any|borrow|cell|cmp|collections|fmt|iter|mem|num|ops|slice|str|sync)\b")
        .unwrap();
    let impure =
        Regex::new(r"\b(std|Hash(Map|Set)|hash_map)\b|::(now|today)\b|\b(e?print(ln)?|dbg)!").unwrap();
    let sources: Vec<_> = files(engine.join("src")).collect();
    assert!(sources.len() > 10);
    for file in sources {
        let text = std::fs::read_to_string(&file).unwrap();
        assert_eq!(
            impure.find(&pure.replace_all(&text, "")).map(|found| found.as_str()),
            None,
            "{}",
            file.display()
        );
    }
}

/// Each hash map of a library is seeded afresh, so its order differs from run to run unless the engine sorts it.
#[tokio::test(start_paused = true)]
async fn i1_the_same_inputs_give_the_same_journal() {
    let map = "{'a': 1, 'b': 2, 'c': 3, 'd': 4, 'e': 5, 'f': 6, 'g': 7, 'h': 8}";
    let bundle = team(
        &[("a", "input = { type = \"object\" }")],
        &format!("{}input = \"{map}\"\n", steps(&["a"])),
        &[],
    );
    let mut journals = BTreeSet::new();
    for _ in 0..3 {
        let rig = Rig::on(bundle.path(), rule_agent_step).await;
        rig.check("WP-1002").await;
        journals.insert(json!(rig.events("WP-1002").await).to_string());
    }
    assert_eq!(journals.len(), 1);
    assert!(journals.iter().all(|journal| journal.contains("\"h\":8")));
}

/// That no other code can make a `Grant` is a `compile_fail` test on the type.
#[test]
fn i3_a_policy_that_fails_to_evaluate_denies() {
    let overflow = "forbid (principal is Agent, action == Action::\"call\", resource) when { 9223372036854775807 + 1 < 0 };";
    let bundle = edited_bundle(&[("policy/broken.cedar", "", overflow)]);
    let report = play_with(
        Some(bundle.path()),
        Language::English,
        json!([act("check", "WP-1004", "ana", state("BLOCKED"))]),
    );
    let view = report.steps[0].execution.as_ref().unwrap();
    assert!(view.evidence.iter().filter(|call| call.read_by.is_some()).all(|call| call.source.is_none()));
    assert!(view.findings.iter().all(|finding| finding.verdict != Verdict::Pass));
}

fn authority(agents: &[&str], capabilities: &[&str], resources: &[&str]) -> Authority {
    Authority {
        agents: agents.iter().map(|id| (*id).into()).collect(),
        capabilities: capabilities.iter().map(|id| (*id).into()).collect(),
        resources: resources.iter().map(|id| (*id).into()).collect(),
    }
}

fn subsets<'a>(all: &[&'a str]) -> Vec<Vec<&'a str>> {
    let chosen =
        |bits: usize| (0..all.len()).filter(|index| bits >> index & 1 == 1).map(|index| all[index]).collect();
    (0..1 << all.len()).map(chosen).collect()
}

/// Every pair of what is held and what is asked for. Refusing all would narrow too, so what fits must be granted.
#[test]
fn i4_delegation_only_narrows() {
    let mut all = Vec::new();
    for agents in subsets(&["a", "b"]) {
        for capabilities in subsets(&["x", "y"]) {
            all.extend(
                subsets(&["e", "e:1", "e:2", "p:1"]).iter().map(|it| authority(&agents, &capabilities, it)),
            );
        }
    }
    let (expires_at, mut granted) = (NOW.parse().unwrap(), 0);
    for (held, asked) in all.iter().flat_map(|held| all.iter().map(move |asked| (held, asked))) {
        let within = |it: &String| {
            held.resources.contains(it) || (it.starts_with("e:") && held.resources.contains("e"))
        };
        let fits = held.agents.contains("a")
            && asked.agents.is_subset(&held.agents)
            && asked.capabilities.is_subset(&held.capabilities)
            && asked.resources.iter().all(within);
        for (depth, later_seconds) in [(2, None), (1, Some(-1)), (1, Some(1)), (0, None)] {
            let until = later_seconds.map(|seconds| expires_at + TimeDelta::seconds(seconds));
            let parent = Delegation { authority: held.clone(), depth, expires_at };
            let due = (fits && depth > 0 && later_seconds != Some(1)).then(|| Delegation {
                authority: asked.clone(),
                depth: depth - 1,
                expires_at: until.unwrap_or(expires_at),
            });
            granted += usize::from(due.is_some());
            assert_eq!(parent.narrow(&"a".into(), asked.clone(), until).ok(), due, "{parent:?} to {asked:?}");
        }
    }
    assert!(granted > 1000);
}

#[tokio::test(start_paused = true)]
async fn i6_an_agent_sees_only_what_it_declares_and_nothing_else_is_stored() {
    let seen = Arc::new(Mutex::new(BTreeSet::new()));
    let record = Arc::clone(&seen);
    let rig = Rig::with_agents(move |bundle, brief| {
        let text = format!("{brief:?}");
        let words = ["PRIVATE-", "fitFor\"", "Ávila", "Inspeção", "\"lel\"", "verdict"]
            .into_iter()
            .filter(|word| text.contains(word));
        record
            .lock()
            .unwrap()
            .extend(words.map(|word| format!("{} {}", brief.task.name(), word.trim_matches('"'))));
        rule_agent_step(bundle, brief)
    })
    .await;
    rig.check("WP-1002").await;
    let expected = [
        "decision fitFor",
        "decision verdict",
        "employee fitFor",
        "employee Ávila",
        "plant Inspeção",
        "plant lel",
        "risk Inspeção",
        "risk lel",
        "validator Inspeção",
        "validator lel",
    ];
    assert_eq!(Vec::from_iter(seen.lock().unwrap().clone()), expected);
    let journal = json!(rig.events("WP-1002").await).to_string();
    assert!(journal.contains("Ávila") && !journal.contains("PRIVATE-") && !journal.contains("\"employer\""));
}

#[test]
fn i7_missing_or_unreadable_data_never_passes() {
    let needed = [
        (
            "permits",
            "WP-1002",
            "version status work areaId assetIds isolationPoints gasPoints startsAt endsAt crew",
        ),
        ("employees", "EMP-103", "status absences"),
        ("exams", "ASO-103", "employeeId date result fitFor"),
        ("trainings", "T-5", "employeeId course completedOn hours kind"),
        ("riskAnalyses", "AR-1002", "permitId status residualRisk rescuePlan"),
        ("gasTests", "G-1", "permitId point at o2 lel h2s co bumpTestedOn"),
        ("isolations", "I-1", "permitId point state appliedBy verifiedBy"),
        ("areas", "A-PUMPS", "alarm"),
    ];
    let (site, mut steps) = (site(), Vec::new());
    for (kind, id, fields) in needed {
        for field in fields.split(' ') {
            let set = |value: &Value| edit(json!({ kind: { id: { field: value } } }));
            for spoilt in [json!(null), json!(" "), json!([{ "x": 1 }])] {
                steps.extend([set(&spoilt), act("check", "WP-1002", "ana", state("BLOCKED"))]);
            }
            steps.push(set(&site[kind][id][field]));
        }
    }
    steps.push(act("check", "WP-1002", "ana", state("WAITING_APPROVAL")));
    play(json!(steps));
}

#[test]
fn i8_any_change_to_what_a_vote_binds_voids_it() {
    let permit = |fields: Value| json!({ "permits": { "WP-1002": fields } });
    for change in [
        permit(json!({ "title": "Another job" })),
        permit(json!({ "description": "And photograph it" })),
        permit(json!({ "version": 2 })),
        permit(json!({ "endsAt": "2026-09-10T18:00:00-03:00" })),
        permit(json!({ "isolationPoints": ["TQ-12-OUT", "TQ-12-IN"] })),
        json!({ "riskAnalyses": { "AR-1002": { "residualRisk": "MEDIUM" } } }),
    ] {
        let report = play(json!([
            act("check", "WP-1002", "ana", json!({})),
            act("approve", "WP-1002", "ana", json!({})),
            act("approve", "WP-1002", "ana", json!({ "refused": "ALREADY_VOTED" })),
            edit(change),
            act(
                "approve",
                "WP-1002",
                "bruno",
                json!({ "state": "WAITING_APPROVAL", "approvedBy": [], "releases": 0 })
            ),
            act("check", "WP-1002", "ana", json!({})),
        ]));
        let views: Vec<_> = [0, 4, 5].map(|index| report.steps[index].execution.as_ref().unwrap()).into();
        assert_eq!(views.iter().map(|view| &view.binding).collect::<BTreeSet<_>>().len(), 3);
        assert_eq!(views[1].voided.as_ref().unwrap().changes.len(), 1);
    }
}

#[test]
fn i8_a_vote_binds_its_execution_and_its_round() {
    let check = act("check", "WP-1002", "bruno", json!({}));
    let report = play(json!([
        check,
        check,
        act("approve", "WP-1002", "ana", json!({})),
        // Her vote is void, and a new round opens on the same permit.
        edit(json!({ "users": { "ana": { "roles": ["officer"] } } })),
        act("approve", "WP-1002", "bruno", json!({ "approvedBy": [] })),
    ]));
    let [first, second, reopened] =
        [0, 1, 4].map(|step| &report.steps[step].execution.as_ref().unwrap().binding);
    assert!(first != second && second != reopened);
}
