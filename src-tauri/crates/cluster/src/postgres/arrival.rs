//! Taking a tenant in. It is one transaction, so the tenant appears whole and verified, or not at all.

use std::path::PathBuf;
use std::sync::Arc;

use aval_host::{Cluster, Moving};
use aval_runtime::StoreError;
use aval_runtime::audit::{self, Progress, Scrutiny};
use aval_runtime::store::{Cell, Db, FORMAT, Head, QUERY_TABLES, Reader, Sql};
use postgres_protocol::password::scram_sha_256;
use secrecy::SecretString;

use super::session::Session;
use super::tenant::{password, quoted, role};
use super::{Postgres, list, safe};
use crate::Fault;

impl Postgres {
    /// Takes in a tenant that is moving. Returns the journal's head, and where the old store is kept. An
    /// error says where the tenant now is.
    pub async fn receive(self: &Arc<Self>, id: &str, moving: Moving) -> Result<(Head, PathBuf), Fault> {
        let head = moving.store.read(|db| db.last(None)).await?;
        let (this, tenant, secrets) = (Arc::clone(self), id.to_owned(), moving.secrets.clone());
        let Err(error) = moving.store.read(move |db| this.install(&tenant, Some(db), &secrets)).await else {
            return Ok((head, moving.finish()?));
        };
        // An earlier attempt, or this one's commit, may have gone through unseen.
        match self.holds(id, head).await {
            Ok(true) => Ok((head, moving.finish()?)),
            Ok(false) => {
                moving.call_off()?;
                Err(format!("{id} was not moved, and works where it was: {error}").into())
            }
            Err(_) => Err(format!("{id} is shut, and may not have arrived. Run this again. {error}").into()),
        }
    }

    async fn holds(self: &Arc<Self>, id: &str, head: Head) -> Result<bool, Fault> {
        let this = Arc::clone(self);
        let (_, tenants) = tokio::task::spawn_blocking(move || this.begin_arrival()).await??;
        let there = tenants.iter().any(|known| known == id);
        Ok(there && Reader::shared(self.database(id))?.read(move |db| db.holds(head)).await?)
    }

    /// Begins a transaction once no other arrival can still be committing. Returns its session, and the
    /// tenants that exist.
    fn begin_arrival(&self) -> Result<(Session, Vec<String>), StoreError> {
        let mut session = self.server.connect()?;
        session.script(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('aval arrivals'))",
        )?;
        list(&mut session).map(|tenants| (session, tenants))
    }

    /// Makes the tenant's role and schema, as a copy of `source` if there is one. It blocks.
    pub fn install(
        &self,
        id: &str,
        source: Option<Db<'_>>,
        secrets: &[(String, SecretString)],
    ) -> Result<(), StoreError> {
        let (tenant, (mut session, tenants)) = (self.tenant(id), self.begin_arrival()?);
        if tenants.iter().any(|known| known == id) {
            return Err(StoreError::other("the cluster has another site of that name"));
        }
        let (schema, role) = (tenant.schema(), quoted(&role(&self.key, id)));
        let (verifier, query_tables) =
            (scram_sha_256(password(&self.key, id).as_bytes()), QUERY_TABLES.join(", "));
        // The role owns nothing, so the database itself keeps it from rewriting the journal.
        session.script(&format!(
            "DROP ROLE IF EXISTS {role}; CREATE ROLE {role} LOGIN PASSWORD '{verifier}';
             CREATE SCHEMA {schema}; SET LOCAL search_path = {schema};
             {}
             INSERT INTO store VALUES ({FORMAT});
             GRANT USAGE ON SCHEMA {schema} TO {role};
             GRANT SELECT, INSERT ON entries, sealed, bundles, head TO {role};
             GRANT SELECT, UPDATE ON head, store, floor TO {role};
             GRANT SELECT, INSERT, UPDATE, DELETE ON {query_tables}, outbox, safe TO {role}",
            include_str!("schema.sql")
        ))?;
        let connection = tenant.connection(Some(session));
        for (name, secret) in secrets {
            let locked = tenant.locked(name, secret)?;
            connection.query(safe::PUT, &[name.as_str().into(), Cell::Blob(&locked)], &mut |_| Ok(()))?;
        }
        if let Some(source) = source {
            let copy = Db::on(&connection);
            source.copy_into(copy)?;
            let audit =
                audit::verify(copy, &Scrutiny::default(), Some(source.last(None)?), &Progress::default())?;
            audit.unexplained().map_or(Ok(()), |flaw| Err(flaw.clone()))?;
        }
        // Commits directly, because `end` would put this session, which is not the tenant's own, in the tenant's pool.
        connection.with(|session| session.script("COMMIT").and_then(|()| self.read_tenants(session)))
    }
}
