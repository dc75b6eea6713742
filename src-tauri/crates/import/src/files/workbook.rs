//! XLSX, XLS and ODS.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Seek};

use aval_engine::Phrase;
use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xls};

use super::archive::Archive;
use super::grid::{Grid, Merge, NO_RESULT, Place, broken, unfit};
use super::shown::shown;
use super::unreported::{self, Unreported};
use super::xml::Going;
use crate::dates::is_no_date;

pub(super) fn zipped(file: &[u8], archive: &mut Archive<'_>, going: Going<'_>) -> Result<Vec<Grid>, Phrase> {
    let is_ods = ["mimetype", "content.xml"].iter().any(|name| archive.index_for_name(name).is_some());
    let rest = if is_ods { unreported::ods(archive, going)? } else { unreported::xlsx(archive, going)? };
    let book = calamine::open_workbook_auto_from_rs(Cursor::new(file)).map_err(|_| unfit("notWorkbook"))?;
    sheets(book, rest, going)
}

pub(super) fn xls(file: &[u8]) -> Result<Vec<Grid>, Phrase> {
    let rest = unreported::xls(file)?;
    sheets(Sheets::Xls(Xls::new(Cursor::new(file)).map_err(|_| unfit("notWorkbook"))?), rest, &|| Ok(()))
}

fn sheets<R: Read + Seek>(
    mut book: Sheets<R>,
    rest: Vec<Unreported>,
    going: Going<'_>,
) -> Result<Vec<Grid>, Phrase> {
    let (mut grids, mut rest) = (Vec::new(), rest.into_iter());
    for sheet in book.sheets_metadata().to_vec() {
        let Unreported { mut hidden, merges, struck, comments, mut no_result, is_scripted } =
            rest.next().unwrap_or_default();
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        hidden.sheet = sheet.visible != SheetVisible::Visible;
        let mut grid =
            Grid { sheet: Some(sheet.name.clone()), merges, hidden, struck, comments, ..Grid::default() };
        let counts_blank = is_scripted && matches!(book, Sheets::Xls(_));
        let mut formulas = Formulas { counts_blank, by_column: BTreeMap::new() };
        fill(&mut book, &sheet.name, (&mut grid, &mut formulas), going)?;
        let empty = formulas.without_results();
        if is_scripted { &mut no_result } else { &mut grid.zeros }.extend(empty);
        for (row, column) in no_result {
            grid.set(row, column, NO_RESULT)?;
        }
        grids.push(grid);
    }
    Ok(grids)
}

/// A script that cannot work a formula out saves it with zero, or in XLS with an empty text.
struct Formulas {
    counts_blank: bool,
    /// The rows of each column's formulas, until one has another result.
    by_column: BTreeMap<u32, Option<Vec<usize>>>,
}

impl Formulas {
    fn add(&mut self, (row, column): Place, result: &str) {
        let rows = self.by_column.entry(column).or_insert(Some(Vec::new()));
        rows.take_if(|_| if result.is_empty() { !self.counts_blank } else { !is_no_date(result) });
        rows.iter_mut().for_each(|rows| rows.push(row));
    }

    fn without_results(self) -> impl Iterator<Item = Place> {
        let columns = self.by_column.into_iter();
        columns.flat_map(|(column, rows)| rows.into_iter().flatten().map(move |row| (row, column)))
    }
}

fn fill<R: Read + Seek>(
    book: &mut Sheets<R>,
    name: &str,
    (grid, formulas): (&mut Grid, &mut Formulas),
    going: Going<'_>,
) -> Result<(), Phrase> {
    if let Sheets::Xlsx(xlsx) = book {
        // Cell by cell: a range would make room for every blank between two far corners.
        let mut cells = xlsx.worksheet_cells_reader(name).map_err(broken)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(broken)? {
            going()?;
            let (row, column, value) = (cell.pos.0 as usize + 1, cell.pos.1, Data::from(cell.value));
            let is_bare = cell.formula.is_some() && value == Data::Empty;
            let text = if is_bare { NO_RESULT.to_owned() } else { shown(&value) };
            if cell.formula.is_some() && !is_bare {
                formulas.add((row, column), &text);
            }
            grid.set(row, column, &text)?;
        }
        return Ok(());
    }
    let range = book.worksheet_range(name).map_err(broken)?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, cell) in range.used_cells() {
        going()?;
        grid.set(top as usize + row + 1, left + column as u32, &shown(cell))?;
    }
    let written = book.worksheet_formula(name).map_err(broken)?;
    let (top, left) = written.start().unwrap_or_default();
    for (row, column) in written.used_cells().map(|(row, column, _)| (top + row as u32, left + column as u32))
    {
        let text = range.get_value((row, column)).map(shown).unwrap_or_default();
        formulas.add((row as usize + 1, column), &text);
    }
    if let Sheets::Xls(xls) = book {
        let merge = |Dimensions { start, end }| Merge {
            rows: start.0 as usize + 1..=end.0 as usize + 1,
            columns: start.1..=end.1,
        };
        grid.merges = xls.merge_cells_by_sheet_name(name).map_err(broken)?.into_iter().map(merge).collect();
    }
    Ok(())
}
