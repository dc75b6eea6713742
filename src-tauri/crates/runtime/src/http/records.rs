//! A source of records over HTTP: one that speaks the site API, or one with a mapping.

use async_trait::async_trait;
use aval_engine::bundle::{Capability, Kind};
use aval_engine::{Bundle, Cause, Endpoint, Failure, Grant, Mapping, Page, Query, Source};
use reqwest::{Method, RequestBuilder, StatusCode, header};
use serde_json::{Value, json};
use url::Url;

use super::response::{self, Refusal};
use super::{Http, address, malformed, paging};
use crate::{Connector, Fault, Order, Reply};

/// One call, as this source is asked it.
struct Asking<'a> {
    http: &'a Http,
    capability: &'a Capability,
    mapping: &'a Mapping,
    endpoint: Option<&'a Endpoint>,
    query: &'a Query,
    order: &'a Order,
}

#[async_trait]
impl Connector for Http {
    fn source(&self) -> Source {
        self.connection.source()
    }

    async fn call(&self, bundle: &Bundle, grant: &Grant, order: &Order) -> Result<Reply, Fault> {
        let query = grant.query();
        let capability = bundle.capabilities.get(&query.capability).ok_or(Cause::Denied)?;
        let parse = || {
            let parsed = Mapping::parse(self.connection.mapping.as_deref().unwrap_or_default(), bundle);
            parsed.map_err(|_| {
                Failure::because(Cause::Denied, "the connection's mapping does not fit this bundle")
            })
        };
        let mapping = self.mapping.get_or_init(parse).as_ref().map_err(Clone::clone)?;
        let asking = Asking {
            http: self,
            capability,
            mapping,
            endpoint: mapping.endpoint(&query.capability),
            query,
            order,
        };
        match capability.kind {
            Kind::Get | Kind::Search => asking.read().await,
            Kind::Mutation => asking.mutate().await,
            Kind::Effect | Kind::Model | Kind::Agent => Err(Cause::Denied.into()),
        }
    }
}

impl Asking<'_> {
    /// The address of the record, or of a list's first page.
    fn url(&self) -> Result<Url, Failure> {
        let template = self.endpoint.map_or(&self.capability.path, |endpoint| &endpoint.path);
        let mut url = address::filled(&self.http.connection.url, template, &self.query.args)?;
        if self.endpoint.is_none() && self.capability.kind == Kind::Search {
            let args = self.query.args.as_object().into_iter().flatten();
            let filters = args.filter(|(name, _)| *name != "id" && !self.capability.hints.contains(name));
            filters.for_each(|(name, value)| address::set_query(&mut url, name, value));
        }
        Ok(url)
    }

    async fn read(&self) -> Result<Reply, Fault> {
        let (first, lists) = (self.url()?, self.capability.kind == Kind::Search);
        let url =
            self.order.page.as_deref().map_or(Ok(first.clone()), Url::parse).map_err(|_| Cause::Denied)?;
        // A 404 for a later page is a fault, not an empty page.
        let none_on_404 = self.order.page.is_none() && self.endpoint.map_or(!lists, |it| it.none_on_404);
        let response = match self.http.send(Method::GET, url.clone(), self.order, |request| request).await {
            Err(Refusal { status: Some(StatusCode::NOT_FOUND), as_of, .. }) if none_on_404 => {
                return Ok(Reply { body: lists.then(|| json!([])), as_of, ..Reply::default() });
            }
            other => other.map_err(|refusal| refusal.fault)?,
        };
        let (cached_at, mut told) = (response::cached_at(&response), paging::Told::by_head(&response)?);
        let (page, size_bytes) = match response.status() {
            StatusCode::OK | StatusCode::PARTIAL_CONTENT => {
                let (reply, size_bytes) = response::json(response).await?;
                if lists {
                    told.signs.look_into(&reply);
                }
                (self.page(reply)?, size_bytes)
            }
            StatusCode::NO_CONTENT if lists => (Page { body: json!([]), ..Page::default() }, 0),
            StatusCode::ACCEPTED => {
                return Err(Failure::because(Cause::Unavailable, "HTTP 202: it is not ready").into());
            }
            other => return Err(malformed(format!("HTTP {} is no answer", other.as_u16())).into()),
        };
        Ok(Reply {
            paging: told.paging(&page, self.endpoint, &first, &url)?,
            as_of: page.as_of.into_iter().chain(cached_at).min(),
            body: Some(page.body),
            size_bytes,
            ..Reply::default()
        })
    }

    async fn mutate(&self) -> Result<Reply, Fault> {
        let mut body = self.query.args.as_object().cloned().unwrap_or_default();
        let (id, version) = (body.shift_remove("id"), body.shift_remove("version"));
        let headers = [
            (header::IF_MATCH.as_str(), version.map(|version| format!("\"{}\"", address::escaped(&version)))),
            ("idempotency-key", self.order.idempotency_key.clone()),
        ];
        let complete = |request: RequestBuilder| {
            let given = headers.iter().filter_map(|(name, value)| Some((*name, value.as_ref()?)));
            given.fold(request, |request, (name, value)| request.header(name, value)).json(&body)
        };
        let response = match self.http.send(Method::POST, self.url()?, self.order, complete).await {
            // These are how a server that has done the work points to its result.
            Err(Refusal { status: Some(StatusCode::FOUND | StatusCode::SEE_OTHER), .. }) => {
                return Err(Failure::because(Cause::Deferred, "it points to another address").into());
            }
            Err(Refusal { status: Some(StatusCode::NOT_FOUND), .. })
                if self.endpoint.is_some_and(|it| it.none_on_404) =>
            {
                return Ok(Reply::default());
            }
            other => other.map_err(|refusal| refusal.fault)?,
        };
        let body = match response.status() {
            StatusCode::ACCEPTED => return Err(Failure::because(Cause::Deferred, "HTTP 202").into()),
            StatusCode::NO_CONTENT => json!({ "id": id }),
            _ => self.page(response::json(response).await?.0)?.body,
        };
        Ok(Reply { body: Some(body), ..Reply::default() })
    }

    fn page(&self, mut reply: Value) -> Result<Page, Failure> {
        if let Some(endpoint) = self.endpoint {
            return self.mapping.page(endpoint, &self.query.args, reply);
        }
        if self.capability.kind != Kind::Search {
            return Ok(Page { body: reply, ..Page::default() });
        }
        match (reply.get_mut("items").map(Value::take), reply.get("next")) {
            (Some(body @ Value::Array(_)), Some(next @ (Value::Null | Value::String(_)))) => {
                Ok(Page { body, next: next.as_str().map(str::to_owned), ..Page::default() })
            }
            _ => Err(malformed("it is not a page, with `items` and `next`")),
        }
    }
}
