//! Real sites, their accounts, and where their keys are kept.

use serde_json::json;

use crate::support::decrypting::contents;
use crate::support::{Installation, Ran};

pub const INIT: [&str; 7] =
    ["init", "--tenant", "acme", "--time-zone", "America/Sao_Paulo", "--admin", "rita"];

#[test]
fn a_site_and_its_accounts() {
    let aval = Installation::empty();
    assert_eq!(aval.run(&INIT).exited(0)["demo"], json!(null));
    assert!(aval.run(&INIT).failed(2, "INVALID_INPUT").contains("already"));
    let add = |user: &str, roles: &str, employee: &str| {
        aval.by("rita", &["user", "add", user, "--name", "Ana", "--roles", roles, "--employee", employee])
    };
    assert_eq!(add("ana", "officer,approver", "E-1").exited(0)["roles"], json!(["approver", "officer"]));
    for (ran, words) in [
        (add("ana", "officer", "E-2"), "already an account"),
        (add("ana2", "approver", " e-1"), "already has an account"),
        (add("../ana", "officer", "E-3"), "cannot be a user name"),
        (add("rui", "boss", "E-4"), "not a role"),
        (aval.by("rita", &["user", "disable", "rita"]), "no administrator"),
    ] {
        assert!(ran.failed(2, "INVALID_INPUT").contains(words), "{ran:?}");
    }
    aval.by("ana", &["user", "roles", "ana", "admin"]).failed(1, "NOT_PERMITTED");

    Ran::of(aval.command(&["user", "passphrase", "--as", "ana"]).env("AVAL_NEW_PASSPHRASE", "ação secreta"))
        .exited(0);
    aval.by("ana", &["inbox"]).failed(1, "AUTHENTICATION_FAILED");
    let inbox = || {
        Ran::of(aval.command(&["inbox", "--as", "ana"]).env("AVAL_PASSPHRASE", "ac\u{327}a\u{303}o secreta"))
            .status
    };
    assert_eq!(inbox(), 0);
    aval.by("rita", &["user", "disable", "ana"]).exited(0);
    assert_eq!(inbox(), 1);
    assert_eq!(aval.by("rita", &["user", "list"]).lines().len(), 2);
    aval.run(&["audit", "verify"]).exited(0);
}

#[test]
fn wrong_passphrases_are_journaled_and_delay_the_next_try() {
    let aval = Installation::demo();
    let wrong = |user: &str| {
        Ran::of(aval.command(&["check", "WP-1001", "--as", user]).env("AVAL_PASSPHRASE", "guess"))
            .failed(1, "AUTHENTICATION_FAILED")
    };
    assert_eq!(wrong("my secret phrase"), wrong("ana"));
    assert!((0..8).any(|_| wrong("ana").contains("Try again in")));
    aval.by("bruno", &["check", "WP-1001"]).exited(0);
    let refusals = aval.events("refusals");
    assert_eq!((&refusals[0]["user"], &refusals[1]["user"]), (&json!(null), &json!("ana")));
}

#[test]
fn the_delay_doubles_refuses_even_the_right_passphrase_and_ends() {
    use crate::support::{act, edit, play};
    let refused = act("check", "WP-1004", "ana", json!({ "refused": "AUTHENTICATION_FAILED" }));
    let wait = |seconds: f64| json!({ "do": "wait", "minutes": seconds / 60.0 });
    let back = edit(json!({ "users": { "ana": { "name": "Ana", "roles": ["officer"] } } }));
    let (gone, allowed) =
        (edit(json!({ "users": { "ana": null } })), act("check", "WP-1004", "ana", json!({})));
    play(json!([
        gone,
        refused,
        refused,
        refused,
        refused,
        refused,
        wait(6.0),
        refused,
        back,
        wait(9.0),
        refused,
        wait(2.0),
        allowed
    ]));
}

