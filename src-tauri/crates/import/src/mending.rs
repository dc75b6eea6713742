//! The rows that were left out, as a sheet that reads like the first once it is mended.

use std::collections::BTreeSet;

use aval_engine::bundle::Sensitivity;

use crate::columns::ADDED;
use crate::table::Rows;

pub struct ToMend {
    pub headers: Vec<String>,
    /// Each with its number.
    pub rows: Vec<(usize, Vec<String>)>,
}

impl ToMend {
    /// The header of a column that the next import is to pass over.
    pub fn added(header: &str) -> String {
        format!("{header}{ADDED}")
    }
}

impl Rows<'_> {
    pub fn to_mend(&self, numbers: &BTreeSet<usize>) -> ToMend {
        let (columns, record) = (&self.layout.columns, &self.lexicon.record);
        let width = columns
            .iter()
            .rfind(|it| it.field.is_some() || !it.header.ends_with(ADDED))
            .map_or(0, |it| it.index as usize + 1);
        let is_restricted =
            record.dated.is_some() && record.asked().any(|it| it.sensitivity == Sensitivity::Restricted);
        // Whose people they are must not depend on someone remembering to say it again.
        let employer =
            |own: Option<&str>| own.or(self.options.employer.as_deref()).unwrap_or_default().to_owned();
        let adds_employer = self.options.employer.is_some() && self.layout.find("employer").is_none();
        let own = || columns.iter().filter(|column| (column.index as usize) < width);

        let mut top = vec![String::new(); width];
        own().for_each(|column| top[column.index as usize].clone_from(&column.header));
        top.extend(adds_employer.then(|| ToMend::added("employer")));
        let mut rows = Vec::new();
        for reader in self.readers().filter(|reader| numbers.contains(&reader.row.number)) {
            let mut cells = vec![String::new(); width];
            for column in own().filter(|column| column.field.is_some() || !is_restricted) {
                cells[column.index as usize] = match column.field.as_deref() {
                    Some("employer") => employer(reader.cell(column)),
                    _ => reader.row.get(column.index).to_owned(),
                };
            }
            // In their columns, cells that have shifted would pass for sound.
            if reader.shifted().is_some() {
                cells.fill(String::new());
                let all: Vec<_> = reader.row.cells.iter().map(|(_, text)| &**text).collect();
                let first = self.layout.mapped().find(|(_, field)| self.lexicon.identifies(field));
                cells[first.map_or(0, |(column, _)| column.index as usize)] =
                    format!("# {}", all.join(" | "));
            }
            cells.extend(adds_employer.then(|| employer(None)));
            rows.push((reader.row.number, cells));
        }
        ToMend { headers: top, rows }
    }
}
