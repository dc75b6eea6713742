//! A part of a list is never taken for the whole, nor an old answer for a fresh one.

use axum::Json;
use axum::http::StatusCode;
use axum::response::AppendHeaders;
use serde_json::{Value, json};

use crate::connections::blocked_by;
use crate::support::Installation;
use crate::support::desk::says;
use crate::support::remote::{Conduct, Remote, Seen, reply};

const TESTS: &str = "/permits/WP-1002/gas-tests";

/// The tank's two good readings, and after them a third with this much H₂S.
fn readings(remote: &Remote, h2s: u32) -> Vec<Value> {
    let all = remote.site().records["gasTests"].clone();
    let reading = |(id, like): (&str, &str)| {
        let mut reading = all[like].clone();
        (reading["id"], reading["h2s"]) = (json!(id), json!(if id == like { 0 } else { h2s }));
        reading
    };
    [("G-1", "G-1"), ("G-2", "G-2"), ("G-9", "G-2")].map(reading).into()
}

fn page(status: u16, headers: &[(&'static str, &str)], items: &[Value]) -> Conduct {
    let headers: Vec<_> = headers.iter().map(|(name, value)| (*name, (*value).to_owned())).collect();
    let body = Json(json!({ "items": items, "next": null }));
    reply((StatusCode::from_u16(status).unwrap(), AppendHeaders(headers), body))
}

fn parameter(seen: &Seen, name: &str) -> Option<usize> {
    seen.target.split(['?', '&']).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
}

#[test]
fn a_link_to_the_next_page_is_followed_however_it_is_written() {
    let (aval, remote) = Installation::connected();
    let absolute = format!("<{}{TESTS}?p=2>; rel=\"next\"", remote.url);
    for (status, lines, h2s) in [
        (200, vec![absolute.as_str()], 50),
        (200, vec!["<?p=1>; rel=first; title=\"a, b; rel=next\", <?p=2>; REL=\"last Next\""], 50),
        (206, vec!["</help>; rel=help", "<gas-tests?p=2>;rel=next"], 50),
        (200, vec!["<?p=2>; rel=next"], 0),
    ] {
        let (all, lines) = (readings(&remote, h2s), lines.into_iter().map(str::to_owned).collect::<Vec<_>>());
        remote.on(TESTS, move |seen| match parameter(seen, "p") {
            Some(2) => page(200, &[("link", "<?p=1>; rel=prev")], &all[2..]),
            _ => {
                page(status, &lines.iter().map(|line| ("link", line.as_str())).collect::<Vec<_>>(), &all[..2])
            }
        });
        if h2s == 0 {
            aval.check("WP-1002");
        } else {
            says(blocked_by(&aval, "WP-1002", "gas.toxic"), "FAIL");
        }
    }
}

#[test]
fn a_part_with_no_way_to_the_rest_is_unknown() {
    let ((aval, remote), elsewhere) = (Installation::connected(), Remote::start());
    let away = format!("<{}{TESTS}>; rel=next", elsewhere.url);
    for (status, header, words) in [
        (206, ("vary", "range"), "only a part"),
        (206, ("content-range", "bytes 0-1/2"), "only a part"),
        (206, ("content-range", "items 0-1/3"), "2 of its 3 records"),
        (200, ("x-total-count", "3"), "2 of its 3 records"),
        (200, ("link", away.as_str()), "another origin"),
        (200, ("link", "?p=2; rel=next"), "Link header cannot be read"),
        (200, ("link", "<?p=2>; rel=next, <?p=3>; rel=next"), "more than one"),
        (200, ("x-total-count", "many"), "cannot be read"),
        (200, ("x-next-page", "2"), "more pages"),
        (200, ("content-range", "0-1/*"), "more pages"),
        (202, ("vary", "range"), "not ready"),
    ] {
        let (all, (name, value)) = (readings(&remote, 0), (header.0, header.1.to_owned()));
        remote.on(TESTS, move |_| page(status, &[(name, &value)], &all[..2]));
        let found = blocked_by(&aval, "WP-1002", "gas.toxic");
        assert!(found.starts_with("UNKNOWN") && found.contains(words), "{words}: {found}");
    }
    assert!(elsewhere.seen("").is_empty());

    let all = readings(&remote, 0);
    remote.on(TESTS, move |_| page(206, &[("content-range", "items 0-2/3")], &all));
    aval.check("WP-1002");
    let person = json!({ "id": "EMP-107", "status": "ACTIVE" });
    remote.on("/employees/EMP-107", move |seen| match seen.target.ends_with("107") {
        true => reply((StatusCode::PARTIAL_CONTENT, Json(person.clone()))),
        false => Conduct::Serve,
    });
    says(blocked_by(&aval, "WP-1004", "crew.active"), "only a part");
}

#[test]
fn no_content_is_an_empty_list_and_an_empty_cursor_is_the_last_page() {
    let (aval, remote) = Installation::connected();
    remote.on("/permits?", |_| reply(StatusCode::NO_CONTENT));
    aval.check("WP-1004");
    remote.on("/permits?", |_| reply(Json(json!({ "items": [], "next": "" }))));
    aval.check("WP-1004");
    remote.on("/employees/EMP-107", |_| reply(StatusCode::NO_CONTENT));
    says(blocked_by(&aval, "WP-1004", "crew.active"), "HTTP 204 is no answer");
}

fn map_tests(aval: &Installation, remote: &Remote, keys: &str) -> crate::support::Ran {
    let fields = "id permitId point at o2 lel h2s co testedBy detectorId bumpTestedOn".split(' ');
    let fields: String = fields.map(|name| format!("fields.{name} = 'it.{name}'\n")).collect();
    let mapping = format!("['gasTest.search']\npath = '/lab/{{id}}?size=1'\n{keys}\n{fields}");
    std::fs::write(aval.path("lab.toml"), mapping).unwrap();
    aval.by(
        "edu",
        &["connect", &remote.url, "--name", "Lab", "--mapping", aval.path("lab.toml").to_str().unwrap()],
    )
}

#[test]
fn a_mapping_pages_by_link_token_number_or_offset() {
    let (aval, lab) = (Installation::demo(), Remote::start());
    // One reading a page. The first is numbered `first`, and past the last comes `beyond`.
    let serve = |all: Vec<Value>, first: usize, beyond: &'static str| {
        lab.on("/lab", move |seen| {
            let all = if seen.target.contains("WP-1002") { &all[..] } else { &[] };
            let asked = parameter(seen, "n").map_or(0, |n| n.saturating_sub(first));
            let index = match beyond {
                "404" if asked > 0 && asked >= all.len() => return reply(StatusCode::NOT_FOUND),
                "last" => asked.min(all.len().saturating_sub(1)),
                _ => asked,
            };
            let next = (index + 1 < all.len()).then_some(index + 1 + first);
            let link = next.map(|next| format!("?n={next}"));
            let rows = Vec::from_iter(all.get(index));
            reply(Json(json!({ "rows": rows, "count": all.len(), "link": link, "token": next })))
        });
    };
    for (keys, first, beyond) in [
        ("next = 'reply.link'", 0, "empty"),
        ("next = 'has(reply.token) ? reply.token : null'\ncursor = 'n'", 0, "empty"),
        ("page = 'n'", 0, "empty"),
        ("page = 'n'", 1, "empty"),
        ("page = 'n'\ntotal = 'reply.count'", 1, "404"),
        ("page = 'n'\ntotal = 'reply.count'", 1, "last"),
        ("offset = 'n'", 0, "empty"),
    ] {
        map_tests(&aval, &lab, &format!("records = 'reply.rows'\n{keys}")).exited(0);
        for bad in [1, 2] {
            let mut all = readings(&lab, 50);
            all.swap(bad, 2);
            serve(all, first, beyond);
            assert!(blocked_by(&aval, "WP-1002", "gas.toxic").starts_with("FAIL"), "{keys} from {first}");
        }
        serve(readings(&lab, 0), first, beyond);
        aval.check("WP-1002");
    }
    for (keys, words) in
        [("page = 'm'", "the same page"), ("total = 'reply.count'", "1 of its 3"), ("page = 'n'", "404")]
    {
        map_tests(&aval, &lab, &format!("records = 'reply.rows'\n{keys}")).exited(0);
        serve(readings(&lab, 0), 1, "404");
        says(blocked_by(&aval, "WP-1002", "gas.toxic"), words);
    }
    for (keys, words) in [
        ("page = 'n'\noffset = 'm'", "one of"),
        ("page = 'n'\nrecords = 'reply.rows.filter(r, r.h2s > 0)'", "may not filter"),
        ("records = 'reply.rows.first()'", "no method"),
    ] {
        says(map_tests(&aval, &lab, keys).failed(2, "INVALID_INPUT"), words);
    }
}

#[test]
fn a_sign_of_more_that_the_mapping_does_not_follow_is_unknown() {
    let (aval, lab) = (Installation::demo(), Remote::start());
    let misspelt = "next = 'has(reply.nextPage) ? reply.nextPage : null'\ncursor = 'n'";
    let by_count = "next = 'reply.pages > 1 ? reply.nextPage : null'\ncursor = 'n'";
    for (keys, beside, words) in [
        ("", json!({ "meta": { "has_more": true } }), Some("`has_more` shows")),
        ("", json!({ "@odata.nextLink": "?n=2" }), Some("more pages")),
        ("", json!({ "last": false }), Some("more pages")),
        ("", json!({ "link": [{ "relation": "next" }] }), Some("more pages")),
        ("", json!({ "count": "3" }), Some("2 of its 3")),
        (misspelt, json!({ "next_page": 2 }), Some("`next_page` shows")),
        ("", json!({ "totalCount": 2, "next": null, "offset": 0 }), None),
        ("", json!({ "nextCursor": "always", "hasMore": false }), None),
        (by_count, json!({ "nextPage": 2, "pages": 1 }), None),
        ("next = 'null'", json!({ "total": 480, "done": false }), None),
    ] {
        map_tests(&aval, &lab, &format!("records = 'reply.rows'\n{keys}")).exited(0);
        let (mut body, none) = (beside, json!({ "rows": [], "pages": 1 }));
        body["rows"] = json!(readings(&lab, 0)[..2]);
        lab.on("/lab", move |seen| reply(Json(if seen.target.contains("WP-1002") { &body } else { &none })));
        match words {
            Some(words) => says(blocked_by(&aval, "WP-1002", "gas.toxic"), words),
            None => _ = aval.check("WP-1002"),
        }
    }
}

#[test]
fn a_list_that_moves_under_its_pages_is_unknown_and_a_next_that_is_an_address_is_followed() {
    let (aval, remote) = Installation::connected();
    for (last, words) in [(0, "on two of its pages"), (2, "FAIL")] {
        let (all, next) = (readings(&remote, 50), format!("{}{TESTS}?p=2", remote.url));
        remote.on(TESTS, move |seen| match (parameter(seen, "p"), seen.target.contains("cursor")) {
            (_, true) => page(200, &[], &[]),
            (Some(2), _) => page(200, &[("x-total-count", "3")], &all[last..=last]),
            _ => reply(Json(json!({ "items": all[..2], "next": next }))),
        });
        says(blocked_by(&aval, "WP-1002", "gas.toxic"), words);
    }
}

#[test]
fn an_age_that_cannot_be_read_is_too_old_and_of_a_list_the_first_counts() {
    let (aval, remote) = Installation::connected();
    let aged = |age: &'static str| {
        let all = readings(&remote, 0);
        remote.on(TESTS, move |_| page(200, &[("age", age)], &all));
    };
    for age in ["soon", "", "-1", "+1", "1.5", "2147483648", "99999999999999999999999", "600, 0"] {
        aged(age);
        says(blocked_by(&aval, "WP-1002", "trust.evidence"), "not recent enough");
    }
    for age in ["0", "005", "5, 600"] {
        aged(age);
        aval.check("WP-1002");
    }
    remote.on("/permits?", |_| reply((StatusCode::NO_CONTENT, [("age", "600")])));
    says(blocked_by(&aval, "WP-1004", "trust.evidence"), "not recent enough");
    // With no readings no gas rule applies to this permit, and so no finding cites the list.
    remote.on("/lab", |_| reply((StatusCode::NOT_FOUND, [("age", "600")])));
    map_tests(&aval, &remote, "noneOn404 = true").exited(0);
    says(blocked_by(&aval, "WP-1004", "trust.evidence"), "not recent enough");
}
