//! Screens say what is so now, and leave out nothing that decides.

use serde_json::{Value, json};

use crate::support::desk::{Desk, demo_desk, hours_from_now, says};
use crate::support::{Installation, edited_bundle};

/// Each of the permit's items, as its section and message.
async fn listed(desk: &Desk, permit: &str) -> String {
    let inbox = desk.inbox().await;
    let own = inbox["items"].as_array().unwrap().iter().filter(|item| item["permitId"] == permit);
    own.map(|item| format!("{} {}", item["section"].as_str().unwrap(), item["message"].as_str().unwrap()))
        .collect()
}

#[tokio::test]
async fn the_inbox_says_how_a_permit_stands_and_not_how_its_last_check_ended() {
    let (_aval, desk) = demo_desk().await;
    for permit in ["WP-1001", "WP-1004"] {
        desk.release(permit).await;
    }
    assert_eq!(desk.check("WP-1001").await["state"], "BLOCKED");
    assert_eq!(listed(&desk, "WP-1001").await, "RECENT The permit is released.");
    desk.change("workPermit.suspend", json!({ "id": "WP-1001", "reason": "Wind" })).await;
    assert_eq!(listed(&desk, "WP-1001").await, "NOT_CHECKED The permit is suspended.");

    desk.change("workPermit.cancel", json!({ "id": "WP-1004", "reason": "Not needed" })).await;
    assert_eq!(listed(&desk, "WP-1004").await, "RECENT It was released, and is no longer in force.");
    desk.check("WP-1007").await;
    desk.change("workPermit.cancel", json!({ "id": "WP-1007", "reason": "Not needed" })).await;
    assert_eq!(listed(&desk, "WP-1007").await, "");
}

#[tokio::test]
async fn a_permit_that_ends_first_does_not_block_a_precheck_and_the_export_has_it_with_the_crew() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1005").await;
    let mut later = desk.permit("WP-1003").await;
    let tried = async |permit: &Value| desk.ask(json!({ "type": "tryPermit", "permit": permit })).await;
    says(&tried(&later).await["problems"], "WP-1005");

    (later["startsAt"], later["endsAt"]) = (hours_from_now(48), hours_from_now(50));
    let precheck = tried(&later).await;
    assert_eq!(precheck["verdict"], "PASS", "{precheck}");
    says(&precheck["due"], "WP-1005");

    desk.change("workPermit.save", json!({ "permit": later })).await;
    let day = (chrono::Utc::now() + chrono::TimeDelta::hours(49))
        .with_timezone(&chrono_tz::America::Sao_Paulo)
        .date_naive();
    let board = desk.ask(json!({ "type": "board", "day": day, "precheck": true })).await;
    let own = board["permits"].as_array().unwrap().iter().find(|it| it["id"] == "WP-1003").unwrap();
    assert_eq!(json!([own["precheck"]["verdict"], own["clashes"]]), json!(["PASS", []]));

    let sheet = String::from_utf8(desk.export(json!({ "type": "board", "format": "csv" })).await).unwrap();
    let blocked = sheet.lines().find(|line| line.starts_with("\"WP-1007")).unwrap();
    says(blocked, "Vítor Assunção (EMP-201), worker");
    says(blocked, "Blocked. Vítor Assunção: NR-35 certificate ended");
}

#[tokio::test]
async fn people_shows_who_is_cleared_for_each_kind_of_work_and_a_course_that_the_bundle_adds() {
    let rule = "[[rule]]\nid = \"training.lifting\"\neach = true\napplies = \"does('LIFTING')\"\n";
    let judged = format!(
        "{rule}site = true\npass = \"heldUntil(['NR-11'])\"\nrequire = [{{ that = \"holdsOneOf(['NR-11'])\", else = \"whyNot(['NR-11'])\" }}]\n[[rule]]"
    );
    let words = "\n[words]\n\"training.lifting\" = \"Lifting training\"";
    let bundle = edited_bundle(&[
        ("agents/training.toml", "[[rule]]", &judged),
        ("agents/validator.toml", "[[rule]]", &format!("{rule}[[rule]]")),
        ("settings.toml", "[courses.FIRE]", "[courses.NR-11]\nmonths = 12\nabsenceDays = 90\n[courses.FIRE]"),
        (
            "vocabulary.toml",
            "[[column]]",
            "[[course]]\nid = \"NR-11\"\nrule = \"training.lifting\"\n\n[[column]]",
        ),
        ("messages/en.toml", "\n[words]", words),
        ("messages/pt-BR.toml", "\n[words]", words),
    ]);
    let aval = Installation::demo();
    activate(&aval, &proposed(&aval, &[bundle.path().to_str().unwrap()], "Lifting"));
    let desk = Desk::of(&aval, "ana").await;
    let training =
        json!({ "employeeId": "EMP-104", "course": "NR-11", "completedOn": crate::support::health::day(3) });
    desk.change("training.save", json!({ "training": training })).await;

    let page = desk.ask(json!({ "type": "people", "search": "EMP-104", "expiring": false, "from": 0 })).await;
    let column = page["columns"].as_array().unwrap().iter().position(|it| it == "NR-11").unwrap();
    assert_eq!(page["rows"][0]["cells"][column]["state"], "VALID");
    let work = page["work"].as_array().unwrap().iter().zip(page["rows"][0]["cleared"].as_array().unwrap());
    let barred: Vec<_> = work.filter(|(_, verdict)| *verdict != "PASS").map(|(work, _)| work).collect();
    assert_eq!(barred, ["confined space", "electrical work", "scaffolding"]);
    for (text, verdict) in [("is Sebastião's NR-11 valid?", "PASS"), ("can Inês do lifting?", "FAIL")] {
        assert_eq!(
            desk.ask(json!({ "type": "ask", "text": text, "wait": true })).await["answer"]["verdict"],
            verdict
        );
    }
}

