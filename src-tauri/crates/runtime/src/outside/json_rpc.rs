//! Calls to an A2A agent by JSON-RPC. The protocol's own client hides the HTTP status, and reads a reply of any size.

use std::sync::Arc;

use a2a::{JsonRpcId, JsonRpcRequest, JsonRpcResponse};
use a2a_pb::protojson_conv::{ProtoJsonPayload, from_value, to_value};
use aval_engine::{Cause, Failure};
use reqwest::{Method, RequestBuilder};
use url::Url;

use crate::http::{malformed, response};
use crate::{Fault, Http, Order};

#[derive(Clone)]
pub(super) struct Endpoint {
    pub http: Arc<Http>,
    pub url: Url,
    pub credential: String,
    pub order: Order,
}

impl Endpoint {
    pub(super) async fn call<T: ProtoJsonPayload>(
        &self,
        method: &str,
        params: &impl ProtoJsonPayload,
    ) -> Result<T, Fault> {
        let params = to_value(params).map_err(|error| Failure::because(Cause::Denied, error.to_string()))?;
        let call = JsonRpcRequest::new(JsonRpcId::String(a2a::new_message_id()), method, Some(params));
        let complete = |request: RequestBuilder| {
            request.header(a2a::SVC_PARAM_VERSION, a2a::VERSION).bearer_auth(&self.credential).json(&call)
        };
        let sent = self.http.send(Method::POST, self.url.clone(), &self.order, complete).await;
        let (reply, _) = response::json(sent.map_err(|refusal| refusal.fault)?).await?;
        match serde_json::from_value(reply).map_err(|_| malformed("it is not JSON-RPC"))? {
            // The agent's message could hold anything, so only the code is kept.
            JsonRpcResponse { error: Some(error), .. } => {
                let passing = error.code == a2a::error_code::INTERNAL_ERROR;
                let cause = if passing { Cause::Unavailable } else { Cause::Refused };
                Err(Failure::because(cause, format!("A2A error {}", error.code)).into())
            }
            JsonRpcResponse { id, result: Some(result), .. } if id == call.id => {
                Ok(from_value(result).map_err(|_| malformed("it is not a result of A2A 1.0"))?)
            }
            _ => Err(malformed("it is not the result of this call").into()),
        }
    }
}
