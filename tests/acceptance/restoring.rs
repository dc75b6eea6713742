//! What opens a backup, and what a restore keeps of the store that it replaces.

use serde_json::{Value, json};

use crate::accounts::INIT;
use crate::support::desk::{Desk, gas_test, says};
use crate::support::{Installation, Ran, files, fixture};

fn backed_up(aval: &Installation, admin: &str) -> String {
    let file = aval.path("site.avalbackup").display().to_string();
    aval.by(admin, &["backup", &file]).exited(0);
    file
}

fn failing(aval: &Installation, permit: &str) -> Vec<Value> {
    let view = aval.by("ana", &["check", permit]).exited(1);
    view["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["verdict"] != "PASS")
        .map(|it| it["rule"].clone())
        .collect()
}

#[tokio::test]
async fn work_that_began_and_all_that_stops_someone_outlast_a_restore() {
    let aval = Installation::demo();
    let (backup, desk) = (backed_up(&aval, "edu"), Desk::of(&aval, "ana").await);
    let begun = crate::life::requested(&desk, crate::life::painting()).await;
    desk.release(&begun).await;
    desk.change("workPermit.accept", json!({ "id": begun, "by": "EMP-106" })).await;
    let unbegun = crate::life::requested(&desk, crate::life::painting()).await;
    desk.change("gasTest.record", gas_test("WP-1002", "top", json!({ "h2s": 40 }))).await;
    aval.examine("EMP-107", 0, "UNFIT");
    desk.change("training.withdraw", json!({ "id": "T-2", "reason": "Forged" })).await;
    aval.edit_person("EMP-205", &json!({ "status": "TERMINATED" }));
    aval.examine("EMP-108", 0, "FIT");
    let hash = &aval
        .by("edu", &["bundle", "propose", "--set", "shiftHours=11", "--reason", "Shorter"])
        .exited(0)["hash"];
    let hash = hash.as_str().unwrap();
    aval.by("edu", &["bundle", "evaluate", hash]).exited(0);
    aval.by("bruno", &["bundle", "certify", hash, "security,evaluation,production"]).exited(0);
    aval.by("bruno", &["bundle", "activate", hash]).exited(0);

    let checks = aval.by("dora", &["search"]).lines().len();
    let remarks = aval.by("edu", &["restore", &backup]).exited(0)["remarks"].take();
    let said = |start: &str| {
        remarks
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it.as_str().unwrap().starts_with(start))
            .unwrap()
            .to_string()
    };
    says(said("These were in force"), &begun);
    says(said("These later changes are lost"), &unbegun);
    says(said("Later checks"), &format!(": {checks}."));
    assert!(!remarks.to_string().contains("EMP-107"), "an administrator is told of nobody's exam: {remarks}");

    let desk = desk.beside("ana").await;
    let permit = desk.permit(&begun).await;
    assert_eq!(json!([permit["status"], permit["started"]]), json!(["SUSPENDED", true]));
    assert_eq!(aval.by("edu", &["bundle", "show", hash]).exited(0)["stage"], "ACTIVE");
    for (permit, rule) in [
        ("WP-1002", "gas."),
        ("WP-1004", "exam.valid"),
        ("WP-1001", "training.height"),
        ("WP-1009", "crew.active"),
    ] {
        says(json!(failing(&aval, permit)), rule);
    }
    desk.release(&begun).await;
    aval.run(&["audit", "verify", "--deep"]).exited(0);
}

#[test]
fn a_restore_keeps_what_can_still_be_proved_of_a_damaged_store_and_doubts_the_rest() {
    let aval = Installation::demo();
    let backup = backed_up(&aval, "edu");
    aval.examine("EMP-107", 0, "UNFIT");
    aval.change("area.setAlarm", json!({ "id": "A-ROOF", "alarm": true, "reason": "Smoke" }));
    aval.database()
        .execute_batch(
            "DELETE FROM records; DELETE FROM proofs; DELETE FROM sealed WHERE body LIKE '%Smoke%'",
        )
        .unwrap();
    says(&aval.by("edu", &["restore", &backup]).exited(0)["remarks"], "may have stopped someone: 1.");
    says(&aval.by("ana", &["person", "export", "EMP-107"]).exited(0)["records"], "UNFIT");
    assert!(failing(&aval, "WP-1001").contains(&json!("area.noAlarm")));
}

