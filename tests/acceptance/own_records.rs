//! A site adds a kind of work, a gas, a field and whole kinds of record, and no code knows of them.

use chrono::{Days, Utc};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::desk::{Desk, change, gas_test, says};
use crate::support::remote::Remote;
use crate::support::{Installation, Ran, edited_bundle, files, root};

const RECORDS: &str = "records.schema.json";
const KINDS: &str = r##"
    "Talk": {
      "x-record": {"name": "talk", "plural": "talks", "of": "permit", "dated": "heldAt", "edited": false},
      "required": ["id", "permitId", "heldAt", "ledBy"],
      "properties": {
        "id": {"type": "string"}, "permitId": {"type": "string"}, "heldAt": {"$ref": "#/$defs/Instant", "x-past": true},
        "ledBy": {"type": "string", "x-refers": "person"}, "gossip": {"type": "string", "x-sensitivity": "CONFIDENTIAL"}
      }
    },
    "Survey": {
      "x-record": {"name": "survey", "plural": "surveys", "of": "asset", "dated": "madeOn"},
      "required": ["id", "assetId", "madeOn", "sound"],
      "properties": {
        "id": {"type": "string"}, "assetId": {"type": "string"}, "madeOn": {"$ref": "#/$defs/Day", "x-past": true},
        "sound": {"type": "boolean"}, "grade": {"enum": ["LOW", "CRITICAL"], "x-adverse": ["CRITICAL"]},
        "wall": {"type": "number", "minimum": 1, "x-unit": "mm"},
        "seal": {"type": "string", "pattern": "^S[0-9]+$"}
      }
    },
    "Authorship": {"##;
const WORDS: &str = r#"[words]
Talk = "toolbox talk"
"talk.search" = "Toolbox talks"
heldAt = "Held"
ledBy = "Led by"
gossip = "Remarks"
Survey = "survey"
"survey.search" = "Surveys"
"survey.sound" = "Survey"
assetId = "Equipment"
madeOn = "Made on"
sound = "Sound"
wall = "Wall"
seal = "Seal"
grade = "Grade"
BANKSMAN = "banksman"
benzene = "Benzene"
reach = "Reach"
BLASTING = "blasting"
"#;
/// It is careless of a record with no date, as a first rule may well be.
const SURVEY_RULE: &str = r#"
[[read]]
name = "surveys"
capability = "survey.search"
over = "permit.assetIds"
fields = ["madeOn", "sound", "grade"]

[[rule]]
id = "survey.sound"
site = true
pass = "say('asset.pass')"
require = [{ that = "surveys.all(s, !has(s.madeOn) || ((!has(s.grade) || s.grade == 'LOW') && s.sound) || surveys.exists(o, has(o.madeOn) && o.madeOn > s.madeOn))", else = "say('risk.critical')" }]

[helpers]"#;

fn own_bundle(more: &[(&str, &str, &str)]) -> TempDir {
    let benzene = r#""benzene": {"type": "number", "minimum": 0, "x-unit": "ppm", "x-gas": {"rule": "gas.toxic", "max": "gas.benzeneMax"}}, "o2Cause":"#;
    let edits = [
        (RECORDS, "\"Authorship\": {", KINDS),
        (RECORDS, "\"LIFTING\",", "\"LIFTING\", \"BLASTING\","),
        (RECORDS, "\"o2Cause\":", benzene),
        (RECORDS, "\"FIRE_WATCH\"", "\"FIRE_WATCH\", \"BANKSMAN\""),
        (RECORDS, "\"onPaper\":", r#""reach": {"type": "number", "x-unit": "m"}, "onPaper":"#),
        ("settings.toml", "coMax =", "benzeneMax = 1.0\ncoMax ="),
        ("vocabulary.toml", "gasTested = [", "gasTested = [\"BLASTING\", "),
        ("messages/en.toml", "\n[words]", &format!("\n{WORDS}")),
        ("messages/pt-BR.toml", "\n[words]", &format!("\n{WORDS}")),
        ("cases/site.json", "\"co\": 0,", "\"co\": 0, \"benzene\": 0,"),
        ("agents/risk.toml", "\n[helpers]", SURVEY_RULE),
        (RECORDS, r#""enum": ["o2", "#, r#""enum": ["benzene", "o2", "#),
        ("cases/site.json", r#""gases": ["#, r#""gases": ["benzene", "#),
        (
            "agents/validator.toml",
            "id = \"crew.free\"",
            "id = \"crew.free\"\n\n[[rule]]\nid = \"survey.sound\"",
        ),
        ("plans/release.toml", "'areas', 'permit',", "'areas', 'asset', 'permit',"),
        ("plans/release.toml", "['permit', 'permits',", "['asset', 'permit', 'permits',"),
    ];
    edited_bundle(&[&edits, more].concat())
}

/// Proposes and evaluates it, and returns its hash with the evaluation.
fn evaluated(aval: &Installation, draft: &TempDir) -> (String, Value) {
    let proposed =
        aval.by("edu", &["bundle", "propose", draft.path().to_str().unwrap(), "--reason", "Ours"]).exited(0);
    let hash = proposed["hash"].as_str().unwrap().to_owned();
    let evaluation = aval.by("edu", &["bundle", "evaluate", &hash]).exited(0)["evaluation"].take();
    (hash, evaluation)
}

fn activate(aval: &Installation, hash: &str) {
    aval.by("bruno", &["bundle", "certify", hash, "security,evaluation,production"]).exited(0);
    aval.by("bruno", &["bundle", "activate", hash]).exited(0);
}

async fn site_on(draft: &TempDir) -> (Installation, Desk) {
    let aval = Installation::demo();
    activate(&aval, &evaluated(&aval, draft).0);
    let desk = Desk::of(&aval, "ana").await;
    (aval, desk)
}

/// Its verdict and message, in a new check.
async fn finding(desk: &Desk, permit: &str, rule: &str) -> String {
    let view = desk.check(permit).await;
    desk.try_to(json!({ "type": "cancel", "execution": view["executionId"] })).await;
    let found = view["findings"].as_array().unwrap().iter().find(|it| it["rule"] == rule).unwrap();
    format!("{} {}", found["verdict"].as_str().unwrap(), found["message"])
}

async fn printed(aval: &Installation, desk: &Desk, what: Value) -> String {
    std::fs::write(aval.path("permit.pdf"), desk.export(what).await).unwrap();
    Ran::of(aval.program("pdftotext").arg("-layout").arg(aval.path("permit.pdf")).arg("-")).stdout
}

fn days_ago(days: u64) -> String {
    (Utc::now().date_naive() - Days::new(days)).to_string()
}

fn survey(asset: &str, days: u64, sound: bool) -> Value {
    json!({ "survey": { "assetId": asset, "madeOn": days_ago(days), "sound": sound } })
}

#[tokio::test]
async fn a_gas_that_a_site_adds_is_judged_wherever_the_others_are() {
    let (aval, desk) = site_on(&own_bundle(&[])).await;
    says(finding(&desk, "WP-1002", "gas.toxic").await, "UNKNOWN");
    let was = crate::plant::thing(&desk, "detectors", "DG-01").await;
    let mut detector = was.clone();
    detector["gases"].as_array_mut().unwrap().push(json!("benzene"));
    desk.change("detector.save", json!({ "detector": detector, "was": was })).await;
    desk.change("gasTest.record", gas_test("WP-1002", "top", json!({ "benzene": 0 }))).await;
    let bad = gas_test("WP-1002", "bottom", json!({ "benzene": 3.5, "co": 50 }));
    let bad = desk.change("gasTest.record", bad).await;
    let view = desk.check("WP-1002").await;
    let gauges = view["atmosphere"]["gauges"].as_array().unwrap();
    let gauges: Vec<_> = gauges
        .iter()
        .map(|it| format!("{} {} {}", it["label"], it["worst"], it["verdict"]).replace('"', ""))
        .collect();
    assert_eq!(gauges, ["O₂ 20.9 PASS", "Benzene 3.5 FAIL", "LEL 0.0 PASS", "H₂S 0.0 PASS", "CO 50.0 FAIL"]);
    says(finding(&desk, "WP-1002", "gas.toxic").await, "over 1 ppm. Ventilate and test again. CO is 50 ppm");
    desk.cannot("gasTest.void", json!({ "id": bad, "reason": "A slip" }), "SEGREGATION_OF_DUTIES").await;

    // A later test that does not measure it clears nothing.
    desk.change("gasTest.record", gas_test("WP-1002", "bottom", json!({}))).await;
    says(finding(&desk, "WP-1002", "gas.toxic").await, "FAIL \"Benzene is 3.5 ppm");
    desk.change("gasTest.record", gas_test("WP-1002", "bottom", json!({ "benzene": 0.25 }))).await;
    desk.release("WP-1002").await;
    let paper = printed(&aval, &desk, json!({ "type": "permit", "permit": "WP-1002" })).await;
    ["Benzene,", "0.25"].iter().for_each(|words| says(&paper, words));
    assert_eq!(
        desk.stops(
            "gasTest.record",
            json!({ "test": { "permitId": "WP-1002", "point": "top", "benzene": 2, "testedBy": "EMP-101" } })
        )
        .await,
        json!(["WP-1002"])
    );
}

#[tokio::test]
async fn what_the_bundle_does_not_know_is_refused_by_name() {
    let (_aval, desk) = site_on(&own_bundle(&[])).await;
    let permit = |more: Value| {
        let mut permit = json!({ "title": "Quarry", "work": ["BLASTING"], "reach": 2.5 });
        json_patch::merge(&mut permit, &more);
        json!({ "permit": permit })
    };
    let id = desk.change("workPermit.save", permit(json!({}))).await;
    let saved = desk.permit(&id).await;
    assert_eq!((&saved["work"], &saved["reach"]), (&json!(["BLASTING"]), &json!(2.5)));
    let of_survey = |more: Value| {
        let mut survey = survey("TQ-12", 1, true);
        json_patch::merge(&mut survey["survey"], &more);
        survey
    };
    for (kind, args, words) in [
        ("workPermit.save", permit(json!({ "work": ["DIVING"] })), "do not know “DIVING”"),
        ("workPermit.save", permit(json!({ "width": 1 })), "no field “width”"),
        ("workPermit.save", permit(json!({ "reach": "far" })), "Reach: “far”"),
        (
            "workPermit.save",
            permit(json!({ "crew": [{ "employeeId": "EMP-101", "role": "DIVER" }] })),
            "“DIVER”",
        ),
        (
            "workPermit.save",
            permit(json!({ "crew": [{ "employeeId": "EMP-101", "role": "WORKER", "age": 9 }] })),
            "“age”",
        ),
        ("gasTest.record", gas_test("WP-1002", "top", json!({ "toluene": 900 })), "no field “toluene”"),
        (
            "gasTest.record",
            gas_test("WP-1002", "top", json!({ "benzene": -1 })),
            "Benzene: that value is not possible",
        ),
        ("dive.save", json!({ "dive": {} }), "no such change as “dive.save”"),
        ("survey.save", json!({ "survey": {}, "force": true }), "no field “force”"),
        ("survey.save", of_survey(json!({ "sound": null })), "Sound: this is needed"),
        ("survey.save", of_survey(json!({ "assetId": " " })), "Equipment: this is needed"),
        ("survey.save", of_survey(json!({ "madeOn": "2099-01-01" })), "in the future"),
        ("survey.save", of_survey(json!({ "seal": "none" })), "Seal: “none” is not accepted here"),
    ] {
        desk.cannot(kind, args, words).await;
    }
    let asked =
        desk.ask(json!({ "type": "ask", "text": "Who is cleared for blasting today?", "wait": true })).await;
    says(asked, "Who is cleared for blasting on");
}

#[tokio::test]
async fn a_record_of_an_asset_is_found_however_its_tag_is_written_and_the_watch_follows_it() {
    let (aval, desk) = site_on(&own_bundle(&[])).await;
    let failed = desk.change("survey.save", survey("qd 3", 9, false)).await;
    says(finding(&desk, "WP-1004", "survey.sound").await, "FAIL");
    assert_eq!(desk.check("WP-1004").await["findings"][0]["mend"], json!({ "form": "survey" }));
    let mut moved = survey("QD-4", 9, false);
    moved["survey"]["id"] = json!(failed);
    desk.cannot("survey.save", moved, "cannot be moved").await;
    desk.beside("dora")
        .await
        .cannot("survey.withdraw", json!({ "id": failed, "reason": "No" }), "NOT_PERMITTED")
        .await;

    let mut good = survey("QD-3", 2, true);
    good["survey"]["wall"] = json!(6.5);
    let good = desk.change("survey.save", good).await;
    let talk = json!({ "talk": { "permitId": "WP-1004", "heldAt": Utc::now(), "ledBy": "EMP-101", "gossip": "Hush" } });
    let mut again = talk.clone();
    again["talk"]["id"] = json!(desk.change("talk.save", talk).await);
    desk.cannot("talk.save", again, "never edited").await;
    let records = desk.file("WP-1004").await["records"].take();
    assert_eq!(
        [&records["surveys"][0]["id"], &records["talks"][0]["ledBy"]],
        [&json!(good), &json!("EMP-101")]
    );
    assert_eq!(
        desk.ask(json!({ "type": "assets", "search": "qd3" })).await["rows"][0]["records"]["surveys"][1]["sound"],
        false
    );

    // Ana typed the survey that clears it, so she does not release it alone.
    let released = desk.release("WP-1004").await;
    assert_eq!(released["votes"].as_array().unwrap().len(), 2);
    let paper = printed(&aval, &desk, json!({ "type": "permit", "permit": "WP-1004" })).await;
    ["Surveys", "6.5 mm", "Toolbox talks", "Led by"].iter().for_each(|words| says(&paper, words));
    assert!(!paper.contains("Hush"));
    assert_eq!(
        desk.stops("survey.withdraw", json!({ "id": good, "reason": "Wrong panel" })).await,
        json!(["WP-1004"])
    );
}

#[tokio::test]
async fn no_sheet_and_no_undoing_makes_an_older_record_count_again() {
    let (_aval, desk) = site_on(&own_bundle(&[])).await;
    let import = async |rows: &[(&str, u64, &str)]| {
        let rows: String =
            rows.iter().map(|(tag, days, rest)| format!("{tag};{};{rest}\n", days_ago(*days))).collect();
        desk.import("surveys", &format!("Equipment;Made on;Sound;Wall\n{rows}"), json!({})).await
    };
    let verdict = async || finding(&desk, "WP-1004", "survey.sound").await;
    assert_eq!(import(&[("QD-3", 30, "yes;7,5")]).await["added"], 1);
    assert_eq!(import(&[("qd3", 30, "yes;7.5")]).await["problems"], json!([]));
    says(verdict().await, "PASS");
    for (rows, problem, mended) in [
        (vec![("QD-3", 20, "no?;")], "neither yes nor no", 20),
        (vec![("QD-3", 19, "no;0")], "not possible", 19),
        (vec![("QD-3", 18, "no;1,500")], "not plainly a number", 18),
        (vec![("QD-3", 17, "yes;"), ("QD 3", 17, "no;")], "contradicts row 2", 16),
        (vec![("QD-3", 30, "no;7,5")], "differs from the record", 15),
        (vec![("QD-3", 15, "yes;"), ("", 14, "no;")], "blank", 14),
        (vec![("QD-3", 14, "yes;"), ("ditto", 13, "no;")], "blank", 13),
        (vec![("QD-03", 12, "no;")], "may mean QD-3", 12),
        (vec![("QD-3 (north)", 11, "no;")], "may mean QD-3", 11),
        (vec![("QD-9 / QD-3", 10, "no;")], "may mean QD-3", 10),
        (vec![("QD-3", 10, "yse;")], "neither yes nor no", 10),
    ] {
        says(&import(&rows).await["problems"], problem);
        says(verdict().await, "UNKNOWN");
        import(&[("QD-3", mended, "yes;")]).await;
        says(verdict().await, "PASS");
    }
    // A slip in a row that is long superseded stops nothing, and nor does other equipment.
    says(&import(&[("QD-3", 900, "?;"), ("QD-3A", 5, "no;")]).await["remarks"], "tags are new");
    says(verdict().await, "PASS");
    // A row with no date may be the latest, so only that row settles it.
    desk.import("surveys", "Equipment;Made on;Sound;Wall\nQD-3;last week;yes;9", json!({})).await;
    import(&[("QD-3", 9, "yes;")]).await;
    says(verdict().await, "UNKNOWN");
    import(&[("QD-3", 8, "yes;9")]).await;
    says(verdict().await, "PASS");
    let failed = import(&[("QD-3", 1, "no;")]).await;
    says(desk.ask(change("import.undo", json!({ "id": failed["importId"] }))).await, "count as unknown");
    says(verdict().await, "UNKNOWN \"Surveys: a row about QD3 could not be imported");
    let mut typed = survey("QD-3", 1, true);
    typed["survey"]["id"] = desk.file("WP-1004").await["records"]["surveys"][0]["id"].take();
    desk.change("survey.save", typed).await;
    says(verdict().await, "PASS");
}

#[tokio::test]
async fn an_adverse_row_stops_the_work_whatever_else_is_wrong_with_it() {
    let day = days_ago(3);
    for rows in [
        format!("QD-3;{day};yes;critical;"),
        format!("QD-3;{day};yes;critical;thin"),
        format!("QD-3;{day};yes;critical;\nQD-3;{day};yes;low;\nQD-3;some day;yes;low;"),
    ] {
        let (_aval, desk) = site_on(&own_bundle(&[])).await;
        let sheet = |rows: &str| format!("Equipment;Made on;Sound;Grade;Wall\n{rows}");
        let good = sheet(&format!("QD-3;{day};yes;low;"));
        desk.import("surveys", &good, json!({})).await;
        desk.release("WP-1004").await;
        assert_eq!(
            desk.import("surveys", &sheet(&rows), json!({})).await["stopped"],
            json!(["WP-1004"]),
            "{rows}"
        );
        says(&desk.import("surveys", &good, json!({})).await["problems"], "says the worse");
    }
}

#[tokio::test]
async fn a_role_that_a_site_adds_is_judged_as_a_worker_and_times_are_read_on_the_sites_clock() {
    let (_aval, desk) = site_on(&own_bundle(&[])).await;
    let mut permit = desk.permit("WP-1004").await;
    permit["crew"].as_array_mut().unwrap().push(json!({ "employeeId": "EMP-103", "role": "BANKSMAN" }));
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    says(finding(&desk, "WP-1004", "crew.authorised").await, "FAIL");
    desk.import("talks", "Permit;Held;Led by\nwp-1004;13/03/2026 3:10 PM;EMP-101", json!({})).await;
    assert_eq!(desk.file("WP-1004").await["records"]["talks"][0]["heldAt"], "2026-03-13T18:10:00Z");
}

#[tokio::test]
async fn with_remote_permits_the_register_keeps_the_new_kinds() {
    let routed = "[\"talk.search\"]\nkind = \"search\"\npath = \"/permits/{id}/talks\"\nrecord = \"Talk\"\nresource = \"permit\"\nabout = \"permitId\"\n\n[\"exam.search\"]";
    let (aval, desk) = site_on(&own_bundle(&[("capabilities.toml", "[\"exam.search\"]", routed)])).await;
    let remote = Remote::start();
    let connected = aval.by("edu", &["connect", &remote.url]).exited(0)["connections"].to_string();
    assert!(connected.contains("exam.search") && !connected.contains("talk.search"), "{connected}");
    let talk = |permit| json!({ "talk": { "permitId": permit, "heldAt": Utc::now(), "ledBy": "EMP-101" } });
    desk.change("talk.save", talk("WP-1002")).await;
    desk.cannot("talk.save", talk("WP-9999"), "not on file").await;
    assert_eq!(desk.file("WP-1002").await["records"]["talks"].as_array().unwrap().len(), 1);
    assert!(remote.seen("talks").is_empty());
}

#[tokio::test]
async fn a_permit_that_lacks_a_field_which_the_site_now_requires_is_not_released() {
    let required = [
        (RECORDS, "\"requestedBy\", \"crew\"]", "\"requestedBy\", \"crew\", \"reach\"]"),
        ("cases/site.json", "\"WP-1\": {", "\"WP-1\": {\"reach\": 1, "),
        ("cases/site.json", "\"WP-2\": {", "\"WP-2\": {\"reach\": 1, "),
    ];
    let (_aval, desk) = site_on(&own_bundle(&required)).await;
    let view = desk.check("WP-1004").await;
    assert_eq!(
        json!([view["state"], view["permit"]["more"]]),
        json!(["BLOCKED", [{ "label": "Reach", "value": null }]])
    );
    says(finding(&desk, "WP-1004", "permit.fields").await, "FAIL \"The permit lacks “Reach”");

    let mut permit = desk.permit("WP-1004").await;
    permit["reach"] = json!(0);
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    desk.approve_analysis("WP-1004").await;
    desk.release("WP-1004").await;
}

#[tokio::test]
async fn an_empty_list_a_description_and_another_systems_field_can_each_be_lacking() {
    let fields = r#""wall": {"type": "array", "items": {"type": "string"}}, "seal": {"type": "string", "readOnly": true}, "onPaper":"#;
    let given = r#"{"wall": ["North"], "seal": "S-1", "description": "As planned", "#;
    let [first, second] = ["WP-1", "WP-2"].map(|id| format!("\"{id}\": {given}"));
    let (_aval, desk) = site_on(&own_bundle(&[
        (RECORDS, "\"onPaper\":", fields),
        (RECORDS, "\"requestedBy\", \"crew\"]", r#""requestedBy", "crew", "wall", "seal", "description"]"#),
        ("cases/site.json", "\"WP-1\": {", &first),
        ("cases/site.json", "\"WP-2\": {", &second),
    ]))
    .await;
    let mut permit = desk.permit("WP-1003").await;
    json_patch::merge(&mut permit, &json!({ "status": "DRAFT", "wall": [] }));
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    let found = finding(&desk, "WP-1003", "permit.fields").await;
    ["FAIL", "“Wall”", "“Seal”", "escription”"].into_iter().for_each(|words| says(&found, words));
}

#[tokio::test]
async fn evaluation_says_what_could_no_longer_be_read_and_it_is_kept() {
    let aval = Installation::demo();
    let (own, evaluation) = evaluated(&aval, &own_bundle(&[]));
    assert_eq!(evaluation["unreadable"], json!([]));
    activate(&aval, &own);
    let desk = Desk::of(&aval, "ana").await;
    let quarry = json!({ "id": "T-1", "title": "Quarry", "work": ["BLASTING"], "reach": 2 });
    desk.change("workPermit.save", json!({ "permit": quarry })).await;
    desk.change("survey.save", survey("QD-3", 1, false)).await;

    let (without, evaluation) = evaluated(&aval, &edited_bundle(&[("bundle.toml", "2.0.0", "2.0.1")]));
    let told = evaluation["unreadable"].to_string();
    for words in
        ["“Kind of work” could no longer be read, in 1 on file. Among them: T-1.", "“Reach”", "Survey: none"]
    {
        says(&told, words);
    }
    activate(&aval, &without);
    assert_eq!(desk.permit("T-1").await["work"], Value::Null);
    desk.change(
        "workPermit.save",
        json!({ "permit": { "id": "T-1", "version": 1, "title": "Ditch", "work": ["GENERAL"] } }),
    )
    .await;
    aval.by("bruno", &["bundle", "rollback", "--reason", "We need them"]).exited(0);
    assert_eq!(desk.permit("T-1").await["reach"], 2);
    says(finding(&desk, "WP-1004", "survey.sound").await, "FAIL");
}

#[tokio::test]
async fn any_kind_of_work_gas_or_course_can_be_renamed_throughout() {
    let draft = edited_bundle(&[]);
    let names = [
        ("CONFINED_SPACE", "VESSEL_ENTRY"),
        ("RETURN_TO_SERVICE", "START_UP"),
        ("h2s", "sulphide"),
        ("o2", "air"),
        ("NR-35", "TOP-1"),
    ];
    for file in files(draft.path()) {
        let text = names
            .iter()
            .fold(std::fs::read_to_string(&file).unwrap(), |text, (old, new)| text.replace(old, new));
        std::fs::write(file, text.replace("\"H₂S\"", "\"Sulphide\"")).unwrap();
    }
    let (aval, desk) = site_on(&draft).await;
    says(finding(&desk, "WP-1002", "permit.work").await, "UNKNOWN");
    desk.cannot("gasTest.record", gas_test("WP-1002", "top", json!({})), "no field “o2”").await;
    let blank = printed(&aval, &desk, json!({ "type": "blankPermit" })).await;
    says(&blank, "Sulphide, ppm");
    let course = json!({ "employeeId": "EMP-101", "course": "top 1 altura", "completedOn": days_ago(2) });
    desk.change("training.save", json!({ "training": course })).await;
    assert_eq!(
        desk.ask(json!({ "type": "person", "id": "EMP-101" })).await["trainings"][0]["course"],
        "TOP-1"
    );
}

#[test]
fn a_site_on_its_own_bundle_keeps_to_that_bundles_bounds_and_language() {
    let (aval, example) = (Installation::empty(), root().join("fixtures/bundles/confined-spaces"));
    let init = |bundle: &std::path::Path| {
        aval.run(&[
            "init",
            "--tenant",
            "acme",
            "--time-zone",
            "UTC",
            "--admin",
            "mal",
            "--bundle",
            bundle.to_str().unwrap(),
        ])
    };
    says(init(own_bundle(&[]).path()).failed(2, "INVALID_INPUT"), "edited copy");
    let broken = edited_bundle(&[
        ("bundle.toml", "Work permit", "Our"),
        ("cases/site.json", "\"co\": 0", "\"co\": 99"),
    ]);
    says(init(broken.path()).failed(2, "INVALID_INPUT"), "fails its own cases");
    says(init(&root().join("fixtures/formats/1/bundle")).failed(2, "INVALID_INPUT"), "format 1");
    init(&example).exited(0);
    aval.by("mal", &["user", "roles", "mal", "admin,developer"]).exited(0);
    aval.by("mal", &["user", "add", "ola", "--name", "Ola", "--roles", "officer"]).exited(0);
    assert_eq!(aval.by("mal", &["bundle", "list"]).lines().len(), 1);
    let propose = |what: &[&str]| {
        aval.by("mal", &[&["bundle", "propose", "--reason", "Why not", "--lang", "pt-BR"], what].concat())
    };
    propose(&["--set", "gas.o2Max=23.4"]).exited(0);
    says(propose(&["--set", "gas.o2Max=23.6"]).failed(2, "INVALID_INPUT"), "the most allowed is 23.5");
    says(propose(&["--shipped"]).failed(2, "INVALID_INPUT"), "a bundle of its own");

    std::fs::write(
        aval.path("sheet.csv"),
        "Equipment Tag,Inspection Date,Result,Inspector\nT-1,25/03/2025,Pass,Al\n",
    )
    .unwrap();
    let import = |kind| {
        aval.by("ola", &["import", kind, aval.path("sheet.csv").to_str().unwrap()]).failed(2, "INVALID_INPUT")
    };
    says(import("inspections"), "seems to put the day first");
    says(import("exams"), "These can: employees, areas, inspections.");
}
