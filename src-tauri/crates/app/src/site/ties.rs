//! Whose record a change is to. The policies are told, and someone who sees only their own is held to it.

use aval_engine::tenant::Refusal;
use aval_engine::{Action, Phrase, Query, Tie};
use aval_protocol::PermitStatus::{Draft, Requested};
use aval_protocol::{Owner, Permit, RecordChange};
use aval_register::{Enclosed, typed};
use serde_json::{Value, json};

use super::limited::{Limited, ties_to_permit};
use super::reads::BRIEF_PATIENCE;
use super::{Caller, Reads};
use crate::keeping::ties_allow;
use crate::problem::{Outcome, Problem};

/// The record that a change carries, whatever it is called.
fn carried(query: &Query) -> &Value {
    let args = query.args.as_object().into_iter().flatten();
    args.filter(|(name, _)| *name != "was")
        .map(|(_, it)| it)
        .find(|it| it.is_object())
        .unwrap_or(&Value::Null)
}

impl<'a> Reads<'a> {
    /// These reads with the caller's ties to the record, or a refusal. Another's record is refused in the same words
    /// as one that does not exist.
    pub(super) async fn tied_to(
        self,
        caller: &Caller,
        query: &Query,
        change: Option<&RecordChange>,
        target: &str,
    ) -> Outcome<(Reads<'a>, Enclosed)> {
        let allows = |ties: &[Tie]| ties_allow(&self.account, &self.bundle, query.capability.as_str(), ties);
        let (limited, mut enclosed) = (self.limited().await?, Enclosed::default());
        // Most people's changes are allowed whoever's the record is, and need not wait for it to be read.
        if limited.is_none() && allows(&[]) && allows(Tie::ALL) {
            return Ok((self, enclosed));
        }

        let kind = self.bundle.description.kind_of(query.capability.as_str());
        let (sent, of) = (carried(query), kind.and_then(|it| it.of));
        let permit = match (change, kind.map(|it| it.plural.as_str())) {
            (Some(RecordChange::SavePermit { permit: new @ Permit { version: None, .. }, .. }), _) => {
                Some(new.clone())
            }
            (Some(RecordChange::SavePermit { .. }), _) => self.permit_named(&sent["id"]).await?,
            (Some(change), _) if let Some((id, _)) = change.at_the_job() => {
                self.permit_at_the_job(id).await?
            }
            (Some(RecordChange::ShareIsolations { permit_id }), _) => {
                self.permit_named(&json!(permit_id)).await?
            }
            (_, Some("permits")) => self.permit_named(&query.args["id"]).await?,
            _ if of == Some(Owner::Permit) => self.permit_named(&sent["permitId"]).await?,
            _ => None,
        };
        let mut ties = match (&permit, &limited) {
            (Some(permit), Some(limited)) => limited.ties_to(permit),
            (Some(permit), None) => ties_to_permit(&self.account, permit),
            (None, _) => Vec::new(),
        };
        let is_new = query.args["new"] == true;
        ties.extend((of == Some(Owner::Plant) && is_new).then_some(Tie::New));
        if let Some((limited, kind)) = limited.as_ref().zip(kind.filter(|it| it.is_of_people())) {
            let person = sent[kind.owner_field()].as_str().unwrap_or_default();
            let is_theirs =
                limited.firm.is_some() && ((is_new && !kind.plain) || limited.is_colleague(person).await?);
            ties.extend(is_theirs.then_some(Tie::Firm));
            enclosed.firm = limited.firm.clone();
        }

        if !allows(&ties) || limited.as_ref().is_some_and(|it| it.person.is_none()) {
            return Err(self.site.refuse(caller, Action::Change, target, Refusal::NotPermitted).await);
        }
        if let Some(limited) = limited {
            limited.hold_to_their_part(change, permit.as_ref()).await?;
            if let Some(kind) = kind.filter(|it| !it.is_of_people()) {
                limited
                    .may_name(
                        &kind.fields,
                        sent,
                        permit.as_ref().and_then(|it| it.version.and(it.id.as_deref())),
                    )
                    .await?;
            }
        }
        Ok((Reads { ties, ..self }, enclosed))
    }

    /// While its source does not answer, those who were briefed stand for its crew, so that they can record an exit.
    async fn permit_at_the_job(&self, id: &str) -> Outcome<Option<Permit>> {
        match tokio::time::timeout(BRIEF_PATIENCE, self.permit_named(&json!(id))).await {
            Ok(Ok(permit)) => Ok(permit),
            _ => Ok(Some(self.stored_job(id.trim()).await?.as_permit())),
        }
    }

    async fn permit_named(&self, id: &Value) -> Outcome<Option<Permit>> {
        let (own, Some(id)) = (self.site.own_reads(self.language).await?, id.as_str()) else {
            return Ok(None);
        };
        let found = own
            .read(own.query("workPermit.get", json!({ "id": id.trim() })))
            .await
            .map_err(Problem::refused)?;
        Ok((!found.is_null()).then(|| typed(&found)))
    }
}

impl Limited<'_> {
    /// They ask, test, accept, inspect and unlock in their own name only, and change nothing that has been released.
    async fn hold_to_their_part(
        &self,
        change: Option<&RecordChange>,
        permit: Option<&Permit>,
    ) -> Outcome<()> {
        let require =
            |holds: bool, code: &str| if holds { Ok(()) } else { Err(Problem::refused(Phrase::new(code))) };
        let in_own_name = |id: Option<&String>| require(id == self.person.as_ref(), "no.ownNameOnly");
        let unreleased = || {
            require(
                permit.is_some_and(|it| matches!(it.status, Some(Draft | Requested) | None)),
                "no.askAnOfficerToChange",
            )
        };
        match change {
            Some(RecordChange::SavePermit { permit: sent, copy_of }) => {
                if let Some(original) = copy_of {
                    self.own_permit(original).await?;
                }
                // A number of their choosing would tell which are taken.
                require(sent.version.is_some() || sent.id.is_none(), "no.ownNumber")?;
                in_own_name(sent.requested_by.as_ref()).and(unreleased())
            }
            Some(RecordChange::SaveAnalysis { .. } | RecordChange::Cancel { .. }) => unreleased(),
            Some(RecordChange::RecordGasTest { test }) => in_own_name(test.tested_by.as_ref()),
            Some(RecordChange::Accept { by, .. } | RecordChange::Inspect { by, .. }) => in_own_name(Some(by)),
            Some(RecordChange::RecordLock { employee_id, on: false, .. }) => {
                require(Some(employee_id) == self.person.as_ref(), "no.ownLockOnly")
            }
            _ => Ok(()),
        }
    }
}
