//! Aval, tested as it is used: scenarios, the real command line, and the API on real stores.

#![cfg(test)]

mod accounts;
mod approvals;
mod asking;
mod backups;
mod bad_input;
mod bad_replies;
mod chaos;
mod connections;
mod deadlines;
mod governance;
mod imports;
mod invariants;
mod journal;
mod life;
mod limits;
mod looking_back;
mod misbehaving;
mod observing;
mod packs;
mod planning;
mod recovery;
mod release;
mod rules;
mod scenarios;
mod spreadsheets;
mod support;
mod watch;
