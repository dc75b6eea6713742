//! A connection's secret: in the keyring, and at an OAuth 2 token server.

use axum::Json;
use axum::http::StatusCode;
use serde_json::json;

use crate::accounts::{INIT, with_keyring};
use crate::connections::{blocked_by, connect_with_secret};
use crate::support::decrypting::without_a_key;
use crate::support::desk::says;
use crate::support::remote::{Conduct, Remote, reply};
use crate::support::{Installation, files};

/// A new site, and a system whose WP-1004 needs no checklist and no equipment on file.
fn new_site() -> (Installation, Remote) {
    let remote = Remote::start();
    let general = json!({ "work": ["GENERAL"], "assetIds": [], "isolationPoints": [], "title": "Pintura" });
    json_patch::merge(&mut remote.site().records["permits"]["WP-1004"], &general);
    (Installation::empty(), remote)
}

#[test]
fn a_real_site_releases_with_its_token_in_the_secret_service() {
    let (aval, remote) = new_site();
    let script = format!(
        r#"aval {} >&2
        aval user add ana --name Ana --roles officer,approver --employee EMP-001 --as rita >&2
        echo s3cret-token | aval connect {} --token-stdin --as rita >&2
        aval approve "$(aval check WP-1004 --as ana | cut -d '"' -f 4)" --as ana"#,
        INIT.join(" "),
        remote.url
    );
    assert_eq!(with_keyring(&aval, &script).exited(0)["state"], "COMPLETED");
    assert_eq!(remote.seen("/release")[0].header("authorization"), "Bearer s3cret-token");
    let is_in_the_clear = |file| without_a_key(file).contains("s3cret-token");
    assert!(!files(aval.path("")).any(is_in_the_clear), "the keyring's own file is encrypted");
}

#[test]
fn oauth_tokens_are_shared_and_renewed_when_turned_down() {
    let (aval, remote, issuer) = (Installation::demo(), Remote::start(), Remote::start());
    let mut issued = 0;
    issuer.on("/token", move |_| {
        issued += 1;
        reply(Json(
            json!({ "access_token": format!("t{issued}"), "token_type": "Bearer", "expires_in": 600 }),
        ))
    });
    remote.on("/exams", |seen| {
        if seen.header("authorization") == "Bearer t1" {
            reply(StatusCode::UNAUTHORIZED)
        } else {
            Conduct::Serve
        }
    });
    let token_url = format!("{}/token", issuer.url);
    connect_with_secret(
        &aval,
        &[&remote.url, "--token-url", &token_url, "--client-id", "aval", "--scope", "read write"],
        "p@ss",
    )
    .exited(0);
    aval.check("WP-1001");
    let asked = issuer.seen("");
    // The header is `aval:p%40ss`.
    assert_eq!((asked.len(), asked[0].header("authorization")), (2, "Basic YXZhbDpwJTQwc3M="));
    assert_eq!(asked[0].body, "grant_type=client_credentials&scope=read+write");
    issuer.on("/token", |_| reply(StatusCode::BAD_REQUEST));
    assert!(blocked_by(&aval, "WP-1001", "permit.status").contains("the token server: HTTP 400"));
}

#[test]
fn a_token_server_may_want_a_query_an_audience_and_the_secret_in_the_body() {
    let (aval, remote, issuer) = (Installation::demo(), Remote::start(), Remote::start());
    let connect = |query: &str| {
        let url = format!("{}/token?{query}", issuer.url);
        let more = ["--client-id", "aval", "--audience", "https://plant/api", "--client-secret-post"];
        connect_with_secret(&aval, &[&[&remote.url, "--token-url", &url], &more[..]].concat(), "pass-word")
    };
    says(connect("client_secret=x").failed(2, "INVALID_INPUT"), "client_secret");
    connect("p=B2C_1").exited(0);
    issuer.on("", |_| {
        reply(Json(json!({ "access_token": "t", "token_type": "bearer", "expires_in": "3599" })))
    });
    aval.check("WP-1001");
    let [asked] = <[_; 1]>::try_from(issuer.seen("")).unwrap();
    let form = "grant_type=client_credentials&audience=https%3A%2F%2Fplant%2Fapi&client_id=aval&client_secret=pass-word";
    assert_eq!([&asked.target, asked.header("authorization"), &asked.body], ["/token?p=B2C_1", "", form]);

    for (status, body, words) in [
        (
            401,
            json!({ "error": "invalid_client", "error_description": "pass-word" }),
            "HTTP 401: invalid_client)",
        ),
        (200, json!({ "error": "bad_scope" }), "no access token: bad_scope"),
        (400, json!({ "error": "pass-word" }), "HTTP 400)"),
        (200, json!({ "access_token": "t", "token_type": "DPoP" }), "not a bearer token"),
    ] {
        issuer.on("", move |_| reply((StatusCode::from_u16(status).unwrap(), Json(body.clone()))));
        says(blocked_by(&aval, "WP-1001", "permit.status"), words);
    }
}

#[test]
fn a_long_token_is_kept_in_entries_that_windows_could_hold_and_leaves_none_behind() {
    let (aval, remote) = new_site();
    let token: String = (0..1000).map(|n| format!("{n}.")).collect();
    let script = format!(
        r#"aval {} >&2
        aval user add ana --name Ana --roles officer --as rita >&2
        echo {token} | aval connect {} --name Plant --token-stdin --as rita >&2
        aval check WP-1004 --as ana >&2
        secret-tool search --all service aval >"$HOME/connected"
        aval disconnect Plant --as rita >&2
        secret-tool search --all service aval >"$HOME/disconnected""#,
        INIT.join(" "),
        remote.url
    );
    let ran = with_keyring(&aval, &script);
    assert_eq!(ran.status, 0, "{ran:?}");
    assert_eq!(remote.seen("")[0].header("authorization"), format!("Bearer {token}"));
    let listed = |name| std::fs::read_to_string(aval.path(name)).unwrap();
    let longest =
        listed("connected").lines().filter_map(|line| Some(line.strip_prefix("secret = ")?.len())).max();
    assert!(listed("connected").contains(".998.999.") && longest.unwrap() * 2 <= 2560, "{longest:?}");
    assert!(!listed("disconnected").contains("/connection/"));
}
