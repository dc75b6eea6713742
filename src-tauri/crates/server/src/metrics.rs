//! What Prometheus scrapes. It names sites, and no person or permit.

use std::time::Duration;

use aval_host::SiteHealth;
use aval_protocol::Response as Answer;
use axum::http::StatusCode;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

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

    /// In the OpenMetrics format.
    pub(crate) fn text(&self, sites: Vec<SiteHealth>) -> String {
        for site in sites {
            let label = [("site", site.tenant)];
            self.open.get_or_create(&label).set(site.open.into());
            self.releasing.get_or_create(&label).set(site.releasing.into());
            self.alerts.get_or_create(&label).set(site.unacknowledged_alerts as i64);
        }
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = encode(&mut text, &self.registry);
        text
    }

    pub(crate) fn following(&self) -> Following {
        self.followers.inc();
        Following(self.followers.clone())
    }
}
