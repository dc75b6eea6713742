//! What Prometheus scrapes. It names sites, and no person or permit.

use std::sync::Arc;
use std::time::Duration;

use aval_api::protocol::{ErrorCode, Response as Answer};
use axum::Extension;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use sha2::{Digest, Sha256};

use crate::Transport;
use crate::routes::{Origin, Refusal};
use crate::server::App;

type By<M> = Family<[(&'static str, String); 1], M>;

pub(crate) struct Metrics {
    registry: Registry,
    responses: By<Counter>,
    errors: By<Counter>,
    call_seconds: Histogram,
    followers: Gauge,
    open: By<Gauge>,
    releasing: By<Gauge>,
    alerts: By<Gauge>,
}

pub(crate) struct Following(Gauge);

impl Drop for Following {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let (responses, errors, followers, open, releasing, alerts) = Default::default();
        let (registry, call_seconds) =
            (Registry::with_prefix("aval"), Histogram::new(exponential_buckets(0.001, 4.0, 8)));
        let mut it = Self { registry, responses, errors, call_seconds, followers, open, releasing, alerts };
        it.registry.register("http_responses", "Responses, by status", it.responses.clone());
        it.registry.register(
            "call_errors",
            "Calls that the API refused or failed, by code",
            it.errors.clone(),
        );
        it.registry.register(
            "call_seconds",
            "How long calls took, other than waits for changes",
            it.call_seconds.clone(),
        );
        it.registry.register("followers", "Clients that are waiting for changes", it.followers.clone());
        it.registry.register("site_open", "1 if the site is open and watched", it.open.clone());
        it.registry.register(
            "site_releasing",
            "0 if the site's clock or store has stopped releases",
            it.releasing.clone(),
        );
        it.registry.register(
            "site_alerts",
            "The watch's alerts that nobody has acknowledged",
            it.alerts.clone(),
        );
        it
    }

    pub(crate) fn answered(&self, status: StatusCode) {
        self.responses.get_or_create(&[("status", status.as_str().to_owned())]).inc();
    }

    pub(crate) fn called(&self, took: Duration, answer: &Answer) {
        self.call_seconds.observe(took.as_secs_f64());
        if let Answer::Error(error) = answer {
            let code = serde_json::json!(error.code).as_str().unwrap_or_default().to_owned();
            self.errors.get_or_create(&[("code", code)]).inc();
        }
    }

    pub(crate) fn following(&self) -> Following {
        self.followers.inc();
        Following(self.followers.clone())
    }
}

pub(crate) async fn scrape(State(app): State<Arc<App>>, Extension(origin): Extension<Origin>) -> Response {
    let allowed = match &app.options.metrics_token {
        // Hashed, so that how long comparing takes says nothing of the token.
        Some(token) => origin.token.is_some_and(|given| Sha256::digest(given) == Sha256::digest(token)),
        None => matches!(app.options.transport, Transport::Loopback),
    };
    if !allowed {
        return Refusal::new(StatusCode::FORBIDDEN, ErrorCode::NotPermitted, "metrics").told(origin.language);
    }
    let (metrics, mut text) = (&app.metrics, String::new());
    for site in app.host.health(&app.options.served).await {
        let label = [("site", site.tenant)];
        metrics.open.get_or_create(&label).set(site.open.into());
        metrics.releasing.get_or_create(&label).set(site.releasing.into());
        metrics.alerts.get_or_create(&label).set(site.unacknowledged_alerts as i64);
    }
    // Writing to a string cannot fail.
    _ = encode(&mut text, &metrics.registry);
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
        .into_response()
}
