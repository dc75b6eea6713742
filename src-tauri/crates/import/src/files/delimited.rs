//! CSV, with whichever separator it has.

use aval_engine::Phrase;
use csv_core::ReadFieldResult;

use super::grid::{Grid, MOST_ROWS, Row, too_long, too_wide, unfit};
use super::xml::{Going, beginning};

const SEPARATORS: [u8; 4] = [b';', b',', b'\t', b'|'];
const SAMPLE_ROWS: usize = 50;
const SAMPLE_BYTES: usize = 1 << 18;
/// Excel may pad a row with blanks to its own limit.
const MOST_BLANK_COLUMNS: u32 = 16_384;

pub(super) fn read(file: &[u8], score: impl Fn(&Row) -> usize, going: Going<'_>) -> Result<Grid, Phrase> {
    // The beginning comes first, so that a file which is too wide is refused before it is decoded.
    let (mut best, mut refusal) = (((0, 0), SEPARATORS[0]), None);
    let sample = text(file, SAMPLE_BYTES)?;
    for separator in SEPARATORS {
        match rows(&sample, separator, SAMPLE_ROWS, going) {
            Ok(grid) => {
                let likeness = grid.rows.iter().map(|row| (score(row), row.cells.len() - 1)).max();
                best = likeness.filter(|own| *own > best.0).map_or(best, |own| (own, separator));
            }
            Err(why) => refusal = refusal.or(Some(why)),
        }
    }
    let ((_, more_columns), separator) = best;
    refusal.filter(|_| more_columns == 0).map_or(Ok(()), Err)?;
    let lines = file.split(|byte| matches!(byte, b'\n' | b'\r'));
    if lines.filter(|line| line.iter().any(u8::is_ascii_alphanumeric)).count() > MOST_ROWS + 1 {
        return Err(too_long());
    }
    rows(&text(file, file.len())?, separator, usize::MAX, going)
}

fn text(file: &[u8], most_bytes: usize) -> Result<String, Phrase> {
    let text = beginning(file, most_bytes).replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') { Err(unfit("notText")) } else { Ok(text) }
}

/// Goes a cell at a time, so that no row is held whole before its width is known.
fn rows(text: &str, separator: u8, most: usize, going: Going<'_>) -> Result<Grid, Phrase> {
    let mut reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let (mut grid, mut rest) = (Grid { may_shift: true, ..Grid::default() }, text.as_bytes());
    let (mut cell, mut filled, mut number, mut column, mut swallowed) = (vec![0; 1024], 0, 0, 0, 0);
    let mut is_new_row = true;
    while grid.rows.len() < most || !is_new_row {
        if std::mem::take(&mut is_new_row) {
            going()?;
            // The reader passes over empty lines, which a spreadsheet counts.
            number += 1 + rest.iter().take_while(|byte| **byte == b'\n').count();
        }
        let (result, read, written) = reader.read_field(rest, &mut cell[filled..]);
        (rest, filled) = (&rest[read..], filled + written);
        let record_end = match result {
            ReadFieldResult::End => break,
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::OutputFull => {
                cell.resize(cell.len() * 2, 0);
                continue;
            }
            ReadFieldResult::Field { record_end } => record_end,
        };
        let text = String::from_utf8_lossy(&cell[..std::mem::take(&mut filled)]);
        let separators = |line: &str| line.bytes().filter(|byte| *byte == separator).count();
        swallowed = text.lines().skip(1).map(separators).fold(swallowed, usize::max);
        grid.set(number, column, &text)?;
        column += 1;
        if column > MOST_BLANK_COLUMNS {
            return Err(too_wide(number));
        }
        if record_end {
            // A quote that is never closed takes the rows after it for one cell.
            if most == usize::MAX && swallowed >= column.max(3) as usize - 1 {
                return Err(unfit("quote").with("row", number));
            }
            (column, swallowed, is_new_row) = (0, 0, true);
        }
    }
    Ok(grid)
}
