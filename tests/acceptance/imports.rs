//! Importing into the register, and undoing it.

use chrono::{Days, Utc};
use serde_json::{Value, json};

use crate::support::decrypting::contents;
use crate::support::desk::{demo_desk, import, says};
use crate::support::sheets::{days_ago, tally};

const STAFF: &str = "Matrícula;Nome;Empresa;Situação\n00501;Lia Prado;;Ativo\n00501;Rui Nunes;Acme;Ativo\n00777;Téo Lima;Acme;Ativo";

#[tokio::test]
async fn a_person_is_an_employer_and_a_number_and_importing_twice_changes_nothing() {
    let (aval, desk) = demo_desk().await;
    assert_eq!(tally(&desk.import("employees", STAFF, json!({})).await), [3, 0, 0, 0]);
    let entries = aval.events("records").len();
    let again = desk.import("employees", &STAFF.replace("00", ""), json!({})).await;
    assert_eq!(
        (tally(&again), &again["importId"], aval.events("records").len()),
        ([0, 0, 3, 0], &Value::Null, entries)
    );

    let rows = ["501;Lia Prado", "777;Téo Lima", "502;Rui Nunes", "501;Rui Nunes"]
        .map(|who| format!("{who};Brigada;{}\n", days_ago(9)));
    let report =
        desk.import("trainings", &format!("Matrícula;Nome;Curso;Data\n{}", rows.concat()), json!({})).await;
    for (problem, words) in report["problems"].as_array().unwrap().iter().zip([
        "Only a contractor",
        "Nobody on file",
        "names someone else",
    ]) {
        says(&problem["message"], words);
    }
    assert_eq!(tally(&report), [1, 0, 0, 3]);
    assert_eq!(
        [&desk.standing("Lia Prado").await[5], &desk.standing("Rui Nunes").await[5]],
        ["VALID", "NONE"]
    );
    says(
        desk.beside("dora").await.try_to(import("employees", STAFF, &json!({}), &Value::Null)).await,
        "NOT_PERMITTED",
    );
}

#[tokio::test]
async fn only_what_the_preview_showed_is_imported_and_corrections_are_remembered() {
    let (_aval, desk) = demo_desk().await;
    let sheet = |name: &str| format!("Func.;Quem\n601;{name}");
    let preview =
        async |options: Value| desk.ask(import("employees", &sheet("Lia"), &options, &Value::Null)).await;
    assert_eq!(preview(json!({})).await["question"]["option"], "columns");

    let columns = json!({ "columns": { "A": "employeeId", "B": "name" } });
    let shown = preview(columns.clone()).await["fingerprint"].take();
    says(desk.try_to(import("employees", &sheet("Eva"), &columns, &shown)).await, "nothing was imported");
    assert_eq!(desk.ask(json!({ "type": "imports" })).await, json!([]));

    desk.ask(import("employees", &sheet("Lia"), &columns, &shown)).await;
    let next = preview(json!({})).await;
    assert_eq!((&next["remembered"], tally(&next)), (&json!(true), [0, 0, 1, 0]));
}

#[tokio::test]
async fn neither_an_unreadable_row_nor_undoing_clears_anyone_and_diagnoses_are_dropped() {
    let (aval, desk) = demo_desk().await;
    let exams =
        |result: &str| format!("Matrícula;Data ASO;Resultado;CID\nEMP-107;{};{result};M54.5", days_ago(3));
    let fitness = async || desk.standing("EMP-107").await.remove(0);

    let unreadable = desk.import("exams", &exams("ver hipertensão"), json!({})).await;
    says(&unreadable["remarks"], "Lúcia Magalhães");
    assert_eq!(
        (fitness().await, desk.check("WP-1004").await["decision"].take()),
        ("UNKNOWN".to_owned(), json!("BLOCKED"))
    );
    desk.change("import.undo", json!({ "id": unreadable["importId"] })).await;
    assert_eq!(fitness().await, "UNKNOWN");

    desk.import("exams", &exams("Apto"), json!({})).await;
    assert_eq!(fitness().await, "VALID");

    let unfit = desk.import("exams", &exams("Inapto"), json!({})).await;
    assert_eq!(fitness().await, "INVALID");
    let undone = aval.by("ana", &["import", "undo", unfit["importId"].as_str().unwrap()]).exited(0);
    says(&undone["remark"], "stay stopped");
    assert_eq!(fitness().await, "UNKNOWN");

    let dismissed =
        desk.import("employees", "Matrícula;Nome;Situação\nEMP-107;Lúcia M.;Desligada", json!({})).await;
    desk.change("import.undo", json!({ "id": dismissed["importId"] })).await;
    let person = desk.ask(json!({ "type": "person", "id": "EMP-107" })).await["employee"].take();
    assert_eq!([&person["name"], &person["status"]], ["Lúcia Magalhães", "TERMINATED"]);

    aval.run(&["audit", "verify"]).exited(0);
    for file in crate::support::files(aval.path("data")) {
        let text = contents(&file);
        assert!(!text.contains("M54.5") && !text.contains("hipertens"), "{file:?}");
    }
}

