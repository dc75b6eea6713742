//! What a sheet of one kind of record can hold, and the bundle's words for it.

use std::collections::BTreeMap;

use aval_engine::Phrase;
use aval_engine::bundle::{DateOrder, Description, Field, Holds, Owner, RecordKind};

use crate::courses::Courses;
use crate::files::unfit;
use crate::spellings::Spellings;
use crate::words::Words;

/// What a matrix can say of each course.
pub(crate) const PER_COURSE: [&str; 4] = ["completedOn", "validUntil", "hours", "outcome"];

/// The kinds that an import guards in ways of their own, and any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    Employees,
    Exams,
    Trainings,
    Areas,
    Plant,
    Own,
}

impl ImportKind {
    /// Whether a row that is left out may have been the one to stop the work, which an older record would then allow.
    pub fn marks_doubt(self) -> bool {
        matches!(self, Self::Exams | Self::Own)
    }
}

pub struct Lexicon {
    pub kind: ImportKind,
    pub record: RecordKind,
    /// The yes or no that every row says yes to, in a sheet of a part of the kind.
    pub sublist: Option<String>,
    pub courses: Courses,
    pub(crate) date_order: DateOrder,
    pub(crate) words: Words,
    /// The fields that a permit has too. It takes each item of such a list as one point to lock or to test.
    pub(crate) points: Vec<String>,
    /// By a header's words, run together: its field, and whether it counts only if no column has a better one.
    pub(crate) headers: BTreeMap<String, (String, bool)>,
    /// Of an employee's status, which a sheet of any kind may give.
    pub(crate) statuses: Spellings,
    /// By field.
    spellings: BTreeMap<String, Spellings>,
    pub has_cpf: bool,
}

impl Lexicon {
    pub fn of(description: &Description, plural: &str) -> Result<Self, Phrase> {
        let all = description.kinds.iter().filter(|it| it.is_imported());
        let known: Vec<_> = all
            .flat_map(|it| [&it.plural].into_iter().chain(it.fields.iter().flat_map(|it| &it.sublist)))
            .collect();
        let found = description.listed_as(plural).filter(|(it, _)| it.is_imported());
        let (record, sublist) =
            found.ok_or_else(|| unfit("kind").with("kind", plural).with("known", known))?;
        let plural = record.plural.as_str();
        let (vocabulary, people) = (&description.vocabulary, description.kind("employees"));
        let kind = match plural {
            "employees" => ImportKind::Employees,
            "exams" => ImportKind::Exams,
            "trainings" => ImportKind::Trainings,
            "areas" => ImportKind::Areas,
            _ if record.of == Some(Owner::Plant) => ImportKind::Plant,
            _ => ImportKind::Own,
        };
        let shared: &[_] = match kind {
            ImportKind::Areas => &[],
            ImportKind::Own | ImportKind::Plant => &["all", "own"],
            _ => &["all"],
        };
        let is_a_permits = |name: &String| description.fields("permits").iter().any(|it| it.name == *name);
        let spelt = |field| Spellings::of(field, vocabulary);
        let mut own = Self {
            kind,
            record: record.clone(),
            sublist: sublist.map(|it| it.name.clone()),
            courses: Courses::of(description),
            date_order: vocabulary.date_order,
            words: Words::of(&vocabulary.sheet, plural, shared),
            points: record.asked().map(|it| it.name.clone()).filter(is_a_permits).collect(),
            headers: BTreeMap::new(),
            statuses: people.and_then(|it| it.field("status")).map(spelt).unwrap_or_default(),
            spellings: record.asked().map(|field| (field.name.clone(), spelt(field))).collect(),
            has_cpf: people.and_then(RecordKind::cpf_field).is_some(),
        };
        let fields = own.fields();
        for (tables, weak) in [(&vocabulary.headers, false), (&vocabulary.weak_headers, true)] {
            let tables = [plural, "all"].into_iter().filter_map(|name| tables.get(name));
            for (field, headers) in tables.flatten().filter(|(field, _)| fields.contains(field)) {
                headers.iter().for_each(|header| own.learn(header, field, weak));
            }
        }
        fields.iter().filter(|field| !field.contains(':')).for_each(|field| own.learn(field, field, true));
        Ok(own)
    }

    /// Databases run a header's words together, and shorten the first, as in `DTDEMISSAO`.
    fn learn(&mut self, header: &str, field: &str, weak: bool) {
        let words = self.words.of_header(header);
        let Some((first, rest)) = words.split_first() else { return };
        let shorter =
            self.words.abbreviations.iter().filter(|(short, long)| *long == first && short.len() > 1);
        for first in [first].into_iter().chain(shorter.map(|(short, _)| short).filter(|_| !rest.is_empty())) {
            self.headers.entry(format!("{first}{}", rest.concat())).or_insert((field.to_owned(), weak));
        }
    }

