//! Finding the header, and what each column holds.

use std::collections::BTreeMap;

use aval_engine::{Hash, Phrase};
use serde_json::json;

use super::cells::{self, KNOWN_COURSES, among};
use super::grid::{Grid, Row, unfit};
use super::{DatesHeld, ImportKind};
use crate::roll::fold;

const SEARCHED_ROWS: usize = 50;
/// What a row scores for having the header of people's numbers.
const NAMES_PEOPLE: usize = 1000;

/// Each field with its headers. A weak one counts only where no column has a better.
const ANYONE: &[(&str, &str)] = &[
    (
        "employeeId",
        "matricula|matr|mat|n matricula|no matricula|numero matricula|registro|chapa|cracha|employee id|employeeid|employee number|employee no|staff id|staff number|badge",
    ),
    (
        "name",
        "nome|nome completo|nome colaborador|nome funcionario|nome empregado|name|full name|employee name",
    ),
    ("employer", "empresa|contratada|empresa contratada|empregador|terceirizada|employer|company|contractor"),
];
const ANYONE_WEAKLY: &[(&str, &str)] =
    &[("employeeId", "id|re|codigo|numero|number"), ("name", "colaborador|funcionario|empregado|employee")];
const EMPLOYEES: &[(&str, &str)] = &[
    ("status", "situacao|status"),
    ("leftOn", "demissao|data demissao|desligamento|data desligamento|termination date"),
    (
        "authorisations",
        "autorizacoes|autorizacao|autorizado para|authorisations|authorizations|authorised for|authorized for",
    ),
];
const EXAMS: &[(&str, &str)] = &[
    ("date", "data aso|data exame|ultimo aso|data realizacao|realizado em|exam date"),
    ("result", "resultado|resultado aso|parecer|conclusao|aptidao|result"),
    ("fitFor", "apto para|aptidoes|fit for|fitfor"),
];
const COMPLETED: &str = "data treinamento|data curso|data realizacao|realizacao|realizado|realizado em|data conclusao|conclusao|concluido em|completed|completed on|completedon|completion date|training date";
const EXPIRY: &str = "validade|vencimento|data validade|data vencimento|validade aso|vencimento aso|valido ate|vence em|valid until|validuntil|expiry|expires|expiry date|expiration date";
const HOURS: &str = "carga horaria|carga horaria h|ch|c h|horas|duracao|hours|duration";
const TRAININGS: &[(&str, &str)] = &[
    ("course", "treinamento|curso|capacitacao|nome treinamento|nome curso|course|training"),
    ("completedOn", COMPLETED),
    ("hours", HOURS),
    ("kind", "tipo|tipo treinamento|kind|type"),
    ("delivery", "modalidade|formato|delivery|mode"),
    ("outcome", "resultado|situacao|status|result|outcome"),
];
const PER_COURSE: &[(&str, &str)] =
    &[("completedOn", COMPLETED), ("completedOn", "data|date"), ("validUntil", EXPIRY), ("hours", HOURS)];

#[derive(Clone)]
pub struct Column {
    pub index: u32,
    pub header: String,
    /// A field; `for:WORK`, which holds yes or no; `course:CODE`; or `course:CODE:field`.
    pub field: Option<String>,
}

pub(super) struct Layout {
    /// The index of the first row under the header.
    pub first: usize,
    pub columns: Vec<Column>,
}

impl Column {
    pub fn letter(&self) -> String {
        let digits = std::iter::successors(Some(self.index), |rest| (rest / 26).checked_sub(1));
        digits
            .map(|rest| char::from(b'A' + (rest % 26) as u8))
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .collect()
    }

    /// Its course, and the field if its header names one.
    pub fn course(&self) -> Option<(&str, Option<&str>)> {
        let rest = self.field.as_deref()?.strip_prefix("course:")?;
        Some(rest.split_once(':').map_or((rest, None), |(course, field)| (course, Some(field))))
    }
}

