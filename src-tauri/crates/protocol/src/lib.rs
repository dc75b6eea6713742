//! Every request, response and error code. Tauri, the local socket and HTTP only carry these, and the screens'
//! types and the OpenAPI document are made from them.

mod agents;
mod attachment;
mod backup;
mod change;
mod collaboration;
mod common;
mod comparison;
mod connections;
mod description;
mod error;
mod execution;
mod figures;
mod history;
mod import;
mod inbox;
mod job;
mod link;
mod proof;
mod records;
mod register;
mod request;
mod response;
mod rollout;
mod secret;
mod simulator;
mod site;

pub use agents::*;
pub use attachment::*;
pub use aval_engine::tenant::{CaseKind, CaseResult, Certification, Stage, Tally};
pub use aval_engine::{
    ClientAuth, Decision, Duty, ExecutionState, FoundBy, Health, Language, Meaning, MessageKind,
    MessageState, ModelChoice, ResultStatus, Risk, TaskStatus, Verdict,
};
pub use backup::*;
pub use change::*;
pub use collaboration::*;
pub use common::*;
pub use comparison::*;
pub use connections::*;
pub use description::*;
pub use error::*;
pub use execution::*;
pub use figures::*;
pub use history::*;
pub use import::*;
pub use inbox::*;
pub use job::*;
pub use link::*;
pub use proof::*;
pub use records::*;
pub use register::*;
pub use request::*;
pub use response::*;
pub use rollout::*;
pub use secret::*;
pub use simulator::*;
pub use site::*;
