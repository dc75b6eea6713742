//! `serve`: the same API and screens, over HTTP on loopback.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use aval_api::Host;
use aval_api::protocol::{ApiError, Call, Response};
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::IntoResponse;
use axum::routing::post;
use axum::{Json, Router};
use serde_json::json;
use tokio::net::TcpListener;
use tower_http::services::ServeDir;

use crate::client::Client;
use crate::output::{Status, fault, usage};

const LONGEST_BODY_BYTES: usize = 1 << 20;
const CONTENT_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn run(client: &Client, address: SocketAddr, ui: Option<PathBuf>) -> Result<Status, ApiError> {
    if !address.ip().is_loopback() {
        return Err(usage(format!(
            "{address} is not a loopback address, and passphrases must not cross a network in the clear"
        )));
    }
    let listener = TcpListener::bind(address).await.map_err(|error| fault(format!("{address}: {error}")))?;
    let address = listener.local_addr().map_err(fault)?;
    let mut routes = Router::new().route("/api", post(call)).with_state(Arc::clone(&client.host));
    if let Some(folder) = ui {
        routes = routes.fallback_service(ServeDir::new(folder));
    }
    let routes =
        routes.layer(DefaultBodyLimit::max(LONGEST_BODY_BYTES)).layer(from_fn_with_state(address, guard));
    let url = format!("http://{address}");
    client.output.result(&json!({ "listening": url }), || vec![format!("Listening on {url}")]);
    tokio::select! {
        served = axum::serve(listener, routes) => served.map_err(fault)?,
        asked = asked_to_stop() => asked.map_err(fault)?,
    }
    Ok(Status::Yes)
}

async fn asked_to_stop() -> std::io::Result<()> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        interrupted = tokio::signal::ctrl_c() => interrupted,
    }
}

/// Asking for JSON keeps other sites' forms out: a browser sends that type only with our leave.
async fn call(State(host): State<Arc<Host>>, call: Result<Json<Call>, JsonRejection>) -> impl IntoResponse {
    match call {
        Ok(Json(call)) => (StatusCode::OK, Json(host.call(call).await)),
        Err(rejection) => (rejection.status(), Json(Response::Error(usage(rejection.body_text())))),
    }
}

/// A page that points its own name at loopback would otherwise count as ours.
async fn guard(State(address): State<SocketAddr>, request: Request, next: Next) -> axum::response::Response {
    let names = [address.to_string(), format!("localhost:{}", address.port())];
    if !request.headers().get(header::HOST).is_some_and(|host| names.iter().any(|name| host == name)) {
        return StatusCode::MISDIRECTED_REQUEST.into_response();
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
