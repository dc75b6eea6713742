//! Health data reaches only whoever opens it, and each time is journaled.

use std::fs;

use serde_json::{Value, json};

use crate::support::decrypting::without_a_key;
use crate::support::desk::{Desk, says};
use crate::support::{Installation, Ran, edited_bundle, files};

const TELLING: [&str; 4] = ["unfit", "sick", "return exam", "exam.return"];

#[track_caller]
fn tells_nothing(text: &str, days: &[String]) {
    let found = TELLING
        .iter()
        .copied()
        .chain(days.iter().map(String::as_str))
        .find(|it| text.to_lowercase().contains(it));
    assert_eq!(found, None, "{text}");
}

fn exported(aval: &Installation, user: &str, name: &str, args: &[&str]) -> String {
    let file = aval.path(name).display().to_string();
    let args = Vec::from_iter(args.iter().map(|it| if *it == "FILE" { &file } else { *it }));
    aval.by(user, &args).exited(0);
    if name.ends_with(".pdf") {
        return Ran::of(aval.program("pdftotext").args([&file, "-"])).stdout;
    }
    fs::read_to_string(file).unwrap()
}

#[tokio::test]
async fn no_file_that_aval_writes_holds_a_name_or_a_result() {
    let aval = Installation::demo();
    let desk = Desk::of(&aval, "ana").await;
    desk.import("employees", "Chapa;Nome;CPF\n900;Zuleica Planted;529.982.247-25", json!({})).await;
    desk.import(
        "exams",
        &format!("Chapa;Data ASO;Parecer\n900;{};Inapto", crate::support::health::day(1)),
        json!({}),
    )
    .await;
    aval.edit_person("EMP-107", &json!({ "name": "Lúcia Planted" }));
    aval.examine("EMP-107", 0, "UNFIT");
    assert_eq!(desk.check("WP-1004").await["state"], "BLOCKED");
    aval.by("ana", &["ask", "Is Zuleica Planted cleared?"]);
    let backup = aval.path("backup").display().to_string();
    for args in [&["backup"][..], &["backup", &backup], &["restore", &backup]] {
        aval.by("edu", args).exited(0);
    }
    aval.by("ana", &["check", "WP-1004"]).exited(1);

    // The server still runs, so its log is there too.
    let all = Vec::from_iter(files(aval.0.path()));
    for kind in ["-wal", ".avalbackup", "replaced-"] {
        assert!(
            all.iter().any(|it| it.to_string_lossy().contains(kind) && it.metadata().unwrap().len() > 0),
            "{kind}"
        );
    }
    for file in all {
        let text = without_a_key(&file).to_uppercase();
        for secret in ["PLANTED", "UNFIT", "52998224725", "RIBEIRO", "EMP-107"] {
            assert!(!text.contains(secret), "{secret} in {file:?}");
        }
    }
    assert!(crate::support::decrypting::contents(aval.store()).contains("Zuleica Planted"));
}

#[tokio::test]
async fn lists_say_no_more_than_not_cleared() {
    let aval = Installation::demo();
    let desk = Desk::of(&aval, "ana").await;
    desk.release("WP-1006").await;
    let waiting = desk.check("WP-1001").await;
    let days = aval.send_on_sick_leave("EMP-104");
    aval.examine("EMP-107", 0, "UNFIT");
    aval.examine("EMP-106", 0, "UNFIT");
    let opened = desk.check("WP-1004").await;

    let lists = [
        aval.by("ana", &["inbox"]).stdout,
        aval.by("ana", &["board", "--precheck"]).stdout,
        aval.by("ana", &["people"]).stdout,
        aval.by("ana", &["ask", "Who is cleared for height today?"]).lines()[0]["answer"].to_string(),
        desk.show(&waiting).await["now"].to_string(),
        desk.ask(json!({ "type": "tryPermit", "permit": desk.permit("WP-1001").await })).await.to_string(),
        exported(&aval, "ana", "people.csv", &["people", "--out", "FILE"]),
    ];
    for list in lists {
        says(&list, "Not cleared");
        tells_nothing(&list, &days);
    }
    for other in [
        desk.inbox().await.to_string(),
        desk.timeline("WP-1006").await,
        exported(&aval, "ana", "board.csv", &["board", "--out", "FILE"]),
    ] {
        tells_nothing(&other, &days);
    }
    assert!(
        opened["findings"][0]["health"] == true
            && opened["findings"][0]["message"].to_string().contains("unfit")
    );
    says(desk.ask(json!({ "type": "person", "id": "EMP-104" })).await, &days[0]);
}

