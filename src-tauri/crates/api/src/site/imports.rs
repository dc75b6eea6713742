//! Previewing a spreadsheet against the register, and importing it.

use std::cmp::Reverse;
use std::sync::Arc;

use aval_register::import::{Import, ImportOrder, Previewed, Setting, preview};
use aval_register::{Denial, Kind, filed};
use serde_json::json;

use super::changes::kept_by;
use super::look::Look;
use super::{Caller, Site};
use crate::problem::{Outcome, Problem};
use crate::protocol::{ErrorCode, ImportKind, ImportReport, PastImport, Spreadsheet};
use crate::views::{import_report, person};
use crate::words::speech;

const APPLY: &str = "import.apply";
const MOST_LISTED: usize = 100;

impl Site {
    pub(super) async fn import(
        &self,
        caller: &Caller,
        sheet: Spreadsheet,
        apply: Option<String>,
        every_record: bool,
    ) -> Outcome<ImportReport> {
        let look = self.look_to_change(caller, APPLY, &sheet.name).await?;
        let Spreadsheet { kind, name, data, options } = sheet;
        let own = match kind {
            ImportKind::Employees => "employee",
            ImportKind::Exams => "exam",
            ImportKind::Trainings => "training",
        };
        if let Some(system) = kept_by(&look.tenant, own).or(kept_by(&look.tenant, "employee")) {
            return Err(look.kept_elsewhere(system));
        }

        let (tenant, bundle, language, now) =
            (Arc::clone(&look.tenant), Arc::clone(&look.bundle), look.language, look.now);
        let (by, file, given) = (look.account.user.clone(), data.0, options.clone());
        // On a connection of its own, so that a long sheet keeps no check waiting.
        let reader = self.parts.store.reader().another()?;
        let previewed = reader.read(move |db| {
            let speech = speech(language, tenant.profile.time_zone, Some(&bundle));
            let found =
                Setting::of(db, &tenant, &by, now).and_then(|setting| preview(kind, &file, &given, setting));
            Ok(found.map(|found| {
                (import_report(kind, &found, every_record, &speech), Previewed::new(file, found))
            }))
        });
        let (mut report, file) = previewed.await?.map_err(|denial| match denial {
            Denial::Refused(why) => look.problem(ErrorCode::InvalidInput, &why),
            Denial::Store(error) => Problem::from(error),
        })?;
        if let Some(shown) = apply.filter(|_| report.question.is_none()) {
            let fingerprint = if shown == ImportReport::UNSEEN { report.fingerprint.clone() } else { shown };
            let order = json!(ImportOrder { kind, name, options, fingerprint });
            let done = look.send_file(caller, look.query(APPLY, order), file).await?;
            report.import_id = Some(done.id).filter(|id| !id.is_empty());
        }
        Ok(report)
    }
}

impl Look<'_> {
    pub(super) async fn imports(&self) -> Outcome<Vec<PastImport>> {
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
