//! The records that a row states, with what is particular to people, exams and certificates.

use std::collections::BTreeMap;

use aval_protocol::DatesHeld;
use serde_json::json;

use crate::columns::Column;
use crate::courses::Title;
use crate::dates::{is_from_empty_cell, is_no_date};
use crate::files::{EXCLUDED, NO_RESULT};
use crate::lexicon::{ImportKind, PER_COURSE};
use crate::meanings::{self, EXPIRED, FITNESS, PASSED, TEST, wording};
use crate::rows::{Fields, Problem, Reader, fault, set};
use crate::text::fold;

const LONGEST_NOTICE_DAYS: i64 = 366;
/// A temporary field of a certificate, removed when the import is planned: the course as the sheet spells it.
pub const WRITTEN: &str = "written";
/// A temporary field of a certificate: the index of a column by which it does not count. Such a row can still
/// contradict another.
pub const NOT_PASSED: &str = "notPassed";

impl<'a> Reader<'a> {
    pub fn records(&self) -> Vec<Result<Fields, Problem>> {
        match self.lexicon.kind {
            _ if let Some(problem) = self.shifted() => vec![Err(problem)],
            ImportKind::Employees => vec![self.employee()],
            ImportKind::Exams => vec![self.exam()],
            ImportKind::Own | ImportKind::Areas => vec![self.described(|field| self.layout.find(field))],
            ImportKind::Trainings if self.layout.is_matrix() => self.matrix(),
            ImportKind::Trainings => self.listed_training().transpose().into_iter().collect(),
        }
    }

    /// Whether some record of the row could let someone work. One that cannot be read yet may, once it can.
    pub fn may_clear(&self) -> bool {
        let clears = |fields: &Fields| match self.lexicon.verdict() {
            Some((field, order)) => fields.get(field).is_none_or(|own| own == order[0]),
            None => !fields.contains_key(NOT_PASSED),
        };
        self.records().iter().any(|record| record.as_ref().map_or(true, clears))
    }

    fn beside(&self, field: &str) -> impl Iterator<Item = (&'a Column, &'a str)> {
        let columns = self.layout.all(field).filter(move |_| self.lexicon.record.field(field).is_none());
        columns.filter_map(|column| Some((column, self.cell(column)?)))
    }

