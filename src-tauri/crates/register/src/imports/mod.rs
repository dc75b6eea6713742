//! What a spreadsheet's records would do to the register, and doing it.

mod areas;
mod attest;
mod doubts;
mod employers;
mod employments;
mod exams;
mod left_out;
mod made_up;
mod markers;
mod memory;
mod names;
mod owners;
mod plan;
mod plant;
mod record;
mod setting;
mod stating;
mod stricter;
mod tags;
mod undo;

use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::Phrase;
use aval_engine::bundle::{Description, Owner};
use aval_import::{ImportKind, Lexicon, Rows, Sheet, ToMend};
use aval_protocol::{Bytes, ImportOptions};
use aval_runtime::audit::Progress;
use aval_runtime::store::{Db, Stream};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::areas::new_area_id;
pub use self::names::Named;
use self::plan::Planner;
pub use self::plan::{Plan, Stated};
pub use self::record::Import;
use self::record::topic;
pub(crate) use self::record::{RECORDS_PER_ENTRY, marker};
pub use self::setting::Setting;
pub(crate) use self::stricter::add_absences;
use self::tags::Tags;
pub use self::tags::assets;
pub(crate) use self::undo::undo;
use crate::Kind;
use crate::conform::Conforming;
use crate::ledger::{Denial, Done, Ledger, Verdict, no, record, require, stored};

pub struct Preview {
    pub lexicon: Lexicon,
    pub sheet: Sheet,
    pub plan: Plan,
    /// The rows that are left out, if the options ask for them.
    pub to_mend: Option<ToMend>,
    basis: Basis,
}

/// All that a preview rests on beside the file: the last entries of the records and of the tenant, and the day.
type Basis = ([u64; 2], NaiveDate);

/// A file on its way to being imported, with the preview that was just made of it.
pub struct Previewed {
    file: Bytes,
    preview: Mutex<Option<Preview>>,
    meter: Arc<Progress>,
}

impl Previewed {
    pub fn new(file: Bytes, preview: Preview, meter: Arc<Progress>) -> Self {
        Self { file, preview: Mutex::new(Some(preview)), meter }
    }
}

fn basis(db: Option<Db<'_>>, today: NaiveDate) -> Verdict<Basis> {
    let last = |stream| db.map_or(Ok(0), |db| db.last(Some(&stream)).map(|head| head.seq));
    Ok(([last(Stream::Records)?, last(Stream::Tenant)?], today))
}

/// The arguments of `import.apply`. The file goes beside them.
#[derive(Serialize, Deserialize)]
pub struct ImportOrder {
    pub kind: String,
    pub name: String,
    pub options: ImportOptions,
    pub fingerprint: String,
}

/// Works out what importing the file would do. The error says why the file as a whole cannot be read.
pub fn preview(
    kind: &str,
    file: &[u8],
    given: &ImportOptions,
    mut setting: Setting<'_>,
) -> Result<Preview, Denial> {
    let lexicon = Lexicon::of(setting.description, kind)?;
    for word in given.attest.iter().flat_map(|attest| attest.values()) {
        if let Some(kind) = setting.description.kind("trainings") {
            let Setting { description, now, today, .. } = setting;
            let mut said = json!({});
            json_patch::merge(
                &mut said,
                &json!({ "hours": word.hours, "kind": word.kind, "delivery": word.delivery }),
            );
            Conforming { description, kind, now, today, person: &|id| Ok(id.to_owned()) }
                .record(&said, &Value::Null)?;
        }
        require(
            word.months.is_none_or(|months| (1..=120).contains(&months)),
            no("range").with("field", "months"),
        )?;
    }
    let (db, meter) = (setting.db, Arc::clone(&setting.meter));
    let memory = |key: &str| -> Verdict<_> {
        Ok(db.map(|db| stored(db, Kind::Mappings, key)).transpose()?.flatten().unwrap_or_default())
    };
    let going = || meter.advance(0).map_err(|_| no("stopped"));
    let read = aval_import::read(&lexicon, file, (given, setting.today), (&memory, &going));
    meter.advance(0)?;
    let ((mut sheet, rows), basis) = (read?, basis(db, setting.today)?);
    let (mut plan, mut to_mend) = (Plan::default(), None);
    if let Some(mut rows) = rows {
        meter.plan(rows.readers().len() as u64);
        plan = planned(&lexicon, &mut rows, given, &mut setting)?;
        sheet.question = employers::question(&plan.employers);
        if sheet.question.is_some() {
            plan = Plan { employers: plan.employers, ..Plan::default() };
        } else if given.left_out.is_some() {
            to_mend = Some(rows.to_mend(&plan.problems.iter().map(|problem| problem.row).collect()));
        }
    }
    Ok(Preview { lexicon, sheet, plan, to_mend, basis })
}

