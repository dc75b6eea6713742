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
