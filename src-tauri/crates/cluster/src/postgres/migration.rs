//! Bringing a tenant of format 1, whose values are not encrypted, to the present one. It is one transaction.

use aval_runtime::keys::SigningKey;
use aval_runtime::store::{FORMAT, Purpose, Sql, StoreKeys, refill};
use aval_runtime::{Clock, StoreError, audit};

use super::Postgres;
use super::arrival::name_key;
use super::tenant::{format_of, quoted};

impl Postgres {
    /// It blocks.
    pub(super) fn migrate_schema(&self, id: &str, key: &SigningKey) -> Result<(), StoreError> {
        let (tenant, (mut session, _)) = (self.tenant(id), self.begin_arrival()?);
        let (schema, old) = (tenant.schema(), quoted(&format!("format_1_of_{id}")));
        session
            .script(&format!("SET LOCAL search_path = {schema}; SELECT FROM {schema}.store FOR UPDATE"))
            .map_err(|error| {
            StoreError::other(format!(
                "{id} has format 1. Run `aval-cluster upgrade` as the user who moved it in ({error})"
            ))
        })?;
        if format_of(&mut session)? == FORMAT {
            return Ok(());
        }
        // Until this commits, every other connection finds the old tables under the usual name.
        let before = tenant.connection(None);
        before.begin(Purpose::Read)?;
        session.script(&format!("ALTER SCHEMA {schema} RENAME TO {old}"))?;
        session.forget_statements();
        self.make_schema(&mut session, id)?;
        session.script(&format!(
            "INSERT INTO safe SELECT * FROM {old}.safe; INSERT INTO outbox SELECT * FROM {old}.outbox;
             UPDATE floor SET notes = (SELECT notes FROM {old}.floor)"
        ))?;
        let after = tenant.connection(Some(session));
        name_key(&after, key)?;
        StoreKeys::default().on(&before, |old| {
            refill(
                &after,
                key,
                |new| old.each_piece(|it| new.put_piece(it)),
                |tx| audit::take_over(tx, Clock::System.now()),
            )
        })?;
        before.end(false)?;
        after.with(|session| session.script(&format!("DROP SCHEMA {old} CASCADE; COMMIT")))
    }
}
