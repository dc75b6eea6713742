//! Reading employees, exams and trainings from spreadsheets as people really save them. Whatever would take
//! a guess is a question for the whole file, or a problem for one row.

mod cells;
mod doubts;
mod grid;
mod headers;
mod layout;
mod order;
mod plan;
mod rows;
mod undo;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use aval_engine::{Instant, Phrase, Tenant, UserId};
use aval_runtime::store::{Db, Stream};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::cells::KNOWN_COURSES;
pub use self::grid::MOST_MEGABYTES;
use self::grid::{Grid, unfit};
pub use self::headers::fields;
pub use self::layout::Column;
use self::layout::Layout;
pub use self::order::{Attestation, DatesHeld, ImportKind, ImportOptions};
use self::plan::Planner;
pub use self::plan::{Plan, Stated};
use self::rows::Reader;
pub(crate) use self::undo::undo;
use crate::Kind;
use crate::changes::Done;
use crate::ledger::{Denial, Ledger, Verdict, no, record, require, stored, typed};
use crate::roll::{Roll, SITE_NAMES, fold};

const RECORDS_PER_ENTRY: usize = 1000;

/// What a sheet is read against. With no register, only the sheet itself is judged.
pub struct Setting<'a> {
    db: Option<Db<'a>>,
    roll: Roll,
    today: NaiveDate,
    attester: String,
}

#[derive(Default)]
pub struct Preview {
    /// With the option that can settle it.
    pub question: Option<(&'static str, Phrase)>,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub columns: Vec<Column>,
    pub bare_courses: bool,
    /// With what was remembered filled in.
    pub options: ImportOptions,
    pub remembered: bool,
    pub plan: Plan,
    signature: String,
    basis: Basis,
}

/// All that a preview rests on beside the file: the last entries of the records and of the tenant, and the day.
type Basis = ([u64; 2], NaiveDate);

/// A file on its way to being imported, with the preview that was just made of it.
pub struct Previewed {
    file: Vec<u8>,
    preview: Mutex<Option<Preview>>,
}

impl Previewed {
    pub fn new(file: Vec<u8>, preview: Preview) -> Self {
        Self { file, preview: Mutex::new(Some(preview)) }
    }
}

fn basis(db: Option<Db<'_>>, today: NaiveDate) -> Verdict<Basis> {
    let last = |stream| db.map_or(Ok(0), |db| db.last(Some(&stream)).map(|head| head.seq));
    Ok(([last(Stream::Records)?, last(Stream::Tenant)?], today))
}

/// The arguments of `import.apply`. The file goes beside them.
#[derive(Serialize, Deserialize)]
pub struct ImportOrder {
    pub kind: ImportKind,
    pub name: String,
    pub options: ImportOptions,
    pub fingerprint: String,
}

/// The register's record of an import.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Import {
    pub id: String,
    pub kind: Option<ImportKind>,
    pub name: String,
    pub at: Instant,
    pub by: UserId,
    pub undone_by: Option<UserId>,
    pub added: usize,
    pub updated: usize,
    pub left_out: usize,
}

impl ImportKind {
    pub(crate) fn records(self) -> Kind {
        match self {
            Self::Employees => Kind::Employees,
            Self::Exams => Kind::Exams,
            Self::Trainings => Kind::Trainings,
        }
    }
}

impl<'a> Setting<'a> {
    pub fn alone(today: NaiveDate) -> Self {
        Self { db: None, roll: Roll::default(), today, attester: String::new() }
    }

    pub fn of(db: Db<'a>, tenant: &Tenant, by: &UserId, now: Instant) -> Result<Self, Denial> {
        let attester = tenant.accounts.get(by).map(|account| account.name.clone()).unwrap_or_default();
        Ok(Self {
            db: Some(db),
            roll: Roll::of(db, tenant)?,
            today: now.with_timezone(&tenant.profile.time_zone).date_naive(),
            attester,
        })
    }

