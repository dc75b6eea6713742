//! An agent that speaks A2A 1.0, over JSON-RPC.

use std::sync::Arc;
use std::time::Duration;

use a2a::{
    AgentCard, AgentInterface, CancelTaskRequest, GetTaskRequest, Message, Part, PartContent, Role,
    SendMessageConfiguration, SendMessageRequest, SendMessageResponse, Task, TaskState, methods,
};
use async_trait::async_trait;
use aval_engine::{Bundle, Cause, Connection, Failure, Grant, Source};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use ed25519_dalek::{Signer, SigningKey};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::Instant;
use url::Url;

use super::json_rpc::Endpoint;
use crate::http::{malformed, response};
use crate::{Connector, Fault, Http, Order, Reply, Vault, keys};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);
const PATIENCE_WITH_FAULTS: Duration = Duration::from_secs(5);
const PATIENCE_WITH_CANCELLING: Duration = Duration::from_secs(2);

/// The key that signs remote agents' credentials. It signs nothing else, so that no credential can pass for a
/// signature of the journal's head.
pub fn credential_key(installation: &SigningKey) -> SigningKey {
    SigningKey::from_bytes(&keys::mac(installation.as_bytes(), b"agent credentials"))
}

pub struct RemoteAgent {
    connection: Connection,
    http: Arc<Http>,
    key: SigningKey,
}

/// A task that the remote agent is still working on. Dropping this cancels the task, however the call ends.
struct Unfinished {
    endpoint: Endpoint,
    task: Option<CancelTaskRequest>,
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if let (Some(task), Ok(runtime)) = (self.task.take(), tokio::runtime::Handle::try_current()) {
            let endpoint = self.endpoint.clone();
            runtime.spawn(async move {
                let cancelling = endpoint.call::<Task>(methods::CANCEL_TASK, &task);
                _ = tokio::time::timeout(PATIENCE_WITH_CANCELLING, cancelling).await
            });
        }
    }
}

impl RemoteAgent {
    pub fn new(connection: &Connection, vault: &Vault, installation: &SigningKey) -> Self {
        Self {
            connection: connection.clone(),
            http: Arc::new(Http::new(connection, vault)),
            key: credential_key(installation),
        }
    }

    /// A JSON Web Token, for this agent and this task alone.
    fn credential(&self, mut claims: Value) -> String {
        claims["aud"] = json!(self.connection.url);
        let signed = [json!({ "alg": "EdDSA", "typ": "JWT" }), claims]
            .map(|part| BASE64.encode(part.to_string()))
            .join(".");
        format!("{signed}.{}", BASE64.encode(self.key.sign(signed.as_bytes()).to_bytes()))
    }

    /// Reads the agent's card for its JSON-RPC address. That must be at the origin that an administrator
    /// registered, so the card cannot send records elsewhere.
    async fn interface(&self, skill: &Value, order: &Order) -> Result<AgentInterface, Fault> {
        let url = self.http.at("/.well-known/agent-card.json")?;
        let read = || async {
            self.http
                .send(Method::GET, url.clone(), order, |request| request)
                .await
                .map_err(|refusal| refusal.fault)
        };
        let (card, _) = response::json(persistently(read).await?).await?;
        let card: AgentCard =
            serde_json::from_value(card).map_err(|_| malformed("its card is not one of A2A 1.0"))?;
        if !card.skills.iter().any(|own| *skill == own.id) {
            return Err(Failure::because(Cause::Refused, "its card does not offer the skill").into());
        }
        let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin());
        let fits = |it: &AgentInterface| {
            it.protocol_binding == a2a::TRANSPORT_PROTOCOL_JSONRPC
                && it.protocol_version.starts_with(a2a::VERSION)
                && origin(&it.url) == origin(&self.connection.url)
        };
        let found = card.supported_interfaces.into_iter().find(fits);
        Ok(found.ok_or_else(|| {
            Failure::because(Cause::Refused, "its card offers no JSON-RPC 1.0 at the connection's address")
        })?)
    }
}

