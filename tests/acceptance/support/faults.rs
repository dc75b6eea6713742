//! Killing the real program, or filling its disk, at each of its steps in turn.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::{Installation, Ran, files, root};

static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("faults.so");
    let source = root().join("tests/acceptance/support/faults.c");
    assert!(
        Command::new("cc")
            .args(["-shared", "-fPIC", "-o"])
            .args([&built, &source])
            .status()
            .unwrap()
            .success()
    );
    built
});

/// Every file of an installation, as it once was.
pub struct Saved(Vec<(PathBuf, Vec<u8>)>);

impl Installation {
    pub fn saved(&self) -> Saved {
        Saved(files(self.0.path()).map(|path| (path.clone(), fs::read(path).unwrap())).collect())
    }

    pub fn put_back(&self, Saved(saved): &Saved) {
        for entry in fs::read_dir(self.0.path()).unwrap().map(|it| it.unwrap().path()) {
            fs::remove_dir_all(&entry).or_else(|_| fs::remove_file(&entry)).unwrap();
        }
        for (path, bytes) in saved {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
        }
    }

    /// `fault` is a variable that faults.c reads.
    pub fn failing(&self, fault: &str, step: usize, args: &[&str]) -> Ran {
        Ran::of(self.command(args).env("LD_PRELOAD", &*LIBRARY).env(fault, step.to_string()))
    }

    /// Kills the command at each step, from the same start, until it gets to its end. `is_done` looks at what each
    /// kill left. Some must leave the work undone, and some done.
    pub fn kill_at_every_step(&self, args: &[&str], is_done: impl Fn() -> bool) {
        let (start, mut outcomes) = (self.saved(), Vec::new());
        for step in 1..200 {
            let ran = self.failing("KILL_AT_STEP", step, args);
            outcomes.push(is_done());
            if ran.status != -1 {
                assert!(ran.status == 0 && outcomes.is_sorted(), "{ran:?} {outcomes:?}");
                return assert!(!outcomes[0] && outcomes[step - 2], "{outcomes:?}");
            }
            self.put_back(&start);
        }
        panic!("it never got to its end");
    }
}
