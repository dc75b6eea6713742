//! CEL's own functions and methods, and how many arguments each takes. The library finds out only when a call is
//! made, and `surely` would hide what it found.

use std::ops::RangeInclusive;

use cel::common::ast::{CallExpr, Expr as Node, LiteralValue};

use super::patterns;

/// The method `matches`, under a name that no helper can have.
pub(super) const MATCHES: &str = "@matches";

/// What the library turns `sortBy` into.
pub(super) const SORT_BY: &str = "@sortByAssociatedKeys";

/// Each takes one argument.
pub(super) const FUNCTIONS: [&str; 11] =
    ["bool", "bytes", "double", "duration", "dyn", "int", "size", "string", "timestamp", "type", "uint"];

pub(super) const TYPES: [&str; 10] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

type Methods = (&'static [&'static str], RangeInclusive<usize>);

const METHODS: [Methods; 3] = [
    (&["distinct", "lowerAscii", "reverse", "size", "sort", "trim", "upperAscii"], 0..=0),
    (&["join"], 0..=1),
    (&["contains", "endsWith", "format", "matches", "startsWith", SORT_BY], 1..=1),
];

/// Those that take a position or a count, and those that give a part of a time.
const PLAIN_METHODS: [Methods; 7] = [
    (&["flatten"], 0..=1),
    (&["charAt"], 1..=1),
    (&["indexOf", "lastIndexOf", "split", "substring"], 1..=2),
    (&["slice"], 2..=2),
    (&["replace"], 2..=3),
    (&["getFullYear", "getMonth", "getDate", "getDayOfMonth", "getDayOfWeek", "getDayOfYear"], 0..=1),
    (&["getHours", "getMinutes", "getSeconds", "getMilliseconds"], 0..=1),
];

fn arguments_among(methods: &[Methods], name: &str) -> Option<RangeInclusive<usize>> {
    methods.iter().find(|(names, _)| names.contains(&name)).map(|(_, arguments)| arguments.clone())
}

/// None if there is no such method.
pub(super) fn arguments_of_method(name: &str) -> Option<RangeInclusive<usize>> {
    arguments_among(&METHODS, name).or_else(|| arguments_among(&PLAIN_METHODS, name))
}

/// Whether the call needs its whole numbers as integers, and its times in UTC.
pub(super) fn has_plain_arguments(call: &CallExpr) -> bool {
    match call.target {
        Some(_) => arguments_among(&PLAIN_METHODS, &call.func_name).is_some(),
        None => call.func_name == "timestamp",
    }
}

pub(super) fn counted(arguments: usize) -> String {
    if arguments == 1 { "1 argument".to_owned() } else { format!("{arguments} arguments") }
}

pub(super) fn wrong_count(name: &str, takes: &RangeInclusive<usize>, given: usize) -> Option<String> {
    let fewest = if takes.start() == takes.end() { String::new() } else { format!("{} or ", takes.start()) };
    let wanted = fewest + &counted(*takes.end());
    (!takes.contains(&given)).then(|| format!("`{name}` takes {wanted}, not {given}"))
}

/// What is wrong with a pattern or a time zone that is written out in the call.
pub(super) fn bad_literal(call: &CallExpr) -> Option<String> {
    let Node::Literal(LiteralValue::String(text)) = &call.args.last()?.expr else { return None };
    let (name, text) = (call.func_name.as_str(), text.inner());
    let takes_offset = name.starts_with("get");
    if name == "matches" {
        patterns::compiled(text).err()
    } else if (takes_offset && !text.is_empty() && !text.contains(':')) || ["dayIn", "noonOn"].contains(&name)
    {
        text.parse::<chrono_tz::Tz>().err().map(|_| format!("there is no time zone `{text}`"))
    } else {
        None
    }
}
