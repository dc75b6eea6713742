//! The edges of each rule, beyond the sample scenarios.

use aval_protocol::Language;
use aval_test_support::{act, edit, edited_bundle, play, play_with, state};
use serde_json::{Value, json};

/// After the patch, the rule's verdicts on that subject. Nothing else may be wrong with a permit that passes.
#[track_caller]
fn judged(permit: &str, rule: &str, subject: &str, cases: Value) {
    for case in cases.as_array().unwrap() {
        let subject = if subject.is_empty() { permit } else { subject };
        let findings = json!([{ "rule": rule, "subject": subject, "verdict": case[0] }]);
        let decision = if case[0] == "PASS" { "READY_FOR_RELEASE" } else { "BLOCKED" };
        let report = play(json!([
            edit(case[1].clone()),
            act("check", permit, "ana", json!({ "findings": findings, "decision": decision }))
        ]));
        let findings = &report.steps[1].execution.as_ref().unwrap().findings;
        let stray = findings.iter().find(|f| {
            f.rule == "validation.agrees"
                || ["could not be worked out", "is not met"].iter().any(|vague| f.message.contains(vague))
        });
        assert!(stray.is_none(), "{case}: {stray:?}");
    }
}

fn away(employee: &str, from: &str, to: &str, sick: bool) -> Value {
    json!({ "employees": { employee: { "absences": [{ "from": from, "to": to, "sick": sick }] } } })
}

fn other(permit: Value) -> Value {
    let mut open = json!({ "version": 2, "status": "RELEASED", "work": ["GENERAL"], "areaId": "A-SUB", "assetIds": [], "crew": [] });
    json_patch::merge(&mut open, &permit);
    json!({ "permits": { "WP-2000": open } })
}

#[test]
fn a_certificate_counts() {
    let t2 = |fields: Value| json!({ "trainings": { "T-2": fields } });
    let second = json!({ "employeeId": "EMP-105", "course": "NR-35", "completedOn": "ontem" });
    judged(
        "WP-1001",
        "training.height",
        "EMP-105",
        json!([
                    ["PASS", t2(json!({ "completedOn": "2024-09-10" }))],
                    ["FAIL", t2(json!({ "completedOn": "2024-09-09" }))],
                    ["PASS", t2(json!({ "completedOn": "2026-09-10" }))],
                    ["PASS", t2(json!({ "validUntil": "2026-09-10" }))],
                    ["PASS", t2(json!({ "validUntil": " " }))],
                    ["UNKNOWN", t2(json!({ "validUntil": "vencido" }))],
                    ["UNKNOWN", t2(json!({ "completedOn": "2026-02-30" }))],
                    ["FAIL", t2(json!({ "validUntil": "vencido", "hours": 7.5 }))],
                    ["UNKNOWN", t2(json!({ "hours": "8" }))],
        ["FAIL", t2(json!({ "validUntil": "vencido", "completedOn": "2024-01-01" }))],
                    ["PASS", t2(json!({ "kind": null }))],
                    ["PASS", t2(json!({ "completedOn": "2026-07-15", "delivery": null }))],
                    ["UNKNOWN", t2(json!({ "completedOn": "2026-07-16", "delivery": null }))],
                    ["FAIL", t2(json!({ "completedOn": "2026-07-16", "delivery": "BLENDED" }))],
                    ["FAIL", t2(json!({ "course": "NR-35 " }))],
                    ["UNKNOWN", t2(json!({ "course": null }))],
                    ["PASS", { "trainings": { "T-9": second } }],
                    ["PASS", away("EMP-105", "2026-03-01", "2026-08-27", false)],
                    ["FAIL", away("EMP-105", "2026-03-01", "2026-08-28", false)],
                    ["UNKNOWN", away("EMP-105", "2026-03-02", "2026-03-01", false)],
                ]),
    );
    let t5 = |fields: Value| json!({ "trainings": { "T-5": fields } });
    judged(
        "WP-1002",
        "training.confinedSpace",
        "EMP-103",
        json!([
            ["UNKNOWN", t5(json!({ "kind": null }))],
            ["PASS", t5(json!({ "kind": null, "hours": 16 }))],
            ["PASS", t5(json!({ "course": "NR-33-SUPERVISOR" }))],
        ]),
    );
    judged(
        "WP-1004",
        "training.electrical",
        "EMP-107",
        json!([
            ["PASS", { "trainings": { "T-6": { "kind": "REFRESHER", "hours": null } } }],
            ["PASS", away("EMP-107", "2026-01-01", "2026-03-31", false)],
            ["FAIL", away("EMP-107", "2026-01-01", "2026-04-01", false)],
        ]),
    );
    judged(
        "WP-1003",
        "training.fireWatch",
        "EMP-108",
        json!([["PASS", { "trainings": { "T-7": { "hours": null, "kind": null } } }]]),
    );
}

