//! Someone at an API node. Like a console, they send a call again under its id until it gets through.

use std::sync::atomic::{AtomicU64, Ordering};

use aval_register::DEMO_PASSPHRASE;
use serde_json::{Value, json};

use super::eventually;

#[derive(Clone)]
pub struct Desk {
    pub url: String,
    user: String,
    token: String,
    client: reqwest::Client,
}

impl Desk {
    pub async fn sign_in(url: &str, tenant: &str, user: &str) -> Self {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let mut desk = Self { url: url.to_owned(), user: user.to_owned(), token: String::new(), client };
        let session =
            desk.call(json!({ "type": "signIn", "tenant": tenant, "credentials": desk.credentials() })).await;
        desk.token = session["token"].as_str().unwrap_or_else(|| panic!("{session}")).to_owned();
        desk
    }

    fn credentials(&self) -> Value {
        json!({ "user": self.user, "passphrase": DEMO_PASSPHRASE })
    }

    /// The answer, or an error that trying again would not change.
    pub async fn call(&self, request: Value) -> Value {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let id = CALLS.fetch_add(1, Ordering::Relaxed).to_string();
        let call = json!({ "id": id, "language": "en", "token": self.token, "request": request });
        eventually(&request.to_string(), async || {
            let reply = self.client.post(format!("{}/api", self.url)).json(&call).send().await.ok()?;
            let value = reply.error_for_status().ok()?.json::<Value>().await.ok()?["value"].take();
            (value["code"] != "STORAGE_FAILED" && value["code"] != "UNREACHABLE").then_some(value)
        })
        .await
    }

    pub async fn show(&self, execution: &Value) -> Value {
        self.call(json!({ "type": "show", "execution": execution["executionId"] })).await
    }

    /// When it has ended, or waits for a person.
    pub async fn at_rest(&self, execution: Value) -> Value {
        assert!(execution["state"].is_string(), "{execution}");
        if execution["state"] != "RUNNING" {
            return execution;
        }
        eventually("a rest", async || Some(self.show(&execution).await).filter(|it| it["state"] != "RUNNING"))
            .await
    }

    pub async fn check(&self, permit: &str) -> Value {
        self.at_rest(self.call(json!({ "type": "check", "permit": permit, "wait": true })).await).await
    }

    /// As it was acknowledged.
    pub async fn vote(&self, execution: &Value) -> Value {
        let (id, binding) = (&execution["executionId"], &execution["binding"]);
        let signer = self.credentials();
        self.call(json!({ "type": "sign", "execution": id, "meaning": "APPROVE", "binding": binding, "signer": signer }))
            .await
    }

    pub async fn approve(&self, execution: &Value) -> Value {
        self.at_rest(self.vote(execution).await).await
    }

    /// Points every capability at that server.
    pub async fn connect(&self, url: &str, auth: Value) {
        let connection = json!({
            "name": "Plant", "url": url, "capabilities": [], "duty": "PRIMARY", "official": true, "allowHttp": false, "auth": auth,
        });
        let connected =
            self.call(json!({ "type": "connect", "connection": connection, "second": with_bruno() })).await;
        assert!(connected.get("code").is_none(), "{connected}");
    }
}

/// The approver who takes part in what an administrator may not do alone.
pub fn with_bruno() -> Value {
    json!({ "type": "approver", "credentials": { "user": "bruno", "passphrase": DEMO_PASSPHRASE } })
}
