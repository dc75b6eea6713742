//! Someone who has the storage key, and not the key that signs, alters the store. Nothing is released on that.

use rusqlite::types::Value as Cell;
use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::decrypting::rows;
use crate::support::desk::says;
use crate::support::forgery::Entries;

const UNFIT: &str = "body LIKE '%\"UNFIT\"%'";

/// Checks the permit, and signs it if it is ready.
fn is_released(aval: &Installation, permit: &str) -> bool {
    let checked = aval.by("ana", &["check", permit]).lines().remove(0);
    checked["state"] == "WAITING_APPROVAL"
        && aval.by("bruno", &["approve", checked["executionId"].as_str().unwrap()]).lines()[0]["state"]
            == "COMPLETED"
}

fn accept(aval: &Installation) -> Value {
    aval.run(&["audit", "verify"]).exited(1);
    aval.by("edu", &["audit", "accept", "--reason", "A disk fault"]).exited(0)
}

fn altered(cell: &Cell) -> Cell {
    match cell.clone() {
        Cell::Integer(number) => Cell::Integer(number + 1_000_000),
        Cell::Text(text) => Cell::Text(text + "0"),
        Cell::Blob(bytes) => Cell::Blob(bytes.iter().map(|byte| byte ^ 1).collect()),
        other => other,
    }
}

#[test]
fn no_edit_insertion_deletion_or_older_copy_of_any_table_releases_a_blocked_permit_or_goes_unnoticed() {
    let aval = Installation::demo();
    aval.check("WP-1004");
    let older = aval.database();
    aval.by("ana", &["ask", "Is the certificate valid?"]).failed(2, "AMBIGUOUS");
    aval.change(
        "employee.save",
        json!({ "employee": { "id": "900", "name": "Lia Prado", "status": "ACTIVE" }, "new": true }),
    );
    aval.by("edu", &["person", "erase", "900", "--with", "bruno"]).exited(0);
    aval.by("edu", &["bundle", "propose", "--set", "shiftHours=8", "--reason", "Shorter shifts"]).exited(0);
    aval.examine("EMP-107", 0, "UNFIT");
    assert!(!is_released(&aval, "WP-1004"));
    let (sound, now) = (aval.saved(), aval.database());

    let mut tried = 0;
    for (table, _) in now.tables() {
        let [before, all] = [&older, &now].map(|it| rows(it, &format!("SELECT * FROM {table}")));
        let newest = all.iter().rposition(|row| !before.contains(row)).unwrap_or(0);
        let (mut edited, mut added, mut deleted) = (all.clone(), all.clone(), all.clone());
        edited[newest].last_mut().into_iter().for_each(|cell| *cell = altered(cell));
        added.push(all[newest].clone());
        added[all.len()][0] = altered(&all[newest][0]);
        deleted.remove(newest);
        for (how, changed) in
            [("edit", edited), ("insertion", added), ("deletion", deleted), ("older copy", before)]
        {
            if changed != all {
                aval.put_back(&sound);
                aval.database().set_rows(table, &changed);
                let meddled = aval.saved();
                assert!(!is_released(&aval, "WP-1004"), "{table}, {how}");
                aval.put_back(&meddled);
                let found = aval.run(&["audit", "verify"]);
                // A store that names another key cannot be told from one whose key is lost.
                assert_eq!(
                    found.status,
                    if (table, how) == ("storage_key", "edit") { 3 } else { 1 },
                    "{table}, {how}: {found:?}"
                );
                tried += 1;
            }
        }
    }
    assert_eq!(tried, 12 * 4 - 1);
}

#[test]
fn a_record_that_is_altered_and_put_back_releases_nothing_and_stays_known() {
    let aval = Installation::demo();
    let older = rows(&aval.database(), "SELECT * FROM records");
    aval.examine("EMP-107", 0, "UNFIT");
    let (sound, true_rows) = (aval.saved(), rows(&aval.database(), "SELECT * FROM records"));
    let changes = [
        format!("UPDATE records SET body = replace(body, 'UNFIT', 'FIT') WHERE {UNFIT}"),
        format!("UPDATE records SET filed_under = 'EMP-001' WHERE {UNFIT}"),
        format!("DELETE FROM records WHERE {UNFIT}"),
        format!(
            "INSERT INTO records SELECT kind, 'ASO-9', filed_under, seq, replace(body, 'UNFIT', 'FIT') FROM records WHERE {UNFIT}"
        ),
    ];
    for change in changes.iter().map(Some).chain([None]) {
        aval.put_back(&sound);
        match change {
            Some(change) => aval.database().execute_batch(change).unwrap(),
            None => aval.database().set_rows("records", &older),
        }
        assert!(!is_released(&aval, "WP-1004"), "{change:?}");
        aval.database().set_rows("records", &true_rows);
        says(
            &aval.run(&["audit", "verify", "--deep"]).exited(1)["alarm"],
            "`records` was edited, added, deleted or put back",
        );
        assert!(!is_released(&aval, "WP-1001"), "{change:?}");
    }
    accept(&aval);
    assert!(is_released(&aval, "WP-1001") && !is_released(&aval, "WP-1004"));
}

#[test]
fn verifying_names_every_damaged_row() {
    let aval = Installation::demo();
    assert_eq!(
        aval.database()
            .execute("UPDATE records SET body = replace(body, 'FIT', 'UNFIT') WHERE kind = 'exams'", []),
        Ok(19)
    );
    let printed = crate::support::Ran::of(&mut aval.for_a_person(&["audit", "verify"])).stdout;
    assert_eq!(printed.matches("\n  The query table `records`").count(), 19, "{printed}");
    // The note that is left for the next writer is not encrypted.
    let note = std::fs::read_to_string(aval.store().with_file_name("failed-verification.json")).unwrap();
    assert!(!note.contains("ASO-"), "{note}");
}