/// All that a column can be said to hold.
pub fn fields(kind: ImportKind) -> Vec<String> {
    let names = |table: &[(&str, &str)]| {
        ANYONE.iter().chain(table).map(|(field, _)| (*field).to_owned()).collect::<Vec<_>>()
    };
    let works = |works: [&str; 2]| works.map(|work| format!("for:{work}")).to_vec();
    let courses = KNOWN_COURSES.iter().flat_map(|course| {
        ["", ":completedOn", ":validUntil", ":hours"].map(|field| format!("course:{course}{field}"))
    });
    match kind {
        ImportKind::Employees => [names(EMPLOYEES), works(["HEIGHT", "ELECTRICAL"])].concat(),
        ImportKind::Exams => {
            [names(EXAMS), vec!["validUntil".to_owned()], works(["HEIGHT", "CONFINED_SPACE"])].concat()
        }
        ImportKind::Trainings => {
            [names(TRAININGS), vec!["validUntil".to_owned()], courses.collect()].concat()
        }
    }
}

fn shortened(header: &str) -> String {
    fold(header)
        .split(' ')
        .filter(|word| !["de", "do", "da", "of"].contains(word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The field, and whether the header names it only weakly.
fn recognise(kind: ImportKind, header: &str) -> Option<(String, bool)> {
    let words = shortened(header);
    let (own, weak): (&[_], &[_]) = match kind {
        ImportKind::Employees => (EMPLOYEES, &[]),
        ImportKind::Exams => (EXAMS, &[("date", "data|date|aso"), ("result", "situacao|status|apto|fit")]),
        ImportKind::Trainings => (TRAININGS, &[("completedOn", "data|date"), ("course", "nr|norma")]),
    };
    let expiry = among(&words, &[("validUntil", EXPIRY)]).filter(|_| kind != ImportKind::Employees);
    if let Some(field) = among(&words, ANYONE).or(among(&words, own)).or(expiry) {
        return Some((field.to_owned(), false));
    }
    if let Some(field) = among(&words, ANYONE_WEAKLY).or(among(&words, weak)) {
        return Some((field.to_owned(), true));
    }
    let specific = if kind == ImportKind::Trainings {
        course_column(header)
    } else {
        let lead = [
            "apto",
            "aptidao",
            "fit",
            "autorizado",
            "autorizacao",
            "authorised",
            "authorized",
            "para",
            "for",
            "p",
        ];
        let rest: Vec<_> = words.split(' ').skip_while(|word| lead.contains(word)).collect();
        // Among employees, a bare "NR-35" may well be the date of a course.
        let stated = kind == ImportKind::Exams || rest.len() < words.split(' ').count();
        cells::work(&rest.join(" "))
            .filter(|_| stated)
            .and_then(|work| Some(format!("for:{}", json!(work).as_str()?)))
    };
    specific.map(|field| (field, false))
}

/// "NR 35", "Validade NR-35" or "NR 10 carga horária".
fn course_column(header: &str) -> Option<String> {
    let words: Vec<_> = shortened(header).split(' ').map(str::to_owned).collect();
    let of = |words: &[String]| {
        Some(cells::course(&words.join(" ")).0).filter(|code| {
            code == "FIRE"
                || code.strip_prefix("NR-").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        })
    };
    let splits = (1..words.len()).flat_map(|at| [words.split_at(at), (&words[at..], &words[..at])]);
    let qualified = splits.filter_map(|(course, field)| {
        Some((course.len(), format!("course:{}:{}", of(course)?, among(&field.join(" "), PER_COURSE)?)))
    });
    qualified.min().map(|(_, field)| field).or_else(|| Some(format!("course:{}", of(&words)?)))
}

pub(super) fn score(kind: ImportKind, row: &Row) -> usize {
    let fields: Vec<_> =
        row.cells.iter().take(200).filter_map(|(_, header)| recognise(kind, header)).collect();
    // A row of data may name a course too.
    fields.len() + NAMES_PEOPLE * usize::from(fields.iter().any(|(field, _)| field == "employeeId"))
}

impl Layout {
    /// By the row most like a header, or with none like one the first of the fullest.
    pub(super) fn of(kind: ImportKind, grid: &Grid) -> Option<Self> {
        let rows = || grid.rows.iter().take(SEARCHED_ROWS).enumerate().rev();
        let (index, row) = rows().max_by_key(|(_, row)| match score(kind, row) {
            score @ NAMES_PEOPLE.. => score,
            _ => row.cells.len().min(NAMES_PEOPLE - 1),
        })?;
        let mut headers: BTreeMap<_, _> =
            row.cells.iter().map(|(column, header)| (*column, header.to_string())).collect();
        // A course in a merged cell, over "Realização" and "Validade". The other headers stand in either row.
        let is_lower = |row: &&Row| {
            row.cells.iter().filter(|(_, header)| among(&shortened(header), PER_COURSE).is_some()).count()
                >= 2
        };
        let is_upper = |row: &&Row| {
            kind == ImportKind::Trainings
                && row.cells.iter().any(|(_, header)| course_column(header).is_some())
        };
        let pair = |top: usize| {
            Some((top, grid.rows.get(top).filter(is_upper)?, grid.rows.get(top + 1).filter(is_lower)?))
        };
        let tiers = pair(index).or_else(|| {
            pair(index.checked_sub(1)?).filter(|(_, _, lower)| {
                !lower
                    .cells
                    .iter()
                    .any(|(_, header)| recognise(kind, header).is_some_and(|(field, _)| field == "course"))
            })
        });
        if let Some((_, upper, lower)) = tiers {
            for (column, header) in
                lower.cells.iter().filter(|(_, header)| among(&shortened(header), PER_COURSE).is_some())
            {
                let above = upper.cells.iter().rfind(|(own, _)| own <= column).map_or("", |(_, above)| above);
                headers.insert(*column, format!("{above} {header}"));
            }
        }

        let found: Vec<_> = headers.values().map(|header| recognise(kind, header)).collect();
        let field = |own: &Option<(String, bool)>| {
            own.clone()
                .filter(|(field, weak)| !weak || !found.contains(&Some((field.clone(), false))))
                .map(|(field, _)| field)
        };
        let columns = headers.into_iter().zip(&found).map(|((index, header), own)| Column {
            index,
            header,
            field: field(own),
        });
        Some(Self { first: tiers.map_or(index + 1, |(top, ..)| top + 2), columns: columns.collect() })
    }

    /// The same for every sheet with these headers.
    pub(super) fn signature(&self, kind: ImportKind) -> String {
        Hash::of_json(&json!([
            kind,
            self.columns.iter().map(|column| (column.index, fold(&column.header))).collect::<Vec<_>>()
        ]))
        .to_string()
    }

    pub(super) fn find(&self, field: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.field.as_deref() == Some(field))
    }

    pub(super) fn is_matrix(&self) -> bool {
        self.find("course").is_none() && self.columns.iter().any(|column| column.course().is_some())
    }

    pub(super) fn has_bare_courses(&self) -> bool {
        self.is_matrix() && self.columns.iter().filter_map(Column::course).any(|(_, field)| field.is_none())
    }

    /// A field that no column holds, without which no row could be read.
    pub(super) fn lacks(&self, kind: ImportKind) -> Option<&'static str> {
        let needed: &[_] = match kind {
            ImportKind::Employees => &["employeeId", "name"],
            ImportKind::Exams => &["employeeId", "date", "result"],
            ImportKind::Trainings if self.is_matrix() => &["employeeId"],
            ImportKind::Trainings if self.find("validUntil").is_some() => &["employeeId", "course"],
            ImportKind::Trainings => &["employeeId", "course", "completedOn"],
        };
        needed.iter().copied().find(|field| self.find(field).is_none())
    }

    /// What would have to be guessed, with the option that settles it.
    pub(super) fn question(
        &self,
        kind: ImportKind,
        dates: Option<DatesHeld>,
    ) -> Option<(&'static str, Phrase)> {
        if let Some(field) = self.lacks(kind) {
            return Some(("columns", unfit("lacks").with("field", format!("field.{field}"))));
        }
        // "NR-35" and "NR-35 Reciclagem" are two certificates, and so are no clash.
        let held = |column: &Column| {
            Some((column.field.clone()?, column.course().and_then(|_| cells::course(&column.header).1)))
        };
        for (index, column) in self.columns.iter().enumerate() {
            if let Some(twin) = self.columns[..index]
                .iter()
                .find(|other| held(other).is_some() && held(other) == held(column))
            {
                return Some((
                    "columns",
                    unfit("twice").with("first", &twin.header).with("second", &column.header),
                ));
            }
        }
        (self.has_bare_courses() && dates.is_none()).then(|| ("dates", unfit("dates")))
    }
}
