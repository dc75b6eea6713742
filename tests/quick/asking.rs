//! Requests in words, and the plans that answer questions.

use aval_protocol::Language;
use aval_test_support::{NOW, ask, edit, edited_bundle, fault, last, play, play_with, root, simulator, site};
use serde_json::{Value, json};

fn unclear(text: &str) -> Value {
    ask(text, json!({ "refused": "AMBIGUOUS" }))
}

#[test]
fn a_request_is_understood_by_the_first_tier_that_can() {
    for (text, understood, tier) in [
        ("workPermit.release WP-1001", "Can WP-1001 be released?", "TASK"),
        ("release wp-1001", "Can WP-1001 be released?", "DOMAIN"),
        ("release WP-1001/2-b.", "Can WP-1001/2-B be released?", "DOMAIN"),
        ("gasTest.search WP-1001", "Can WP-1001 be released?", "CAPABILITY"),
        ("Verifique se a PT WP-1001 pode ser liberada", "Can WP-1001 be released?", "CONCEPT"),
        (
            "is EMP-104's NR-35 valid?",
            "Is the NR-35 certificate of Sebastião Gonçalves valid on 10/09/2026?",
            "CONCEPT",
        ),
        (
            "A NR 33 SUPERVISOR do emp-101 esta valida amanha?",
            "Is the NR-33 supervisor certificate of João Conceição valid on 11/09/2026?",
            "CONCEPT",
        ),
        (
            "Quem está liberado para espaço confinado depois de amanhã?",
            "Who is cleared for confined space on 12/09/2026, as worker?",
            "CONCEPT",
        ),
        (
            "who may do electrical work on 2026-10-01?",
            "Who is cleared for electrical work on 01/10/2026, as worker?",
            "CONCEPT",
        ),
    ] {
        let request = last(json!([ask(text, json!({}))])).request;
        assert_eq!(
            (request.understood.as_str(), json!(request.found_by), request.text.as_deref()),
            (understood, json!(tier), Some(text))
        );
    }
}

#[test]
fn what_is_in_doubt_is_asked_about_and_starts_nothing() {
    let texts = [
        "",
        "hello",
        "release WP-1001 and WP-1002",
        "cancel the release of WP-1001",
        "don't release WP-1001",
        "não libere a WP-1001",
        "can EMP-104 be released on WP-1001",
        "is EMP-107's NR-10 SEP valid?",
        "who is cleared for height on Thursday?",
        "who is cleared for height next Friday?",
        "who is cleared for height on 5 Sep?",
        "who is cleared for height at night?",
        "who is cleared for height but not tomorrow?",
        "who can work at height, not as supervisor?",
        "who isn't not cleared for height?",
        "quem pode trabalhar em altura sem supervisor?",
        "Sebastião pode trabalhar em altura com supervisor?",
        "can I work at height?",
        "is everyone cleared for height?",
        "who was working yesterday?",
        "who is working tomorrow?",
        "who has NR-35 and ASO expired?",
        "quem tem só NR-33?",
        "isn't EMP-104's NR-35 valid?",
        "o NR-35 do Sebastião Pereira está válido?",
        "o NR-35 do Sebastião e da Inês está válido?",
        "is Sebastião's NR-12 valid?",
        "a PT está liberada?",
        "quais PTs foram canceladas?",
        "is EMP-104's NR-35 valid on 01/01/2020?",
        "is EMP-104's NR-35 valid on 12/31/2027?",
        "is EMP-104's NR-35 valid next month?",
        "a NR-35 de EMP-104 vale em 2028?",
        "quem pode ser supervisor?",
        "quem pode ser vigia em trabalho a quente?",
    ];
    play(
        texts.into_iter().flat_map(|text| [unclear(text), json!({ "do": "wait", "minutes": 10 })]).collect(),
    );
}

#[test]
fn a_conversation_is_one_persons_and_runs_out() {
    let answered = json!({ "state": "COMPLETED", "permitId": "EMP-104" });
    let other = json!({ "do": "ask", "text": "NR-35", "by": "bruno", "expect": { "refused": "AMBIGUOUS" } });
    let question = unclear("is EMP-104's training valid?");
    play(json!([question, other, { "do": "restart" }, ask("NR-35", answered), unclear("NR-35")]));
    play(json!([question, { "do": "wait", "minutes": 10 }, unclear("NR-35")]));
    // Only an answer takes a question up, and nothing of it is left afterwards.
    let tomorrow = unclear("is EMP-201's training valid tomorrow?");
    play(json!([tomorrow, unclear("is the NR-35 valid?"), ask("Inês", json!({ "permitId": "EMP-105" }))]));
    play(json!([tomorrow, unclear("hello"), unclear("NR-35")]));
    play(json!([
        unclear("pode ser liberada?"),
        ask("7731", json!({ "permitId": "7731", "reason": "NOT_FOUND" }))
    ]));
}