#[test]
fn the_latest_exam_decides() {
    let second = |date: &str, result: &str| json!({ "exams": { "X": { "employeeId": "EMP-107", "date": date, "result": result, "fitFor": [] } } });
    judged(
        "WP-1004",
        "exam.valid",
        "EMP-107",
        json!([
                    ["PASS", second("2026-03-01", "UNFIT")],
                    ["FAIL", second("2026-03-02", "UNFIT")],
                    ["UNKNOWN", second("2026-09-11", "FIT")],
                    ["UNKNOWN", second("março", "UNFIT")],
                    ["UNKNOWN", second("2026-04-01", "APTO")],
                    ["FAIL", { "exams": { "ASO-107": null } }],
        ["FAIL", { "exams": { "ASO-107": { "date": "x", "result": "UNFIT" } } }],
        ["UNKNOWN", { "exams": { "ASO-107": { "date": "2026-09-11" } } }],
        ["FAIL", { "exams": { "ASO-107": { "date": "2025-01-01", "validUntil": "vencido" } } }],
                    ["FAIL", { "exams": { "ASO-107": { "validUntil": "2026-09-09" } } }],
                ]),
    );
    judged(
        "WP-1004",
        "exam.return",
        "EMP-107",
        json!([
            ["PASS", away("EMP-107", "2026-02-01", "2026-03-02", true)],
            ["FAIL", away("EMP-107", "2026-02-02", "2026-03-03", true)],
        ]),
    );
    play(json!([
        edit(away("EMP-107", "2026-02-03", "2026-03-03", true)),
        act("check", "WP-1004", "ana", state("WAITING_APPROVAL"))
    ]));
}

#[test]
fn gas_limits_include_their_ends() {
    let top = |fields: Value| json!({ "gasTests": { "G-1": fields } });
    let mut tie = aval_test_support::site()["gasTests"]["G-1"].take();
    tie["co"] = json!(40);
    let between = |at: &str, lel: u8| json!({ "permitId": "WP-1002", "point": "mid", "at": at, "o2": 20.9, "lel": lel, "h2s": 0, "co": 0, "bumpTestedOn": "2026-09-10" });
    judged(
        "WP-1002",
        "gas.oxygen",
        "",
        json!([
            ["PASS", top(json!({ "o2": 20.6 }))],
            ["PASS", top(json!({ "o2": 19.5, "o2Cause": "rust" }))],
            ["PASS", top(json!({ "o2": 23, "o2Cause": "leak" }))],
            ["FAIL", top(json!({ "o2": 19.4, "o2Cause": "rust" }))],
            ["FAIL", top(json!({ "o2": 21.3, "o2Cause": " " }))],
            ["UNKNOWN", top(json!({ "o2": "20,9" }))],
            ["FAIL", { "gasTests": { "G-1": null, "G-2": null } }],
        ]),
    );
    judged(
        "WP-1002",
        "gas.toxic",
        "",
        json!([
                    ["PASS", top(json!({ "h2s": 8, "co": 39 }))],
                    ["FAIL", top(json!({ "h2s": 8.1, "co": null }))],
                    ["UNKNOWN", top(json!({ "h2s": -1 }))],
        ["FAIL", top(json!({ "h2s": 200, "at": "junk" }))],
        ["FAIL", top(json!({ "h2s": 200, "point": null, "at": "2026-09-10T07:59:00-03:00" }))],
                    ["FAIL", { "gasTests": { "G-9": tie } }],
                ]),
    );
    judged(
        "WP-1002",
        "gas.fresh",
        "",
        json!([
                    ["PASS", top(json!({ "at": "2026-09-10T10:30:00Z" }))],
                    ["FAIL", top(json!({ "at": "2026-09-10T07:29:59-03:00" }))],
                    ["FAIL", top(json!({ "at": "2026-09-10T08:00:01-03:00" }))],
                    ["UNKNOWN", top(json!({ "at": "2026-09-10T07:50:00" }))],
                    ["FAIL", { "permits": { "WP-1002": { "gasPoints": [] } } }],
        ["UNKNOWN", { "gasTests": { "G-8": between("2026-09-10T07:50:00-03:00", 80), "G-9": between("2026-09-10T19:00:00-03:00", 0) } }],
                ]),
    );
    judged(
        "WP-1003",
        "gas.fresh",
        "",
        json!([["PASS", { "gasTests": { "G-3": { "at": "2026-09-10T07:00:00-03:00" } } }]]),
    );
    judged(
        "WP-1002",
        "gas.flammable",
        "",
        json!([
            ["PASS", top(json!({ "lel": 9.9 }))],
            ["FAIL", { "gasTests": { "G-1": { "lel": 1 } }, "permits": { "WP-1002": { "work": ["CONFINED_SPACE", "HOT_WORK"] } } }],
        ]),
    );
}

