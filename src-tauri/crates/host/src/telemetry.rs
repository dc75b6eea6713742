//! Logs, and the optional export of spans.

use std::io::IsTerminal;

use opentelemetry::trace::TracerProvider;
use opentelemetry::{Key, SpanId, TraceId};
use opentelemetry_otlp::SpanExporter;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::resource::{EnvResourceDetector, ResourceDetector};
use opentelemetry_sdk::trace::{IdGenerator, RandomIdGenerator, SdkTracerProvider};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, filter};

/// An untrusted certificate is reported in Aval's own words.
const USUAL_LEVELS: &str = "warn,rustls_platform_verifier=off";

/// Dropping it sends the spans that have not yet gone.
pub struct Telemetry(Option<SdkTracerProvider>);

#[derive(Debug)]
struct ExecutionTraces;

impl IdGenerator for ExecutionTraces {
    fn new_trace_id(&self) -> TraceId {
        aval_runtime::trace_being_opened().unwrap_or_else(|| RandomIdGenerator::default().new_trace_id())
    }

    fn new_span_id(&self) -> SpanId {
        RandomIdGenerator::default().new_span_id()
    }
}

/// To OpenTelemetry, an empty variable is one that is not set.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn resource() -> Resource {
    let among_attributes =
        || Some(EnvResourceDetector::new().detect().get(&Key::new("service.name"))?.to_string());
    let name = variable("OTEL_SERVICE_NAME").or_else(among_attributes);
    Resource::builder().with_service_name(name.unwrap_or("aval".to_owned())).build()
}

impl Telemetry {
    /// Logs what `AVAL_LOG` says to standard error, and exports spans by OTLP over HTTP if the standard `OTEL_*`
    /// variables name an endpoint. Call it once, outside any async runtime.
    pub fn start() -> Self {
        let says = |name, word: &str| variable(name).is_some_and(|value| value.eq_ignore_ascii_case(word));
        let endpoint =
            variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT").or(variable("OTEL_EXPORTER_OTLP_ENDPOINT"));
        let wanted =
            endpoint.is_some() && !says("OTEL_SDK_DISABLED", "true") && !says("OTEL_TRACES_EXPORTER", "none");
        let (exporter, fault) = match wanted.then(|| SpanExporter::builder().with_http().build()).transpose()
        {
            Ok(exporter) => (exporter, None),
            Err(fault) => (None, Some(fault)),
        };
        let provider = exporter.map(|exporter| {
            SdkTracerProvider::builder()
                .with_resource(resource())
                .with_id_generator(ExecutionTraces)
                .with_batch_exporter(exporter)
                .build()
        });
        let our_spans = filter::filter_fn(|meta| meta.is_span() && meta.target().starts_with("aval"));
        let spans = provider.as_ref().map(|provider| {
            tracing_opentelemetry::layer().with_tracer(provider.tracer("aval")).with_filter(our_spans)
        });
        let levels = EnvFilter::try_from_env("AVAL_LOG").unwrap_or_else(|_| EnvFilter::new(USUAL_LEVELS));
        tracing_subscriber::registry()
            .with(
                tracing_subscriber::fmt::layer()
                    .with_writer(std::io::stderr)
                    .with_ansi(std::io::stderr().is_terminal())
                    .with_filter(levels),
            )
            .with(spans)
            .init();
        fault.into_iter().for_each(|fault| tracing::warn!(%fault, "spans will not be exported"));
        Self(provider)
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(Err(fault)) = self.0.take().map(|provider| provider.shutdown()) {
            tracing::warn!(%fault, "some spans were not exported");
        }
    }
}
