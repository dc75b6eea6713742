//! Any endpoint that speaks OpenAI's chat completions. It is offered no tool, and is asked once.

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use aval_engine::{Bundle, Cause, Connection, Grant, Source};
use reqwest::{Method, Response, StatusCode};
use serde_json::{Value, json};

use super::strict_schema::make_strict;
use crate::http::{malformed, response};
use crate::{Connector, Fault, Http, Order, Reply, Vault};

pub struct LanguageModel {
    connection: Connection,
    http: Http,
    /// Whether it has turned down `max_tokens` or `temperature`, as OpenAI's reasoning models do.
    reasons: AtomicBool,
}

impl LanguageModel {
    pub fn new(connection: &Connection, vault: &Vault) -> Self {
        Self {
            connection: connection.clone(),
            http: Http::new(connection, vault),
            reasons: AtomicBool::new(false),
        }
    }

    /// Starts with the older name for the limit on tokens, since some servers ignore the newer one and would have no
    /// limit. A question that was turned down costs nothing.
    async fn complete(&self, question: &Value, most_tokens: u64, order: &Order) -> Result<Response, Fault> {
        let mut reasons = self.reasons.load(Ordering::Relaxed);
        loop {
            let mut question = question.clone();
            if reasons {
                question["max_completion_tokens"] = json!(most_tokens);
            } else {
                (question["max_tokens"], question["temperature"]) = (json!(most_tokens), json!(0));
            }
            let url = self.http.at("/chat/completions")?;
            let refusal =
                match self.http.send(Method::POST, url, order, |request| request.json(&question)).await {
                    Ok(response) => {
                        self.reasons.store(reasons, Ordering::Relaxed);
                        return Ok(response);
                    }
                    Err(refusal) => refusal,
                };
            let said = refusal.body.to_string();
            let objects = ["max_tokens", "temperature"].iter().any(|name| said.contains(name));
            if reasons || !objects || refusal.status != Some(StatusCode::BAD_REQUEST) {
                return Err(refusal.naming(|body| &body["error"]["code"]));
            }
            reasons = true;
        }
    }
}

#[async_trait]
impl Connector for LanguageModel {
    fn source(&self) -> Source {
        self.connection.source()
    }

    async fn call(&self, bundle: &Bundle, grant: &Grant, order: &Order) -> Result<Reply, Fault> {
        let args = &grant.query().args;
        let contract = args["agent"].as_str().and_then(|id| bundle.agents.get(id)?.model.as_ref());
        let (contract, model) = contract.zip(self.connection.model.as_ref()).ok_or(Cause::Denied)?;
        let mut schema = contract.reply.source.clone();
        let strict = make_strict(&mut schema);
        let question = json!({
            "model": model.name,
            "messages": [
                { "role": "system", "content": contract.instructions },
                { "role": "user", "content": args["input"].to_string() },
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": contract.name, "strict": strict, "schema": schema },
            },
        });
        let (completion, _) =
            response::json(self.complete(&question, contract.max_output_tokens, order).await?).await?;

        // A completion is paid for even if it is unusable. With no count of tokens, the reserved charge stays spent.
        let count = |name: &str| completion["usage"][name].as_u64();
        let fixed = bundle.capabilities.get(&grant.query().capability).map(|it| it.cost).unwrap_or_default();
        let used = count("prompt_tokens")
            .zip(count("completion_tokens"))
            .map(|(read, written)| fixed.plus(model.charge(read, written)));
        let choice = &completion["choices"][0];
        let why_not = match (choice["finish_reason"].as_str(), choice["message"]["refusal"].is_string()) {
            (Some("length"), _) => "it used up `maxOutputTokens` before it had answered",
            (Some("content_filter"), _) | (_, true) => "the model declined to answer",
            _ => "it does not fit the contract's schema",
        };
        let reply =
            choice["message"]["content"].as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        match reply.filter(|reply| contract.reply.check(reply).is_ok()) {
            Some(reply) => Ok(Reply { body: Some(json!({ "reply": reply })), used, ..Reply::default() }),
            None => Err(Fault { used: used.map(Box::new), ..malformed(why_not).into() }),
        }
    }
}
