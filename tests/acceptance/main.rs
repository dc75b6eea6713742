//! Aval, tested as it is used: the real command line and server, on real stores.

#![cfg(test)]

mod accounts;
mod asking;
mod backups;
mod bad_input;
mod bad_replies;
mod benchmark;
mod bundle_check;
mod cancelling;
mod connections;
mod importing_people;
mod importing_steps;
mod imports;
mod in_force;
mod invariants;
mod joining;
mod journal;
mod life;
mod lifecycle;
mod looking_back;
mod models;
mod network;
mod observing;
mod own_records;
mod packs;
mod planning;
mod recovery;
mod release;
mod remote_agents;
mod routes;
mod scenarios;
mod serving;
mod sign_ins;
mod simulator;
mod spreadsheets;
mod standing;
mod support;
mod tutorial;
mod upgrading;
mod watch;
