//! Those who see only their own: a contractor's requester and its people in the field.

use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::{Desk, PDF, attach, change, demo_desk, gas_test, hours_from_now, import, says};
use crate::support::health::day;
use crate::support::installation::PASSPHRASE;

const CPF: &str = "529.982.247-25";

/// What is known of the rival firm, Zenite. Its permit's number, work and area may be told, and none of this.
const SECRETS: [&str; 7] = ["Zenite", "ZENITE", "Zuleica", "Zacarias", "Secret", "52998224725", CPF];

struct Rival {
    permit: String,
    attachment: Value,
    execution: Value,
}

fn job(changes: Value) -> Value {
    let mut permit = json!({
        "title": "Painting", "status": "REQUESTED", "work": ["GENERAL"], "areaId": "A-YARD", "assetIds": [],
        "isolationPoints": [], "gasPoints": [], "startsAt": hours_from_now(0), "endsAt": hours_from_now(6),
        "requestedBy": "MONTEC/1", "crew": [{ "employeeId": "MONTEC/2", "role": "WORKER" }],
    });
    json_patch::merge(&mut permit, &changes);
    permit
}

fn exam(person: &str, result: &str) -> Value {
    json!({ "exam": { "employeeId": person, "date": day(0), "result": result } })
}

/// Zenite has two people, a submission that waits, and work with flammables in force in the yard.
async fn with_a_rival() -> (Installation, Desk, Rival) {
    let (aval, ana) = demo_desk().await;
    for (id, name, cpf) in [("1", "Zuleica Prado", None), ("2", "Zacarias Lobo", Some(CPF))] {
        let employee =
            json!({ "id": id, "name": name, "employer": "Zenite", "status": "ACTIVE", "cpf": cpf });
        let id = ana.change("employee.save", json!({ "employee": employee, "new": true })).await;
        ana.change("exam.save", exam(&id, "FIT")).await;
    }
    let account = json!({ "user": "zu", "name": "Zuleica Prado", "roles": ["requester"], "employeeId": "ZENITE/1", "passphrase": PASSPHRASE });
    let second = json!({ "type": "approver", "credentials": { "user": "ana", "passphrase": PASSPHRASE } });
    ana.beside("edu").await.ask(json!({ "type": "addAccount", "account": account, "second": second })).await;

    let zu = ana.beside("zu").await;
    let own = job(json!({
        "title": "Secret coating", "work": ["FLAMMABLES"], "gasPoints": ["Secret corner"], "requestedBy": "ZENITE/1",
        "crew": [{ "employeeId": "ZENITE/2", "role": "WORKER" }],
    }));
    let permit = zu.change("workPermit.save", json!({ "permit": own })).await;
    let hazards = json!([{ "hazard": "Secret solvent", "control": "Ventilation" }]);
    let analysis =
        json!({ "permitId": permit, "residualRisk": "LOW", "rescuePlan": false, "hazards": hazards });
    zu.change("riskAnalysis.save", json!({ "analysis": analysis })).await;
    zu.change("exam.save", exam("ZENITE/2", "FIT")).await;
    let attachment =
        zu.ask(attach(json!({ "kind": "permits", "owner": permit }), "Secret.pdf", PDF)).await["id"].take();
    ana.approve_analysis(&permit).await;
    ana.change("gasTest.record", gas_test(&permit, "Secret corner", json!({}))).await;
    let execution = ana.release(&permit).await["executionId"].take();
    (aval, ana, Rival { permit, attachment, execution })
}

/// Every way to ask about the rival. None has a secret in it that the answer could merely repeat.
fn reads(Rival { permit, attachment, execution }: &Rival) -> Vec<Value> {
    let export = |what: Value| json!({ "type": "export", "what": what });
    let mut all = vec![
        json!({ "type": "inbox", "limit": 50 }),
        json!({ "type": "permit", "permit": permit }),
        json!({ "type": "timeline", "permit": permit }),
        json!({ "type": "check", "permit": permit, "wait": true }),
        json!({ "type": "show", "execution": execution }),
        json!({ "type": "replay", "execution": execution }),
        json!({ "type": "board", "day": null, "precheck": true }),
        json!({ "type": "search", "filter": {}, "limit": 50 }),
        json!({ "type": "activity" }),
        json!({ "type": "tryPermit", "permit": job(json!({ "id": permit })) }),
        json!({ "type": "attachments", "of": "permit", "owner": permit }),
        json!({ "type": "things", "kind": "assets" }),
        json!({ "type": "assets", "search": "" }),
        json!({ "type": "changes", "afterSeq": 0 }),
        export(json!({ "type": "attachment", "id": attachment })),
        export(json!({ "type": "permit", "permit": permit })),
        export(json!({ "type": "timeline", "permit": permit, "format": "csv" })),
        export(json!({ "type": "board", "day": null, "format": "csv" })),
        export(json!({ "type": "people", "format": "csv" })),
        export(json!({ "type": "person", "id": "ZENITE/2" })),
        export(json!({ "type": "unlistedAssets", "format": "csv" })),
        export(json!({ "type": "pack", "filter": {}, "health": false })),
        export(json!({ "type": "backup" })),
        import("employees", "Name,CPF\nAnyone,529 982 247 25\n", &json!({}), &Value::Null),
    ];
    all.extend(
        ["submissions", "areas", "accounts", "imports", "choices", "unlistedAssets", "description"]
            .map(|it| json!({ "type": it })),
    );
    for search in ["", "Z", "zacarias", "zenite/2", "529982247-25"] {
        all.push(json!({ "type": "findPeople", "search": search }));
        all.push(json!({ "type": "people", "search": search, "expiring": false, "from": 0 }));
    }
    let questions =
        ["who is working now?".to_owned(), "is zacarias cleared?".to_owned(), format!("status of {permit}")];
    all.extend(questions.map(|text| json!({ "type": "ask", "text": text, "wait": true })));
    all
}

