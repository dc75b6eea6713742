//! Secrets in the system's keyring. Windows takes at most 2,560 bytes of UTF-16 in an entry, so on every system a
//! longer secret is kept in parts.

use ::keyring::{Entry, Error};

const SERVICE: &str = "aval";
/// A character takes up to four bytes in UTF-16.
const MOST_CHARS_IN_AN_ENTRY: usize = 2560 / 4;
/// A long secret's own entry holds this, and how many parts it has. No secret has a tab in it.
const IN_PARTS: &str = "parts\t";

fn entry(name: &str) -> Result<Entry, String> {
    Entry::store_status().as_ref().map_err(ToString::to_string)?;
    Entry::new(SERVICE, name).map_err(|error| error.to_string())
}

fn read(name: &str) -> Result<Option<String>, String> {
    match entry(name)?.get_password() {
        Err(Error::NoEntry) => Ok(None),
        other => other.map(Some).map_err(|error| error.to_string()),
    }
}

fn write(name: &str, text: &str) -> Result<(), String> {
    entry(name)?.set_password(text).map_err(|error| error.to_string())
}

fn part_name(name: &str, number: usize) -> String {
    format!("{name}/part/{number}")
}

/// The names of the parts, if this is the entry of a long secret.
fn parts(name: &str, held: &str) -> Option<Vec<String>> {
    let count = held.strip_prefix(IN_PARTS)?.parse().ok()?;
    Some((0..count).map(|number| part_name(name, number)).collect())
}

pub(crate) fn get(name: &str) -> Result<Option<String>, String> {
    let Some(held) = read(name)? else { return Ok(None) };
    parts(name, &held).map_or(Ok(Some(held)), |parts| parts.iter().map(|part| read(part)).collect())
}

/// The secret's own entry is written last, so that a part of one is never taken for the whole.
pub(crate) fn set(name: &str, secret: &str) -> Result<(), String> {
    let chars: Vec<_> = secret.chars().collect();
    if chars.len() <= MOST_CHARS_IN_AN_ENTRY {
        return write(name, secret);
    }
    let parts = chars.chunks(MOST_CHARS_IN_AN_ENTRY);
    for (number, part) in parts.clone().enumerate() {
        write(&part_name(name, number), &String::from_iter(part))?;
    }
    write(name, &format!("{IN_PARTS}{}", parts.len()))
}

pub(crate) fn remove(name: &str) -> Result<(), String> {
    let parts = read(name)?.and_then(|held| parts(name, &held)).unwrap_or_default();
    let mut all = parts.iter().map(String::as_str).chain([name]);
    all.try_for_each(|name| entry(name)?.delete_credential().map_err(|error| error.to_string()))
}
