//! Reading a response that may be anything.

use std::error::Error;
use std::time::Duration;

use aval_engine::{Cause, Evidence, Failure, Instant, whole_number};
use chrono::{DateTime, TimeDelta, Utc};
use reqwest::{Response, StatusCode, header};
use serde_json::Value;
use serde_json::error::Category;

use crate::Fault;

const MOST_MEBIBYTES: usize = 8;
const LONGEST_CODE_BYTES: usize = 60;
const LONGEST_TITLE_CHARS: usize = 120;

pub(crate) fn malformed(why: impl Into<String>) -> Failure {
    Failure::because(Cause::Malformed, why)
}

/// The failure for a request that got no response. It gives the innermost cause, such as a refused
/// connection, and never quotes the address.
pub(super) fn unreachable(error: reqwest::Error) -> Failure {
    let error = error.without_url();
    let innermost = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source()).last();
    Failure::because(Cause::Unavailable, innermost.map(ToString::to_string).unwrap_or_default())
}

/// The body, and its size in bytes.
pub(crate) async fn json(mut response: Response) -> Result<(Value, usize), Failure> {
    let (declared, mut bytes) = (response.content_length().unwrap_or(0), Vec::new());
    loop {
        if declared.max(bytes.len() as u64) > (MOST_MEBIBYTES << 20) as u64 {
            return Err(malformed(format!("it is over {MOST_MEBIBYTES} MiB")));
        }
        let Some(chunk) = response.chunk().await.map_err(|_| malformed("it was cut short"))? else { break };
        bytes.extend(chunk);
    }
    let (text, _, false) = encoding_rs::UTF_8.decode(&bytes) else {
        return Err(malformed("it is not JSON in UTF-8"));
    };
    let mut value = serde_json::from_str(&text).map_err(|error| match error.classify() {
        Category::Eof => malformed("it was cut short"),
        _ if error.to_string().starts_with("recursion limit") => malformed("it nests too deep"),
        _ => malformed("it is not JSON"),
    })?;
    make_whole(&mut value);
    Ok((value, bytes.len()))
}

/// To JSON, 1.0 is 1. A version must be one number, however its source writes it.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        _ if value.is_f64() => {
            value.as_f64().and_then(whole_number).into_iter().for_each(|whole| *value = whole.into())
        }
        _ => {}
    }
}

/// When a cache got the response, if it has an `Age`. Of a list, the first value counts (RFC 9111, section 5.1).
pub(super) fn cached_at(response: &Response) -> Option<Instant> {
    let line = response.headers().get(header::AGE)?.to_str().unwrap_or_default();
    let first =
        line.split(',').next().map(str::trim).filter(|age| age.bytes().all(|byte| byte.is_ascii_digit()));
    let age = first
        .and_then(|seconds| seconds.parse::<i32>().ok())
        .map(|seconds| TimeDelta::seconds(seconds.into()));
    Some(age.unwrap_or(Evidence::ENDLESS_AGE)).filter(|age| !age.is_zero()).map(|age| Utc::now() - age)
}

pub(super) fn header_text(response: &Response, name: impl header::AsHeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// A request that did not succeed, with what came back, if anything did.
pub(crate) struct Refusal {
    pub fault: Fault,
    pub status: Option<StatusCode>,
    pub as_of: Option<Instant>,
    /// It could hold anything, so it is never kept or shown whole.
    pub body: Value,
}

impl<T: Into<Fault>> From<T> for Refusal {
    fn from(fault: T) -> Self {
        Self { fault: fault.into(), status: None, as_of: None, body: Value::Null }
    }
}

impl Refusal {
    /// The fault, with the server's own code for it. Anything but a short name could be about a person.
    pub(crate) fn naming(mut self, code: impl Fn(&Value) -> &Value) -> Fault {
        let is_name = |code: &&str| {
            code.len() <= LONGEST_CODE_BYTES
                && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
        };
        if let (Some(code), Some(detail)) =
            (code(&self.body).as_str().filter(is_name), &mut self.fault.failure.detail)
        {
            *detail += &format!(": {code}");
        }
        self.fault
    }
}

/// Of a problem's details only the title is kept: RFC 9457 makes it the same for every occurrence, so it should
/// hold no personal data.
pub(super) async fn refusal(response: Response, secret: Option<&str>) -> Refusal {
    let (status, as_of) = (response.status(), cached_at(&response));
    let retry_after = header_text(&response, header::RETRY_AFTER).and_then(|text| {
        let until = || (DateTime::parse_from_rfc2822(text).ok()?.to_utc() - Utc::now()).to_std().ok();
        text.trim().parse().map(Duration::from_secs).ok().or_else(until)
    });
    let passing = status.is_server_error()
        || matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS);
    let mut detail = format!("HTTP {}", status.as_u16());
    let mut body = json(response).await.map(|(body, _)| body).unwrap_or_default();
    secret.into_iter().for_each(|secret| forget(secret, &mut body));
    if status.is_redirection() {
        detail += ": a redirect that may not be followed";
    } else if let Some(title) = body["title"].as_str() {
        detail += &format!(": {}", title.chars().take(LONGEST_TITLE_CHARS).collect::<String>());
    }
    let failure = Failure::because(if passing { Cause::Unavailable } else { Cause::Refused }, detail);
    Refusal { fault: Fault { failure, retry_after, used: None }, status: Some(status), as_of, body }
}

/// Drops each text in which a server has echoed the secret.
pub(super) fn forget(secret: &str, body: &mut Value) {
    match body {
        Value::Object(fields) => fields.values_mut().for_each(|field| forget(secret, field)),
        Value::String(text) if text.contains(secret) => *body = Value::Null,
        _ => {}
    }
}
