//! Taking a tenant in. It is one transaction, so the tenant appears whole and verified, or not at all.

use std::path::PathBuf;
use std::sync::Arc;

use aval_engine::PublicKey;
use aval_host::{Cluster, Moving};
use aval_runtime::StoreError;
use aval_runtime::audit::{self, Progress, Scrutiny};
use aval_runtime::keys::SigningKey;
use aval_runtime::store::{Cell, Db, FORMAT, Head, QUERY_TABLES, Reader, Sql, StoreKeys};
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
        let key = moving.key.clone();
        let Err(error) = moving.store.read(move |db| this.install(&tenant, &key, Some(db), &secrets)).await
        else {
            return Ok((head, moving.finish()?));
        };
        // An earlier attempt, or this one's commit, may have gone through unseen.
        match self.holds(id, &moving.key, head).await {
            Ok(true) => Ok((head, moving.finish()?)),
            Ok(false) => {
                moving.call_off()?;
                Err(format!("{id} was not moved, and works where it was: {error}").into())
            }
            Err(_) => Err(format!("{id} is shut, and may not have arrived. Run this again. {error}").into()),
        }
    }

    async fn holds(self: &Arc<Self>, id: &str, key: &SigningKey, head: Head) -> Result<bool, Fault> {
        let this = Arc::clone(self);
        let (_, tenants) = tokio::task::spawn_blocking(move || this.begin_arrival()).await??;
        let there = tenants.iter().any(|known| known == id);
        Ok(there && Reader::shared(self.database(id))?.with_key(key)?.read(move |db| db.holds(head)).await?)
    }

    /// Begins a transaction once no other arrival can still be committing. Returns its session, and the
    /// tenants that exist.
    pub(super) fn begin_arrival(&self) -> Result<(Session, Vec<String>), StoreError> {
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
        key: &SigningKey,
        source: Option<Db<'_>>,
        secrets: &[(String, SecretString)],
    ) -> Result<(), StoreError> {
        let (tenant, (mut session, tenants)) = (self.tenant(id), self.begin_arrival()?);
        if tenants.iter().any(|known| known == id) {
            return Err(StoreError::other("the cluster has another site of that name"));
        }
        let (role, verifier) =
            (quoted(&role(&self.key, id)), scram_sha_256(password(&self.key, id).as_bytes()));
        session
            .script(&format!("DROP ROLE IF EXISTS {role}; CREATE ROLE {role} LOGIN PASSWORD '{verifier}'"))?;
        self.make_schema(&mut session, id)?;
        let connection = tenant.connection(Some(session));
        for (name, secret) in secrets {
            let locked = tenant.locked(name, secret)?;
            connection.query(safe::PUT, &[name.as_str().into(), Cell::Blob(&locked)], &mut |_| Ok(()))?;
        }
        if let Some(source) = source {
            source.copy_into(&connection)?;
            let scrutiny = Scrutiny { checkpoint: Some(source.checkpoint()?), ..Scrutiny::default() };
            let audit = StoreKeys::of(key)?
                .on(&connection, |copy| audit::verify(copy, &scrutiny, &Progress::default()))?;
            audit.unexplained().map_or(Ok(()), |flaw| Err(flaw.clone()))?;
        } else {
            name_key(&connection, key)?;
        }
        // Commits directly, because `end` would put this session, which is not the tenant's own, in the tenant's pool.
        connection.with(|session| session.script("COMMIT").and_then(|()| self.read_tenants(session)))
    }

    /// Leaves the session in the new schema, until its transaction ends.
    pub(super) fn make_schema(&self, session: &mut Session, id: &str) -> Result<(), StoreError> {
        let (schema, role, query_tables) =
            (self.tenant(id).schema(), quoted(&role(&self.key, id)), QUERY_TABLES.join(", "));
        // The role owns nothing, so the database itself keeps it from rewriting the journal. An erasure deletes sealed values.
        session.script(&format!(
            "CREATE SCHEMA {schema}; SET LOCAL search_path = {schema};
             {}
             INSERT INTO store VALUES ({FORMAT});
             GRANT USAGE ON SCHEMA {schema} TO {role};
             GRANT SELECT ON storage_key TO {role};
             GRANT SELECT, INSERT ON entries, sealed, bundles, head TO {role};
             GRANT DELETE ON sealed TO {role};
             GRANT SELECT, UPDATE ON head, store, floor TO {role};
             GRANT SELECT, INSERT, UPDATE, DELETE ON {query_tables}, outbox, safe TO {role}",
            include_str!("schema.sql")
        ))
    }
}

pub(super) fn name_key(store: &dyn Sql, key: &SigningKey) -> Result<(), StoreError> {
    store.query("INSERT INTO storage_key VALUES (?)", &[PublicKey::of(key).id().as_str().into()], &mut |_| {
        Ok(())
    })
}
