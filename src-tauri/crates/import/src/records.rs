//! The records that a row states, with what is particular to people and exams.

use serde_json::json;

use crate::certificates::NOT_PASSED;
use crate::columns::Column;
use crate::lexicon::ImportKind;
use crate::meanings::{FITNESS, TEST};
use crate::rows::{Fields, Problem, Reader, fault, set};
use crate::text::fold;

const LONGEST_NOTICE_DAYS: i64 = 366;

impl<'a> Reader<'a> {
    pub fn records(&self) -> Vec<Result<Fields, Problem>> {
        match self.lexicon.kind {
            _ if let Some(problem) = self.shifted() => vec![Err(problem)],
            ImportKind::Employees => vec![self.employee()],
            ImportKind::Exams => vec![self.exam()],
            ImportKind::Own | ImportKind::Plant | ImportKind::Areas => {
                vec![self.described(|field| self.layout.find(field))]
            }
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
}