#[test]
fn with_no_keyring_nothing_falls_back_to_a_file() {
    let aval = Installation::empty();
    let without = |args: &[&str]| Ran::of(aval.command(args).env_remove("AVAL_KEY_FILE"));
    assert!(without(&INIT).failed(3, "KEYRING_UNAVAILABLE").contains("AVAL_KEY_FILE"));
    assert!(!aval.path("data/tenants/acme/store.sqlite").exists());
    without(&["demo"]).exited(0);
    without(&["check", "WP-1001", "--as", "ana"]).exited(0);

    aval.run(&INIT).exited(0);
    std::fs::remove_file(aval.path("keys")).unwrap();
    aval.by("rita", &["inbox", "--tenant", "acme"]).failed(3, "KEYRING_UNAVAILABLE");
    assert!(!aval.path("keys").exists(), "a lost key is never replaced");
}

/// Runs a shell script, with `aval` defined, beside a real and unlocked Secret Service.
pub fn with_keyring(aval: &Installation, script: &str) -> Ran {
    let script = format!(
        "set -e; aval() {{ \"$AVAL\" --json \"$@\"; }}
         printf secret | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null & keyring=$!
         trap 'kill $keyring' EXIT
         gdbus wait --session --timeout 60 org.freedesktop.secrets
         {script}"
    );
    let mut session = aval.program("dbus-run-session");
    Ran::of(
        session
            .env_remove("AVAL_KEY_FILE")
            .env("AVAL", env!("CARGO_BIN_EXE_aval"))
            .args(["--", "sh", "-c", &script]),
    )
}

#[test]
fn the_installation_key_lives_in_the_keyring() {
    let aval = Installation::empty();
    with_keyring(&aval, &format!("aval {}", INIT.join(" "))).exited(0);
    assert_eq!(with_keyring(&aval, "aval user list --as rita").exited(0)["user"], "rita");
    aval.by("rita", &["user", "list"]).failed(3, "KEYRING_UNAVAILABLE");
}

#[test]
fn an_administrator_cannot_come_to_sign_as_an_approver() {
    let aval = Installation::demo();
    let id = &aval.check("WP-1002");
    aval.by("ana", &["approve", id]).exited(0);

    let admin = |args: &[&str]| aval.by("edu", &[&["user"], args].concat());
    let add = ["add", "eva", "--name", "Eva", "--roles", "approver", "--employee", "EMP-900"];
    for alone in [&add[..], &["reset", "ana"], &["roles", "edu", "admin,approver"], &["recovery-code"]] {
        admin(alone).failed(1, "SECOND_NEEDED");
    }
    for backer in ["ana", "edu", "dora"] {
        admin(&["reset", "ana", "--with", backer]).failed(1, "SECOND_NEEDED");
    }
    admin(&["roles", "carla", "approver,admin"]).exited(0);
    aval.by("carla", &["user", "reset", "ana", "--with", "carla"]).failed(1, "SECOND_NEEDED");
    aval.by("carla", &["user", "add", "puppet", "--name", "IT", "--roles", "admin"]).exited(0);
    aval.by("puppet", &["user", "reset", "ana", "--with", "carla"]).failed(1, "SECOND_NEEDED");
    // Taking the role away first, or all the other approvers', is no way round.
    for user in ["ana", "carla", "joao"] {
        admin(&["roles", user, "officer"]).exited(0);
    }
    admin(&["reset", "ana"]).failed(1, "SECOND_NEEDED");
    admin(&add).failed(1, "SECOND_NEEDED");
    assert!(aval.by("edu", &["inbox"]).stderr.contains("Only one person can sign"));
    admin(&["roles", "ana", "approver", "--with", "bruno"]).exited(0);
    admin(&["reset", "dora"]).exited(0);

    admin(&["reset", "ana", "--with", "bruno"]).exited(0);
    assert_eq!(aval.by("dora", &["show", id]).exited(0)["approvedBy"], json!([]));
    let seen = aval.by("dora", &["activity", "--changes", "--limit", "2"]).stdout;
    assert!(
        seen.contains("Eduardo Sá reset the account of Ana Ribeiro")
            && seen.contains("Bruno Tavares took part"),
        "{seen}"
    );
    aval.run(&["audit", "verify"]).exited(0);
}

