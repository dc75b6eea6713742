//! Holding a record that someone sent to the bundle's description of it.

use std::borrow::Cow;

use aval_engine::bundle::{CONFIRMED_BY, Description, Field, Holds, Owner, RecordKind};
use aval_engine::{Instant, Phrase, cpf};
use aval_import::{Courses, plain};
use aval_protocol::Fields;
use chrono::{NaiveDate, TimeDelta};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Kind;
use crate::ledger::{LONGEST_NAME_CHARS, LONGEST_TEXT_CHARS, Ledger, Verdict, no, require, trimmed, typed};

/// A form's clock and ours may differ by this much.
pub(crate) const CLOCK_SKEW: TimeDelta = TimeDelta::minutes(1);
const MOST_IN_A_PERMITS_LIST: usize = 100;
const MOST_IN_ANOTHER_LIST: usize = 2000;

pub(crate) struct Conforming<'a> {
    pub description: &'a Description,
    pub kind: &'a RecordKind,
    pub now: Instant,
    pub today: NaiveDate,
    /// The id under which that person is on file.
    pub person: &'a dyn Fn(&str) -> Verdict<String>,
}

/// Refuses a record that lacks what its kind requires.
pub(crate) fn require_filled<'a>(fields: impl IntoIterator<Item = &'a Field>, record: &Value) -> Verdict<()> {
    let mut needed = fields.into_iter().filter(|field| field.required && !field.kept && field.name != "id");
    needed.try_for_each(|field| require(!record[&field.name].is_null(), about("blank", field)))
}

fn about(code: &str, field: &Field) -> Phrase {
    no(code).with("field", &field.label)
}

impl Ledger<'_> {
    /// The record as its description allows it to be stored, though it may lack what is required.
    pub(crate) fn conformed<T: Serialize + DeserializeOwned + Default>(
        &self,
        description: &Description,
        kind: Kind<'_>,
        sent: &T,
        old: &T,
    ) -> Verdict<T> {
        let kind = description.kind(kind.name()).ok_or_else(|| no("nobody"))?;
        let person = |id: &str| self.person(Some(id), "employeeId");
        let conforming =
            Conforming { description, kind, now: self.now, today: self.today(), person: &person };
        let record = conforming.record(&json!(sent), &json!(old))?;
        // A gas test that names an unknown instrument must still be recorded, so only areas are looked up.
        for field in
            kind.fields.iter().filter(|it| !it.kept && it.refers.as_deref() == Some(Kind::Areas.name()))
        {
            record[&field.name].as_str().map_or(Ok(()), |id| self.on_file(Kind::Areas, "area.search", id))?;
        }
        Ok(typed(&record))
    }

    /// As `conformed`, for some of a record's fields on their own.
    pub(crate) fn conformed_fields(
        &self,
        description: &Description,
        kind: Kind<'_>,
        fields: &[Field],
        sent: &Fields,
    ) -> Verdict<Fields> {
        let kind = description.kind(kind.name()).ok_or_else(|| no("nobody"))?;
        let person = |id: &str| self.person(Some(id), "employeeId");
        let conforming =
            Conforming { description, kind, now: self.now, today: self.today(), person: &person };
        conforming.fields(fields, &sent.clone().into(), &|_| false)
    }

    /// As `conformed`, and with all that its kind requires.
    pub(crate) fn whole<T: Serialize + DeserializeOwned + Default>(
        &self,
        description: &Description,
        kind: Kind<'_>,
        sent: &T,
        old: &T,
    ) -> Verdict<T> {
        let record = self.conformed(description, kind, sent, old)?;
        require_filled(description.fields(kind.name()), &json!(record)).map(|()| record)
    }
}

