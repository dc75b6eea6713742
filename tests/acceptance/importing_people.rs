//! Finding people by their CPF, and by a name that someone has confirmed.

use serde_json::{Value, json};

use crate::support::desk::{Desk, demo_desk, import, says};
use crate::support::sheets::{days_ago, tally};

const LIA: &str = "001.234.567-97";
const RUI: &str = "111.444.777-35";

async fn found(desk: &Desk, search: &str) -> Vec<Value> {
    desk.ask(json!({ "type": "findPeople", "search": search })).await.as_array().unwrap().clone()
}

async fn person(desk: &Desk, search: &str) -> Value {
    let [one] = &found(desk, search).await[..] else { panic!("{search} is not one person") };
    desk.ask(json!({ "type": "person", "id": one["id"] })).await["employee"].take()
}

#[tokio::test]
async fn a_cpf_is_checked_finds_its_holder_and_is_never_shown_whole() {
    let (aval, desk) = demo_desk().await;
    let staff = format!("Nome;CPF\nLia Prado;{LIA}\nRui Nunes;11144477736\nEva Dias;111.111.111-11");
    let report = desk.import("employees", &staff, json!({})).await;
    assert_eq!(tally(&report), [1, 0, 0, 2]);
    says(&report["changes"], "***.234.567-**");
    assert_eq!(tally(&desk.import("employees", &staff, json!({})).await), [0, 0, 1, 2]);

    let exams = format!("CPF;Data ASO;Resultado\n123456797;{0};Apto\n{RUI};{0};Apto", days_ago(3));
    says(&desk.import("exams", &exams, json!({})).await["problems"], "Nobody on file has this CPF");
    assert_eq!(desk.standing("Lia Prado").await[0], "VALID");

    // A form sends back what it was shown.
    let mut lia = person(&desk, LIA).await;
    let was = lia.clone();
    assert_eq!(lia["cpf"], "***.234.567-**");
    lia["name"] = json!("Lia Prado Reis");
    desk.change("employee.save", json!({ "employee": lia, "new": false, "was": was })).await;
    assert_eq!(person(&desk, "00123456797").await["name"], "Lia Prado Reis");
    let new =
        |name, cpf| json!({ "employee": { "name": name, "cpf": cpf, "status": "ACTIVE" }, "new": true });
    desk.cannot("employee.save", new("Eva Dias", LIA), "already that of Lia").await;
    desk.cannot("employee.save", new("Eva Dias", "001.234.567-98"), "check digits").await;
    desk.cannot("employee.save", new("Ana Ribeiro", RUI), "may be the same person").await;
    desk.change("employee.save", new("Rui Nunes", RUI)).await;

    std::fs::write(aval.path("staff.csv"), staff.replace("Lia Prado", "Lia Prado Reis")).unwrap();
    let printed = aval
        .by("ana", &["import", "employees", aval.path("staff.csv").to_str().unwrap(), "--dry-run"])
        .stdout;
    let activity = desk.beside("dora").await.ask(json!({ "type": "activity" })).await;
    for shown in [printed, report.to_string(), activity.to_string()] {
        assert!(
            ["123456797", LIA, "11144477736", "11144477735"].iter().all(|cpf| !shown.contains(cpf)),
            "{shown}"
        );
    }
}

