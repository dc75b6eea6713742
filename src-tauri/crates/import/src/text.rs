//! Text and numbers as they are compared, whichever way they were typed.

use serde::Serialize;
use serde_json::{Map, Value, json};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower-case words with no accents or punctuation, and with letters apart from digits.
pub fn fold(text: &str) -> String {
    // Most cells have no accent, and normalising is the costly part.
    if text.is_ascii() {
        return words(text.chars().map(|c| c.to_ascii_lowercase()), text.len());
    }
    words(text.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase), text.len())
}

fn words(characters: impl Iterator<Item = char>, bytes: usize) -> String {
    let (mut folded, mut last) = (String::with_capacity(bytes), ' ');
    for c in characters {
        let c = if c.is_alphanumeric() { c } else { ' ' };
        if c != ' ' {
            folded.extend(
                (!folded.is_empty() && (last == ' ' || last.is_numeric() != c.is_numeric()))
                    .then_some(' ')
                    .into_iter()
                    .chain([c]),
            );
        }
        last = c;
    }
    folded
}

/// Whether the text has no marks that could qualify it, as in "Apto?" and "Sim*".
pub(crate) fn is_plain(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || c.is_whitespace() || is_combining_mark(c) || "()/.-_".contains(c))
}

/// "Acme Ltda." is ACME-LTDA.
pub fn code(text: &str) -> String {
    fold(text).replace(' ', "-").to_uppercase()
}

/// The record as JSON, with whole numbers written as 8 and not 8.0.
pub fn plain(record: &impl Serialize) -> Value {
    let mut value = json!(record);
    for field in value.as_object_mut().into_iter().flat_map(Map::values_mut) {
        if let Some(whole) = field.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
            *field = json!(whole as i64);
        }
    }
    value
}