impl Conforming<'_> {
    /// The record as it is to be stored. It has from `old` what Aval keeps itself, and what this bundle does not know.
    pub(crate) fn record(&self, sent: &Value, old: &Value) -> Verdict<Value> {
        // A record that was read and is sent back carries what Aval sets, and what it already had.
        let is_echo = |name: &str| {
            self.kind.is_built_in(name)
                || sent[name] == old[name]
                || (self.kind.confirmed && name == CONFIRMED_BY)
        };
        // Nobody is shown a CPF whole, so one that was left alone comes back masked.
        let is_masked = |field: &&Field| {
            field.holds == Holds::Cpf
                && old[&field.name].as_str().is_some_and(|own| sent[&field.name] == cpf::masked(own))
        };
        let (masked, mut unmasked) =
            (Vec::from_iter(self.kind.fields.iter().filter(is_masked)), Cow::Borrowed(sent));
        masked.iter().for_each(|field| unmasked.to_mut()[&field.name] = Value::Null);
        let mut record = Value::Object(self.fields(&self.kind.fields, &unmasked, &is_echo)?);
        masked.iter().for_each(|field| record[&field.name] = old[&field.name].clone());
        // The schema may ask for more than a description can say, such as a pattern.
        let screened = self.description.screen(&self.kind.plural, &record);
        if let Some(field) =
            self.kind.fields.iter().find(|field| screened.get(&field.name).is_some_and(is_spoilt))
        {
            let why = match record[&field.name].as_str() {
                Some(text) => about("notAccepted", field).with("value", text),
                None if field.holds == Holds::Records => about("notAllAccepted", field),
                None => about("range", field),
            };
            return Err(why.into());
        }
        for (name, value) in old.as_object().into_iter().flatten() {
            if self.kind.field(name).is_none_or(|field| field.kept) {
                record[name] = value.clone();
            }
        }
        Ok(record)
    }

    fn fields(&self, fields: &[Field], sent: &Value, is_echo: &dyn Fn(&str) -> bool) -> Verdict<Fields> {
        let known = || fields.iter().map(|field| &field.name);
        let mut names = sent.as_object().into_iter().flat_map(Fields::keys);
        if let Some(name) = names.find(|name| known().all(|own| own != *name)) {
            return Err(no("unknownField").with("field", name).with("known", Vec::from_iter(known())).into());
        }
        for field in fields.iter().filter(|field| field.kept && !is_echo(&field.name)) {
            require(sent[&field.name].is_null(), about("readOnly", field))?;
        }
        let mut record = Fields::new();
        for field in fields.iter().filter(|field| !field.kept) {
            let own = &sent[&field.name];
            let value = if field.list && !own.is_null() {
                Some(self.list(field, own)?)
            } else {
                self.one(field, own)?
            };
            record.extend(value.or_else(|| field.if_left_out()).map(|value| (field.name.clone(), value)));
        }
        for field in fields {
            // Days, and times in UTC, are in the order of their text.
            let [own, other] =
                [Some(&field.name), field.not_before.as_ref()].map(|name| record.get(name?)?.as_str());
            require(own.zip(other).is_none_or(|(own, other)| other <= own), no("backwards"))?;
        }
        Ok(serde_json::from_value(plain(&record)).unwrap_or(record))
    }

    /// Without blanks, and but for records without repeats.
    fn list(&self, field: &Field, sent: &Value) -> Verdict<Value> {
        let items = sent.as_array().ok_or_else(|| malformed(field, sent))?;
        let is_a_permits = self.kind.plural == "permits" || self.kind.of == Some(Owner::Permit);
        let most = if is_a_permits { MOST_IN_A_PERMITS_LIST } else { MOST_IN_ANOTHER_LIST };
        require(items.len() <= most, about("many", field).with("most", most))?;
        let mut list = Vec::new();
        for item in items {
            list.extend(self.one(field, item)?.filter(|item| item.is_object() || !list.contains(item)));
        }
        if !is_a_permits {
            list.sort_by_key(|item| field.choices.iter().position(|choice| *item == choice.value));
        }
        Ok(list.into())
    }

    fn one(&self, field: &Field, sent: &Value) -> Verdict<Option<Value>> {
        let most = if field.holds == Holds::LongText { LONGEST_TEXT_CHARS } else { LONGEST_NAME_CHARS };
        let text = trimmed(sent.as_str(), &field.label, most)?;
        if sent.is_null() || (sent.is_string() && text.is_none()) {
            return Ok(None);
        }
        let (text, unfit) = (text.ok_or_else(|| malformed(field, sent)), || malformed(field, sent));
        Ok(Some(match field.holds {
            Holds::Text | Holds::LongText => json!(text?),
            Holds::Person => json!((self.person)(&text?)?),
            Holds::Cpf => json!(cpf::checked(&text?).ok_or_else(|| about("notCpf", field))?),
            Holds::Course => json!(Courses::of(self.description).named(&text?)),
            Holds::Choice => {
                let (value, known) =
                    (text?, Vec::from_iter(field.choices.iter().map(|choice| &choice.value)));
                if !known.contains(&&value) {
                    return Err(about("unknownValue", field)
                        .with("value", &value)
                        .with("known", known)
                        .into());
                }
                json!(value)
            }
            Holds::Day => {
                let day: NaiveDate = text?.parse().map_err(|_| unfit())?;
                require(!field.past || day <= self.today, about("future", field)).map(|()| json!(day))?
            }
            Holds::Instant => {
                let at: Instant = text?.parse().map_err(|_| unfit())?;
                require(!field.past || at <= self.now + CLOCK_SKEW, about("future", field))
                    .map(|()| json!(at))?
            }
            Holds::Number | Holds::Integer => {
                let number = sent.as_f64().ok_or_else(unfit)?;
                let possible = field.min.unwrap_or(f64::MIN)..=field.max.unwrap_or(f64::MAX);
                require(possible.contains(&number), about("range", field)).map(|()| sent.clone())?
            }
            Holds::YesNo => json!(sent.as_bool().ok_or_else(unfit)?),
            Holds::Records => {
                let sent = Some(sent).filter(|it| it.is_object()).ok_or_else(unfit)?;
                let inner = Value::Object(self.fields(&field.fields, sent, &|_| false)?);
                require_filled(&field.fields, &inner).map(|()| inner)?
            }
            Holds::Answers => {
                let items = || self.description.checklists.values().flatten().map(|item| &item.id);
                let one = Field { holds: Holds::Choice, ..field.clone() };
                let mut answers = Fields::new();
                for (id, answer) in sent.as_object().ok_or_else(unfit)? {
                    require(
                        items().any(|own| own == id),
                        no("unknownField").with("field", id).with("known", Vec::from_iter(items())),
                    )?;
                    answers.extend(self.one(&one, answer)?.map(|answer| (id.clone(), answer)));
                }
                answers.into()
            }
            Holds::Other => sent.clone(),
        }))
    }
}

fn malformed(field: &Field, sent: &Value) -> Phrase {
    let written = sent.as_str().map_or_else(|| sent.to_string(), str::to_owned);
    about("malformed", field).with("value", written.chars().take(40).collect::<String>())
}

/// Whether screening left a null in it, which stands for a value that breaks its schema.
pub(crate) fn is_spoilt(screened: &Value) -> bool {
    match screened {
        Value::Array(items) => items.iter().any(is_spoilt),
        Value::Object(fields) => fields.values().any(is_spoilt),
        other => other.is_null(),
    }
}