    /// The column that says whose a row is.
    pub fn owner(&self) -> &'static str {
        match self.kind {
            ImportKind::Areas => "name",
            _ if self.record.is_of_people() => "employeeId",
            _ => self.record.owner_field(),
        }
    }

    /// Whether a column of that field can say whose a row is.
    pub(crate) fn identifies(&self, field: &str) -> bool {
        field == self.owner() || (self.record.is_of_people() && ["cpf", "name"].contains(&field))
    }

    /// The record's fields that a cell can hold, other than those that say whose it is.
    pub(crate) fn in_cells(&self) -> impl Iterator<Item = &Field> {
        let is_whose =
            |it: &Field| self.kind == ImportKind::Employees && ["name", "cpf"].contains(&it.name.as_str());
        self.record.asked().filter(move |field| {
            !matches!(field.holds, Holds::Records | Holds::Answers | Holds::Other)
                && field.name != "employer"
                && !is_whose(field)
        })
    }

    /// Whether the field is a list of text, which may take several columns.
    pub(crate) fn is_texts(&self, field: &str) -> bool {
        self.record.field(field).is_some_and(|it| it.list && matches!(it.holds, Holds::Text | Holds::Person))
    }

    /// The list whose values may each have a column of yes and no.
    pub(crate) fn ticked(&self) -> Option<&Field> {
        self.in_cells().find(|field| field.list && !field.asked.is_empty())
    }

    /// The field that says whether someone may work, and its values from the one that allows it to the strictest.
    pub(crate) fn verdict(&self) -> Option<(&'static str, &'static [&'static str])> {
        match self.kind {
            ImportKind::Employees => Some(("status", &["ACTIVE", "ON_LEAVE", "TERMINATED"])),
            ImportKind::Exams => Some(("result", &["FIT", "UNFIT"])),
            _ => None,
        }
    }

    pub(crate) fn spellings(&self, field: &str) -> Option<&Spellings> {
        self.spellings.get(field)
    }

    /// Every field that a column can be mapped to.
    pub fn fields(&self) -> Vec<String> {
        let beside: &[_] = match self.kind {
            ImportKind::Employees => &["absentFrom", "absentTo", "sick", "leftOn", "cancelled", "note"],
            ImportKind::Exams => &["examKind", "restrictions", "cancelled", "note"],
            ImportKind::Trainings => &["outcome", "cancelled", "note"],
            ImportKind::Areas => &["id"],
            ImportKind::Own | ImportKind::Plant => &["cancelled", "note"],
        };
        let whose = ["cpf", "name", "middleName", "surname", "employer"].into_iter();
        let whose = whose.filter(|field| self.record.is_of_people() && (*field != "cpf" || self.has_cpf));
        let own = self.in_cells().map(|field| field.name.as_str());
        let ticks =
            self.ticked().into_iter().flat_map(|field| &field.asked).map(|value| format!("for:{value}"));
        let courses = self.courses.ids().filter(|_| self.kind == ImportKind::Trainings).flat_map(|course| {
            [format!("course:{course}")]
                .into_iter()
                .chain(PER_COURSE.map(|field| format!("course:{course}:{field}")))
        });
        let mut all = Vec::new();
        for field in [self.owner()].into_iter().chain(whose).chain(own).chain(beside.iter().copied()) {
            all.extend(Some(field.to_owned()).filter(|field| !all.contains(field)));
        }
        all.into_iter().chain(ticks).chain(courses).collect()
    }

    /// Whether the field holds a date.
    pub(crate) fn is_dated(&self, field: &str) -> bool {
        match field.split(':').collect::<Vec<_>>()[..] {
            ["course", _] | ["course", _, "completedOn" | "validUntil"] => true,
            ["leftOn" | "absentFrom" | "absentTo"] => true,
            _ => self.record.field(field).is_some_and(|it| matches!(it.holds, Holds::Day | Holds::Instant)),
        }
    }

    /// The key of the words for what a column holds.
    pub fn label(&self, field: &str) -> String {
        let own = self
            .record
            .field(field)
            .filter(|_| field != "employeeId" && (field != "id" || self.kind == ImportKind::Plant));
        own.map_or_else(|| format!("field.{field}"), |own| own.label.clone())
    }

    /// Whether a row needs the field. A certificate may give its expiry alone, one of the plant's things may
    /// take several rows, and nothing that a bundle adds to employees may keep a dismissal out.
    pub(crate) fn needs(&self, field: &Field) -> bool {
        let is_spared = match self.kind {
            ImportKind::Employees | ImportKind::Plant => true,
            ImportKind::Trainings => ["course", "completedOn"].contains(&field.name.as_str()),
            _ => false,
        };
        field.required && !field.list && field.default.is_none() && !is_spared
    }
}
