//! Files made of the journal: packs, reports and tables. Each returns the name to save it under.

use std::collections::BTreeSet;
use std::io::{BufWriter, Write};

use aval_documents::{Cell, Table};
use aval_engine::{ExecutionId, Instant, Phrase, PublicKey};
use aval_protocol::{Filter, TableFormat};
use aval_register::Kind;
use aval_runtime::Clock;
use aval_runtime::audit::{Health, PackOrder, write_pack};
use aval_runtime::store::{Record, Term};

use super::search::LONGEST_PAGE;
use super::{Queries, Snapshot, Viewer, pinned};
use crate::problem::{Outcome, Problem};
use crate::views::{Past, Scene};

impl Queries {
    pub async fn export_pack(
        &self,
        viewer: Viewer,
        filter: Filter,
        health: bool,
        out: impl Write + Send + 'static,
    ) -> Outcome<String> {
        let (meter, key, at) = (self.jobs.begin(&viewer.caller), self.key.clone(), Clock::System.now());
        self.read(viewer, move |it| {
            let (executions, by) =
                (it.db.matching(&it.searching(&filter)?)?, it.viewer.account().user.clone());
            let (records, description) = (it.records_for(&filter)?, &it.viewer.bundle.description);
            let health = match filter.person.filter(|person| !person.trim().is_empty()) {
                _ if !health => Health::Nobodys,
                Some(person) => Health::Of(person),
                None => Health::Everyones,
            };
            let may_show = |record: &Record| {
                let mut held = description.fields(&record.kind).iter().filter(|field| field.holds_health());
                let has_health =
                    held.any(|it| !record.body[&it.name].is_null() || !record.before[&it.name].is_null());
                let is_of_permits = record.topic.is_some()
                    || [Kind::Receipts, Kind::Tested, Kind::Requests]
                        .map(Kind::name)
                        .contains(&&*record.kind);
                is_of_permits && (!has_health || matches!(health, Health::Everyones))
            };
            let order = PackOrder {
                executions: &executions,
                records: &records,
                may_show: &may_show,
                health: health.clone(),
                by,
                at,
                key: &key,
            };
            write_pack(it.db, order, BufWriter::new(out), &meter)?;
            Ok(format!("{}.jsonl", it.viewer.stamp(at)))
        })
        .await
    }

    pub async fn export_report(
        &self,
        viewer: Viewer,
        id: ExecutionId,
        health: bool,
        mut out: impl Write + Send + 'static,
    ) -> Outcome<String> {
        let signer = PublicKey::of(&self.key);
        self.read(viewer, move |it| {
            out.write_all(&it.report(&id, health, &signer)?)?;
            Ok(format!("{id}.pdf"))
        })
        .await
    }

    pub async fn export_blank_permit(
        &self,
        viewer: Viewer,
        mut out: impl Write + Send + 'static,
    ) -> Outcome<String> {
        self.read(viewer, move |it| {
            let speech = it.viewer.speech();
            out.write_all(&aval_documents::blank_permit(&it.viewer.tenant, &speech)?)?;
            Ok(format!("{}.pdf", speech.word("file.blank")))
        })
        .await
    }

    pub async fn export_executions(
        &self,
        viewer: Viewer,
        filter: Filter,
        format: TableFormat,
        mut out: impl Write + Send + 'static,
    ) -> Outcome<String> {
        let (meter, stem) = (self.jobs.begin(&viewer.caller), viewer.stamp(Clock::System.now()));
        self.read(viewer, move |it| {
            Ok(it.executions_table(&filter, &meter)?.write(format, &mut out, &stem)?)
        })
        .await
    }

    pub async fn export_timeline(
        &self,
        viewer: Viewer,
        permit: String,
        format: TableFormat,
        mut out: impl Write + Send + 'static,
    ) -> Outcome<String> {
        self.read(viewer, move |it| Ok(it.timeline_table(&permit)?.write(format, &mut out, &permit)?)).await
    }
}

impl Viewer {
    /// The site and its local time, for a file's name.
    fn stamp(&self, at: Instant) -> String {
        let profile = &self.tenant.profile;
        format!("{}-{}", profile.id, at.with_timezone(&profile.time_zone).format("%Y%m%d-%H%M%S"))
    }
}

