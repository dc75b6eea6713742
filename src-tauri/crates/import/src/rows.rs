//! One row as the fields of a record, or the reason why it cannot be.

use std::collections::BTreeMap;

use aval_engine::Phrase;
use aval_protocol::{
    Absence, DatesHeld, EmployeeStatus, ExamResult, ImportKind, ImportOptions, TrainingKind,
};
use chrono::NaiveDate;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::cells;
use crate::grid::Row;
use crate::layout::{Column, Layout};
use crate::text::{fold, plain};

const LONGEST_NAME_CHARS: usize = 200;
const LONGEST_NOTICE_DAYS: i64 = 366;

pub struct Problem {
    pub row: usize,
    /// The header of the column at fault.
    pub column: String,
    pub why: Phrase,
}

/// A record's fields, with only what the sheet states.
pub type Fields = Map<String, Value>;

pub struct Reader<'a> {
    pub kind: ImportKind,
    pub layout: &'a Layout,
    pub options: &'a ImportOptions,
    pub today: NaiveDate,
    pub row: &'a Row,
}

pub fn fault(code: &str) -> Phrase {
    Phrase::new(format!("row.{code}"))
}

fn set(fields: &mut Fields, name: &str, value: Option<impl Serialize>) {
    fields.extend(value.map(|value| (name.to_owned(), json!(value))));
}

impl<'a> Reader<'a> {
    pub fn problem(&self, column: Option<&Column>, why: Phrase) -> Problem {
        Problem {
            row: self.row.number,
            column: column.map(|column| column.header.clone()).unwrap_or_default(),
            why,
        }
    }

