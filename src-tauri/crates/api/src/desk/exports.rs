//! Packs, reports and tables, to take away.

use std::io::BufWriter;

use aval_engine::{ExecutionId, Phrase, PublicKey};
use aval_runtime::Clock;
use aval_runtime::audit::{PackOrder, write_pack};

use super::search::LONGEST_PAGE;
use super::{Desk, Reading, Visit, pinned};
use crate::files::{Cell, Table};
use crate::paper;
use crate::problem::{Outcome, Problem};
use crate::protocol::{Export, FilePart, Filter};
use crate::views::{Past, Scene};

impl Desk {
    pub(super) async fn export(&self, visit: Visit, what: Export) -> Outcome<FilePart> {
        let (user, now, zone) =
            (visit.account().user.clone(), Clock::System.now(), visit.tenant.profile.time_zone);
        let stamp =
            format!("{}-{}", visit.tenant.profile.id, now.with_timezone(&zone).format("%Y%m%d-%H%M%S"));
        let (mut file, meter, key) = (self.spool.blank()?, self.jobs.begin(&visit.caller), self.key.clone());
        let write = move |it: Reading<'_>| {
            let name = match what {
                Export::Pack { filter, health } => {
                    let executions = it.db.matching(&it.searching(&filter)?)?;
                    let order = PackOrder {
                        executions: &executions,
                        health,
                        by: it.visit.account().user.clone(),
                        at: now,
                        key: &key,
                    };
                    write_pack(it.db, order, BufWriter::new(&mut file), &meter)?;
                    format!("{stamp}.jsonl")
                }
                Export::Report { execution, health } => {
                    std::io::Write::write_all(
                        &mut file,
                        &it.report(&execution.as_str().into(), health, &PublicKey::of(&key))?,
                    )?;
                    format!("{execution}.pdf")
                }
                Export::BlankPermit => {
                    let speech = it.visit.speech();
                    std::io::Write::write_all(&mut file, &paper::blank_permit(&it.visit.tenant, &speech)?)?;
                    format!("{}.pdf", speech.word("file.blank"))
                }
                Export::Permit { .. } | Export::Board { .. } | Export::People { .. } | Export::Backup => {
                    return Err(Problem::internal("the desk was asked what only the site knows"));
                }
                Export::Executions { filter, format } => {
                    it.executions_table(&filter, &meter)?.write(format, &mut file, &stamp)?
                }
                Export::Timeline { permit, format } => {
                    it.timeline_table(&permit)?.write(format, &mut file, &permit)?
                }
            };
            Ok((name, file))
        };
        let (name, file) = self.read(visit, write).await?;
        self.spool.offer(&user, &name, file)
    }
}

impl Reading<'_> {
    fn report(&self, id: &ExecutionId, health: bool, signer: &PublicKey) -> Outcome<Vec<u8>> {
        let (it, history) = self.execution(id)?;
        let (bundle, last) = (
            pinned(self.eras, &it)?,
            history.0.last().map(|entry| (entry.header.seq, entry.hash)).unwrap_or_default(),
        );
        let scene = Scene::new(&it, &self.visit.tenant, bundle, it.updated_at, self.visit.language());
        let signatures = history.events().filter_map(|(_, event)| event.signed().cloned()).collect();
        let view = scene.view(None, &Past { events: history.into_events(), rejections: Vec::new() });
        let proof = paper::Proof {
            last,
            signer: signer.id(),
            signatures,
            by: self.visit.account().name.clone(),
            at: Clock::System.now(),
        };
        paper::report(&scene, if health { view } else { scene.without_health(view) }, health, &proof)
    }

    fn executions_table(&self, filter: &Filter, meter: &aval_runtime::audit::Progress) -> Outcome<Table> {
        let columns = ["started", "permit", "title", "outcome", "startedBy", "signers", "execution"];
        let (mut table, mut before) = (Table::new(&columns, &self.visit.speech()), None);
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
        let mut table = Table::new(&["time", "what", "changes", "execution", "entry"], &self.visit.speech());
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
