//! The screens that came with this program.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

pub(crate) async fn file(uri: Uri) -> Response {
    let path =
        Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let Some(file) = aval_shipped::screen(path) else { return StatusCode::NOT_FOUND.into_response() };
    // An asset's name includes its hash, so a browser may cache it for good.
    let kept = if path.starts_with("assets/") { "public, max-age=31536000, immutable" } else { "no-store" };
    let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
    ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, kept)], file).into_response()
}
