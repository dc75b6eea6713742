//! Attaching files to records, and listing and fetching them.

use std::io::Write;

use aval_engine::tenant::Refusal;
use aval_engine::{Action, Hash, Phrase, Tie};
use aval_protocol::{AttachedTo, Attachment, Bytes, Changed, ErrorCode, Owner};
use aval_register::attachments::{self, Attached, Upload, owner_of};
use aval_register::{Kind, stored, submissions, typed};
use serde_json::json;

use super::changes::absent;
use super::limited::Limited;
use super::limited::ties_to_permit;
use super::{Caller, Reads, Site};
use crate::keeping::ties_allow;
use crate::problem::{Outcome, Problem};
use crate::views::person;

const ADD: &str = "attachment.add";

impl Site {
    pub async fn attach(
        &self,
        caller: &Caller,
        to: AttachedTo,
        name: String,
        data: Bytes,
    ) -> Outcome<Changed> {
        let reads = self.reads_to_change(caller, ADD, &to.owner).await?;
        let of = owner_of(&reads.bundle.description, &to.kind);
        let of = of.ok_or_else(|| Problem::invalid(Phrase::new("no.unknownKind").with("type", &to.kind)))?;
        let to =
            AttachedTo { record: to.record.filter(|_| of != Owner::Plant && to.kind != "permits"), ..to };
        let ties = match reads.limited().await? {
            Some(limited) => limited.ties_to_attach(of, &to).await?,
            None => reads.find_record(of, &to).await?,
        };
        if !ties_allow(&reads.account, &reads.bundle, ADD, &ties) {
            return Err(self.refuse(caller, Action::Change, &to.owner, Refusal::NotPermitted).await);
        }
        let query = reads.query(ADD, json!({ "to": to, "name": name, "sha256": Hash::of(&data.0) }));
        Reads { ties, ..reads }.send_file(caller, query, Upload { to, name, data }).await
    }
}

impl Limited<'_> {
    /// They attach to their own permit, and to what their firm has submitted.
    async fn ties_to_attach(&self, of: Owner, to: &AttachedTo) -> Outcome<Vec<Tie>> {
        if to.kind == "permits" {
            return Ok(self.own_permit(&to.owner).await.map(|it| self.ties_to(&it)).unwrap_or_default());
        }
        let Some(firm) = self.firm.as_ref().filter(|_| of == Owner::Person) else { return Ok(Vec::new()) };
        let waiting = self.all.site.parts.store.reader().read(submissions::waiting).await?;
        let is_it = waiting.iter().any(|it| {
            (Some(&it.id), &it.kind, it.employee_id.as_ref())
                == (to.record.as_ref(), &to.kind, Some(&to.owner))
                && submissions::is_same_firm(&it.firm, firm)
        });
        Ok(Vec::from_iter(is_it.then_some(Tie::Firm)))
    }

    async fn require_open(&self, of: Owner, owner: &str) -> Outcome<()> {
        match of {
            Owner::Permit => self.own_permit(owner).await.map(drop),
            Owner::Plant => self.require_on_file(),
            Owner::Person | Owner::Asset => Err(ErrorCode::NotFound.into()),
        }
    }
}

impl Reads<'_> {
    /// The caller's ties to it. A file under a mistyped id would never be found again.
    async fn find_record(&self, of: Owner, to: &AttachedTo) -> Outcome<Vec<Tie>> {
        let Some(kind) = self.bundle.description.plain().find(|it| it.plural == to.kind) else {
            let permit = self.record("workPermit.get", &to.owner).await?;
            return Ok(ties_to_permit(&self.account, &typed(&permit)));
        };
        let all = self
            .records_of(kind, &to.owner, &Vec::from_iter(kind.field("id")))
            .await
            .map_err(Problem::refused)?;
        let found = all.iter().any(|it| of == Owner::Plant || it.get("id") == Some(&json!(to.record)));
        if found { Ok(Vec::new()) } else { Err(absent(&to.kind, to.record.as_ref().unwrap_or(&to.owner))) }
    }

    /// Whoever may read a record whole may see its files.
    fn may_see(&self, it: &Attached, limited: Option<&Limited<'_>>) -> bool {
        let kind = self.bundle.description.plain().find(|own| own.plural == it.to.kind);
        match (kind, limited) {
            (_, Some(_)) => !it.health && kind.is_none_or(|it| it.of == Some(Owner::Plant)),
            (Some(kind), None) => self
                .bundle
                .grant_read(&self.account, None, self.query(&kind.capability("search"), json!({})))
                .is_some(),
            (None, None) => true,
        }
    }

    pub async fn attachments(&self, of: Owner, owner: String) -> Outcome<Vec<Attachment>> {
        let limited = self.limited().await?;
        if let Some(limited) = &limited {
            limited.require_open(of, &owner).await?;
        }
        let mut all = self.site.parts.store.reader().read(move |db| attachments::of(db, of, &owner)).await?;
        all.retain(|it| self.may_see(it, limited.as_ref()));
        let is_contractor = limited.is_some_and(|it| it.firm.is_some());
        let view = |Attached { id, name, to, size_bytes, sha256, by, at, health, .. }| {
            // Someone of another firm may be on the same crew.
            let by = if is_contractor && by != self.account.user {
                String::new()
            } else {
                person(&self.tenant, &by).name
            };
            Attachment { id, to, name, size_bytes, sha256, by, at, health }
        };
        Ok(all.into_iter().map(view).collect())
    }

    /// Health data is given only to a call that says whose it is, so that its showing is journaled.
    pub async fn export_attachment(
        &self,
        id: String,
        whose: Option<String>,
        mut out: impl Write + Send,
    ) -> Outcome<String> {
        let (store, limited) = (self.site.parts.store.reader(), self.limited().await?);
        let found =
            store.read(move |db| stored(db, Kind::Attachments, &id)).await?.map(|it| typed::<Attached>(&it));
        let it = found.filter(|it| self.may_see(it, limited.as_ref())).ok_or(ErrorCode::NotFound)?;
        if let Some(limited) = &limited {
            limited
                .require_open(
                    owner_of(&self.bundle.description, &it.to.kind).unwrap_or(Owner::Person),
                    &it.to.owner,
                )
                .await?;
        }
        if it.health && whose.as_ref() != Some(&it.to.owner) {
            return Err(Problem::invalid(Phrase::new("no.whoseFile")));
        }
        let name = it.name.clone();
        out.write_all(&store.read(move |db| attachments::content(db, &it)).await?)?;
        Ok(name)
    }
}
