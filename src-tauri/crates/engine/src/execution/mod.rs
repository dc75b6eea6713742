//! One execution of a plan.
//!
//! | Phase     | On                                         | Goes to                          |
//! |-----------|--------------------------------------------|----------------------------------|
//! | Checking  | the subject does not exist                 | FAILED                           |
//! | Checking  | in doubt, and a failed step asks for it    | Review, from which it checks again |
//! | Checking  | anything does not pass                     | BLOCKED                          |
//! | Checking  | ready, with no votes or with void ones     | Review if in conflict, Approval  |
//! | Checking  | ready, votes stand, the lock keys differ   | Locking                          |
//! | Checking  | ready, votes stand                         | Releasing                        |
//! | Review    | resolved                                   | Approval                         |
//! | Approval  | the last vote                              | Locking                          |
//! | Locking   | nothing clashes                            | Checking                         |
//! | Locking   | an unverified mutation clashes             | BLOCKED                          |
//! | Releasing | read back, unchanged, after an error       | Releasing, or Checking if stale  |
//! | Releasing | read back otherwise                        | COMPLETED, FAILED or UNVERIFIED  |
//! | UNVERIFIED | read back again; settled by an approver   | Releasing; FAILED                |
//! | any       | rejected, cancelled or out of time, before | REJECTED, CANCELLED or EXPIRED   |
//! |           | the intent to mutate is recorded           |                                  |

mod answer;
mod apply;
mod audit;
mod brief;
mod checks;
mod conclude;
mod decide;
mod event;
mod failure;
mod grant;
mod handoff;
mod measures;
mod messages;
mod mutation;
mod origin;
mod outside;
mod pending;
mod privacy;
mod reach;
mod read_back;
mod requests;
mod state;
mod task_state;
mod tasks;
mod trust;
mod votes;
mod world;

pub use answer::{Agreement, Reply};
pub use decide::{Input, Start};
pub use event::Event;
pub use measures::Measures;
pub use origin::{Asked, Origin};
pub use outside::Referral;
pub use pending::Pending;
pub use reach::Reach;
pub use read_back::PAUSES_AFTER_DEFERRAL;
pub use state::*;
pub use task_state::*;
pub use world::{Holder, World};
