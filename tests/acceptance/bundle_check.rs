//! `bundle check` names each problem's file and line, and no expression can run away.

use aval_protocol::Language;
use serde_json::{Value, json};

use crate::support::{Installation, act, edited_bundle, play_with, state};

const ACTIVE: &str = "employee == null || employee.status == 'ACTIVE'";

/// Each problem as its file, the text of its line, and its message.
fn problems(edits: &[(&str, &str, &str)]) -> Vec<String> {
    let bundle = edited_bundle(edits);
    let check = Installation::empty().run(&["bundle", "check", bundle.path().to_str().unwrap()]).exited(2);
    let placed = |problem: &Value| {
        let (file, line) = (problem["file"].as_str().unwrap(), problem["line"].as_u64());
        let text = std::fs::read_to_string(bundle.path().join(file)).unwrap();
        let line =
            text.lines().nth(line.unwrap_or_else(|| panic!("no line: {problem}")) as usize - 1).unwrap();
        format!("{file} | {line} | {}", problem["message"].as_str().unwrap())
    };
    check["problems"].as_array().unwrap().iter().map(placed).collect()
}

#[track_caller]
fn assert_named(problems: &[String], expected: &[[&str; 3]]) {
    for parts in expected {
        let fits =
            |problem: &String| problem.splitn(3, " | ").zip(parts).all(|(found, part)| found.contains(part));
        assert!(problems.iter().any(fits), "no {parts:?} in {problems:#?}");
    }
}

#[test]
fn every_problem_is_reported_at_once_on_its_own_line() {
    let found = problems(&[
        ("agents/employee.toml", "employee.status == 'ACTIVE'", "employee.salary > 0"),
        ("agents/employee.toml", "say('exam.unfit')", "say('exam.unheardOf')"),
        ("agents/training.toml", "\"training.search\"", "\"payroll.search\""),
        ("agents/reader.toml", "size(undeclared()) == 0", "size(undeclared() =="),
        ("plans/release.toml", "theCrew() + ['permits', 'areas',", "theCrew() + ['permits',"),
        ("plans/release.toml", "after = [\"employee\",", "after = [\"validator\","),
        ("policy/roles.cedar", "principal.roles.contains(\"admin\")", "principal.rank == 1"),
        ("messages/en.toml", "\"exam.none\" =", "\"exam.onlyEnglish\" = \"Only\"\n\"exam.none\" ="),
    ]);
    assert_named(
        &found,
        &[
            ["employee.toml", "employee.salary", "salary"],
            ["employee.toml", "exam.unheardOf", "exam.unheardOf"],
            ["training.toml", "payroll.search", "payroll.search"],
            ["reader.toml", "size(undeclared() ==", ""],
            ["release.toml", "'areas'", "widen"],
            ["release.toml", "", "cycle: validator → decision → validator"],
            ["roles.cedar", "principal.rank", "rank"],
            ["messages/", "", "exam.onlyEnglish"],
        ],
    );
}

#[test]
fn calls_that_cannot_work_and_cycles_of_delegation_are_neither_sound_nor_proposed() {
    let edits = [
        ("agents/employee.toml", ACTIVE, "!surely(employee.status.is('TERMINATED'))"),
        ("agents/adviser.toml", "timeoutSeconds", "delegatesTo = [\"agent.monitor\"]\ntimeoutSeconds"),
        ("agents/monitor.toml", "timeoutSeconds", "delegatesTo = [\"agent.enquirer\"]\ntimeoutSeconds"),
        ("agents/enquirer.toml", ", \"agent.monitor\"", ""),
        ("plans/training.toml", "task = \"renewal.watch\"", "task = \"advice\""),
    ];
    let path = "agent.adviser → agent.monitor → agent.enquirer → agent.adviser";
    let expected = [["employee.toml", ".is(", "no method `is`"], ["adviser.toml", "delegatesTo", path]];
    assert_named(&problems(&edits), &expected);
    let bundle = edited_bundle(&edits);
    let propose = ["bundle", "propose", bundle.path().to_str().unwrap(), "--reason", "New"];
    let refusal = Installation::demo().by("edu", &propose).failed(2, "INVALID_INPUT");
    assert!(refusal.contains("no method `is`") && refusal.contains(path), "{refusal}");

    let misspelt = problems(&[("agents/employee.toml", ACTIVE, "!('banned' in employee)")]);
    assert_named(&misspelt, &[["employee.toml", "banned", "not among the `fields`"]]);
}

#[test]
fn an_expression_too_deep_or_too_long_is_refused() {
    for (that, why) in [
        (format!("{}true{}", "(".repeat(900), ")".repeat(900)), "deep"),
        (format!("{}1 > 0", "1 + ".repeat(400)), "deep"),
        (format!("{}true", "!".repeat(100_000)), "at most 2000 bytes"),
    ] {
        assert_named(&problems(&[("agents/employee.toml", ACTIVE, &that)]), &[["employee.toml", &that, why]]);
    }
}