#[test]
fn the_recovery_code_resets_an_account_once_and_is_no_passphrase() {
    let aval = Installation::empty();
    let code = aval.run(&INIT).exited(0)["recoveryCode"].as_str().unwrap().to_owned();
    let recover = |code: &str| {
        let mut command = aval.command(&["user", "recover", "rita"]);
        Ran::of(command.env("AVAL_RECOVERY_CODE", code).env("AVAL_NEW_PASSPHRASE", "a new passphrase"))
    };
    let list = |passphrase: &str| {
        Ran::of(aval.command(&["user", "list", "--as", "rita"]).env("AVAL_PASSPHRASE", passphrase)).status
    };
    assert_eq!(list(&code), 1);
    recover("0000").failed(1, "AUTHENTICATION_FAILED");

    let next = recover(&code.to_lowercase().replace('-', " ")).exited(0)["code"].as_str().unwrap().to_owned();
    assert_eq!((list("a new passphrase"), list("aval-demo")), (0, 1));
    recover(&code).failed(1, "AUTHENTICATION_FAILED");
    recover(&next).exited(0);
    for file in crate::support::files(aval.0.path()) {
        assert!(!contents(&file).contains(&code), "{file:?}");
    }
}

#[test]
fn whoever_has_only_the_recovery_code_cannot_sign_with_the_account_that_they_reset() {
    let aval = Installation::demo();
    let code = aval.by("edu", &["user", "recovery-code", "--with", "bruno"]).exited(0)["code"].take();
    let with = |code: &serde_json::Value, args: &[&str]| {
        Ran::of(aval.command(args).env("AVAL_RECOVERY_CODE", code.as_str().unwrap()))
    };
    with(&code, &["user", "reset", "joao", "--with-recovery-code", "--as", "edu"]).exited(0);
    with(&code, &["user", "recover", "ana"]).exited(0);

    let id = &aval.check("WP-1004");
    for user in ["ana", "joao"] {
        assert!(
            aval.by(user, &["approve", id])
                .failed(2, "INVALID_INPUT")
                .contains("until another approver confirms")
        );
    }
    aval.by("edu", &["user", "reset", "joao", "--with", "ana"]).failed(2, "INVALID_INPUT");
    assert!(
        aval.by("bruno", &["inbox"]).stderr.contains("recovery code was used on the account of Ana Ribeiro")
    );
    aval.by("edu", &["user", "reset", "ana", "--with", "bruno"]).exited(0);
    assert_eq!(aval.by("ana", &["approve", id]).exited(0)["state"], "COMPLETED");

    aval.by("joao", &["user", "confirm", "joao"]).failed(1, "SEGREGATION_OF_DUTIES");
    aval.by("edu", &["user", "confirm", "joao"]).failed(1, "NOT_PERMITTED");
    aval.by("bruno", &["user", "confirm", "joao"]).exited(0);
    assert_eq!(aval.by("joao", &["approve", &aval.check("WP-1006")]).exited(0)["state"], "COMPLETED");
}

/// Every other test sets the variable that makes hashing cheap.
#[test]
fn a_passphrase_is_hashed_at_full_strength() {
    let aval = Installation::empty();
    let run = |args: &[&str]| Ran::of(aval.command(args).env_remove("AVAL_TEST_WEAK_HASHING"));
    run(&INIT).exited(0);
    run(&["user", "add", "ana", "--name", "Ana", "--roles", "auditor", "--as", "rita"]).exited(0);
    let stored = contents(aval.path("data/tenants/acme/store.sqlite"));
    let recipes = |memory: &str| stored.matches(&format!("\"memoryKib\":{memory}")).count();
    assert!(recipes("") >= 2 && recipes("") == recipes("65536,\"passes\":3}"), "{}", recipes(""));
}
