//! Who may do what, and when signatures stop counting.

use aval_test_support::{act, edit, play, state};
use serde_json::json;

#[test]
fn what_each_role_may_do() {
    let mut table = String::new();
    for role in ["officer", "approver", "auditor", "developer", "admin"] {
        let holder =
            edit(json!({ "users": { "rui": { "name": "Rui", "roles": [role], "employeeId": "EMP-108" } } }));
        for verb in ["check", "cancel", "approve", "reject", "resolve"] {
            let risk = if verb == "resolve" { "HIGH" } else { "LOW" };
            let analysis = edit(json!({ "riskAnalyses": { "AR-1004": { "residualRisk": risk } } }));
            let steps = json!([
                holder,
                analysis,
                act("check", "WP-1004", "ana", json!({})),
                act(verb, "WP-1004", "rui", json!({}))
            ]);
            let last =
                aval_test_support::try_play(None, aval_protocol::Language::English, &steps).steps.remove(3);
            let outcome = last.refused.map_or(json!(last.execution.unwrap().state), |code| json!(code));
            table += &format!("{role:10}{verb:8}{}\n", outcome.as_str().unwrap());
        }
    }
    insta::assert_snapshot!(table);
}

#[test]
fn a_voter_who_loses_standing_voids_the_round() {
    for loss in [json!({ "roles": ["officer"] }), json!(null), json!({ "employeeId": "EMP-103" })] {
        play(json!([
            act("check", "WP-1002", "bruno", state("WAITING_APPROVAL")),
            act("approve", "WP-1002", "ana", json!({ "approvedBy": ["ana"] })),
            edit(json!({ "users": { "ana": loss } })),
            act(
                "approve",
                "WP-1002",
                "bruno",
                json!({ "state": "WAITING_APPROVAL", "approvedBy": [], "releases": 0, "tooFewSigners": true })
            ),
        ]));
    }
}

#[test]
fn risk_that_rises_between_votes_goes_to_review() {
    play(json!([
        act("check", "WP-1004", "ana", json!({ "approvalsRequired": 1 })),
        edit(json!({ "riskAnalyses": { "AR-1004": { "residualRisk": "HIGH" } } })),
        act(
            "approve",
            "WP-1004",
            "ana",
            json!({ "state": "WAITING_REVIEW", "approvedBy": [], "approvalsRequired": 2 })
        ),
        act("approve", "WP-1004", "ana", json!({ "refused": "NOT_WAITING" })),
        act("resolve", "WP-1004", "carla", json!({ "refused": "SEGREGATION_OF_DUTIES" })),
        act("resolve", "WP-1004", "ana", state("WAITING_APPROVAL")),
        act("approve", "WP-1004", "ana", state("WAITING_APPROVAL")),
        act("approve", "WP-1004", "bruno", json!({ "state": "COMPLETED", "releases": 1 })),
    ]));
}

#[test]
fn nobody_signs_where_segregation_cannot_be_told() {
    for patch in [
        json!({ "permits": { "WP-1004": { "requestedBy": null } } }),
        json!({ "users": { "ana": { "employeeId": null } } }),
    ] {
        play(json!([
            edit(patch),
            act("check", "WP-1004", "ana", json!({ "decision": "READY_FOR_RELEASE" })),
            act("approve", "WP-1004", "ana", json!({ "refused": "SEGREGATION_OF_DUTIES", "releases": 0 })),
        ]));
    }
}

#[test]
fn refusals_come_in_their_order() {
    let refused = |code: &str| json!({ "refused": code });
    play(json!([
        act("approve", "WP-1001", "nobody", refused("AUTHENTICATION_FAILED")),
        act("approve", "WP-1001", "dora", refused("NOT_FOUND")),
        act("check", "WP-1001", "ana", json!({})),
        act("cancel", "WP-1001", "ana", state("CANCELLED")),
        act("approve", "WP-1001", "dora", refused("NOT_PERMITTED")),
        act("approve", "WP-1001", "carla", refused("NOT_WAITING")),
    ]));
}

#[test]
fn a_round_lasts_an_hour_across_a_restart() {
    play(json!([
        act("check", "WP-1004", "ana", json!({})),
        { "do": "wait", "minutes": 59.9, "expect": { "state": "WAITING_APPROVAL" } },
        { "do": "restart" },
        { "do": "wait", "minutes": 0.1, "expect": { "state": "EXPIRED" } },
    ]));
}
