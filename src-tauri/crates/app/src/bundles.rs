//! Loading a bundle's files, and telling one bundle from another.

use std::path::Path;
use std::sync::Arc;

use aval_engine::bundle::{Files, Problem};
use aval_engine::tenant::Refusal;
use aval_engine::{Bundle, Hash, Phrase};
use aval_protocol::{BundleCheck, BundleFiles, BundleProblem, BundleView};

use crate::problem::Outcome;

const MOST_BUNDLE_BYTES: usize = 900_000;

/// Checks a bundle. Returns every problem, or with none the bundle's name, version and hash.
pub fn check(bundle: &BundleFiles) -> BundleCheck {
    match Bundle::load_sound(&bundle.files) {
        Ok(sound) => BundleCheck { bundle: Some(identity(sound.hash, &sound.files)), problems: Vec::new() },
        Err(problems) => BundleCheck {
            bundle: None,
            problems: problems
                .into_iter()
                .map(|Problem { file, line, message }| BundleProblem { file, line, message })
                .collect(),
        },
    }
}

/// Loads a bundle whose files came in a call.
pub(crate) fn offered(files: &Files) -> Outcome<Arc<Bundle>> {
    load("".as_ref(), files).map_err(unfit)
}

/// Loads a bundle that passes `check`.
pub(crate) fn sound(files: &Files) -> Outcome<Arc<Bundle>> {
    Bundle::load_sound(files).map(Arc::new).map_err(|problems| unfit(lines("".as_ref(), problems)))
}

fn unfit(problems: String) -> crate::problem::Problem {
    crate::problem::Problem::invalid(Phrase::new("input.bundle").with("problems", problems))
}

/// Loads a bundle that someone wants in force.
pub(crate) fn fit_for_force(files: &Files) -> Outcome<Arc<Bundle>> {
    let refused = |why| Err(crate::problem::Problem::invalid(why));
    if files.iter().map(|(name, text)| name.len() + text.len()).sum::<usize>() > MOST_BUNDLE_BYTES {
        return refused(Phrase::new("bundle.large").with("most", MOST_BUNDLE_BYTES / 1000));
    }
    let bundle = sound(files)?;
    if bundle.is_outdated() { refused(Phrase::new("bundle.outdated")) } else { Ok(bundle) }
}

/// A bundle's name, version and hash, without loading it.
pub(crate) fn identity(hash: Hash, files: &Files) -> BundleView {
    let manifest = files
        .get("bundle.toml")
        .and_then(|text| toml::from_str::<toml::Table>(text).ok())
        .unwrap_or_default();
    let [name, version] = ["name", "version"]
        .map(|key| manifest.get(key).and_then(|it| it.as_str()).unwrap_or_default().to_owned());
    BundleView { name, version, hash: hash.to_string() }
}

/// Loads a bundle. The error has one line for each problem, with its file under `folder` and its line number.
pub fn load(folder: &Path, files: &Files) -> Result<Arc<Bundle>, String> {
    Bundle::load(files).map(Arc::new).map_err(|problems| lines(folder, problems))
}

fn lines(folder: &Path, problems: Vec<Problem>) -> String {
    let lines = problems.into_iter().map(|mut problem| {
        problem.file = folder.join(&problem.file).display().to_string();
        problem.to_string()
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Finds one of the site's bundles by its hash, or by 8 or more of the first digits.
pub(crate) fn stored(tenant: &aval_engine::Tenant, named: &str) -> Outcome<Hash> {
    let named = named.trim().to_lowercase();
    let found: Vec<_> = tenant
        .rollouts
        .all
        .keys()
        .filter(|hash| named.len() >= 8 && hash.to_string().starts_with(&named))
        .collect();
    if let [only] = found[..] { Ok(*only) } else { Err(Refusal::NotFound.into()) }
}
