//! Laying text and tables out on A4 pages. Sizes are in points, from the top left.

use std::sync::LazyLock;

use qrcode::{Color, QrCode};
use rustybuzz::Face;

use crate::Unwritable;

pub(crate) const WIDTH: f32 = 595.0;
pub(crate) const LENGTH: f32 = 842.0;
pub(crate) const MARGIN: f32 = 40.0;
pub(crate) const COLUMN: f32 = WIDTH - 2.0 * MARGIN;
const BOTTOM: f32 = LENGTH - 48.0;
const LEADING: f32 = 1.3;
const GUTTER: f32 = 6.0;
const CODE_SIDE: f32 = 96.0;
/// The space above a line that is filled in by hand.
const PEN_ROOM: f32 = 9.0;

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub size: f32,
    pub bold: bool,
    /// 0 is black.
    pub grey: u8,
}

pub(crate) const TITLE: Style = Style { size: 15.0, bold: true, grey: 0 };
pub(crate) const STRONG: Style = Style { size: 10.0, bold: true, grey: 0 };
pub(crate) const BODY: Style = Style { size: 8.5, bold: false, grey: 0 };
pub(crate) const SMALL: Style = Style { size: 7.0, bold: false, grey: 80 };

pub(crate) enum Mark {
    /// `y` is its baseline.
    Text {
        x: f32,
        y: f32,
        text: String,
        style: Style,
    },
    Bar {
        x: f32,
        y: f32,
        width: f32,
        height: f32,
        grey: u8,
    },
}

pub(crate) struct Sheet {
    pub pages: Vec<Vec<Mark>>,
    y: f32,
}

impl Style {
    pub(crate) fn font(self) -> &'static [u8] {
        if self.bold { dejavu::sans::bold() } else { dejavu::sans::regular() }
    }

    pub(crate) fn width(self, text: &str) -> f32 {
        static FACES: LazyLock<[Option<Face<'_>>; 2]> =
            LazyLock::new(|| [BODY, STRONG].map(|style| Face::from_slice(style.font(), 0)));
        let Some(face) = &FACES[usize::from(self.bold)] else { return 0.0 };
        let advance =
            |c| face.glyph_hor_advance(face.glyph_index(c).unwrap_or_default()).map_or(0.0, f32::from);
        text.chars().map(advance).sum::<f32>() * self.size / face.units_per_em() as f32
    }

    /// Breaks text into lines at spaces, and inside a word that no line could hold. Control characters and
    /// marks that change the direction of text become spaces.
    fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let steers = |c: char| {
            c.is_whitespace()
                || c.is_control()
                || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0.0);
        for word in text.split(steers).filter(|word| !word.is_empty()) {
            let mut pieces = vec![format!(" {word}")];
            if self.width(word) > width {
                pieces = pieces[0].chars().map(String::from).collect();
            }
            for piece in pieces {
                if used + self.width(&piece) > width && !line.is_empty() {
                    lines.push(std::mem::take(&mut line));
                    used = 0.0;
                }
                let piece = if line.is_empty() { piece.trim_start() } else { &piece };
                used += self.width(piece);
                line += piece;
            }
        }
        lines.push(line);
        lines
    }
}

impl Sheet {
    pub(crate) fn new() -> Self {
        Self { pages: vec![Vec::new()], y: MARGIN }
    }

    pub(crate) fn mark(&mut self, mark: Mark) {
        if let Some(page) = self.pages.last_mut() {
            page.push(mark);
        }
    }

    /// Turns the page unless this much fits.
    fn reserve(&mut self, height: f32) {
        if self.y + height > BOTTOM && self.y > MARGIN {
            self.pages.push(Vec::new());
            self.y = MARGIN;
        }
    }

    pub(crate) fn space(&mut self, height: f32) {
        self.y += height;
    }

    fn rule(&mut self, grey: u8) {
        self.mark(Mark::Bar { x: MARGIN, y: self.y + 2.5, width: COLUMN, height: 0.5, grey });
        self.y += 3.5;
    }

    /// Cells side by side, each with its share of the width. A row too tall for a page runs on to the next.
    pub(crate) fn row(&mut self, cells: &[(f32, &str, Style)]) {
        let wrapped: Vec<_> =
            cells.iter().map(|(share, text, style)| style.wrap(text, share * COLUMN - GUTTER)).collect();
        let height = cells.iter().map(|(_, _, style)| style.size * LEADING).fold(0.0, f32::max);
        let lines = wrapped.iter().map(Vec::len).max().unwrap_or(0);
        self.reserve(height * lines.min(6) as f32);
        for index in 0..lines {
            self.reserve(height);
            self.y += height;
            let mut x = MARGIN;
            for ((share, _, style), lines) in cells.iter().zip(&wrapped) {
                if let Some(text) = lines.get(index).filter(|text| !text.is_empty()) {
                    self.mark(Mark::Text { x, y: self.y - 1.5, text: text.clone(), style: *style });
                }
                x += share * COLUMN;
            }
        }
    }

