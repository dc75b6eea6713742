//! `audit verify`, on a store that has been meddled with, and what follows.

use std::fs;

use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::faults::Saved;
use crate::support::forgery::{Entries, events_of};
use crate::support::rig::key_of;

/// A demo with two releases and a blocked check, which can be put back as it was.
pub struct Recorded {
    pub aval: Installation,
    /// By one person, by two, and blocked.
    pub ids: [String; 3],
    saved: Saved,
}

impl Recorded {
    pub fn new() -> Self {
        let aval = Installation::demo();
        let (one, two) = (aval.check("WP-1004"), aval.check("WP-1002"));
        for (user, id) in [("ana", &one), ("ana", &two), ("bruno", &two)] {
            aval.by(user, &["approve", id]).exited(0);
        }
        let blocked =
            aval.by("ana", &["check", "WP-1007"]).exited(1)["executionId"].as_str().unwrap().to_owned();
        Self { saved: aval.saved(), aval, ids: [one, two, blocked] }
    }

    fn put_back(&self) {
        self.aval.put_back(&self.saved);
    }

    fn number(&self, sql: &str) -> i64 {
        self.aval.database().query_row(sql, [], |row| row.get(0)).unwrap()
    }
}

fn message(found: &Value) -> &str {
    found["problem"]["message"].as_str().unwrap()
}

#[test]
fn an_untouched_store_verifies_deeply_and_holds_the_head_that_was_printed() {
    let Recorded { aval, .. } = Recorded::new();
    let found = aval.run(&["audit", "verify", "--deep"]).exited(0);
    let counts = ["executions", "signatures", "releases", "redecided", "problems", "remarks"]
        .map(|name| found[name].clone());
    assert_eq!(json!(counts), json!([3, 3, 2, 5, [], []]));

    let printed = found["head"].as_str().unwrap().to_uppercase();
    aval.check("WP-1001");
    aval.run(&["audit", "verify", "--head", &format!("{} {}", &printed[..8], &printed[8..20])]).exited(0);
    aval.run(&["audit", "verify", "--head", &printed[..8]]).failed(2, "INVALID_INPUT");

    // A mistyped head is an answer to whoever asked, and stops nothing until they say so.
    let mistyped = ["audit", "verify", "--head", &"ab".repeat(32)];
    let found = aval.run(&mistyped).exited(1);
    assert!(
        message(&found).contains("expected hash") && found["unexpected"] == true && found["alarm"].is_null()
    );
    aval.run(&["audit", "verify", "--signer", &printed[..16]]).exited(1);
    aval.by("ana", &["approve", &aval.check("WP-1001")]).exited(0);
    let waiting = aval.check("WP-1006");
    assert!(aval.run(&[&mistyped[..], &["--stop-releases"]].concat()).exited(1)["alarm"].is_string());
    assert_eq!(aval.by("ana", &["approve", &waiting]).exited(1)["reason"], "STORE_FAILED");
}

