//! What a person does around an import: explaining its wordings, mending its rows, and stopping it. And areas.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::decrypting::contents;
use crate::support::desk::{demo_desk, import, says};
use crate::support::sheets::{days_ago, tally};

#[tokio::test]
async fn a_wording_is_asked_about_once_and_remembered_but_never_stored() {
    let (aval, desk) = demo_desk().await;
    let rows = [("EMP-105", "Liberado"), ("EMP-106", "LIBERADO"), ("EMP-107", "Apto c/ restrição lombar")];
    let rows = rows.map(|(person, result)| format!("{person};{};{result}", days_ago(3))).join("\n");
    let sheet = format!("Matrícula;Data ASO;Resultado\n{rows}");
    let asked = desk.import("exams", &sheet, json!({})).await["values"].take();
    let brief = |it: &Value| json!([it["rows"], it["choices"].as_array().unwrap().len()]);
    assert_eq!(json!(Vec::from_iter(asked.as_array().unwrap().iter().map(brief))), json!([[2, 2], [1, 1]]));
    assert_eq!(desk.standing("EMP-105").await[0], "UNKNOWN");

    let meaning = |wording: &str, value: &str| json!({ "values": { "result": { wording: value } } });
    let cleared = import("exams", &sheet, &meaning("Apto c/ restrição lombar", "FIT"), &Value::Null);
    says(desk.try_to(cleared).await, "cannot mean FIT");
    assert_eq!(tally(&desk.import("exams", &sheet, meaning("liberado", "FIT")).await), [2, 0, 0, 1]);
    assert_eq!(desk.standing("EMP-105").await[0], "VALID");
    let other_layout = format!("Parecer;Chapa;Data ASO\nLiberado;EMP-104;{}", days_ago(2));
    assert_eq!(tally(&desk.import("exams", &other_layout, json!({})).await), [1, 0, 0, 0]);
    desk.import("exams", &sheet, meaning("Apto c/ restrição lombar", "UNFIT")).await;
    assert!(crate::support::files(aval.path("data")).all(|file| !contents(&file).contains("lombar")));

    // An exam that is on file already settles the doubt that its own new wording cast.
    let reworded = other_layout.replace("Liberado", "Sem impedimento");
    desk.import("exams", &reworded, json!({})).await;
    assert_eq!(desk.standing("EMP-104").await[0], "UNKNOWN");
    desk.import("exams", &reworded, meaning("Sem impedimento", "FIT")).await;
    assert_eq!(desk.standing("EMP-104").await[0], "VALID");

    let slip = other_layout.replace("Liberado", "Em análise").replace(&days_ago(2), &days_ago(1));
    let wrong = desk.import("exams", &slip, meaning("Em análise", "FIT")).await;
    desk.change("import.undo", json!({ "id": wrong["importId"] })).await;
    assert_eq!(tally(&desk.import("exams", &slip, json!({})).await), [0, 0, 0, 1]);

    // One payroll's A is "ativo", and another's "afastado".
    desk.import(
        "employees",
        "Chapa;Situação\nEMP-104;A",
        json!({ "values": { "status": { "A": "ACTIVE" } } }),
    )
    .await;
    assert_eq!(tally(&desk.import("employees", "Chapa;Situação\nEMP-105;A", json!({})).await), [0, 0, 1, 0]);
    assert_eq!(
        tally(&desk.import("employees", "Matrícula;Status\nEMP-105;A", json!({})).await),
        [0, 0, 0, 1]
    );
}

#[tokio::test]
async fn what_is_cancelled_later_stops_counting_and_neither_a_test_nor_an_old_slip_stops_anyone() {
    let (_aval, desk) = demo_desk().await;
    let exams = async |rows: &[(u64, &str)]| {
        let rows =
            Vec::from_iter(rows.iter().map(|(days, rest)| format!("EMP-107;{};{rest}", days_ago(*days))));
        desk.import(
            "exams",
            &format!("Chapa;Data;Resultado;Exame;Cancelado\n{}", rows.join("\n")),
            json!({}),
        )
        .await;
        desk.standing("EMP-107").await.remove(0)
    };
    assert_eq!(
        exams(&[(900, "?;;"), (9, "Apto;;"), (8, "Alterado;Audiometria;"), (7, "Apto;;Sim")]).await,
        "VALID"
    );
    assert_eq!(exams(&[(9, "Apto;;Sim"), (9, "Apto;;Não")]).await, "VALID");
    assert_eq!(exams(&[(9, "Apto;;Sim")]).await, "UNKNOWN");
    assert_eq!(exams(&[(7, "Apto;;")]).await, "UNKNOWN");
    says(desk.ask(json!({ "type": "person", "id": "EMP-107" })).await, "EMP-107:unread:");
    assert_eq!(exams(&[(5, "Apto;;")]).await, "VALID");
    assert_eq!(exams(&[(4, "Inapto;Audiometria;")]).await, "UNKNOWN");

    let course = |outcome| format!("Chapa;Curso;Data;Status\nEMP-001;Brigada;{};{outcome}", days_ago(9));
    desk.import("trainings", &course("Aprovado"), json!({})).await;
    desk.import("trainings", &course("Em análise"), json!({})).await;
    assert_eq!(desk.standing("EMP-001").await[5], "VALID");
    let revoked = desk.import("trainings", &course("Cancelado"), json!({})).await;
    desk.change("import.undo", json!({ "id": revoked["importId"] })).await;
    assert_eq!(desk.standing("EMP-001").await[5], "NONE");
}