#[test]
fn what_goes_on_nearby() {
    let mut one_way = other(json!({ "work": ["LINE_BREAK"] }));
    one_way["areas"] = json!({ "A-SUB": { "adjacent": ["A-RACK"] } });
    judged(
        "WP-1003",
        "simops.clear",
        "",
        json!([
            ["FAIL", one_way],
            [
                "FAIL",
                other(
                    json!({ "work": ["LINE_BREAK"], "areaId": "A-UNIT", "status": "SUSPENDED", "endsAt": "2020-01-01T00:00:00Z" })
                )
            ],
            ["PASS", other(json!({ "work": ["LINE_BREAK"], "areaId": "A-UNIT", "status": "HANDED_BACK" }))],
            ["UNKNOWN", other(json!({ "work": ["LINE_BREAK"], "areaId": "A-UNIT", "status": "LIBERADA" }))],
            ["UNKNOWN", other(json!({ "work": [], "areaId": "A-UNIT" }))],
            ["UNKNOWN", other(json!({ "work": ["FLAMMABLES"], "areaId": "" }))],
            ["PASS", other(json!({ "work": ["PINTURA"] }))],
            ["PASS", other(json!({ "areaId": "A-NOWHERE" }))],
        ]),
    );
    judged(
        "WP-1003",
        "area.noAlarm",
        "",
        json!([
            ["PASS", { "areas": { "A-SUB": { "alarm": true } } }],
            ["FAIL", { "areas": { "A-SUB": { "alarm": true, "adjacent": ["A-RACK"] } } }],
            ["UNKNOWN", { "areas": { "A-UNIT": { "alarm": "não" } } }],
            ["UNKNOWN", { "areas": { "A-RACK": null } }],
        ]),
    );
    judged(
        "WP-1006",
        "asset.clear",
        "",
        json!([
            ["FAIL", other(json!({ "assetIds": ["B-1A"], "status": "HANDED_BACK" }))],
            ["PASS", other(json!({ "assetIds": ["B-1A"], "status": "CLOSED" }))],
            ["UNKNOWN", other(json!({ "assetIds": null }))],
            ["FAIL", { "permits": { "WP-1006": { "assetIds": [] } } }],
        ]),
    );
    judged(
        "WP-1004",
        "asset.clear",
        "",
        json!([
            ["FAIL", other(json!({ "assetIds": ["QD-3"], "work": ["RETURN_TO_SERVICE"] }))],
            ["PASS", other(json!({ "assetIds": ["QD-3"] }))],
        ]),
    );
    let on = |role: &str, status: &str| {
        other(json!({ "status": status, "crew": [{ "employeeId": "EMP-107", "role": role }] }))
    };
    judged(
        "WP-1004",
        "crew.free",
        "",
        json!([
            ["PASS", on("WORKER", "RELEASED")],
            ["FAIL", on("FIRE_WATCH", "ACCEPTED")],
            ["PASS", on("FIRE_WATCH", "SUSPENDED")],
            ["UNKNOWN", on("VIGIA", "RELEASED")],
        ]),
    );
}

