//! Who a request is from, and the server's own refusals.

use std::net::IpAddr;
use std::sync::Arc;

use aval_protocol::{ErrorCode, Language, Response as Answer};
use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::callers::Caller;

/// Who a request is from, as far as can be told before its body is read.
#[derive(Clone)]
pub(crate) struct Origin {
    pub address: IpAddr,
    pub token: Option<String>,
    pub language: Language,
    /// Whose allowance the request uses: its sign-in's, or else its address's.
    pub caller: Arc<Caller>,
}

/// The server's own refusal. Whatever the API answers has status 200.
pub(crate) struct Refusal {
    status: StatusCode,
    code: ErrorCode,
    sentence: &'static str,
    value: String,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, code: ErrorCode, sentence: &'static str) -> Self {
        Self { status, code, sentence, value: String::new() }
    }

    pub(crate) fn too_many(sentence: &'static str, seconds: u64) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, ErrorCode::TooManyRequests, sentence).with(seconds)
    }

    pub(crate) fn with(self, value: impl ToString) -> Self {
        Self { value: value.to_string(), ..self }
    }

    pub(crate) fn told(self, language: Language) -> Response {
        let error = aval_host::refusal(self.code, self.sentence, &self.value, language);
        let retry =
            (self.status == StatusCode::TOO_MANY_REQUESTS).then_some([(header::RETRY_AFTER, self.value)]);
        (self.status, retry, Json(Answer::Error(error))).into_response()
    }
}