#[tokio::test]
async fn the_rows_left_out_are_saved_with_their_reasons_and_read_again_as_they_were() {
    let (aval, desk) = demo_desk().await;
    desk.import("employees", "Chapa;Nome\n1;Lia Prado\n2;Rui Nunes", json!({ "employer": "Acme" })).await;
    let day = days_ago(3);
    let sheet = format!("Chapa;Feito;Resultado;CID\n1;{day};Apto;I10\n2;=ontem;Apto;M54.5\n1;{day};Apto;4;5");
    let options = json!({ "employer": "Acme", "columns": { "B": "date" }, "leftOut": "csv" });
    let report = desk.import("exams", &sheet, options).await;
    let saved =
        String::from_utf8(STANDARD.decode(report["leftOut"]["data"].as_str().unwrap()).unwrap()).unwrap();
    says(&saved, r#""2","'=ontem","Apto","","Acme","3","Feito: What is written here is not a date.""#);
    let again = desk.import("exams", &saved.replace("'=ontem", &day), json!({})).await;
    assert_eq!(
        (tally(&again), desk.standing("Rui Nunes").await.remove(0)),
        ([1, 0, 0, 1], "VALID".to_owned())
    );

    let (from, to) = (crate::support::fixture("spreadsheets/more/no-result.xls"), aval.path("mend.xlsx"));
    let (from, to) = (from.as_str(), to.to_str().unwrap());
    aval.run(&["import", "exams", from, "--dry-run", "--left-out", to]).exited(1);
    says(&aval.run(&["import", "exams", to, "--dry-run"]).exited(1)["problems"], "saved with no result");
    says(
        aval.run(&["import", "exams", to, "--dry-run", "--left-out", to]).failed(2, "INVALID_INPUT"),
        "another name",
    );
}

#[tokio::test]
async fn an_import_that_is_stopped_while_it_reads_or_writes_leaves_nothing() {
    const ROWS: u64 = 6000;
    let (aval, desk) = demo_desk().await;
    let sheet = (0..ROWS).fold("Chapa;Nome".to_owned(), |sheet, row| sheet + &format!("\n{row};P{row}"));
    let entries = aval.events("records").len();
    for (call, after) in [("reading", 1), ("writing", ROWS / 2)] {
        let request = import("employees", &sheet, &json!({ "columns": { "B": "name" } }), &json!("*"));
        // Nothing can be written until the lock is given up, so the import cannot end before it is stopped.
        let lock = aval.raw_database();
        lock.execute_batch("BEGIN IMMEDIATE").unwrap();
        let progress = async |stop| desk.ask(json!({ "type": "progress", "call": call, "stop": stop })).await;
        let stopping = async {
            while progress(false).await["done"].as_u64().unwrap() < after {
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            }
            assert_eq!(progress(true).await["total"], ROWS);
            drop(lock);
            std::future::pending().await
        };
        let answer = tokio::select! {
            answer = desk.server.call(call, Some(&desk.token), request) => answer,
            never = stopping => never,
        };
        assert_eq!((&answer["code"], aval.events("records").len()), (&json!("STOPPED"), entries), "{call}");
    }
    assert_eq!(tally(&desk.import("employees", "Chapa;Nome\n1;P1", json!({})).await), [1, 0, 0, 0]);
    aval.run(&["audit", "verify"]).exited(0);
}

#[tokio::test]
async fn areas_are_imported_with_their_neighbours_and_none_is_ever_lost() {
    let (_aval, desk) = demo_desk().await;
    let areas = async || desk.ask(json!({ "type": "areas" })).await.as_array().unwrap().clone();
    let area = async |id: &str| areas().await.into_iter().find(|area| area["id"] == id);
    let before = areas().await;
    let (old, name) = (before[0]["id"].as_str().unwrap(), before[0]["name"].as_str().unwrap());
    desk.change("area.setAlarm", json!({ "id": old, "alarm": true, "reason": "Leak" })).await;

    let sheet =
        format!("Área;Áreas vizinhas\nPíer;\"Doca, Silo\"\nDoca;\n{};doca\nSilo;Moega", name.to_uppercase());
    let report = desk.import("areas", &sheet, json!({})).await;
    assert_eq!(tally(&report), [2, 1, 0, 2]);
    assert_eq!((area("PIER").await.unwrap()["adjacent"].take(), area("SILO").await), (json!(["DOCA"]), None));
    let changed = area(old).await.unwrap();
    let neighbours = |area: &Value| area["adjacent"].as_array().unwrap().len();
    assert_eq!((neighbours(&changed), &changed["alarm"]), (neighbours(&before[0]) + 1, &json!(true)));
    assert_eq!(tally(&desk.import("areas", &sheet, json!({})).await), [0, 0, 3, 2]);

    desk.change("import.undo", json!({ "id": report["importId"] })).await;
    assert_eq!(
        (areas().await.len(), neighbours(&area(old).await.unwrap())),
        (before.len(), neighbours(&before[0]))
    );
}
