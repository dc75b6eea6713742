//! The resident memory of the real `aval serve` while it makes the releases of `aval bench`, 32 at once.

#![allow(clippy::unwrap_used)]

mod measure;

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use aval_host::{Benchmark, Host};

const STAGES: u64 = 5;
const RUNS: u64 = 600;

#[tokio::main]
async fn main() {
    let data = tempfile::tempdir().unwrap();
    let host = Arc::new(Host::new(Some(data.path().to_owned()), None));
    let mut bench = Benchmark::prepare(host, STAGES * RUNS).await.unwrap();
    let mut serve = Command::new(env!("CARGO_BIN_EXE_aval"));
    serve.args(["serve", "--listen", "127.0.0.1:0"]).env("AVAL_DATA", data.path()).stdout(Stdio::null());
    let mut server = serve.spawn().unwrap();
    // Once the server owns the site, this process can only pass its calls on.
    while !data.path().join("tenants/demo/socket-path").exists() {
        assert_eq!(server.try_wait().unwrap(), None);
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let process = server.id().to_string();
    println!("aval serve, idle: {} MB", measure::megabytes(&process, "VmRSS:").unwrap());
    for stage in 1..=STAGES {
        bench.release(RUNS, 32).await.unwrap();
        let [now, peak] = ["VmRSS:", "VmHWM:"].map(|field| measure::megabytes(&process, field).unwrap());
        println!("after {} releases: {now} MB, and at most {peak} MB so far", stage * RUNS);
    }
    server.kill().unwrap();
    server.wait().unwrap();
}
