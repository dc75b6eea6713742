//! What Aval adds to CEL.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use cel::common::ast::{CallExpr, Expr, IdedExpr, operators};
use cel::common::types::{CelBool, CelDuration, CelInt, CelList, CelString, CelTimestamp, Kind};
use cel::common::value::Val;
use cel::parser::Macro;
use cel::{Env, ExecutionError, extensions};
use chrono::{Months, NaiveDate, TimeDelta};
use chrono_tz::Tz;
use serde_json::json;

use super::calls::MATCHES;
use super::doubt::raise;
use super::record::Record;
use super::value::{Origin, number, text, to_cel, to_json, whole, wrong_type};
use super::{operators as own_operators, patterns};
use crate::Phrase;
use crate::bundle::{Description, named_in};

type Outcome = Result<Box<dyn Val>, ExecutionError>;
type Builtin = fn(&[&dyn Val]) -> Outcome;

/// Each with how many arguments it takes.
pub(super) const BUILTINS: [(&str, RangeInclusive<usize>, Builtin); 10] = [
    (MATCHES, 2..=2, matches),
    ("bareId", 1..=1, |args| Ok(Box::new(CelString::from(crate::bare_id(text(exactly::<1>(args)?[0])?))))),
    ("known", 1..=1, |_| Ok(Box::new(CelBool::from(true)))),
    ("say", 1..=2, |args| Ok(to_cel(&json!(phrase(args)?), Origin { kind: "phrase", named_by: "code" }))),
    ("doubt", 1..=2, |args| Err(raise(&phrase(args)?))),
    ("dayIn", 2..=2, day_in),
    ("noonOn", 2..=2, noon_on),
    ("addMonths", 2..=2, add_months),
    ("daysBetween", 2..=2, days_between),
    ("minutes", 1..=1, minutes),
];

type Yielding = fn(&[&dyn Val], &Description) -> Outcome;

/// The functions that give way to a helper of the same name.
pub(super) const YIELDING: [(&str, RangeInclusive<usize>, Yielding); 11] = [
    ("matches", 2..=2, |args, _| matches(args)),
    ("bareTag", 1..=1, |args, _| {
        Ok(Box::new(CelString::from(crate::bare_tag(text(exactly::<1>(args)?[0])?))))
    }),
    ("idNumber", 1..=1, |args, _| {
        Ok(Box::new(CelString::from(
            crate::ids::id_number(text(exactly::<1>(args)?[0])?).unwrap_or_default(),
        )))
    }),
    ("latest", 1..=1, |args, _| latest(exactly::<1>(args)?[0])),
    ("hasField", 2..=2, |args, _| has_field(exactly(args)?)),
    ("workThatIs", 1..=1, |args, description| {
        let [name] = exactly(args)?;
        let lists = json!(description.vocabulary.work);
        described(
            lists.get(text(name)?).ok_or_else(|| wrong_type(name, "a list of [work] in vocabulary.toml"))?,
        )
    }),
    ("withIncluded", 1..=1, |args, description| {
        let [work] = exactly(args)?;
        let kinds: Vec<_> =
            serde_json::from_value(to_json(work)?).map_err(|_| wrong_type(work, "kinds of work"))?;
        described(&json!(description.vocabulary.work.with_included(&kinds)))
    }),
    ("requiredFields", 0..=0, |args, description| {
        let [] = exactly(args)?;
        described(&description.required_of_permit().collect())
    }),
    ("gases", 1..=1, |args, description| {
        let rule = text(exactly::<1>(args)?[0])?;
        described(
            &description
                .gases()
                .filter(|(_, it)| it.rule == rule)
                .map(|(gas, _)| gas.name.as_str())
                .collect(),
        )
    }),
    ("limitsOf", 1..=1, |args, description| {
        let [name] = exactly(args)?;
        let wanted = text(name)?;
        let (gas, limits) = description
            .gases()
            .find(|(gas, _)| gas.name == wanted)
            .ok_or_else(|| wrong_type(name, "a gas"))?;
        let mut limits = json!(limits);
        limits["unit"] = json!(gas.unit.as_deref().unwrap_or_default());
        described(&limits)
    }),
    ("conceptsIn", 2..=2, |args, description| {
        let [words, kind] = exactly(args)?;
        Ok(to_cel(
            &json!(named_in(&description.concepts, text(kind)?, text(words)?)),
            Origin { kind: "concept", named_by: "id" },
        ))
    }),
];

pub(super) static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    // Optional syntax is off, because `?.` would treat a record's unreadable field as absent.
    let mut env = Env::stdlib().with_optional_support(false);
    let declared = [
        env.add_extension(extensions::lists),
        env.add_extension(extensions::strings),
        env.add_extension(own_operators::declare),
        env.add_macro(wrapping("maybe", &[operators::NOT_STRICTLY_FALSE])),
        env.add_macro(wrapping(
            "surely",
            &[operators::LOGICAL_NOT, operators::NOT_STRICTLY_FALSE, operators::LOGICAL_NOT],
        )),
    ];
    debug_assert!(declared.iter().all(Result::is_ok));
    Arc::new(env)
});

