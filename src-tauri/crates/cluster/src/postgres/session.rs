//! One connection to the server, with its prepared statements. All of it blocks.

use std::collections::HashMap;
use std::time::Duration;

use aval_runtime::StoreError;
use aval_runtime::store::{Cell, EachRow};
use postgres::config::{Host, SslMode};
use postgres::fallible_iterator::FallibleIterator;
use postgres::{Client, Config, NoTls, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::dialect::{Field, Param, failed, statement};
use crate::Fault;

const PATIENCE_WITH_CONNECTING: Duration = Duration::from_secs(5);
const PATIENCE_WITH_SILENCE: Duration = Duration::from_secs(15);
const BETWEEN_PROBES: Duration = Duration::from_secs(5);

/// A machine that is lost must let go of its locks soon, and no commit may be acknowledged before it is on disk.
const SETTINGS: &str =
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = 15000;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// How to reach the server, and as whom.
#[derive(Clone)]
pub(super) struct Address {
    pub config: Config,
    tls: Option<MakeRustlsConnect>,
}

pub(super) struct Session {
    /// None only while the session is being dropped.
    client: Option<Client>,
    statements: HashMap<String, Statement>,
    /// Its statements were prepared with tables that will not last, so it is not used again.
    pub is_spent: bool,
}

impl Address {
    /// Unless the URL says otherwise, what leaves this machine is encrypted, and the server's certificate is checked.
    pub(super) fn parse(url: &str) -> Result<Self, Fault> {
        let mut config: Config =
            url.parse().map_err(|error| format!("the database's URL: {}", failed(error)))?;
        config.application_name("aval").connect_timeout(PATIENCE_WITH_CONNECTING);
        config.tcp_user_timeout(PATIENCE_WITH_SILENCE);
        config.keepalives_idle(BETWEEN_PROBES).keepalives_interval(BETWEEN_PROBES);
        let is_here = |host: &Host| match host {
            Host::Tcp(name) => {
                name == "localhost" || name.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
            }
            #[cfg(unix)]
            Host::Unix(_) => true,
        };
        let stays_here = config.get_hosts().iter().all(is_here)
            && config.get_hostaddrs().iter().all(|ip| ip.is_loopback());
        if config.get_ssl_mode() == SslMode::Prefer {
            config.ssl_mode(if stays_here { SslMode::Disable } else { SslMode::Require });
        }
        let tls = (config.get_ssl_mode() != SslMode::Disable).then(MakeRustlsConnect::with_native_certs);
        let tls =
            tls.transpose().map_err(|errors| format!("this machine trusts no certificate: {errors:?}"))?;
        Ok(Self { config, tls: tls.map(|(tls, _)| tls) })
    }

    pub(super) fn connect(&self) -> Result<Session, StoreError> {
        let client =
            self.tls.clone().map_or_else(|| self.config.connect(NoTls), |tls| self.config.connect(tls));
        let mut session =
            Session { client: Some(client.map_err(failed)?), statements: HashMap::new(), is_spent: false };
        session.script(SETTINGS).map(|()| session)
    }
}

impl Session {
    pub(super) fn client(&mut self) -> Result<&mut Client, StoreError> {
        self.client.as_mut().ok_or(StoreError::Stopped)
    }

    pub(super) fn script(&mut self, sql: &str) -> Result<(), StoreError> {
        self.client()?.batch_execute(sql).map_err(failed)
    }

    pub(super) fn query(
        &mut self,
        sql: &str,
        params: &[Cell<'_>],
        each: EachRow<'_>,
    ) -> Result<(), StoreError> {
        if !self.statements.contains_key(sql) {
            let prepared = self.client()?.prepare(&statement(sql)).map_err(failed)?;
            self.statements.insert(sql.to_owned(), prepared);
        }
        let prepared = self.statements[sql].clone();
        let mut rows =
            self.client()?.query_raw(&prepared, params.iter().copied().map(Param)).map_err(failed)?;
        while let Some(row) = rows.next().map_err(failed)? {
            let fields = (0..row.len()).map(|column| row.try_get::<_, Field<'_>>(column));
            let fields = fields.collect::<Result<Vec<_>, _>>().map_err(failed)?;
            each(&fields.iter().map(Field::cell).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// The first column of each row.
    pub(super) fn texts(&mut self, sql: &str, params: &[Cell<'_>]) -> Result<Vec<String>, StoreError> {
        let mut texts = Vec::new();
        self.query(sql, params, &mut |row| {
            row[0].as_str().map(|text| texts.push(text.to_owned())).map_err(StoreError::other)
        })?;
        Ok(texts)
    }

    /// Drops the prepared statements, which would otherwise go on using the tables that they were prepared with.
    pub(super) fn forget_statements(&mut self) {
        self.statements.clear();
        self.is_spent = true;
    }
}

impl Drop for Session {
    /// Closing blocks, and this may be an async thread.
    fn drop(&mut self) {
        let client = self.client.take();
        std::thread::spawn(move || drop(client));
    }
}
