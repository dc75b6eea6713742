//! A cluster on loopback, whose every process can be killed and started again.

pub mod desk;
mod process;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aval_cluster::{ClusterKey, Postgres};
use aval_engine::Bundle;
use aval_register::SiteFile;
use aval_runtime::{Store, Vault};
use aval_test_support::demo::{installation_key, new_tenant};
use tempfile::TempDir;

pub use self::process::Process;
use self::process::free_port;

/// Only so that a hang ends. No test measures time.
pub const PATIENCE: Duration = Duration::from_secs(180);
const PAUSE: Duration = Duration::from_millis(100);

pub async fn eventually<T>(what: &str, mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match attempt().await {
            Some(found) => return found,
            None => assert!(began.elapsed() < PATIENCE, "it never happened: {what}"),
        }
        tokio::time::sleep(PAUSE).await;
    }
}

/// For PostgreSQL's client, which blocks, from a test that must not.
pub fn blocking<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())
}

pub struct Cluster {
    pub postgres: Process,
    pub url: String,
    temporal_port: u16,
    folder: TempDir,
}

pub struct Node {
    pub process: Process,
    pub url: String,
}

fn server(name: &str, folder: &Path, port: u16) -> Command {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../scripts/cluster"));
    command.arg(name).arg(folder).arg(port.to_string());
    command
}

impl Cluster {
    /// Only the database, with no tenant.
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let url = folder.path().join("url");
        let read = move || Some(std::fs::read_to_string(&url).ok()?.trim().to_owned());
        let known = read.clone();
        let answers = move || {
            known().is_some_and(|url| blocking(|| postgres::Client::connect(&url, postgres::NoTls).is_ok()))
        };
        let postgres = Process::start(server("postgres", folder.path(), free_port()), answers);
        let it = Self { postgres, url: read().unwrap(), temporal_port: free_port(), folder };
        assert!(it.run(&["key", it.path("key").to_str().unwrap()]).status.success());
        it
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aval-cluster"));
        command.args(args).env_clear().env("TMPDIR", self.folder.path()).env("HOME", self.folder.path());
        command.env("AVAL_LOG", std::env::var("AVAL_LOG").unwrap_or("off".to_owned()));
        command.env("AVAL_DATABASE_URL", &self.url).env("AVAL_CLUSTER_KEY_FILE", self.path("key"));
        command.env("AVAL_TEST_WEAK_HASHING", "1");
        command.env("AVAL_DATA", self.path("data")).env("AVAL_KEY_FILE", self.path("keys"));
        command.env("TEMPORAL_ADDRESS", format!("127.0.0.1:{}", self.temporal_port));
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// What it printed, given that it exited so.
    #[track_caller]
    pub fn exits(&self, status: i32, args: &[&str]) -> String {
        let output = self.run(args);
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{printed}");
        printed
    }

    pub fn temporal(&self) -> Process {
        let port = self.temporal_port;
        let answers = move || temporal_says(port, &["workflow", "count"]).status.success();
        Process::start(server("temporal", self.folder.path(), port), answers)
    }

    pub fn ask_temporal(&self, args: &[&str]) -> serde_json::Value {
        serde_json::from_slice(&temporal_says(self.temporal_port, args).stdout).unwrap()
    }

    pub fn api(&self) -> Node {
        let address = format!("127.0.0.1:{}", free_port());
        let (url, command) = (format!("http://{address}"), self.command(&["api", "--listen", &address]));
        Node { process: Process::speaking(command), url }
    }

    pub fn worker(&self, at_once: usize) -> Process {
        Process::speaking(self.command(&["worker", "--at-once", &at_once.to_string()]))
    }

    /// On one machine, in the data folder.
    pub async fn new_tenant(&self, id: &str, bundle: Arc<Bundle>, site: SiteFile) {
        let (folder, key) = (self.path("data/tenants").join(id), installation_key());
        std::fs::create_dir_all(&folder).unwrap();
        let store = Store::open(&folder.join("store.sqlite"), key.clone()).unwrap();
        let name = format!("{id}/{}", store.signer().id());
        Vault::File(self.path("keys")).set(&name, &hex::encode(key.as_bytes()).into()).unwrap();
        new_tenant(&store, id, bundle, site).await;
    }

    pub async fn add(&self, id: &str, bundle: Arc<Bundle>, site: SiteFile) {
        self.new_tenant(id, bundle, site).await;
        self.exits(0, &["move", id]);
    }

    pub fn database(&self) -> Arc<Postgres> {
        blocking(|| {
            Postgres::open(&self.url, ClusterKey::read(&self.path("key")).unwrap(), self.path("state"))
                .unwrap()
        })
    }

    /// As the database's owner, behind Aval's back. Returns every value that comes back, as text.
    pub fn sql(&self, tenant: &str, sql: &str) -> Vec<String> {
        blocking(|| {
            let mut client = postgres::Client::connect(&self.url, postgres::NoTls).unwrap();
            let replies = client.simple_query(&format!("SET search_path = aval_{tenant}; {sql}")).unwrap();
            let rows = replies.iter().filter_map(|reply| match reply {
                postgres::SimpleQueryMessage::Row(row) => Some(row),
                _ => None,
            });
            rows.flat_map(|row| (0..row.len()).filter_map(|column| row.get(column)))
                .map(str::to_owned)
                .collect()
        })
    }
}

fn temporal_says(port: u16, args: &[&str]) -> Output {
    let home = || PathBuf::from(std::env::var_os("HOME").unwrap()).join(".cache");
    let installed =
        std::env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from).join("aval-tests/temporal/bin");
    let mut command = Command::new("temporal");
    command.env("PATH", format!("{}:{}", installed.display(), std::env::var("PATH").unwrap()));
    command.args(args).args(["--address", &format!("127.0.0.1:{port}"), "--output", "json"]).output().unwrap()
}