#[test]
fn a_disabled_agent_is_named_and_the_figures_agree_with_the_executions() {
    let aval = Installation::demo();
    let waiting = aval.by("ana", &["check", "WP-1001"]).exited(0);
    aval.by("edu", &["agents", "--disable", "agent.training", "--reason", "A wrong limit"]).exited(0);
    let blocked = aval.by("ana", &["check", "WP-1002"]).exited(1);
    says(&blocked["summary"], "Disabled at this check: Training.");
    assert_eq!(blocked["incidents"], json!(["Training: It is disabled. The check went on without it."]));
    let findings = blocked["findings"].to_string();
    assert!(!findings.contains("Check again") && !findings.contains("Every agent reported"), "{findings}");

    let registry = aval.by("edu", &["agents"]).exited(0);
    let of = |id: &str| {
        &registry["agents"].as_array().unwrap().iter().find(|it| it["agentId"] == id).unwrap()["measures"]
    };
    let figures = ["tasks", "succeeded", "disabled", "failed"].map(|name| &of("agent.training")[name]);
    assert_eq!((json!(figures), &waiting["state"]), (json!([2, 1, 1, 0]), &json!("WAITING_APPROVAL")));
    assert_eq!(of("agent.validator")["wellEvidenced"], of("agent.validator")["findings"]);
}

fn proposed(aval: &Installation, what: &[&str], reason: &str) -> String {
    let proposal = aval.by("edu", &[&["bundle", "propose"], what, &["--reason", reason]].concat()).exited(0);
    proposal["hash"].as_str().unwrap().to_owned()
}

fn activate(aval: &Installation, hash: &str) {
    aval.by("edu", &["bundle", "evaluate", hash]).exited(0);
    aval.by("bruno", &["bundle", "certify", hash, "security,evaluation,production"]).exited(0);
    aval.by("bruno", &["bundle", "activate", hash]).exited(0);
}

#[test]
fn a_proposal_from_an_older_bundle_says_what_it_would_undo() {
    let aval = Installation::demo();
    let undoes = |hash: &str| aval.by("edu", &["bundle", "show", hash]).exited(0)["undoes"].take();
    let earlier = proposed(&aval, &["--set", "shiftHours=10"], "Shorter shifts");
    assert_eq!(undoes(&earlier), json!([]));
    activate(&aval, &proposed(&aval, &["--set", "gas.coMax=20"], "Less CO"));
    let from_an_old_copy = edited_bundle(&[("knowledge.toml", "version = 1", "version = 2")]);
    for stale in [earlier, proposed(&aval, &[from_an_old_copy.path().to_str().unwrap()], "A procedure")] {
        let said = undoes(&stale).to_string();
        assert!(
            said.contains("“Less CO”") && said.contains("gas › coMax") && !said.contains("shiftHours"),
            "{said}"
        );
    }
    assert_eq!(undoes(&proposed(&aval, &["--set", "shiftHours=9"], "Made since")), json!([]));
}

#[tokio::test]
async fn a_new_bundle_says_first_whose_signatures_it_would_discard() {
    let (aval, desk) = demo_desk().await;
    desk.sign(&desk.check("WP-1003").await, "APPROVE", "ana").await;
    desk.check("WP-1004").await;
    let hash = proposed(&aval, &["--set", "gas.coMax=20"], "Less CO");
    aval.by("edu", &["bundle", "evaluate", &hash]).exited(0);
    aval.by("bruno", &["bundle", "certify", &hash, "security,evaluation,production"]).exited(0);
    let said = aval.by("bruno", &["bundle", "activate", &hash]).stderr;
    assert!(
        said.contains("discards the signatures on WP-1003, by Ana Ribeiro") && !said.contains("WP-1004"),
        "{said}"
    );
}
