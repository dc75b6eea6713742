//! All that is held on one person, and nothing of anyone else's health.

use std::collections::BTreeMap;
use std::io::Write;

use aval_engine::execution::Event;
use aval_engine::{Execution, bare_id, typed_id};
use aval_protocol::ErrorCode;
use aval_register::{changes_to, permits_of};
use aval_runtime::Clock;
use aval_runtime::audit::Progress;
use aval_runtime::store::{Search, Shown, Stream};
use serde_json::{Value, json};

use super::{Queries, Snapshot, Viewer, or_damage, pinned};
use crate::problem::{Outcome, Problem};
use crate::views::{Scene, account_view, person};

impl Queries {
    pub async fn export_person(
        &self,
        viewer: Viewer,
        id: String,
        out: impl Write + Send + 'static,
    ) -> Outcome<String> {
        let (meter, id) = (self.jobs.begin(&viewer.caller), typed_id(&id));
        self.read(viewer, move |it| {
            serde_json::to_writer_pretty(out, &it.held_on(&id, &meter)?).map_err(Problem::internal)?;
            Ok(format!("{id}.json"))
        })
        .await
    }
}

impl Snapshot<'_> {
    fn held_on(&self, id: &str, meter: &Progress) -> Outcome<Value> {
        let (db, tenant) = (self.db, &self.viewer.tenant);
        let (mut records, mut changes) = (BTreeMap::<_, BTreeMap<_, Value>>::new(), Vec::new());
        for (at, by, it) in changes_to(db, id)? {
            let by = by.map(|by| person(tenant, &by).name);
            changes.push(json!({ "at": at, "by": by, "kind": it.kind, "id": it.id, "before": it.before, "after": it.body }));
            records.entry(it.kind).or_default().insert(it.id, it.body);
        }
        records.values_mut().for_each(|of_kind| of_kind.retain(|_, body| !body.is_null()));
        let account = tenant.accounts.values().find(|it| it.employee_tag() == Some(bare_id(id)));
        let permits = permits_of(db, &self.viewer.bundle.description, id)?.into_iter().map(|it| {
            let own = it["crew"].as_array().into_iter().flatten().filter(|member| member["employeeId"] == id);
            let roles = Vec::from_iter(own.map(|member| &member["role"]));
            json!({
                "id": it["id"], "title": it["title"], "status": it["status"], "work": it["work"], "areaId": it["areaId"],
                "startsAt": it["startsAt"], "endsAt": it["endsAt"], "roles": roles, "requested": it["requestedBy"] == id,
            })
        });
        let (permits, checks) =
            (Vec::from_iter(permits), self.checks_on(id, account.map(|it| it.user.as_str()), meter)?);
        if changes.is_empty() && permits.is_empty() && checks.is_empty() && account.is_none() {
            return Err(ErrorCode::NotFound.into());
        }
        let mut showings = Vec::new();
        for seq in db.entries_in(&Stream::Showings, u64::MAX, i64::MAX as usize)?.into_iter().rev() {
            let Ok(entry) = or_damage(db.entry::<Shown>(seq))? else { continue };
            let own = entry.events.into_iter().filter(|it| it.people.iter().any(|other| other == id));
            showings.extend(own.map(|it| json!({ "at": it.at.unwrap_or(entry.header.at), "to": person(tenant, &it.user).name, "how": it.how, "of": it.target })));
        }
        let erased_at = tenant.erased.iter().rfind(|(.., other)| other == id).map(|(at, ..)| at);
        Ok(json!({
            "site": tenant.profile.name, "person": id, "exportedAt": Clock::System.now(), "erasedAt": erased_at,
            "account": account.map(account_view), "records": records, "changes": changes, "permits": permits,
            "checks": checks, "healthShown": showings,
        }))
    }

    /// A question can read of anyone, so every execution is looked through.
    fn checks_on(&self, id: &str, user: Option<&str>, meter: &Progress) -> Outcome<Vec<Value>> {
        let (rows, mut checks) = (self.db.search(&Search::default(), None, i64::MAX as usize)?, Vec::new());
        meter.plan(rows.len() as u64);
        for row in rows.into_iter().rev() {
            meter.advance(1)?;
            let stream = self.db.transcript(&Stream::Execution(row.id.clone()))?;
            let has_signed = row.signers.iter().any(|it| Some(it.as_str()) == user);
            if !has_signed && !stream.written.iter().any(|it| it.body.contains(id)) {
                continue;
            }
            let history = stream.while_sound::<Event>();
            let Some(it) = Execution::replay(history.events()) else { continue };
            let bundle = pinned(self.tenant_history, &it)?;
            let scene = Scene::new(&it, &self.viewer.tenant, bundle, it.updated_at, self.viewer.language());
            let read = it.calls.iter().filter(|call| call.is_about(id, bundle)).filter_map(|call| {
                let evidence = call.evidence.as_ref()?;
                Some(json!({ "at": evidence.at, "what": call.query.capability, "data": evidence.answer.data()? }))
            });
            let findings = scene.compared_findings().into_iter().filter(|found| found.subject == id);
            let findings = findings.map(
                |found| json!({ "rule": found.rule, "verdict": found.verdict, "message": found.message }),
            );
            let signed = history
                .events()
                .filter_map(|(_, event)| event.signed())
                .filter(|it| Some(it.user().as_str()) == user);
            let signed = signed.map(|it| json!({ "at": it.statement.at, "meaning": it.statement.meaning, "reason": it.statement.reason }));
            let (read, findings, signed) =
                (Vec::from_iter(read), Vec::from_iter(findings), Vec::from_iter(signed));
            if read.len() + findings.len() + signed.len() > 0 {
                checks.push(json!({
                    "execution": row.id, "about": row.subject, "at": row.started_at, "state": row.state,
                    "read": read, "findings": findings, "signed": signed,
                }));
            }
        }
        Ok(checks)
    }
}