#[test]
fn a_pack_or_a_report_holds_only_the_health_that_was_asked_for() {
    let aval = Installation::demo();
    let days = aval.send_on_sick_leave("EMP-104");
    aval.examine("EMP-105", 0, "UNFIT");
    let id = aval.by("ana", &["check", "WP-1001"]).exited(1)["executionId"].take();
    let (id, has_days) = (id.as_str().unwrap(), |text: &str| days.iter().any(|day| text.contains(day)));
    let pack = |more: &[&str]| {
        let text = exported(&aval, "dora", "pack", &[&["audit", "export", "FILE"], more].concat());
        aval.run(&["audit", "verify", aval.path("pack").to_str().unwrap()]).exited(0);
        (has_days(&text), text.contains("\\\"result\\\":\\\"UNFIT"))
    };
    assert_eq!(pack(&["--health"]), (true, true));
    assert_eq!(pack(&[]), (false, false));
    let text = std::fs::read_to_string(aval.path("pack")).unwrap();
    assert!(text.contains("exams/EMP-104/") && !text.contains("ASO-104"), "an exam's id can hold its date");
    assert_eq!(pack(&["--health", "--person", "EMP-104"]), (true, false));
    assert_eq!(pack(&["--health", "--person", "emp-105", id]), (false, true));
    let beside = aval.path(&format!("pack.{id}.pdf"));
    assert!(!has_days(&Ran::of(aval.program("pdftotext").args([beside.to_str().unwrap(), "-"])).stdout));
    for (more, holds) in [(&["--health"][..], true), (&[], false)] {
        assert_eq!(
            has_days(&exported(
                &aval,
                "dora",
                "report.pdf",
                &[&["audit", "report", id, "FILE"], more].concat()
            )),
            holds
        );
    }

    let held = aval.by("ana", &["person", "export", "emp-104"]).exited(0);
    assert!(
        has_days(&held["records"].to_string()) && !held.to_string().to_lowercase().contains("unfit"),
        "{held}"
    );
    assert_eq!(
        json!([held["permits"][0]["id"], held["permits"][0]["roles"], held["checks"][0]["execution"]]),
        json!(["WP-1001", ["WORKER"], id])
    );
    says(&held["checks"][0]["findings"], "A return exam is needed");
    says(&held["healthShown"], "Dora Queiroz");
    aval.by("edu", &["person", "export", "EMP-104"]).failed(1, "NOT_PERMITTED");
    aval.by("ana", &["person", "export", "EMP-999"]).failed(1, "NOT_FOUND");
}

#[test]
fn rules_tell_a_developer_nothing_of_anyones_health() {
    // Two sites that differ only in the length of one absence, too short to call for an exam.
    let sites = [3, 9].map(|days| {
        let (aval, day) = (Installation::demo(), crate::support::health::day);
        aval.edit_person(
            "EMP-107",
            &json!({ "absences": [{ "from": day(20 + days), "to": day(20), "sick": true }] }),
        );
        aval.check("WP-1004");
        aval
    });
    let (active, probe) =
        ("employee == null || employee.status == 'ACTIVE'", "employee.absences.all(a, daysAway(a) < 6)");
    let probing = edited_bundle(&[("agents/employee.toml", active, probe)]);
    let disguised = edited_bundle(&[(
        "agents/employee.toml",
        active,
        "surely(employee.absences.all(a, daysAway(a) < 6))",
    )]);
    for bundle in [&probing, &disguised] {
        let folder = bundle.path().to_str().unwrap();
        let outcome = |aval: &Installation, user| {
            let row = aval.by(user, &["compare", "--bundle", folder]).exited(0);
            json!([row["change"], row["keptRules"], row["missing"], row["after"]])
        };
        assert_eq!(sites.each_ref().map(|it| outcome(it, "dora")[0].take()), ["NONE", "NOW_BLOCKED"]);
        assert_eq!(outcome(&sites[0], "edu"), outcome(&sites[1], "edu"));
    }
    let folder = probing.path().to_str().unwrap();
    let printed = Ran::of(&mut sites[1].for_a_person(&["compare", "--bundle", folder, "--as", "edu"])).stdout;
    says(&printed, "keep their recorded verdicts: crew.active, exam.");
    says(&printed, "Decisions that would change: 0 of 1");

    let evaluated = |aval: &Installation| {
        let hash =
            aval.by("edu", &["bundle", "propose", folder, "--reason", "A probe"]).exited(0)["hash"].take();
        aval.by("edu", &["bundle", "evaluate", hash.as_str().unwrap()]).lines()[0]["evaluation"]["past"]
            .take()
    };
    let [one, other]: [Value; 2] = sites.each_ref().map(evaluated);
    assert!(one == other && one["compared"] == 1 && one["keptRules"][0] == "crew.active", "{one} {other}");
}

