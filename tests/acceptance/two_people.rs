//! What no one person may do alone.

use aval_runtime::store::Reader;
use chrono::{TimeDelta, Utc};
use serde_json::json;

use crate::accounts::INIT;
use crate::support::decrypting::key_of_store;
use crate::support::desk::says;
use crate::support::remote::Remote;
use crate::support::{Installation, Ran};

/// A real site whose administrator is Rita, with these approvers, and its recovery code.
fn site(approvers: &[&str]) -> (Installation, String) {
    let aval = Installation::empty();
    let code = aval.run(&INIT).exited(0)["recoveryCode"].as_str().unwrap().to_owned();
    for user in approvers {
        aval.by("rita", &["user", "add", user, "--name", user, "--roles", "approver", "--employee", user])
            .exited(0);
    }
    (aval, code)
}

fn with_code(aval: &Installation, code: &str, args: &[&str]) -> Ran {
    Ran::of(aval.command(args).env("AVAL_RECOVERY_CODE", code))
}

#[test]
fn a_change_of_sources_takes_an_approver_once_there_are_two() {
    let ((aval, _), remote) = (site(&["ana"]), Remote::start());
    let connect = |more: &[&str]| {
        aval.by("rita", &[&["connect", &remote.url, "--capability", "gasTest.search"], more].concat())
    };
    connect(&["--name", "Gas"]).exited(0);
    aval.by("rita", &["user", "add", "bia", "--name", "Bia", "--roles", "approver", "--employee", "2"])
        .exited(0);

    for alone in
        [&["--name", "Mine"][..], &["--name", "Gas", "--unofficial"], &["--name", "Mine", "--with", "rita"]]
    {
        says(connect(alone).failed(1, "SECOND_NEEDED"), "takes an approver as well");
    }
    aval.by("rita", &["disconnect", "Gas"]).failed(1, "SECOND_NEEDED");
    let mut guess = aval.command(&["disconnect", "Gas", "--with", "ana", "--as", "rita"]);
    Ran::of(guess.env("AVAL_SECOND_PASSPHRASE", "a guess")).failed(1, "AUTHENTICATION_FAILED");
    // Disabling an approver first is no way round.
    aval.by("rita", &["user", "disable", "bia"]).exited(0);
    connect(&["--name", "Mine"]).failed(1, "SECOND_NEEDED");
    for own in ["Register", " the Built-in register", "Cadastro Interno"] {
        connect(&["--name", own, "--with", "ana"]).failed(2, "INVALID_INPUT");
    }

    connect(&["--name", "Mine", "--with", "ana"]).exited(0);
    assert_eq!(aval.by("rita", &["disconnect", "Mine", "--with", "ana"]).exited(0)["connections"], json!([]));
    says(aval.by("rita", &["activity", "--changes", "--limit", "2"]).stdout, "ana took part");
}

#[test]
fn a_change_of_sources_ends_what_waits_and_signers_see_where_each_fact_came_from() {
    let (aval, remote) = (Installation::demo(), Remote::start());
    let id = &aval.check("WP-1002");
    aval.by("ana", &["approve", id]).exited(0);
    aval.by("edu", &["connect", &remote.url, "--capability", "gasTest.search", "--name", "Registеr"])
        .exited(0);
    aval.by("bruno", &["approve", id]).failed(1, "NOT_WAITING");
    assert_eq!(aval.by("bruno", &["show", id]).exited(1)["reason"], "SOURCES_CHANGED");

    // The name has a Cyrillic letter in it.
    says(
        Ran::of(&mut aval.for_a_person(&["check", "WP-1002", "--as", "ana"])).stdout,
        "Registеr (a connected system)",
    );
    let view = aval.by("ana", &["check", "WP-1002"]).exited(0);
    for evidence in view["evidence"].as_array().unwrap() {
        assert_eq!(evidence["connected"], evidence["capability"] == "gasTest.search");
    }
    aval.by("edu", &["disconnect", "Registеr"]).exited(0);
    assert_eq!(
        aval.by("ana", &["show", view["executionId"].as_str().unwrap()]).exited(1)["reason"],
        "SOURCES_CHANGED"
    );
}

