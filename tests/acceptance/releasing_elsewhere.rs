//! The ways in which a real permit system answers a release or a suspension.

use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::says;
use crate::support::remote::{Conduct, Remote, Seen, reply};

fn approved(aval: &Installation) -> Value {
    aval.by("ana", &["approve", &aval.check("WP-1004")]).lines().remove(0)
}

/// Answers 202 to the mutation, and carries it out only after that many reads of the permit.
fn defer(remote: &Remote, mutation: &'static str, reads: usize) {
    let mut left = None;
    remote.on("/permits/WP-1004", move |seen| {
        if seen.target.ends_with(mutation) {
            left = Some((seen.clone(), reads));
            return reply(StatusCode::ACCEPTED);
        }
        if let Some((_, reads @ 1..)) = left.as_mut().filter(|_| seen.target.ends_with("1004")) {
            *reads -= 1;
            return Conduct::Serve;
        }
        left.take_if(|(_, reads)| *reads == 0)
            .map_or(Conduct::Serve, |(earlier, _)| Conduct::ServeAfter(earlier))
    });
}

#[test]
fn a_release_follows_a_307_or_a_308_within_the_origin() {
    for status in [StatusCode::TEMPORARY_REDIRECT, StatusCode::PERMANENT_REDIRECT] {
        let (aval, remote) = Installation::connected();
        remote.on("/release", move |seen| match seen.target.ends_with("?v=2") {
            true => Conduct::Serve,
            false => reply((status, [("location", "?v=2")])),
        });
        assert_eq!((&approved(&aval)["state"], remote.site().releases), (&json!("COMPLETED"), 1));
        let told = |seen: Seen| {
            json!([seen.method, seen.body, seen.header("if-match"), seen.header("idempotency-key")])
        };
        let [first, second] = <[_; 2]>::try_from(remote.seen("/release")).unwrap().map(told);
        assert_eq!(first, second);
    }
}

#[test]
fn a_release_that_is_sent_elsewhere_fails_and_holds_nothing_up() {
    let ((aval, remote), elsewhere) = (Installation::connected(), Remote::start());
    for (status, location) in
        [(307, elsewhere.url.clone()), (308, elsewhere.url.clone()), (301, "/moved".to_owned())]
    {
        remote.on("/release", move |_| {
            reply((StatusCode::from_u16(status).unwrap(), [("location", location.clone())]))
        });
        let view = approved(&aval);
        assert_eq!([&view["state"], &view["reason"]], ["FAILED", "REFUSED"]);
        says(&view["summary"], &format!("HTTP {status}: a redirect"));
    }
    assert!(elsewhere.seen("").is_empty() && remote.seen("/moved").is_empty());
}

#[test]
fn what_is_accepted_for_later_is_read_back_until_it_shows() {
    let (aval, remote) = Installation::connected();
    defer(&remote, "/release", 3);
    assert_eq!((&approved(&aval)["state"], remote.seen("/release").len()), (&json!("COMPLETED"), 1));
    defer(&remote, "/suspend", 2);
    aval.by("ana", &["suspend", "WP-1004", "--reason", "Smoke"]).exited(0);
    assert_eq!(remote.seen("/suspend").len(), 1);
    aval.run(&["audit", "verify", "--deep"]).exited(0);
}

#[test]
fn one_that_never_shows_is_unverified_and_is_not_sent_again() {
    let (aval, remote) = Installation::connected();
    defer(&remote, "/release", 9);
    let view = approved(&aval);
    assert_eq!((&view["state"], remote.seen("/release").len()), (&json!("UNVERIFIED"), 1));
    let later = aval.by("ana", &["read-back", view["executionId"].as_str().unwrap()]);
    assert_eq!(later.exited(0)["state"], "COMPLETED");
}

#[test]
fn a_version_written_as_a_decimal_is_sent_as_the_whole_number_that_it_is() {
    let (aval, remote) = Installation::connected();
    remote.site().records["permits"]["WP-1004"]["version"] = json!(1.0);
    assert_eq!(approved(&aval)["state"], "COMPLETED");
    assert_eq!(remote.seen("/release")[0].header("if-match"), "\"1\"");
}