fn planned(
    lexicon: &Lexicon,
    rows: &mut Rows<'_>,
    given: &ImportOptions,
    setting: &mut Setting<'_>,
) -> Verdict<Plan> {
    if lexicon.kind == ImportKind::Areas {
        return areas::planned(lexicon, rows, setting);
    }
    if lexicon.kind == ImportKind::Plant {
        return plant::planned(lexicon, rows, setting);
    }
    let known = setting.people.site_names.clone();
    let (employers, adopted) = employers::sort_out(rows, given, &mut setting.people)?;
    let mut planner = Planner::new(lexicon, setting);
    if lexicon.record.of == Some(Owner::Asset) {
        let on_file = setting.db.map(|db| assets(db, setting.description)).transpose()?.unwrap_or_default();
        planner.made_up.tags = Tags::new(on_file, rows.readers().filter_map(|reader| reader.owner().ok()));
    }
    for reader in rows.readers().take_while(|_| lexicon.record.is_of_people()) {
        setting.meter.advance(0)?;
        planner.survey(&reader);
    }
    let mut counts = [1, u64::from(!setting.will_write)].into_iter().cycle();
    rows.drain(|reader| {
        setting.meter.advance(counts.next().unwrap_or(1))?;
        planner.take(reader)
    })?;
    let names = planner.names.take_asked();
    let mut plan = Plan { employers, names, ..planner.finish()? };
    plan.site_names = Some(setting.people.site_names.clone()).filter(|now| *now != known);
    plan.remarks.extend(adopted.into_iter().chain(employers::remark(&plan.employers)));
    Ok(plan)
}

/// Imports the file. The id that it returns is empty if no record changed.
pub(crate) fn apply(
    ledger: &mut Ledger<'_>,
    description: &Description,
    args: &Value,
    sent: &Previewed,
) -> Verdict<Done> {
    let ImportOrder { kind, name, options, fingerprint } =
        ImportOrder::deserialize(args).map_err(|_| no("nobody"))?;
    let by = ledger.by.clone().unwrap_or_default();
    let (made, now) = (
        sent.preview.lock().unwrap_or_else(PoisonError::into_inner).take(),
        basis(Some(ledger.db), ledger.today())?,
    );
    let Preview { lexicon, sheet, plan, .. } = match made.filter(|made| made.basis == now) {
        Some(current) => current,
        None => preview(
            &kind,
            &sent.file.0,
            &options,
            Setting::of(ledger.db, description, ledger.tenant, &by, ledger.now)?,
        )?,
    };
    sheet.question.clone().map_or(Ok(()), |(_, question)| Err(question))?;
    require(plan.fingerprint() == fingerprint, no("previewChanged"))?;

    ledger.meter = Arc::clone(&sent.meter);
    let (id, added) =
        (format!("IM-{}", ledger.fresh_id), plan.changed().filter(|stated| stated.before.is_null()).count());
    memory::keep(ledger, &sheet, &plan, &id)?;
    let (name, updated) = (name.chars().take(200).collect(), plan.changed().count() - added);
    let import = Import {
        id: id.clone(),
        kind: Some(kind),
        name,
        at: ledger.now,
        by,
        undone_by: None,
        added,
        updated,
        left_out: plan.problems.len(),
    };
    if added + updated + plan.safeguards.len() == 0 {
        return Ok((String::new(), None));
    }
    let changed = plan.stated.into_iter().filter(|stated| stated.before != stated.after);
    let records = changed.map(|Stated { before, after, .. }| {
        let id = after["id"].as_str().unwrap_or_default().to_owned();
        record(Kind::of(&lexicon.record), &id, after, before)
    });
    let mut records = records
        .chain(plan.safeguards)
        .map(|record| aval_runtime::store::Record { topic: Some(topic(&id)), ..record })
        .peekable();
    while records.peek().is_some() {
        ledger.put_all(
            records.by_ref().take(RECORDS_PER_ENTRY).collect(),
            Phrase::new("why.imported").with("import", &id),
        );
    }
    ledger.put(Kind::Imports, &id, &import, Phrase::new("why.made")).map(|()| (id, None))
}
