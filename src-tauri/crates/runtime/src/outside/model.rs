//! Any endpoint that speaks OpenAI's chat completions. It is offered no tool, and is asked once.

use async_trait::async_trait;
use aval_engine::{Bundle, Cause, Connection, Grant, Source};
use serde_json::{Value, json};

use crate::http::{malformed, response};
use crate::{Connector, Fault, Http, Order, Reply, Vault};

pub struct LanguageModel {
    connection: Connection,
    http: Http,
}

impl LanguageModel {
    pub fn new(connection: &Connection, vault: &Vault) -> Self {
        Self { connection: connection.clone(), http: Http::new(connection, vault) }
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
        let question = json!({
            "model": model.name,
            "temperature": 0,
            "max_tokens": contract.max_output_tokens,
            "messages": [
                { "role": "system", "content": contract.instructions },
                { "role": "user", "content": args["input"].to_string() },
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": contract.name, "strict": true, "schema": contract.reply.source },
            },
        });
        let (completion, _) =
            response::json(self.http.post("/chat/completions", &question, order).await?).await?;

        // A completion is paid for even if it is unusable. With no count of tokens, the reserved charge stays spent.
        let count = |name: &str| completion["usage"][name].as_u64();
        let fixed = bundle.capabilities.get(&grant.query().capability).map(|it| it.cost).unwrap_or_default();
        let used = count("prompt_tokens")
            .zip(count("completion_tokens"))
            .map(|(read, written)| fixed.plus(model.charge(read, written)));
        let reply = completion["choices"][0]["message"]["content"]
            .as_str()
            .and_then(|text| serde_json::from_str::<Value>(text).ok());
        match reply.filter(|reply| contract.reply.check(reply).is_ok()) {
            Some(reply) => Ok(Reply { body: Some(json!({ "reply": reply })), used, ..Reply::default() }),
            None => Err(Fault {
                used: used.map(Box::new),
                ..malformed("it does not fit the contract's schema").into()
            }),
        }
    }
}
