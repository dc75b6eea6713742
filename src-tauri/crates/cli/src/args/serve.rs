//! The grammar of `serve`.

use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "--tenant names the sites to serve, with commas between. By default they are all served, the demo only on plain loopback."
)]
pub struct Serve {
    #[command(flatten)]
    pub listen: aval_server::Listen,
    /// Let anyone on this machine make or restore a site from a browser
    #[arg(long, conflicts_with_all = ["tls_cert", "proxy", "tenant"])]
    pub set_up: bool,
    /// Serve this folder of screens, in place of those built in
    #[arg(long, value_name = "DIR")]
    pub ui: Option<PathBuf>,
}
