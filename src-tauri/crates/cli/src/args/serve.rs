//! The grammar of `serve`.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "--tenant names the sites to serve, with commas between. By default they are all served, the demo only on plain loopback."
)]
pub struct Serve {
    /// An address and port. Other than loopback, it takes --tls-cert or --proxy
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7443")]
    pub listen: SocketAddr,
    /// The certificate and its chain, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// A proxy at this address ends TLS and adds X-Forwarded-For. No other machine is answered
    #[arg(long, value_name = "IP", value_delimiter = ',', conflicts_with = "tls_cert")]
    pub proxy: Vec<IpAddr>,
    /// Let anyone on this machine make or restore a site from a browser
    #[arg(long, conflicts_with_all = ["tls_cert", "proxy", "tenant"])]
    pub set_up: bool,
    /// Serve this folder of screens, in place of those built in
    #[arg(long, value_name = "DIR")]
    pub ui: Option<PathBuf>,
}
