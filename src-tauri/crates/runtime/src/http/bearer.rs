//! The token that goes with each request: as stored, or got by OAuth 2 client credentials.

use std::time::Duration;

use aval_engine::{Auth, Cause, ClientAuth, Failure, Oauth};
use reqwest::{Client, header};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::Mutex;
use tokio::time::Instant;
use url::form_urlencoded::byte_serialize;

use super::response::{self, Refusal};
use crate::{Fault, Vault};

/// The lifetime of a token that states none, and the limit for one that does.
const LONGEST_TOKEN_LIFE: Duration = Duration::from_secs(3600);

pub(super) struct Bearer {
    auth: Auth,
    vault: Vault,
    /// The token and when to renew it. Locked while a token is fetched, so that calls made together share one.
    held: Mutex<Option<(SecretString, Instant)>>,
}

impl Bearer {
    pub(super) fn new(auth: Auth, vault: Vault) -> Self {
        Self { auth, vault, held: Mutex::default() }
    }

    pub(super) async fn token(&self, client: &Client) -> Result<SecretString, Fault> {
        let mut held = self.held.lock().await;
        if let Some((token, _)) = held.as_ref().filter(|(_, until)| Instant::now() < *until) {
            return Ok(token.clone());
        }
        let (vault, name) = (self.vault.clone(), self.auth.secret_name.clone());
        let denied = |error: &dyn std::error::Error| Failure::because(Cause::Denied, error.to_string());
        let secret =
            tokio::task::spawn_blocking(move || vault.get(&name)).await.map_err(|error| denied(&error))?;
        let secret = secret.map_err(|error| denied(&error))?;
        let (token, life) = match &self.auth.oauth {
            Some(oauth) => exchange(client, oauth, secret.expose_secret()).await?,
            None => (secret, LONGEST_TOKEN_LIFE),
        };
        *held = Some((token.clone(), Instant::now() + life.mul_f64(0.9)));
        Ok(token)
    }

    /// Forgets a token that was turned down, and says whether another could be had.
    pub(super) async fn renewable(&self, refused: &SecretString) -> bool {
        self.held.lock().await.take_if(|(token, _)| token.expose_secret() == refused.expose_secret());
        self.auth.oauth.is_some()
    }
}

/// RFC 6749, sections 2.3.1 and 4.4.
async fn exchange(client: &Client, oauth: &Oauth, secret: &str) -> Result<(SecretString, Duration), Fault> {
    let encoded = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
    let in_body = oauth.client_auth == Some(ClientAuth::ClientSecretPost);
    let form = [
        ("grant_type", Some("client_credentials")),
        ("scope", oauth.scope.as_deref()),
        ("audience", oauth.audience.as_deref()),
        ("client_id", in_body.then_some(&oauth.client_id)),
        ("client_secret", in_body.then_some(secret)),
    ];
    let form: Vec<_> = form.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    let mut request = client.post(&oauth.token_url).header(header::ACCEPT, "application/json").form(&form);
    if !in_body {
        request = request.basic_auth(encoded(&oauth.client_id), Some(encoded(secret)));
    }
    let granted = async {
        let reply = request.send().await.map_err(response::unreachable)?;
        if !reply.status().is_success() {
            return Err(response::refusal(reply, Some(secret)).await.naming(|body| &body["error"]));
        }
        let (mut grant, _) = response::json(reply).await?;
        let Some(token) = grant["access_token"].as_str() else {
            response::forget(secret, &mut grant);
            let refusal = Refusal { body: grant, ..response::malformed("it has no access token").into() };
            return Err(refusal.naming(|body| &body["error"]));
        };
        if grant["token_type"].as_str().is_some_and(|kind| !kind.eq_ignore_ascii_case("bearer")) {
            return Err(response::malformed("its token is not a bearer token").into());
        }
        // Some servers write the number as text.
        let seconds = grant["expires_in"].as_u64().or_else(|| grant["expires_in"].as_str()?.parse().ok());
        let life = seconds.map_or(LONGEST_TOKEN_LIFE, Duration::from_secs);
        Ok((token.into(), life.min(LONGEST_TOKEN_LIFE)))
    };
    granted.await.map_err(|Fault { failure, retry_after, used }| {
        // The call itself was never sent, so the cause must not be one that counts as the source having accepted it.
        let cause = if failure.cause == Cause::Unavailable { Cause::Unavailable } else { Cause::Refused };
        Fault {
            failure: Failure::because(
                cause,
                format!("the token server: {}", failure.detail.unwrap_or_default()),
            ),
            retry_after,
            used,
        }
    })
}