#[test]
fn the_permit_itself() {
    let own = |fields: Value| json!({ "permits": { "WP-1004": fields } });
    judged(
        "WP-1004",
        "permit.window",
        "",
        json!([
            [
                "PASS",
                own(
                    json!({ "startsAt": "2026-09-10T09:00:00-03:00", "endsAt": "2026-09-10T21:00:00-03:00" })
                )
            ],
            ["FAIL", own(json!({ "startsAt": "2026-09-10T09:00:01-03:00" }))],
            ["FAIL", own(json!({ "endsAt": "2026-09-10T20:00:01-03:00" }))],
            [
                "FAIL",
                own(
                    json!({ "startsAt": "2026-09-10T07:00:00-03:00", "endsAt": "2026-09-10T08:00:00-03:00" })
                )
            ],
        ]),
    );
    judged(
        "WP-1004",
        "permit.status",
        "",
        json!([
        ["PASS", { "permits": { "WP-1004": { "status": "SUSPENDED" } }, "checklists": { "CK-1004": { "status": "SUSPENDED", "version": 1 } } }],
        ["FAIL", own(json!({ "status": "DRAFT" }))]
        ]),
    );
    judged("WP-1004", "permit.work", "", json!([["UNKNOWN", own(json!({ "work": [] }))]]));
    judged(
        "WP-1004",
        "isolation.verified",
        "",
        json!([
            ["FAIL", own(json!({ "isolationPoints": [] }))],
            ["FAIL", { "isolations": { "I-9": { "permitId": "WP-1004", "point": "QD-3-MAIN", "state": "REMOVED" } } }],
            ["UNKNOWN", { "isolations": { "I-3": { "appliedBy": null } } }],
        ]),
    );
}

#[test]
fn a_bundle_is_data() {
    let shorter = edited_bundle(&[("settings.toml", "shiftHours = 12", "shiftHours = 4")]);
    let finding = json!({ "rule": "permit.window", "message": "The permit lasts more than one shift of 4 hours. Shorten it." });
    play_with(
        Some(shorter.path()),
        Language::English,
        json!([act("check", "WP-1004", "ana", json!({ "findings": [finding] }))]),
    );
}

#[test]
fn the_validator_blocks_what_a_slip_in_a_specialist_would_pass() {
    for (file, old, new, patch, rule) in [
        (
            "agents/risk.toml",
            "x <= l.max",
            "x >= 0",
            json!({ "gasTests": { "G-1": { "co": 200 } } }),
            "validation.agrees",
        ),
        (
            "agents/training.toml",
            "(actsAs('SUPERVISOR') || subject in holder()) &&",
            "false &&",
            json!({}),
            "training.entrySupervisor",
        ),
    ] {
        let expect = json!({ "state": "BLOCKED", "findings": [{ "rule": rule }] });
        play_with(
            Some(edited_bundle(&[(file, old, new)]).path()),
            Language::English,
            json!([edit(patch), act("check", "WP-1002", "ana", expect)]),
        );
    }
}

#[test]
fn a_site_of_two_thousand_areas_is_checked_within_the_limit_on_work() {
    let areas = |alarmed_next_to: &str| {
        let quiet =
            |number| (format!("A-{number}"), json!({ "name": "Bay", "adjacent": [], "alarm": false }));
        let mut areas: Value = (0..2000).map(quiet).collect();
        areas["A-1999"] = json!({ "name": "Bay", "adjacent": [alarmed_next_to], "alarm": true });
        json!({ "areas": areas })
    };
    judged("WP-1001", "area.noAlarm", "", json!([["PASS", areas("A-SUB")], ["FAIL", areas("A-ROOF")]]));
}
