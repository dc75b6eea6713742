//! Aval, tested as it is used: scenarios, the real command line, and the API on real stores.

#![cfg(test)]

mod accounts;
mod approvals;
mod asking;
mod backups;
mod bad_input;
mod bad_replies;
mod benchmark;
mod bundle_check;
mod chaos;
mod connections;
mod deadlines;
mod governance;
mod imports;
mod invariants;
mod joining;
mod journal;
mod last_moment;
mod life;
mod lifecycle;
mod limits;
mod looking_back;
mod misbehaving;
mod models;
mod network;
mod observing;
mod packs;
mod place;
mod planning;
mod recovery;
mod release;
mod remote_agents;
mod routes;
mod rules;
mod scenarios;
mod serving;
mod sign_ins;
mod simulator;
mod spreadsheets;
#[path = "../storage/mod.rs"]
mod storage;
mod support;
mod tutorial;
mod watch;
