//! How to reach the server, from a URL as libpq and managed services write one.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::dialect::failed;
use super::trust::trusting;
use crate::Fault;

const PATIENCE_WITH_CONNECTING: Duration = Duration::from_secs(5);
const PATIENCE_WITH_SILENCE: Duration = Duration::from_secs(15);
const BETWEEN_PROBES: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(super) struct Address {
    pub config: Config,
    /// None if nothing is encrypted.
    pub tls: Option<MakeRustlsConnect>,
}

/// The two parameters that the driver does not know in full, apart from the rest of the URL.
#[derive(Default)]
struct Split {
    rest: String,
    mode: Option<String>,
    root_file: Option<String>,
}

fn split(url: &str) -> Split {
    // A password may have a question mark in it.
    let from = url.find('@').unwrap_or(0);
    let Some(at) = url[from..].find('?').map(|at| from + at) else {
        return Split { rest: url.to_owned(), ..Split::default() };
    };
    let (mut split, mut others) = (Split::default(), Vec::new());
    for pair in url[at + 1..].split('&') {
        let decoded = |value| Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
        match pair.split_once('=') {
            Some(("sslmode", value)) => split.mode = decoded(value),
            Some(("sslrootcert", value)) => split.root_file = decoded(value),
            _ => others.push(pair),
        }
    }
    Split { rest: format!("{}?{}", &url[..at], others.join("&")), ..split }
}

impl Address {
    /// Unless the URL says otherwise, what leaves this machine is encrypted, and the server's certificate is checked.
    pub(super) fn parse(url: &str) -> Result<Self, Fault> {
        let Split { rest, mode, root_file } = split(url);
        let mut config: Config =
            rest.parse().map_err(|error| format!("the database's URL: {}", failed(error)))?;
        let is_here = |host: &Host| match host {
            Host::Tcp(name) => {
                name == "localhost" || name.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
            }
            #[cfg(unix)]
            Host::Unix(_) => true,
        };
        let stays_here = config.get_hosts().iter().all(is_here)
            && config.get_hostaddrs().iter().all(|ip| ip.is_loopback());
        let encrypts = match (mode.as_deref(), config.get_ssl_mode()) {
            (Some("disable"), _) | (None, SslMode::Disable) => false,
            (Some("require" | "verify-ca" | "verify-full"), _) | (None, SslMode::Require) => true,
            (Some("allow" | "prefer") | None, _) => !stays_here || root_file.is_some(),
            (Some(other), _) => {
                return Err(format!("the database's URL: there is no sslmode `{other}`").into());
            }
        };
        config.ssl_mode(if encrypts { SslMode::Require } else { SslMode::Disable });
        let root_file = root_file.filter(|file| file != "system");
        let tls = encrypts.then(|| trusting(root_file.as_deref(), mode.as_deref() == Some("verify-ca")));
        Ok(Self { config, tls: tls.transpose()? })
    }

    /// How long each host has to connect, shake hands and sign in.
    pub(super) fn patience(&self) -> Duration {
        self.config.get_connect_timeout().copied().unwrap_or(PATIENCE_WITH_CONNECTING)
    }

    /// A configuration for each host. Given them all, the driver would wait for ever on one that accepts and then
    /// says nothing, and never try the next.
    pub(super) fn hosts(&self) -> impl Iterator<Item = Config> {
        let all = &self.config;
        (0..all.get_hosts().len().max(all.get_hostaddrs().len())).map(move |index| {
            let mut one = Config::new();
            match all.get_hosts().get(index) {
                Some(Host::Tcp(name)) => _ = one.host(name),
                #[cfg(unix)]
                Some(Host::Unix(path)) => _ = one.host_path(path),
                None => {}
            }
            all.get_hostaddrs().get(index).map(|address| one.hostaddr(*address));
            all.get_ports().get(index).or(all.get_ports().first()).map(|port| one.port(*port));
            all.get_user().map(|user| one.user(user));
            all.get_password().map(|password| one.password(password));
            all.get_dbname().map(|name| one.dbname(name));
            all.get_options().map(|options| one.options(options));
            one.ssl_mode(all.get_ssl_mode()).ssl_negotiation(all.get_ssl_negotiation());
            one.channel_binding(all.get_channel_binding())
                .target_session_attrs(all.get_target_session_attrs());
            one.application_name("aval").tcp_user_timeout(PATIENCE_WITH_SILENCE);
            one.keepalives_idle(BETWEEN_PROBES).keepalives_interval(BETWEEN_PROBES);
            one
        })
    }
}
