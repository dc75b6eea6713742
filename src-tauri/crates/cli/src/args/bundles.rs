//! The grammar of the developer's commands.

use std::path::PathBuf;

use clap::{ArgGroup, Subcommand};
use serde_json::Value;

#[derive(clap::Args)]
pub struct Simulate {
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Use this bundle instead of the shipped one
    #[arg(long, value_name = "DIR")]
    pub bundle: Option<PathBuf>,
    /// Run again whenever a scenario, a site or the bundle changes
    #[arg(long)]
    pub watch: bool,
    /// Also write the results here, as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also list the rules that were never seen to pass, or to fail
    #[arg(long)]
    pub coverage: bool,
}

#[derive(Subcommand)]
pub enum Bundle {
    /// Write out the bundle in force, or with no site the shipped one
    Export { folder: PathBuf },
    /// Report every problem in a bundle, with its file and line
    Check { folder: PathBuf },
    /// Write the JSON Schemas of bundle and scenario files, for an editor opened on this folder
    Schemas { folder: PathBuf },
    #[command(flatten)]
    Release(Rollout),
}

/// A bundle is named by 8 or more of the first digits of its hash.
#[derive(Subcommand)]
pub enum Rollout {
    /// List the site's bundles, each with its stage
    List,
    /// List the settings in force
    Settings,
    /// Show how a bundle differs from the one in force, and how it has done
    Show { bundle: String },
    /// Offer a folder, changed settings, or the bundle that came with this version of Aval
    #[command(group(ArgGroup::new("what").required(true)))]
    Propose {
        #[arg(group = "what")]
        folder: Option<PathBuf>,
        /// Such as shiftHours=8
        #[arg(long, group = "what", value_name = "PATH=VALUE", value_parser = setting)]
        set: Vec<(String, Value)>,
        /// The bundle that came with this version, merged with the site's own edits
        #[arg(long, group = "what")]
        shipped: bool,
        #[arg(long)]
        reason: String,
    },
    /// Run its cases, and decide past executions again under it
    Evaluate { bundle: String },
    /// Vouch for a bundle that someone else proposed
    Certify {
        bundle: String,
        #[arg(required = true, value_delimiter = ',', value_parser = ["security", "evaluation", "production"])]
        certifications: Vec<String>,
    },
    /// Put an approved bundle in the shadow of the one in force; `show` reports where they disagree
    Canary { bundle: String },
    /// Put into force a bundle that someone else proposed
    Activate { bundle: String },
    /// Go back to the bundle that was in force before
    Rollback {
        #[arg(long)]
        reason: String,
    },
    /// Withdraw a proposal, or an earlier bundle
    Retire {
        bundle: String,
        #[arg(long)]
        reason: String,
    },
}

/// Parses `PATH=VALUE`. A value that is not JSON, such as a day, is taken as text.
fn setting(given: &str) -> Result<(String, Value), String> {
    let (path, value) = super::records::pair(given)?;
    Ok((path, serde_json::from_str(&value).unwrap_or(value.into())))
}