#[tokio::test]
async fn a_backup_opens_elsewhere_with_the_passphrase_or_the_code_of_its_time_and_here_with_those_of_now() {
    let aval = Installation::empty();
    let code = aval.run(&INIT).exited(0)["recoveryCode"].as_str().unwrap().to_owned();
    let backup = &backed_up(&aval, "rita");
    Ran::of(aval.command(&["user", "passphrase", "--as", "rita"]).env("AVAL_NEW_PASSPHRASE", "a newer one"))
        .exited(0);
    let with = |aval: &Installation, secret: &str| {
        Ran::of(aval.command(&["restore", backup, "--as", "rita"]).env("AVAL_PASSPHRASE", secret))
    };

    let (other, third) = (Installation::empty(), Installation::empty());
    says(with(&other, "a newer one").failed(1, "AUTHENTICATION_FAILED"), "had when the backup was made");
    with(&other, "aval-demo").exited(0);
    let by_code = |code: &str| {
        Ran::of(third.command(&["restore", backup, "--with-recovery-code"]).env("AVAL_RECOVERY_CODE", code))
    };
    by_code("0000-1111").failed(1, "AUTHENTICATION_FAILED");
    by_code(&code.to_lowercase()).exited(0);
    says(third.by("rita", &["activity"]).stdout, "Someone with the recovery code restored");

    says(with(&aval, "aval-demo").failed(1, "AUTHENTICATION_FAILED"), "present passphrase");
    with(&aval, "a newer one").exited(0);

    let data =
        base64::Engine::encode(&base64::engine::general_purpose::STANDARD, std::fs::read(backup).unwrap());
    for (place, by_present) in [(&aval, true), (&Installation::empty(), false)] {
        let server = place.serve_with(&["--set-up"]);
        let upload = server.call("1", None, json!({ "type": "upload", "data": data })).await["upload"].take();
        let facts = server
            .call(
                "2",
                None,
                json!({ "type": "examineBackup", "from": { "type": "uploaded", "upload": upload } }),
            )
            .await;
        assert_eq!(facts, json!({ "tenant": "acme", "byPresentAccounts": by_present }));
    }
}

#[test]
fn a_backup_of_every_format_restores_and_a_forged_one_does_not() {
    let old = Installation::of_format("1");
    let format_1 = &old.path("old.avalbackup").display().to_string();
    old.raw_database().execute("VACUUM INTO ?", [format_1]).unwrap();
    for backup in [format_1, &fixture("formats/2/site.avalbackup")] {
        let aval = Installation::empty();
        aval.by("edu", &["restore", backup]).exited(0);
        assert_eq!(aval.run(&["audit", "verify", "--deep"]).exited(0)["releases"], 2);
        assert_eq!(files(aval.path("data/uploads")).count(), 0);
    }
    // Over the site that it was made of, which is migrated first.
    old.by("edu", &["restore", format_1]).exited(0);
    assert!(
        files(old.path("data"))
            .all(|file| !crate::support::decrypting::without_a_key(file).contains("Sebasti"))
    );

    rusqlite::Connection::open(format_1)
        .unwrap()
        .execute_batch("UPDATE head SET signature = zeroblob(64)")
        .unwrap();
    says(old.by("edu", &["restore", format_1]).failed(2, "INVALID_INPUT"), "did not sign");
}

