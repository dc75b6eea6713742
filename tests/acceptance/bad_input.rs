//! Bad input gets an error that names the cause, and loses nothing.

use serde_json::json;

use crate::support::{Installation, NOW, Ran, edited_bundle, fixture, site};

#[test]
fn an_unknown_permit_fails() {
    let aval = Installation::demo();
    let failed = aval.by("ana", &["check", "WP-1001' OR 1=1"]).exited(1);
    assert_eq!(
        [&failed["state"], &failed["reason"], &failed["decision"]],
        [&json!("FAILED"), &json!("NOT_FOUND"), &json!(null)]
    );
    aval.by("ana", &["check", &"x".repeat(201)]).failed(2, "INVALID_INPUT");
}

#[test]
fn bad_usage_exits_2() {
    let aval = Installation::empty();
    for (ran, words) in [
        (aval.by("ana", &["inbox"]), "aval demo"),
        (aval.run(&["inbox"]), "--as"),
        (aval.run(&["reject", "EX-1"]), "--reason"),
        (aval.by("ana", &["inbox", "--tenant", "../x"]), "no site called"),
        (aval.run(&["init", "--tenant", "a", "--admin", "a", "--time-zone", "Brasil"]), "not a time zone"),
        (aval.run(&["serve", "--listen", "0.0.0.0:0"]), "loopback"),
        (Ran::of(aval.command(&["inbox", "--as", "ana"]).env_remove("AVAL_PASSPHRASE")), "AVAL_PASSPHRASE"),
    ] {
        assert!(ran.failed(2, "INVALID_INPUT").contains(words), "{ran:?}");
    }
}

#[test]
fn a_store_from_a_newer_version_is_refused_untouched() {
    let aval = Installation::demo();
    aval.raw_database().pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(aval.store()).unwrap();
    for command in
        [&["check", "WP-1001", "--as", "ana"][..], &["audit", "verify"], &["demo"], &["demo", "--reset"]]
    {
        assert!(aval.run(command).failed(2, "STORE_TOO_NEW").contains("format 99"));
    }
    assert!(before == std::fs::read(aval.store()).unwrap());
}

#[test]
fn a_malformed_scenario_names_its_file_and_place() {
    let aval = Installation::empty();
    let with = |step: serde_json::Value| {
        json!({ "site": site(), "now": NOW, "steps": [{ "do": "restart" }, step] }).to_string()
    };
    for (text, words) in [
        ("{\n\"steps\": [,]}".to_owned(), "line 2"),
        (
            with(json!({ "do": "check", "permit": "WP-1001", "by": "ana", "expects": {} })),
            "steps[1]: check.expects: unknown field",
        ),
        (with(json!({ "do": "jump" })), "steps[1]: unknown variant `jump`"),
        (with(json!({ "do": "restart", "by": "ana" })), "steps[1]: restart.by"),
        (with(json!({ "do": "wait", "minutes": -1 })), "steps[1]: wait.minutes"),
        (
            with(json!({ "do": "check", "permit": "WP-1001", "by": "ana", "expect": { "sate": null } })),
            "steps[1]: expect: an execution has no field `sate`",
        ),
        (with(json!({ "do": "edit", "patch": { "training": { "T-1": {} } } })), "steps[1]: patch: training"),
        (json!({ "site": "gone.json", "now": NOW, "steps": [] }).to_string(), "gone.json"),
        (json!({ "site": site(), "now": "10/09/2026", "steps": [] }).to_string(), "now: `10/09/2026`"),
        (" ".repeat(17 << 20), "larger than 16 MiB"),
    ] {
        std::fs::write(aval.path("bad.json"), text).unwrap();
        let message =
            aval.run(&["simulate", aval.path("bad.json").to_str().unwrap()]).failed(2, "INVALID_INPUT");
        assert!(message.contains("bad.json: ") && message.contains(words), "{message}");
    }
}

#[test]
fn files_saved_by_a_windows_editor_read_like_clean_ones() {
    let (aval, bundle) = (
        Installation::empty(),
        edited_bundle(&[("settings.toml", "", "\u{feff}"), ("helpers.toml", "\n", "\r\n")]),
    );
    let scenario = json!({ "about": "Inês", "site": site(), "now": NOW, "steps": [{ "do": "check", "permit": "WP-1001", "by": "ana" }] });
    let utf16: Vec<u8> = format!("\u{feff}{scenario:#}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(aval.path("s.json"), utf16).unwrap();
    let run = |more: &[&str]| {
        aval.run(&[&["simulate", aval.path("s.json").to_str().unwrap()], more].concat()).exited(0)
    };
    assert_eq!(run(&[])["about"], "Inês");
    assert_eq!(run(&["--bundle", bundle.path().to_str().unwrap()]), run(&[]));
}

#[test]
fn a_malformed_bundle_has_every_problem_named_with_its_line() {
    let bundle = edited_bundle(&[
        ("agents/risk.toml", "that = \"tested()\"", "that = \"tested( &&\""),
        ("agents/training.toml", "\"completedOn\", \"validUntil\"", "\"completedOn\", \"expiry\""),
        ("agents/compliance.toml", "permit.status in", "permitt.status in"),
        ("settings.toml", "coMax = 39.0", "coMax = \"39\""),
        ("plans/release.toml", "after = [\"employee\",", "after = [\"validator\","),
        ("policy/roles.cedar", "principal.roles.contains(\"admin\")", "principal.rank == 1"),
    ]);
    let ran = Installation::empty().run(&[
        "simulate",
        &fixture("scenarios/incidents"),
        "--bundle",
        bundle.path().to_str().unwrap(),
    ]);
    let message = ran.failed(2, "INVALID_INPUT");
    for file in
        ["risk.toml", "training.toml", "compliance.toml", "settings.toml", "release.toml", "roles.cedar"]
    {
        let place = message.split_once(&format!("{file}:")).unwrap_or_else(|| panic!("{file}: {message}")).1;
        assert!(place.starts_with(char::is_numeric), "{message}");
    }
}
