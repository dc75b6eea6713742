//! What a server refuses before the API hears of it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::StreamExt;
use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::says;
use crate::support::installation::PASSPHRASE;
use crate::support::server::{Server, approve, sent, sign_in};

fn sites(server: &Server) -> reqwest::RequestBuilder {
    server.post("/api", "1", None, json!({ "type": "sites" }))
}

/// The status line that answers these headers, with none of the body sent.
fn answer_to_headers(server: &Server, path: &str, length: usize) -> String {
    let mut stream = TcpStream::connect(server.address()).unwrap();
    write!(stream, "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n").unwrap();
    BufReader::new(stream).lines().next().unwrap().unwrap()
}

#[tokio::test]
async fn a_call_that_opens_no_site_is_held_to_the_length_of_an_id_too() {
    let aval = Installation::empty();
    let server = aval.serve();
    for (length, words) in [(0, "1 to 64 bytes"), (64, "[]"), (65, "1 to 64 bytes")] {
        let request = server.post("/api", &"a".repeat(length), None, json!({ "type": "sites" }));
        says(sent(request).await.1, words);
    }
}

#[tokio::test]
async fn it_takes_only_json_from_its_own_pages_and_sends_strict_headers() {
    let aval = Installation::empty();
    let server = aval.serve();
    let post = || server.client.post(format!("{}/api", server.url));
    for (request, status, words) in [
        (sites(&server).header("origin", &server.url).header("sec-fetch-site", "same-origin"), 200, "[]"),
        (sites(&server).header("sec-fetch-site", "cross-site"), 403, "Another site"),
        (sites(&server).header("origin", "https://example.test"), 403, "Another site"),
        (sites(&server).header("host", "example.test"), 421, "--proxy"),
        (post().form(&[("a", "b")]), 415, "application/json"),
        (post().json(&json!({})).header("accept-language", "pt-BR"), 400, "não é uma chamada"),
    ] {
        let answer = sent(request).await;
        assert_eq!(answer.0, status, "{answer:?}");
        says(answer.1, words);
    }
    let page = server.get("/").send().await.unwrap();
    says(page.headers()["content-security-policy"].to_str().unwrap(), "frame-ancestors 'none'");
    assert_eq!(
        [&page.headers()["cache-control"], &page.headers()["x-content-type-options"]],
        ["no-store", "nosniff"]
    );
    let page = page.text().await.unwrap();
    let script = page.split_once("src=\"").unwrap().1.split_once('"').unwrap().0;
    assert_eq!(server.get(script).send().await.unwrap().headers()["content-type"], "text/javascript");
}

#[tokio::test]
async fn a_large_body_is_refused_unread_unless_it_is_an_import_by_someone_who_may() {
    let aval = Installation::demo();
    let server = aval.serve();
    says(answer_to_headers(&server, "/api", (1 << 20) + 1), "413");
    // Signed out, and told so at once.
    says(answer_to_headers(&server, "/api/files", 60_000_000), "200");

    let (ana, dora) = (server.token("demo", "ana").await, server.token("demo", "dora").await);
    let sheet = STANDARD.encode(format!("Matrícula;Nome;Notas\n9001;Rita Lobo;{}\n", "x".repeat(1 << 20)));
    let import = json!({ "type": "import", "sheet": { "kind": "employees", "name": "a.csv", "data": sheet, "options": {} }, "everyRecord": false });
    let padded = json!({ "type": "findPeople", "search": sheet });
    for (path, token, request) in
        [("/api", &ana, &import), ("/api/files", &ana, &padded), ("/api/files", &dora, &import)]
    {
        let (status, error) = sent(server.post(path, "1", Some(token), request.clone())).await;
        assert_eq!(status, 413, "{path}");
        says(error, "at most 1 MiB");
    }
    assert_eq!(sent(server.post("/api/files", "2", Some(&ana), import)).await.1["added"], 1);
}

