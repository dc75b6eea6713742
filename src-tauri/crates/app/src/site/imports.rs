//! Previewing a spreadsheet against the register, and importing it.

use std::cmp::Reverse;
use std::sync::Arc;

use aval_protocol::{ImportReport, PastImport, Spreadsheet};
use aval_register::imports::{Import, ImportOrder, Previewed, Setting, preview};
use aval_register::{Kind, filed};
use aval_runtime::audit::Progress as Meter;
use serde_json::json;

use super::reads::Reads;
use super::{Caller, Site};
use crate::keeping::{kept_by, kept_elsewhere};
use crate::problem::Outcome;
use crate::sheets::{reported, unreadable};
use crate::views::person;
use crate::words::speech;

const APPLY: &str = "import.apply";
const MOST_LISTED: usize = 100;

impl Site {
    pub async fn import(
        &self,
        caller: &Caller,
        sheet: Spreadsheet,
        apply: Option<String>,
        (every_record, meter): (bool, Arc<Meter>),
    ) -> Outcome<ImportReport> {
        let reads = self.reads_to_change(caller, APPLY, &sheet.name).await?;
        let Spreadsheet { kind, name, data, options } = sheet;
        if kind == "areas" {
            self.reads_to_change(caller, "area.save", &name).await?;
        }
        let described = reads.bundle.description.kind(&kind);
        let keepers = described
            .into_iter()
            .flat_map(|it| [Some(it.name.as_str()), it.is_of_people().then_some("employee")]);
        if let Some(system) = keepers.flatten().find_map(|name| kept_by(&reads.tenant, name)) {
            return Err(kept_elsewhere(system));
        }

        let (tenant, bundle, language, now) =
            (Arc::clone(&reads.tenant), Arc::clone(&reads.bundle), reads.language, reads.now);
        let (by, file, given, plural) = (reads.account.user.clone(), data, options.clone(), kind.clone());
        let (watching, will_write, stem) = (Arc::clone(&meter), apply.is_some(), name.clone());
        // On a connection of its own, so that a long sheet keeps no check waiting.
        let reader = self.parts.store.reader().another()?;
        let previewed = reader.read(move |db| {
            let speech = speech(language, tenant.profile.time_zone, Some(&bundle));
            let found = Setting::of(db, &bundle.description, &tenant, &by, now).and_then(|it| {
                preview(&plural, &file.0, &given, it.watched(Arc::clone(&watching), will_write))
            });
            Ok(found.map_err(unreadable).and_then(|mut found| {
                let report = reported(&mut found, &stem, every_record, &speech)?;
                Ok((report, Previewed::new(file, found, watching)))
            }))
        });
        let (mut report, file) = previewed.await??;
        if let Some(shown) = apply.filter(|_| report.question.is_none()) {
            let fingerprint = if shown == ImportReport::UNSEEN { report.fingerprint.clone() } else { shown };
            let order = json!(ImportOrder { kind, name, options, fingerprint });
            let done = reads.send_file(caller, reads.query(APPLY, order), file).await;
            let done = done.map_err(|problem| meter.advance(0).err().map_or(problem, Into::into))?;
            report.import_id = Some(done.id).filter(|id| !id.is_empty());
            let (stopped, remark) = Box::pin(self.watch_after_change(caller.language)).await;
            report.remarks.splice(..0, remark);
            report.stopped = stopped;
        }
        Ok(report)
    }
}

impl Reads<'_> {
    pub async fn imports(&self) -> Outcome<Vec<PastImport>> {
        let mut all =
            self.site.parts.store.reader().read(|db| filed::<Import>(db, Kind::Imports, "")).await?;
        all.sort_by_key(|import| Reverse(import.at));
        let name = |user| person(&self.tenant, &user).name;
        let past = |Import { id, kind, name: file, at, by, undone_by, added, updated, left_out }| {
            Some(PastImport {
                id,
                kind: kind?,
                name: file,
                at,
                by: name(by),
                undone_by: undone_by.map(name),
                added,
                updated,
                left_out,
            })
        };
        Ok(all.into_iter().take(MOST_LISTED).filter_map(past).collect())
    }
}
