//! The engine, the rules, the store and the seeded simulation. These need neither the command line nor the server.

#![cfg(test)]

mod approvals;
mod asking;
mod at_the_job;
mod deadlines;
mod expressions;
mod governance;
mod invariants;
mod last_moment;
mod limits;
mod misbehaving;
mod place;
mod recovery;
mod rules;
mod scenarios;
mod screen_types;
mod seeded;
mod shift;
#[path = "../storage/mod.rs"]
mod storage;
mod words;
