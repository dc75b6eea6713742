//! Of ODS.

use std::collections::BTreeSet;

use aval_engine::Phrase;

use super::{Unreported, walk_part};
use crate::files::archive::Archive;
use crate::files::grid::{MOST_SPREAD_CELLS, Merge, too_wide, unfit};
use crate::files::xml::{Going, Part};

/// Also refuses a file that the library could not hold: it keeps a sheet whole, blanks and all, up to its furthest value.
pub(crate) fn ods(archive: &mut Archive<'_>, going: Going<'_>) -> Result<Vec<Unreported>, Phrase> {
    walk_part(archive, "META-INF/manifest.xml", going, |part| match part {
        Part::Open("encryption-data", _) => Err(unfit("password")),
        _ => Ok(()),
    })?;
    let (mut all, mut own, mut bare) = (Vec::new(), Unreported::default(), None);
    let (mut rows, mut columns, mut widest, mut earlier, mut held) = (0..=0_usize, 0_u32, 0, 0, 0_u64);
    let (mut style, mut struck_styles, mut struck_columns) = (String::new(), BTreeSet::new(), Vec::new());
    let mut comment = None::<String>;
    walk_part(archive, "content.xml", going, |part| {
        match part {
            Part::Open("annotation", _) => comment = Some(String::new()),
            Part::Close("annotation") => own.comments.extend(comment.take().map(|it| (*rows.start(), it))),
            Part::Text(text) if let Some(comment) = &mut comment => comment.push_str(text),
            Part::Open(name, _) if let Some(comment) = &mut comment => {
                comment.extend((name != "span").then_some(' '))
            }
            Part::Open("style", it) => style = it.get("name").unwrap_or_default().into(),
            Part::Open("text-properties", it)
                if it.get("text-line-through-style").is_some_and(|it| it != "none") =>
            {
                struck_styles.insert(style.clone());
            }
            Part::Open("table", _) => {
                (rows, columns, widest, earlier, struck_columns) = (0..=0, 0, 0, held, Vec::new())
            }
            Part::Close("table") => all.push(std::mem::take(&mut own)),
            Part::Open(name @ ("table-row" | "table-column"), it) => {
                let is_hidden = it.get("visibility").is_some_and(|it| it != "visible");
                if name == "table-row" {
                    let count = it.number("number-rows-repeated").unwrap_or(1) as usize;
                    (rows, columns) = (rows.end() + 1..=rows.end() + count, 0);
                    own.hidden.rows.extend(is_hidden.then(|| rows.clone()));
                } else {
                    let first = columns;
                    columns =
                        columns.saturating_add(it.number("number-columns-repeated").unwrap_or(1).max(1));
                    own.hidden.columns.extend(is_hidden.then(|| first..=columns - 1));
                    let is_struck =
                        it.get("default-cell-style-name").is_some_and(|it| struck_styles.contains(&*it));
                    struck_columns.extend(is_struck.then_some(first..columns));
                }
            }
            Part::Open("table-cell" | "covered-table-cell", it) => {
                let (first, has_value) = (columns, it.get("value-type").is_some());
                columns = columns.saturating_add(it.number("number-columns-repeated").unwrap_or(1));
                let spans = ["number-rows-spanned", "number-columns-spanned"];
                let spans = spans.map(|name| it.number(name).unwrap_or(1));
                own.merges.extend(Merge::spanning(*rows.start(), first, spans));
                let is_formula = it.get("formula").is_some();
                if has_value || is_formula {
                    widest = widest.max(u64::from(columns));
                    held = (*rows.end() as u64).saturating_mul(widest).saturating_add(earlier);
                }
                let by_column = || struck_columns.iter().any(|own| own.contains(&first));
                if has_value && it.get("style-name").map_or_else(by_column, |it| struck_styles.contains(&*it))
                {
                    own.struck.push((*rows.start(), first));
                }
                let is_saved = ["value", "date-value", "time-value", "boolean-value", "string-value"];
                bare = (is_formula && is_saved.iter().all(|name| it.get(name).is_none())).then_some(first);
            }
            // A result that is an empty text has a paragraph, and nothing else.
            Part::Open("p", _) => bare = None,
            Part::Close("table-cell") if let Some(first) = bare.take() => {
                own.no_result.extend(rows.clone().flat_map(|row| (first..columns).map(move |it| (row, it))))
            }
            _ => {}
        }
        if held > MOST_SPREAD_CELLS { Err(too_wide(rows.end())) } else { Ok(()) }
    })?;
    Ok(all)
}
