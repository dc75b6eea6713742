//! A laid-out sheet as a PDF, with its fonts inside it.

use krilla::Document;
use krilla::color::luma;
use krilla::geom::{PathBuilder, Point, Rect, Transform};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};

use crate::Unwritable;
use crate::sheet::{BODY, LENGTH, MARGIN, Mark, SMALL, STRONG, Sheet, Style, WIDTH};

impl Sheet {
    /// `title` stands at the foot of each page, and `watermark` across it.
    pub(crate) fn pdf(self, title: &str, watermark: Option<&str>) -> Result<Vec<u8>, Unwritable> {
        pdf(vec![(self, title.to_owned())], title, watermark)
    }
}

/// Each sheet has its own foot, and its pages are numbered apart.
pub(crate) fn pdf(
    sheets: Vec<(Sheet, String)>,
    title: &str,
    watermark: Option<&str>,
) -> Result<Vec<u8>, Unwritable> {
    let font = |style: Style| {
        Font::new(style.font().into(), 0).ok_or_else(|| Unwritable::because("a font cannot be read"))
    };
    let (fonts, mut document) = ([font(BODY)?, font(STRONG)?], Document::new());
    document.set_metadata(Metadata::new().title(title.to_owned()).creator("Aval".to_owned()));
    let numbered = |(sheet, foot): (Sheet, String)| {
        let count = sheet.pages.len();
        (1..).zip(sheet.pages).map(move |(number, marks)| (format!("{number}/{count}"), foot.clone(), marks))
    };
    for (folio, foot, marks) in sheets.into_iter().flat_map(numbered) {
        let mut page = document.start_page_with(PageSettings::from_wh(WIDTH, LENGTH).unwrap_or_default());
        let mut surface = page.surface();
        if let Some(text) = watermark {
            let style = Style {
                size: 100.0 * 620.0 / Style { size: 100.0, ..STRONG }.width(text),
                bold: true,
                grey: 225,
            };
            surface.push_transform(&Transform::from_rotate_at(-52.0, WIDTH / 2.0, LENGTH / 2.0));
            draw(
                &mut surface,
                &fonts,
                Mark::Text {
                    x: WIDTH / 2.0 - 310.0,
                    y: LENGTH / 2.0 + style.size / 3.0,
                    text: text.to_owned(),
                    style,
                },
            );
            surface.pop();
        }
        let y = LENGTH - 26.0;
        let foot =
            [(MARGIN, foot.chars().take(110).collect()), (WIDTH - MARGIN - SMALL.width(&folio), folio)];
        for mark in marks.into_iter().chain(foot.map(|(x, text)| Mark::Text { x, y, text, style: SMALL })) {
            draw(&mut surface, &fonts, mark);
        }
        surface.finish();
        page.finish();
    }
    document.finish().map_err(|error| Unwritable::because(format!("the PDF could not be made: {error:?}")))
}

fn draw(surface: &mut Surface<'_>, fonts: &[Font; 2], mark: Mark) {
    let (Mark::Text { style: Style { grey, .. }, .. } | Mark::Bar { grey, .. }) = mark;
    surface.set_fill(Some(Fill { paint: luma::Color::new(grey).into(), ..Fill::default() }));
    match mark {
        Mark::Text { x, y, text, style } => surface.draw_text(
            Point::from_xy(x, y),
            fonts[usize::from(style.bold)].clone(),
            style.size,
            &text,
            false,
            TextDirection::LeftToRight,
        ),
        Mark::Bar { x, y, width, height, .. } => {
            let mut path = PathBuilder::new();
            Rect::from_xywh(x, y, width, height).into_iter().for_each(|rect| path.push_rect(rect));
            path.finish().into_iter().for_each(|path| surface.draw_path(&path));
        }
    }
}
