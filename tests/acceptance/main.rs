//! Aval, tested as it is used: scenarios, the real command line, and the API on real stores.

#![cfg(test)]

mod accounts;
mod approvals;
mod bad_input;
mod invariants;
mod journal;
mod release;
mod rules;
mod scenarios;
mod support;
