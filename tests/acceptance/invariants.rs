//! Those invariants of docs/architecture.md that take the real programs, by number.

use serde_json::json;

use crate::support::{Installation, files, root};

fn mentioning(folder: &str, words: &[&str]) -> Vec<std::path::PathBuf> {
    assert!(files(root().join(folder)).count() > 10);
    let mentions = |path: &std::path::PathBuf| {
        words.iter().any(|word| std::fs::read_to_string(path).unwrap().contains(word))
    };
    files(root().join(folder))
        .filter(mentions)
        .map(|path| path.strip_prefix(root()).unwrap().to_owned())
        .collect()
}

#[test]
fn i2_a_view_is_rebuilt_from_the_journal_alone() {
    let aval = Installation::demo();
    let id = &aval.check("WP-1002");
    aval.by("ana", &["approve", id]).exited(0);
    let live = aval.by("bruno", &["approve", id]).exited(0);
    aval.database().execute_batch("DELETE FROM executions; DELETE FROM records").unwrap();
    let mut shown = aval.by("bruno", &["show", id]).exited(0);
    // How the permit stands now is all that comes from the records.
    assert_eq!(shown["now"].take()["tone"], "UNKNOWN");
    assert_eq!(shown, live);
}

#[tokio::test]
async fn i5_tenant_and_actor_come_from_the_sign_in() {
    let aval = Installation::demo();
    let id = aval.check("WP-1004");
    aval.run(&crate::accounts::INIT).exited(0);
    aval.by("rita", &["--tenant", "acme", "user", "add", "ana", "--name", "Ana", "--roles", "officer"])
        .exited(0);
    assert!(aval.by("ana", &["inbox"]).failed(2, "INVALID_INPUT").contains("--tenant"));
    let server = aval.serve();
    let (foreign, auditor) = (server.token("acme", "ana").await, server.token("demo", "dora").await);
    let cancel = json!({ "type": "cancel", "execution": id });
    for (token, request, code) in [
        (foreign.clone(), cancel.clone(), "NOT_FOUND"),
        (foreign.replace("acme:", "demo:"), cancel.clone(), "SIGNED_OUT"),
        (auditor.replace(":dora", ":ana"), cancel.clone(), "SIGNED_OUT"),
        (auditor.clone(), cancel, "NOT_PERMITTED"),
        (auditor, json!({ "type": "cancel", "execution": id, "by": "ana" }), "INVALID_INPUT"),
        (foreign, json!({ "type": "show", "execution": id, "tenant": "demo" }), "INVALID_INPUT"),
    ] {
        assert_eq!(server.call("1", Some(&token), request).await["code"], code);
    }
}

#[tokio::test]
async fn i13_every_client_gets_the_same_answer_and_the_api_decides() {
    let aval = Installation::demo();
    let id = aval.check("WP-1001");
    let printed = aval.by("carla", &["show", &id]).exited(0);
    let server = aval.serve();
    let token = server.token("demo", "carla").await;
    assert_eq!(server.call("1", Some(&token), json!({ "type": "show", "execution": id })).await, printed);

    // The screens offer her no button. Sending the call anyway changes nothing.
    assert_eq!(printed["actions"]["approve"], false);
    let sign = json!({ "type": "sign", "execution": id, "meaning": "APPROVE", "signer": { "user": "carla", "passphrase": "aval-demo" } });
    assert_eq!(server.call("2", Some(&token), sign).await, printed["actions"]["whyNot"]);
    let carriers = mentioning("ui/src", &["@tauri-apps", " fetch("]);
    assert!(
        !carriers.is_empty() && carriers.iter().all(|file| file.starts_with("ui/src/backend")),
        "{carriers:?}"
    );
}