    /// The layout with the corrections that were made before, and those that are made now.
    fn corrected(
        &self,
        kind: ImportKind,
        grid: &Grid,
        given: &ImportOptions,
    ) -> Verdict<Option<(Layout, ImportOptions, bool)>> {
        let Some(mut layout) = Layout::of(kind, grid) else { return Ok(None) };
        let kept =
            self.db.map(|db| stored(db, Kind::Mappings, &layout.signature(kind))).transpose()?.flatten();
        let known: ImportOptions = kept.as_ref().map(typed).unwrap_or_default();
        let merged = |old: Option<_>, new: &Option<_>| {
            Some(
                old.into_iter()
                    .chain(new.clone())
                    .flatten()
                    .collect::<std::collections::BTreeMap<String, String>>(),
            )
            .filter(|all| !all.is_empty())
        };
        let options = ImportOptions {
            columns: merged(known.columns, &given.columns),
            courses: merged(known.courses, &given.courses),
            dates: given.dates.or(known.dates),
            ..given.clone()
        };
        for column in &mut layout.columns {
            if let Some(field) = options.columns.as_ref().and_then(|columns| columns.get(&column.letter())) {
                require(
                    field.is_empty() || fields(kind).contains(field) || column.field.as_ref() == Some(field),
                    unfit("field").with("field", field).with("known", fields(kind)),
                )?;
                (column.field, column.doubtful) =
                    (Some(field.clone()).filter(|field| !field.is_empty()), false);
            }
        }
        Ok(Some((layout, options, kept.is_some())))
    }
}

pub(crate) fn course_named(text: &str) -> String {
    Some(cells::course(text).0).filter(|code| !code.is_empty()).unwrap_or_else(|| text.to_owned())
}

/// The error says why the file as a whole cannot be read.
pub fn preview(
    kind: ImportKind,
    file: &[u8],
    given: &ImportOptions,
    mut setting: Setting<'_>,
) -> Result<Preview, Denial> {
    for word in given.attest.iter().flat_map(|attest| attest.values()) {
        require(
            word.hours.is_none_or(|hours| (0.0..=10_000.0).contains(&hours)),
            no("range").with("field", "hours"),
        )?;
        require(
            word.months.is_none_or(|months| (1..=120).contains(&months)),
            no("range").with("field", "months"),
        )?;
    }
    let mut grids = grid::read(file, |row| layout::score(kind, row))?;
    let mut preview = Preview {
        sheets: grids.iter().filter_map(|grid| grid.sheet.clone()).collect(),
        basis: basis(setting.db, setting.today)?,
        ..Preview::default()
    };
    grids.retain(|grid| {
        given.sheet.as_ref().zip(grid.sheet.as_ref()).is_none_or(|(wanted, own)| fold(wanted) == fold(own))
    });
    let mut readable = Vec::new();
    for grid in grids {
        readable.extend(
            setting
                .corrected(kind, &grid, given)?
                .map(|(layout, options, remembered)| (grid, layout, options, remembered)),
        );
    }
    if readable.iter().any(|(_, layout, ..)| layout.lacks(kind).is_none()) {
        readable.retain(|(_, layout, ..)| layout.lacks(kind).is_none());
    }
    if readable.len() > 1 || (readable.is_empty() && given.sheet.is_some()) {
        return Ok(Preview {
            question: Some(("sheet", unfit("which").with("sheets", &preview.sheets))),
            ..preview
        });
    }
    let (grid, layout, options, remembered) = readable.pop().ok_or_else(|| unfit("empty"))?;
    (preview.question, preview.signature) = (layout.question(kind, options.dates), layout.signature(kind));
    (preview.sheet, preview.columns, preview.bare_courses) =
        (grid.sheet.clone(), layout.columns.clone(), layout.has_bare_courses());
    if preview.question.is_none() {
        preview.plan = planned(kind, grid, &layout, &options, &mut setting)?;
    }
    Ok(Preview { options, remembered, ..preview })
}

