//! How long a check of a ten-person crew takes when every call takes 200 ms.

#![allow(clippy::unwrap_used)]

use std::time::{Duration, Instant};

use aval_host::Host;
use aval_protocol::{Call, ExecutionState, ExecutionView, Language, Response, Session};
use aval_test_support::remote::{Conduct, Remote};
use serde_json::{Value, json};

const RUNS: usize = 21;

fn ten_person_crew(records: &mut Value) {
    for number in 1..=7 {
        let id = format!("EMP-30{number}");
        records["employees"][&id] = records["employees"]["EMP-105"].clone();
        for (kind, model) in [("exams", "ASO-105"), ("trainings", "T-2")] {
            records[kind][&id] = records[kind][model].clone();
            records[kind][&id]["employeeId"] = json!(id);
        }
        records["permits"]["WP-1001"]["crew"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "employeeId": id, "role": "WORKER" }));
    }
}

#[tokio::main]
async fn main() {
    let (remote, folder) = (Remote::start(), tempfile::tempdir().unwrap());
    ten_person_crew(&mut remote.site().records);
    remote.site().page_size = 1000;
    remote.on("", |_| Conduct::Delay(Duration::from_millis(200)));

    let host = Host::new(Some(folder.path().to_owned()), None);
    let mut calls = 0;
    let mut call = async |token: Option<&str>, request: Value| -> Response {
        calls += 1;
        let request = serde_json::from_value(request).unwrap();
        host.call(Call {
            id: calls.to_string(),
            token: token.map(str::to_owned),
            language: Language::English,
            request,
        })
        .await
    };
    let sign_in =
        |user| json!({ "type": "signIn", "credentials": { "user": user, "passphrase": "aval-demo" } });
    call(None, json!({ "type": "startDemo", "reset": false })).await;
    let admin = Session::try_from(call(None, sign_in("edu")).await).unwrap();
    let connection = json!({ "url": remote.url, "capabilities": [], "duty": "PRIMARY", "official": true, "allowHttp": false, "auth": { "type": "none" } });
    call(Some(&admin.token), json!({ "type": "connect", "connection": connection })).await;
    let officer = Session::try_from(call(None, sign_in("ana")).await).unwrap();

    let mut times = Vec::new();
    for _ in 0..RUNS {
        let began = Instant::now();
        let answer =
            call(Some(&officer.token), json!({ "type": "check", "permit": "WP-1001", "wait": true })).await;
        times.push(began.elapsed().as_millis());
        let view = Box::<ExecutionView>::try_from(answer).unwrap();
        assert_eq!((view.state, view.permit.unwrap().crew.len()), (ExecutionState::WaitingApproval, 10));
    }
    host.close().await;
    times.sort_unstable();
    println!(
        "{RUNS} checks of {} calls each: median {} ms, slowest {} ms",
        remote.seen("").len() / RUNS,
        times[RUNS / 2],
        times[RUNS - 1]
    );
}
