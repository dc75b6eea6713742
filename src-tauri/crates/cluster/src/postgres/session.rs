//! One connection to the server, with its prepared statements. All of it blocks.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use aval_runtime::StoreError;
use aval_runtime::store::{Cell, EachRow};
use futures::{StreamExt, TryStreamExt, stream};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::{AsyncMessage, Client, Config, NoTls, Notification, Socket, Statement};

use super::address::Address;
use super::dialect::{Field, Param, failed, statement};

const PATIENCE_WITH_CLOSING: Duration = Duration::from_secs(5);

/// A machine that is lost must let go of its locks soon, and no commit may be acknowledged before it is on disk.
const SETTINGS: &str =
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = 15000;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// A connection, which moves only while its runtime is blocked on.
struct Link {
    client: Client,
    notifications: UnboundedReceiver<Notification>,
    carrier: JoinHandle<()>,
}

pub(super) struct Session {
    /// None only while the session is being dropped.
    open: Option<(Runtime, Link)>,
    statements: HashMap<String, Statement>,
    /// Its statements were prepared with tables that will not last, so it is not used again.
    pub is_spent: bool,
}

impl Link {
    async fn to<T: MakeTlsConnect<Socket, Stream: Send + 'static>>(
        host: &Config,
        tls: T,
    ) -> Result<Self, StoreError> {
        let ((client, mut connection), (heard, notifications)) =
            (host.connect(tls).await.map_err(failed)?, unbounded_channel());
        let carrier = tokio::spawn(async move {
            let mut messages = stream::poll_fn(|context| connection.poll_message(context));
            while let Some(Ok(message)) = messages.next().await {
                if let AsyncMessage::Notification(notification) = message {
                    _ = heard.send(notification);
                }
            }
        });
        client.batch_execute(SETTINGS).await.map_err(failed)?;
        Ok(Self { client, notifications, carrier })
    }
}

impl Address {
    /// Tries each host in turn.
    pub(super) fn connect(&self) -> Result<Session, StoreError> {
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(StoreError::other)?;
        let mut fault = StoreError::other("the database's URL names no host");
        let patience = self.patience();
        for host in self.hosts() {
            let linking = async {
                match self.tls.clone() {
                    Some(tls) => timeout(patience, Link::to(&host, tls)).await,
                    None => timeout(patience, Link::to(&host, NoTls)).await,
                }
            };
            fault = match runtime.block_on(linking) {
                Ok(Ok(link)) => {
                    return Ok(Session {
                        open: Some((runtime, link)),
                        statements: HashMap::new(),
                        is_spent: false,
                    });
                }
                Ok(Err(fault)) => fault,
                Err(_) => StoreError::other(format!(
                    "PostgreSQL: connecting timed out after {} s",
                    patience.as_secs()
                )),
            };
        }
        // Dropping it would wait for any lookup of a name that still hangs.
        runtime.shutdown_background();
        Err(fault)
    }
}

impl Session {
    pub(super) fn script(&mut self, sql: &str) -> Result<(), StoreError> {
        let (runtime, link) = self.open.as_ref().ok_or(StoreError::Stopped)?;
        runtime.block_on(link.client.batch_execute(sql)).map_err(failed)
    }

    /// None if no notification comes in that time.
    pub(super) fn hear(&mut self, within: Duration) -> Result<Option<Notification>, StoreError> {
        let (runtime, link) = self.open.as_mut().ok_or(StoreError::Stopped)?;
        let heard = runtime.block_on(async { timeout(within, link.notifications.recv()).await.ok() });
        heard.map(|heard| heard.ok_or_else(|| StoreError::other("PostgreSQL: connection closed"))).transpose()
    }

    pub(super) fn query(
        &mut self,
        sql: &str,
        params: &[Cell<'_>],
        each: EachRow<'_>,
    ) -> Result<(), StoreError> {
        let (runtime, Link { client, .. }) = self.open.as_ref().ok_or(StoreError::Stopped)?;
        if !self.statements.contains_key(sql) {
            let prepared = runtime.block_on(client.prepare(&statement(sql))).map_err(failed)?;
            self.statements.insert(sql.to_owned(), prepared);
        }
        let rows = client.query_raw(&self.statements[sql], params.iter().copied().map(Param));
        let mut rows = pin!(runtime.block_on(rows).map_err(failed)?);
        while let Some(row) = runtime.block_on(rows.try_next()).map_err(failed)? {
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
        if let Some((runtime, Link { client, carrier, .. })) = self.open.take() {
            drop(client);
            std::thread::spawn(move || {
                runtime.block_on(async { timeout(PATIENCE_WITH_CLOSING, carrier).await })
            });
        }
    }
}
