//! A server or a node. Dropping it kills it.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Instant;

use super::{PATIENCE, PAUSE};

pub struct Process {
    command: Command,
    /// With none, it is ready once it has printed a line.
    answers: Option<Box<dyn Fn() -> bool + Send + Sync>>,
    child: Option<Child>,
}

/// Below those that the system lends, so that nothing takes it while its server is down.
pub fn free_port() -> u16 {
    static TRIED: AtomicU16 = AtomicU16::new(0);
    let first = 10_000 + (std::process::id() % 100) as u16 * 200;
    let mut ports = std::iter::repeat_with(|| first + TRIED.fetch_add(1, Ordering::Relaxed));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

impl Process {
    pub(super) fn start(command: Command, answers: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let mut it = Self { command, answers: Some(Box::new(answers)), child: None };
        it.revive();
        it
    }

    pub(super) fn speaking(mut command: Command) -> Self {
        command.stdout(Stdio::piped());
        let mut it = Self { command, answers: None, child: None };
        it.revive();
        it
    }

    /// As a service manager would, it starts it again for as long as it exits.
    pub fn revive(&mut self) {
        let began = Instant::now();
        loop {
            if self.child.as_mut().is_none_or(|child| child.try_wait().unwrap().is_some()) {
                self.child = Some(self.command.stdin(Stdio::null()).spawn().unwrap());
            }
            let speaks =
                |child: &mut Child| BufReader::new(child.stdout.as_mut().unwrap()).lines().next().is_some();
            if self
                .answers
                .as_ref()
                .map_or_else(|| self.child.as_mut().is_some_and(speaks), |answers| answers())
            {
                return;
            }
            assert!(began.elapsed() < PATIENCE, "{:?} never started", self.command.get_args());
            std::thread::sleep(PAUSE);
        }
    }

    fn signal(&self, name: &str, ids: &str) {
        // Some of its children may have ended by themselves.
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {ids}")])
            .stderr(Stdio::null())
            .status()
            .unwrap();
    }

    /// With SIGKILL, and its children with it, as if its machine were lost.
    pub fn kill(&mut self) {
        let Some(mut child) = self.child.take() else { return };
        let id = child.id();
        self.signal("STOP", &id.to_string());
        let children = std::fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
        self.signal("KILL", &format!("{id} {children}"));
        child.wait().unwrap();
    }

    /// With SIGTERM. Returns its exit status.
    pub fn stop(&mut self) -> Option<i32> {
        let mut child = self.child.take().unwrap();
        self.signal("TERM", &child.id().to_string());
        child.wait().unwrap().code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