/// Makes a read again while its faults are of the kind that pass, since the agent's work would be lost with it.
async fn persistently<T, F: Future<Output = Result<T, Fault>>>(read: impl Fn() -> F) -> Result<T, Fault> {
    let mut until = None;
    loop {
        let fault = match read().await {
            Err(fault) if fault.failure.cause == Cause::Unavailable => fault,
            other => return other,
        };
        let left = until.get_or_insert(Instant::now() + PATIENCE_WITH_FAULTS).duration_since(Instant::now());
        let pause = fault.retry_after.unwrap_or_default().max(LONGEST_PAUSE);
        if pause > left {
            return Err(fault);
        }
        tokio::time::sleep(pause).await;
    }
}

#[async_trait]
impl Connector for RemoteAgent {
    fn source(&self) -> Source {
        self.connection.source()
    }

    async fn call(&self, _: &Bundle, _: &Grant, order: &Order) -> Result<Reply, Fault> {
        let referral = order.referral.as_ref().ok_or(Cause::Denied)?;
        let AgentInterface { url, tenant, .. } = self.interface(&referral.briefing["skill"], order).await?;
        let endpoint = Endpoint {
            http: Arc::clone(&self.http),
            url: Url::parse(&url).map_err(|_| Cause::Denied)?,
            credential: self.credential(referral.claims.clone()),
            order: Order { trace: order.trace, ..Order::default() },
        };
        let mut briefing = referral.briefing.clone();
        briefing["deadline"] = json!(referral.deadline);
        let request = SendMessageRequest {
            message: Message::new(Role::User, vec![Part::data(briefing).with_media_type("application/json")]),
            // With `return_immediately` the remote task has an id at once, by which it can be cancelled.
            configuration: Some(SendMessageConfiguration {
                accepted_output_modes: Some(vec!["application/json".to_owned()]),
                task_push_notification_config: None,
                history_length: Some(0),
                return_immediately: Some(true),
            }),
            metadata: None,
            tenant: tenant.clone(),
        };
        let parts = match endpoint.call(methods::SEND_MESSAGE, &request).await? {
            SendMessageResponse::Message(message) => message.parts,
            SendMessageResponse::Task(mut task) => {
                let cancel =
                    CancelTaskRequest { id: task.id.clone(), metadata: None, tenant: tenant.clone() };
                let (mut unfinished, mut pause) = (Unfinished { endpoint, task: Some(cancel) }, FIRST_PAUSE);
                while matches!(task.status.state, TaskState::Submitted | TaskState::Working) {
                    tokio::time::sleep(pause).await;
                    pause = (pause * 2).min(LONGEST_PAUSE);
                    let again =
                        GetTaskRequest { id: task.id, history_length: Some(0), tenant: tenant.clone() };
                    task = persistently(|| unfinished.endpoint.call(methods::GET_TASK, &again)).await?;
                }
                unfinished.task.take_if(|_| task.status.state.is_terminal());
                if task.status.state != TaskState::Completed {
                    return Err(Failure::because(
                        Cause::Refused,
                        format!("its task is {:?}", task.status.state),
                    )
                    .into());
                }
                task.artifacts.into_iter().flatten().flat_map(|artifact| artifact.parts).collect()
            }
        };
        let data = parts.into_iter().filter_map(|part| match part.content {
            PartContent::Data(data) => Some(data),
            _ => None,
        });
        let [reply] = <[Value; 1]>::try_from(data.collect::<Vec<_>>())
            .map_err(|_| malformed("it does not have exactly one data part"))?;
        if reply.to_string().len() > 1 << 20 {
            return Err(malformed("it is over 1 MiB").into());
        }
        Ok(Reply { body: Some(json!({ "reply": reply })), ..Reply::default() })
    }
}
