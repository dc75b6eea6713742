//! Of XLS.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use aval_engine::Phrase;

use super::Unreported;
use crate::files::grid::{Comment, broken, unfit};

/// The kinds of record that [MS-XLS] calls FilePass, BoundSheet8, Font, XF, Row, ColInfo, Obj, TxO, Continue,
/// Note, BOF and EOF.
const PASSWORD: u16 = 0x2F;
const SHEET: u16 = 0x85;
const FONT: u16 = 0x31;
const STYLE: u16 = 0xE0;
const ROW: u16 = 0x208;
const COLUMNS: u16 = 0x7D;
const SHAPE: u16 = 0x5D;
const TEXT: u16 = 0x1B6;
const MORE: u16 = 0x3C;
const COMMENT: u16 = 0x1C;
const BEGIN: u16 = 0x809;
const END: u16 = 0x0A;
/// Those of a cell, each of which begins with its row, its column and its style.
const CELLS: [u16; 6] = [0x06, 0xBD, 0xFD, 0x203, 0x204, 0x27E];

/// Each record of the part that begins here, without those of a chart inside it, as its kind, its first words and
/// all its bytes.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, [u16; 7], &[u8])> {
    let word = |bytes: &[u8], at: usize| Some(u16::from_le_bytes(*bytes.get(at * 2..)?.first_chunk()?));
    let mut depth = 0;
    let next = move || {
        let (kind, (data, after)) = (word(rest, 0)?, rest.get(4..)?.split_at_checked(word(rest, 1)?.into())?);
        (rest, depth) = (after, depth + i32::from(kind == BEGIN) - i32::from(kind == END));
        (depth > 0).then(|| {
            (depth == 1).then(|| (kind, std::array::from_fn(|at| word(data, at).unwrap_or(0)), data))
        })
    };
    std::iter::from_fn(next).flatten()
}

/// A comment names a shape, whose text comes earlier and in pieces. Each piece says how wide its letters are.
fn comments(sheet: &[u8]) -> Vec<Comment> {
    let (mut texts, mut all) = (BTreeMap::<u16, Vec<u16>>::new(), Vec::new());
    let (mut shape, mut length) = (0, 0);
    for record in records(sheet) {
        match record {
            (SHAPE, [_, _, _, id, ..], _) => (shape, length) = (id, 0),
            (TEXT, [.., letters, _], _) => length = usize::from(letters),
            (MORE, _, [is_wide, bytes @ ..]) => {
                let (text, width) = (texts.entry(shape).or_default(), usize::from(is_wide & 1) + 1);
                let letter = |own: &[u8]| u16::from_le_bytes([own[0], own.get(1).copied().unwrap_or(0)]);
                text.extend(bytes.chunks_exact(width).map(letter).take(length.saturating_sub(text.len())));
            }
            (COMMENT, [row, _, _, id, ..], _) if let Some(text) = texts.remove(&id) => {
                all.push((usize::from(row) + 1, String::from_utf16_lossy(&text)))
            }
            _ => {}
        }
    }
    all
}

pub(crate) fn xls(file: &[u8]) -> Result<Vec<Unreported>, Phrase> {
    let (mut parts, mut stream) = (cfb::CompoundFile::open(Cursor::new(file)).map_err(broken)?, Vec::new());
    // That is how an XLSX with a password is wrapped.
    if parts.exists("EncryptedPackage") {
        return Err(unfit("password"));
    }
    let name = if parts.exists("Workbook") { "Workbook" } else { "Book" };
    parts.open_stream(name).map_err(|_| unfit("notWorkbook"))?.read_to_end(&mut stream).map_err(broken)?;
    if records(&stream).any(|(kind, ..)| kind == PASSWORD) {
        return Err(unfit("password"));
    }
    let all = |wanted| records(&stream).filter(move |(kind, ..)| *kind == wanted).map(|(_, words, _)| words);
    let fonts: Vec<_> = all(FONT).map(|[_, flags, ..]| flags & 8 != 0).collect();
    // No font is numbered 4.
    let is_struck =
        |[font, ..]: [u16; 7]| fonts.get(usize::from(font) - usize::from(font > 4)) == Some(&true);
    let struck: Vec<_> = all(STYLE).map(is_struck).collect();
    let is_scripted = !parts.exists("\u{5}SummaryInformation");
    let of_sheet = |[low, high, ..]: [u16; 7]| {
        let sheet = stream.get(usize::from(high) << 16 | usize::from(low)..).unwrap_or_default();
        let mut own = Unreported { is_scripted, comments: comments(sheet), ..Unreported::default() };
        for (kind, words, _) in records(sheet) {
            match (kind, words) {
                (ROW, [row, .., flags]) if flags & 0x20 != 0 => {
                    own.hidden.rows.push(usize::from(row) + 1..=usize::from(row) + 1)
                }
                (COLUMNS, [first, last, _, _, flags, ..]) if flags & 1 != 0 => {
                    own.hidden.columns.push(first.into()..=last.into())
                }
                (kind, [row, column, style, ..])
                    if CELLS.contains(&kind) && struck.get(usize::from(style)) == Some(&true) =>
                {
                    own.struck.push((usize::from(row) + 1, column.into()))
                }
                _ => {}
            }
        }
        own
    };
    Ok(all(SHEET).map(of_sheet).collect())
}