#[tokio::test]
async fn one_human_is_one_record_whoever_employs_them() {
    let (_aval, desk) = demo_desk().await;
    let staff = async |rows: &[&str]| {
        let rows = rows.join("\n").replace("LIA", &format!("Lia Prado;{LIA}"));
        desk.import("employees", &format!("Empresa;Matrícula;Nome;CPF;Situação\n{rows}"), json!({})).await
    };
    let exam = async |number: &str, days| {
        let sheet = format!("Empresa;Matrícula;Data ASO;Resultado\n{number};{};Apto", days_ago(days));
        tally(&desk.import("exams", &sheet, json!({})).await)
    };
    staff(&["Acme;12;LIA;Ativo"]).await;
    exam("Acme;12", 200).await;
    let authorised = format!("CPF;Autorizações\n{LIA};Altura");
    assert_eq!(tally(&desk.import("employees", &authorised, json!({})).await), [0, 1, 0, 0]);

    let rehired = ["Beta;77;LIA;Ativo", "Acme;12;LIA;Demitido"];
    says(&staff(&rehired).await["remarks"], "changed employer");
    let lia = person(&desk, "Lia Prado").await;
    assert_eq!(
        json!([lia["id"], lia["employer"], lia["status"], lia["authorisations"]]),
        json!(["ACME/12", "Beta", "ACTIVE", []])
    );
    assert_eq!(desk.standing("Beta 77").await[0], "UNKNOWN");
    assert_eq!([exam("Acme;12", 2).await, exam("Beta;77", 100).await], [[0, 0, 0, 1], [1, 0, 0, 0]]);
    says(&staff(&["Acme;12;LIA;Ativo"]).await["problems"], "has left");
    assert_eq!(desk.standing("Lia Prado").await[0], "UNKNOWN");
    assert_eq!(exam("Beta;77", 2).await, [1, 0, 0, 0]);
    assert_eq!(desk.standing("Lia Prado").await[0], "VALID");
    assert_eq!(tally(&staff(&rehired).await), [0, 0, 1, 0]);
    assert_eq!(tally(&staff(&rehired[1..]).await), [0, 0, 0, 0]);

    says(&staff(&[&format!("Beta;77;Lia Prado;{RUI};Ativo")]).await["problems"], "CPF is someone else's");
    says(&staff(&[&format!("Gama;5;Rui Nunes;{LIA};Ativo")]).await["problems"], "names someone else");
    // Someone else's row with her CPF does not show her rehired, and with one employer the order of imports is no guide.
    staff(&["Beta;78;LIA;Ativo"]).await;
    staff(&[&format!("Beta;5;Rui Nunes;{LIA};Ativo"), "Beta;77;LIA;Demitido"]).await;
    assert_eq!(person(&desk, "Lia Prado").await["status"], "TERMINATED");

    let back = json!({ "id": "900", "name": "Lia Prado", "cpf": LIA, "status": "ACTIVE" });
    assert_eq!(desk.change("employee.save", json!({ "employee": back, "new": true })).await, "ACME/12");
    assert_eq!(person(&desk, "900").await["employer"], Value::Null);
    assert_eq!(desk.standing("Lia Prado").await[0], "UNKNOWN");
}

#[tokio::test]
async fn a_signer_cannot_be_put_on_file_again_without_their_number() {
    let (_aval, desk) = demo_desk().await;
    let staff = format!("Nome;CPF\nAna C. Ribeiro;{LIA}");
    let asked = desk.import("employees", &staff, json!({})).await;
    assert_eq!((tally(&asked), &asked["names"][0]["matches"][0]["value"]), ([0, 0, 0, 1], &json!("EMP-001")));
    desk.import("employees", &staff, json!({ "people": { "Ana C. Ribeiro": "EMP-001" } })).await;
    assert_eq!(person(&desk, LIA).await["id"], "EMP-001");

    desk.import("employees", &format!("Nome;CPF\nRui Nunes;{RUI}"), json!({})).await;
    let (numbered, rui) = ("Matrícula;Nome\n808;Rui Nunes", person(&desk, RUI).await["id"].take());
    assert_eq!(tally(&desk.import("employees", numbered, json!({})).await), [0, 0, 0, 1]);
    desk.import("employees", numbered, json!({ "people": { "Rui Nunes": rui } })).await;
    desk.import("employees", "Matrícula;Situação\n808;Demitido", json!({})).await;
    assert_eq!(person(&desk, "Rui Nunes").await["status"], "TERMINATED");
}

#[tokio::test]
async fn no_way_of_writing_someone_adds_them_twice() {
    let (_aval, desk) = demo_desk().await;
    let staff = async |rows: &str| {
        tally(&desk.import("employees", &format!("Matrícula;CPF;Nome\n{rows}"), json!({})).await)
    };
    assert_eq!(staff(&format!(";{LIA};Lia Prado\n4427;;Lia Prado\n8;{RUI};Rui Nunes")).await, [2, 0, 0, 1]);
    assert_eq!(staff("4.427;;Lia Prado\n11144477735;;Rui Nunes\n900;;Rui Nunes").await, [0, 0, 2, 1]);
}

