//! Logs, and the optional export of spans.

use std::io::IsTerminal;

use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::SpanExporter;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, filter};

/// Dropping it sends the spans that have not yet gone.
pub struct Telemetry(Option<SdkTracerProvider>);

impl Telemetry {
    /// Logs what `AVAL_LOG` says to standard error, and exports spans by OTLP over HTTP if
    /// `OTEL_EXPORTER_OTLP_ENDPOINT` is set. Call it once, outside any async runtime.
    pub fn start() -> Self {
        let wanted =
            std::env::var_os("OTEL_EXPORTER_OTLP_ENDPOINT").is_some_and(|endpoint| !endpoint.is_empty());
        let (exporter, fault) = match wanted.then(|| SpanExporter::builder().with_http().build()).transpose()
        {
            Ok(exporter) => (exporter, None),
            Err(fault) => (None, Some(fault)),
        };
        let resource = || Resource::builder().with_service_name("aval").build();
        let provider = exporter.map(|exporter| {
            SdkTracerProvider::builder().with_resource(resource()).with_batch_exporter(exporter).build()
        });
        let our_spans = filter::filter_fn(|meta| meta.is_span() && meta.target().starts_with("aval"));
        let spans = provider.as_ref().map(|provider| {
            tracing_opentelemetry::layer().with_tracer(provider.tracer("aval")).with_filter(our_spans)
        });
        let levels = EnvFilter::try_from_env("AVAL_LOG").unwrap_or_else(|_| EnvFilter::new("warn"));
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
