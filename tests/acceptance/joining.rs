//! A console that shares its site or joins another's, and the command line on a server.

use std::sync::Arc;

use aval_host::Host;
use aval_server::Backend;
use serde_json::{Value, json};

use crate::support::desk::says;
use crate::support::installation::PASSPHRASE;
use crate::support::server::{Server, approve, sign_in};
use crate::support::{Installation, Ran, root};

struct Console(Backend);

impl Console {
    fn open(aval: &Installation) -> Self {
        Self(Backend::open(Arc::new(Host::new(Some(aval.path("data")), Some(aval.path("keys"))))))
    }

    async fn call(&self, token: &Value, request: Value) -> Value {
        let call = json!({ "id": "1", "token": token, "language": "en", "request": request });
        json!(self.0.call(serde_json::from_value(call).unwrap()).await)["value"].take()
    }

    async fn join(&self, url: &str, fingerprint: Option<&str>) -> Value {
        self.call(&Value::Null, json!({ "type": "join", "url": url, "fingerprint": fingerprint })).await
    }

    async fn token(&self, user: &str) -> Value {
        self.call(&Value::Null, sign_in("demo", user, PASSPHRASE)).await["token"].take()
    }

    async fn ask(&self, request: &str) -> Value {
        self.call(&Value::Null, json!({ "type": request })).await
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn one_console_shares_its_site_and_another_signs_on_it_across_restarts() {
    let (here, there) = (Installation::demo(), Installation::empty());
    let (id, office, yard) = (here.check("WP-1002"), Console::open(&here), Console::open(&there));
    here.add_site("north");
    let (ana, edu, share) = (
        office.token("ana").await,
        office.token("edu").await,
        json!({ "type": "share", "listen": "127.0.0.1:0" }),
    );
    assert_eq!(office.call(&ana, share.clone()).await["code"], "NOT_PERMITTED");
    assert_eq!(office.ask("link").await["sharing"], Value::Null);
    let sharing = office.call(&edu, share).await["sharing"].take();
    let (url, fingerprint) = (sharing["urls"][0].as_str().unwrap(), sharing["fingerprint"].as_str().unwrap());

    let read_aloud = format!("{} {}", &fingerprint[..12], &fingerprint[12..24]).to_uppercase();
    let joined = yard.join(url.strip_prefix("https://").unwrap(), Some(&read_aloud)).await;
    assert_eq!(joined, json!({ "kind": "JOINED", "server": url, "maySetUp": false, "sharing": null }));
    assert_eq!(yard.ask("sites").await.as_array().unwrap().len(), 1);
    let bruno = yard.token("bruno").await;
    office.call(&ana, approve(&id, "ana")).await;

    office.0.close().await;
    assert_eq!(yard.ask("sites").await["code"], "UNREACHABLE");
    let (office, yard) = (Console::open(&here), Console::open(&there));
    assert_eq!(office.ask("link").await["sharing"], sharing);
    assert_eq!(yard.call(&bruno, approve(&id, "bruno")).await["state"], "COMPLETED");

    let unshare = json!({ "type": "unshare" });
    assert_eq!(yard.call(&edu, unshare.clone()).await["code"], "NOT_PERMITTED");
    assert_eq!(office.call(&edu, unshare).await["sharing"], Value::Null);
    assert_eq!(yard.ask("sites").await["code"], "UNREACHABLE");
    says(office.call(&edu, json!({ "type": "activity" })).await, "stopped sharing");
    assert_eq!((&yard.ask("leave").await["kind"], yard.ask("sites").await), (&json!("OWN"), json!([])));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_console_joins_only_a_server_that_it_can_trust() {
    let aval = Installation::demo();
    let (server, console) = (aval.serve_tls(&[]), Console::open(&aval));
    let (url, right) = (server.url.as_str(), server.fingerprint.as_deref().unwrap());
    for (url, fingerprint, words) in [
        (url, None, "does not trust"),
        (url, Some("0".repeat(64).as_str()), "another fingerprint"),
        (url, Some(&right[..23]), "at least the first 24"),
        (&url.replace("https://", "https://ours@"), Some(right), "not a server's address"),
        (&url.replace("https", "ftp"), None, "not a server's address"),
    ] {
        says(console.join(url, fingerprint).await, words);
        assert_eq!(console.ask("link").await["kind"], "OWN");
    }
    assert_eq!(console.join(url, Some(right)).await["kind"], "JOINED");

    // Its own store may be a stale copy of the server's.
    std::fs::write(aval.path("data/console.json"), "{").unwrap();
    let console = Console::open(&aval);
    says(console.ask("sites").await, "console.json");
    console.ask("leave").await;
    assert_eq!(console.ask("sites").await[0]["tenant"], "demo");
}

#[test]
fn the_command_line_works_on_a_server_that_it_has_pinned_and_leaves_its_own_folder_alone() {
    let (there, here) = (Installation::demo(), Installation::empty());
    let server = there.serve_tls(&["--tenant", "demo"]);
    let pinned = ["--server", server.address(), "--fingerprint", &server.fingerprint.as_ref().unwrap()[..24]];
    let by = |user: &str, args: &[&str]| here.by(user, &[&pinned, args].concat());
    let view = by("ana", &["check", "WP-1004"]).exited(0);
    let id = view["executionId"].as_str().unwrap();
    assert_eq!(by("ana", &["approve", id]).exited(0)["state"], "COMPLETED");
    assert_eq!(there.by("ana", &["show", id]).exited(0)["state"], "COMPLETED");

    let [pack, bundle] = ["pack.jsonl", "bundle"].map(|name| here.path(name).display().to_string());
    by("dora", &["audit", "export", &pack]).exited(0);
    assert_eq!(here.run(&[&pinned[..], &["audit", "verify", &pack]].concat()).exited(0)["releases"], 1);
    assert_eq!(by("dora", &["audit", "verify", "--deep"]).exited(0)["releases"], 1);
    assert_eq!(by("dora", &["audit", "verify", "--signer", &"0".repeat(16)]).exited(1)["unexpected"], true);
    by("edu", &["bundle", "export", &bundle]).exited(0);
    says(by("ana", &["serve"]).failed(2, "INVALID_INPUT"), "only on its own machine");
    assert!(!here.path("data").exists());

    let mut inbox = here.command(&["inbox", "--as", "ana"]);
    says(Ran::of(inbox.env("AVAL_SERVER", &server.url)).failed(3, "UNREACHABLE"), "does not trust");
    says(
        Ran::of(inbox.env("AVAL_FINGERPRINT", "0".repeat(24))).failed(3, "UNREACHABLE"),
        "another fingerprint",
    );
    says(Ran::of(inbox.env_remove("AVAL_SERVER")).failed(2, "INVALID_INPUT"), "add --server");
}

#[test]
fn the_manuals_systemd_unit_starts_a_server_with_nothing_for_systemd_to_expand() {
    let (aval, manual) =
        (Installation::demo(), std::fs::read_to_string(root().join("docs/server.md")).unwrap());
    let command = manual.lines().find_map(|line| line.strip_prefix("ExecStart=/usr/bin/aval ")).unwrap();
    assert!(!command.contains(['%', '$']) && !manual.contains("LoadCredential"), "{command}");
    let fingerprint = aval.serve_tls(&[]).fingerprint.clone();
    let command =
        command.replace("0.0.0.0:7443", "127.0.0.1:0").replace("/etc/aval", aval.0.path().to_str().unwrap());
    let server = Server::start(&mut aval.command(&command.split(' ').collect::<Vec<_>>()));
    assert!(server.fingerprint.is_some() && server.fingerprint == fingerprint);
}