#[tokio::test]
async fn a_name_counts_only_once_it_is_confirmed_and_only_while_it_has_one_meaning() {
    let (_aval, desk) = demo_desk().await;
    desk.import("employees", "Matrícula;Nome\n501;Lia Prado Reis\n502;Rui Nunes", json!({})).await;
    let matrix = |days| {
        format!("Nome;Realização Brigada\nLIA P. REIS;{0}\nRui Nunes;{0}\nTéo Lima;{0}", days_ago(days))
    };
    let asked = desk.import("trainings", &matrix(9), json!({})).await;
    let offered = |name: &Value| json!([name["matches"][0]["value"], name["exact"]]);
    let offers = Vec::from_iter(asked["names"].as_array().unwrap().iter().map(offered));
    assert_eq!(
        (tally(&asked), json!(offers)),
        ([0, 0, 0, 3], json!([["501", false], ["502", true], [null, false]]))
    );

    let answers = json!({ "people": { "lia p reis": "501", "Rui Nunes": "502" } });
    assert_eq!(tally(&desk.import("trainings", &matrix(9), answers.clone()).await), [2, 0, 0, 1]);
    assert_eq!(desk.standing("Lia Prado").await[5], "VALID");
    let other_layout = format!("Curso;Aluno;Data\nNR-35;Rui Nunes;{}", days_ago(8));
    assert_eq!(tally(&desk.import("trainings", &other_layout, json!({})).await), [1, 0, 0, 0]);

    let twice = format!("{}\nRui Nunes;{}", matrix(7), days_ago(6));
    let preview = desk.ask(import("trainings", &twice, &answers, &Value::Null)).await;
    assert_eq!((tally(&preview), &preview["names"][1]["key"]), ([1, 0, 0, 3], &json!("3")));
    desk.import("employees", "Matrícula;Nome\n503;Rui Nunes", json!({})).await;
    assert_eq!(tally(&desk.import("trainings", &matrix(5), json!({})).await), [1, 0, 0, 2]);
    assert_eq!(
        tally(&desk.import("trainings", &matrix(5), json!({ "people": { "3": "503" } })).await),
        [1, 0, 1, 1]
    );
    assert_eq!(tally(&desk.import("trainings", &matrix(4), json!({})).await), [1, 0, 0, 2]);

    desk.import("employees", "Matrícula;Nome\n504;Lia Pires Reis", json!({})).await;
    assert_eq!(tally(&desk.import("trainings", &matrix(11), answers).await), [2, 0, 0, 1]);
    assert_eq!(tally(&desk.import("trainings", &matrix(12), json!({})).await), [0, 0, 0, 3]);

    let wrong = desk.import("trainings", &matrix(3), json!({ "people": { "Téo Lima": "502" } })).await;
    desk.change("import.undo", json!({ "id": wrong["importId"] })).await;
    assert_eq!(desk.import("trainings", &matrix(2), json!({})).await["names"][2]["person"], Value::Null);
}

#[tokio::test]
async fn a_name_that_is_not_confirmed_can_still_stop_someone() {
    let (_aval, desk) = demo_desk().await;
    let exam = format!("Nome;Data ASO;Resultado\nLúcia Magalhaes Neta;{};Inapto", days_ago(1));
    desk.import("exams", &exam, json!({})).await;
    assert_eq!(desk.standing("EMP-107").await[0], "UNKNOWN");
    desk.import("employees", "Nome;Situação\nLúcia Magalhães;Demitida", json!({})).await;
    assert_eq!(person(&desk, "EMP-107").await["status"], Value::Null);

    let new = json!({ "people": { "Téo Lima": "new" } });
    assert_eq!(tally(&desk.import("employees", "Nome\nTéo Lima", new).await), [1, 0, 0, 0]);
    assert_eq!(tally(&desk.import("employees", "Nome\nTéo Lima", json!({})).await), [0, 0, 1, 0]);
}

#[tokio::test]
async fn an_initial_finds_its_name_whether_it_is_in_the_sheet_or_on_file() {
    let (_aval, desk) = demo_desk().await;
    let names = [
        ("Lia Prado", "Lia P."),
        ("Odete Nunes", "O. Nunes"),
        ("Téo L.", "Téo Lima"),
        ("G. Quadros", "Gil Quadros"),
        ("Odete Viana", "Odete Z."),
        ("Ivo Pires Reis", "Ivo P. Torres"),
    ];
    let (mut staff, mut fit) = ("Matrícula;Nome".to_owned(), "Matrícula;Data ASO;Resultado".to_owned());
    let mut unfit = "Nome;Data ASO;Resultado".to_owned();
    for (number, (filed, written)) in (501..).zip(names) {
        staff += &format!("\n{number};{filed}");
        fit += &format!("\n{number};{};Apto", days_ago(9));
        unfit += &format!("\n{written};{};Inapto", days_ago(1));
    }
    for (kind, sheet) in [("employees", staff), ("exams", fit), ("exams", unfit)] {
        desk.import(kind, &sheet, json!({})).await;
    }
    let mut standings = Vec::new();
    for (filed, _) in names {
        standings.push(desk.standing(filed).await[0].clone());
    }
    assert_eq!(standings, ["UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN", "VALID", "VALID"]);
}
