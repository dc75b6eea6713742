//! Aval's own sentences, in both languages.

use std::collections::{BTreeMap, BTreeSet};

use aval_test_support::{files, root};

fn slots(text: &str) -> BTreeSet<&str> {
    text.split('{').skip(1).map(|piece| piece.split('}').next().unwrap()).collect()
}

#[test]
fn every_file_parses_and_translations_have_the_same_slots() {
    for file in files(root().join("src-tauri/crates/app/words")) {
        let entries: BTreeMap<String, [String; 2]> = toml::from_slice(&std::fs::read(file).unwrap()).unwrap();
        for (key, [english, portuguese]) in entries {
            assert_eq!(slots(&english), slots(&portuguese), "{key}");
        }
    }
}

#[test]
fn no_code_names_what_only_a_bundle_should() {
    let root = aval_test_support::root();
    let bundles = [aval_test_support::shipped_folder(), root.join("fixtures/bundles/confined-spaces")];
    let mut names = std::collections::BTreeSet::new();
    for bundle in bundles.map(|folder| aval_test_support::load(&folder)) {
        let own = &bundle.description;
        names.extend(own.work().chain(own.vocabulary.courses.iter().map(|course| &course.id)).cloned());
        names.extend(own.gases().map(|(gas, _)| gas.name.clone()));
        names.extend(own.plain().filter(|kind| kind.is_made_up()).map(|kind| kind.name.clone()));
    }
    // Aval's own words too: a permit has assets, the settings have checklists, a test's detector is bump-tested, and a
    // fire watch ends with an inspection.
    names.retain(|name| !["asset", "checklist", "detector", "inspection"].contains(&name.as_str()));
    for file in ["src-tauri/crates", "src-tauri/src", "ui/src"]
        .iter()
        .flat_map(|it| aval_test_support::files(root.join(it)))
    {
        let path = file.to_string_lossy();
        if [".rs", ".ts", ".tsx"].iter().any(|ending| path.ends_with(ending)) && !path.ends_with(".test.ts") {
            let text = std::fs::read_to_string(&file).unwrap();
            let named = text
                .split(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
                .find(|word| names.contains(*word));
            assert_eq!(named, None, "{path}");
        }
    }
}
