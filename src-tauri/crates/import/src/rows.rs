//! One row's cells as the fields that the bundle describes, or the reason why they cannot be.

use aval_engine::Phrase;
use aval_engine::bundle::{Field, Holds, Sensitivity};
use aval_protocol::ImportOptions;
use chrono::NaiveDate;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::cells;
use crate::columns::{Column, Layout};
use crate::dates::{is_date_cell, is_from_empty_cell, is_no_date};
use crate::files::{NO_RESULT, Row};
use crate::lexicon::Lexicon;
use crate::meanings::{NONE, Wordings, YES, YES_NO};
use crate::text::{fold, plain};

const LONGEST_NAME_CHARS: usize = 200;

pub struct Problem {
    pub row: usize,
    /// The header of the column at fault.
    pub column: String,
    pub why: Phrase,
}

/// A record's fields, with only what the sheet states.
pub type Fields = Map<String, Value>;

pub struct Reader<'a> {
    pub lexicon: &'a Lexicon,
    pub layout: &'a Layout,
    pub options: &'a ImportOptions,
    pub(crate) wordings: &'a Wordings,
    pub today: NaiveDate,
    pub row: &'a Row,
}

pub fn fault(code: &str) -> Phrase {
    Phrase::new(format!("row.{code}"))
}

fn not_choice(field: &Field) -> Phrase {
    fault("notChoice").with("choices", field.choices.iter().map(|choice| &choice.value).collect::<Vec<_>>())
}

pub(crate) fn set(fields: &mut Fields, name: &str, value: Option<impl Serialize>) {
    fields.extend(value.map(|value| (name.to_owned(), json!(value))));
}

impl<'a> Reader<'a> {
    pub fn problem(&self, column: Option<&Column>, why: Phrase) -> Problem {
        Problem { row: self.row.number, column: column.map(Column::name).unwrap_or_default(), why }
    }

