//! How soon a vote reaches 200 screens through the real `aval serve`, and whether a stalled client delays it.
//!
//! Each client is another person and does what a screen does: it follows the journal, reads its inbox again at every
//! change, and reads the execution that it has open if that has moved.

#![allow(clippy::unwrap_used)]

mod measure;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use tokio::sync::watch;

const CLIENTS: usize = 200;
const VOTES: usize = 50;
/// The others that wait meanwhile. One client in six has the permit that is voted on open.
const WAITING: [&str; 5] = ["WP-1001", "WP-1003", "WP-1004", "WP-1005", "WP-1006"];
const SETTLE: Duration = Duration::from_millis(400);

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Clone)]
struct Client {
    http: reqwest::Client,
    url: String,
    token: String,
}

/// When each screen first showed the vote: in its inbox, and in the execution.
type Sightings = Arc<Mutex<[Vec<DateTime<Utc>>; 2]>>;

fn credentials(user: &str) -> Value {
    json!({ "user": user, "passphrase": "aval-demo" })
}

fn call(request: Value) -> Value {
    json!({ "id": Utc::now().to_rfc3339(), "language": "en", "request": request })
}

impl Client {
    async fn text(&self, request: Value) -> String {
        let reply =
            self.http.post(&self.url).bearer_auth(&self.token).json(&call(request)).send().await.unwrap();
        let text = reply.text().await.unwrap();
        assert!(!text.starts_with(r#"{"type":"error""#), "{text}");
        text
    }

    async fn ask(&self, request: Value) -> Value {
        serde_json::from_str::<Value>(&self.text(request).await).unwrap()["value"].take()
    }

    async fn signed_in(&self, user: &str) -> Self {
        let session = self.ask(json!({ "type": "signIn", "credentials": credentials(user) })).await;
        Self { token: session["token"].as_str().unwrap().to_owned(), ..self.clone() }
    }

    async fn check(&self, permit: &str) -> Value {
        self.ask(json!({ "type": "check", "permit": permit, "wait": true })).await["executionId"].take()
    }

    async fn screen(self, open: watch::Receiver<Value>, seen: Sightings, signed_line: String) {
        let (mut seq, mut showing) = (json!(0), [false; 2]);
        loop {
            let mut changes = self.ask(json!({ "type": "changes", "afterSeq": seq })).await;
            if std::mem::replace(&mut seq, changes["seq"].take()) == seq {
                continue;
            }
            let (seen, open) = (&seen, open.borrow().clone());
            let read = async |which: usize, request: Value, marker: &str, was: bool| {
                let is = self.text(request).await.contains(marker);
                seen.lock().unwrap()[which].extend((is && !was).then(Utc::now));
                is
            };
            let moved = changes["executions"].as_array().is_none_or(|moved| moved.contains(&open));
            let execution = async {
                moved
                    && read(
                        1,
                        json!({ "type": "show", "execution": open }),
                        r#""approvedBy":["ana"]"#,
                        showing[1],
                    )
                    .await
            };
            let inbox = read(0, json!({ "type": "inbox", "limit": 50 }), &signed_line, showing[0]);
            let (execution, inbox) = tokio::join!(execution, inbox);
            showing = [inbox, execution];
        }
    }

    /// It asks for more than its socket can hold, and never reads.
    fn stall(&self, address: &str, execution: &Value) -> TcpStream {
        let (mut stream, body) = (
            TcpStream::connect(address).unwrap(),
            call(json!({ "type": "show", "execution": execution })).to_string(),
        );
        let head = format!(
            "Host: {address}\r\nAuthorization: Bearer {}\r\nContent-Type: application/json",
            self.token
        );
        let request = format!("POST /api HTTP/1.1\r\n{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.repeat(200).as_bytes()).unwrap();
        stream
    }
}

fn percentiles(mut delays: Vec<f64>) -> String {
    delays.sort_by(f64::total_cmp);
    let at = |share: f64| delays[(delays.len() as f64 * share).ceil() as usize - 1];
    format!(
        "median {:.0} ms, 99th percentile {:.0} ms, slowest {:.0} ms, of {}",
        at(0.5),
        at(0.99),
        at(1.0),
        delays.len()
    )
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let data = tempfile::tempdir().unwrap();
    measure::aval(data.path(), &["demo"]);
    let mut serve = Command::new(env!("CARGO_BIN_EXE_aval"));
    let mut server = serve
        .args(["serve", "--listen", "127.0.0.1:0"])
        .env("AVAL_DATA", data.path())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let listening = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = listening.split_once("://").unwrap().1;
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let nobody = Client { http, url: format!("http://{address}/api"), token: "none".to_owned() };
    let (ana, edu) = (nobody.signed_in("ana").await, nobody.signed_in("edu").await);

    let mut people = Vec::new();
    for user in (0..CLIENTS).map(|number| format!("person{number}")) {
        let approves = people.len() % 4 == 0;
        let account = json!({ "user": user, "name": user, "roles": [if approves { "approver" } else { "officer" }], "employeeId": user, "passphrase": "aval-demo" });
        let second = approves.then(|| json!({ "type": "approver", "credentials": credentials("bruno") }));
        edu.ask(json!({ "type": "addAccount", "account": account, "second": second })).await;
        people.push(nobody.signed_in(&user).await);
    }
    let mut open = Vec::new();
    for permit in ["WP-1002"].into_iter().chain(WAITING) {
        open.push(watch::Sender::new(ana.check(permit).await));
    }
    let (voted, seen) = (&open[0], Sightings::default());
    let sign = || json!({ "type": "sign", "execution": *voted.borrow(), "meaning": "APPROVE", "signer": credentials("ana") });
    let signed_line = ana.ask(sign()).await["summary"].as_str().unwrap().to_owned();
    for (person, open) in people.into_iter().zip(open.iter().cycle()) {
        tokio::spawn(person.screen(open.subscribe(), Arc::clone(&seen), signed_line.clone()));
    }

    for stalled in [false, true] {
        let _stalled = stalled.then(|| ana.stall(address, &voted.borrow()));
        let mut delays = [Vec::new(), Vec::new()];
        for _ in 0..VOTES {
            ana.ask(json!({ "type": "cancel", "execution": voted.borrow().clone() })).await;
            voted.send_replace(ana.check("WP-1002").await);
            tokio::time::sleep(SETTLE).await;
            *seen.lock().unwrap() = Default::default();
            // The server stamps a vote before it commits it, on the same clock as ours.
            let at: DateTime<Utc> =
                serde_json::from_value(ana.ask(sign()).await["votes"][0]["at"].take()).unwrap();
            tokio::time::sleep(SETTLE).await;
            let seen = seen.lock().unwrap();
            assert_eq!(
                seen.each_ref().map(Vec::len),
                [CLIENTS, CLIENTS.div_ceil(open.len())],
                "some screens never showed it"
            );
            for (delays, seen) in delays.iter_mut().zip(&*seen) {
                delays.extend(seen.iter().map(|seen| (*seen - at).as_seconds_f64() * 1000.0));
            }
        }
        let [inbox, execution] = delays.map(percentiles);
        println!(
            "{} stalled client\n  in the inbox: {inbox}\n  in the open execution: {execution}",
            if stalled { "one" } else { "no" }
        );
    }
    println!("the server's peak memory: {} MB", measure::peak_megabytes(&server.id().to_string()).unwrap());
    server.kill().unwrap();
    server.wait().unwrap();
}
