//! The shipped bundle with more agents in its release plan.

use tempfile::TempDir;

use super::edited_bundle;

/// Each of `agents` is a name and the rest of its file: `a` becomes `agent.a`, which takes the task `a`.
/// `steps` is added to the plan, and `edits` are made last.
pub fn team(agents: &[(&str, &str)], steps: &str, edits: &[(&str, &str, &str)]) -> TempDir {
    let file = |(name, rest): &(&str, &str)| {
        let default = |key: &str, value: &str| {
            if rest.contains(&format!("{key} =")) { String::new() } else { format!("{key} = {value}\n") }
        };
        let defaults = [
            ("roles", "[\"SPECIALIST\"]"),
            ("tasks", &format!("[\"{name}\"]")),
            ("riskLevel", "\"LOW\""),
            ("timeoutSeconds", "20"),
        ];
        let defaults: String = defaults.iter().map(|(key, value)| default(key, value)).collect();
        (
            format!("agents/{name}.toml"),
            format!("id = \"agent.{name}\"\nversion = \"0.1.0\"\ndescription = \"A test\"\n{defaults}{rest}"),
        )
    };
    let files: Vec<_> = agents.iter().map(file).collect();
    let names: String = agents.iter().map(|(name, _)| format!("\"agent.{name}\", ")).collect();
    let (delegates, steps) = (format!("delegatesTo = [{names}"), format!("{steps}\n[facts]"));
    let mut all: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), "", text.as_str())).collect();
    all.extend([
        ("agents/supervisor.toml", "delegatesTo = [", delegates.as_str()),
        ("plans/release.toml", "[facts]", &steps),
    ]);
    edited_bundle(&[&all, edits].concat())
}

/// A step for each name, whose task has that name too.
pub fn steps(names: &[&str]) -> String {
    names.iter().map(|name| format!("[[step]]\nname = \"{name}\"\ntask = \"{name}\"\n")).collect()
}
