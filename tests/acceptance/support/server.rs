//! The real `aval serve`, on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::installation::{Installation, PASSPHRASE};

/// Dropping it kills it.
pub struct Server {
    child: Child,
    pub url: String,
    pub fingerprint: Option<String>,
    pub client: reqwest::Client,
}

impl Installation {
    pub fn serve(&self) -> Server {
        self.serve_with(&[])
    }

    pub fn serve_with(&self, flags: &[&str]) -> Server {
        Server::start(&mut self.command(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat()))
    }

    /// With a certificate that only the server's own client trusts.
    pub fn serve_tls(&self, flags: &[&str]) -> Server {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let [chain, key] = [("chain.pem", made.cert.pem()), ("key.pem", made.signing_key.serialize_pem())]
            .map(|(name, pem)| {
                std::fs::write(self.path(name), pem).unwrap();
                self.path(name).display().to_string()
            });
        let mut server = self.serve_with(&[&["--tls-cert", &chain, "--tls-key", &key], flags].concat());
        let trusted = reqwest::Certificate::from_der(made.cert.der()).unwrap();
        server.client = reqwest::Client::builder().no_proxy().tls_certs_only([trusted]).build().unwrap();
        server
    }
}

pub fn sign_in(tenant: &str, user: &str, passphrase: &str) -> Value {
    json!({ "type": "signIn", "tenant": tenant, "credentials": { "user": user, "passphrase": passphrase } })
}

pub fn approve(execution: &str, user: &str) -> Value {
    json!({ "type": "sign", "execution": execution, "meaning": "APPROVE", "signer": { "user": user, "passphrase": PASSPHRASE } })
}

/// The status, and the answer or the error.
pub async fn sent(request: RequestBuilder) -> (u16, Value) {
    let reply = request.send().await.unwrap();
    (reply.status().as_u16(), reply.json::<Value>().await.unwrap()["value"].take())
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stderr(Stdio::inherit()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let said: Value = serde_json::from_str(&line).unwrap();
        Self {
            child,
            url: said["listening"].as_str().expect(&line).to_owned(),
            fingerprint: said["fingerprint"].as_str().map(str::to_owned),
            client: reqwest::Client::builder().no_proxy().build().unwrap(),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn address(&self) -> &str {
        self.url.split_once("://").unwrap().1
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}{path}", self.url))
    }

    pub fn post(&self, path: &str, id: &str, token: Option<&str>, request: Value) -> RequestBuilder {
        let post = self
            .client
            .post(format!("{}{path}", self.url))
            .json(&json!({ "id": id, "language": "en", "request": request }));
        token.into_iter().fold(post, RequestBuilder::bearer_auth)
    }

    pub async fn call(&self, id: &str, token: Option<&str>, request: Value) -> Value {
        sent(self.post("/api", id, token, request)).await.1
    }

    pub async fn session(&self, tenant: &str, user: &str) -> Value {
        self.call("in", None, sign_in(tenant, user, PASSPHRASE)).await
    }

    pub async fn token(&self, tenant: &str, user: &str) -> String {
        self.session(tenant, user).await["token"].as_str().unwrap().to_owned()
    }

    /// Sends SIGTERM, and returns the exit status.
    pub fn stop(mut self) -> Option<i32> {
        assert!(Command::new("kill").arg(self.child.id().to_string()).status().unwrap().success());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