#[test]
fn every_change_to_the_journal_is_found_at_its_first_bad_entry() {
    let recorded = Recorded::new();
    let (vote, last) = (
        recorded.number("SELECT min(seq) FROM entries WHERE body LIKE '%VoteCast%'"),
        recorded.number("SELECT max(seq) FROM entries"),
    );
    let next = vote + 1;
    for (change, first_bad) in [
        (format!("UPDATE entries SET body = replace(body, '\"ana\"', '\"bruno\"') WHERE seq = {vote}"), vote),
        (format!("UPDATE entries SET header = replace(header, '\"at\":\"2', '\"at\":\"1') WHERE seq = {vote}"), vote),
        (format!("UPDATE entries SET header = replace(header, '\"at\":\"2', '\"at\":\"1') WHERE seq = {last}"), last),
        (format!("UPDATE entries SET header = replace(header, '\"format\":2', '\"format\":9') WHERE seq = {vote}"), vote),
        (format!("UPDATE entries SET stream = 'refusals' WHERE seq = {vote}"), vote),
        (format!("UPDATE entries SET body = x'ff' WHERE seq = {vote}"), vote),
        (format!("DELETE FROM entries WHERE seq = {vote}"), vote),
        (format!("UPDATE entries SET seq = -seq - 1 WHERE seq >= {next}; UPDATE entries SET seq = -seq WHERE seq < 0;
                  INSERT INTO entries SELECT {next}, stream, header, body FROM entries WHERE seq = {vote}"), next),
        (format!("INSERT INTO entries SELECT seq + 1, stream, header, body FROM entries WHERE seq = {last}"), last + 1),
        (format!("UPDATE entries SET seq = -seq WHERE seq IN ({vote}, {next}); UPDATE entries SET seq = {vote} + {next} + seq WHERE seq < 0"), vote),
        (format!("DELETE FROM entries WHERE seq >= {vote}"), vote),
        (format!("DELETE FROM entries WHERE seq = {last}; UPDATE head SET seq = seq - 1"), last - 1),
        ("DELETE FROM head".to_owned(), last),
        ("UPDATE sealed SET body = replace(body, 'VERIFIED', 'APPLIED')".to_owned(), 2),
        ("UPDATE sealed SET (salt, body) = (SELECT salt, body FROM sealed WHERE body LIKE '{\"data\":%' LIMIT 1) WHERE body LIKE '{\"data\":[%isolationPoints%' OR body LIKE '{\"data\":[%appliedBy%'".to_owned(), 0),
        ("DELETE FROM sealed WHERE body LIKE '%\"findings\"%'".to_owned(), 0),
        ("UPDATE bundles SET files = replace(files, 'shiftHours = 12', 'shiftHours = 24')".to_owned(), 1),
        ("UPDATE entries SET body = replace(body, '\"auditor\"', '\"approver\"') WHERE seq = 1".to_owned(), 1),
    ] {
        recorded.put_back();
        recorded.aval.database().execute_batch(&change).unwrap();
        let found = recorded.aval.run(&["audit", "verify"]).exited(1);
        assert!(if first_bad == 0 { message(&found).contains("Evidence") } else { found["problem"]["seq"] == first_bad }, "{change}: {}", found["problem"]);
    }
    // With its accounts in doubt, nobody can sign in to say why.
    assert!(recorded.aval.by("ana", &["check", "WP-1001"]).failed(3, "STORAGE_FAILED").contains("Entry 1"));

    recorded.put_back();
    fs::write(recorded.aval.store(), &fs::read(recorded.aval.store()).unwrap()[..20_000]).unwrap();
    assert!(message(&recorded.aval.run(&["audit", "verify"]).exited(1)).contains("file is damaged"));
}

#[test]
fn every_change_to_a_query_table_is_found() {
    let recorded = Recorded::new();
    for (change, named) in [
        ("UPDATE executions SET state = 'COMPLETED' WHERE state = 'BLOCKED'", "`executions`"),
        ("DELETE FROM executions WHERE subject = 'WP-1002'", "`executions`"),
        ("DELETE FROM terms WHERE term = 'signer:BRUNO'", "signer:BRUNO"),
        (
            "UPDATE records SET body = replace(body, 'REQUESTED', 'RELEASED') WHERE id = 'WP-1007'",
            "permits WP-1007",
        ),
        ("INSERT INTO records VALUES ('trainings', 'T-99', 'EMP-104', 2, '{}')", "trainings T-99"),
        ("INSERT INTO memory VALUES ('operational', 'agent.monitor', 'k', '1', 99999999999999)", "`memory`"),
        ("UPDATE measures SET total = total + 1", "`measures`"),
    ] {
        recorded.put_back();
        recorded.aval.database().execute_batch(change).unwrap();
        let found = recorded.aval.run(&["audit", "verify"]).exited(1);
        assert!(message(&found).contains(named), "{change}: {found}");
    }
    for change in
        ["CREATE TRIGGER quiet AFTER INSERT ON terms BEGIN DELETE FROM terms; END", "DROP TABLE terms"]
    {
        recorded.put_back();
        recorded.aval.raw_database().execute_batch(change).unwrap();
        assert!(
            message(&recorded.aval.run(&["audit", "verify"]).exited(1))
                .contains("tables, indexes or triggers")
        );
    }
}

#[test]
fn not_even_the_installations_key_can_forge_a_vote_or_a_decision() {
    let recorded = Recorded::new();
    let (aval, [one, two, blocked]) = (&recorded.aval, &recorded.ids);
    let forged = |key, change: &dyn Fn(&mut Entries) -> usize, flags: &[&str], why: &str| {
        recorded.put_back();
        let mut seq = 0;
        aval.rewrite(key, |entries| seq = change(entries));
        let found = aval.run(&[&["audit", "verify"], flags].concat()).exited(1);
        assert!(
            found["problem"]["seq"] == seq && message(&found).contains(why),
            "{why}: {}",
            found["problem"]
        );
    };
    let (own, other) = (aval.demo_key(), key_of("someone else"));
    forged(&other, &|entries| entries.len(), &[], "did not sign");

    let moved_vote = |entries: &mut Entries| {
        let vote = events_of(entries, one, "VoteCast").next().unwrap().1.clone();
        events_of(entries, two, "VoteCast").next().map(|(seq, event)| (*event = vote, seq).1).unwrap()
    };
    forged(&own, &moved_vote, &[], "given for something else");
    let renamed = |entries: &mut Entries| {
        events_of(entries, one, "VoteCast")
            .next()
            .map(|(seq, event)| (event["signed"]["statement"]["user"] = json!("carla"), seq).1)
            .unwrap()
    };
    forged(&own, &renamed, &[], "is not theirs");
    let one_person_twice = |entries: &mut Entries| {
        let first = events_of(entries, two, "VoteCast").next().unwrap().1.clone();
        *events_of(entries, two, "VoteCast").last().unwrap().1 = first;
        events_of(entries, two, "CheckConcluded")
            .for_each(|(_, event)| event["terms"]["approvals"] = json!(1));
        events_of(entries, two, "MutationIntended").next().unwrap().0
    };
    forged(&own, &one_person_twice, &[], "votes that its policy required");

    let other_permit = |entries: &mut Entries| {
        let read = events_of(entries, blocked, "EvidenceRecorded").next().unwrap().1.clone();
        *events_of(entries, one, "EvidenceRecorded").next().unwrap().1 = read;
        events_of(entries, one, "CheckConcluded").next().unwrap().0
    };
    forged(&own, &other_permit, &[], "not the one that was offered");

    // The blocked check is given another permit's findings, so its evidence no longer bears them out.
    let swapped_findings = |entries: &mut Entries| {
        let passing: Vec<_> =
            events_of(entries, one, "AgentTaskCompleted").map(|(_, event)| event.clone()).collect();
        for (_, event) in events_of(entries, blocked, "AgentTaskCompleted") {
            *event = passing.iter().find(|other| other["task"] == event["task"]).unwrap().clone();
        }
        events_of(entries, blocked, "CheckConcluded").next().unwrap().0
    };
    forged(&own, &swapped_findings, &["--deep"], "comes out otherwise");

    recorded.put_back();
    aval.rewrite(&own, |entries| {
        swapped_findings(entries);
        events_of(entries, blocked, "CheckStarted").for_each(|(_, event)| event["evaluator"] = json!(0));
    });
    let found = aval.run(&["audit", "verify", "--deep"]).exited(1);
    assert!(
        found["problem"]["seq"].is_null()
            && found["remarks"].to_string().contains("drift and not tampering: 1"),
        "{found}"
    );
}

#[test]
fn a_store_that_fails_releases_nothing_until_an_administrator_records_why() {
    let Recorded { aval, ids: [.., blocked], .. } = Recorded::new();
    let (waiting, later) = (aval.check("WP-1006"), aval.check("WP-1001"));
    aval.by("edu", &["audit", "accept", "--reason", "Nothing"]).failed(2, "INVALID_INPUT");
    let meddle = format!(
        "UPDATE entries SET body = body || ' ' WHERE seq = (SELECT max(seq) FROM entries WHERE stream = 'execution/{blocked}');
         UPDATE records SET body = json_set(body, '$.title', 'Forged') WHERE id = 'WP-1001'"
    );
    aval.database().execute_batch(&meddle).unwrap();
    assert!(aval.run(&["audit", "verify"]).exited(1)["alarm"].is_string());

    assert_eq!(aval.by("ana", &["approve", &waiting]).exited(1)["reason"], "STORE_FAILED");
    let inbox = aval.by("ana", &["inbox"]);
    assert!(
        inbox.stderr.contains("Releases are stopped") && inbox.stdout.contains("The store is damaged"),
        "{inbox:?}"
    );
    aval.by("ana", &["audit", "accept", "--reason", "Fine"]).failed(1, "NOT_PERMITTED");
    aval.by("edu", &["audit", "accept", "--reason", " "]).failed(2, "INVALID_INPUT");
    aval.by("edu", &["audit", "accept", "--reason", "A disk fault"]).exited(0);

    assert_eq!(aval.by("ana", &["show", &later]).exited(1)["reason"], "STORE_IN_DOUBT");
    let found = aval.run(&["audit", "verify", "--deep"]).exited(1);
    assert_eq!(
        (found["problems"].as_array().unwrap().len(), &found["problem"]["explained"], &found["alarm"]),
        (1, &json!(true), &Value::Null)
    );
    assert!(
        found["remarks"].to_string().contains("Eduardo Sá accounted for a failed verification: A disk fault")
    );
    let released = aval.by("ana", &["approve", &aval.check("WP-1001")]).exited(0);
    assert_eq!(
        (&released["state"], &released["permit"]["title"]),
        (&json!("COMPLETED"), &json!("Troca de telhas"))
    );

    let pack = aval.path("pack").display().to_string();
    aval.by("dora", &["audit", "export", &pack]).exited(0);
    assert!(aval.run(&["audit", "verify", &pack]).exited(0)["remarks"].to_string().contains(&blocked));

    // What has been accounted for hides nothing that comes after it.
    aval.database()
        .execute_batch("DELETE FROM entries WHERE seq = (SELECT max(seq) - 1 FROM entries)")
        .unwrap();
    assert!(aval.run(&["audit", "verify"]).exited(1)["alarm"].is_string());
    aval.by("dora", &["audit", "export", &pack]).failed(3, "STORAGE_FAILED");
}

#[test]
fn an_older_copy_or_a_shortened_journal_stops_releases_with_nobody_verifying() {
    for restores in [true, false] {
        let aval = Installation::demo();
        let id = aval.check("WP-1004");
        let older = fs::read(aval.store()).unwrap();
        aval.by("bruno", &["reject", &id, "--reason", "The panel is live"]).exited(0);
        if restores {
            fs::write(aval.store(), older).unwrap();
        } else {
            aval.database()
                .execute_batch(
                    "DELETE FROM entries WHERE seq >= (SELECT seq FROM entries WHERE body LIKE '%\"Rejected\"%'); UPDATE executions SET live = 1",
                )
                .unwrap();
        }
        let signed = aval.by("ana", &["approve", &id]).exited(if restores { 1 } else { 3 });
        assert!(signed["reason"] == "STORE_FAILED" || signed["error"]["code"] == "STORAGE_FAILED");
        assert!(aval.by("ana", &["inbox"]).stderr.contains("Releases are stopped"));
        let found = aval.run(&["audit", "verify"]).exited(1);
        assert!(message(&found).contains(if restores { "rolled back" } else { "is gone" }), "{found}");

        aval.by("edu", &["audit", "accept", "--reason", "Restored after a crash"]).exited(0);
        assert!(aval.run(&["audit", "verify"]).exited(i32::from(!restores))["alarm"].is_null());
        assert_eq!(aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0)["state"], "COMPLETED");
    }
}