#[test]
fn deep_verification_holds_evidence_against_the_records_as_they_then_were() {
    let aval = Installation::demo();
    aval.change("area.setAlarm", json!({ "id": "A-SUB", "alarm": true, "reason": "Smoke" }));
    aval.change("area.setAlarm", json!({ "id": "A-SUB", "alarm": false, "reason": "Steam" }));
    assert!(is_released(&aval, "WP-1004"));
    aval.run(&["audit", "verify", "--deep"]).exited(0);
    // The journal now has the alarm standing while the check read none.
    aval.rewrite(&aval.demo_key(), |entries: &mut Entries| {
        let mut changes = entries
            .iter_mut()
            .filter(|(stream, _)| stream == "records")
            .skip_while(|(_, it)| !json!(it).to_string().contains("area.setAlarm"));
        let raised = changes.next().unwrap().1.clone();
        changes.next().unwrap().1 = raised;
    });
    let found = aval.run(&["audit", "verify", "--deep"]).exited(1);
    says(&found["problem"]["message"], "is not what the records then held");
}

#[test]
fn accepting_a_damaged_store_undoes_no_unfit_exam_and_no_suspension() {
    let aval = Installation::demo();
    assert!(is_released(&aval, "WP-1001"));
    aval.by("bruno", &["suspend", "WP-1001", "--reason", "Wind"]).exited(0);
    aval.examine("EMP-107", 1, "UNFIT");
    let (sound, stops) = (aval.saved(), "body LIKE '%\"UNFIT\"%' OR body LIKE '%\"SUSPENDED\"%'");
    let is_suspended = || {
        aval.by("ana", &["board"])
            .lines()
            .iter()
            .any(|it| it["id"] == "WP-1001" && it["status"] == "SUSPENDED")
    };

    // The table still says what the entries did, so nothing else is in doubt.
    aval.database().execute_batch(&format!("DELETE FROM sealed WHERE {stops}")).unwrap();
    accept(&aval);
    assert!(is_suspended() && !is_released(&aval, "WP-1004") && is_released(&aval, "WP-1006"));

    // Nothing is left to say what they did.
    aval.put_back(&sound);
    aval.database()
        .execute_batch(&format!("DELETE FROM sealed WHERE {stops}; DELETE FROM records WHERE {stops}"))
        .unwrap();
    let remark = accept(&aval)["remark"].take();
    says(&remark, "block until they are recorded again");
    says(&remark, "EMP-106, EMP-107");
    assert!(is_suspended() && !is_released(&aval, "WP-1004") && !is_released(&aval, "WP-1006"));
    assert!(aval.run(&["audit", "verify", "--deep"]).exited(1)["alarm"].is_null());
}

#[test]
fn what_was_put_in_doubt_counts_once_it_is_recorded_again() {
    let aval = Installation::demo();
    aval.examine("EMP-107", 1, "FIT");
    let day = crate::support::health::day(1);
    aval.database()
        .execute_batch(&format!("DELETE FROM sealed WHERE body LIKE '%\"date\":\"{day}\"%'"))
        .unwrap();
    says(&accept(&aval)["remark"], ": 1.");
    assert_eq!(aval.by("ana", &["check", "WP-1004"]).exited(1)["findings"][0]["verdict"], "UNKNOWN");
    aval.examine("EMP-107", 1, "FIT");
    assert!(is_released(&aval, "WP-1004"));
}

#[test]
fn a_damaged_vote_leaves_the_rest_of_its_timeline_readable() {
    let aval = Installation::demo();
    let id = &aval.check("WP-1002");
    for user in ["ana", "bruno"] {
        aval.by(user, &["approve", id]).exited(0);
    }
    let first_vote = "(SELECT min(seq) FROM entries WHERE body LIKE '%VoteCast%')";
    aval.database()
        .execute_batch(&format!(
            "UPDATE entries SET body = replace(body, 'ana', 'eva') WHERE seq = {first_vote}"
        ))
        .unwrap();
    for _ in ["before accepting", "after"] {
        let told = aval.by("dora", &["timeline", "WP-1002"]).stdout;
        for words in
            ["Ana Ribeiro started", "Something here cannot be read", "Bruno Tavares approved", "Released"]
        {
            says(&told, words);
        }
        aval.run(&["audit", "verify"]).exited(1);
        aval.by("edu", &["audit", "accept", "--reason", "A disk fault"]);
    }
}

#[test]
fn a_damaged_value_does_not_spoil_later_checks_that_read_the_same() {
    let aval = Installation::demo();
    aval.by("ana", &["cancel", &aval.check("WP-1004")]).exited(0);
    aval.database()
        .execute_batch("UPDATE sealed SET body = body || ' ' WHERE body LIKE '{\"data\":%'")
        .unwrap();
    accept(&aval);
    assert!(is_released(&aval, "WP-1004"));
}

#[test]
fn a_backup_that_finds_damage_stops_releases() {
    let aval = Installation::demo();
    let (id, file) = (aval.check("WP-1004"), aval.path("backup").display().to_string());
    aval.raw_database()
        .execute_batch("UPDATE measures SET total = 7; DELETE FROM terms WHERE term LIKE 'area:%'")
        .unwrap();
    says(aval.by("edu", &["backup", &file]).failed(1, "REFUSED"), "releases are stopped");
    assert_eq!(aval.by("ana", &["check", "WP-1006"]).exited(0)["headline"], "Releases are stopped");
    assert_eq!(aval.by("ana", &["approve", &id]).exited(1)["reason"], "STORE_FAILED");
    assert!(!aval.path("backup").exists());
}