#[test]
fn an_expression_that_costs_too_much_is_stopped_and_blocks() {
    let ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    let loops = ('a'..='j').fold("true".to_owned(), |inner, name| format!("{ten}.all({name}, {inner})"));
    let doubling = ('a'..='m').rev().fold("true".to_owned(), |inner, name| {
        let before = char::from(name as u8 - 1).to_string().replace('`', "'x'");
        format!("[{}].all({name}, {inner})", [before.as_str(); 8].join(" + "))
    });
    for that in [format!("{loops} || true"), doubling] {
        let bundle = edited_bundle(&[("agents/employee.toml", ACTIVE, &that)]);
        let mut expect = state("BLOCKED");
        expect["findings"] = json!([{ "rule": "crew.active", "subject": "EMP-104", "verdict": "UNKNOWN" }]);
        play_with(Some(bundle.path()), Language::English, json!([act("check", "WP-1001", "ana", expect)]));
    }
}

#[test]
fn an_expression_near_the_limit_of_depth_runs_on_an_ordinary_thread() {
    let more = " + 1".repeat(9);
    let helpers = format!("[helpers]\n'a()' = '0{more}'\n'b()' = 'a(){more}'");
    let bundle = edited_bundle(&[
        ("agents/employee.toml", "[helpers]", &helpers),
        ("agents/employee.toml", ACTIVE, &format!("b(){more} == 27")),
    ]);
    play_with(
        Some(bundle.path()),
        Language::English,
        json!([act("check", "WP-1001", "ana", state("WAITING_APPROVAL"))]),
    );
}

#[test]
fn what_the_description_of_the_records_lacks_is_named_before_anyone_needs_it() {
    const RECORDS: &str = "records.schema.json";
    let gases = r#"
        "benzene": {"type": "number"},
        "toluene": {"type": "number", "x-gas": {"rule": "gas.toxic", "max": "gas.tolueneMax"}},
        "hydrogen": {"type": "number", "x-gas": {"rule": "gas.flammable", "under": "gas.lelUnder"}},
        "smell": {"type": "string", "x-units": "noses"},
        "ammonia": {"type": "string", "x-gas": {"rule": "gas.toxic", "max": "gas.coMax"}},
        "wind": {"enum": ["LOW"], "default": "GALE"},
        "next": {"type": "string", "format": "datetime"},
        "o2Cause":"#;
    let kinds = r#"
        "Licence": {"x-records": {}},
        "Note": {
          "required": ["text"],
          "x-record": {"name": "note", "plural": "notes", "of": "asset"},
          "properties": {"id": {"type": "string"}, "photo": {"type": "object"}}
        },
        "Authorship":"#;
    let found = problems(&[
        (RECORDS, "\"LIFTING\",", "\"LIFTING\", \"BLASTING\","),
        (RECORDS, "\"o2Cause\":", gases),
        (RECORDS, "\"Authorship\":", kinds),
        (RECORDS, "\"started\": {\"type\": \"boolean\"", "\"started\": {\"type\": \"string\""),
        (RECORDS, "\"alarmSince\":", "\"alarmFrom\":"),
        (RECORDS, "\"TERMINATED\"", "\"TERMINATED\", \"RETIRED\""),
        (RECORDS, "\"appliedBy\":", "\"lock\": {\"type\": \"string\"},\n\"appliedBy\":"),
        ("vocabulary.toml", "gasTested = [", "gasTested = [\"DIVING\", "),
        ("vocabulary.toml", "rule = \"training.height\"", "rule = \"training.ladder\""),
        ("vocabulary.toml", "\"paper.notIcp\"", "\"paper.lost\""),
    ]);
    assert_named(
        &found,
        &[
            [RECORDS, "BLASTING", "has no label: add \"BLASTING\" to [words] in messages/en.toml"],
            [RECORDS, "\"benzene\"", "a gas with no limit"],
            [RECORDS, "\"benzene\"", "has no label"],
            [RECORDS, "\"toluene\"", "no number `gas.tolueneMax`"],
            [RECORDS, "\"hydrogen\"", "not judged by the rule `gas.flammable`"],
            [RECORDS, "ammonia", "only for a number"],
            [RECORDS, "GALE", "a `default` that it cannot hold"],
            [RECORDS, "datetime", "a time is `date-time`"],
            [RECORDS, "Licence", "has `x-records`"],
            [RECORDS, "\"Note\"", "requires `text`"],
            [RECORDS, "\"smell\"", "`x-units`"],
            [RECORDS, "\"started\"", "Aval needs, and must hold yes or no"],
            [RECORDS, "\"Area\"", "`Area.alarmSince` is a field that Aval needs"],
            [RECORDS, "RETIRED", "must hold one of ACTIVE ON_LEAVE TERMINATED"],
            [RECORDS, "\"Note\"", "`notes`, which is taken"],
            [RECORDS, "\"Note\"", "`Note.assetId` is a field that Aval needs"],
            [RECORDS, "x-record", "needs `dated`"],
            [RECORDS, "\"photo\"", "no form can ask for"],
            [RECORDS, "\"lock\"", "is on no form"],
            ["vocabulary.toml", "DIVING", "not among the kinds of work"],
            ["vocabulary.toml", "training.ladder", "no agent's rule"],
            ["vocabulary.toml", "paper.lost", "has no label"],
        ],
    );
}

#[test]
fn a_fault_in_one_fields_schema_is_laid_to_that_field_alone() {
    let found = problems(&[("records.schema.json", "\"maximum\": 10000", "\"maximum\": \"many\"")]);
    let of_schema: Vec<_> =
        found.into_iter().filter(|problem| problem.starts_with("records.schema.json")).collect();
    assert_named(&of_schema, &[["", "\"many\"", "`Training.hours.maximum` is not JSON Schema"]]);
    assert_eq!(of_schema.len(), 1, "{of_schema:#?}");
}
