//! Carrying a call: reading it within its limits, and seeing it through.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aval_protocol::{Call, ErrorCode, Request, Response as Answer, Spreadsheet};
use axum::body::{Body, HttpBody};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use futures::StreamExt;

use crate::origin::{Origin, Refusal};
use crate::state::App;

const CALL: Limit = Limit { bytes: 1 << 20, time: Duration::from_secs(30) };
/// The largest spreadsheet, in Base64.
const FILE: Limit =
    Limit { bytes: Spreadsheet::MOST_BYTES / 3 * 4 + CALL.bytes, time: Duration::from_secs(300) };
/// How long a refused body is still read. A client that is sending when the connection closes sees a reset,
/// and not the reason.
const LINGER: Duration = Duration::from_secs(2);

struct Limit {
    bytes: usize,
    time: Duration,
}

pub(crate) async fn call(
    State(app): State<Arc<App>>,
    Extension(origin): Extension<Origin>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let (language, mut body) = (origin.language, Some(body));
    let answer = async { carry(app, read(&headers, &mut body, CALL).await?.0, origin).await }.await;
    linger(body);
    answer.map_or_else(|refusal| refusal.told(language), |answer| Json(answer).into_response())
}

/// A call that may carry a file. The caller is identified first, so that no large body is read from a stranger.
pub(crate) async fn call_with_file(
    State(app): State<Arc<App>>,
    Extension(origin): Extension<Origin>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let (language, mut body) = (origin.language, Some(body));
    let answer = async {
        let mut limit = FILE;
        if !app.options.served.set_up {
            let who = Call {
                id: "files".to_owned(),
                token: origin.token.clone(),
                language,
                request: Request::Session,
            };
            match app.host.call_from(&app.options.served, who).await {
                Answer::Session(session)
                    if session.may_change.iter().any(|it| it == "import.apply" || it == "attachment.add") => {
                }
                // This person may send no file. With the small limit the call can still reach the API, which
                // refuses it and journals that.
                Answer::Session(_) => limit = CALL,
                refused => return Ok(refused),
            }
        }
        let room = (limit.bytes > CALL.bytes).then(|| app.files.try_acquire());
        let _room = room.transpose().map_err(|_| Refusal::too_many("flood", 5))?;
        match read(&headers, &mut body, limit).await? {
            (call, bytes) if bytes <= CALL.bytes || call.request.carries_a_file() => {
                carry(Arc::clone(&app), call, origin).await
            }
            _ => Err(too_large()),
        }
    }
    .await;
    linger(body);
    answer.map_or_else(|refusal| refusal.told(language), |answer| Json(answer).into_response())
}

fn too_large() -> Refusal {
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, ErrorCode::InvalidInput, "large")
}

/// Reads a call, and returns it with its size in bytes. A body that is refused unread is left in `body`.
async fn read(headers: &HeaderMap, body: &mut Option<Body>, limit: Limit) -> Result<(Call, usize), Refusal> {
    let invalid = |status, sentence| Refusal::new(status, ErrorCode::InvalidInput, sentence);
    // A browser sends this content type to another origin only if that origin allows it by CORS, which this
    // server never does.
    if !headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"))
    {
        return Err(invalid(StatusCode::UNSUPPORTED_MEDIA_TYPE, "notJson"));
    }
    let body = body.take_if(|body| body.size_hint().lower() <= limit.bytes as u64).ok_or_else(too_large)?;
    let bytes = tokio::time::timeout(limit.time, axum::body::to_bytes(body, limit.bytes)).await;
    let bytes = bytes.map_err(|_| invalid(StatusCode::REQUEST_TIMEOUT, "slow").with(limit.time.as_secs()))?;
    let bytes = bytes.map_err(|_| too_large())?;
    let call = serde_json::from_slice(&bytes)
        .map_err(|error| invalid(StatusCode::BAD_REQUEST, "notCall").with(error))?;
    Ok((call, bytes.len()))
}

fn linger(unread: Option<Body>) {
    if let Some(body) = unread {
        let sent = body.into_data_stream().take_while(|chunk| std::future::ready(chunk.is_ok()));
        tokio::spawn(tokio::time::timeout(LINGER, sent.count()));
    }
}

async fn carry(app: Arc<App>, mut call: Call, origin: Origin) -> Result<Answer, Refusal> {
    let stopping = || Refusal::new(StatusCode::SERVICE_UNAVAILABLE, ErrorCode::Unreachable, "stopping");
    let room =
        Arc::clone(&origin.caller.calls).try_acquire_owned().map_err(|_| Refusal::too_many("flood", 1))?;
    call.token = origin.token.clone().or(call.token);
    if matches!(call.request, Request::Changes { .. }) {
        let (_following, token) = (app.metrics.following(), call.token.clone());
        let answer = app.stopping.run_until_cancelled(app.host.call_from(&app.options.served, call)).await;
        return answer.inspect(|answer| note(&app, token.as_deref(), answer)).ok_or_else(stopping);
    }
    let running = app.calls.token();
    if app.stopping.is_cancelled() {
        return Err(stopping());
    }
    // A client that hangs up must not leave a change half made, or a wrong passphrase uncounted.
    let seen_through = tokio::spawn(async move {
        let (_held, began, token) = ((room, running), Instant::now(), call.token.clone());
        let answer = if call.request.carries_a_secret() {
            try_secret(&app, call, &origin).await?
        } else {
            app.host.call_from(&app.options.served, call).await
        };
        app.metrics.called(began.elapsed(), &answer);
        note(&app, token.as_deref(), &answer);
        Ok(answer)
    });
    seen_through.await.map_err(|error| {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, ErrorCode::Internal, "failed").with(error)
    })?
}

/// Makes a call that carries a passphrase. Wrong ones count against the address, whichever account they were
/// for. Someone who is signed in has their own allowance, so that other people's mistakes cannot keep them
/// from signing or rejecting.
async fn try_secret(app: &App, call: Call, origin: &Origin) -> Result<Answer, Refusal> {
    let address = app.callers.at(origin.address);
    let at_the_door =
        matches!(call.request, Request::SignIn { .. } | Request::Recover { .. } | Request::Restore { .. });
    let caller = if at_the_door { &address } else { &origin.caller };
    let _turn = caller.passphrases.acquire().await;
    if let Some(seconds) = caller.wrong_passphrases.wait() {
        return Err(Refusal::too_many("guesses", seconds));
    }
    let answer = app.host.call_from(&app.options.served, call).await;
    if matches!(&answer, Answer::Error(error) if error.code == ErrorCode::AuthenticationFailed) {
        caller.wrong_passphrases.spend();
        // The address is charged too, or signing in again would bring a new allowance every time.
        if !Arc::ptr_eq(caller, &address) && address.wrong_passphrases.wait().is_none() {
            address.wrong_passphrases.spend();
        }
        tracing::warn!(address = %origin.address, "wrong passphrase");
    }
    Ok(answer)
}

/// Remembers a token that has worked, and forgets one that is signed out. Only these answers prove a token
/// good, since other calls may need none.
fn note(app: &App, token: Option<&str>, answer: &Answer) {
    match (answer, token) {
        (Answer::Session(session), _) => app.callers.remember(&session.token),
        (Answer::Changes(_) | Answer::Inbox(_) | Answer::Doorbell(_), Some(token)) => {
            app.callers.remember(token)
        }
        (Answer::Error(error), Some(token)) if error.code == ErrorCode::SignedOut => {
            app.callers.forget(token)
        }
        _ => {}
    }
}
