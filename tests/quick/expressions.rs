//! CEL as rules and mappings get it.

use aval_engine::Mapping;
use aval_protocol::Language;
use aval_test_support::{SHIPPED, act, edited_bundle, play_with, state};
use serde_json::{Value, json};

/// What the expression gives in a mapping: a value, `unknown`, or why it is refused. A null field of `args` is unreadable.
fn outcome(expression: &str) -> Value {
    let text = format!("['workPermit.get']\npath = '/{{id}}'\nfields.id = {}", json!(expression));
    let mapping = match Mapping::parse(&text, &SHIPPED) {
        Ok(mapping) if mapping.slips.is_empty() => mapping,
        Ok(Mapping { slips: problems, .. }) | Err(problems) => {
            return json!({ "refused": problems[0].message });
        }
    };
    let record = json!({
        "whole": 21, "decimal": 21.0, "part": 20.5, "zero": 0, "long": 9_007_199_254_740_993_i64, "months": 2,
        "at": "2026-09-10T23:30:00-03:00", "inner": { "b": 2, "a": 1 },
    });
    let endpoint = mapping.endpoint(&"workPermit.get".into()).unwrap();
    let value = mapping.page(endpoint, &json!({ "good": 1, "bad": null }), record).unwrap().body["id"].take();
    if value == json!({ "unreadable": true }) { json!("unknown") } else { value }
}

