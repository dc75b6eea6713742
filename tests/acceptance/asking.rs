//! Asking in words, on the command line.

use serde_json::{Value, json};

use crate::support::desk::{Desk, demo_desk, says};
use crate::support::{Installation, fixture};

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
        (&json!("COMPLETED"), &json!(null), &json!("Valid"))
    );
    says(&yes["summary"], "Sebastião Gonçalves's NR-35 is valid until");
    assert_eq!(yes["notices"].as_array().unwrap().len(), 2, "it ends soon");
    assert!(!aval.by("bruno", &["inbox"]).stdout.contains("EMP-104"), "a question alerts nobody else");
    let started = &aval.events(&format!("execution/{}", yes["executionId"].as_str().unwrap()))[0];
    assert_eq!(started["asked"]["foundBy"], "CONCEPT");
    aval.run(&["audit", "verify"]).exited(0);
}

async fn asked(desk: &Desk, text: &str) -> Value {
    desk.ask(json!({ "type": "ask", "text": text, "wait": true })).await
}

fn saying_yes(answer: &Value) -> Vec<&Value> {
    let rows = answer["answer"]["rows"].as_array().unwrap().iter();
    rows.filter(|row| row["verdict"] == "PASS").map(|row| &row["subject"]).collect()
}

#[tokio::test]
async fn no_request_discards_a_signature_and_a_check_says_so_first() {
    let (aval, desk) = demo_desk().await;
    let signed = desk.sign(&desk.check("WP-1003").await, "APPROVE", "ana").await;
    let cases: Value = serde_json::from_slice(&std::fs::read(fixture("questions.json")).unwrap()).unwrap();
    for case in cases["questions"].as_array().unwrap() {
        let answer = asked(&desk, case["text"].as_str().unwrap()).await;
        let (yes, listed) = (saying_yes(&answer), |name: &str| case[name].as_array().into_iter().flatten());
        assert!(case["verdict"].is_null() || case["verdict"] == answer["answer"]["verdict"], "{case}");
        assert!(
            listed("yes").all(|it| yes.contains(&it)) && !listed("no").any(|it| yes.contains(&it)),
            "{case}"
        );
        says(&answer, case["says"].as_str().unwrap_or_default());
    }
    assert_eq!(asked(&desk, "Can WP-1003 be released?").await["executionId"], signed["executionId"]);
    let careful = desk
        .try_to(json!({ "type": "check", "permit": "WP-1003", "wait": true, "keepSignatures": true }))
        .await;
    assert_eq!(
        (&careful["code"], &desk.show(&signed).await["approvedBy"]),
        (&json!("SIGNED"), &json!(["ana"]))
    );

    says(aval.by("bruno", &["check", "WP-1003"]).stderr, "signed by Ana Ribeiro. Checking again discards");
    assert_eq!(desk.show(&signed).await["reason"], "SUPERSEDED");
}

#[tokio::test]
async fn a_permit_and_its_crew_are_told_as_they_stand_now() {
    let (aval, desk) = demo_desk().await;
    let verdict = async |text| asked(&desk, text).await["answer"]["verdict"].take();
    desk.release("WP-1001").await;
    assert_eq!(
        [verdict("a PT 1001 foi liberada?").await, verdict("who is working?").await],
        ["PASS", "FAIL"]
    );
    assert_eq!(asked(&desk, "check PT-1001").await["headline"], "Released", "a check could only block it");

    desk.change("workPermit.accept", json!({ "id": "WP-1001", "by": "EMP-104" })).await;
    assert_eq!(
        saying_yes(&asked(&desk, "quem está trabalhando na cobertura?").await),
        ["EMP-101", "EMP-104", "EMP-105"]
    );
    assert_eq!(
        [verdict("who is inside?").await, verdict("quem está dentro da cobertura?").await],
        ["FAIL", "PASS"]
    );

    aval.examine("EMP-105", 0, "UNFIT");
    let (state, unfit) =
        (asked(&desk, "Has WP-1001 been released?").await, asked(&desk, "who is unfit?").await);
    assert_eq!(json!([state["answer"]["verdict"], state["headline"]]), json!(["FAIL", "Suspended"]));
    assert_eq!(saying_yes(&unfit), ["EMP-105"]);
    says(&unfit["answer"]["rows"][0]["message"], "Not cleared");
    assert!(!format!("{state} {}", unfit["answer"]).to_lowercase().contains("unfit"));

    // A question that was dismissed is not answered by whatever comes next.
    desk.try_to(json!({ "type": "ask", "text": "is EMP-104's training valid?", "wait": true })).await;
    let next = desk.try_to(json!({ "type": "ask", "text": "NR-35", "wait": true, "afresh": true })).await;
    says(&next["message"], "Which person");
}

#[tokio::test]
async fn a_question_about_permits_is_answered_about_permits() {
    let (aval, desk) = demo_desk().await;
    desk.release("WP-1001").await;
    desk.check("WP-1002").await;
    desk.check("WP-1007").await;
    for (text, permits) in [
        ("quais PTs estão vencidas?", json!([])),
        ("which permits are valid?", json!(["WP-1001"])),
        ("which permits are waiting for a signature?", json!(["WP-1002"])),
        ("quais PTs estão aguardando aprovação?", json!(["WP-1002"])),
    ] {
        let answer = asked(&desk, text).await;
        assert_eq!(
            json!([answer["answer"]["of"], saying_yes(&answer)]),
            json!(["PERMITS", permits]),
            "{text}"
        );
    }
    for (text, headline) in [
        ("does Sebastião's NR-35 expire in 9 days?", "Expires in those days"),
        ("does Sebastião's NR-35 expire tomorrow?", "Expires later"),
    ] {
        assert_eq!(asked(&desk, text).await["headline"], headline);
    }
    says(aval.by("ana", &["ask", "Inês está liberada?"]).failed(2, "AMBIGUOUS"), "work");
}
