//! The invariants of docs/architecture.md, by number.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use aval_engine::{Authority, Delegation, Verdict, rule_agent_step};
use aval_protocol::Language;
use aval_test_support::rig::Rig;
use aval_test_support::{NOW, act, edit, edited_bundle, play, play_with, site, state};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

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

fn authority() -> impl Strategy<Value = Authority> {
    let some = |all: &'static [&'static str]| proptest::sample::subsequence(all, 0..=all.len());
    (some(&["a", "b"]), some(&["x", "y"]), some(&["e", "e:1", "e:2", "p:1"])).prop_map(
        |(agents, capabilities, resources)| Authority {
            agents: agents.into_iter().map(Into::into).collect(),
            capabilities: capabilities.into_iter().map(Into::into).collect(),
            resources: resources.into_iter().map(Into::into).collect(),
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn i4_delegation_only_narrows(root in authority(), depth in 0..3_u32, asked in proptest::collection::vec((authority(), -2..2_i64), 8)) {
        let mut held = Delegation { authority: root, depth, expires_at: NOW.parse().unwrap() };
        for (authority, later) in asked {
            let Ok(child) = held.narrow(&"a".into(), authority, Some(held.expires_at + chrono::TimeDelta::seconds(later))) else { continue };
            prop_assert!(child.depth < held.depth && child.expires_at <= held.expires_at);
            prop_assert!(child.authority.agents.is_subset(&held.authority.agents) && held.authority.agents.contains("a"));
            prop_assert!(child.authority.capabilities.is_subset(&held.authority.capabilities));
            prop_assert!(["e", "e:1", "e:2", "e:3", "p", "p:1"].iter().all(|r| !child.authority.reaches(r) || held.authority.reaches(r)));
            held = child;
        }
    }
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
        "decision lel",
        "decision verdict",
        "employee fitFor",
        "employee Ávila",
        "risk lel",
        "validator lel",
    ];
    assert_eq!(Vec::from_iter(seen.lock().unwrap().clone()), expected);
    let journal = json!(rig.events("WP-1002").await).to_string();
    assert!(journal.contains("Ávila") && !journal.contains("PRIVATE-") && !journal.contains("\"testedBy\""));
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
        permit(json!({ "description": "And weld" })),
        permit(json!({ "version": 2 })),
        permit(json!({ "endsAt": "2026-09-10T18:00:00-03:00" })),
        permit(json!({ "isolationPoints": ["TQ-12-IN"] })),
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