#[track_caller]
fn keeps_secrets(asked: &Value, answer: &Value) {
    let told = answer.to_string();
    assert!(
        !told.contains("INVALID_INPUT") || asked["type"] == "change",
        "{asked} was not understood: {told}"
    );
    assert_eq!(SECRETS.iter().find(|it| told.contains(*it)), None, "{asked}: {told}");
    assert!(asked["type"] != "export" || answer["code"].is_string(), "{asked} was given a file");
}

#[tokio::test]
async fn a_contractor_reaches_no_more_of_another_firm_than_a_clashing_permits_number_work_and_area() {
    let (_aval, ana, rival) = with_a_rival().await;
    let mut seen = String::new();
    for request in reads(&rival).into_iter().filter(|it| it["type"] != "check") {
        seen += &ana.try_to(request).await.to_string();
    }
    assert!(SECRETS[..5].iter().all(|it| seen.contains(it)), "these requests would tell an officer");

    let (rita, davi) = (ana.beside("rita").await, ana.beside("davi").await);
    for desk in [&rita, &davi] {
        for request in reads(&rival) {
            keeps_secrets(&request, &desk.try_to(request.clone()).await);
        }
    }

    // A bad reading next door, and a clash, both name the rival's permit.
    let welding = job(json!({ "work": ["HOT_WORK"], "gasPoints": ["Seam"] }));
    let own = rita.change("workPermit.save", json!({ "permit": welding })).await;
    let clash = rita.file(&own).await;
    says(&clash["precheck"]["problems"], &rival.permit);
    keeps_secrets(&json!(own), &clash);
    ana.change("gasTest.record", gas_test(&rival.permit, "Secret corner", json!({ "lel": 50 }))).await;
    ana.check(&own).await;
    for request in [
        json!({ "type": "permit", "permit": own }),
        json!({ "type": "tryPermit", "permit": welding }),
        json!({ "type": "inbox", "limit": 50 }),
    ] {
        keeps_secrets(&request, &rita.ask(request.clone()).await);
    }

    // On a shared crew, the rival's worker is only someone.
    let mut shared = ana.permit(&own).await;
    shared["crew"] = json!([{ "employeeId": "MONTEC/2", "role": "WORKER" }, { "employeeId": "ZENITE/2", "role": "FIRE_WATCH" }]);
    ana.change("workPermit.save", json!({ "permit": shared })).await;
    for desk in [&rita, &davi] {
        keeps_secrets(&json!(own), &desk.file(&own).await);
    }
}