#[track_caller]
fn give(cases: Value) {
    let cases = cases.as_object().unwrap();
    let wrong = cases.iter().map(|(expression, wanted)| (expression, outcome(expression), wanted));
    let wrong: Vec<_> = wrong.filter(|(_, found, wanted)| found != *wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_number_behaves_the_same_however_its_source_wrote_it() {
    for number in ["it.whole", "it.decimal"] {
        let cases = [
            ("N / 2", json!(10.5)),
            ("N * 0.5", json!(10.5)),
            ("1 + N - it.part", json!(1.5)),
            ("N % 2", json!(1)),
            ("N / it.zero", json!("unknown")),
            ("string(N)", json!("21")),
            ("type(N) == double", json!(true)),
            ("'abc'.substring(N - 20)", json!("bc")),
            ("['a', 'b'][N - 20]", json!("b")),
            ("{N: 'yes'}[21]", json!("yes")),
            ("'%d'.format([N])", json!("21")),
            ("addMonths('2026-01-31', N)", json!("2027-10-31")),
        ];
        give(cases.into_iter().map(|(text, wanted)| (text.replace('N', number), wanted)).collect());
    }
    give(json!({
        "7 / 2": 3, "size('abcdefg') / 2": 3, "string(it.long)": "9007199254740993", "[it.part, 30, 1].sort()": [1, 20.5, 30],
        "[it.whole, 1].sortBy(n, n)": [1, 21],
        "addMonths('2026-01-31', it.part)": "unknown", "double('NaN')": "unknown",
        "timestamp(it.at) + minutes(1e13)": "unknown",
    }));
}

#[test]
fn the_parts_of_a_time_are_in_utc_unless_a_zone_is_named() {
    give(json!({
        "timestamp(it.at).getHours()": 2, "timestamp(it.at).getDate()": 11, "timestamp(it.at).getDayOfWeek()": 5,
        "timestamp(it.at).getHours('America/Manaus')": 22, "timestamp(it.at).getMinutes('+05:45')": 15,
        "timestamp(it.at).getDayOfYear('America/Sao_Paulo')": 252,
        "noonOn('2026-09-10', 'America/Sao_Paulo').getHours()": 15, "minutes(150).getHours()": 2,
    }));
}

#[test]
fn a_record_is_a_map_whose_unreadable_fields_stay_in_doubt() {
    give(json!({
        "'a' in it.inner": true, "'c' in it.inner": false, "size(it.inner)": 2, "it.inner.size()": 2,
        "type(it) == map": true, "it.inner.map(k, k)": ["a", "b"], "it.inner.all(k, it.inner[k] > 0)": true,
        "it.inner == {'a': 1, 'b': 2}": true, "{'a': 1, 'b': 2} != it.inner": false, "{'a': 1} == it.inner": false,
        "[{'a': 1, 'b': 2}] == [it.inner]": true, "{'a': 1, 'b': 2} in [it.inner]": true,
        "{'a-b': 1}.`a-b`": 1, "'bad' in args": "unknown", "'good' in args": true, "args.all(k, args[k] > 0)": "unknown",
        "args != {'good': 1, 'bad': 2}": "unknown", "args != {'good': 0, 'bad': 2}": true,
        "{'g': 1, 'c': 1, 'e': 1, 'a': 1, 'f': 1, 'b': 1, 'd': 1}.map(k, k).join()": "abcdefg",
    }));
}

#[test]
fn text_is_matched_against_a_pattern() {
    give(json!({
        "'EMP-104'.matches('^EMP-[0-9]+$')": true, "matches('EMP-x', '^EMP-[0-9]+$')": false,
        "'MANUTENÇÃO'.matches('(?i)ção')": true, "'a'.matches('(' + '')": "unknown", "it.whole.matches('2')": "unknown",
    }));
}

#[test]
fn a_call_that_can_never_work_is_refused() {
    for (expression, words) in [
        ("surely(it.at.begins('2'))", "no method `begins`"),
        ("it.at.known()", "no method `known`"),
        ("it.inner.all(true)", "no method `all` that takes 1 argument"),
        ("_size(it)", "no function `_size`"),
        ("it.at.startsWith()", "`startsWith` takes 1 argument, not 0"),
        ("it.at.substring(1, 2, 3)", "takes 1 or 2 arguments, not 3"),
        ("timestamp(it.at).getHours('Mars')", "no time zone `Mars`"),
        ("known()", "takes 1 argument"),
        ("size(it, it)", "takes 1 argument"),
        ("dayIn(timestamp(it.at))", "takes 2 arguments"),
        ("surely(it.at.matches('('))", "cannot use this pattern: unclosed group"),
    ] {
        let found = outcome(expression);
        assert!(found["refused"].as_str().is_some_and(|why| why.contains(words)), "{expression}: {found}");
    }
}

#[test]
fn in_a_stored_bundle_such_a_call_is_unknown_whatever_surrounds_it() {
    let helpers = "[helpers]\n'gone()' = \"employee.status.is('TERMINATED')\"\nleft = 'gone()'";
    for that in ["!surely(gone())", "maybe(gone())", "gone() || true", "!surely(left)", "!surely(known())"] {
        let bundle = edited_bundle(&[
            ("agents/employee.toml", "[helpers]", helpers),
            ("agents/employee.toml", "employee == null || employee.status == 'ACTIVE'", that),
        ]);
        let mut expect = state("BLOCKED");
        expect["findings"] = json!([{ "rule": "crew.active", "subject": "EMP-104", "verdict": "UNKNOWN" }]);
        play_with(Some(bundle.path()), Language::English, json!([act("check", "WP-1001", "ana", expect)]));
    }
}

#[test]
fn a_named_value_is_what_its_expression_is_and_a_helper_may_be_called_matches() {
    let helpers = "[helpers]\nkept = \"{'n': 7, 'span': minutes(5)}\"\n'matches(a)' = 'a'";
    let that = "kept.n / 2 == 3 && kept.span > minutes(4) && matches(subject.matches('^EMP'))";
    let bundle = edited_bundle(&[
        ("agents/employee.toml", "[helpers]", helpers),
        ("agents/employee.toml", "employee == null || employee.status == 'ACTIVE'", that),
    ]);
    let steps = json!([act("check", "WP-1001", "ana", state("WAITING_APPROVAL"))]);
    play_with(Some(bundle.path()), Language::English, steps);
}