fn planned(
    kind: ImportKind,
    mut grid: Grid,
    layout: &Layout,
    options: &ImportOptions,
    setting: &mut Setting<'_>,
) -> Verdict<Plan> {
    let mut rows = grid.rows.split_off(layout.first.min(grid.rows.len()));
    let mapped: Vec<_> = layout.columns.iter().filter(|column| column.field.is_some()).collect();
    // A report repeats its header on each page, and may have notes that lie in no column of ours.
    rows.retain(|row| {
        mapped.iter().any(|column| !["", column.header.as_str()].contains(&row.get(column.index)))
    });

    let is_dated = |field: &str| {
        field.starts_with("course:")
            || ["date", "completedOn", "validUntil", "leftOn", "absentFrom", "absentTo"].contains(&field)
    };
    let dated: Vec<_> =
        mapped.iter().filter(|column| column.field.as_deref().is_some_and(is_dated)).collect();
    let cells =
        || rows.iter().flat_map(|row| dated.iter().map(move |column| (row.number, row.get(column.index))));
    if !cells().any(|(_, text)| matches!(cells::readings(text), (Some(_), None)))
        && let Some((row, _)) = cells().find(|(_, text)| cells::looks_month_first(text))
    {
        return Err(unfit("monthFirst").with("row", row).into());
    }
    let (today, mut adopted, mut tried) = (setting.today, Vec::new(), BTreeSet::new());
    for reader in rows.iter().map(|row| Reader { kind, layout, options, today, row }) {
        if let (Ok((Some(employer), number)), Some(name)) = (reader.person(), reader.text("name"))
            && setting.roll.find(None, &number).is_some_and(|own| fold(&own.name) == fold(name))
            && tried.insert(employer.clone())
            && !setting.roll.is_site(&employer)
            && setting.roll.adopt(&employer)
        {
            adopted.push(Phrase::new("remark.ownEmployer").with("employer", employer).with("name", name));
        }
    }
    let mut planner = Planner::new(kind, setting, &setting.roll);
    rows.into_iter().try_for_each(|row| planner.take(&Reader { kind, layout, options, today, row: &row }))?;
    let mut plan = planner.finish()?;
    plan.site_names = (!adopted.is_empty()).then(|| setting.roll.site_names.clone());
    plan.remarks.extend(adopted);
    Ok(plan)
}

/// The id is empty if no record changed.
pub(crate) fn apply(ledger: &mut Ledger<'_>, args: &Value, sent: &Previewed) -> Verdict<Done> {
    let ImportOrder { kind, name, options, fingerprint } =
        ImportOrder::deserialize(args).map_err(|_| no("nobody"))?;
    let by = ledger.by.clone().unwrap_or_default();
    let (made, now) = (
        sent.preview.lock().unwrap_or_else(PoisonError::into_inner).take(),
        basis(Some(ledger.db), ledger.today())?,
    );
    let Preview { question, plan, options, signature, .. } = match made.filter(|made| made.basis == now) {
        Some(current) => current,
        None => preview(kind, &sent.file, &options, Setting::of(ledger.db, ledger.tenant, &by, ledger.now)?)?,
    };
    question.map_or(Ok(()), |(_, question)| Err(question))?;
    require(plan.fingerprint() == fingerprint, no("previewChanged"))?;

    let corrections = ImportOptions {
        columns: options.columns,
        courses: options.courses,
        dates: options.dates,
        ..ImportOptions::default()
    };
    if corrections.columns.is_some() || corrections.courses.is_some() || corrections.dates.is_some() {
        let mut kept = serde_json::json!(corrections);
        kept.as_object_mut().into_iter().for_each(|kept| kept.retain(|_, value| !value.is_null()));
        ledger.put(Kind::Mappings, &signature, &kept, Phrase::new("why.made"))?;
    }
    if let Some(names) = &plan.site_names {
        ledger.put(
            Kind::Mappings,
            SITE_NAMES,
            &serde_json::json!({ "names": names }),
            Phrase::new("why.made"),
        )?;
    }
    let (id, added) =
        (format!("IM-{}", ledger.fresh_id), plan.changed().filter(|stated| stated.before.is_null()).count());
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
        record(kind.records(), &id, after, before)
    });
    let mut records = records
        .chain(plan.safeguards)
        .map(|record| aval_runtime::store::Record { topic: Some(undo::topic(&id)), ..record })
        .peekable();
    while records.peek().is_some() {
        ledger.put_all(
            records.by_ref().take(RECORDS_PER_ENTRY).collect(),
            Phrase::new("why.imported").with("import", &id),
        );
    }
    ledger.put(Kind::Imports, &id, &import, Phrase::new("why.made")).map(|()| (id, None))
}