    /// The field's cell. None if there is no such column, or the cell says nothing.
    pub fn text(&self, field: &str) -> Option<&'a str> {
        self.cell(self.layout.find(field)?)
    }

    pub(crate) fn cell(&self, column: &Column) -> Option<&'a str> {
        Some(self.row.get(column.index)).filter(|text| !self.lexicon.words.is_nothing(text))
    }

    /// Whether a person has just said what one of its wordings means.
    pub fn is_newly_explained(&self) -> bool {
        self.layout.mapped().any(|(column, _)| self.wordings.is_given(column, self.row.get(column.index)))
    }

    pub(crate) fn read<T>(
        &self,
        column: Option<&Column>,
        why: impl FnOnce() -> Phrase,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let Some(text) = column.and_then(|column| self.cell(column)) else { return Ok(None) };
        if let Some(value) = parse(text) {
            return Ok(Some(value));
        }
        let is_dated = column.and_then(|it| it.field.as_deref()).is_some_and(|it| self.lexicon.is_dated(it));
        let why = match text {
            NO_RESULT => fault("formula"),
            _ if is_dated && is_from_empty_cell(text) => fault("emptyFormula"),
            _ if !is_dated && is_date_cell(text) => fault("dateCell"),
            _ => why(),
        };
        // A cell in a sheet of restricted records may hold a diagnosis, so its text is never quoted.
        let quoted = if self.lexicon.record.asked().any(|field| field.sensitivity == Sensitivity::Restricted)
        {
            json!(fault("cell"))
        } else {
            json!(fault("value").with("value", text))
        };
        Err(self.problem(column, why.with("what", quoted)))
    }

    pub(crate) fn needed<T>(&self, field: &str, value: Option<T>) -> Result<T, Problem> {
        value.ok_or_else(|| self.problem(self.layout.find(field), fault("blank")))
    }

    /// The permit or the equipment that the row is about.
    pub fn owner(&self) -> Result<String, Problem> {
        self.needed(self.lexicon.owner(), self.name(self.lexicon.owner())?.filter(|it| !self.is_ditto(it)))
    }

    pub(crate) fn is_ditto(&self, text: &str) -> bool {
        let folded = fold(text);
        folded.is_empty() || self.lexicon.words.ditto.fit(&folded)
    }

    pub fn name(&self, field: &str) -> Result<Option<String>, Problem> {
        let name = |text: &str| {
            Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
                .filter(|name| name.chars().count() <= LONGEST_NAME_CHARS && !name.starts_with('#'))
        };
        self.read(self.layout.find(field), || fault("notName"), name)
    }

    pub(crate) fn date(&self, column: Option<&Column>) -> Result<Option<NaiveDate>, Problem> {
        let is_completion =
            column.and_then(|it| it.field.as_ref()).is_some_and(|it| it.ends_with("completedOn"));
        let day = |text: &str| self.lexicon.readings(text).0;
        // A course that took several days, as in "14/04/2026 a 15/04/2026", was completed on the last.
        let last = |text: &str| match text.split_whitespace().collect::<Vec<_>>()[..] {
            [from, _, to] if is_completion => day(to).filter(|to| day(from).is_some_and(|from| from <= *to)),
            _ => None,
        };
        let date = |text: &str| {
            day(text).or_else(|| last(text)).map(Some).or_else(|| is_no_date(text).then_some(None))
        };
        Ok(self.read(column, || fault("notDate"), date)?.flatten())
    }

    pub fn past(&self, column: Option<&Column>) -> Result<Option<NaiveDate>, Problem> {
        match self.date(column)? {
            Some(day) if day > self.today => Err(self.problem(column, fault("future").with("day", day))),
            day => Ok(day),
        }
    }

    pub(crate) fn until(
        &self,
        column: Option<&Column>,
        from: Option<NaiveDate>,
    ) -> Result<Option<NaiveDate>, Problem> {
        match self.date(column)? {
            Some(until) if from.is_some_and(|from| until < from) => {
                Err(self.problem(column, fault("backwards")))
            }
            until => Ok(until),
        }
    }

    fn meaning(&self, field: &str, column: Option<&Column>, text: &str) -> Option<&'a str> {
        self.wordings.meaning(self.lexicon, field, column?, text)
    }

    fn yes(&self, column: Option<&Column>) -> Result<Option<bool>, Problem> {
        self.read(column, || fault("notYesNo"), |text| Some(self.meaning(YES_NO, column, text)? == YES))
    }

    /// Reads a list of choices, from a column that lists them and from columns of yes and no.
    fn choices(&self, field: &Field) -> Result<Option<Vec<&'a str>>, Problem> {
        let (list, spellings) = (self.layout.find(&field.name), self.lexicon.spellings(&field.name));
        let items = |text: &str| {
            spellings?.items(text).into_iter().map(|it| self.meaning(&field.name, list, it)).collect()
        };
        let mut chosen: Vec<_> = self.read(list, || not_choice(field), items)?.unwrap_or_default();
        let is_ticked = self.lexicon.ticked().is_some_and(|it| it.name == field.name);
        let mut denied = vec![NONE];
        for (column, held) in self.layout.mapped().filter(|_| is_ticked) {
            if let Some(value) = held.strip_prefix("for:") {
                if self.yes(Some(column))? == Some(true) { &mut chosen } else { &mut denied }.push(value);
            }
        }
        let is_stated = list.is_some() || !chosen.is_empty() || denied.len() > 1;
        chosen.retain(|value| !denied.contains(value));
        chosen.sort_by_key(|value| field.choices.iter().position(|choice| choice.value == *value));
        chosen.dedup();
        Ok(is_stated.then_some(chosen))
    }

    /// The strictest that the row's columns say. A blank beside others is not taken to be active.
    fn verdict(&self, field: &Field, order: &[&str]) -> Result<Option<&'a str>, Problem> {
        let (mut all, mut blank) = (Vec::new(), None);
        for column in self.layout.all(&field.name) {
            let meaning = |text: &str| self.meaning(&field.name, Some(column), text);
            let said = self.read(Some(column), || not_choice(field), meaning)?.or_else(|| meaning(""));
            blank = blank.or(said.is_none().then_some(column));
            all.extend(said.filter(|said| *said != NONE));
        }
        match all.into_iter().max_by_key(|value| order.iter().position(|own| own == value)) {
            None if blank.is_some() => Err(self.problem(blank, fault("blank"))),
            strictest => Ok(strictest),
        }
    }

    /// One field, as the bundle describes it. `so_far` has those before it.
    fn value(&self, field: &Field, column: Option<&Column>, so_far: &Fields) -> Result<Value, Problem> {
        let choice = |text: &str| self.meaning(&field.name, column, text);
        let text = |text: &str| (!text.starts_with('#')).then(|| text.to_owned());
        Ok(match field.holds {
            Holds::Choice if field.list => json!(self.choices(field)?),
            Holds::Choice
                if let Some((_, order)) = self.lexicon.verdict().filter(|it| it.0 == field.name) =>
            {
                json!(self.verdict(field, order)?)
            }
            Holds::Choice => json!(self.read(column, || not_choice(field), choice)?),
            Holds::Day => {
                let from =
                    field.not_before.as_ref().and_then(|other| so_far.get(other)?.as_str()?.parse().ok());
                let day = self.until(column, from)?;
                json!(if field.past { self.past(column)? } else { day })
            }
            Holds::Instant => {
                // One with no offset is left for the register to place in the site's zone.
                let time = |text: &str| {
                    let placed = text.parse::<aval_engine::Instant>().ok().map(|at| json!(at));
                    placed.or_else(|| Some(json!(self.lexicon.local_time(text)?)))
                };
                json!(self.read(column, || fault("notTime"), time)?)
            }
            Holds::Number if field.name == "hours" => {
                json!(self.read(
                    column,
                    || fault("notHours"),
                    |text| cells::hours(text, |unit| self.lexicon.words.hours.has(unit))
                )?)
            }
            Holds::Number | Holds::Integer => {
                json!(self.read(column, || fault("notAmount"), cells::number)?)
            }
            Holds::YesNo => json!(self.yes(column)?),
            Holds::Text | Holds::Person if field.list => json!(self.texts(field)?),
            Holds::Text => json!(self.name(&field.name)?),
            _ => json!(self.read(column, || fault("notText"), text)?),
        })
    }

    /// The fields that can be read from the columns that `column` gives, and the first problem with the others.
    pub fn readable(&self, column: impl Fn(&str) -> Option<&'a Column>) -> (Fields, Option<Problem>) {
        let (mut fields, mut first) = (Fields::new(), None);
        for field in self.lexicon.in_cells() {
            match self.value(field, column(&field.name), &fields) {
                Ok(Value::Null) if self.lexicon.needs(field) => {
                    first = first.or(self.needed::<()>(&field.name, None).err())
                }
                Ok(value) => set(&mut fields, &field.name, Some(value).filter(|value| !value.is_null())),
                Err(problem) => first = first.or(Some(problem)),
            }
        }
        (serde_json::from_value(plain(&fields)).unwrap_or(fields), first)
    }

    pub(crate) fn described(&self, column: impl Fn(&str) -> Option<&'a Column>) -> Result<Fields, Problem> {
        let (fields, problem) = self.readable(column);
        problem.map_or(Ok(fields), Err)
    }

    /// A decimal comma in a file of commas shifts every cell after it.
    pub fn shifted(&self) -> Option<Problem> {
        let is_outside =
            |(at, _): &(u32, _)| self.layout.columns.binary_search_by_key(at, |it| it.index).is_err();
        (self.layout.may_shift && self.row.cells.iter().rev().take(2).any(is_outside))
            .then(|| self.problem(None, fault("wide")))
    }
}
