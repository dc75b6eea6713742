//! Reading a response that may be anything.

use std::error::Error;
use std::time::Duration;

use aval_engine::{Cause, Failure};
use chrono::{DateTime, Utc};
use reqwest::{Response, StatusCode, header};
use serde_json::Value;
use serde_json::error::Category;

use crate::Fault;

const MOST_MEBIBYTES: usize = 8;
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
    let value = serde_json::from_str(&text).map_err(|error| match error.classify() {
        Category::Eof => malformed("it was cut short"),
        _ if error.to_string().starts_with("recursion limit") => malformed("it nests too deep"),
        _ => malformed("it is not JSON"),
    })?;
    Ok((value, bytes.len()))
}

pub(super) fn header_text(response: &Response, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// The fault for an error response. Of a problem's details only the title is kept: RFC 9457 makes it the same
/// for every occurrence, so it should hold no personal data.
pub(super) async fn fault(response: Response, secret: Option<&str>) -> Fault {
    let status = response.status();
    let retry_after = header_text(&response, header::RETRY_AFTER).and_then(|text| {
        let until = || (DateTime::parse_from_rfc2822(text).ok()?.to_utc() - Utc::now()).to_std().ok();
        text.trim().parse().map(Duration::from_secs).ok().or_else(until)
    });
    let passing = status.is_server_error()
        || matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS);
    let mut detail = format!("HTTP {}", status.as_u16());
    let problem = json(response).await.map(|(problem, _)| problem).unwrap_or_default();
    if let Some(title) =
        problem["title"].as_str().filter(|title| secret.is_none_or(|secret| !title.contains(secret)))
    {
        detail += &format!(": {}", title.chars().take(LONGEST_TITLE_CHARS).collect::<String>());
    }
    Fault {
        failure: Failure::because(if passing { Cause::Unavailable } else { Cause::Refused }, detail),
        retry_after,
        used: None,
    }
}