#[tokio::test]
async fn each_showing_and_export_is_in_the_activity() {
    let aval = Installation::demo();
    let (desk, id) = (Desk::of(&aval, "bruno").await, &aval.check("WP-1004"));
    let shown = |user| {
        aval.by(user, &["activity", "--health"])
            .lines()
            .iter()
            .rev()
            .map(|it| it["message"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    for list in [&["inbox"][..], &["board", "--precheck"], &["people"], &["search"], &["timeline", "WP-1004"]]
    {
        assert_eq!(aval.by("dora", list).status, 0);
    }
    exported(&aval, "dora", "pack", &["audit", "export", "FILE"]);
    // A screen that reads again is still one showing.
    for _ in 0..3 {
        desk.ask(json!({ "type": "person", "id": "EMP-104" })).await;
    }
    aval.by("dora", &["replay", id]).exited(0);
    exported(&aval, "dora", "pack", &["audit", "export", "FILE", "--health"]);
    exported(&aval, "dora", "report.pdf", &["audit", "report", id, "FILE", "--health"]);
    exported(&aval, "carla", "person", &["person", "export", "EMP-105", "--out", "FILE"]);
    let expected = [
        format!("Ana Ribeiro was shown health data in the check {id}. Whose: EMP-107."),
        "Bruno Tavares opened the records of EMP-104, with their health data.".to_owned(),
        format!("Dora Queiroz was shown health data in a replay of {id}. Whose: EMP-107."),
        "Dora Queiroz exported an audit pack with health data.".to_owned(),
        format!("Dora Queiroz exported a report of {id} with health data."),
        "Carla Menezes exported all that is held on EMP-105, with their health data.".to_owned(),
    ];
    assert_eq!(shown("dora"), expected);
    assert!(!shown("edu").concat().contains("EMP-107"));
    aval.run(&["audit", "verify"]).exited(0);
}

#[test]
fn a_developer_sees_a_loosened_rule_clear_someone_unless_their_absence_was_the_cause() {
    let (aval, day) = (Installation::demo(), crate::support::health::day);
    aval.edit_person("EMP-104", &json!({ "absences": [{ "from": day(300), "to": day(30), "sick": false }] }));
    for permit in ["WP-1007", "WP-1001"] {
        assert_eq!(aval.by("ana", &["check", permit]).exited(1)["findings"][0]["rule"], "training.height");
    }
    let longer = edited_bundle(&[
        ("helpers.toml", "c.completedOn, course.months", "c.completedOn, 36"),
        ("agents/validator.toml", "c.completedOn, s.months", "c.completedOn, 36"),
        ("helpers.toml", "has(c.validUntil)", "false"),
        ("agents/validator.toml", "has(c.validUntil)", "false"),
    ]);
    for user in ["dora", "edu"] {
        let change = |permit| {
            let folder = longer.path().to_str().unwrap();
            aval.by(user, &["compare", "--bundle", folder, "--permit", permit]).exited(0)["change"].take()
        };
        assert_eq!(["WP-1007", "WP-1001"].map(change), ["NOW_READY", "NONE"], "{user}");
    }
}

#[test]
fn a_search_by_a_rule_that_reads_health_is_a_showing() {
    let aval = Installation::demo();
    for rule in ["training.height", "EXAM.return"] {
        aval.by("dora", &["search", "--rule", rule, "--person", "EMP-107"]);
    }
    let shown = aval.by("dora", &["activity", "--health"]).exited(0);
    says(shown, "searched for those who failed EXAM.return, which reads health data. Whose: EMP-107");
}

#[test]
fn a_check_on_the_command_line_says_why_only_once_it_is_opened() {
    let aval = Installation::demo();
    let days = aval.send_on_sick_leave("EMP-104");
    aval.examine("EMP-105", 0, "UNFIT");
    let printed = |args: &[&str]| Ran::of(&mut aval.for_a_person(&[args, &["--as", "ana"]].concat())).stdout;
    let [checked, rehearsed] = ["check", "rehearse"].map(|how| printed(&[how, "WP-1001"]));
    for text in [&checked, &rehearsed] {
        assert_eq!(text.matches("Not cleared.").count(), 2, "{text}");
        tells_nothing(text, &days);
    }
    says(printed(&["check", "WP-1001", "--lang", "pt-BR"]), "Não liberado.");
    let (_, hint) = checked.split_once("Why: aval ").unwrap();
    says(printed(&Vec::from_iter(hint.split(' ').take(2))), "says unfit");
}

#[test]
fn an_account_that_an_administrator_alone_vouches_for_is_shown_no_health_data() {
    let aval = Installation::demo();
    let days = aval.send_on_sick_leave("EMP-104");
    aval.examine("EMP-105", 0, "UNFIT");
    let [sheet, file] = ["sheet.csv", "file"].map(|name| aval.path(name).display().to_string());
    let [from, to] = [5, 4].map(crate::support::health::day);
    fs::write(
        &sheet,
        format!("Chapa;Situação;Início do afastamento;Fim do afastamento\nEMP-104;Ativo;{from};{to}"),
    )
    .unwrap();
    let admin = |args: &[&str]| aval.by("edu", &[&["user"], args].concat()).exited(0);
    let add = |user, roles, more: &[&str]| {
        admin(&[&["add", user, "--name", user, "--roles", roles], more].concat())
    };
    assert_eq!(add("ola", "officer,auditor,developer", &[])["unconfirmed"], true);

    let checked = aval.by("ola", &["check", "WP-1001"]).exited(1);
    let id = checked["executionId"].as_str().unwrap();
    let asked = aval.by("ola", &["ask", "Who is cleared for height today?"]).exited(1);
    let imported = aval.by("ola", &["import", "employees", &sheet, "--dry-run"]).exited(0);
    assert_eq!(json!([asked["answer"]["verdict"], imported["updated"]]), json!(["FAIL", 1]));
    for shown in [&checked, &asked, &imported] {
        says(shown, "until an approver confirms your account");
        tells_nothing(&shown.to_string().replace("absences.sick", ""), &days);
    }
    tells_nothing(
        &aval.by("ola", &["ask", "Is EMP-104's NR-35 valid?"]).stdout.replace("absences.sick", ""),
        &days,
    );
    let bundle = edited_bundle(&[]);
    for args in [
        &["person", "export", "EMP-105"][..],
        &["replay", id],
        &["sandbox", "--execution", id, "--out", &file],
        &["search", "--rule", "exam.return"],
        &["rehearse", "WP-1001"],
        &["compare", "--bundle", bundle.path().to_str().unwrap()],
        &["audit", "export", &file, "--health"],
        &["audit", "report", id, &file, "--health"],
    ] {
        says(aval.by("ola", args).failed(1, "NOT_PERMITTED"), "an approver confirms");
    }
    assert!(!aval.path("file").exists());
    // What an import would change can tell what is on file.
    says(aval.by("dora", &["activity", "--health", "--of", "ola"]).exited(0), "an import");
    for (user, is_told) in [("bruno", true), ("ola", true), ("edu", true), ("dora", false)] {
        assert_eq!(aval.by(user, &["inbox"]).stderr.contains("account of ola"), is_told, "{user}");
    }

    let is_shown = |user| aval.by(user, &["person", "export", "EMP-105"]).stdout.contains("UNFIT");
    aval.by("edu", &["user", "confirm", "ola"]).failed(1, "NOT_PERMITTED");
    aval.by("bruno", &["user", "confirm", "ola"]).exited(0);
    add("ivo", "auditor", &["--with", "bruno"]);
    assert_eq!(["ola", "ivo", "dora"].map(is_shown), [true; 3]);
    // The passphrase can be set while the account reads nothing.
    add("uma", "developer", &[]);
    for args in [
        &["roles", "uma", "auditor"][..],
        &["reset", "dora"],
        &["disable", "ivo"],
        &["reset", "ivo"],
        &["enable", "ivo"],
    ] {
        admin(args);
    }
    assert_eq!(["uma", "ivo", "dora"].map(is_shown), [false; 3]);
    admin(&["reset", "dora", "--with", "ana"]);
    assert!(is_shown("dora"));
}

#[test]
fn a_schema_tells_a_developer_nothing_of_anyones_health() {
    let narrower = edited_bundle(&[
        (
            "records.schema.json",
            r#""sick": {"type": "boolean","#,
            r#""sick": {"type": "boolean", "const": false,"#,
        ),
        (
            "records.schema.json",
            r#""result": {"enum": ["FIT", "UNFIT"]"#,
            r#""result": {"const": "FIT", "enum": ["FIT", "UNFIT"]"#,
        ),
        (
            "records.schema.json",
            r#""required": ["id", "employeeId", "date","#,
            r#""required": ["id", "validUntil", "employeeId", "date","#,
        ),
    ]);
    let [well, ill] = [false, true].map(|is_ill| {
        let aval = Installation::demo();
        if is_ill {
            aval.send_on_sick_leave("EMP-104");
            aval.examine("EMP-105", 0, "UNFIT");
        }
        let propose = ["bundle", "propose", narrower.path().to_str().unwrap(), "--reason", "A probe"];
        let hash = aval.by("edu", &propose).exited(0)["hash"].take();
        aval.by("edu", &["bundle", "evaluate", hash.as_str().unwrap()]).lines()[0]["evaluation"]["unreadable"]
            .take()
    });
    assert_eq!(well, ill);
    says(ill, "It is health data");
}