#[tokio::test]
async fn what_a_sheet_lacks_can_be_attested_and_the_finding_says_by_whom() {
    let (aval, desk) = demo_desk().await;
    let person = desk.permit("WP-1007").await["crew"][0]["employeeId"].take();
    let until = (Utc::now().date_naive() + Days::new(400)).format("%d/%m/%Y");
    std::fs::write(aval.path("matrix.csv"), format!("Matrícula;NR-35\n{};{until}", person.as_str().unwrap()))
        .unwrap();
    let path = aval.path("matrix.csv").display().to_string();
    let run = |flags: &[&str]| {
        aval.by("bruno", &[&["import", "trainings", &path, "--dates", "expiry"], flags].concat()).exited(0)
    };
    let finding = async || {
        let findings = desk.check("WP-1007").await["findings"].take();
        findings
            .as_array()
            .unwrap()
            .iter()
            .find(|finding| finding["rule"] == "training.height")
            .unwrap()
            .clone()
    };
    let word = ["--attest", r#"NR-35={"hours":8,"delivery":"IN_PERSON","months":24}"#];

    run(&[&word[..], &["--dry-run"]].concat());
    assert_eq!(finding().await["verdict"], "FAIL");
    run(&[]);
    assert_eq!(finding().await["verdict"], "UNKNOWN");
    let attested = run(&word);
    says(&finding().await["message"], "on the word of Bruno Tavares");
    desk.change("import.undo", json!({ "id": attested["importId"] })).await;
    assert_eq!(finding().await["verdict"], "UNKNOWN");
    assert_eq!(aval.by("dora", &["import", "list"]).lines()[0]["undoneBy"], "Ana Ribeiro");
}

#[tokio::test]
async fn an_old_or_careless_sheet_undoes_no_doubt_correction_or_segregation() {
    let (_aval, desk) = demo_desk().await;
    let exams = async |rows: String| {
        desk.import("exams", &format!("Matrícula;Nome;Data ASO;Resultado\n{rows}"), json!({})).await
    };
    let fitness = async |person| desk.standing(person).await.remove(0);

    exams("EMP-107;;31/11/2026;Inapto".to_owned()).await;
    exams("EMP-107;;10/03/2019;Apto".to_owned()).await;
    exams(format!("EMP-106;;{};Apto\n;;{};Inapto", days_ago(9), days_ago(3))).await;
    assert_eq!([fitness("EMP-107").await, fitness("EMP-106").await], ["UNKNOWN", "UNKNOWN"]);
    says(
        &exams(format!("EMP-202;Célia Regina dos Santos;{};Apto", days_ago(3))).await["problems"],
        "names someone else",
    );

    let fit = format!("EMP-105;;{};Apto", days_ago(3));
    exams(fit.clone()).await;
    let mut exam = desk.ask(json!({ "type": "person", "id": "EMP-105" })).await["exams"][0].take();
    exam["result"] = json!("UNFIT");
    desk.change("exam.save", json!({ "exam": exam })).await;
    says(&exams(fit.clone()).await["problems"], "undo a correction");
    assert_eq!(fitness("EMP-105").await, "INVALID");
    desk.change("exam.withdraw", json!({ "id": exam["id"], "reason": "Forged" })).await;
    assert_eq!(tally(&exams(fit).await), [0, 0, 0, 1]);

    let staff = |rows: &str| format!("Matrícula;Nome;Empresa;Situação\n{rows}");
    let own = desk.import("employees", &staff("EMP-001;Ana Ribeiro;TSA Logística;Ativo"), json!({})).await;
    says(&own["remarks"], "taken to be the site itself");
    let dismissed =
        staff("EMP-107;Lúcia Magalhães;TSA Logística Ltda;Demitida\nEMP-002;Bruno S. Tavares;Acme;Ativo");
    assert_eq!(tally(&desk.import("employees", &dismissed, json!({})).await), [0, 1, 0, 1]);
}
