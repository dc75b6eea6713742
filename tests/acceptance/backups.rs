//! Backing up, and restoring here or elsewhere.

use std::fs;
use std::time::Duration;

use serde_json::json;

use crate::accounts::INIT;
use crate::support::desk::{demo_desk, says};
use crate::support::{Installation, Ran, files};

fn path(aval: &Installation, name: &str) -> String {
    aval.path(name).display().to_string()
}

#[tokio::test]
async fn a_backup_made_while_running_restores_on_another_machine_and_verifies_there() {
    let (aval, desk) = demo_desk().await;
    let released = desk.release("WP-1004").await["executionId"].take();
    let waiting = &aval.check("WP-1002");
    aval.by("ana", &["approve", waiting]).exited(0);
    let backup = &path(&aval, "site.avalbackup");
    aval.by("ana", &["backup", backup]).failed(1, "NOT_PERMITTED");
    let before = aval.run(&["audit", "verify"]).exited(0);
    aval.by("edu", &["backup", backup]).exited(0);

    let other = Installation::empty();
    other.by("ana", &["restore", backup]).failed(1, "AUTHENTICATION_FAILED");
    says(
        &other.by("edu", &["restore", backup]).exited(0)["remarks"],
        "suspended until released again: WP-1004",
    );
    let after =
        other.run(&["audit", "verify", "--deep", "--head", before["head"].as_str().unwrap()]).exited(0);
    assert_eq!((&after["releases"], after["signer"] == before["signer"]), (&json!(1), false));
    assert_eq!(other.by("dora", &["show", released.as_str().unwrap()]).exited(0)["state"], "COMPLETED");
    // Whatever stopped it after the backup was made is not in the backup.
    other.by("bruno", &["approve", waiting]).failed(1, "NOT_WAITING");
    other.by("bruno", &["approve", &other.check("WP-1001")]).exited(0);

    let pack = &path(&other, "pack.jsonl");
    other.by("dora", &["audit", "export", pack]).exited(0);
    Installation::empty().run(&["audit", "verify", pack]).exited(0);
    says(other.by("dora", &["activity", "--changes"]).stdout, "Eduardo Sá restored the site");

    desk.change("area.setAlarm", json!({ "id": "A-SUB", "alarm": true, "reason": "Smoke" })).await;
    aval.by("edu", &["user", "disable", "joao"]).exited(0);
    says(
        &aval.by("edu", &["restore", backup]).exited(0)["remarks"],
        "they stop someone. Area: A-SUB; Permit: WP-1004",
    );
    assert_eq!(aval.by("ana", &["check", "WP-1004"]).exited(1)["findings"][0]["rule"], "area.noAlarm");
    aval.by("joao", &["inbox"]).failed(1, "AUTHENTICATION_FAILED");
}

#[test]
fn restoring_over_a_site_takes_its_administrator_and_loses_nothing() {
    let (aval, stranger) = (Installation::empty(), Installation::empty());
    let (own, foreign) = (&path(&aval, "own"), &path(&aval, "foreign"));
    aval.run(&INIT).exited(0);
    aval.by("rita", &["user", "add", "ivo", "--name", "Ivo", "--roles", "admin"]).exited(0);
    aval.by("rita", &["backup", own]).exited(0);
    // The backup still has Ivo as an administrator.
    aval.by("rita", &["user", "roles", "ivo", "auditor"]).exited(0);
    aval.by("ivo", &["restore", own]).failed(1, "AUTHENTICATION_FAILED");
    aval.by("rita", &["user", "add", "ana", "--name", "Ana", "--roles", "auditor"]).exited(0);
    stranger.run(&[&INIT[..6], &["mal"]].concat()).exited(0);
    stranger.by("mal", &["backup", foreign]).exited(0);
    says(aval.by("mal", &["restore", foreign]).failed(2, "INVALID_INPUT"), "another site");
    aval.by("ana", &["restore", own]).failed(1, "AUTHENTICATION_FAILED");

    let (whole, spoilt) = (fs::read(own).unwrap(), &path(&aval, "spoilt"));
    for bytes in [&whole[..whole.len() / 2], b"not a backup", b""] {
        fs::write(spoilt, bytes).unwrap();
        says(aval.by("rita", &["restore", spoilt]).failed(2, "INVALID_INPUT"), "not a whole backup");
    }
    let mut flipped = whole.clone();
    flipped[whole.len() - 100] ^= 1;
    fs::write(spoilt, flipped).unwrap();
    says(aval.by("rita", &["restore", spoilt]).failed(2, "INVALID_INPUT"), "not a whole backup");
    assert_eq!(aval.by("rita", &["user", "list"]).lines().len(), 3);

    aval.by("rita", &["restore", own]).exited(0);
    assert_eq!(aval.by("rita", &["user", "list"]).lines().len(), 3, "accounts do not go back");
    aval.run(&["audit", "verify"]).exited(0);

    // The store that was replaced is kept, and cannot quietly be put back.
    let store = aval.path("data/tenants/acme/store.sqlite");
    let aside =
        files(aval.path("data")).find(|file| file.ends_with("store.sqlite") && *file != store).unwrap();
    fs::copy(aside, &store).unwrap();
    aval.run(&["audit", "verify"]).exited(1);

    fs::write(&store, "ruined").unwrap();
    says(aval.by("mal", &["restore", foreign]).failed(2, "INVALID_INPUT"), "too damaged");
    aval.by("rita", &["restore", own]).exited(0);
    aval.run(&["audit", "verify"]).exited(0);
}

#[tokio::test]
async fn backups_are_scheduled_by_default_and_a_failing_one_is_said_and_displaces_none() {
    let aval = Installation::empty();
    aval.run(&INIT).exited(0);
    let server = aval.serve();
    let backup = |flags: &[&str]| aval.by("rita", &[&["backup"], flags].concat());
    let kept = |ran: Ran| ran.lines()[0]["kept"].as_array().unwrap().clone();
    let mut waits = 0..100;
    while kept(backup(&["--list"])).is_empty() {
        assert!(waits.next().is_some(), "no backup was made");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }

    let folder = &path(&aval, "other disk");
    says(backup(&["--folder", "here"]).failed(2, "INVALID_INPUT"), "whole path");
    backup(&["--folder", folder, "--keep", "2"]).exited(0);
    let remotely = json!({ "type": "scheduleBackups", "everyHours": 1, "keep": 1, "folder": folder });
    says(server.call("1", Some(&server.token("acme", "rita").await), remotely).await, "NOT_PERMITTED");
    let [_, _, sound] = [(); 3].map(|()| kept(backup(&[])));
    assert_eq!((sound.len(), files(folder).count()), (2, 2));

    let store = rusqlite::Connection::open(aval.path("data/tenants/acme/store.sqlite")).unwrap();
    store.execute("INSERT INTO records VALUES ('areas', 'A', '', 1, '{}')", []).unwrap();
    backup(&[]).failed(1, "REFUSED");
    assert_eq!((kept(backup(&["--list"])), files(folder).count()), (sound, 2));
    let inbox = aval.by("rita", &["inbox"]).stderr;
    ["The last backup was not made", "Releases are stopped"]
        .into_iter()
        .for_each(|words| says(&inbox, words));
}
