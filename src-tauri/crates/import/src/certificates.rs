//! The certificates that a row states: one, or in a matrix one for each course.

use std::collections::BTreeMap;

use aval_protocol::DatesHeld;

use crate::columns::Column;
use crate::courses::Title;
use crate::dates::{is_from_empty_cell, is_no_date};
use crate::files::NO_RESULT;
use crate::lexicon::PER_COURSE;
use crate::meanings::{EXPIRED, PASSED, wording};
use crate::rows::{Fields, Problem, Reader, fault, set};
use crate::text::fold;

/// A temporary field of a certificate, removed when the import is planned: the course as the sheet spells it.
pub const WRITTEN: &str = "written";
/// A temporary field of a certificate: the index of a column by which it does not count. Such a row can still
/// contradict another.
pub const NOT_PASSED: &str = "notPassed";

impl<'a> Reader<'a> {
    /// Whether a cell says "pending", or the like, where a date would be.
    fn is_pending(&self, text: &str) -> bool {
        !text.starts_with(char::is_numeric) && self.lexicon.words.not_taken.fit(&fold(text))
    }

    /// Whether the dates of a course show that the person never had it. A formula over an empty cell still gives one.
    fn is_not_taken(&self, column: impl Fn(&str) -> Option<&'a Column>) -> bool {
        let text = |field| column(field).and_then(|column| self.cell(column));
        let is_none = |text: &str| is_no_date(text) || self.is_pending(text);
        let follows =
            |text: &str| is_from_empty_cell(text) || (text == NO_RESULT && column("completedOn").is_some());
        text("completedOn").is_none_or(is_none)
            && text("validUntil").is_none_or(|it| is_none(it) || follows(it))
    }

    pub(crate) fn listed_training(&self) -> Result<Option<Fields>, Problem> {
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
    pub(crate) fn matrix(&self) -> Vec<Result<Fields, Problem>> {
        let bare = if self.options.dates == Some(DatesHeld::Expiry) { "validUntil" } else { "completedOn" };
        let mut courses: Vec<(Title<'a>, BTreeMap<&str, &Column>)> = Vec::new();
        for (column, (course, field)) in
            self.layout.columns.iter().filter_map(|column| Some((column, column.course()?)))
        {
            let (kind, hours, delivery) = &column.title;
            let own = Title {
                code: course.to_owned(),
                kind: kind.as_deref(),
                hours: *hours,
                delivery: delivery.as_deref(),
            };
            let index = courses.iter().position(|(known, _)| *known == own).unwrap_or(courses.len());
            courses.extend((index == courses.len()).then(|| (own, BTreeMap::new())));
            courses[index].1.insert(field.unwrap_or(bare), column);
        }
        // A "Validade" beside a course's "Inicial" and "Reciclagem" is that of both, and must not be lost.
        let is_shared = |(title, columns): &(Title<'_>, BTreeMap<&str, _>)| {
            (title.kind, title.hours, title.delivery) == (None, None, None)
                && !columns.contains_key("completedOn")
        };
        let shared: Vec<_> = courses.iter().filter(|it| is_shared(it)).cloned().collect();
        courses.retain(|(_, columns)| !self.is_not_taken(|field| columns.get(field).copied()));
        for (plain, columns) in shared {
            let mut is_taken = false;
            for (_, own) in courses.iter_mut().filter(|it| it.0.code == plain.code && it.0 != plain) {
                is_taken |= columns.keys().all(|field| !own.contains_key(field));
                columns.iter().for_each(|(field, column)| _ = own.entry(field).or_insert(column));
            }
            courses.retain(|(title, _)| !is_taken || *title != plain);
        }
        let is_stated = |column: &&Column| self.cell(column).is_none_or(|text| !self.is_pending(text));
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
        let delivery = title.delivery.filter(|_| !fields.contains_key("delivery"));
        set(&mut fields, "delivery", delivery);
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