    pub(crate) fn text(&mut self, text: &str, style: Style) {
        self.row(&[(1.0, text, style)]);
    }

    /// Turns the page unless a heading and a form of so many rows fit.
    pub(crate) fn keep_together(&mut self, rows: usize) {
        self.reserve(40.0 + rows as f32 * (PEN_ROOM + BODY.size * LEADING + 3.5) + 16.0);
    }

    pub(crate) fn heading(&mut self, text: &str) {
        self.space(9.0);
        self.reserve(60.0);
        self.text(text, STRONG);
        self.rule(0);
    }

    /// Each label with its value. Those with no value are left out.
    pub(crate) fn facts(&mut self, facts: impl IntoIterator<Item = (String, String)>) {
        for (label, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
            self.row(&[(0.22, &label, Style { grey: 80, ..BODY }), (0.78, &value, BODY)]);
            self.space(1.5);
        }
    }

    /// A QR code in the top right corner. Returns the height at which text may go on under it.
    pub(crate) fn code(&mut self, text: &str) -> Result<f32, Unwritable> {
        let code = QrCode::new(text).map_err(Unwritable::because)?;
        let (side, left) = (CODE_SIDE / code.width() as f32, WIDTH - MARGIN - CODE_SIDE);
        // A white margin, which QR readers need.
        self.mark(Mark::Bar {
            x: left - 10.0,
            y: MARGIN - 10.0,
            width: CODE_SIDE + 20.0,
            height: CODE_SIDE + 20.0,
            grey: 255,
        });
        for (row, modules) in code.to_colors().chunks(code.width()).enumerate() {
            let mut x = left;
            for run in modules.chunk_by(PartialEq::eq) {
                let width = run.len() as f32 * side;
                if run[0] == Color::Dark {
                    // A little taller than its row, so that no seam shows.
                    self.mark(Mark::Bar {
                        x,
                        y: MARGIN + row as f32 * side,
                        width,
                        height: side + 0.1,
                        grey: 0,
                    });
                }
                x += width;
            }
        }
        Ok(MARGIN + CODE_SIDE + 10.0)
    }

    pub(crate) fn skip_to(&mut self, y: f32) {
        self.y = self.y.max(y);
    }

    pub(crate) fn line_to_fill(&mut self, label: &str) {
        self.space(PEN_ROOM);
        self.text(label, Style { grey: 80, ..BODY });
        self.rule(150);
    }

    pub(crate) fn table(
        &mut self,
        columns: impl AsRef<[(f32, String)]>,
        rows: impl IntoIterator<Item: AsRef<[String]>>,
    ) {
        self.ruled(columns.as_ref(), rows, (0.0, 215));
    }

    /// A table with room to write in by hand.
    pub(crate) fn form(
        &mut self,
        columns: impl AsRef<[(f32, String)]>,
        rows: impl IntoIterator<Item: AsRef<[String]>>,
    ) {
        self.ruled(columns.as_ref(), rows, (PEN_ROOM, 150));
    }

    /// A table with ruled rows, whose headers are repeated at the top of each page.
    fn ruled(
        &mut self,
        columns: &[(f32, String)],
        rows: impl IntoIterator<Item: AsRef<[String]>>,
        (room, grey): (f32, u8),
    ) {
        let mut headed = 0;
        for row in rows {
            let cells: Vec<_> = columns
                .iter()
                .zip(row.as_ref())
                .map(|((share, _), text)| (*share, text.as_str(), BODY))
                .collect();
            let lines = cells
                .iter()
                .map(|(share, text, style)| style.wrap(text, share * COLUMN - GUTTER).len())
                .max()
                .unwrap_or(1);
            self.reserve(BODY.size * LEADING * lines.min(6) as f32 + 16.0 + room);
            if std::mem::replace(&mut headed, self.pages.len()) != self.pages.len() {
                for line in 0..columns.iter().map(|(_, header)| header.lines().count()).max().unwrap_or(0) {
                    let cells = columns.iter().map(|it| (it.0, it.1.lines().nth(line).unwrap_or(""), SMALL));
                    self.row(&Vec::from_iter(cells));
                }
                self.rule(150);
            }
            let top = self.y - 1.0;
            self.space(room);
            self.row(&cells);
            // Without these, nobody could tell in which column a figure was written.
            let (mut x, height) = (MARGIN - GUTTER / 2.0, self.y + 2.5 - top);
            for (share, _) in columns.iter().rev().skip(1).rev().filter(|_| room > 0.0 && height > 0.0) {
                x += share * COLUMN;
                self.mark(Mark::Bar { x, y: top, width: 0.5, height, grey: 200 });
            }
            self.rule(grey);
        }
    }
}
