//! Searching, timelines, replaying and comparing.

use std::path::Path;

use serde_json::{Value, json};

use crate::journal::Recorded;
use crate::support::remote::{Conduct, reply};
use crate::support::{Installation, edited_bundle};

fn field(lines: &[Value], name: &str) -> Vec<String> {
    lines.iter().map(|line| line[name].as_str().unwrap().to_owned()).collect()
}

fn compared(aval: &Installation, user: &str, bundle: &Path) -> Vec<Value> {
    let ran = aval.by(user, &["compare", "--bundle", bundle.to_str().unwrap()]);
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.lines()
}

#[test]
fn executions_are_found_by_everything_that_an_auditor_knows() {
    let Recorded { aval, .. } = Recorded::new();
    let failing =
        aval.by("ana", &["check", "WP-1007"]).exited(1)["findings"][0]["rule"].as_str().unwrap().to_owned();
    let today = chrono::Utc::now().with_timezone(&chrono_tz::America::Sao_Paulo).date_naive();
    let (yesterday, tomorrow) =
        (today.pred_opt().unwrap().to_string(), today.succ_opt().unwrap().to_string());
    let permit = aval.by("dora", &["search", "--permit", "WP-1002"]).exited(0);
    let permit = aval.by("dora", &["show", permit["executionId"].as_str().unwrap()]).exited(0)["evidence"][0]
        ["data"]
        .take();
    let (all, person) =
        (["WP-1007", "WP-1007", "WP-1002", "WP-1004"], permit["crew"][1]["employeeId"].as_str().unwrap());
    for (args, expected) in [
        (&[][..], &all[..]),
        (&["--limit", "1"], &["WP-1007"]),
        (&["--permit", " wp-1004"], &["WP-1004"]),
        (&["--person", person], &["WP-1002"]),
        (&["--area", permit["areaId"].as_str().unwrap()], &["WP-1002"]),
        (&["--approver", "ana"], &["WP-1002", "WP-1004"]),
        (&["--approver", "bruno", "--outcome", "completed"], &["WP-1002"]),
        (&["--approver", "bruno", "--outcome", "BLOCKED"], &[]),
        (&["--rule", &failing], &["WP-1007", "WP-1007"]),
        (&["--agent", "agent.risk@2.0.0", "--from", &yesterday, "--to", &today.to_string()], &all),
        (&["--agent", "agent.risk@3.0.0"], &[]),
        (&["--from", &tomorrow], &[]),
        (&["--permit", "' OR 1 = 1 --"], &[]),
    ] {
        assert_eq!(
            field(&aval.by("dora", &[&["search"], args].concat()).lines(), "permitId"),
            expected,
            "{args:?}"
        );
    }
    aval.by("dora", &["search", "--from", &tomorrow, "--to", &yesterday]).failed(2, "INVALID_INPUT");
    aval.by("edu", &["search"]).failed(1, "NOT_PERMITTED");
}

#[test]
fn refusals_changes_and_a_permits_story_are_told_and_text_stays_text_in_a_table() {
    let aval = Installation::demo();
    let id = aval.check("WP-1002");
    aval.by("joao", &["approve", &id]).failed(1, "SEGREGATION_OF_DUTIES");
    aval.by(
        "edu",
        &[
            "user",
            "add",
            "eva",
            "--name",
            "=1+1",
            "--roles",
            "approver",
            "--employee",
            "EMP-900",
            "--with",
            "ana",
        ],
    );
    aval.by("edu", &["user", "disable", "carla"]).exited(0);
    aval.by("bruno", &["reject", &id, "--reason", "Wrong tank"]).exited(0);
    aval.by("edu", &["user", "add", "ivo", "--name", "=2+2", "--roles", "officer"]).exited(0);
    aval.by("ivo", &["check", "WP-1002"]).exited(0);

    let told = |args: &[&str]| field(&aval.by("dora", args).lines(), "message");
    assert_eq!(
        told(&["activity", "--changes", "--of", "carla"])[0],
        "Eduardo Sá disabled the account of Carla Menezes."
    );
    assert_eq!(
        told(&["activity", "--refusals", "--of", "joao"]),
        [format!("João Conceição tried to approve ({id}), and was refused: segregation of duties.")]
    );
    aval.by("ana", &["activity"]).failed(1, "NOT_PERMITTED");

    let story = told(&["timeline", "WP-1002"]);
    let at = |text: &str| {
        story.iter().position(|line| line.contains(text)).unwrap_or_else(|| panic!("{text}: {story:#?}"))
    };
    assert!(
        [at("Gas test"), at("Ana Ribeiro started"), at("segregation"), at("Wrong tank"), at("=2+2 started")]
            .is_sorted()
    );
    let csv = aval.path("story.csv");
    aval.by("dora", &["timeline", "WP-1002", "--out", csv.to_str().unwrap()]).exited(0);
    assert!(std::fs::read_to_string(csv).unwrap().contains(",\"'=2+2 started the check.\","));
}

