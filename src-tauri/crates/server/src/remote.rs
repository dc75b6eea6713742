//! The client by which a console or the command line calls a server.

use std::error::Error;
use std::time::Duration;

use aval_host::refusal;
use aval_protocol::{ApiError, Call, ErrorCode, Language, Request, Response};
use reqwest::{Client, header, redirect};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::routes::is_loopback;

/// The shortest fingerprint that may be pinned. At 96 bits, nobody can make another certificate that matches it.
const FEWEST_DIGITS: usize = 24;
const PATIENCE_WITH_CONNECTING: Duration = Duration::from_secs(5);
/// The timeout for calls that a server answers within ten seconds. Other calls may rightly take minutes.
const PATIENCE_WITH_QUICK_CALLS: Duration = Duration::from_secs(15);

/// A server's address and fingerprint, as a person typed them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pub url: String,
    pub fingerprint: Option<String>,
}

#[derive(Clone)]
pub struct Remote {
    pub url: Url,
    pinned: bool,
    client: Client,
}

impl Remote {
    pub fn new(Address { url: typed, fingerprint }: &Address, language: Language) -> Result<Self, ApiError> {
        let invalid = |sentence, value: &dyn ToString| {
            refusal(ErrorCode::InvalidInput, sentence, value.to_string(), language)
        };
        let typed = typed.trim();
        let url =
            if typed.contains("://") { Url::parse(typed) } else { Url::parse(&format!("https://{typed}")) };
        let is_safe = |url: &Url| {
            url.scheme() == "https" || (url.scheme() == "http" && url.host_str().is_some_and(is_loopback))
        };
        // A user name is refused, because a person could misread `https://ours@theirs` as our address.
        let url =
            url.ok().filter(|url| is_safe(url) && url.username().is_empty() && url.password().is_none());
        let url = url.and_then(|url| url.join("/").ok()).ok_or_else(|| invalid("badUrl", &typed))?;

        let digits = fingerprint
            .as_deref()
            .unwrap_or_default()
            .replace(|c: char| c.is_whitespace() || ":-".contains(c), "");
        // No proxy and no redirects, so that passphrases go only to this address.
        let mut client = Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .connect_timeout(PATIENCE_WITH_CONNECTING);
        if !digits.is_empty() {
            let sound =
                (FEWEST_DIGITS..=64).contains(&digits.len()) && digits.chars().all(|c| c.is_ascii_hexdigit());
            if !sound || url.scheme() != "https" {
                return Err(invalid("badFingerprint", &FEWEST_DIGITS));
            }
            client = client.tls_backend_preconfigured(
                crate::tls::pinned(&digits.to_lowercase()).map_err(|error| invalid("failed", &error))?,
            );
        }
        Ok(Self {
            url,
            pinned: !digits.is_empty(),
            client: client.build().map_err(|error| invalid("failed", &error))?,
        })
    }

    pub async fn call(&self, call: &Call) -> Result<Response, ApiError> {
        let route = if call.request.carries_a_file() { "api/files" } else { "api" };
        let mut request = self
            .client
            .post(format!("{}{route}", self.url))
            .header(header::ACCEPT_LANGUAGE, call.language.tag())
            .json(call);
        if let Some(token) = &call.token {
            request = request.bearer_auth(token);
        }
        if matches!(call.request, Request::Changes { .. } | Request::Sites | Request::Doorbell) {
            request = request.timeout(PATIENCE_WITH_QUICK_CALLS);
        }
        let unreachable = |error: reqwest::Error| self.unreachable(&error, call.language);
        let reply = request.send().await.map_err(unreachable)?;
        let (status, body) = (reply.status(), reply.bytes().await.map_err(unreachable)?);
        serde_json::from_slice(&body).map_err(|error| {
            // A 5xx that is not JSON usually comes from a proxy whose server is down.
            let (sentence, cause) = if status.is_server_error() {
                ("unreachable", status.to_string())
            } else {
                ("foreign", format!("{status}, {error}"))
            };
            refusal(ErrorCode::Unreachable, sentence, cause, call.language)
        })
    }

    fn unreachable(&self, error: &reqwest::Error, language: Language) -> ApiError {
        let cause = causes(error).last().unwrap_or(error);
        let sentence = match cause.downcast_ref() {
            Some(rustls::Error::InvalidCertificate(_)) if self.pinned => "otherFingerprint",
            Some(rustls::Error::InvalidCertificate(_)) => "untrusted",
            _ => "unreachable",
        };
        refusal(ErrorCode::Unreachable, sentence, cause, language)
    }
}

/// The error and its causes. An I/O error's `source` skips the error that it wraps, so that is fetched separately.
fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| {
        let wrapped = error.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
        wrapped.map(|inner| inner as &dyn Error).or((*error).source())
    })
}
