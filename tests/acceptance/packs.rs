//! Audit packs and reports: what they hold, what they withhold, and what is made of one that was changed.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::journal::Recorded;
use crate::support::forgery::reseal;
use crate::support::rig::key_of;
use crate::support::{Installation, Ran, fixture};

fn exported(aval: &Installation, args: &[&str]) -> Vec<String> {
    let path = aval.path("pack.jsonl");
    aval.by("dora", &[&["audit", "export", path.to_str().unwrap()], args].concat()).exited(0);
    fs::read_to_string(path).unwrap().lines().map(str::to_owned).collect()
}

/// On a machine with no store.
fn verified(bytes: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let elsewhere = Installation::empty();
    fs::write(elsewhere.path("pack"), bytes).unwrap();
    elsewhere.run(&[&["audit", "verify", elsewhere.path("pack").to_str().unwrap()], flags].concat())
}

pub fn text_of(pdf: &std::path::Path) -> String {
    let read = Ran::of(Command::new("pdftotext").arg("-raw").arg(pdf).arg("-"));
    read.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_pack_withholds_health_unless_asked() {
    let aval = Installation::demo();
    let away = json!([{ "from": "2019-07-01", "to": "2019-07-02", "sick": true }]);
    let employee = json!({ "id": "EMP-103", "name": "Paulo D'Ávila", "status": "ACTIVE", "absences": away });
    let change = json!({ "type": "employee.save", "employee": employee, "new": false });
    aval.by("ana", &["change", &change.to_string()]).exited(0);
    aval.check("WP-1002");
    let evidence = |flags: &[&str]| {
        let lines =
            exported(&aval, flags).into_iter().map(|line| serde_json::from_str::<Value>(&line).unwrap());
        lines.filter_map(|line| line["body"].as_str().map(str::to_owned)).collect::<String>()
    };
    let (plain, whole) = (evidence(&[]), evidence(&["--health"]));
    for private in ["\"FIT\"", "exam.valid", "\"sick\":true"] {
        assert!(whole.contains(private) && !plain.contains(private), "{private}");
    }
}

#[test]
fn a_pack_verifies_with_no_store_and_its_report_withholds_health_unless_asked() {
    let Recorded { aval, ids: [_, two, _], .. } = Recorded::new();
    let store = aval.run(&["audit", "verify"]).exited(0);
    let (plain, whole) = (exported(&aval, &[]).join("\n"), exported(&aval, &["--health"]).join("\n"));
    assert!(plain.contains("TQ-12-IN") && !whole.contains("memoryKib"));

    let signer = store["signer"].as_str().unwrap();
    let found = verified(&plain, &["--deep", "--signer", signer, "--head", store["head"].as_str().unwrap()])
        .exited(0);
    assert_eq!(
        json!([found["executions"], found["releases"], found["redecided"], found["signer"]]),
        json!([3, 2, 0, signer])
    );
    assert_eq!(verified(&whole, &["--deep"]).exited(0)["redecided"], 5);
    verified(&whole, &["--signer", "0123456789abcdef"]).exited(1);
    verified(&whole, &["--head", "0123456789abcdef"]).exited(1);
    verified(format!("\u{feff}{}\r\n\r\n", plain.replace('\n', "\r\n")), &[]).exited(0);
    verified(format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &[])
        .exited(0);

    for (args, executions) in
        [(&[two.as_str()][..], 1), (&["--outcome", "blocked"], 1), (&["--to", "2020-01-01"], 0)]
    {
        assert_eq!(verified(exported(&aval, args).join("\n"), &[]).exited(0)["executions"], executions);
    }
    let report = text_of(&aval.path(&format!("pack.{two}.pdf")));
    for expected in [
        "Inspeção interna do TQ-12",
        "Ana Ribeiro",
        "Bruno Tavares",
        "Approves the release",
        "NR-33 33.5.15.2",
        signer,
    ] {
        assert!(report.contains(expected), "{expected}: {report}");
    }
    assert!(!report.contains("Fitness for the work") && !report.contains("Result:"), "{report}");
    let with_health = aval.path("r.pdf");
    aval.by("dora", &["audit", "report", &two, with_health.to_str().unwrap(), "--health", "--lang", "pt"])
        .exited(0);
    assert!(text_of(&with_health).contains("Resultado:"));
    aval.by("ana", &["audit", "export", with_health.to_str().unwrap()]).failed(1, "NOT_PERMITTED");
    aval.by("dora", &["audit", "export", with_health.to_str().unwrap(), "EX-NONE"]).failed(1, "NOT_FOUND");
    assert!(text_of(&with_health).contains("Resultado:"), "a failed export leaves the file alone");
}

#[test]
fn every_change_to_a_pack_is_found_at_its_line() {
    let Recorded { aval, .. } = Recorded::new();
    let sound = exported(&aval, &["--health"]);
    let having =
        |text: &str| (0..sound.len()).filter(|index| sound[*index].contains(text)).collect::<Vec<_>>();
    let (votes, seals, last) = (having("VoteCast"), having("\"type\":\"sealed\""), sound.len() - 1);
    let changed = |change: &dyn Fn(&mut Vec<String>)| {
        let mut lines = sound.clone();
        change(&mut lines);
        lines
    };
    let (vote, seal) = (votes[0], seals[0]);
    for (lines, index) in [
        (changed(&|lines| lines[vote] = lines[vote].replace("ana", "edu")), vote),
        (changed(&|lines| lines[seal] = lines[seal].replace("\\\"data\\\"", "\\\"date\\\"")), seal),
        (changed(&|lines| lines[0] = lines[0].replace("dora", "carla")), 1),
        (changed(&|lines| lines[1] = lines[1].replace("shiftHours = 12", "shiftHours = 24")), 2),
        (changed(&|lines| drop(lines.remove(vote))), vote),
        (changed(&|lines| drop(lines.remove(0))), 0),
        (changed(&|lines| lines.insert(vote, lines[vote].clone())), vote + 1),
        (changed(&|lines| lines.swap(vote, votes[1])), vote),
        (changed(&|lines| lines.swap(seal, seals[1])), seal),
        (changed(&|lines| lines.truncate(vote)), vote - 1),
        (changed(&|lines| lines.truncate(last)), last - 1),
        (changed(&|lines| lines[last].truncate(40)), last),
        (changed(&|lines| lines.push(lines[vote].clone())), last + 1),
    ] {
        let found = verified(lines.join("\n"), &[]).exited(1);
        assert_eq!(found["problem"]["line"], index + 1, "{}", found["problem"]);
    }

    let parsed: Vec<Value> = sound.iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    verified(reseal(parsed.clone(), &aval.demo_key()).join("\n"), &[]).exited(0);
    assert_eq!(
        verified(reseal(parsed.clone(), &key_of("other")).join("\n"), &[]).exited(1)["problem"]["line"],
        last + 1
    );
    let mut moved = parsed.clone();
    let events =
        |index: usize| serde_json::from_str::<Vec<Value>>(parsed[index]["body"].as_str().unwrap()).unwrap();
    moved[votes[1]]["body"] = json!(json!([events(vote)[0]]).to_string());
    let found = verified(reseal(moved, &aval.demo_key()).join("\n"), &[]).exited(1);
    assert!(
        found["problem"]["line"] == votes[1] + 1 && found["problem"].to_string().contains("something else"),
        "{found}"
    );
}

#[test]
fn what_is_not_a_pack_is_refused_with_its_line() {
    let first =
        fs::read_to_string(fixture("formats/2/pack.jsonl")).unwrap().lines().next().unwrap().to_owned();
    for (bytes, named) in [
        (Vec::new(), "line 1: this is not"),
        (b"{\"level\":\"info\"}\n".to_vec(), "line 1: this is not"),
        (b"%PDF-1.7\xff\xfe\n".to_vec(), "line 1: this is not"),
        (first.replace("\"format\":2", "\"format\":3").into_bytes(), "has format 3"),
        (format!("{first}\n{}\n", "x".repeat((16 << 20) + 1)).into_bytes(), "line 2 is longer than 16 MiB"),
    ] {
        assert!(verified(bytes, &[]).failed(2, "INVALID_INPUT").contains(named), "{named}");
    }
    assert!(
        Installation::empty()
            .run(&["audit", "verify", "absent.jsonl"])
            .failed(2, "INVALID_INPUT")
            .contains("absent.jsonl")
    );
}

#[test]
fn a_store_and_a_pack_of_every_format_open_and_verify() {
    for format in 1..=aval_runtime::store::FORMAT {
        let (aval, folder) =
            (Installation::of_format(&format.to_string()), fixture(&format!("formats/{format}")));
        aval.run(&["bundle", "check", &format!("{folder}/bundle")]).exited(0);
        let store = aval.run(&["audit", "verify", "--deep"]).exited(0);
        let pack = aval
            .run(&[
                "audit",
                "verify",
                &format!("{folder}/pack.jsonl"),
                "--deep",
                "--signer",
                store["signer"].as_str().unwrap(),
            ])
            .exited(0);
        let counts = |found: &Value| {
            json!([found["executions"], found["signatures"], found["releases"], found["redecided"]])
        };
        assert_eq!((counts(&store), counts(&pack)), (json!([7, 6, 2, 9]), json!([7, 6, 2, 9])));

        for row in aval.by("dora", &["search"]).lines() {
            assert_eq!(
                aval.by("dora", &["replay", row["executionId"].as_str().unwrap()]).exited(0)["state"],
                row["state"]
            );
        }
        assert_eq!(aval.by("ana", &["check", "WP-1002"]).exited(1)["decision"], "BLOCKED");
        let script = crate::support::root().join("tests/verifier/verify_pack.py");
        assert_eq!(
            Ran::of(aval.program("python3").arg(script).arg(format!("{folder}/pack.jsonl"))).status,
            0
        );
        aval.run(&["audit", "verify"]).exited(0);
    }
}

#[test]
fn a_verifier_written_from_the_manual_agrees() {
    let Recorded { aval, .. } = Recorded::new();
    let independently = |lines: &[String]| {
        fs::write(aval.path("copy.jsonl"), lines.join("\n") + "\n").unwrap();
        let script = crate::support::root().join("tests/verifier/verify_pack.py");
        Ran::of(std::process::Command::new("python3").arg(script).arg(aval.path("copy.jsonl")))
    };
    let mut lines = exported(&aval, &[]);
    assert_eq!(independently(&lines).status, 0);
    lines.remove(5);
    assert!(independently(&lines).stderr.starts_with("Line 6:"));
}
