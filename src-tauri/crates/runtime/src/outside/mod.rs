//! Connectors to a language model and to a remote agent, neither of which is a source of records.

mod a2a;
mod json_rpc;
mod model;
mod strict_schema;

pub use self::a2a::{RemoteAgent, credential_key};
pub use self::model::LanguageModel;