#[test]
fn setting_up_takes_a_folder_for_backups_and_says_when_it_shares_the_disk() {
    let aval = Installation::empty();
    std::fs::write(aval.path("a file"), "").unwrap();
    let init = |folder: &str| {
        aval.run(&[&INIT[..], &["--backup-folder", aval.path(folder).to_str().unwrap()]].concat())
    };
    says(init("a file/backups").failed(2, "INVALID_INPUT"), "Backups cannot go to");
    init("elsewhere").exited(0);
    aval.by("rita", &["backup"]).exited(0);
    assert_eq!(files(aval.path("elsewhere")).count(), 1);
    says(aval.by("rita", &["inbox"]).stderr, "on the same disk");

    let in_memory = tempfile::tempdir_in("/dev/shm").unwrap();
    aval.by("rita", &["backup", "--folder", in_memory.path().to_str().unwrap()]).exited(0);
    assert!(!aval.by("rita", &["inbox"]).stderr.contains("same disk"));

    // On a terminal it asks.
    let asked = Installation::empty();
    let command = format!("{} {}", env!("CARGO_BIN_EXE_aval"), INIT.join(" "));
    let typing = format!(
        "echo {} | script --quiet --return --command '{command}' /dev/null",
        asked.path("typed").display()
    );
    says(Ran::of(asked.program("sh").args(["-c", &typing])).stdout, "A folder on another disk");
    says(&asked.by("rita", &["backup", "--list"]).exited(0)["folder"], "typed");
}

#[test]
fn what_a_damaged_or_older_store_has_lost_since_the_backup_still_blocks() {
    for is_older in [false, true] {
        let aval = Installation::demo();
        let backup = backed_up(&aval, "edu");
        let older = std::fs::read(aval.store()).unwrap();
        aval.examine("EMP-107", 0, "UNFIT");
        if is_older {
            std::fs::write(aval.store(), older).unwrap();
        } else {
            let last = "(SELECT max(seq) FROM entries WHERE stream = 'records')";
            aval.raw_database()
                .execute(&format!("UPDATE entries SET body = x'00' WHERE seq = {last}"), [])
                .unwrap();
        }
        for noticed in [false, true] {
            let damaged = aval.saved();
            if noticed {
                aval.by("edu", &["inbox"]);
            }
            aval.by("edu", &["restore", &backup]).exited(0);
            assert!(failing(&aval, "WP-1004").contains(&json!("exam.valid")), "{is_older} {noticed}");
            // Damage that the table can account for stops nobody else.
            assert_eq!(aval.by("ana", &["check", "WP-1001"]).status, i32::from(is_older));
            aval.put_back(&damaged);
        }
    }
}

#[tokio::test]
async fn a_bad_reading_that_a_restore_keeps_still_blocks_other_work_on_that_equipment() {
    for is_damaged in [false, true] {
        let aval = Installation::demo();
        let (backup, desk) = (backed_up(&aval, "edu"), Desk::of(&aval, "ana").await);
        let mut permit = crate::life::painting();
        json_patch::merge(&mut permit, &json!({ "areaId": "A-PUMPS", "assetIds": ["B-1A"] }));
        let id = desk.change("workPermit.save", json!({ "permit": permit })).await;
        desk.change("gasTest.record", gas_test(&id, "drain", json!({ "h2s": 50 }))).await;
        drop(desk);
        if is_damaged {
            let sql = r#"DELETE FROM sealed WHERE body LIKE '%"kind":"gasTests"%' AND body LIKE '%"drain"%'"#;
            assert_eq!(aval.database().execute(sql, []).unwrap(), 1);
        }
        aval.by("edu", &["restore", &backup]).exited(0);
        assert!(failing(&aval, "WP-1006").contains(&json!("gas.toxic")), "{is_damaged}");
    }
}

#[test]
fn a_restore_keeps_who_was_shown_health_data_and_when() {
    let aval = Installation::demo();
    let backup = backed_up(&aval, "edu");
    aval.by("dora", &["person", "export", "EMP-107"]).exited(0);
    let shown = || {
        let lines = aval.by("dora", &["activity", "--health"]).lines();
        Vec::from_iter(lines.iter().map(|it| json!([it["at"], it["message"]])))
    };
    let before = shown();
    for _ in 0..2 {
        aval.by("edu", &["restore", &backup]).exited(0);
        assert_eq!((shown(), before.len()), (before.clone(), 2));
    }
}
