//! A remote system over HTTP: one that speaks the site API, or one with a mapping.

mod address;
mod bearer;
pub(crate) mod response;

use std::sync::OnceLock;

use async_trait::async_trait;
use aval_engine::bundle::{Capability, Kind};
use aval_engine::{Bundle, Cause, Connection, Endpoint, Failure, Grant, Mapping, Page, Query, Source};
use chrono::{TimeDelta, Utc};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode, header};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

pub use self::address::checked as checked_address;
use self::bearer::Bearer;
use self::response::header_text;
pub(crate) use self::response::malformed;
use crate::{Connector, Fault, Order, Reply, Vault, keys};

const MOST_REDIRECTS: usize = 5;

pub struct Http {
    connection: Connection,
    bearer: Option<Bearer>,
    client: OnceLock<Result<Client, Failure>>,
    mapping: OnceLock<Result<Mapping, Failure>>,
}

#[async_trait]
impl Connector for Http {
    fn source(&self) -> Source {
        self.connection.source()
    }

    async fn call(&self, bundle: &Bundle, grant: &Grant, order: &Order) -> Result<Reply, Fault> {
        let query = grant.query();
        let capability = bundle.capabilities.get(&query.capability).ok_or(Cause::Denied)?;
        let mapping = self.mapping(bundle)?;
        let endpoint = mapping.endpoint(&query.capability);
        let url = self.url(capability, endpoint, query, order)?;
        let token = self.token().await?;
        let response = match capability.kind {
            Kind::Mutation => self.mutate(url, query, order, token.as_ref()).await?,
            Kind::Effect | Kind::Model | Kind::Agent => return Err(Cause::Denied.into()),
            Kind::Get | Kind::Search => self.read(url, order, token.as_ref()).await?,
        };

        let none_on_404 = endpoint.map_or(capability.kind == Kind::Get, |endpoint| endpoint.none_on_404);
        let status = response.status();
        // A 404 for a later page is a fault, not an empty page.
        if status == StatusCode::NOT_FOUND && none_on_404 && order.cursor.is_none() {
            return Ok(Reply {
                body: (capability.kind == Kind::Search).then(|| Value::Array(Vec::new())),
                ..Reply::default()
            });
        }
        if status.is_redirection() {
            return Err(malformed("it is a redirect that may not be followed").into());
        }
        if !status.is_success() {
            let mut fault = response::fault(response, token.as_ref().map(ExposeSecret::expose_secret)).await;
            if let (StatusCode::UNAUTHORIZED, Some(bearer), Some(token)) = (status, &self.bearer, &token)
                && bearer.renewable(token).await
            {
                fault.failure.cause = Cause::Unavailable;
            }
            return Err(fault);
        }
        let age = header_text(&response, header::AGE)
            .and_then(|seconds| seconds.parse::<u32>().ok())
            .filter(|seconds| *seconds > 0);
        let cached_at = age.map(|seconds| Utc::now() - TimeDelta::seconds(seconds.into()));
        let (reply, size_bytes) = response::json(response).await?;
        let page = match (endpoint, capability.kind) {
            (Some(endpoint), _) => mapping.page(endpoint, &query.args, reply)?,
            (None, Kind::Search) => site_api_page(reply)?,
            (None, _) => Page { body: reply, next: None, as_of: None },
        };
        Ok(Reply {
            body: Some(page.body),
            next: page.next,
            revision: None,
            as_of: page.as_of.into_iter().chain(cached_at).min(),
            size_bytes,
            used: None,
        })
    }
}

impl Http {
    /// Nothing is opened or read before the first call.
    pub fn new(connection: &Connection, vault: &Vault) -> Self {
        let bearer = connection.auth.clone().map(|auth| Bearer::new(auth, vault.clone()));
        Self { connection: connection.clone(), bearer, client: OnceLock::new(), mapping: OnceLock::new() }
    }

    async fn token(&self) -> Result<Option<SecretString>, Fault> {
        match &self.bearer {
            Some(bearer) => Ok(Some(bearer.token(self.client()?).await?)),
            None => Ok(None),
        }
    }

    pub(crate) async fn get(&self, path: &str, order: &Order) -> Result<Response, Fault> {
        self.exchange(Method::GET, path, None, order).await
    }

    pub(crate) async fn post(&self, path: &str, body: &Value, order: &Order) -> Result<Response, Fault> {
        self.exchange(Method::POST, path, Some(body), order).await
    }