#[test]
fn agents_ask_each_other_consult_knowledge_and_remember() {
    let question = ask("is EMP-104's NR-35 valid?", json!({}));
    let report =
        play(json!([question, { "do": "restart" }, question, { "do": "wait", "minutes": 1440 }, question]));
    let view = |index: usize| report.steps[index].execution.as_ref().unwrap();
    let speakers = |index| {
        view(index)
            .notices
            .iter()
            .map(|notice| notice.agent_name.as_str())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(
        [0, 2, 4].map(speakers),
        [["Adviser", "Monitor"].into(), ["Adviser"].into(), ["Adviser", "Monitor"].into()]
    );
    assert!(
        view(0).notices.iter().any(
            |notice| notice.message == "The NR-35 certificate of Sebastião Gonçalves ends on 15/09/2026."
        )
    );

    let messages = json!(view(0).messages);
    let of = |kind: &str| {
        messages
            .as_array()
            .unwrap()
            .iter()
            .filter(|message| message["kind"] == kind)
            .cloned()
            .collect::<Vec<_>>()
    };
    assert_eq!(["REQUEST", "RESULT", "QUESTION", "RESPONSE"].map(|kind| of(kind).len()), [3, 3, 2, 2]);
    let (asked, response) = (&of("QUESTION")[0], &of("RESPONSE")[0]);
    assert_eq!(
        asked["trail"].as_array().unwrap().iter().map(|step| &step["state"]).collect::<Vec<_>>(),
        ["SENT", "DELIVERED", "ANSWERED"]
    );
    assert_eq!(
        (&response["causationId"], &response["correlationId"]),
        (&asked["messageId"], &asked["correlationId"])
    );
    assert_eq!(response["body"], json!({ "counts": true, "until": "2026-09-15" }));
    assert_eq!(
        json!(view(0).tasks.iter().map(|task| task.found_by).collect::<Vec<_>>()),
        json!([null, "TASK", "DOMAIN", "TASK"])
    );
    assert!(last(json!([ask("is EMP-105's NR-35 valid?", json!({}))])).notices.is_empty());
}

#[test]
fn knowledge_goes_by_scope_and_version() {
    let newer = "[[procedure]]\nid = \"v2\"\nscope = \"training\"\ntopic = \"NR-35\"\nversion = 2\nsays = \"procedure.renewFire\"\n";
    let advice = |edits: &[(&str, &str, &str)]| {
        let bundle = edited_bundle(&[&[("knowledge.toml", "", newer)], edits].concat());
        let view = play_with(
            Some(bundle.path()),
            Language::English,
            json!([ask("is EMP-104's NR-35 valid?", json!({}))]),
        )
        .steps
        .remove(0)
        .execution
        .unwrap();
        view.notices
            .into_iter()
            .find(|notice| notice.agent_name == "Adviser")
            .map(|notice| notice.message[..5].to_owned())
    };
    assert_eq!(advice(&[]).as_deref(), Some("Fire-"));
    assert_eq!(
        advice(&[("agents/adviser.toml", "'id': 'training',", "'id': 'training', 'version': 1,")]).as_deref(),
        Some("NR-35")
    );
    assert_eq!(advice(&[("agents/adviser.toml", "knowledgeScopes = [\"training\"]", "")]), None);
}

#[test]
fn who_is_cleared_is_judged_by_the_same_rules_as_a_permit() {
    let verdicts = |steps: Value| {
        let rows = last(steps).answer.unwrap().rows;
        rows.iter()
            .filter(|row| json!(row.verdict) != "FAIL")
            .map(|row| format!("{} {:?}", row.subject, row.verdict))
            .collect::<Vec<_>>()
    };
    let on = |day: &str| {
        ask(&format!("who is cleared for work at height on {day}?"), json!({ "state": "COMPLETED" }))
    };
    assert_eq!(verdicts(json!([on("15/09/2026")])), ["EMP-104 Pass", "EMP-105 Pass"]);
    assert_eq!(verdicts(json!([on("16/09/2026")])), ["EMP-105 Pass"]);
    assert_eq!(
        verdicts(json!([edit(json!({ "trainings": { "T-2": { "hours": null } } })), on("16/09/2026")])),
        ["EMP-105 Unknown"]
    );
    play(json!([
        fault("employee.search", "error", None),
        ask("who is cleared for height today", json!({ "state": "BLOCKED", "answer": null }))
    ]));
}

#[test]
fn the_fan_out_keeps_to_its_limits() {
    let model = site()["employees"]["EMP-106"].take();
    let hire = |count: usize| {
        edit(
            json!({ "employees": (0..count).map(|n| (format!("X/{n}"), model.clone())).collect::<serde_json::Map<_, _>>() }),
        )
    };
    let view = last(json!([
        hire(40),
        fault("exam.search", "error", Some(30)),
        ask("who is cleared for lifting today", json!({ "state": "COMPLETED" }))
    ]));
    assert_eq!((view.answer.unwrap().rows.len(), view.tasks.len()), (51, 103));
    let workers = &view.tasks[1..];
    let running_at = |at| workers.iter().filter(|task| task.started_at <= at && at < task.ended_at).count();
    assert_eq!(workers.iter().map(|task| running_at(task.started_at)).max(), Some(16));
    assert!(workers.iter().all(|task| task.resources.len() == 1));

    // More people than one execution may hold are judged all the same, outside the journal.
    let mut report = play(json!([hire(490), ask("who is cleared for height today", json!({}))]));
    let step = report.steps.pop().unwrap();
    let rows = step.looked_up.unwrap().answer.rows;
    let cleared: Vec<_> =
        rows.iter().filter(|it| json!(it.verdict) == "PASS").map(|it| &it.subject).collect();
    assert_eq!(
        (json!(cleared), rows.len(), step.execution.is_none()),
        (json!(["EMP-104", "EMP-105"]), 501, true)
    );
}

#[test]
fn namesakes_are_asked_about_and_told_apart_by_name_or_number() {
    let mut other = site()["employees"]["EMP-106"].take();
    other["name"] = json!("Sebastião Dias");
    let (hire, which) =
        (edit(json!({ "employees": { "EMP-900": other } })), unclear("o NR-35 do Sebastião vale?"));
    let about = |text, id| ask(text, json!({ "permitId": id }));
    play(json!([hire, which, about("Gonçalves", "EMP-104"), which, about("900", "EMP-900")]));
    play(json!([
        hire,
        about("NR-35 do Sebastião Dias", "EMP-900"),
        about("NR-35 do Sebastião (EMP-104)", "EMP-104")
    ]));
}

/// Each line has a request, what is understood, the verdict, and the rows that say yes. They are model-labelled.
#[test]
fn requests_as_people_type_them_are_understood_and_answered() {
    let text = std::fs::read_to_string(aval_test_support::fixture("wordings.tsv")).unwrap();
    let asked: Vec<_> = text.lines().map(|line| ask(line.split('\t').next().unwrap(), json!({}))).collect();
    let demo = std::fs::read_to_string(root().join("src-tauri/crates/register/demo/site.json")).unwrap();
    let scenario = json!({ "site": demo.parse::<Value>().unwrap(), "now": NOW, "steps": asked }).to_string();
    let report =
        simulator(None, Language::English).play("steps".as_ref(), &|_| Ok(scenario.clone())).unwrap();
    assert_eq!(report.steps.len(), asked.len());
    for (line, step) in text.lines().zip(report.steps) {
        if let Some(text) = line.strip_suffix("\tasks back") {
            assert_eq!(json!(step.refused), "AMBIGUOUS", "{text}");
            continue;
        }
        let view = step.looked_up.map_or(json!(step.execution), |found| json!(found));
        let rows =
            view["answer"]["rows"].as_array().into_iter().flatten().filter(|row| row["verdict"] == "PASS");
        let yes: Vec<_> = rows.map(|row| row["subject"].as_str().unwrap()).collect();
        let said = [&view["request"]["text"], &view["request"]["understood"], &view["answer"]["verdict"]];
        assert_eq!(
            format!("{}\t{}", said.map(|it| it.as_str().unwrap_or("-")).join("\t"), yes.join(" ")).trim_end(),
            line
        );
    }
}