#[tokio::test]
async fn wrong_passphrases_slow_their_address_whichever_accounts_they_name() {
    let aval = Installation::demo();
    let server = aval.serve_with(&["--proxy", "127.0.0.1", "--tenant", "demo"]);
    let from = |hops: String, token: Option<&str>, request: Value| {
        sent(server.post("/api", "1", token, request).header("x-forwarded-for", hops))
    };
    // Sent together, from one /64, each with a first hop of the client's own invention.
    let guesses = (0..60).map(|n| {
        let hop = [format!("2001:db8::{n}"), format!("[2001:db8::{n}]"), format!("[2001:db8::{n}]:4{n}")];
        from(format!("192.0.2.{n}, {}", hop[n % 3]), None, sign_in("demo", &format!("user{n}"), "not this"))
    });
    let tried =
        futures::future::join_all(guesses).await.into_iter().filter(|(status, _)| *status == 200).count();
    assert!((20..40).contains(&tried), "{tried}");

    // Someone who is signed in behind that address can still sign.
    let ana = from("192.0.2.1:50123".to_owned(), None, sign_in("demo", "ana", PASSPHRASE)).await.1;
    let signed = from("2001:db8::1".to_owned(), ana["token"].as_str(), approve("EX-1", "ana")).await;
    assert_eq!((signed.0, &signed.1["code"]), (200, &json!("NOT_FOUND")));

    let guesses = (0..60)
        .map(|n| from(format!("192.0.2.{n}"), ana["token"].as_str(), approve("EX-1", &format!("user{n}"))));
    let refused = futures::future::join_all(guesses).await.into_iter().find(|(status, _)| *status == 429);
    says(refused.unwrap().1, "Too many wrong passphrases from here");
}

#[tokio::test]
async fn a_flood_is_refused_and_those_signed_in_behind_its_address_go_on() {
    let aval = Installation::demo();
    let server = aval.serve();
    let ana = server.token("demo", "ana").await;
    // With no proxy, the header is nobody's word.
    let flood = |n: u32| {
        server.get("/nothing").header("x-forwarded-for", format!("192.0.2.{}", n % 250)).bearer_auth(n).send()
    };
    let replies = futures::stream::iter(0..20_000).map(flood).buffer_unordered(8).map(Result::unwrap);
    let refused =
        Box::pin(replies.filter(|reply| std::future::ready(reply.status() == 429))).next().await.unwrap();
    assert_eq!(refused.headers()["retry-after"], "1");
    says(refused.text().await.unwrap(), "Too many requests");
    for _ in 0..100 {
        assert_eq!(
            sent(server.post("/api", "1", Some(&ana), json!({ "type": "changes", "afterSeq": 0 }))).await.0,
            200
        );
    }
}

#[tokio::test]
async fn only_the_named_sites_are_served_and_the_demo_never_by_accident() {
    let aval = Installation::demo();
    ["north", "south"].into_iter().for_each(|site| aval.add_site(site));
    let (all, north) = (aval.serve_tls(&[]), aval.serve_with(&["--tenant", "north"]));
    let listed = async |server| {
        sent(sites(server))
            .await
            .1
            .as_array()
            .unwrap()
            .iter()
            .map(|site| site["tenant"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (listed(&all).await, listed(&north).await),
        (vec![json!("north"), json!("south")], vec![json!("north")])
    );
    for (server, tenant) in [(&all, "demo"), (&north, "south"), (&north, "absent")] {
        assert_eq!(
            server.session(tenant, "mal").await["message"],
            "Name one of the sites that this server has."
        );
    }
    let south = all.token("south", "mal").await;
    assert_eq!(north.call("1", Some(&south), json!({ "type": "accounts" })).await["code"], "SIGNED_OUT");
    let renamed = south.replacen("south", "north", 1);
    assert_eq!(all.call("1", Some(&renamed), json!({ "type": "accounts" })).await["code"], "SIGNED_OUT");
    says(
        all.get("/").send().await.unwrap().headers()["strict-transport-security"].to_str().unwrap(),
        "max-age",
    );
}

#[test]
fn it_does_not_start_in_a_way_that_would_expose_the_site() {
    let aval = Installation::demo();
    let junk = aval.path("junk.pem").display().to_string();
    std::fs::write(&junk, "junk").unwrap();
    for (flags, words) in [
        (&["--proxy", "127.0.0.1", "--set-up"][..], "cannot be used with"),
        (&["--tls-cert", &junk], "--tls-key"),
        (&["--tls-cert", &junk, "--tls-key", &junk], "no certificate in PEM"),
        (&["--tenant", "demo,absent"], "no site called “absent”"),
    ] {
        says(
            aval.run(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat()).failed(2, "INVALID_INPUT"),
            words,
        );
    }
}
