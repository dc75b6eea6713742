//! One trace for each execution, whichever process works on it: in the spans that are exported, and in the
//! `traceparent` that sources are sent.

use std::cell::Cell;

use aval_engine::{Execution, Hash};
use opentelemetry::trace::TraceContextExt;
use opentelemetry::{SpanId, TraceId};
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

use crate::keys;

thread_local! {
    static OPENING: Cell<Option<TraceId>> = const { Cell::new(None) };
}

pub(crate) fn of(execution: &Execution) -> TraceId {
    let hash = Hash::of(format!("{}/{}", execution.origin.tenant, execution.origin.id));
    TraceId::from_bytes(std::array::from_fn(|index| hash.0[index]))
}

/// Starts a span with no parent, in that trace. OpenTelemetry lets only its generator of ids choose one.
pub(crate) fn open(span: Span, trace: TraceId) -> Span {
    OPENING.set(Some(trace));
    span.context();
    OPENING.set(None);
    span
}

/// For the generator of ids: the trace of the span that this thread is starting.
pub fn trace_being_opened() -> Option<TraceId> {
    OPENING.get()
}

/// The header for a request, whose parent is the current span if spans are exported.
pub(crate) fn traceparent(trace: Option<TraceId>) -> Result<String, keys::KeyError> {
    let context = Span::current().context();
    let own = context.span().span_context().clone();
    if own.is_valid() {
        return Ok(format!("00-{}-{}-{:02x}", own.trace_id(), own.span_id(), own.trace_flags()));
    }
    let (fresh, span) = (TraceId::from_bytes(keys::random()?), SpanId::from_bytes(keys::random()?));
    Ok(format!("00-{}-{span}-01", trace.unwrap_or(fresh)))
}
