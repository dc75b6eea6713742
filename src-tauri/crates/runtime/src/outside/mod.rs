//! Connectors to what is no source of records: a language model, and another agent.

mod a2a;
mod model;

pub use self::a2a::{RemoteAgent, credential_key};
pub use self::model::LanguageModel;
