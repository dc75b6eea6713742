//! Excel 2003's XML, which many systems export and call `.xls`.

use aval_engine::Phrase;

use super::grid::{Grid, Merge, NO_RESULT};
use super::shown::iso;
use super::xml::{Going, Part, walk};

#[derive(Default)]
struct Cell {
    column: u32,
    is_formula: bool,
    /// Its `Data`: the type, and the text.
    data: Option<(String, String)>,
}

pub(super) fn read(text: &str, going: Going<'_>) -> Result<Vec<Grid>, Phrase> {
    let (mut all, mut grid, mut cell) = (Vec::new(), Grid::default(), Cell::default());
    let (mut row, mut next_row, mut next_column) = (0, 1, 0_u32);
    let (mut in_data, mut in_comment) = (false, false);
    walk(text.trim_start().as_bytes(), going, |part| {
        match part {
            Part::Open("Worksheet", it) => {
                (grid.sheet, next_row, next_column) = (it.get("Name").map(String::from), 1, 0)
            }
            Part::Close("Worksheet") => all.push(std::mem::take(&mut grid)),
            Part::Open("Row", it) => {
                row = it.number("Index").map_or(next_row, |index| index as usize);
                (next_row, next_column) = (row + 1 + it.number("Span").unwrap_or(0) as usize, 0);
                grid.hidden.rows.extend(it.is_set("Hidden").then(|| row..=next_row - 1));
            }
            Part::Open(name @ ("Cell" | "Column"), it) => {
                let column = it.number("Index").map_or(next_column, |index| index.saturating_sub(1));
                let spans = ["MergeDown", if name == "Cell" { "MergeAcross" } else { "Span" }];
                let spans = spans.map(|name| it.number(name).unwrap_or(0).saturating_add(1));
                next_column = column.saturating_add(spans[1]);
                grid.hidden.columns.extend(it.is_set("Hidden").then(|| column..=next_column - 1));
                grid.merges.extend(Merge::spanning(row, column, spans).filter(|_| name == "Cell"));
                cell = Cell { column, is_formula: it.get("Formula").is_some(), data: None };
            }
            Part::Open("Comment", _) => {
                in_comment = true;
                grid.comments.push((row, String::new()));
            }
            Part::Text(text) if in_comment && let Some((_, own)) = grid.comments.last_mut() => {
                own.push_str(text)
            }
            Part::Close("Comment") => in_comment = false,
            Part::Open("Data", it) if !in_comment => {
                (cell.data, in_data) =
                    (Some((it.get("Type").unwrap_or_default().into(), String::new())), true)
            }
            Part::Close("Data") => in_data = false,
            Part::Text(text) if in_data => cell.data.iter_mut().for_each(|(_, own)| own.push_str(text)),
            Part::Text("SheetHidden" | "SheetVeryHidden") => grid.hidden.sheet = true,
            Part::Close("Cell") => {
                let (holds, text) = cell.data.take().unwrap_or_default();
                let text = match holds.as_str() {
                    "DateTime" if !text.is_empty() => iso(&text),
                    other if cell.is_formula && other != "String" && text.is_empty() => NO_RESULT.to_owned(),
                    _ => text,
                };
                grid.set(row, cell.column, &text)?;
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(all)
}
