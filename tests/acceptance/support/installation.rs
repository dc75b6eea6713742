//! A fresh data folder, and the real command line pointed at it.

use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::decrypting::Decrypted;
use super::remote::Remote;

pub const PASSPHRASE: &str = "aval-demo";

pub struct Installation(pub TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{self:?}")))
            .collect()
    }

    /// The one value that it printed, given that it exited so.
    #[track_caller]
    pub fn exited(&self, status: i32) -> Value {
        assert_eq!(self.status, status, "{self:#?}");
        let [value] = <[Value; 1]>::try_from(self.lines()).unwrap();
        value
    }

    /// The error's message.
    #[track_caller]
    pub fn failed(&self, status: i32, code: &str) -> String {
        let error = self.exited(status)["error"].take();
        assert_eq!(error["code"], code, "{error}");
        error["message"].as_str().unwrap().to_owned()
    }
}

impl Installation {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn demo() -> Self {
        let installation = Self::empty();
        installation.run(&["demo"]).exited(0);
        installation
    }

    /// The demo's people, with every capability pointed at a server called Plant.
    pub fn connected() -> (Self, Remote) {
        let (installation, remote) = (Self::demo(), Remote::start());
        installation.by("edu", &["connect", &remote.url, "--name", "Plant"]).exited(0);
        (installation, remote)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn store(&self) -> PathBuf {
        self.path("data/tenants/demo/store.sqlite")
    }

    pub fn database(&self) -> Decrypted {
        Decrypted::of(&self.store())
    }

    /// The store as it is on the disk.
    pub fn raw_database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.store()).unwrap()
    }

    /// The demo as a format left it, from a folder of fixtures/formats.
    pub fn of_format(folder: &str) -> Self {
        let aval = Self::empty();
        std::fs::create_dir_all(aval.path("data/tenants/demo")).unwrap();
        for name in ["store.sqlite", "demo-keys.json"] {
            let copy = aval.store().with_file_name(name);
            std::fs::copy(super::fixture(&format!("formats/{folder}/{name}")), &copy).unwrap();
            std::fs::set_permissions(copy, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
        }
        aval
    }

    /// Ana makes a change to the records.
    #[track_caller]
    pub fn change(&self, kind: &str, mut args: Value) -> Value {
        args["type"] = kind.into();
        self.by("ana", &["change", &args.to_string()]).exited(0)
    }

    /// The events of every entry of a stream.
    pub fn events(&self, stream: &str) -> Vec<Value> {
        let database = self.database();
        let mut bodies = database.prepare("SELECT body FROM entries WHERE stream = ? ORDER BY seq").unwrap();
        let bodies = bodies.query_map([stream], |row| row.get::<_, String>(0)).unwrap();
        bodies.flat_map(|body| serde_json::from_str::<Vec<Value>>(&body.unwrap()).unwrap()).collect()
    }

    /// Any program, with nothing of the developer's own environment to find a keyring or a store by.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.0.path())
            .env("TMPDIR", self.0.path());
        command
            .env("XDG_RUNTIME_DIR", self.0.path())
            .env("AVAL_DATA", self.path("data"))
            .env("AVAL_KEY_FILE", self.path("keys"));
        command
            .env("AVAL_TEST_WEAK_HASHING", "1")
            .env("AVAL_PASSPHRASE", PASSPHRASE)
            .env("AVAL_NEW_PASSPHRASE", PASSPHRASE)
            .env("AVAL_SECOND_PASSPHRASE", PASSPHRASE);
        command
    }

    pub fn for_a_person(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_aval"));
        command.args(args);
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.for_a_person(&[args, &["--json"]].concat())
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    pub fn by(&self, user: &str, args: &[&str]) -> Ran {
        self.run(&[args, &["--as", user]].concat())
    }

    /// The id of a new execution that waits for a person.
    pub fn check(&self, permit: &str) -> String {
        self.by("ana", &["check", permit]).exited(0)["executionId"].as_str().unwrap().to_owned()
    }

    /// Starts them all before waiting for any.
    pub fn together(&self, commands: &[&[&str]]) -> Vec<Ran> {
        let children: Vec<_> = commands.iter().map(|args| self.command(args).spawn().unwrap()).collect();
        children.into_iter().map(|child| child.wait_with_output().unwrap().into()).collect()
    }

    /// A real site beside the demo, whose administrator is `mal`.
    pub fn add_site(&self, id: &str) {
        self.run(&["init", "--tenant", id, "--time-zone", "UTC", "--admin", "mal", "--employee", "M-1"])
            .exited(0);
    }
}