    /// Sends one request and follows no redirect. Any status but success is a fault.
    async fn exchange(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        order: &Order,
    ) -> Result<Response, Fault> {
        let token = self.token().await?;
        let request = self.request(
            method,
            address::filled(&self.connection.url, path, &Value::Null)?,
            order,
            token.as_ref(),
        )?;
        let response = body
            .into_iter()
            .fold(request, RequestBuilder::json)
            .send()
            .await
            .map_err(response::unreachable)?;
        if response.status().is_success() {
            Ok(response)
        } else {
            Err(response::fault(response, token.as_ref().map(ExposeSecret::expose_secret)).await)
        }
    }

    pub(crate) fn client(&self) -> Result<&Client, Failure> {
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

    fn mapping(&self, bundle: &Bundle) -> Result<&Mapping, Failure> {
        let parse = || {
            let parsed = Mapping::parse(self.connection.mapping.as_deref().unwrap_or_default(), bundle);
            parsed.map_err(|_| {
                Failure::because(Cause::Denied, "the connection's mapping does not fit this bundle")
            })
        };
        self.mapping.get_or_init(parse).as_ref().map_err(Clone::clone)
    }

    fn url(
        &self,
        capability: &Capability,
        endpoint: Option<&Endpoint>,
        query: &Query,
        order: &Order,
    ) -> Result<Url, Failure> {
        let template = endpoint.map_or(&capability.path, |endpoint| &endpoint.path);
        let mut url = address::filled(&self.connection.url, template, &query.args)?;
        if endpoint.is_none() && capability.kind == Kind::Search {
            let filters = query
                .args
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(name, _)| *name != "id" && !capability.hints.contains(name));
            filters.for_each(|(name, value)| address::add_query(&mut url, name, value));
        }
        if let Some(cursor) = &order.cursor {
            address::add_query(
                &mut url,
                endpoint.and_then(|endpoint| endpoint.cursor.as_deref()).unwrap_or("cursor"),
                &cursor.as_str().into(),
            );
        }
        Ok(url)
    }

    fn request(
        &self,
        method: Method,
        url: Url,
        order: &Order,
        token: Option<&SecretString>,
    ) -> Result<RequestBuilder, Failure> {
        let span: [u8; 8] =
            keys::random().map_err(|error| Failure::because(Cause::Denied, error.to_string()))?;
        let trace = if order.trace == aval_engine::Hash::default() {
            aval_engine::Hash::of(span)
        } else {
            order.trace
        };
        let request = (self.client()?.request(method, url))
            .header(header::ACCEPT, "application/json, application/problem+json")
            .header(header::CACHE_CONTROL, "no-cache")
            .header("traceparent", format!("00-{}-{}-01", hex::encode(&trace.0[..16]), hex::encode(span)));
        Ok(token.into_iter().fold(request, |request, token| request.bearer_auth(token.expose_secret())))
    }

    /// Follows redirects within the origin, and returns any other redirect as the response.
    async fn read(
        &self,
        mut url: Url,
        order: &Order,
        token: Option<&SecretString>,
    ) -> Result<Response, Failure> {
        for _ in 0..=MOST_REDIRECTS {
            let response = self
                .request(Method::GET, url.clone(), order, token)?
                .send()
                .await
                .map_err(response::unreachable)?;
            let target =
                header_text(&response, header::LOCATION).and_then(|location| url.join(location).ok());
            match target
                .filter(|target| response.status().is_redirection() && target.origin() == url.origin())
            {
                Some(target) => url = target,
                None => return Ok(response),
            }
        }
        Err(malformed("it redirects without end"))
    }

    /// Never follows a redirect, which would send the mutation again without reading back.
    async fn mutate(
        &self,
        url: Url,
        query: &Query,
        order: &Order,
        token: Option<&SecretString>,
    ) -> Result<Response, Failure> {
        let mut body = query.args.as_object().cloned().unwrap_or_default();
        let mut request = self.request(Method::POST, url, order, token)?;
        body.shift_remove("id");
        if let Some(version) = body.shift_remove("version") {
            request = request.header(header::IF_MATCH, format!("\"{}\"", address::escaped(&version)));
        }
        if let Some(key) = &order.idempotency_key {
            request = request.header("idempotency-key", key);
        }
        request.json(&body).send().await.map_err(response::unreachable)
    }
}

fn site_api_page(mut reply: Value) -> Result<Page, Failure> {
    match (reply.get_mut("items").map(Value::take), reply.get("next")) {
        (Some(body @ Value::Array(_)), Some(next @ (Value::Null | Value::String(_)))) => {
            Ok(Page { body, next: next.as_str().map(str::to_owned), as_of: None })
        }
        _ => Err(malformed("it is not a page, with `items` and `next`")),
    }
}