#[test]
fn a_replay_shows_each_moment_as_it_was_and_where_each_finding_came_from() {
    let Recorded { aval, ids: [_, two, _], .. } = Recorded::new();
    let (live, end) =
        (aval.by("dora", &["show", &two]).exited(0), aval.by("dora", &["replay", &two]).exited(0));
    assert!(live.as_object().unwrap().iter().all(|(name, value)| end[name] == *value));

    let steps = end["steps"].as_array().unwrap();
    let after = |text: &str| {
        let step = steps.iter().find(|step| step["message"].as_str().unwrap().starts_with(text)).unwrap();
        aval.by("dora", &["replay", &two, "--step", &step["step"].to_string()]).exited(0)
    };
    let (first, voted) = (after("Ana Ribeiro started"), after("Ana Ribeiro approved"));
    assert_eq!(
        json!([first["state"], first["tasks"], first["input"]]),
        json!(["RUNNING", [], { "permit": "WP-1002" }])
    );
    assert_eq!(
        json!([voted["state"], voted["approvedBy"], voted["event"]["type"]]),
        json!(["WAITING_APPROVAL", ["ana"], "VoteCast"])
    );
    let gas =
        voted["findings"].as_array().unwrap().iter().find(|finding| finding["rule"] == "gas.oxygen").unwrap();
    let source = &gas["provenance"];
    assert_eq!(
        json!([source["person"]["user"], source["agentId"], source["agentVersion"]]),
        json!(["ana", "agent.risk", "2.0.0"])
    );
    assert!(
        source["knowledgeVersion"] != source["policyVersion"]
            && !gas["evidenceIds"].as_array().unwrap().is_empty()
    );

    for step in ["0", "9999"] {
        aval.by("dora", &["replay", &two, "--step", step]).failed(2, "INVALID_INPUT");
    }
    aval.by("ana", &["replay", &two]).failed(1, "NOT_PERMITTED");
    aval.by("ana", &["replay", "EX-NONE"]).failed(1, "NOT_FOUND");
}

#[test]
fn i12_replay_and_compare_write_nothing_and_ask_no_source() {
    let (aval, remote) = Installation::connected();
    let done = aval.check("WP-1004");
    // A check that a crash interrupted, which any start that writes would take up.
    remote.on("/gas-tests", |_| Conduct::Delay(std::time::Duration::from_secs(3)));
    let (asked, mut child) = (
        remote.seen("/gas-tests").len(),
        aval.command(&["check", "WP-1002", "--as", "ana"]).spawn().unwrap(),
    );
    while remote.seen("/gas-tests").len() == asked || aval.by("dora", &["search"]).lines().len() < 2 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let dump = || {
        // All but the notes of who was shown health data, and the head that signs them.
        let database = aval.database();
        let tables = database.tables().filter(|(name, _)| *name != "head").flat_map(|(_, rows)| rows);
        (
            Vec::from_iter(tables.filter(|row| !row.contains(&"showings".to_owned().into())).cloned()),
            remote.seen("").len(),
        )
    };
    let (before, stricter) =
        (dump(), edited_bundle(&[("settings.toml", "shiftHours = 12", "shiftHours = 4")]));
    aval.by("dora", &["replay", &done]).exited(0);
    assert_eq!(field(&compared(&aval, "dora", stricter.path()), "change"), ["CANNOT_COMPARE", "NOW_BLOCKED"]);
    aval.run(&["audit", "verify", "--deep"]).exited(0);
    assert!(dump() == before);
}

#[test]
fn the_unchanged_bundle_changes_nothing_and_a_shorter_shift_blocks_exactly_the_longer_permits() {
    let (aval, remote) = Installation::connected();
    for (permit, minutes) in
        [("WP-1001", 239), ("WP-1003", 240), ("WP-1004", 241), ("WP-1005", 600), ("WP-1006", 721)]
    {
        let permit = &mut remote.site().records["permits"][permit];
        let starts = chrono::DateTime::parse_from_rfc3339(permit["startsAt"].as_str().unwrap()).unwrap();
        permit["endsAt"] = json!(starts + chrono::TimeDelta::minutes(minutes));
    }
    aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0);
    for permit in ["WP-1001", "WP-1003", "WP-1005", "WP-1006", "WP-404"] {
        aval.by("ana", &["check", permit]);
    }
    aval.by("ana", &["ask", "Is EMP-104's NR-35 valid?"]).exited(0);
    remote.on("/gas-tests", |_| reply(axum::http::StatusCode::SERVICE_UNAVAILABLE));
    aval.by("ana", &["check", "WP-1002"]).exited(1);

    let exported = aval.path("bundle");
    aval.run(&["bundle", "export", exported.to_str().unwrap()]).exited(0);
    let same = compared(&aval, "dora", &exported);
    assert_eq!(field(&same, "change"), ["NONE"; 8]);
    assert!(same.iter().all(|row| row["comparable"] == true
        && row["changed"] == false
        && row["before"]["decision"] == row["after"]["decision"]));

    let changed = |hours: &str| {
        let rows =
            compared(&aval, "dora", edited_bundle(&[("settings.toml", "shiftHours = 12", hours)]).path());
        let rows = rows.iter().filter(|row| row["changed"] == true);
        json!(rows.map(|row| json!([row["permitId"], row["after"]["decision"]])).collect::<Vec<_>>())
    };
    assert_eq!(changed("shiftHours = 4"), json!([["WP-1005", "BLOCKED"], ["WP-1004", "BLOCKED"]]));
    assert_eq!(changed("shiftHours = 13"), json!([["WP-1006", "READY_FOR_RELEASE"]]));
}

