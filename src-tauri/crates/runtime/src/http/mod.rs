//! Requests to a remote system over HTTP: its token, its proxy and its redirects.

mod address;
mod bearer;
mod paging;
mod records;
pub(crate) mod response;
mod signs;

use std::sync::OnceLock;

use aval_engine::{Cause, Connection, Failure, Mapping};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode, header};
use secrecy::ExposeSecret;
use serde_json::Value;
use url::Url;

pub use self::address::{checked as checked_address, checked_model_address, checked_token_address};
use self::bearer::Bearer;
pub(crate) use self::response::malformed;
use self::response::{Refusal, header_text};
use crate::{Fault, Order, Vault, trace};

const MOST_REDIRECTS: usize = 5;

pub struct Http {
    connection: Connection,
    bearer: Option<Bearer>,
    client: OnceLock<Result<Client, Failure>>,
    mapping: OnceLock<Result<Mapping, Failure>>,
}

impl Http {
    /// Nothing is opened or read before the first call.
    pub fn new(connection: &Connection, vault: &Vault) -> Self {
        let bearer = connection.auth.clone().map(|auth| Bearer::new(auth, vault.clone()));
        Self { connection: connection.clone(), bearer, client: OnceLock::new(), mapping: OnceLock::new() }
    }

    /// The address of a path under the connection's.
    pub(crate) fn at(&self, path: &str) -> Result<Url, Failure> {
        address::filled(&self.connection.url, path, &Value::Null)
    }

    /// Sends a request, to which `complete` adds its own headers and body. Any status but success is a refusal.
    pub(crate) async fn send(
        &self,
        method: Method,
        mut url: Url,
        order: &Order,
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, Refusal> {
        let token = match &self.bearer {
            Some(bearer) => Some(bearer.token(self.client()?).await?),
            None => None,
        };
        let secret = token.as_ref().map(ExposeSecret::expose_secret);
        for _ in 0..=MOST_REDIRECTS {
            let request = complete(self.request(method.clone(), url.clone(), order, secret)?);
            let response = request.send().await.map_err(response::unreachable)?;
            if response.status().is_success() {
                return Ok(response);
            }
            if let Some(target) = followed(&method, &response) {
                url = target;
                continue;
            }
            let mut refusal = response::refusal(response, secret).await;
            if let (Some(StatusCode::UNAUTHORIZED), Some(bearer), Some(token)) =
                (refusal.status, &self.bearer, &token)
                && bearer.renewable(token).await
            {
                refusal.fault.failure.cause = Cause::Unavailable;
            }
            return Err(refusal);
        }
        Err(Failure::because(Cause::Refused, "it redirects without end").into())
    }

    fn client(&self) -> Result<&Client, Failure> {
        let build = || {
            let agent = concat!("aval/", env!("CARGO_PKG_VERSION"));
            let mut builder = Client::builder()
                .user_agent(agent)
                .redirect(reqwest::redirect::Policy::none())
                .retry(reqwest::retry::never());
            // A proxy would take a loopback request, token and all, to another machine.
            let token_url =
                self.connection.auth.iter().flat_map(|auth| &auth.oauth).map(|oauth| &oauth.token_url);
            if token_url
                .chain([&self.connection.url])
                .any(|url| Url::parse(url).is_ok_and(|url| address::is_loopback(&url)))
            {
                builder = builder.no_proxy();
            }
            builder.build().map_err(response::unreachable)
        };
        self.client.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    fn request(
        &self,
        method: Method,
        url: Url,
        order: &Order,
        token: Option<&str>,
    ) -> Result<RequestBuilder, Fault> {
        let traceparent = trace::traceparent(order.trace)
            .map_err(|error| Failure::because(Cause::Denied, error.to_string()))?;
        // Azure takes a key in a header of its own, and only OAuth's tokens as bearers.
        let is_azure_key = self.connection.model.is_some()
            && url.query().is_some()
            && self.connection.auth.as_ref().is_some_and(|auth| auth.oauth.is_none());
        let request = (self.client()?.request(method, url))
            .header(header::ACCEPT, "application/json, application/problem+json")
            .header(header::CACHE_CONTROL, "no-cache")
            .header("traceparent", traceparent);
        Ok(match token {
            Some(key) if is_azure_key => request.bearer_auth(key).header("api-key", key),
            Some(token) => request.bearer_auth(token),
            None => request,
        })
    }
}

/// Where a redirect within the origin leads. Only 307 and 308 say that a POST was not carried out, and is to be
/// sent again as it was.
fn followed(method: &Method, response: &Response) -> Option<Url> {
    let status = response.status();
    let repeats = matches!(status, StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    let location = header_text(response, header::LOCATION)
        .filter(|_| repeats || (status.is_redirection() && method == Method::GET))?;
    address::within_origin(response.url(), location)
}
