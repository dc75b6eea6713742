//! Finding the header, and what each column holds.

use std::collections::BTreeSet;

use aval_engine::Phrase;
use aval_protocol::ImportOptions;

use crate::columns::{ADDED, Column, Layout};
use crate::files::{Grid, Row, unfit};
use crate::headers::NAMES_OWNER;
use crate::lexicon::{ImportKind, Lexicon};
use crate::text::fold;
use crate::tiers::{self, Headers, UNDER};

const SEARCHED_ROWS: usize = 50;

impl Layout {
    /// Takes the row most like a header as the header. If none is like one, takes the first row with the most cells.
    pub(crate) fn of(lexicon: &Lexicon, grid: &Grid) -> Option<Self> {
        let rows = || grid.rows.iter().take(SEARCHED_ROWS).enumerate().rev();
        let (index, row) = rows().max_by_key(|(_, row)| match lexicon.score(row) {
            score @ NAMES_OWNER.. => score,
            _ => row.cells.len().min(NAMES_OWNER - 1),
        })?;
        // A later table may have more known columns, and must not hide the first.
        let earlier = grid.rows[..index.saturating_sub(1)].iter().position(|own| {
            lexicon.is_header(own)
                || own.cells.iter().filter(|(at, text)| row.get(*at) == &**text).count() > 1
        });
        let (index, row) = earlier.map_or((index, row), |index| (index, &grid.rows[index]));
        let (mut headers, first) = tiers::headers(lexicon, grid, index);
        let below = grid.rows.get(first..).unwrap_or_default();
        let filled: BTreeSet<_> =
            below.iter().flat_map(|row| &row.cells).map(|(column, _)| *column).collect();
        // What stands under a header that is merged over several columns may be in any of them.
        for merge in
            grid.merges.iter().filter(|merge| merge.rows.contains(&row.number) && !merge.columns.is_empty())
        {
            let own = filled.range(merge.columns.clone()).filter(|it| !headers.contains_key(it));
            let (start, own) = (merge.columns.start(), Vec::from_iter(own));
            let Some(header) =
                headers.get(start).cloned().filter(|it| !own.is_empty() && it == row.get(*start))
            else {
                continue;
            };
            headers.retain(|column, _| column != start || filled.contains(start));
            headers.extend(own.into_iter().map(|column| (*column, header.clone())));
        }
        let last = headers.keys().last().copied().filter(|_| grid.may_shift).unwrap_or(u32::MAX);
        filled.range(..last).for_each(|column| _ = headers.entry(*column).or_default());

        let above = index.checked_sub(1).into_iter().flat_map(|above| &grid.rows[above].cells);
        // A merged cell above the headers, such as "Inapto para", reverses the meaning of each mark under it.
        let negated = above.into_iter().any(|(_, text)| lexicon.words.negations.fit(&fold(text)));
        let mut columns = recognised(lexicon, headers, below);
        for column in &mut columns {
            column.doubtful = negated && column.field.as_ref().is_some_and(|it| it.starts_with("for:"));
        }
        Some(Self { first, columns, may_shift: grid.may_shift })
    }

    /// Takes what a person has said of each column.
    pub(crate) fn correct(&mut self, lexicon: &Lexicon, options: &ImportOptions) -> Result<(), Phrase> {
        for column in &mut self.columns {
            if let Some(field) = options.columns.as_ref().and_then(|columns| columns.get(&column.letter())) {
                if !(field.is_empty() || lexicon.fields().contains(field) || column.holds(field)) {
                    return Err(unfit("field").with("field", field).with("known", lexicon.fields()));
                }
                column.field = Some(field.clone()).filter(|field| !field.is_empty());
                (column.doubtful, column.settled) = (false, true);
            }
            if lexicon.verdict().is_some_and(|(field, _)| column.holds(field)) {
                column.flag = lexicon.flagged(&column.header).map(|(value, _)| value.to_owned());
            }
            if column.course().is_some() {
                let name = lexicon.course_header(&column.header).map_or(column.header.clone(), |it| it.0);
                let title = lexicon.courses.read(&name);
                column.title =
                    (title.kind.map(str::to_owned), title.hours, title.delivery.map(str::to_owned));
            }
        }
        Ok(())
    }
}

fn recognised(lexicon: &Lexicon, headers: Headers, below: &[Row]) -> Vec<Column> {
    let found = |header: &String| match header.strip_suffix(ADDED) {
        Some(own) => ["employer", "note"].contains(&own).then(|| (own.to_owned(), false)),
        None if header.is_empty() => (lexicon.kind != ImportKind::Areas
            && lexicon.record.field("note").is_none())
        .then(|| ("note".to_owned(), false)),
        None if header.contains(UNDER) => None,
        None => lexicon.recognise(header),
    };
    let found: Vec<_> = headers.values().map(found).collect();
    let column = |((index, header), own): ((u32, String), &Option<(String, bool)>)| {
        let best =
            own.clone().filter(|(field, weak)| !weak || !found.contains(&Some((field.clone(), false))));
        // "Férias" is over dates as often as over yes and no.
        let flag = || {
            let (field, _) = lexicon.verdict().filter(|_| lexicon.flagged(&header).is_some_and(|it| it.1))?;
            let mut cells =
                below.iter().map(|row| row.get(index)).filter(|it| !it.is_empty() && *it != header);
            let is_flag = cells.clone().next().is_some() && cells.all(|it| lexicon.words.yes(it).is_some());
            is_flag.then(|| field.to_owned())
        };
        let is_displaced = |(field, _): &(String, bool)| field == "leftOn" && flag().is_some();
        let field = best.filter(|own| !is_displaced(own)).map(|(field, _)| field).or_else(flag);
        Column { index, field, header, ..Column::default() }
    };
    headers.into_iter().zip(&found).map(column).collect()
}
