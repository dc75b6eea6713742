//! What the commands that serve have in common.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

use crate::{Certificate, Transport};

#[derive(clap::Args)]
pub struct Listen {
    /// An address and port. Other than loopback, it takes --tls-cert or --proxy
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7443")]
    listen: SocketAddr,
    /// The certificate and its chain, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// A proxy at this address ends TLS and adds X-Forwarded-For. No other machine is answered
    #[arg(long, value_name = "IP", value_delimiter = ',', conflicts_with = "tls_cert")]
    proxy: Vec<IpAddr>,
}

impl Listen {
    pub fn transport(&self) -> Result<Transport, String> {
        let read = |path: &Path| std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()));
        match self.tls_cert.as_deref().zip(self.tls_key.as_deref()) {
            Some((chain, key)) => {
                Certificate::read(&read(chain)?, &read(key)?).map(Transport::Tls).map_err(|error| {
                    format!("{} and {} cannot be used: {error}", chain.display(), key.display())
                })
            }
            None if !self.proxy.is_empty() => {
                Ok(Transport::Proxies(self.proxy.iter().map(IpAddr::to_canonical).collect()))
            }
            None if self.listen.ip().is_loopback() => Ok(Transport::Loopback),
            None => Err(format!(
                "{} is not a loopback address, and passphrases must not cross a network in the clear. Give --tls-cert and --tls-key, or --proxy",
                self.listen
            )),
        }
    }

    pub fn bind(&self) -> Result<TcpListener, String> {
        TcpListener::bind(self.listen).map_err(|error| format!("{}: {error}", self.listen))
    }
}

/// A future that ends when the process is asked to stop. The signal to terminate is caught from this call on,
/// even before the future is awaited.
pub fn asked_to_stop() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    })
}