impl Snapshot<'_> {
    /// The entries that changed the permits which a filter finds, or any of their records. A permit, a person or no filter at
    /// all also finds those that were never checked.
    fn records_for(&self, filter: &Filter) -> Outcome<Vec<u64>> {
        let Filter { executions, permit, person, approver, area, rule, state, agent, from, to } = filter;
        let found = self.db.search(&self.searching(filter)?, None, i64::MAX as usize)?;
        let mut permits: BTreeSet<_> = found.into_iter().map(|row| row.subject).collect();
        let is_of_checks = executions.is_some()
            || state.is_some()
            || [approver, area, rule, agent].iter().any(|it| it.is_some());
        match (person, permit) {
            _ if is_of_checks => {}
            (Some(_), _) => {
                let mut before = Some(u64::MAX);
                while before.is_some() {
                    let page = self.parts(filter, before)?;
                    permits.extend(page.lines.into_iter().filter_map(|line| line.permit_id));
                    before = page.next;
                }
            }
            (None, Some(permit)) => _ = permits.insert(permit.clone()),
            (None, None) if from.is_none() && to.is_none() => {
                permits.extend(self.db.values_of("topic", usize::MAX)?)
            }
            (None, None) => {}
        }
        let entries = permits.iter().map(|permit| self.db.having(&Term::new("topic", permit)));
        Ok(BTreeSet::from_iter(entries.collect::<Result<Vec<_>, _>>()?.concat()).into_iter().collect())
    }

    fn report(&self, id: &ExecutionId, health: bool, signer: &PublicKey) -> Outcome<Vec<u8>> {
        let (it, history) = self.execution(id)?;
        let (bundle, last) = (
            pinned(self.tenant_history, &it)?,
            history.0.last().map(|entry| (entry.header.seq, entry.hash)).unwrap_or_default(),
        );
        let scene = Scene::new(&it, &self.viewer.tenant, bundle, it.updated_at, self.viewer.language());
        let signatures = history.events().filter_map(|(_, event)| event.signed());
        let signatures = signatures.map(|it| (scene.person(it.user()).name, it.clone())).collect();
        let view = scene.view(None, &Past { events: history.into_events(), rejections: Vec::new() });
        let proof = aval_documents::Proof {
            last,
            signer: signer.id(),
            signatures,
            by: self.viewer.account().name.clone(),
            at: Clock::System.now(),
        };
        let view = if health { view } else { scene.without_health(view) };
        Ok(aval_documents::report(&self.viewer.tenant.profile.name, scene.speech(), view, health, &proof)?)
    }

    fn executions_table(&self, filter: &Filter, meter: &aval_runtime::audit::Progress) -> Outcome<Table> {
        let columns = ["started", "permit", "title", "outcome", "startedBy", "signers", "execution"];
        let (mut table, mut before) = (Table::new(&columns, &self.viewer.speech()), None);
        let total = self.db.matching(&self.searching(filter)?)?.len();
        if total > Table::MOST_ROWS {
            return Err(Problem::invalid(Phrase::new("input.rows").with("most", Table::MOST_ROWS)));
        }
        meter.plan(total as u64);
        loop {
            let found = self.search(filter, before, LONGEST_PAGE)?;
            meter.advance(found.rows.len() as u64)?;
            table.rows.extend(found.rows.into_iter().map(|row| {
                let signers =
                    row.signers.into_iter().map(|signer| signer.name).collect::<Vec<_>>().join(", ");
                let texts = [
                    row.permit_id,
                    row.title.unwrap_or_default(),
                    row.outcome,
                    row.started_by.name,
                    signers,
                    row.execution_id,
                ];
                [Cell::Time(row.started_at)].into_iter().chain(texts.map(Cell::Text)).collect()
            }));
            before = found.next;
            if before.is_none() {
                return Ok(table);
            }
        }
    }

    fn timeline_table(&self, permit: &str) -> Outcome<Table> {
        let mut table = Table::new(&["time", "what", "changes", "execution", "entry"], &self.viewer.speech());
        table.rows.extend(self.timeline(permit)?.lines.into_iter().rev().map(|line| {
            let changes = line.changes.iter().map(|change| match change.before.as_str() {
                "" => format!("{}: {}", change.label, change.after),
                before => format!("{}: {before} → {}", change.label, change.after),
            });
            let texts = [
                line.message,
                changes.collect::<Vec<_>>().join("; "),
                line.execution_id.unwrap_or_default(),
                line.seq.to_string(),
            ];
            [Cell::Time(line.at)].into_iter().chain(texts.map(Cell::Text)).collect()
        }));
        Ok(table)
    }
}