#[test]
fn a_comparison_says_what_was_never_recorded_and_shows_a_developer_no_one() {
    let Recorded { aval, .. } = Recorded::new();
    let read = |read: &str| {
        edited_bundle(&[(
            "agents/training.toml",
            "[[rule]]",
            &format!("[[read]]\nname = \"more\"\n{read}\n\n[[rule]]"),
        )])
    };
    let rows = compared(
        &aval,
        "dora",
        read("capability = \"employee.get\"\neach = true\nfields = [\"employer\"]").path(),
    );
    assert_eq!(
        json!([rows[0]["comparable"], rows[0]["changed"], rows[0]["missing"]]),
        json!([false, false, ["Employee record: these fields were never recorded: employer."]])
    );
    // Another agent recorded this one.
    assert_eq!(
        field(
            &compared(
                &aval,
                "dora",
                read("capability = \"employee.get\"\neach = true\nfields = [\"status\"]").path()
            ),
            "change"
        ),
        ["NONE"; 3]
    );
    let others = edited_bundle(&[(
        "agents/compliance.toml",
        "[[rule]]",
        "[[read]]\nname = \"more\"\ncapability = \"workPermit.search\"\nargs = \"{'status': ['CLOSED']}\"\nfields = [\"status\"]\n\n[[rule]]",
    )]);
    assert_eq!(compared(&aval, "dora", others.path())[0]["missing"], json!(["Other permits: never read."]));

    let looser =
        edited_bundle(&[("policy/release.cedar", "context.approvals >= 2", "context.approvals >= 1")]);
    let rows = compared(&aval, "edu", looser.path());
    assert_eq!(field(&rows, "change"), ["NONE", "TERMS", "NONE"]);
    assert_eq!(
        json!([rows[1]["before"]["approvalsRequired"], rows[1]["after"]["approvalsRequired"]]),
        json!([2, 1])
    );
    aval.by("ana", &["ask", "is EMP-104's NR-35 valid?"]).exited(0);
    let [open, blind] = ["dora", "edu"].map(|user| json!(compared(&aval, user, looser.path())).to_string());
    for private in ["EMP-", "Vítor", "Troca de disjuntor"] {
        assert!(open.contains(private) && !blind.contains(private), "{private}");
    }
    assert!(blind.contains("WP-1002") && !open.contains("Fit to") && !blind.contains("Fit to"));
    let about = |user, subject| {
        aval.by(user, &["compare", "--bundle", looser.path().to_str().unwrap(), "--permit", subject])
            .lines()
            .len()
    };
    assert_eq!([about("dora", "EMP-104"), about("edu", "EMP-104"), about("edu", "WP-1002")], [1, 0, 1]);
    aval.by("ana", &["compare", "--bundle", looser.path().to_str().unwrap()]).failed(1, "NOT_PERMITTED");
}

#[test]
fn a_bundle_is_exported_with_no_store_and_checked_with_its_places() {
    let aval = Installation::empty();
    let folder = aval.path("bundle");
    let run = |verb| aval.run(&["bundle", verb, folder.to_str().unwrap()]);
    assert!(run("check").failed(2, "INVALID_INPUT").contains("no bundle.toml"));
    run("export").exited(0);
    assert_eq!(run("check").exited(0)["bundle"]["hash"], json!(crate::support::SHIPPED.hash));
    std::fs::write(folder.join("helpers.toml"), "\n\"broken()\" = \"1 +\"\n").unwrap();
    assert!(
        run("check").exited(2)["problems"]
            .as_array()
            .unwrap()
            .iter()
            .any(|problem| problem["file"] == "helpers.toml" && problem["line"] == 2)
    );
    assert!(run("export").failed(2, "INVALID_INPUT").contains("not empty"));
}