    /// The field's cell. None if there is no such column, or the cell says nothing.
    pub fn text(&self, field: &str) -> Option<&'a str> {
        self.layout
            .find(field)
            .map(|column| self.row.get(column.index))
            .filter(|text| !cells::is_nothing(text))
    }

    fn read<T>(
        &self,
        column: Option<&Column>,
        code: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let Some(text) =
            column.map(|column| self.row.get(column.index)).filter(|text| !cells::is_nothing(text))
        else {
            return Ok(None);
        };
        // A cell in a sheet of exams may hold a diagnosis, so its text is never quoted.
        let quoted = if self.kind == ImportKind::Exams {
            json!(fault("cell"))
        } else {
            json!(fault("value").with("value", text))
        };
        parse(text).map(Some).ok_or_else(|| self.problem(column, fault(code).with("what", quoted)))
    }

    fn needed<T>(&self, field: &str, value: Option<T>) -> Result<T, Problem> {
        value.ok_or_else(|| self.problem(self.layout.find(field), fault("blank")))
    }

    fn name(&self, field: &str) -> Result<Option<String>, Problem> {
        let name = |text: &str| {
            Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
                .filter(|name| name.chars().count() <= LONGEST_NAME_CHARS && !name.starts_with('#'))
        };
        self.read(self.layout.find(field), "notName", name)
    }

    /// The employer, if one is stated, and the number.
    pub fn person(&self) -> Result<(Option<String>, String), Problem> {
        let number = |text: &str| {
            let text = text.trim_start_matches(['\'', '=']).trim_matches('"');
            let text = text.strip_suffix(".0").or(text.strip_suffix(",00")).unwrap_or(text);
            // "1,04E+11" has lost its last digits for good.
            let sound = (1..=60).contains(&text.len())
                && text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
            sound.then(|| text.to_owned())
        };
        let number =
            self.needed("employeeId", self.read(self.layout.find("employeeId"), "notNumber", number)?)?;
        Ok((
            self.name("employer")?
                .or(self.options.employer.clone())
                .filter(|employer| !employer.trim().is_empty()),
            number,
        ))
    }

    fn date(&self, column: Option<&Column>) -> Result<Option<NaiveDate>, Problem> {
        self.read(column, "notDate", |text| cells::readings(text).0)
    }

    pub fn past(&self, column: Option<&Column>) -> Result<Option<NaiveDate>, Problem> {
        match self.date(column)? {
            Some(day) if day > self.today => Err(self.problem(column, fault("future").with("day", day))),
            day => Ok(day),
        }
    }

    fn until(&self, column: Option<&Column>, from: Option<NaiveDate>) -> Result<Option<NaiveDate>, Problem> {
        match self.date(column)? {
            Some(until) if from.is_some_and(|from| until < from) => {
                Err(self.problem(column, fault("backwards")))
            }
            until => Ok(until),
        }
    }

    /// Reads kinds of work into `field`, from a column that lists them and from columns of yes and no.
    fn works(&self, field: &str, fields: &mut Fields) -> Result<(), Problem> {
        let list = self.layout.find(field);
        let (mut works, mut denied) =
            (self.read(list, "notWork", cells::works)?.unwrap_or_default(), Vec::new());
        for column in &self.layout.columns {
            if let Some(work) = column
                .field
                .as_deref()
                .and_then(|field| serde_json::from_value(field.strip_prefix("for:")?.into()).ok())
            {
                if self.read(Some(column), "notYesNo", cells::yes)? == Some(true) {
                    works.push(work)
                } else {
                    denied.push(work)
                }
            }
        }
        works.retain(|work| !denied.contains(work));
        works.sort();
        works.dedup();
        set(fields, field, (list.is_some() || !works.is_empty() || !denied.is_empty()).then_some(works));
        Ok(())
    }

    pub fn records(&self) -> Vec<Result<Fields, Problem>> {
        let last = self.layout.columns.last().map_or(0, |column| column.index);
        match self.kind {
            // A decimal comma in a file of commas shifts every cell after it.
            _ if self.row.cells.last().is_some_and(|(column, _)| *column > last) => {
                vec![Err(self.problem(None, fault("wide")))]
            }
            ImportKind::Employees => vec![self.employee()],
            ImportKind::Exams => vec![self.exam()],
            ImportKind::Trainings if self.layout.is_matrix() => self.matrix(),
            ImportKind::Trainings => vec![self.listed_training()],
        }
    }

    fn employee(&self) -> Result<Fields, Problem> {
        let (mut fields, column) = (Fields::new(), self.layout.find("status"));
        set(&mut fields, "name", Some(self.needed("name", self.name("name")?)?));
        let status = column
            .map(|_| self.needed("status", self.read(column, "notStatus", cells::status)?))
            .transpose()?;
        let column = |field| self.layout.find(field);
        // A leaving date may be some weeks ahead. One over a year ahead is a misread year, such as 98 taken for 2098.
        let left = match self.date(column("leftOn"))? {
            Some(day) if (day - self.today).num_days() > LONGEST_NOTICE_DAYS => {
                return Err(self.problem(column("leftOn"), fault("future").with("day", day)));
            }
            day => day.filter(|day| *day <= self.today),
        };
        let from = self.date(column("absentFrom"))?;
        let to = self.until(column("absentTo"), from)?;
        let from = to.map_or(Ok(from), |_| self.needed("absentFrom", from).map(Some))?;
        let away = from.is_some_and(|from| from <= self.today) && to.is_none_or(|to| self.today < to);
        let on_leave =
            (away && status != Some(EmployeeStatus::Terminated)).then_some(EmployeeStatus::OnLeave);
        set(&mut fields, "status", left.map(|_| EmployeeStatus::Terminated).or(on_leave).or(status));
        set(
            &mut fields,
            "absences",
            to.map(|_| [Absence { from, to, sick: self.text("sick").and_then(cells::sick) }]),
        );
        self.works("authorisations", &mut fields).map(|()| fields)
    }

    fn exam(&self) -> Result<Fields, Problem> {
        let (mut fields, column) = (Fields::new(), |field| self.layout.find(field));
        let date = self.needed("date", self.past(column("date"))?)?;
        set(&mut fields, "date", Some(date));
        set(&mut fields, "validUntil", self.until(column("validUntil"), Some(date))?);
        let result = self.needed("result", self.read(column("result"), "notResult", cells::result)?)?;
        set(&mut fields, "result", Some(result));
        if result == ExamResult::Fit {
            self.read(column("restrictions"), "restricted", |text| {
                (cells::yes(text) == Some(false) || fold(text).starts_with("sem restri")).then_some(())
            })?;
            if self.text("examKind").is_some_and(|kind| !cells::is_clinical(kind)) {
                return Err(self.problem(column("examKind"), fault("notClinical")));
            }
        }
        self.works("fitFor", &mut fields).map(|()| fields)
    }

    fn listed_training(&self) -> Result<Fields, Problem> {
        let written = self.needed("course", self.name("course")?)?;
        let (course, stated) = cells::course(&written);
        let mut fields = self.training(&written, course, stated, |field| self.layout.find(field))?;
        let ended = self.date(self.layout.find("validUntil"))?.is_some_and(|until| until < self.today);
        if let Some(column) =
            self.layout.find("outcome").filter(|column| !cells::passed(self.row.get(column.index), ended))
        {
            set(&mut fields, NOT_PASSED, Some(self.row.get(column.index)));
        }
        Ok(fields)
    }

    /// A certificate for each course that the row has dates for, in the order of the columns.
    fn matrix(&self) -> Vec<Result<Fields, Problem>> {
        let bare = if self.options.dates == Some(DatesHeld::Expiry) { "validUntil" } else { "completedOn" };
        let mut courses: Vec<(_, BTreeMap<&str, &Column>)> = Vec::new();
        for (column, (course, field)) in
            self.layout.columns.iter().filter_map(|column| Some((column, column.course()?)))
        {
            let own = (course, cells::course(&column.header).1);
            let index = courses.iter().position(|(known, _)| *known == own).unwrap_or(courses.len());
            courses.extend((index == courses.len()).then(|| (own, BTreeMap::new())));
            if !cells::is_not_taken(self.row.get(column.index)) {
                courses[index].1.insert(field.unwrap_or(bare), column);
            }
        }
        courses.retain(|(_, columns)| columns.keys().any(|field| *field != "hours"));
        let training = |((course, stated), columns): ((&str, _), BTreeMap<_, _>)| {
            self.training(course, course.to_owned(), stated, |field| columns.get(field).copied())
        };
        courses.into_iter().map(training).collect()
    }

    fn training(
        &self,
        written: &str,
        course: String,
        stated: Option<TrainingKind>,
        column: impl Fn(&str) -> Option<&'a Column>,
    ) -> Result<Fields, Problem> {
        let corrected = self
            .options
            .courses
            .as_ref()
            .and_then(|courses| courses.get(written))
            .filter(|course| !course.trim().is_empty());
        let mut fields = Fields::new();
        set(&mut fields, "course", Some(corrected.map_or(course, |course| cells::course(course).0)));
        let completed = self.past(column("completedOn"))?;
        let until = self.until(column("validUntil"), completed)?;
        self.needed(
            if column("completedOn").is_some() { "completedOn" } else { "validUntil" },
            completed.or(until),
        )?;
        set(&mut fields, "completedOn", completed);
        set(&mut fields, "validUntil", until);
        set(&mut fields, "hours", self.read(column("hours"), "notHours", cells::hours)?);
        let kind = self.read(column("kind"), "notKind", |text| {
            cells::kind(text).filter(|kind| stated.is_none_or(|stated| stated == *kind))
        })?;
        set(&mut fields, "kind", kind.or(stated));
        set(&mut fields, "delivery", self.read(column("delivery"), "notDelivery", cells::delivery)?);
        set(&mut fields, WRITTEN, Some(written));
        Ok(serde_json::from_value(plain(&fields)).unwrap_or(fields))
    }
}

/// A temporary field of a certificate, removed when the import is planned: the course as the sheet spells it.
pub const WRITTEN: &str = "written";
/// A temporary field of a certificate: an outcome that does not say that the course was passed. Such a row
/// can still contradict another.
pub const NOT_PASSED: &str = "notPassed";
