//! Timing calls and commands, and finding how much memory they took. Memory is read from Linux's /proc.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use aval_host::Host;
use aval_protocol::Response;
use serde_json::{Value, json};

const ROUNDS: usize = 21;

pub struct Ran {
    pub seconds: f64,
    pub peak_megabytes: u64,
    pub first_line: String,
}

pub fn peak_megabytes(process: &str) -> Option<u64> {
    megabytes(process, "VmHWM:")
}

pub fn megabytes(process: &str, field: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: u64 = status.split_once(field)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024 / 1_000_000)
}

/// The whole process, from its start. It must succeed.
pub fn aval(data: &Path, args: &[&str]) -> Ran {
    exiting(0, data, args)
}

pub fn exiting(status: i32, data: &Path, args: &[&str]) -> Ran {
    let (output, began, mut peak) = (tempfile::NamedTempFile::new().unwrap(), Instant::now(), 0);
    let mut command = Command::new(env!("CARGO_BIN_EXE_aval"));
    command
        .args(args)
        .env("AVAL_DATA", data)
        .env("AVAL_PASSPHRASE", "aval-demo")
        .stdout(output.reopen().unwrap());
    if status != 0 {
        command.stderr(output.reopen().unwrap());
    }
    let mut child = command.spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = peak_megabytes(&child.id().to_string()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    let (seconds, printed) = (began.elapsed().as_secs_f64(), std::fs::read_to_string(output).unwrap());
    assert_eq!(child.wait().unwrap().code(), Some(status), "{args:?}: {printed}");
    Ran { seconds, peak_megabytes: peak, first_line: printed.lines().next().unwrap_or_default().to_owned() }
}

/// Someone signed in to the demo, in this process.
pub struct Desk(Host, Value);

impl Desk {
    pub async fn open(data: &Path, user: &str) -> Self {
        let desk = Self(Host::new(Some(data.to_owned()), None), Value::Null);
        let session = desk
            .call(json!({ "type": "signIn", "credentials": { "user": user, "passphrase": "aval-demo" } }))
            .await;
        Self(desk.0, session["token"].clone())
    }

    pub async fn call(&self, request: Value) -> Value {
        let call = json!({ "id": chrono::Utc::now().to_rfc3339(), "token": self.1, "language": "en", "request": request });
        let response = self.0.call(serde_json::from_value(call).unwrap()).await;
        assert!(!matches!(response, Response::Error(_)), "{response:?}");
        json!(response)["value"].take()
    }

    /// With the last answer.
    pub async fn time(&self, request: impl Fn(usize) -> Value) -> (String, Value) {
        let (mut times, mut answer) = (Vec::new(), Value::Null);
        for round in 0..ROUNDS {
            let began = Instant::now();
            answer = self.call(request(round)).await;
            times.push(began.elapsed().as_secs_f64() * 1000.0);
        }
        times.sort_by(f64::total_cmp);
        (format!("median {:.1} ms, slowest {:.1} ms", times[ROUNDS / 2], times[ROUNDS - 1]), answer)
    }

    pub async fn close(self) {
        self.0.close().await;
    }
}