#[tokio::test]
async fn a_contractor_cannot_tell_who_is_on_file_or_change_what_is_anothers() {
    let (_aval, ana, Rival { permit, .. }) = with_a_rival().await;
    let rita = ana.beside("rita").await;
    let probes: [fn(&str) -> Value; 4] = [
        |id| json!({ "type": "person", "id": id }),
        |id| json!({ "type": "tryPermit", "permit": job(json!({ "crew": [{ "employeeId": id, "role": "WORKER" }] })) }),
        |id| change("exam.save", exam(id, "UNFIT")),
        |id| {
            change(
                "employee.save",
                json!({ "employee": { "id": id, "name": "X", "status": "TERMINATED" }, "new": false }),
            )
        },
    ];
    for probe in probes {
        let (real, unreal) = (rita.try_to(probe("ZENITE/2")).await, rita.try_to(probe("ZENITE/9")).await);
        assert!(real["code"].is_string(), "{real}");
        assert_eq!(real.to_string().replace("/2", "/9"), unreal.to_string());
    }

    let hire = async |cpf: &str| {
        let employee = json!({ "name": "New Hand", "status": "ACTIVE", "cpf": cpf });
        rita.ask(change("employee.save", json!({ "employee": employee, "new": true }))).await["remark"].take()
    };
    assert_eq!(hire(CPF).await, hire("111.444.777-35").await);
    keeps_secrets(&Value::Null, &rita.ask(json!({ "type": "submissions" })).await);
    says(ana.ask(json!({ "type": "submissions" })).await, "Zacarias Lobo");

    let mut taken = ana.permit(&permit).await;
    taken["requestedBy"] = json!("MONTEC/1");
    let reason = json!({ "id": permit, "reason": "Spite" });
    let attempts = [
        change("workPermit.save", json!({ "permit": taken })),
        change("workPermit.save", json!({ "permit": job(json!({})), "copyOf": permit })),
        change("workPermit.save", json!({ "permit": job(json!({ "requestedBy": "ZENITE/1" })) })),
        change("workPermit.cancel", reason.clone()),
        change("workPermit.suspend", reason),
        change("workPermit.accept", json!({ "id": permit, "by": "ZENITE/2" })),
        change("gasTest.record", gas_test(&permit, "top", json!({ "testedBy": "MONTEC/2" }))),
        change("checklist.save", json!({ "checklist": { "permitId": permit, "answers": { "a": "NO" } } })),
        attach(json!({ "kind": "permits", "owner": permit }), "plan.pdf", PDF),
    ];
    let before = ana.timeline(&permit).await;
    for desk in [&rita, &ana.beside("davi").await] {
        for request in &attempts {
            let answer = desk.try_to(request.clone()).await;
            assert!(
                answer["code"].is_string() && !answer.to_string().contains("Secret"),
                "{request}: {answer}"
            );
        }
    }
    assert_eq!(ana.permit(&permit).await["status"], "RELEASED", "{before}");
}

#[tokio::test]
async fn what_a_contractor_records_counts_once_confirmed_unless_it_stops_someone() {
    let (_aval, ana) = demo_desk().await;
    let rita = ana.beside("rita").await;
    let cleared = async || {
        let tried = rita.ask(json!({ "type": "tryPermit", "permit": job(json!({ "crew": [{ "employeeId": "MONTEC/4", "role": "WORKER" }] })) })).await;
        assert!(!tried["crew"].to_string().contains("exam"), "they are told why: {}", tried["crew"]);
        tried["crew"][0]["verdict"] == "PASS"
    };
    let employee = json!({ "id": "4", "name": "New Hand", "employer": "Zenite", "status": "ACTIVE" });
    let sent = rita.change("employee.save", json!({ "employee": employee, "new": true })).await;
    rita.cannot("submission.confirm", json!({ "id": sent }), "NOT_PERMITTED").await;
    assert_eq!(ana.change("submission.confirm", json!({ "id": sent })).await, "MONTEC/4");

    let declined = rita.change("exam.save", exam("MONTEC/4", "FIT")).await;
    ana.change("submission.decline", json!({ "id": declined, "reason": "No scan" })).await;
    says(rita.ask(json!({ "type": "submissions" })).await, "No scan");
    let sent = rita.change("exam.save", exam("MONTEC/4", "FIT")).await;
    assert!(!cleared().await);
    ana.change("submission.confirm", json!({ "id": sent })).await;
    assert!(cleared().await);
    rita.change("exam.save", exam("MONTEC/4", "UNFIT")).await;
    assert!(!cleared().await);
}

#[tokio::test]
async fn a_requester_hears_of_a_refusal_and_a_release_and_the_crew_works_the_permit() {
    let (_aval, ana) = demo_desk().await;
    let (rita, davi) = (ana.beside("rita").await, ana.beside("davi").await);
    let bell = ana.server.session("demo", "rita").await["doorbell"].take();
    let news =
        async || ana.server.call("bell", bell.as_str(), json!({ "type": "doorbell" })).await["news"].take();
    assert_eq!(news().await, json!([]));

    ana.sign(&ana.check("WP-1011").await, "REJECT", "bruno").await;
    says(rita.inbox().await, "Looked into");
    ana.sign(&ana.check("WP-1010").await, "APPROVE", "carla").await;
    says(news().await, "WP-1010/released");
    says(news().await, "WP-1011/Rejected");

    rita.cannot("workPermit.save", json!({ "permit": rita.permit("WP-1010").await }), "").await;
    rita.cannot("workPermit.accept", json!({ "id": "WP-1010", "by": "MONTEC/2" }), "NOT_PERMITTED").await;
    davi.cannot("gasTest.record", gas_test("WP-1010", "floor", json!({})), "").await;
    davi.change("workPermit.accept", json!({ "id": "WP-1010", "by": "MONTEC/2" })).await;
    davi.change("workPermit.suspend", json!({ "id": "WP-1010", "reason": "The wall is moving" })).await;
    says(news().await, "WP-1010/suspended");
    davi.change("workPermit.handBack", json!({ "id": "WP-1010", "complete": false })).await;
}