#[test]
fn an_administrator_needs_a_second_person_to_read_records() {
    let (aval, code) = site(&["ana"]);
    for roles in ["admin,auditor", "admin,officer", "admin,approver"] {
        aval.by("rita", &["user", "roles", "rita", roles]).failed(1, "SECOND_NEEDED");
        with_code(&aval, &code, &["user", "roles", "rita", roles, "--with-recovery-code", "--as", "rita"])
            .failed(1, "SECOND_NEEDED");
    }
    aval.by("rita", &["people"]).failed(1, "NOT_PERMITTED");
    aval.by("rita", &["user", "roles", "rita", "admin,developer"]).exited(0);
    aval.by("rita", &["user", "roles", "rita", "admin,auditor", "--with", "ana"]).exited(0);
    assert_eq!(aval.by("rita", &["people"]).status, 0);
}

#[test]
fn the_recovery_code_is_not_spent_on_a_reset_that_is_refused() {
    let (aval, code) = site(&["ana"]);
    aval.by("rita", &["user", "disable", "ana"]).exited(0);
    says(with_code(&aval, &code, &["user", "recover", "ana"]).failed(2, "INVALID_INPUT"), "still works");
    with_code(&aval, &code, &["user", "recover", "nobody"]).failed(1, "NOT_FOUND");
    let mut short = aval.command(&["user", "recover", "rita"]);
    Ran::of(short.env("AVAL_RECOVERY_CODE", &code).env("AVAL_NEW_PASSPHRASE", "short"))
        .failed(2, "INVALID_INPUT");
    with_code(&aval, &code, &["user", "recover", "rita"]).exited(0);
}

#[tokio::test]
async fn time_alone_lets_a_recovered_account_sign_only_where_nobody_could_confirm_it() {
    let (aval, code) = site(&["ana", "bia"]);
    with_code(&aval, &code, &["user", "recover", "ana"]).exited(0);
    let path = aval.path("data/tenants/acme/store.sqlite");
    let may_sign_after = async |hours| {
        let store = Reader::open(&path).unwrap().with_key(&key_of_store(&path).unwrap()).unwrap();
        let read = store.read(|db| db.tenant().and_then(|(it, _)| Ok((db.bundle(it.bundle)?, it))));
        let (bundle, tenant) = read.await.unwrap();
        tenant.past_probation(&bundle, &"ana".into(), Utc::now() + TimeDelta::hours(hours)).is_ok()
    };
    assert!(!may_sign_after(24 * 365).await);
    aval.by("rita", &["user", "disable", "bia"]).exited(0);
    assert_eq!([may_sign_after(23).await, may_sign_after(25).await], [false, true]);
    // The day begins when the last who could confirm is gone, so it cannot be waited out beforehand.
    assert_eq!(aval.by("rita", &["activity"]).stdout.matches("ana may not sign until").count(), 2);
}

#[test]
fn an_administrator_gets_no_role_that_reads_from_an_account_of_their_own_making() {
    let (aval, _) = site(&["ana"]);
    aval.by("rita", &["user", "add", "other", "--name", "Other", "--roles", "admin"]).exited(0);
    aval.by("other", &["user", "roles", "rita", "admin,auditor"]).failed(1, "SECOND_NEEDED");
    aval.by("other", &["user", "roles", "rita", "admin,auditor", "--with", "ana"]).exited(0);
}

#[test]
fn nobody_confirms_an_account_whose_passphrase_they_set() {
    let aval = Installation::demo();
    aval.by("edu", &["user", "roles", "carla", "approver,admin"]).exited(0);
    aval.by("carla", &["user", "add", "ola", "--name", "Ola", "--roles", "auditor"]).exited(0);
    aval.by("carla", &["user", "confirm", "ola"]).failed(1, "SEGREGATION_OF_DUTIES");
    says(aval.by("ana", &["inbox"]).stderr, "aval user confirm ola");
    aval.by("ana", &["user", "confirm", "ola"]).exited(0);
}
