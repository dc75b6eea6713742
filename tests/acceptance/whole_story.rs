//! What an auditor gets of a person and of a permit, whether or not anything was checked.

use serde_json::{Value, json};

use crate::support::desk::{demo_desk, gas_test, says};
use crate::support::{Ran, root};

#[tokio::test]
async fn a_person_is_found_wherever_a_permits_records_name_them() {
    let (aval, desk) = demo_desk().await;
    let crew = json!([{ "employeeId": "EMP-105", "role": "WORKER" }]);
    let unchecked =
        desk.change("workPermit.save", json!({ "permit": { "title": "Paint", "crew": crew } })).await;
    desk.change("workPermit.recordPaper", json!({ "id": "WP-1003", "form": "17", "signedBy": "Ana" })).await;
    desk.release("WP-1001").await;
    desk.change("workPermit.accept", json!({ "id": "WP-1001", "by": "EMP-105" })).await;
    desk.change("gasTest.record", gas_test("WP-1005", "flange", json!({ "testedBy": "EMP-105" }))).await;
    for verifier in ["EMP-105", "EMP-101"] {
        let mut isolation = desk.file("WP-1004").await["isolations"][0].take();
        isolation["verifiedBy"] = json!(verifier);
        desk.change("isolation.save", json!({ "isolation": isolation })).await;
    }

    let parts = |person| aval.by("dora", &["search", "--person", person, "--parts"]).stdout;
    let found = parts("EMP-105");
    for part in [
        &format!("{unchecked}: Permit: recorded by"),
        "Inês Figueiró accepted the permit",
        "Their part: Tested by",
        "Their part: Verified by",
    ] {
        says(&found, part);
    }
    assert!(!found.contains("WP-1003"));
    says(parts("EMP-108"), "paper");
    says(
        Ran::of(&mut aval.for_a_person(&["search", "--person", "EMP-105", "--as", "dora"])).stdout,
        &unchecked,
    );

    aval.edit_person("EMP-104", &json!({ "name": "Inês Figueiró" }));
    let people = desk.ask(json!({ "type": "choices" })).await["people"].take();
    ["Inês Figueiró (EMP-104)", "Inês Figueiró (EMP-105)"].iter().for_each(|label| says(&people, label));
}

#[tokio::test]
async fn a_permits_pack_has_its_records_and_their_changes_and_proves_them() {
    let (aval, desk) = demo_desk().await;
    desk.release("WP-1003").await;
    let bad = desk.change("gasTest.record", gas_test("WP-1003", "work face", json!({ "lel": 37.5 }))).await;
    desk.beside("bruno").await.change("gasTest.void", json!({ "id": bad, "reason": "A wet sensor" })).await;
    desk.change("gasTest.record", gas_test("WP-1005", "flange", json!({ "co": 4.25 }))).await;

    let (path, dora) = (aval.path("pack.jsonl"), desk.beside("dora").await);
    let pack = async |permit, health| {
        String::from_utf8(
            dora.export(json!({ "type": "pack", "filter": { "permit": permit }, "health": health })).await,
        )
        .unwrap()
    };
    let verified = |text: &str| {
        std::fs::write(&path, text).unwrap();
        let other =
            Ran::of(aval.program("python3").arg(root().join("tests/verifier/verify_pack.py")).arg(&path));
        [aval.run(&["audit", "verify", path.to_str().unwrap()]).status, other.status]
    };
    let whole = pack("WP-1003", true).await;
    for told in ["37.5", "A wet sensor", "why.alert.raised", "why.workPermit.suspend"] {
        says(&whole, told);
    }
    assert!(
        !whole.contains("4.25") && !whole.contains("ASO-104"),
        "no other permit's, and nobody else's exam"
    );
    assert_eq!((verified(&whole), verified(&whole.replace("37.5", "0.5"))), ([0, 0], [1, 1]));

    let unchecked = pack("WP-1005", false).await;
    assert!(unchecked.contains("4.25") && verified(&unchecked) == [0, 0]);
    let kinds: Vec<_> =
        unchecked.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["type"].take()).collect();
    assert!(kinds.contains(&json!("record")));
}
