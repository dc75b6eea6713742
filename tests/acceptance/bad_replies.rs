//! Whatever a source sends, a bad reply is an unknown finding that names the source and the cause.

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use serde_json::json;

use crate::connections::blocked_by;
use crate::support::Installation;
use crate::support::remote::{Conduct, Remote, Seen, reply};

#[test]
fn a_bad_reply_is_unknown() {
    let ((aval, remote), elsewhere) = (Installation::connected(), Remote::start());
    let unknown = |cause: &str, conduct: Box<dyn FnMut(&Seen) -> Conduct + Send>| {
        remote.on("/trainings", conduct);
        let found = blocked_by(&aval, "WP-1004", "training.electrical");
        assert!(
            found.starts_with("UNKNOWN")
                && found.contains("from Plant")
                && found.contains(cause)
                && !found.contains("PRIVATE-"),
            "{cause}: {found}"
        );
    };
    let page = |items, next| reply(Json(json!({ "items": items, "next": next })));
    let chunks = |parts: Vec<Result<Vec<u8>, &'static str>>| {
        use futures::StreamExt;
        let paced = futures::stream::iter(parts).then(async |part| {
            tokio::task::yield_now().await;
            part
        });
        reply(Body::from_stream(paced))
    };
    unknown("not JSON", Box::new(|_| reply("<html>PRIVATE-PAGE")));
    unknown("not JSON", Box::new(|_| reply(&b"{\"items\": [], \"next\": null, \"x\": \"\xe7\"}"[..])));
    unknown("cut short", Box::new(|_| reply("{\"items\": [")));
    unknown(
        "cut short",
        Box::new(move |_| chunks(vec![Ok(br#"{"items": [], "next": null}"#.to_vec()), Err("gone")])),
    );
    unknown("over 8 MiB", Box::new(|_| reply(vec![b' '; (8 << 20) + 1])));
    unknown("over 8 MiB", Box::new(move |_| chunks(vec![Ok(vec![b' '; 1 << 20]); 9])));
    unknown("nests too deep", Box::new(|_| reply("[".repeat(100_000))));
    unknown("not a page", Box::new(|_| reply(Json(json!({ "items": [] })))));
    unknown(
        "in a loop",
        Box::new(move |seen| page(json!([]), json!(if seen.target.ends_with("=a") { "b" } else { "a" }))),
    );
    unknown("over 1000 pages", Box::new(move |seen| page(json!([]), json!(seen.header("traceparent")))));
    unknown(
        "another person",
        Box::new(move |_| page(json!([{ "id": "T", "employeeId": "EMP-104" }]), json!(null))),
    );
    unknown("HTTP 404", Box::new(|_| reply(StatusCode::NOT_FOUND)));
    unknown(
        "HTTP 403: Scope missing",
        Box::new(|_| {
            reply((
                StatusCode::FORBIDDEN,
                Json(json!({ "title": "Scope missing", "detail": "PRIVATE-DETAIL" })),
            ))
        }),
    );
    unknown("much later", Box::new(|_| reply((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]))));
    unknown("without end", Box::new(|seen| reply((StatusCode::FOUND, [("location", seen.target.clone())]))));
    let other_origin = elsewhere.url.clone();
    unknown(
        "redirect",
        Box::new(move |seen| {
            reply((StatusCode::TEMPORARY_REDIRECT, [("location", other_origin.clone() + &seen.target)]))
        }),
    );
    assert!(elsewhere.seen("").is_empty());
}

#[test]
fn a_404_means_none_only_for_a_person_or_a_permit() {
    let (aval, remote) = Installation::connected();
    remote.site().records["employees"].as_object_mut().unwrap().remove("EMP-107");
    assert!(blocked_by(&aval, "WP-1004", "crew.active").starts_with("FAIL"));
    remote.on("/permits/WP-1004", |_| reply(Json(json!({ "id": "WP-1005", "status": "REQUESTED" }))));
    assert!(blocked_by(&aval, "WP-1004", "permit.status").contains("another person or permit"));
}

#[test]
fn passing_faults_and_redirects_within_the_origin_are_ridden_out() {
    let (aval, remote) = Installation::connected();
    let mut conducts = vec![
        Conduct::Delay(std::time::Duration::from_millis(300)),
        reply((StatusCode::MOVED_PERMANENTLY, [("location", "?moved")])),
        reply(StatusCode::BAD_GATEWAY),
        reply((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")])),
    ];
    remote.on("/trainings", move |_| conducts.pop().unwrap_or(Conduct::Serve));
    aval.check("WP-1006");
    assert_eq!(remote.seen("/trainings").len(), 4);
}

#[test]
fn a_source_that_is_not_there() {
    let (aval, remote) = Installation::connected();
    aval.by("edu", &["connect", &remote.url.replace("http:", "https:"), "--name", "Plant"]).exited(0);
    assert!(blocked_by(&aval, "WP-1004", "permit.status").contains("from Plant: it is unavailable"));
    assert!(aval.by("ana", &["inbox"]).stderr.contains("could not be read"));
}
