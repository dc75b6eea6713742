//! The machine fails: a process is killed or paused, or the disk fills.

use std::process::Command;

use serde_json::json;

use crate::accounts::INIT;
use crate::support::decrypting::{contents, key_of_store, without_a_key};
use crate::support::desk::says;
use crate::support::{Installation, files};

#[test]
fn a_migration_that_is_killed_at_any_step_leaves_a_whole_site() {
    let aval = Installation::of_format("1");
    let before = aval.run(&["audit", "verify"]).exited(0);
    assert!(key_of_store(&aval.store()).is_none() && without_a_key(aval.store()).contains("Sebasti"));
    aval.kill_at_every_step(&["search", "--limit", "1", "--as", "dora"], || {
        let was_done = key_of_store(&aval.store()).is_some();
        assert_eq!(aval.by("dora", &["search"]).lines().len(), 7);
        assert_eq!(aval.run(&["audit", "verify"]).exited(0)["head"], before["head"]);
        assert!(files(aval.0.path()).all(|file| !without_a_key(file).contains("Sebasti")));
        was_done
    });
}

#[test]
fn a_backup_that_is_killed_at_any_step_leaves_no_part_of_one() {
    let aval = Installation::empty();
    let folder = aval.path("backups");
    aval.run(&[&INIT[..], &["--backup-folder", folder.to_str().unwrap()]].concat()).exited(0);
    aval.kill_at_every_step(&["backup", "--as", "rita"], || {
        // Between getting a name and getting its own, it is already whole.
        let left = Vec::from_iter(files(&folder));
        left.iter().for_each(|file| {
            _ = Installation::empty().by("rita", &["restore", file.to_str().unwrap()]).exited(0)
        });
        let kept = aval.by("rita", &["backup"]).exited(0)["kept"].as_array().unwrap().len();
        assert_eq!(files(&folder).count(), kept);
        kept == 2
    });
}

#[test]
fn a_restore_that_is_killed_at_any_step_leaves_the_old_site_or_the_new() {
    let aval = Installation::empty();
    let backup = &aval.path("backup").display().to_string();
    aval.run(&INIT).exited(0);
    aval.by("rita", &["backup", backup]).exited(0);
    // The change is still only in the log, which a restore must remove.
    let server = aval.serve();
    aval.by("rita", &["user", "add", "ana", "--name", "Ana", "--roles", "auditor"]).exited(0);
    drop(server);
    assert!(aval.path("data/tenants/acme/store.sqlite-wal").metadata().unwrap().len() > 0);
    aval.kill_at_every_step(&["restore", backup, "--as", "rita"], || {
        aval.run(&["audit", "verify"]).exited(0);
        let changes = aval.by("ana", &["activity"]);
        assert!(
            changes.status == 0
                && files(aval.path("data")).all(|it| !it.to_string_lossy().contains(".draft-")),
            "{changes:?}"
        );
        changes.stdout.contains("restored the site")
    });
}

#[test]
fn an_erasure_that_is_killed_at_any_step_is_finished_or_was_never_ordered() {
    let aval = Installation::demo();
    aval.change(
        "employee.save",
        json!({ "employee": { "id": "900", "name": "Zuleica Planted", "status": "ACTIVE" }, "new": true }),
    );
    aval.kill_at_every_step(&["person", "erase", "900", "--with", "bruno", "--as", "edu"], || {
        let is_ordered = aval.by("dora", &["activity"]).stdout.contains("erased");
        aval.run(&["audit", "verify"]).exited(0);
        assert_eq!(contents(aval.store()).contains("Zuleica"), !is_ordered);
        is_ordered
    });
}

#[test]
fn with_the_disk_full_what_the_signer_is_told_is_what_happens() {
    let aval = Installation::demo();
    let id = &aval.check("WP-1004");
    let (start, mut told) = (aval.saved(), Vec::new());
    while told.last() != Some(&"released") {
        aval.put_back(&start);
        let ran = aval.failing("FULL_AT_STEP", told.len(), &["approve", id, "--as", "ana"]);
        let answer = &ran.lines()[0];
        aval.run(&["resume"]);
        let later = aval.by("dora", &["show", id]).exited(0);
        let (said, happens) = match answer["state"].as_str() {
            None => ("failed", json!(["WAITING_APPROVAL", []])),
            Some("COMPLETED") => ("released", json!(["COMPLETED", ["ana"]])),
            Some(_) => ("recorded", json!(["COMPLETED", ["ana"]])),
        };
        assert_eq!(json!([later["state"], later["approvedBy"]]), happens, "{ran:?}");
        assert_eq!(answer["summary"].to_string().contains("WAS recorded"), said == "recorded", "{ran:?}");
        // Nor is health data shown where that cannot be journaled.
        assert!(said != "recorded" || !ran.stdout.contains("\"FIT\""));
        told.push(said);
    }
    assert!(told.contains(&"failed") && told.contains(&"recorded"), "{told:?}");
}

#[test]
fn a_suspension_that_a_paused_process_holds_up_says_that_the_work_is_not_stopped() {
    let aval = Installation::demo();
    aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0);
    let server = aval.serve();
    let owner = || std::fs::read_to_string(aval.store().with_file_name("owner")).unwrap();
    while !owner().starts_with(&server.id().to_string()) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let signal = |name: &str| {
        assert!(Command::new("kill").args([name, &server.id().to_string()]).status().unwrap().success())
    };
    let suspend = || aval.by("bruno", &["suspend", "WP-1004", "--reason", "Smoke"]);

    signal("-STOP");
    let said = suspend().failed(3, "UNREACHABLE");
    assert!(said.starts_with("The work is NOT stopped"), "{said}");
    says(said, &format!("Process {} (aval)", server.id()));
    signal("-CONT");
    assert!(aval.by("ana", &["board"]).lines().iter().any(|it| it["status"] == "RELEASED"));
    suspend().exited(0);
}
