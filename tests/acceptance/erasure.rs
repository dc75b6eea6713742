//! Erasing a person.

use chrono::Months;
use serde_json::json;

use crate::support::decrypting::contents;
use crate::support::desk::{Desk, says};
use crate::support::health::day;
use crate::support::{Installation, Ran, files};

fn erase(aval: &Installation, person: &str) -> Ran {
    aval.by("edu", &["person", "erase", person, "--with", "bruno"])
}

#[tokio::test]
async fn two_people_make_a_name_a_cpf_exams_and_absences_unreadable_and_the_journal_still_verifies() {
    let aval = Installation::demo();
    let desk = Desk::of(&aval, "ana").await;
    desk.import(
        "employees",
        "Chapa;Nome;CPF\n900;Zuleica Planted;529.982.247-25\n901;Rui Nunes;111.444.777-35",
        json!({}),
    )
    .await;
    desk.import(
        "exams",
        &format!("Chapa;Data ASO;Parecer\n900;{};Inapto\n901;{};Apto", day(123), day(5)),
        json!({}),
    )
    .await;
    aval.edit_person("900", &json!({ "name": "Zuleica Planted Souza" }));
    let mut secrets = aval.send_on_sick_leave("900");
    secrets.extend(
        ["Zuleica", "Planted", "52998224725", "529.982.247-25", &day(123).to_string()].map(str::to_owned),
    );
    let mut permit = desk.permit("WP-1006").await;
    permit["crew"].as_array_mut().unwrap().push(json!({ "employeeId": "900", "role": "WORKER" }));
    permit["title"] = json!("With Zuleica Planted Souza");
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    let blocked = desk.check("WP-1006").await;
    aval.by("ana", &["ask", "Who is cleared for height today?"]);
    says(erase(&aval, "900").failed(1, "REFUSED"), "WP-1006");
    desk.change("workPermit.cancel", json!({ "id": "WP-1006", "reason": "Zuleica Planted is away" })).await;
    let backup = &aval.path("older backup").display().to_string();
    aval.by("edu", &["backup", backup]).exited(0);
    let stored_before = aval.raw_database().query_row(
        "SELECT body FROM records WHERE kind = 'employees' ORDER BY seq DESC",
        [],
        |row| row.get::<_, String>(0),
    );

    aval.by("edu", &["person", "erase", "900"]).failed(1, "SECOND_NEEDED");
    aval.by("ana", &["person", "erase", "900", "--with", "bruno"]).failed(1, "NOT_PERMITTED");
    erase(&aval, "999").failed(1, "NOT_FOUND");
    says(
        &erase(&aval, "900").exited(0)["remark"],
        "Backups, packs and exports made before now still hold them",
    );

    let is_gone = || {
        let text = contents(aval.store());
        let found = secrets.iter().find_map(|secret| text.find(secret));
        assert_eq!(found.map(|at| String::from_utf8_lossy(&text.as_bytes()[at - 200..at + 50])), None);
        says(
            &aval.run(&["audit", "verify", "--deep"]).exited(0)["remarks"],
            "exams and absences of 900 erased",
        );
    };
    is_gone();
    // Nor is the old ciphertext left in a free page or in the log.
    let stored_before = stored_before.unwrap();
    assert!(files(aval.path("data")).all(|file| !contents(file).contains(&stored_before)));
    let held = aval.by("ana", &["person", "export", "900"]).exited(0);
    assert_eq!(held["records"], json!({ "employees": { "900": { "id": "900", "status": "TERMINATED" } } }));
    let sheet = aval.path("again.csv");
    std::fs::write(&sheet, "Chapa;Nome\n900;Someone Else").unwrap();
    says(
        aval.by("ana", &["import", "employees", sheet.to_str().unwrap(), "--dry-run"]).stdout,
        "after an erasure",
    );
    let other = aval.by("ana", &["person", "export", "901"]).exited(0)["records"].to_string();
    assert!(
        other.contains("Rui Nunes") && other.contains("11144477735") && other.contains(&day(5).to_string())
    );
    says(desk.timeline("WP-1006").await, "(erased) is away");
    says(aval.by("dora", &["search", "--permit", "WP-1006"]).stdout, "With (erased)");
    says(desk.show(&blocked).await, "Its grounds were erased");
    let pack = &aval.path("pack").display().to_string();
    aval.by("dora", &["audit", "export", pack, "--health"]).exited(0);
    aval.run(&["audit", "verify", pack, "--deep"]).exited(0);
    let script = crate::support::root().join("tests/verifier/verify_pack.py");
    assert_eq!(Ran::of(aval.program("python3").arg(script).arg(pack)).status, 0);
    desk.release("WP-1004").await;

    aval.by("edu", &["restore", backup]).exited(0);
    is_gone();
}

#[test]
fn it_is_refused_with_the_date_while_a_permit_of_theirs_must_be_kept() {
    let aval = Installation::demo();
    aval.by("ana", &["approve", &aval.check("WP-1001")]).exited(0);
    let said = erase(&aval, "EMP-104").failed(1, "REFUSED");
    let [today, tomorrow] =
        [day(0), day(0).succ_opt().unwrap()].map(|it| (it + Months::new(60)).format("%d/%m/%Y").to_string());
    assert!(said.contains("WP-1001") && (said.contains(&today) || said.contains(&tomorrow)), "{said}");
    assert!(contents(aval.store()).contains("Sebastião Gonçalves"));
}

#[test]
fn the_others_in_an_import_of_format_1_are_restated() {
    let aval = Installation::of_format("1");
    // Format 1 sealed all the demo's people as one value.
    aval.change("workPermit.cancel", json!({ "id": "WP-1008", "reason": "Not needed" }));
    let others = || {
        ["EMP-204", "EMP-104"].map(|id| aval.by("ana", &["person", "export", id]).exited(0)["records"].take())
    };
    let before = others();
    for (person, name) in [("EMP-203", "Túlio Camargo"), ("00501", "Lia Prado")] {
        assert!(contents(aval.store()).contains(name));
        erase(&aval, person).exited(0);
        assert!(!contents(aval.store()).contains(name));
    }
    assert_eq!(others(), before);
    assert_eq!(aval.run(&["audit", "verify", "--deep"]).exited(0)["releases"], 2);
}
