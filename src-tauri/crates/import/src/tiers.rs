//! Headers that take more than one row.

use std::collections::{BTreeMap, BTreeSet};

use crate::files::{Grid, Row};
use crate::lexicon::{ImportKind, Lexicon};
use crate::text::fold;

const MOST_HEADER_ROWS: usize = 3;
/// Joins the parts of a header that is not understood, so that neither is taken for the whole.
pub(crate) const UNDER: &str = " › ";

/// By column.
pub(crate) type Headers = BTreeMap<u32, String>;

/// The headers in and around the row at `index`, and the index of the first row under them.
pub(crate) fn headers(lexicon: &Lexicon, grid: &Grid, index: usize) -> (Headers, usize) {
    let row = &grid.rows[index];
    let mut headers: Headers = row.cells.iter().map(|(column, it)| (*column, it.to_string())).collect();
    let first = under_courses(lexicon, grid, index, &mut headers)
        .or_else(|| under_merges(lexicon, grid, row, &mut headers))
        .unwrap_or_else(|| with_neighbours(lexicon, grid, index, &mut headers));
    (headers, first)
}

/// A header may have two rows: a course, over "Realização" and "Validade". The other headers may be in either row.
/// Returns the index of the row under both.
fn under_courses(lexicon: &Lexicon, grid: &Grid, index: usize, headers: &mut Headers) -> Option<usize> {
    let is_of_course = |(_, header): &&(u32, Box<str>)| lexicon.per_course(header).is_some();
    let is_lower = |row: &&Row| row.cells.iter().filter(is_of_course).count() >= 2;
    let is_upper = |row: &&Row| {
        lexicon.kind == ImportKind::Trainings
            && row.cells.iter().any(|(_, header)| lexicon.course_column(header).is_some())
    };
    let pair = |top: usize| {
        Some((top, grid.rows.get(top).filter(is_upper)?, grid.rows.get(top + 1).filter(is_lower)?))
    };
    let lists_courses = |row: &Row| {
        row.cells.iter().any(|(_, it)| lexicon.listed(it).is_some_and(|(field, _)| field == "course"))
    };
    let (top, upper, lower) =
        pair(index).or_else(|| pair(index.checked_sub(1)?).filter(|(_, _, lower)| !lists_courses(lower)))?;
    for cell @ (column, header) in &lower.cells {
        let above = upper.cells.iter().rfind(|(own, _)| own <= column).map_or("", |(_, above)| above);
        if is_of_course(&cell) {
            headers.insert(*column, format!("{above} {header}").trim().to_owned());
        } else if lexicon.course_column(above).is_some() && lexicon.recognise(header).is_none() {
            headers.insert(*column, format!("{above}{UNDER}{header}"));
        }
    }
    Some(top + 2)
}

/// Where a header is merged downwards, the others may have a row each for a group and for what is under it. Returns
/// the index of the row under them all.
fn under_merges(lexicon: &Lexicon, grid: &Grid, row: &Row, headers: &mut Headers) -> Option<usize> {
    let tall = grid.merges.iter().map(|merge| &merge.rows).filter(|rows| rows.contains(&row.number));
    let band = tall
        .filter(|rows| (1..MOST_HEADER_ROWS).contains(&(rows.end() - rows.start())))
        .max_by_key(|it| it.end() - it.start())?;
    let rows: Vec<_> = grid
        .rows
        .iter()
        .take_while(|it| it.number <= *band.end())
        .filter(|it| band.contains(&it.number))
        .collect();
    let merges: Vec<_> = grid.merges.iter().filter(|merge| band.contains(merge.rows.start())).collect();
    for column in BTreeSet::from_iter(rows.iter().flat_map(|row| &row.cells).map(|(column, _)| *column)) {
        let shown = |row: &&Row| {
            let merge =
                merges.iter().find(|it| *it.rows.start() == row.number && it.columns.contains(&column));
            row.get(merge.map_or(column, |merge| *merge.columns.start())).to_owned()
        };
        let parts: Vec<_> = rows.iter().map(shown).filter(|part| !part.is_empty()).collect();
        let Some((lowest, groups)) = parts.split_last() else { continue };
        let (group, words) = (fold(&groups.join(" ")), &lexicon.words);
        let is_idle = ![&words.negations, &words.stop_headers, &words.tests].iter().any(|it| it.fit(&group));
        let ways = [
            Some(parts.join(" ")),
            Some(format!("{lowest} {}", groups.join(" "))),
            is_idle.then(|| lowest.clone()),
        ];
        // Under a course, an unknown word is what the column holds of it, and does not make it another course.
        let is_course = groups.iter().any(|it| lexicon.course_column(it).is_some());
        let is_known = |field: &str| {
            !is_course || field.matches(':').count() == 2 || lexicon.fields().iter().any(|it| it == field)
        };
        let known = ways
            .into_iter()
            .flatten()
            .find(|it| lexicon.recognise(it).is_some_and(|(field, _)| is_known(&field)));
        headers.insert(column, known.unwrap_or(parts.join(UNDER)));
    }
    Some(grid.rows.partition_point(|row| row.number <= *band.end()))
}

/// With nothing merged, a header may still go on in the row above or below: "Demissão" over "Data". Returns the index
/// of the row under it.
fn with_neighbours(lexicon: &Lexicon, grid: &Grid, index: usize, headers: &mut Headers) -> usize {
    let is_clear = |header: &String| lexicon.recognise(header).is_some_and(|(_, weak)| !weak);
    let identifies =
        |header: &String| lexicon.recognise(header).is_some_and(|(it, _)| lexicon.identifies(&it));
    let whose: Vec<_> =
        headers.iter().filter(|(_, header)| identifies(header)).map(|(column, _)| *column).collect();
    let mut first = index + 1;
    for other in index.checked_sub(1).into_iter().chain([index + 1]) {
        // A title begins at the left, and a row of data says whose it is.
        let is_part = |row: &&Row| {
            row.number.abs_diff(grid.rows[index].number) == 1
                && !whose.is_empty()
                && row.cells.iter().all(|(column, text)| {
                    *column > whose[0] && !whose.contains(column) && !text.contains(char::is_numeric)
                })
        };
        for (column, part) in grid.rows.get(other).filter(is_part).into_iter().flat_map(|row| &row.cells) {
            let own = headers.get(column).cloned().unwrap_or_default();
            let ways = [format!("{part} {own}"), format!("{own} {part}")].map(|it| it.trim().to_owned());
            let may_stop = lexicon.words.stop_headers.fit(&fold(part)) && !is_clear(&own);
            let joined = ways.into_iter().find(is_clear).or(may_stop.then(|| format!("{part}{UNDER}{own}")));
            if let Some(header) = joined {
                headers.insert(*column, header);
                first = first.max(other + 1);
            }
        }
    }
    first
}
