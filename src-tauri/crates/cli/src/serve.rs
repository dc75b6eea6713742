//! `serve`: the same API and screens, over HTTP on loopback.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use aval_api::Host;
use aval_api::protocol::{AlertView, ApiError, Call, ErrorCode, Response, Spreadsheet};
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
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
/// The largest spreadsheet, in Base64.
const LONGEST_BODY_WITH_FILE_BYTES: usize = Spreadsheet::MOST_BYTES / 3 * 4 + LONGEST_BODY_BYTES;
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
    let routes = routes
        .layer(DefaultBodyLimit::max(LONGEST_BODY_WITH_FILE_BYTES))
        .layer(from_fn_with_state(address, guard));
    let url = format!("http://{address}");
    client.output.result(&json!({ "listening": url }), || vec![format!("Listening on {url}")]);
    let raised =
        |alert: &AlertView| client.output.remark(&format!("ALERT {}: {}", alert.permit_id, alert.message));
    tokio::select! { never = client.host.attend(|| client.language, raised) => never, served = axum::serve(listener, routes) => served.map_err(fault)?,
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
async fn call(
    State(host): State<Arc<Host>>,
    headers: HeaderMap,
    call: Result<Json<Call>, JsonRejection>,
) -> impl IntoResponse {
    let length =
        headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    let (status, error) = match call {
        Ok(Json(call)) if call.request.is_for_this_machine() => {
            let message = "that can be asked only in the console or on the command line of the machine that holds the site";
            (StatusCode::OK, ApiError { code: ErrorCode::NotPermitted, message: message.to_owned() })
        }
        Ok(Json(call))
            if call.request.carries_a_file() || length.is_some_and(|length| length <= LONGEST_BODY_BYTES) =>
        {
            return (StatusCode::OK, Json(host.call(call).await));
        }
        Err(rejection) if length.is_none_or(|length| length <= LONGEST_BODY_BYTES) => {
            (rejection.status(), usage(rejection.body_text()))
        }
        _ => (
            StatusCode::PAYLOAD_TOO_LARGE,
            usage("a call states its length, of at most 1 MiB; a spreadsheet has at most 50 MB"),
        ),
    };
    (status, Json(Response::Error(error)))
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