    fn cancellation(&self) -> Option<&'a Column> {
        let says_so = |text: &str| !is_no_date(text) && self.lexicon.words.yes(text) != Some(false);
        self.beside("cancelled").find(|(_, text)| says_so(text)).map(|(column, _)| column)
    }

    /// The column by which the row is cancelled, or that has a note against its owner.
    fn objector(&self) -> Option<&'a Column> {
        let noted = || self.beside("note").find(|(_, text)| self.lexicon.words.stops(text));
        self.cancellation().or_else(|| noted().map(|(column, _)| column))
    }

    pub fn objection(&self) -> Option<Problem> {
        self.objector().map(|column| self.objected(column.index).0)
    }

    /// Why that column keeps the record out, and whether it plainly says that there is no such record.
    pub fn objected(&self, index: u32) -> (Problem, bool) {
        let (column, text) = (self.layout.columns.iter().find(|it| it.index == index), self.row.get(index));
        let (why, is_plain) = match column {
            _ if text.starts_with('#') => (fault(if text == NO_RESULT { "formula" } else { "error" }), false),
            _ if text == EXCLUDED => (fault("excluded"), false),
            Some(own) if own.holds("cancelled") => (fault("cancelled").with("column", own.name()), true),
            Some(own) if own.holds("note") => (fault("noted").with("column", own.name()), false),
            _ => (
                fault("notPassed").with("what", fault("value").with("value", text)),
                column.and_then(|it| self.outcome(it)) == Some(meanings::NOT_PASSED),
            ),
        };
        (self.problem(column, why), is_plain)
    }

    fn employee(&self) -> Result<Fields, Problem> {
        let column = |field: &str| self.layout.find(field);
        let mut fields = self.described(column)?;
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
        let on_leave = away && fields.get("status").is_none_or(|status| status != "TERMINATED");
        set(&mut fields, "status", left.map(|_| "TERMINATED").or(on_leave.then_some("ON_LEAVE")));
        let mut absence = Fields::from_iter([("from".to_owned(), json!(from)), ("to".to_owned(), json!(to))]);
        let words = &self.lexicon.words;
        let sick = self.text("sick").map(fold).filter(|why| words.sick.fit(why) || words.not_sick.fit(why));
        set(&mut absence, "sick", sick.map(|why| words.sick.fit(&why)));
        set(&mut fields, "absences", to.map(|_| [absence]));
        match self.objection() {
            Some(problem) if fields.get("status").is_none_or(|status| status == "ACTIVE") => Err(problem),
            _ => Ok(fields),
        }
    }

    fn exam_kinds(&self) -> impl Iterator<Item = (&'a Column, Option<&'a str>)> {
        self.beside("examKind")
            .map(|(it, text)| (it, self.wordings.meaning(self.lexicon, "examKind", it, text)))
    }

    /// Why the row is no exam at all, whatever else it says.
    pub(crate) fn no_exam(&self) -> Option<Problem> {
        let test = || self.exam_kinds().find(|(_, kind)| *kind == Some(TEST)).map(|(column, _)| column);
        match self.cancellation() {
            Some(column) => Some(self.objected(column.index).0),
            None => test().map(|column| self.problem(Some(column), fault("notClinical"))),
        }
    }

    /// Whether the row says unfit, though it may count as no exam.
    pub fn says_unfit(&self) -> bool {
        let says = |column: &Column| {
            let text = self.row.get(column.index);
            self.wordings.meaning(self.lexicon, "result", column, text) == Some("UNFIT")
                || self.lexicon.words.stops(text)
        };
        self.layout.all("result").any(says)
    }

    fn exam(&self) -> Result<Fields, Problem> {
        self.no_exam().map_or(Ok(()), Err)?;
        let (column, words) = (|field: &str| self.layout.find(field), &self.lexicon.words);
        let fields = self.described(column)?;
        if self.needed("result", fields.get("result"))? == "FIT" {
            let is_none = |text: &str| {
                words.yes(text) == Some(false)
                    || (words.harmless.fit(&fold(text))
                        && words.harmless.taken_from(&fold(text)).trim().is_empty())
            };
            self.read(column("restrictions"), || fault("restricted"), |text| is_none(text).then_some(()))?;
            self.objection().map_or(Ok(()), Err)?;
            if let Some((column, _)) = self.exam_kinds().find(|(_, kind)| *kind != Some(FITNESS)) {
                return Err(self.problem(Some(column), fault("unknownExam")));
            }
        }
        Ok(fields)
    }

    fn outcome(&self, column: &Column) -> Option<&'a str> {
        self.wordings.meaning(self.lexicon, "outcome", column, self.row.get(column.index))
    }

    /// Whether the dates of a course show that the person never had it. A formula over an empty cell still gives one.
    fn is_not_taken(&self, column: impl Fn(&str) -> Option<&'a Column>) -> bool {
        let text = |field| column(field).and_then(|column| self.cell(column));
        let is_none = |text: &str| {
            is_no_date(text)
                || (!text.starts_with(char::is_numeric) && self.lexicon.words.not_taken.fit(&fold(text)))
        };
        let follows =
            |text: &str| is_from_empty_cell(text) || (text == NO_RESULT && column("completedOn").is_some());
        text("completedOn").is_none_or(is_none)
            && text("validUntil").is_none_or(|it| is_none(it) || follows(it))
    }

    fn listed_training(&self) -> Result<Option<Fields>, Problem> {
        let (written, column) =
            (self.needed("course", self.name("course")?)?, |field: &str| self.layout.find(field));
        // With both dates blank it is more likely a slip, which is reported.
        let is_dated = self.text("completedOn").or(self.text("validUntil")).is_some_and(|it| it != NO_RESULT);
        if is_dated && self.is_not_taken(column) {
            return Ok(None);
        }
        self.training(&written, self.lexicon.courses.read(&written), column).map(Some)
    }

    /// A certificate for each course that the row has dates for, in the order of the columns.
    fn matrix(&self) -> Vec<Result<Fields, Problem>> {
        let bare = if self.options.dates == Some(DatesHeld::Expiry) { "validUntil" } else { "completedOn" };
        let mut courses: Vec<(Title<'a>, BTreeMap<&str, &Column>)> = Vec::new();
        for (column, (course, field)) in
            self.layout.columns.iter().filter_map(|column| Some((column, column.course()?)))
        {
            let own =
                Title { code: course.to_owned(), kind: column.title.0.as_deref(), hours: column.title.1 };
            let index = courses.iter().position(|(known, _)| *known == own).unwrap_or(courses.len());
            courses.extend((index == courses.len()).then(|| (own, BTreeMap::new())));
            courses[index].1.insert(field.unwrap_or(bare), column);
        }
        // An expiry whose header lacks the hours or the kind is still that of the course, and must not be lost.
        let is_plain = |(title, columns): &(Title<'_>, BTreeMap<&str, _>)| {
            title.kind.is_none() && title.hours.is_none() && !columns.contains_key("completedOn")
        };
        for (plain, shared) in courses.iter().filter(|it| is_plain(it)).cloned().collect::<Vec<_>>() {
            let is_alone = courses.iter().filter(|(title, _)| title.code == plain.code).count() == 2;
            let fits = |it: &&mut (Title<'_>, BTreeMap<&str, _>)| {
                it.0.code == plain.code && shared.keys().all(|field| !it.1.contains_key(field))
            };
            if let Some((_, columns)) = courses.iter_mut().find(fits).filter(|_| is_alone) {
                columns.extend(shared);
                courses.retain(|(title, _)| *title != plain);
            }
        }
        let is_stated = |column: &&Column| {
            self.cell(column).is_none_or(|it| {
                it.starts_with(char::is_numeric) || !self.lexicon.words.not_taken.fit(&fold(it))
            })
        };
        courses.retain(|(_, columns)| !self.is_not_taken(|field| columns.get(field).copied()));
        let training = |(title, columns): (Title<'a>, BTreeMap<_, _>)| {
            let own =
                |field: &str| columns.get(field).copied().filter(|it| field == "outcome" || is_stated(it));
            self.training(&title.code.clone(), title, |field| {
                if PER_COURSE.contains(&field) { own(field) } else { self.layout.find(field) }
            })
        };
        courses.into_iter().map(training).collect()
    }

    fn training(
        &self,
        written: &str,
        title: Title<'_>,
        column: impl Fn(&str) -> Option<&'a Column>,
    ) -> Result<Fields, Problem> {
        let corrections = self.options.courses.as_ref().filter(|all| !all.is_empty());
        let corrected =
            corrections.and_then(|all| all.get(&wording(written))).filter(|it| !it.trim().is_empty());
        let mut fields = Fields::new();
        set(
            &mut fields,
            "course",
            Some(corrected.map_or(title.code, |it| self.lexicon.courses.read(it).code)),
        );
        fields.extend(self.described(|field| column(field).filter(|_| field != "course"))?);
        let dated = if column("completedOn").is_some() { "completedOn" } else { "validUntil" };
        self.needed(dated, fields.get("completedOn").or(fields.get("validUntil")))?;
        let agrees = title.kind.zip(fields.get("kind")).is_none_or(|(stated, own)| own == stated);
        self.read(column("kind").filter(|_| !agrees), || fault("notKind"), |_| None::<()>)?;
        set(&mut fields, "kind", title.kind);
        let hours = title
            .hours
            .filter(|_| !fields.contains_key("hours") && self.lexicon.record.field("hours").is_some());
        set(&mut fields, "hours", hours);
        set(&mut fields, WRITTEN, Some(written));
        // "Expired" counts only if the row's dates also show that.
        let ended =
            || self.date(column("validUntil")).is_ok_and(|until| until.is_some_and(|it| it < self.today));
        let failed = column("outcome")
            .filter(|it| self.outcome(it).is_none_or(|own| own != PASSED && !(own == EXPIRED && ended())));
        set(&mut fields, NOT_PASSED, self.objector().or(failed).map(|column| column.index));
        Ok(fields)
    }
}
