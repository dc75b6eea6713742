//! The grammar of `aval-cluster`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use aval_server::Listen;

/// Aval for many sites on many machines, on PostgreSQL and Temporal
#[derive(clap::Parser)]
#[command(version)]
pub enum Command {
    /// Write a new key for a cluster
    Key { file: PathBuf },
    /// Move a site from a data folder into the cluster, and shut it there
    Move {
        tenant: String,
        /// The data folder, if not the platform's. AVAL_KEY_FILE is read as `aval` reads it
        #[arg(long, value_name = "DIR", env = "AVAL_DATA")]
        data: Option<PathBuf>,
        #[command(flatten)]
        cluster: Access,
    },
    /// Migrate every site that an older version stored. A node does so itself if its user owns the schemas
    Upgrade {
        #[command(flatten)]
        cluster: Access,
    },
    /// Serve the API and the screens
    Api {
        #[command(flatten)]
        listen: Listen,
        #[command(flatten)]
        cluster: Access,
    },
    /// Run executions. TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE and the like say where Temporal is
    Worker {
        /// How many executions it runs at a time
        #[arg(long, value_name = "N", default_value = "32")]
        at_once: NonZeroUsize,
        #[command(flatten)]
        cluster: Access,
    },
    /// Verify a site's store. Damage stops its releases
    Verify {
        tenant: String,
        /// Decide each check again
        #[arg(long)]
        deep: bool,
        /// The hash of an entry that must be there, or 16 or more of its first digits
        #[arg(long, value_name = "HASH")]
        head: Option<String>,
        /// Stop releases if that entry is not there
        #[arg(long, requires = "head")]
        stop_releases: bool,
        #[command(flatten)]
        cluster: Access,
    },
}

#[derive(clap::Args)]
pub struct Access {
    /// As in postgres://USER:PASSWORD@HOST/DATABASE. Other users can see a flag, so prefer the variable
    #[arg(long, value_name = "URL", env = "AVAL_DATABASE_URL", hide_env_values = true)]
    pub database: String,
    /// The file that `aval-cluster key` wrote
    #[arg(long, value_name = "FILE", env = "AVAL_CLUSTER_KEY_FILE")]
    pub key: PathBuf,
    /// A folder on this machine that outlasts a restart, for each site's checkpoint [default: in the platform's data folder]
    #[arg(long, value_name = "DIR", env = "AVAL_CLUSTER_STATE")]
    pub state: Option<PathBuf>,
}
