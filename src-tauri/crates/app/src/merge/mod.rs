//! Merging a site's own edits into a newer bundle, by rule id and key. Where both changed one thing, the newer
//! bundle's side is kept and the site's is listed. Settings have rules of their own, and are not merged here.

mod format_1;
mod toml_text;
mod values;

use std::collections::BTreeSet;

use aval_engine::bundle::Files;
use serde_json::Value;

use crate::settings;
pub(crate) use format_1::migrate;

pub(crate) struct Merged {
    pub files: Files,
    /// Each of the site's edits that it lacks, by file and key.
    pub left_out: Vec<String>,
}

/// A file as data, so that spacing, comments and line endings are no edit.
fn data(name: &str, text: &str) -> Value {
    let parsed = match name.rsplit('.').next() {
        Some("toml") => toml::from_str(text).ok(),
        Some("json") => serde_json::from_str(text).ok(),
        Some("cedar" | "cedarschema") => Some(statements(text).into_iter().map(|(code, _)| code).collect()),
        _ => None,
    };
    let mut parsed: Value = parsed.unwrap_or_else(|| text.into());
    // A site numbers its own versions, and the newer bundle's number takes over.
    if let Some(manifest) = parsed.as_object_mut().filter(|_| name == "bundle.toml") {
        manifest.shift_remove("version");
    }
    parsed
}

/// Each statement of a Cedar file, without comments or spacing and as it was written.
fn statements(text: &str) -> Vec<(String, String)> {
    let (mut all, mut code, mut written) = (Vec::new(), String::new(), String::new());
    for line in text.lines() {
        code.extend(line.split("//").take(1).flat_map(str::split_whitespace));
        written.extend([line, "\n"]);
        if code.ends_with(';') {
            all.push((std::mem::take(&mut code), std::mem::take(&mut written)));
        }
    }
    all.extend((!code.is_empty()).then_some((code, written)));
    all
}

fn names<'a>(all: &[&'a Files]) -> BTreeSet<&'a String> {
    all.iter().flat_map(|files| files.keys()).filter(|name| *name != settings::FILE).collect()
}

fn of(files: &Files, name: &str) -> Option<Value> {
    files.get(name).map(|text| data(name, text))
}

/// Each edit that the site has made since `base`.
pub(crate) fn edits(base: &Files, site: &Files) -> Vec<String> {
    names(&[base, site]).into_iter().flat_map(|name| edits_of(name, base, site)).collect()
}

pub(crate) fn edits_of(name: &str, base: &Files, site: &Files) -> Vec<String> {
    let paths = values::differences(of(base, name).as_ref(), of(site, name).as_ref());
    paths.into_iter().map(|path| placed(name, &path)).collect()
}

fn placed(file: &str, path: &str) -> String {
    if path.is_empty() { file.to_owned() } else { format!("{file}: {path}") }
}

pub(crate) fn merged(base: &Files, site: &Files, newer: &Files) -> Merged {
    let (mut files, mut left_out) = (newer.clone(), Vec::new());
    for name in names(&[base, site, newer]) {
        let [old, own, new] = [base, site, newer].map(|files| of(files, name));
        let mut conflicts = Vec::new();
        let result = values::merged([old.as_ref(), own.as_ref(), new.as_ref()], "", &mut conflicts);
        left_out.extend(conflicts.iter().map(|path| placed(name, path)));
        let [own_text, new_text] = [site, newer].map(|files| files.get(name).map_or("", String::as_str));
        match result {
            result if result == new => {}
            None => _ = files.remove(name),
            result if result == own && name != "bundle.toml" => {
                _ = files.insert(name.clone(), own_text.to_owned())
            }
            Some(result) => {
                _ = files.insert(
                    name.clone(),
                    written(name, &result, &new.unwrap_or_default(), [own_text, new_text]),
                )
            }
        }
    }
    Merged { files, left_out }
}

/// The merged data as text, with the comments of both sides where the format has them.
fn written(name: &str, result: &Value, new: &Value, [own_text, new_text]: [&str; 2]) -> String {
    match name.rsplit('.').next() {
        Some("toml") => toml_text::patched(new_text, new, result, own_text),
        Some("json") => format!("{result:#}\n"),
        _ => {
            let all = [statements(new_text), statements(own_text)].concat();
            let text = |code: &Value| all.iter().find(|(own, _)| code == own).map(|(_, text)| text.as_str());
            result.as_array().into_iter().flatten().filter_map(text).collect()
        }
    }
}
