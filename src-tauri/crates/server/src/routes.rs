//! The routes, and what every request passes before it reaches one.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, LazyLock};

use aval_protocol::{ErrorCode, Language};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Json, Router};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tower_http::csrf::CsrfLayer;
use tower_http::services::ServeDir;

use crate::origin::{Origin, Refusal};
use crate::state::{App, Peer};
use crate::{Transport, calls, openapi, screens};

const STRICT_HEADERS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("permissions-policy", "camera=(), microphone=(), geolocation=()"),
];

/// The one list of routes, so that none can be left out of the OpenAPI document.
pub(crate) fn all() -> [(&'static str, MethodRouter<Arc<App>>, Value); 5] {
    [
        ("/api", post(calls::call), openapi::calling("Makes one call, of at most 1 MiB.")),
        (
            "/api/files",
            post(calls::call_with_file),
            openapi::calling("The same, for an `import` of up to 50 MB, or an `upload`."),
        ),
        (
            "/healthz",
            get(health),
            openapi::getting(
                "200 if there are sites and each is open and watched, or else 503.",
                "application/json",
            ),
        ),
        (
            "/metrics",
            get(scrape),
            openapi::getting(
                "For Prometheus. Its bearer token is AVAL_METRICS_TOKEN.",
                "application/openmetrics-text",
            ),
        ),
        ("/openapi.json", get(document), openapi::getting("This document.", "application/json")),
    ]
}

pub(crate) fn router(app: &Arc<App>) -> Router {
    let router = all().into_iter().fold(Router::new(), |router, (path, route, _)| router.route(path, route));
    let router = match &app.options.screens {
        Some(folder) => router.fallback_service(ServeDir::new(folder)),
        None => router.fallback_service(get(screens::file)),
    };
    let cross_site =
        |_| Refusal::new(StatusCode::FORBIDDEN, ErrorCode::NotPermitted, "crossSite").told(Language::English);
    router
        .layer(CsrfLayer::new().with_rejection_response(cross_site))
        .layer(from_fn_with_state(Arc::clone(app), guard))
        .with_state(Arc::clone(app))
}

async fn health(State(app): State<Arc<App>>) -> impl IntoResponse {
    let sites = app.host.health(&app.options.served).await;
    let open = !sites.is_empty() && sites.iter().all(|site| site.open);
    let status = if app.stopping.is_cancelled() {
        "stopping"
    } else if open {
        "ok"
    } else {
        "failing"
    };
    (
        if status == "ok" { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE },
        Json(json!({ "status": status })),
    )
}

async fn guard(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let (origin, transport) = (origin(&app, peer.address, request.headers()), &app.options.transport);
    let mut response = if let Some(seconds) = origin.caller.requests.wait() {
        Refusal::too_many("flood", seconds).told(origin.language)
    } else if matches!(transport, Transport::Loopback) && !names_loopback(&request) {
        Refusal::new(StatusCode::MISDIRECTED_REQUEST, ErrorCode::NotPermitted, "host").told(origin.language)
    } else {
        origin.caller.requests.spend();
        request.extensions_mut().insert(origin);
        next.run(request).await
    };
    app.metrics.answered(response.status());
    let headers = response.headers_mut();
    headers.extend(
        STRICT_HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))),
    );
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    if !matches!(transport, Transport::Loopback) {
        headers.insert(header::STRICT_TRANSPORT_SECURITY, HeaderValue::from_static("max-age=31536000"));
    }
    response
}

fn origin(app: &App, peer: IpAddr, headers: &HeaderMap) -> Origin {
    let last = |name: &str| headers.get_all(name).iter().next_back()?.to_str().ok();
    // Only the last hop was written by the proxy. The client may have written the others.
    let forwarded = last("x-forwarded-for").and_then(|hops| address_in(hops.rsplit(',').next()?.trim()));
    let address = forwarded.filter(|_| app.options.transport.is_proxy(peer)).unwrap_or(peer);
    let token = last("authorization")
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let token = token.map(|(_, token)| token.trim().to_owned());
    let portuguese = last("accept-language").is_some_and(|tags| tags.starts_with("pt"));
    Origin {
        caller: token
            .as_deref()
            .and_then(|token| app.callers.signed_in(token))
            .unwrap_or_else(|| app.callers.at(address)),
        language: if portuguese { Language::Portuguese } else { Language::English },
        address,
        token,
    }
}

/// Some proxies add the client's port, and some put IPv6 in brackets.
fn address_in(hop: &str) -> Option<IpAddr> {
    hop.parse()
        .map(|with_port: SocketAddr| with_port.ip())
        .or_else(|_| hop.trim_matches(['[', ']']).parse())
        .ok()
}

/// Whether the request names a loopback host. With no TLS, this is what stops a page that points its own name
/// at loopback (DNS rebinding).
fn names_loopback(request: &Request) -> bool {
    let named =
        request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    named.as_ref().or(request.uri().authority()).is_some_and(|named| is_loopback(named.host()))
}

pub(crate) fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

async fn scrape(State(app): State<Arc<App>>, Extension(origin): Extension<Origin>) -> Response {
    let allowed = match &app.options.metrics_token {
        // Hashed, so that how long comparing takes says nothing of the token.
        Some(token) => origin.token.is_some_and(|given| Sha256::digest(given) == Sha256::digest(token)),
        None => matches!(app.options.transport, Transport::Loopback),
    };
    if !allowed {
        return Refusal::new(StatusCode::FORBIDDEN, ErrorCode::NotPermitted, "metrics").told(origin.language);
    }
    let text = app.metrics.text(app.host.health(&app.options.served).await);
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
        .into_response()
}

async fn document() -> impl IntoResponse {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| {
        openapi::document(all().into_iter().map(|(path, _, item)| (path.to_owned(), item)).collect())
    });
    ([(header::CONTENT_TYPE, "application/json")], DOCUMENT.as_str())
}
