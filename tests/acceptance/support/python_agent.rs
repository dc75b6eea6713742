//! tests/agents/training_agent.py, in the environment that `scripts/install-missing test` makes.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use super::root;

/// Dropping it kills it.
pub struct PythonAgent {
    child: Child,
    lines: Receiver<Value>,
    pub url: String,
}

impl PythonAgent {
    pub fn start(args: &[&str]) -> Self {
        let cache = std::env::var_os("XDG_CACHE_HOME")
            .filter(|folder| !folder.is_empty())
            .map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
        let mut child = Command::new(cache.join("aval-tests/a2a/bin/python"))
            .arg(root().join("tests/agents/training_agent.py"))
            .args(args)
            .stdout(Stdio::piped())
            .spawn()
            .expect("run `scripts/install-missing test` first");
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line.parse().unwrap()))
        });
        let mut agent = Self { child, lines, url: String::new() };
        agent.url = agent.next_line()["listening"].as_str().unwrap().to_owned();
        agent
    }

    #[track_caller]
    pub fn next_line(&self) -> Value {
        self.lines.recv_timeout(Duration::from_secs(30)).expect("the agent printed nothing more")
    }

    /// Whether it has printed nothing that is still unread.
    pub fn is_quiet(&self) -> bool {
        self.lines.try_recv().is_err()
    }
}

impl Drop for PythonAgent {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
