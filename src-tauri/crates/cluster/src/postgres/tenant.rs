//! One tenant's part of the database: a schema, and a role that can reach nothing else.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aval_runtime::StoreError;
use aval_runtime::store::{Cell, Database, EachRow, FORMAT, Purpose, QUERY_TABLES, Sql};

use super::address::Address;
use super::session::Session;
use crate::ClusterKey;

pub(super) const SCHEMA_PREFIX: &str = "aval_";
pub(super) const CHANNEL: &str = "aval";
const MOST_IDLE: usize = 4;

/// Begins a transaction that holds a lock. The timeout frees the lock if the process hangs, and is longer
/// than the largest import is ever idle.
const WHILE_HOLDING: &str =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '120s'";

#[derive(Clone)]
pub(crate) struct Tenant(Arc<Inner>);

struct Inner {
    id: String,
    address: Address,
    safe_key: [u8; 32],
    idle: Mutex<Vec<Session>>,
}

/// A tenant's connection, which holds a session only during a transaction.
pub(super) struct Connection {
    tenant: Tenant,
    pub session: RefCell<Option<Session>>,
}

/// The name of the tenant's role. Roles belong to the whole server, so the name includes a tag derived from
/// the cluster's key.
pub(super) fn role(key: &ClusterKey, tenant: &str) -> String {
    format!("{SCHEMA_PREFIX}{tenant}_{}", hex::encode(&key.derive("role", tenant)[..4]))
}

pub(super) fn password(key: &ClusterKey, tenant: &str) -> String {
    hex::encode(key.derive("password", tenant))
}

pub(super) fn quoted(name: &str) -> String {
    postgres_protocol::escape::escape_identifier(name)
}

impl Tenant {
    pub(super) fn new(server: &Address, key: &ClusterKey, id: &str) -> Self {
        let mut address = server.clone();
        address.config.user(role(key, id)).password(password(key, id));
        Self(Arc::new(Inner {
            id: id.to_owned(),
            address,
            safe_key: key.derive("safe", id),
            idle: Mutex::default(),
        }))
    }

    pub(super) fn schema(&self) -> String {
        quoted(&format!("{SCHEMA_PREFIX}{}", self.0.id))
    }

    pub(super) fn safe_key(&self) -> &[u8; 32] {
        &self.0.safe_key
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Session>> {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn connection(&self, session: Option<Session>) -> Connection {
        Connection { tenant: self.clone(), session: RefCell::new(session) }
    }

    /// Begins a transaction on an idle session, or else a new one. An idle session that a server restart
    /// broke fails here and is dropped.
    fn begin(&self, script: &str) -> Result<Session, StoreError> {
        let next = || self.idle().pop();
        while let Some(mut session) = next() {
            if session.script(script).is_ok() {
                return Ok(session);
            }
        }
        let mut session = self.0.address.connect()?;
        session.script(&format!("SET search_path = {}", self.schema()))?;
        session.is_spent = format_of(&mut session)? < FORMAT;
        session.script(script).map(|()| session)
    }

    /// Runs one statement in its own transaction, without waiting for the journal's writers.
    pub(crate) fn alone(&self, sql: &str, params: &[Cell<'_>], each: EachRow<'_>) -> Result<(), StoreError> {
        let connection = self.connection(None);
        connection.begin(Purpose::Hold)?;
        connection.query(sql, params, each)?;
        connection.end(true)
    }
}

pub(super) fn format_of(session: &mut Session) -> Result<u32, StoreError> {
    let format = session.texts("SELECT format::text FROM store", &[])?.concat().parse().unwrap_or(u32::MAX);
    if format > FORMAT { Err(StoreError::TooNew(format)) } else { Ok(format) }
}

impl Database for Tenant {
    fn connect(&self) -> Result<Box<dyn Sql>, StoreError> {
        Ok(Box::new(self.connection(None)))
    }
}

impl Connection {
    pub(super) fn with<T>(
        &self,
        work: impl FnOnce(&mut Session) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        work(self.session.borrow_mut().as_mut().ok_or_else(|| StoreError::other("no transaction is open"))?)
    }
}

impl Sql for Connection {
    fn format(&self) -> Result<u32, StoreError> {
        self.with(format_of)
    }

    /// The server keeps its own log, and its own vacuum clears deleted rows away.
    fn tidy(&self, _: bool) -> Result<(), StoreError> {
        Ok(())
    }

    fn begin(&self, purpose: Purpose) -> Result<(), StoreError> {
        let tenant = postgres_protocol::escape::escape_literal(&self.tenant.0.id);
        let script = match purpose {
            // Not read-only, since verifying makes temporary tables. A reader never commits.
            Purpose::Read => "BEGIN ISOLATION LEVEL REPEATABLE READ".to_owned(),
            Purpose::Hold => WHILE_HOLDING.to_owned(),
            Purpose::Write => {
                format!("{WHILE_HOLDING}; SELECT FROM store FOR UPDATE; NOTIFY {CHANNEL}, {tenant}")
            }
        };
        self.session.replace(Some(self.tenant.begin(&script)?));
        Ok(())
    }

    fn end(&self, commit: bool) -> Result<(), StoreError> {
        let mut session = self.session.take().ok_or_else(|| StoreError::other("no transaction is open"))?;
        session.script(if commit { "COMMIT" } else { "ROLLBACK" })?;
        let mut idle = self.tenant.idle();
        if !session.is_spent && idle.len() < MOST_IDLE {
            idle.push(session);
        }
        Ok(())
    }

    fn query(&self, sql: &str, params: &[Cell<'_>], each: EachRow<'_>) -> Result<(), StoreError> {
        self.with(|session| session.query(sql, params, each))
    }

    fn shadow_tables(&self) -> Result<[String; 2], StoreError> {
        // Not `LIKE` the real ones, since format 1 lacks some.
        let shadow = |statement: &str| {
            let (verb, rest) = statement.trim().split_at_checked("CREATE TABLE ".len())?;
            let of =
                |start: &str| QUERY_TABLES.iter().any(|table| rest.starts_with(&format!("{start}{table} (")));
            match verb {
                "CREATE TABLE " if of("") => Some(format!("CREATE TEMP TABLE {rest} ON COMMIT DROP;")),
                "CREATE INDEX " if of("ON ") => Some(format!("{statement};")),
                _ => None,
            }
        };
        self.with(|session| {
            session.forget_statements();
            session.script(&String::from_iter(include_str!("schema.sql").split(';').filter_map(shadow)))
        })?;
        Ok([self.tenant.schema(), "pg_temp".to_owned()])
    }

    /// Uses DELETE, because TRUNCATE would also empty the tables for readers that hold a snapshot.
    fn empty_tables(&self) -> Result<(), StoreError> {
        self.with(|session| {
            session.script(&QUERY_TABLES.map(|table| format!("DELETE FROM {table};")).concat())
        })
    }

    fn schema_is_ours(&self) -> Result<bool, StoreError> {
        let odd = "SELECT relname::text FROM pg_class WHERE relnamespace = ?::text::regnamespace AND (relkind NOT IN ('r', 'i')
            OR relpersistence <> 'p' OR relrowsecurity
            OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = pg_class.oid)
            OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = pg_class.oid)
            OR EXISTS (SELECT FROM pg_inherits WHERE inhparent = pg_class.oid))";
        self.with(|session| Ok(session.texts(odd, &[self.tenant.schema().as_str().into()])?.is_empty()))
    }

    /// Always None: checking indexes takes `pg_amcheck`, and rights that a tenant does not have.
    fn index_fault(&self, _: &str) -> Result<Option<String>, StoreError> {
        Ok(None)
    }
}
