//! Which addresses may be called, and how a call's arguments go into one.

use aval_engine::{Cause, Failure, Phrase};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::{Host, Url};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Parses a connection's address. It is journaled, so it may hold nothing that could be a secret.
pub fn checked(address: &str, allow_http: bool) -> Result<Url, Phrase> {
    let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or(Phrase::new("connection.badUrl"))?;
    if !url.username().is_empty()
        || url.password().is_some()
        || url.query().is_some()
        || url.fragment().is_some()
    {
        return Err(Phrase::new("connection.notBare"));
    }
    if url.scheme() == "http" && !allow_http && !is_loopback(&url) {
        return Err(Phrase::new("connection.plainHttp").with("host", url.host_str()));
    }
    Ok(url)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        other => other == Some(Host::Domain("localhost")),
    }
}

/// `base`, then `template` with each `{name}` replaced by that argument.
pub(super) fn filled(base: &str, template: &str, args: &Value) -> Result<Url, Failure> {
    let refused = |why: &str| Failure::because(Cause::Denied, why);
    let mut path = template.to_owned();
    for (name, value) in args.as_object().into_iter().flatten() {
        // Escaped or not, a server would take these for steps in the path.
        if matches!(value.as_str(), Some("" | "." | "..")) {
            return Err(refused("the id cannot be written in an address"));
        }
        path = path.replace(&format!("{{{name}}}"), &escaped(value));
    }
    Url::parse(&format!("{}{path}", base.trim_end_matches('/')))
        .map_err(|_| refused("the path makes no address"))
}

/// A value escaped for a URL. A list becomes its items with commas between.
pub(super) fn escaped(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(escaped).collect::<Vec<_>>().join(","),
        Value::String(text) => utf8_percent_encode(text, ESCAPED).to_string(),
        other => escaped(&other.to_string().into()),
    }
}

pub(super) fn add_query(url: &mut Url, name: &str, value: &Value) {
    let pair = format!("{}={}", escaped(&name.into()), escaped(value));
    url.set_query(Some(&url.query().map_or(pair.clone(), |query| format!("{query}&{pair}"))));
}
