//! A web page's tables, one under another as Excel opens them. Many systems export one and call it `.xls`.

use aval_engine::Phrase;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::grid::{Grid, Merge, too_wide, unfit};
use super::xml::Going;

/// The most that HTML allows.
const WIDEST_SPAN: u32 = 1000;

#[derive(Default)]
struct Page {
    grid: Grid,
    row: usize,
    column: u32,
    /// The last row that a cell from above covers, by column.
    covered: Vec<usize>,
    /// The column and the text of the cell that is open.
    cell: Option<(u32, String)>,
}

pub(super) fn read(text: &str, going: Going<'_>) -> Result<Grid, Phrase> {
    let (mut page, mut emitter, mut is_code) = (Page::default(), DefaultEmitter::default(), false);
    emitter.naively_switch_states(true);
    let mut open_tables = 0_usize;
    for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
        going()?;
        match token {
            Token::StartTag(tag) => match &tag.name[..] {
                b"script" | b"style" => is_code = true,
                b"table" => open_tables += 1,
                b"tr" => {
                    page.close()?;
                    (page.row, page.column) = (page.row + 1, 0);
                }
                b"td" | b"th" => page.open(&tag)?,
                b"h1" | b"h2" | b"h3" | b"h4" | b"caption" if page.cell.is_none() => {
                    (page.row, page.cell) = (page.row + 1, Some((0, String::new())))
                }
                b"input" if tag.attributes.contains_key(b"checked".as_slice()) => page.write("x"),
                b"br" | b"p" | b"div" | b"li" => page.write(" "),
                _ => {}
            },
            Token::EndTag(tag) => match &tag.name[..] {
                b"script" | b"style" => is_code = false,
                b"td" | b"th" => page.close()?,
                b"table" => {
                    page.close()?;
                    open_tables = open_tables.saturating_sub(1);
                    page.covered.clear();
                    let spilling = page.grid.merges.iter_mut().rev().take(WIDEST_SPAN as usize);
                    spilling.for_each(|it| it.rows = *it.rows.start()..=page.row.min(*it.rows.end()));
                }
                _ => {}
            },
            Token::String(text) if !is_code => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    match page.grid {
        // The rows that were cut off may be the ones that stop someone.
        _ if open_tables > 0 && page.cell.is_some() => Err(unfit("cutOff")),
        grid if grid.rows.is_empty() => Err(unfit("noTable")),
        grid => Ok(grid),
    }
}

impl Page {
    fn open(&mut self, tag: &StartTag<()>) -> Result<(), Phrase> {
        self.close()?;
        self.row = self.row.max(1);
        let span = |name: &str| {
            let own = tag.attributes.get(name.as_bytes())?;
            String::from_utf8_lossy(own).trim().parse::<u32>().ok()
        };
        let spans = [span("rowspan").unwrap_or(1), span("colspan").unwrap_or(1).clamp(1, WIDEST_SPAN)];
        while self.covered.get(self.column as usize).is_some_and(|last| *last >= self.row) {
            self.column += 1;
        }
        if self.column > 2 * WIDEST_SPAN {
            return Err(too_wide(self.row));
        }
        if let Some(merge) = Merge::spanning(self.row, self.column, spans) {
            let columns = self.column as usize..(self.column + spans[1]) as usize;
            self.covered.resize(self.covered.len().max(columns.end), 0);
            self.covered[columns].fill(*merge.rows.end());
            self.grid.merges.push(merge);
        }
        (self.cell, self.column) = (Some((self.column, String::new())), self.column + spans[1]);
        Ok(())
    }

    fn write(&mut self, text: &str) {
        self.cell.iter_mut().for_each(|(_, own)| own.push_str(text));
    }

    fn close(&mut self) -> Result<(), Phrase> {
        let Some((column, text)) = self.cell.take() else { return Ok(()) };
        self.grid.set(self.row, column, &text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}
