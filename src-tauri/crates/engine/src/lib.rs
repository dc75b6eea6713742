//! The pure core of Aval. Time, ids and identity arrive as arguments; what happened leaves as events.

mod agent;
mod budget;
pub mod bundle;
mod connection;
pub mod cpf;
mod cycles;
mod delegation;
mod discovery;
mod evidence;
pub mod execution;
mod expr;
mod finding;
mod flaw;
mod hash;
mod health;
mod ids;
pub mod intent;
mod language;
mod mapping;
mod message;
mod phrase;
mod plain;
mod policy;
mod rule_agent;
mod signature;
pub mod tenant;

pub use agent::{Brief, Reading, Request, ResultStatus, Step, Subtask, TaskResult};
pub use budget::Charge;
pub use bundle::Bundle;
pub use connection::{Auth, ClientAuth, Connection, Duty, ModelChoice, Oauth};
pub use delegation::{Authority, Delegation};
pub use discovery::FoundBy;
pub use evidence::{Answer, Cause, Evidence, Failure, Fields, Query, SecondOpinion, Source};
pub use execution::{Execution, ExecutionState, TaskStatus};
pub use expr::whole as whole_number;
pub use finding::{Decision, Finding, Risk, Verdict};
pub use flaw::Flaw;
pub use hash::Hash;
pub use health::Health;
pub use ids::{
    AgentId, CapabilityId, EvidenceId, ExecutionId, PERSON, TaskId, TenantId, UserId, bare_id, bare_tag,
    typed_id,
};
pub use language::{Language, Messages};
pub use mapping::{Endpoint, Mapping, Page};
pub use message::{Envelope, Message, MessageKind, MessageState};
pub use phrase::{Phrase, Speech};
pub use policy::{Action, Grant, Tie};
pub use rule_agent::step as rule_agent_step;
pub use signature::{Meaning, PublicKey, Signed, Statement};
pub use tenant::{Account, Tenant};

pub type Instant = chrono::DateTime<chrono::Utc>;

/// Recorded with each check. Raise it whenever a change to the engine could judge the same evidence and
/// bundle differently.
pub const EVALUATOR_VERSION: u32 = 2;
