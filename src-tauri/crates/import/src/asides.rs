//! What a sheet says of a row outside its cells: a heading such as "Demitidos", a comment, or a line drawn through
//! it. Each is made a note, in a column of its own.

use std::collections::BTreeSet;

use crate::columns::{ADDED, Column, Layout};
use crate::files::{Grid, Row};
use crate::lexicon::{ImportKind, Lexicon};
use crate::text::fold;

pub(crate) const STRUCK: &str = "#STRUCK!";
/// Stands for a comment that may stop someone, whose own text may be a diagnosis.
pub(crate) const COMMENTED: &str = "#COMMENT!";

impl Layout {
    /// `top` has the rows down to the header, and `grid` those under it.
    pub(crate) fn add_asides(&mut self, lexicon: &Lexicon, grid: &mut Grid, top: &[Row]) {
        if lexicon.kind == ImportKind::Areas || lexicon.record.field("note").is_some() {
            return;
        }
        // Where each row speaks for itself, a title such as "Ativos e demitidos" adds nothing.
        let speaks =
            |field: &str| ["status", "leftOn", "absentFrom"].contains(&field) || field.ends_with("outcome");
        let heeds_headings = matches!(lexicon.kind, ImportKind::Employees | ImportKind::Trainings)
            && !self.mapped().any(|(_, field)| speaks(field));
        let lone = |row: &Row| Some(row.cells.first().filter(|_| row.cells.len() == 1)?.1.to_string());
        let mut titles = grid.sheet.clone().into_iter().chain(top.iter().rev().skip(1).filter_map(lone));
        let mut heading = titles.find(|title| heeds_headings && lexicon.words.stops(title));

        let read: BTreeSet<_> =
            self.mapped().filter(|(_, field)| *field != "note").map(|it| it.0.index).collect();
        let struck: BTreeSet<_> = grid.struck.iter().filter(|(_, column)| read.contains(column)).collect();
        let stopping = grid.comments.iter().filter(|(_, text)| lexicon.words.stops(text));
        let commented: BTreeSet<_> = stopping.map(|(row, _)| *row).collect();
        let widest = grid.rows.iter().filter_map(|row| Some(row.cells.last()?.0));
        let (index, mut is_used) =
            (widest.chain(self.columns.last().map(|it| it.index)).max().unwrap_or(0) + 1, false);
        grid.rows.retain_mut(|row| {
            if let Some(text) = lone(row).filter(|it| {
                heeds_headings && self.columns.len() > 1 && read.iter().take(2).any(|at| row.get(*at) == it)
            }) {
                let stops = lexicon.words.stops(&text);
                if stops || fold(&text).split(' ').any(|word| lexicon.statuses.get(word) == Some("ACTIVE")) {
                    heading = stops.then_some(text);
                    return false;
                }
            }
            let is_struck =
                !struck.is_empty() && row.cells.iter().any(|(at, _)| struck.contains(&(row.number, *at)));
            let comment = commented.contains(&row.number).then_some(COMMENTED);
            if let Some(aside) = is_struck.then_some(STRUCK).or(comment).or(heading.as_deref()) {
                row.put(index, aside.into());
                is_used = true;
            }
            true
        });
        let (header, field) = (format!("note{ADDED}"), Some("note".to_owned()));
        self.columns.extend(is_used.then(|| Column { index, header, field, ..Column::default() }));
    }
}
