//! How a sign-in ends, and what its doorbell can do.

use aval_runtime::keys;
use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::demo_desk;
use crate::support::desk::says;
use crate::support::server::Server;

/// At the site, at the desk, and at the doorbell.
async fn works(server: &Server, session: &Value) -> bool {
    let mut outcomes = Vec::new();
    for (token, request) in [("token", "areas"), ("token", "choices"), ("doorbell", "doorbell")] {
        outcomes.push(
            server.call("1", session[token].as_str(), json!({ "type": request })).await["code"].clone(),
        );
    }
    outcomes.dedup();
    assert!(outcomes == [Value::Null] || outcomes == ["SIGNED_OUT"], "{outcomes:?}");
    outcomes[0].is_null()
}

#[tokio::test]
async fn a_sign_in_that_was_ended_stays_ended() {
    let aval = Installation::demo();
    let server = aval.serve();
    let [phone, desk, bruno, carla] =
        futures::future::join_all(["ana", "ana", "bruno", "carla"].map(|user| server.session("demo", user)))
            .await
            .try_into()
            .unwrap();
    server.call("1", phone["token"].as_str(), json!({ "type": "signOut" })).await;
    assert!(!works(&server, &phone).await && works(&server, &bruno).await);
    aval.by("edu", &["user", "sign-out", "bruno"]).exited(0);
    for verb in ["disable", "enable"] {
        aval.by("edu", &["user", verb, "carla", "--with", "ana"]).exited(0);
    }
    drop(server);

    let server = aval.serve();
    for (session, lasts) in [
        (&phone, false),
        (&desk, true),
        (&bruno, false),
        (&carla, false),
        (&server.session("demo", "bruno").await, true),
    ] {
        assert_eq!(works(&server, session).await, lasts, "{}", session["account"]);
    }
    server.call("2", desk["token"].as_str(), json!({ "type": "endSignIns", "user": "ana" })).await;
    assert!(!works(&server, &desk).await);
    says(aval.by("dora", &["activity"]).stdout, "Eduardo Sá signed Bruno Tavares out everywhere");
    aval.run(&["audit", "verify"]).exited(0);
}

#[tokio::test]
async fn a_token_lasts_twelve_hours_and_cannot_be_made_to_last_longer() {
    let aval = Installation::demo();
    let server = aval.serve();
    let token = server.token("demo", "ana").await;
    let [_, id, until, ..] = token.split(':').collect::<Vec<_>>()[..] else { panic!("{token}") };
    let until: i64 = until.parse().unwrap();
    assert!(until <= (Utc::now() + TimeDelta::hours(12)).timestamp());
    let code = async |token: String| {
        server.call("1", Some(&token), json!({ "type": "areas" })).await["code"].clone()
    };
    assert_eq!(code(token.replace(&until.to_string(), &(until + 1).to_string())).await, "SIGNED_OUT");

    // As the site would have made them at other times.
    let secrets: Value =
        serde_json::from_slice(&std::fs::read(aval.path("data/tenants/demo/demo-keys.json")).unwrap())
            .unwrap();
    let seed =
        secrets.as_object().unwrap().values().find_map(|secret| hex::decode(secret.as_str()?).ok()).unwrap();
    let tenant = aval_runtime::store::Reader::open(&aval.store())
        .unwrap()
        .with_key(&aval.demo_key())
        .unwrap()
        .read(|db| db.tenant())
        .await
        .unwrap()
        .0;
    let made = |until: i64| {
        let message = format!("Work:{id}:{until}:0:{}:ana", tenant.accounts["ana"].key.id());
        format!(
            "demo:{id}:{until}:{}:ana",
            hex::encode(keys::mac(
                &keys::mac(&seed.as_slice().try_into().unwrap(), b"sign-in tokens"),
                message.as_bytes()
            ))
        )
    };
    assert_eq!(
        [code(made(until - 3600)).await, code(made(Utc::now().timestamp() - 1)).await],
        [Value::Null, json!("SIGNED_OUT")]
    );
}

#[tokio::test]
async fn a_doorbell_rings_for_those_who_can_sign_and_opens_nothing() {
    let aval = Installation::demo();
    let (id, server) = (aval.check("WP-1002"), aval.serve());
    // Carla asked for the permit, and Edu is no approver.
    for (user, waiting) in [("bruno", json!([id])), ("carla", json!([])), ("edu", json!([]))] {
        let session = server.session("demo", user).await;
        let doorbell = session["doorbell"].as_str();
        assert_eq!(server.call("1", doorbell, json!({ "type": "doorbell" })).await["waiting"], waiting);
        for request in [
            json!({ "type": "session" }),
            json!({ "type": "show", "execution": id }),
            json!({ "type": "choices" }),
        ] {
            assert_eq!(server.call("2", doorbell, request).await["code"], "SIGNED_OUT");
        }
    }
}

#[tokio::test]
async fn a_doorbell_tells_of_alerts_only_those_who_may_read() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1004").await;
    desk.change("area.setAlarm", json!({ "id": "A-SUB", "alarm": true, "reason": "Smoke" })).await;
    for (user, alerts) in [("bruno", 1), ("edu", 0)] {
        let session = desk.server.session("demo", user).await;
        let rung = desk.server.call("1", session["doorbell"].as_str(), json!({ "type": "doorbell" })).await;
        assert_eq!(rung["alerts"].as_array().unwrap().len(), alerts, "{user}");
    }
}