/// A macro that applies these operators to its argument. A function would not do: CEL does not call one whose
/// argument is a doubt.
fn wrapping(name: &str, operators: &'static [&str]) -> Macro {
    Macro::global(name, 1, move |helper, _, args| {
        let wrap = |inner: IdedExpr, operator: &&str| {
            helper.next_expr(Expr::Call(CallExpr {
                func_name: (*operator).to_owned(),
                target: None,
                args: vec![inner],
            }))
        };
        Ok(args.pop().map(|argument| operators.iter().fold(argument, wrap)))
    })
}

fn described(value: &serde_json::Value) -> Outcome {
    Ok(to_cel(value, Origin { kind: "description", named_by: "rule" }))
}

/// `has`, for a field whose name is worked out. One that could not be read is a doubt.
fn has_field([record, name]: [&dyn Val; 2]) -> Outcome {
    let fields = record.as_container().filter(|_| record.get_type().kind() == Kind::Map);
    Ok(Box::new(CelBool::from(fields.ok_or_else(|| wrong_type(record, "a record"))?.contains(name)?)))
}

fn matches(args: &[&dyn Val]) -> Outcome {
    let [subject, pattern] = exactly(args)?;
    Ok(Box::new(CelBool::from(patterns::matches(text(subject)?, text(pattern)?)?)))
}

fn phrase(args: &[&dyn Val]) -> Result<Phrase, ExecutionError> {
    let (code, with) = match args {
        [code] => (code, json!({})),
        [code, with] => (code, to_json(*with)?),
        _ => return Err(ExecutionError::invalid_argument_count(2, args.len())),
    };
    let args = serde_json::from_value(with).map_err(|error| ExecutionError::function_error("say", error))?;
    Ok(Phrase { code: text(*code)?.to_owned(), args })
}

fn exactly<'a, const N: usize>(args: &[&'a dyn Val]) -> Result<[&'a dyn Val; N], ExecutionError> {
    args.try_into().map_err(|_| ExecutionError::invalid_argument_count(N, args.len()))
}

fn day(value: &dyn Val) -> Result<NaiveDate, ExecutionError> {
    text(value)?.parse().map_err(|_| wrong_type(value, "a day"))
}

/// Days are compared as text, which orders them only while years have four digits.
fn from_day(day: Option<NaiveDate>) -> Outcome {
    let text = day.map(|day| day.to_string()).filter(|text| text.len() == "2026-01-01".len());
    Ok(Box::new(CelString::from(text.ok_or_else(|| ExecutionError::function_error("day", "out of range"))?)))
}

fn day_in(args: &[&dyn Val]) -> Outcome {
    let [instant, zone] = exactly(args)?;
    let instant = instant.downcast_ref::<CelTimestamp>().ok_or_else(|| wrong_type(instant, "a timestamp"))?;
    let zone: Tz = text(zone)?.parse().map_err(|_| wrong_type(zone, "a time zone"))?;
    from_day(Some(instant.inner().with_timezone(&zone).date_naive()))
}

fn noon_on(args: &[&dyn Val]) -> Outcome {
    let [date, zone] = exactly(args)?;
    let zone: Tz = text(zone)?.parse().map_err(|_| wrong_type(zone, "a time zone"))?;
    let noon = day(date)?.and_hms_opt(12, 0, 0).and_then(|noon| noon.and_local_timezone(zone).earliest());
    Ok(Box::new(CelTimestamp::from(noon.ok_or_else(|| wrong_type(date, "a day"))?.fixed_offset())))
}

/// The same day that many months later, or that month's last.
fn add_months(args: &[&dyn Val]) -> Outcome {
    let [start, months] = exactly(args)?;
    let count = number(months).and_then(|count| u32::try_from(whole(count)?).ok());
    from_day(
        day(start)?.checked_add_months(Months::new(count.ok_or_else(|| wrong_type(months, "whole months"))?)),
    )
}

fn days_between(args: &[&dyn Val]) -> Outcome {
    let [first, last] = exactly(args)?;
    Ok(Box::new(CelInt::from((day(last)? - day(first)?).num_days())))
}

fn minutes(args: &[&dyn Val]) -> Outcome {
    let [count] = exactly(args)?;
    let span = number(count).filter(|count| count.is_finite());
    let span = span.and_then(|count| TimeDelta::try_milliseconds((count * 60_000.0) as i64));
    // The library's own range for a duration. Adding a far longer one to a time would panic.
    let span = span.filter(|span| span.num_nanoseconds().is_some());
    Ok(Box::new(CelDuration::from(span.ok_or_else(|| wrong_type(count, "minutes"))?)))
}

/// From a list of `[key, timestamp]`, a table of each key's latest. Looking a key up costs no loop.
fn latest(pairs: &dyn Val) -> Outcome {
    let mut table = BTreeMap::new();
    for pair in pairs.downcast_ref::<CelList>().ok_or_else(|| wrong_type(pairs, "a list"))?.inner() {
        let unfit = || wrong_type(pair.as_ref(), "a key and a timestamp");
        let [key, at] = pair.downcast_ref::<CelList>().ok_or_else(unfit)?.inner() else {
            return Err(unfit());
        };
        let at = *at.downcast_ref::<CelTimestamp>().ok_or_else(unfit)?.inner();
        let kept = table.entry(text(key.as_ref())?.to_owned()).or_insert(at);
        *kept = at.max(*kept);
    }
    let field = |(key, at)| (key, Some(Box::new(CelTimestamp::from(at)) as Box<dyn Val>));
    Ok(Record::boxed("table", "?", table.into_iter().map(field).collect()))
}
