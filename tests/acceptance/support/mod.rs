pub mod desk;
pub mod forgery;
pub mod installation;
pub mod packing;
pub mod python_agent;
pub mod remote;
pub mod rig;
pub mod server;
pub mod team;

use std::path::{Path, PathBuf};

use aval_api::protocol::Language;
use aval_api::simulate::{Report, Simulator};
use serde_json::{Value, json};

pub use installation::{Installation, Ran};

pub const NOW: &str = "2026-09-10T08:00:00-03:00";

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap().to_owned()
}

pub fn fixture(path: &str) -> String {
    root().join("fixtures").join(path).display().to_string()
}

pub fn site() -> Value {
    serde_json::from_slice(&std::fs::read(fixture("scenarios/site.json")).unwrap()).unwrap()
}

pub fn files(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// A copy of the shipped bundle, with each `(file, old, new)` replaced.
pub fn edited_bundle(edits: &[(&str, &str, &str)]) -> tempfile::TempDir {
    let (shipped, copy) = (root().join("src-tauri/agents"), tempfile::tempdir().unwrap());
    for path in files(&shipped) {
        let target = copy.path().join(path.strip_prefix(&shipped).unwrap());
        std::fs::create_dir_all(target.parent().unwrap()).unwrap();
        std::fs::copy(path, target).unwrap();
    }
    for (file, old, new) in edits {
        let text = std::fs::read_to_string(copy.path().join(file)).unwrap_or_default();
        assert!(text.contains(old), "{file} has no {old}");
        std::fs::write(copy.path().join(file), text.replacen(old, new, 1)).unwrap();
    }
    copy
}

/// Plays steps on the sample site, and fails if one of their expectations does.
pub fn play(steps: Value) -> Report {
    play_with(None, Language::English, steps)
}

pub fn play_with(bundle: Option<&Path>, language: Language, steps: Value) -> Report {
    let report = try_play(bundle, language, &steps);
    for (index, step) in report.steps.iter().enumerate() {
        let (before, this) = (&steps[index.saturating_sub(1)], &steps[index]);
        assert!(step.failures.is_empty(), "step {index}, {this}, after {before}: {:#?}", step.failures);
    }
    report
}

pub fn try_play(bundle: Option<&Path>, language: Language, steps: &Value) -> Report {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        json!({ "site": fixture("scenarios/site.json"), "now": NOW, "steps": steps }).to_string(),
    )
    .unwrap();
    Simulator::new(bundle, language).unwrap().run(file.path()).unwrap()
}

pub fn edit(patch: Value) -> Value {
    json!({ "do": "edit", "patch": patch })
}

pub fn act(verb: &str, permit: &str, by: &str, expect: Value) -> Value {
    let mut step = json!({ "do": verb, "permit": permit, "by": by, "expect": expect });
    if matches!(verb, "reject" | "resolve") {
        step["reason"] = json!("As discussed");
    }
    step
}

pub fn state(state: &str) -> Value {
    json!({ "state": state })
}
