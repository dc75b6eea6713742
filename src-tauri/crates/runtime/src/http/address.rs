//! Which addresses may be called, and how a call's arguments go into one.

use aval_engine::{Cause, Failure, Phrase};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::{Host, Url, form_urlencoded};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A parameter whose name has one of these in it may hold a secret.
const SECRET_WORDS: [&str; 9] =
    ["secret", "pass", "pwd", "key", "token", "sig", "code", "assertion", "credential"];

/// Parses a connection's address. It is journaled, so it may hold nothing that could be a secret.
pub fn checked(address: &str, allow_http: bool) -> Result<Url, Phrase> {
    parsed(address, allow_http, |_| false)
}

/// Azure's models need the version of their API in the query.
pub fn checked_model_address(address: &str, allow_http: bool) -> Result<Url, Phrase> {
    parsed(address, allow_http, |name| name == "api-version")
}

/// RFC 6749, section 3.2, lets a token server's address have a query.
pub fn checked_token_address(address: &str, allow_http: bool) -> Result<Url, Phrase> {
    parsed(address, allow_http, |name| !SECRET_WORDS.iter().any(|word| name.to_lowercase().contains(word)))
}

fn parsed(address: &str, allow_http: bool, may_be_in_query: fn(&str) -> bool) -> Result<Url, Phrase> {
    let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or(Phrase::new("connection.badUrl"))?;
    if !url.username().is_empty()
        || url.password().is_some()
        || url.query() == Some("")
        || url.fragment().is_some()
    {
        return Err(Phrase::new("connection.notBare"));
    }
    if let Some((name, _)) = url.query_pairs().find(|(name, _)| !may_be_in_query(name)) {
        return Err(Phrase::new("connection.badQuery").with("name", name));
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

/// Where a link leads, unless that is to another origin, which must not be sent the token.
pub(super) fn within_origin(from: &Url, link: &str) -> Option<Url> {
    from.join(link).ok().filter(|target| target.origin() == from.origin())
}

/// `base`, then `template` with each `{name}` replaced by that argument, then any query that `base` has.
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
    let (base, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    Url::parse(&format!("{}{path}{query}", base.trim_end_matches('/')))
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

/// Gives the query this parameter, in place of any that it has by that name.
pub(super) fn set_query(url: &mut Url, name: &str, value: &Value) {
    let is_another = |pair: &&str| form_urlencoded::parse(pair.as_bytes()).all(|(own, _)| own != name);
    let pair = format!("{}={}", escaped(&name.into()), escaped(value));
    let others = url.query().into_iter().flat_map(|query| query.split('&')).filter(is_another);
    url.set_query(Some(&others.chain([pair.as_str()]).collect::<Vec<_>>().join("&")));
}
