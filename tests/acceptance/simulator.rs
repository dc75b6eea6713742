//! The simulator's commands: sandboxes, rehearsals, reports and schemas.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::desk::says;
use crate::support::{Installation, NOW, Ran, act, edited_bundle, files, fixture, root, site, state};

fn scenario(expected: &str) -> String {
    json!({ "site": site(), "now": NOW, "steps": [act("check", "WP-1001", "ana", state(expected))] })
        .to_string()
}

fn verdicts(view: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{} {} {} {}", it["rule"], it["subject"], it["verdict"], it["message"]);
    let mut all: Vec<_> = view["findings"].as_array().unwrap().iter().map(line).collect();
    all.sort();
    all
}

#[test]
fn a_rehearsal_of_a_full_release_sends_no_mutation_and_is_journaled_as_a_read() {
    let (aval, remote) = Installation::connected();
    let before = remote.site().records.clone();
    let view = aval.by("ana", &["rehearse", "WP-1002"]).exited(0);
    assert_eq!((&view["state"], view["votes"].as_array().map(Vec::len)), (&json!("COMPLETED"), Some(2)));
    assert!(!remote.seen("/gas-tests").is_empty(), "it read the live source");
    assert_eq!(remote.seen("").iter().filter(|seen| seen.method != "GET").count(), 0);
    assert_eq!(remote.site().records, before);

    assert!(aval.by("ana", &["search"]).lines().is_empty());
    says(aval.by("dora", &["timeline", "WP-1002"]).stdout, "ehears");
    aval.run(&["audit", "verify", "--deep"]).exited(0);

    let prying = edited_bundle(&[("capabilities.toml", "/gas-tests", "/salaries")]);
    aval.by("ana", &["rehearse", "WP-1002", "--bundle", prying.path().to_str().unwrap()])
        .failed(1, "REFUSED");
    assert!(remote.seen("salaries").is_empty());
}

#[test]
fn a_rehearsal_is_signed_by_stand_ins_for_those_who_are_on_file() {
    let (connected, remote) = Installation::connected();
    remote.site().records["employees"].as_object_mut().unwrap().remove("EMP-001").unwrap();
    for (aval, signers) in [(Installation::demo(), ["ana", "bruno"]), (connected, ["bruno", "joao"])] {
        let view = aval.by("ana", &["rehearse", "WP-1003"]).exited(0);
        assert_eq!(json!([view["state"], view["approvedBy"]]), json!(["COMPLETED", signers]));
    }
}

#[test]
fn a_sandbox_decides_as_the_site_did_and_holds_no_undeclared_field() {
    let (aval, remote) = Installation::connected();
    let file = aval.path("copy.json");
    let file = file.to_str().unwrap();
    let copied = |from: &[&str]| {
        aval.by("ana", &[&["sandbox", "--out", file], from].concat()).exited(0);
        let text = std::fs::read_to_string(file).unwrap();
        assert!(!text.contains("PRIVATE-"));
        let report = aval.run(&["simulate", file]).exited(0);
        std::fs::remove_file(file).unwrap();
        verdicts(&report["steps"].as_array().unwrap().last().unwrap()["execution"])
    };
    let blocked = aval.by("ana", &["check", "WP-1007"]).exited(1);
    assert_eq!(copied(&["WP-1007"]), verdicts(&blocked));
    remote.site().records["exams"] = json!({});
    assert_eq!(copied(&["--execution", blocked["executionId"].as_str().unwrap()]), verdicts(&blocked));
    assert_ne!(copied(&["WP-1007"]), verdicts(&blocked));
}

#[test]
fn a_suite_is_reported_as_junit_with_the_rules_that_it_leaves_untried() {
    let aval = Installation::empty();
    let [suite, junit] = ["suite", "junit.xml"].map(|name| aval.path(name));
    std::fs::create_dir(&suite).unwrap();
    for (name, text) in
        [("a<b", scenario("WAITING_APPROVAL")), ("c", scenario("BLOCKED")), ("d", "{".to_owned())]
    {
        std::fs::write(suite.join(format!("{name}.json")), text).unwrap();
    }
    let ran =
        aval.run(&["simulate", suite.to_str().unwrap(), "--coverage", "--junit", junit.to_str().unwrap()]);
    assert_eq!(ran.status, 2);
    let xml = std::fs::read_to_string(junit).unwrap();
    for part in [r#"tests="3""#, r#"failures="1""#, r#"errors="1""#, "a&lt;b.json", "BLOCKED"] {
        says(&xml, part);
    }
    let gaps = ran.lines().pop().unwrap()["gaps"].take();
    let seen = |rule: &str| {
        let gap = gaps.as_array().unwrap().iter().find(|gap| gap["rule"] == rule).unwrap();
        (gap["passed"] == true, gap["failed"] == true)
    };
    assert_eq!([seen("exam.valid"), seen("exam.return")], [(true, false), (false, false)]);
}

#[test]
fn watching_runs_a_scenario_again_when_it_is_saved() {
    let aval = Installation::empty();
    std::fs::create_dir_all(aval.path("a/b")).unwrap();
    let (file, draft) = (aval.path("a/b/s.json"), aval.path("draft"));
    std::fs::write(&file, scenario("BLOCKED")).unwrap();
    let mut child = aval.command(&["simulate", "--watch", file.to_str().unwrap()]).spawn().unwrap();
    let mut reports = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut passed =
        || serde_json::from_str::<Value>(&reports.next().unwrap().unwrap()).unwrap()["passed"].take();
    let first = passed();
    std::fs::write(&draft, scenario("WAITING_APPROVAL")).unwrap();
    std::fs::rename(draft, &file).unwrap();
    let second = passed();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!([first, second], [false, true]);
}

#[test]
fn the_published_schemas_are_current_and_fit_our_own_files() {
    let aval = Installation::empty();
    Ran::of(&mut aval.command(&["bundle", "schemas", aval.path("out").to_str().unwrap()])).exited(0);
    let read = |path: std::path::PathBuf| std::fs::read_to_string(path).unwrap();
    for written in files(aval.path("out/schemas")) {
        let published = root().join("schemas").join(written.file_name().unwrap());
        assert!(read(written) == read(published), "run `aval bundle schemas .`");
    }
    let of_bundle = |path: &str| root().join("src-tauri/bundle").join(path);
    for (name, place) in [
        ("bundle", of_bundle("bundle.toml")),
        ("agent", of_bundle("agents")),
        ("plan", of_bundle("plans")),
        ("capabilities", of_bundle("capabilities.toml")),
        ("concepts", of_bundle("concepts.toml")),
        ("helpers", of_bundle("helpers.toml")),
        ("knowledge", of_bundle("knowledge.toml")),
        ("messages", of_bundle("messages")),
        ("scenario", of_bundle("cases")),
        ("scenario", fixture("scenarios").into()),
    ] {
        let schema = serde_json::from_str(&read(root().join(format!("schemas/{name}.schema.json")))).unwrap();
        let schema = jsonschema::validator_for(&schema).unwrap();
        let ours: Vec<_> = files(place).filter(|file| !file.ends_with("site.json")).collect();
        assert!(!ours.is_empty(), "{name}");
        for file in ours {
            let text = read(file.clone());
            let mut value: Value = toml::from_str(&text).or_else(|_| serde_json::from_str(&text)).unwrap();
            let errors: Vec<_> = schema.iter_errors(&value).map(|error| error.to_string()).collect();
            assert_eq!(errors, [""; 0], "{}", file.display());
            value["misspelt"] = json!(1);
            assert!(!schema.is_valid(&value), "{}", file.display());
        }
    }
}
