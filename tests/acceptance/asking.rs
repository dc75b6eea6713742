//! Asking in words, on the command line.

use serde_json::json;

use crate::support::Installation;

#[test]
fn the_command_line_answers_and_asks_back() {
    let aval = Installation::demo();
    assert_eq!(
        aval.by("ana", &["ask", "Verifique se a PT WP-1001 pode ser liberada"]).exited(0)["decision"],
        "READY_FOR_RELEASE"
    );
    assert!(
        aval.by("ana", &["ask", "o treinamento de EMP-104 vale?", "--lang", "pt-BR"])
            .failed(2, "AMBIGUOUS")
            .starts_with("Qual curso")
    );
    assert_eq!(aval.by("ana", &["ask", "NR-10"]).exited(1)["answer"]["verdict"], "FAIL");
    aval.by("dora", &["ask", "is EMP-104's NR-35 valid?"]).failed(1, "NOT_PERMITTED");
    let yes = aval.by("ana", &["ask", "is EMP-104's NR-35 valid?"]).exited(0);
    assert_eq!(
        (&yes["state"], &yes["decision"], &yes["headline"]),
        (&json!("COMPLETED"), &json!(null), &json!("Yes"))
    );
    let about_him: Vec<_> = aval
        .by("bruno", &["inbox"])
        .lines()
        .into_iter()
        .filter(|item| item["permitId"] == "EMP-104")
        .collect();
    assert!(about_him.len() == 1 && about_him[0]["section"] == "ALERTS", "{about_him:?}");
    let started = &aval.events(&format!("execution/{}", yes["executionId"].as_str().unwrap()))[0];
    assert_eq!(started["asked"]["foundBy"], "CONCEPT");
    aval.run(&["audit", "verify"]).exited(0);
}
