//! Finding the one sheet of a file that holds the records, and what each of its columns is.

use std::collections::BTreeMap;

use aval_engine::Phrase;
use aval_protocol::ImportOptions;
use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::Value;

use crate::columns::{Column, Layout};
use crate::files::{self, Going, Grid, unfit};
use crate::lexicon::{ImportKind, Lexicon};
use crate::meanings::{Wording, wording};
use crate::table::Rows;
use crate::text::fold;

const MOST_NAMED: usize = 20;

/// How a file was understood.
#[derive(Default)]
pub struct Sheet {
    /// What cannot be read without a guess, with the option that can settle it.
    pub question: Option<(&'static str, Phrase)>,
    /// The names of the workbook's sheets that are on show. `name` is the one that was read.
    pub names: Vec<String>,
    pub name: Option<String>,
    pub columns: Vec<Column>,
    pub bare_courses: bool,
    pub wordings: Vec<Wording>,
    pub remarks: Vec<Phrase>,
    /// The given options, with any remembered ones filled in.
    pub options: ImportOptions,
    pub remembered: bool,
    /// The same for every sheet of this kind with these headers.
    pub signature: String,
}

/// Gives what an earlier import left under a sheet's signature or a wording's key, or null.
pub type Memory<'a, E> = &'a dyn Fn(&str) -> Result<Value, E>;

/// There are no rows while there is a question. The error says why the file as a whole cannot be read.
pub fn read<'a, E: From<Phrase>>(
    lexicon: &'a Lexicon,
    file: &[u8],
    (given, today): (&ImportOptions, NaiveDate),
    (memory, going): (Memory<'_, E>, Going<'_>),
) -> Result<(Sheet, Option<Rows<'a>>), E> {
    let mut grids = files::read(file, lexicon.kind == ImportKind::Exams, |row| lexicon.score(row), going)?;
    let is_named =
        |grid: &Grid| given.sheet.as_ref().zip(grid.sheet.as_ref()).map(|(a, b)| fold(a) == fold(b));
    // A hidden sheet is often last year's.
    let hidden: Vec<_> = grids.extract_if(.., |it| it.hidden.sheet && is_named(it) != Some(true)).collect();
    let hidden: Vec<_> =
        hidden.into_iter().filter(|it| !it.rows.is_empty()).filter_map(|it| it.sheet).collect();
    let names: Vec<_> = grids.iter().filter_map(|grid| grid.sheet.clone()).collect();
    let mut others: Vec<_> =
        grids.iter().filter(|it| !it.rows.is_empty()).filter_map(|it| it.sheet.clone()).collect();
    let mut readable = Vec::new();
    for grid in grids.into_iter().filter(|grid| is_named(grid) != Some(false)) {
        let Some(mut layout) = Layout::of(lexicon, &grid) else { continue };
        let earlier = memory(&layout.signature(lexicon))?;
        let options = merged(ImportOptions::deserialize(&earlier).unwrap_or_default(), given);
        layout.correct(lexicon, &options)?;
        readable.push((grid, layout, options, !earlier.is_null()));
    }
    if readable.iter().any(|(_, layout, ..)| layout.lacks(lexicon).is_none()) {
        readable.retain(|(_, layout, ..)| layout.lacks(lexicon).is_none());
    }
    if readable.len() > 1 || (readable.is_empty() && given.sheet.is_some()) {
        let question = Some(("sheet", unfit("which").with("sheets", &names)));
        return Ok((Sheet { question, names, ..Sheet::default() }, None));
    }
    let none = || if hidden.is_empty() { unfit("empty") } else { unfit("allHidden").with("sheets", &hidden) };
    let (mut grid, layout, options, remembered) = readable.pop().ok_or_else(none)?;
    others.retain(|name| given.sheet.is_none() && Some(name) != grid.sheet.as_ref());
    let signature = layout.signature(lexicon);
    let mut rows = Rows::of(lexicon, &mut grid, layout, (options.clone(), today))?;
    rows.learn(&signature, |key| Ok::<_, E>(memory(key)?["value"].as_str().map(str::to_owned)))?;
    rows.mark_doubts();
    let mut wordings: Vec<_> = rows.wordings.0.values().flat_map(BTreeMap::values).cloned().collect();
    wordings.sort_by_key(|own| std::cmp::Reverse(own.rows));
    let sheet = Sheet {
        question: rows.layout.question(lexicon, options.dates),
        names,
        columns: rows.layout.columns.clone(),
        bare_courses: rows.layout.has_bare_courses(),
        remarks: unseen(&grid, &rows, [hidden, others]),
        name: grid.sheet,
        wordings,
        options,
        remembered,
        signature,
    };
    let rows = sheet.question.is_none().then(|| rows.check_order_of_dates().map(|()| rows)).transpose()?;
    Ok((sheet, rows))
}

/// Says which sheets were passed over, and what the workbook hides. A filter hides rows that still hold, so they are read like the others.
fn unseen(grid: &Grid, rows: &Rows<'_>, [sheets, others]: [Vec<String>; 2]) -> Vec<Phrase> {
    let hidden = &grid.hidden;
    let is_hidden = |number: &usize| {
        hidden
            .rows
            .get(hidden.rows.partition_point(|it| it.end() < number))
            .is_some_and(|it| it.contains(number))
    };
    let numbers = rows.rows.iter().map(|row| row.number).filter(is_hidden).map(|it| it.to_string());
    let columns =
        rows.layout.mapped().filter(|(it, _)| hidden.columns.iter().any(|own| own.contains(&it.index)));
    let all = [
        ("otherSheets", others),
        ("hiddenSheets", sheets),
        ("hiddenRows", numbers.collect()),
        ("hiddenColumns", columns.map(|it| it.0.name()).collect()),
    ];
    let remark = |(what, names): (&str, Vec<String>)| {
        let some = &names[..names.len().min(MOST_NAMED)];
        Phrase::new(format!("remark.{what}")).with("count", names.len()).with("names", some)
    };
    all.into_iter().filter(|(_, names)| !names.is_empty()).map(remark).collect()
}

/// What is given now wins over what was remembered.
fn merged(earlier: ImportOptions, given: &ImportOptions) -> ImportOptions {
    let both = |old: Option<BTreeMap<String, String>>, new: &Option<_>, key: fn(&str) -> String| {
        let all = old.into_iter().chain(new.clone()).flatten().map(|(own, value)| (key(&own), value));
        Some(BTreeMap::from_iter(all)).filter(|all| !all.is_empty())
    };
    ImportOptions {
        columns: both(earlier.columns, &given.columns, str::to_owned),
        courses: both(earlier.courses, &given.courses, wording),
        dates: given.dates.or(earlier.dates),
        ..given.clone()
    }
}
