//! The grammar of the auditor's commands.

use std::path::PathBuf;

use aval_protocol::{ExecutionState, Filter};
use chrono::NaiveDate;
use clap::Subcommand;

#[derive(clap::Args)]
pub struct Narrowing {
    #[arg(long, value_name = "ID")]
    permit: Option<String>,
    /// The requester, or one of the crew
    #[arg(long, value_name = "EMPLOYEE")]
    person: Option<String>,
    /// Someone who signed
    #[arg(long, value_name = "USER")]
    approver: Option<String>,
    #[arg(long, value_name = "ID")]
    area: Option<String>,
    /// A rule that did not pass
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// A state, such as COMPLETED or BLOCKED
    #[arg(long, value_name = "STATE", value_parser = state)]
    outcome: Option<ExecutionState>,
    #[arg(long, value_name = "AGENT@VERSION")]
    agent: Option<String>,
    /// The first day, in the site's time zone
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Option<NaiveDate>,
    /// The last day
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<NaiveDate>,
}

fn state(given: &str) -> serde_json::Result<ExecutionState> {
    serde_json::from_value(given.to_uppercase().into())
}

impl Narrowing {
    pub fn with(self, executions: Vec<String>) -> Filter {
        let Self { permit, person, approver, area, rule, outcome, agent, from, to } = self;
        Filter {
            executions: Some(executions).filter(|ids| !ids.is_empty()),
            permit,
            person,
            approver,
            area,
            rule,
            state: outcome,
            agent,
            from,
            to,
        }
    }
}

#[derive(clap::Args)]
pub struct Activity {
    /// Only refusals
    #[arg(long, conflicts_with = "changes")]
    pub refusals: bool,
    /// Only administrative changes
    #[arg(long)]
    pub changes: bool,
    /// Only showings and exports of health data
    #[arg(long, conflicts_with_all = ["refusals", "changes"])]
    pub health: bool,
    /// Only what this user did, or had done to their account
    #[arg(long, value_name = "USER")]
    pub of: Option<String>,
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub from: Option<NaiveDate>,
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub to: Option<NaiveDate>,
    #[arg(long, default_value_t = 100)]
    pub limit: usize,
}

#[derive(Subcommand)]
pub enum Audit {
    /// Verify an audit pack, or the store
    Verify {
        file: Option<PathBuf>,
        /// Also decide each check again, and hold its evidence against the records as they were
        #[arg(long)]
        deep: bool,
        /// The hash of an entry that must be there, such as the one on a printed permit
        #[arg(long, value_name = "HASH")]
        head: Option<String>,
        /// The fingerprint that the site's key must have
        #[arg(long, value_name = "FINGERPRINT")]
        signer: Option<String>,
        /// Stop releases if the store's head or signer is not the one given
        #[arg(long, conflicts_with = "file")]
        stop_releases: bool,
    },
    /// Write an audit pack, as JSON Lines
    Export {
        file: PathBuf,
        /// Only these, each with a PDF report beside the pack [default: all]
        executions: Vec<String>,
        #[command(flatten)]
        filter: Box<Narrowing>,
        /// Include health data; with --person, only theirs
        #[arg(long)]
        health: bool,
    },
    /// Write a PDF report of one execution
    Report {
        execution: String,
        file: PathBuf,
        /// Include health data
        #[arg(long)]
        health: bool,
    },
    /// Record why the store failed verification, so that releases can go on
    Accept {
        #[arg(long)]
        reason: String,
    },
}
