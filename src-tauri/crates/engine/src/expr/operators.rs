//! The operators that Aval works out itself, so that no verdict turns on how a source happened to write a value:
//! 21 or 21.0, a time in one zone or another, a record or a map.

use cel::common::ast::{CallExpr, EntryExpr, Expr as Node, IdedExpr, LiteralValue, operators};
use cel::common::functions::Function;
use cel::common::types::{CelBool, CelDouble, CelInt, CelList, CelMap, CelTimestamp, DYN_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError};

use super::calls::{MATCHES, SORT_BY, has_plain_arguments};
use super::fuel::spend;
use super::record::Record;
use super::tree::{parts_mut, wrap};
use super::value::{number, whole};

type Outcome<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

// No bundle can call these by name, since `@` cannot be written in one.
const PLAIN: &str = "@plain";
const ALIKE: &str = "@alike";
const KEYS: &str = "@keys";

const OWN: [(&str, Function); 8] = [
    (operators::ADD, |args| arithmetic(args, |a, b| Some(a + b), |a, b| Some(a.as_adder()?.add(b)))),
    (operators::SUBSTRACT, |args| {
        arithmetic(args, |a, b| Some(a - b), |a, b| Some(a.as_subtractor()?.sub(b)))
    }),
    (operators::MULTIPLY, |args| {
        arithmetic(args, |a, b| Some(a * b), |a, b| Some(a.as_multiplier()?.mul(b)))
    }),
    // Infinity would pass any lower limit.
    (operators::DIVIDE, |args| {
        arithmetic(args, |a, b| (b != 0.0).then(|| a / b), |a, b| Some(a.as_divider()?.div(b)))
    }),
    (operators::MODULO, |args| {
        arithmetic(args, |a, b| (b != 0.0).then(|| a % b), |a, b| Some(a.as_modder()?.modulo(b)))
    }),
    (operators::EQUALS, |args| truth(same(args[0].as_ref(), args[1].as_ref()))),
    (operators::NOT_EQUALS, |args| truth(same(args[0].as_ref(), args[1].as_ref()).map(|same| !same))),
    (operators::IN, |args| truth(is_in(args[0].as_ref(), args[1].as_ref()))),
];

pub(super) fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    for (operator, function) in OWN {
        env.add_overload(&format!("@{operator}"), operator, vec![DYN_TYPE, DYN_TYPE], function)?;
    }
    env.add_overload(PLAIN, PLAIN, vec![DYN_TYPE], plain)?;
    env.add_overload(ALIKE, ALIKE, vec![DYN_TYPE], alike)?;
    env.add_overload(KEYS, KEYS, vec![DYN_TYPE], keys)
}

/// Rewrites an expression to use these operators, wherever they could differ from the library's.
pub(super) fn adopt(node: &mut IdedExpr) {
    parts_mut(node).into_iter().for_each(adopt);
    match &mut node.expr {
        Node::Comprehension(each) => wrap(&mut each.iter_range, KEYS),
        Node::Map(map) => {
            for entry in &mut map.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    make_plain(&mut entry.key);
                }
            }
        }
        Node::Call(call) if call.func_name == "matches" && call.target.is_some() => {
            call.args.splice(..0, call.target.take().map(|text| *text));
            MATCHES.clone_into(&mut call.func_name);
        }
        Node::Call(call) if ["sort", SORT_BY].contains(&call.func_name.as_str()) && call.target.is_some() => {
            call.args
                .first_mut()
                .or(call.target.as_deref_mut())
                .into_iter()
                .for_each(|keys| wrap(keys, ALIKE));
        }
        Node::Call(call) if has_plain_arguments(call) => {
            call.target.as_deref_mut().into_iter().chain(&mut call.args).for_each(make_plain);
        }
        Node::Call(call) if could_differ(call) => call.func_name.insert(0, '@'),
        _ => {}
    }
}

fn could_differ(call: &CallExpr) -> bool {
    let is_literal = |operand: &IdedExpr| matches!(operand.expr, Node::Literal(_));
    let is_no_number =
        |operand: &IdedExpr| matches!(operand.expr, Node::List(_) | Node::Literal(LiteralValue::String(_)));
    match call.func_name.as_str() {
        operators::EQUALS | operators::NOT_EQUALS | operators::IN => !call.args.iter().any(is_literal),
        name => OWN.iter().any(|(own, _)| *own == name) && !call.args.iter().any(is_no_number),
    }
}

fn make_plain(node: &mut IdedExpr) {
    if !matches!(node.expr, Node::Literal(_)) {
        wrap(node, PLAIN);
    }
}

/// A whole decimal as an integer, and a time in UTC.
fn plain<'b, 'v>(mut args: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let value = args.remove(0);
    if let Some(instant) = value.downcast_ref::<CelTimestamp>() {
        return Ok(CowVal::owned(CelTimestamp::from(instant.inner().to_utc().fixed_offset())));
    }
    let integer = value.downcast_ref::<CelDouble>().and_then(|decimal| whole(*decimal.inner()));
    Ok(integer.map_or(value, |integer| CowVal::owned(CelInt::from(integer))))
}

/// Numbers of which any is a decimal, all as decimals, since the library sorts only values of one type.
fn alike<'b, 'v>(mut args: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let list = args.remove(0);
    let items = list.downcast_ref::<CelList>().map_or(&[][..], |list| list.inner());
    let decimal = |item: &dyn Val| Some(Box::new(CelDouble::from(number(item)?)) as Box<dyn Val>);
    let has_decimal = items.iter().any(|item| item.downcast_ref::<CelDouble>().is_some());
    let decimals =
        has_decimal.then(|| items.iter().map(|item| decimal(item.as_ref())).collect::<Option<Vec<_>>>());
    Ok(decimals.flatten().map_or(list, |decimals| CowVal::owned(CelList::from(decimals))))
}

/// What a loop goes over. A map's keys are sorted, or a replay would meet them in another order.
fn keys<'b, 'v>(mut args: Vec<CowVal<'b, 'v>>) -> Outcome<'b, 'v> {
    let range = args.remove(0);
    if let Some(map) = range.downcast_ref::<CelMap>() {
        let mut keys: Vec<_> = map.inner().keys().collect();
        keys.sort();
        let keys: Vec<_> = keys.into_iter().map(|key| key.inner().clone_as_boxed()).collect();
        Ok(CowVal::owned(CelList::from(keys)))
    } else if let Some(names) = range.downcast_ref::<Record>().map(Record::names) {
        spend(&names).map(|()| CowVal::owned(names))
    } else {
        Ok(range)
    }
}

/// Beside a decimal, an integer counts as one. Any other operands are left to the library.
fn arithmetic<'b, 'v>(
    args: Vec<CowVal<'b, 'v>>,
    on_decimals: fn(f64, f64) -> Option<f64>,
    on_others: impl for<'o> Fn(&'o (dyn Val + 'v), &'o (dyn Val + 'v)) -> Option<Outcome<'o, 'v>>,
) -> Outcome<'b, 'v> {
    let (left, right) = (args[0].as_ref(), args[1].as_ref());
    let has_decimal = [left, right].iter().any(|operand| operand.downcast_ref::<CelDouble>().is_some());
    if let (true, Some(left), Some(right)) = (has_decimal, number(left), number(right)) {
        let result = on_decimals(left, right).map(|result| CowVal::owned(CelDouble::from(result)));
        return result.ok_or_else(|| ExecutionError::function_error("/", "division by zero"));
    }
    let result = on_others(left, right).unwrap_or_else(|| Err(unfit("arithmetic", left, right)))?;
    Ok(CowVal::Owned(result.into_owned()))
}

fn unfit(operator: &str, left: &dyn Val, right: &dyn Val) -> ExecutionError {
    let types = [left.get_type().name(), right.get_type().name()];
    ExecutionError::no_such_overload(operator, types.map(str::to_owned).into())
}

fn truth<'b, 'v>(outcome: Result<bool, ExecutionError>) -> Outcome<'b, 'v> {
    outcome.map(|truth| CowVal::Borrowed(if truth { &CelBool::TRUE } else { &CelBool::FALSE }))
}

/// A record equals a map with the same fields. If only an unreadable field could tell them apart, that is a doubt.
fn same(one: &dyn Val, other: &dyn Val) -> Result<bool, ExecutionError> {
    if let (Some(one), Some(other)) = (one.downcast_ref::<CelList>(), other.downcast_ref::<CelList>()) {
        let pairs = one.inner().iter().zip(other.inner()).map(|(one, other)| same(&**one, &**other));
        return if one.inner().len() == other.inner().len() { settled(pairs, false) } else { Ok(false) };
    }
    match (one.downcast_ref::<CelMap>(), other.downcast_ref::<CelMap>()) {
        (Some(map), _) => has_entries_of(other, map),
        (_, Some(map)) => has_entries_of(one, map),
        _ => Ok(one.equals(other)),
    }
}

fn has_entries_of(value: &dyn Val, map: &CelMap<'_>) -> Result<bool, ExecutionError> {
    let fits = value.get_type() == map.get_type()
        && value.as_sizer().is_some_and(|it| *it.size().inner() == map.inner().len() as i64);
    let Some(entries) = value.as_indexer().filter(|_| fits) else { return Ok(false) };
    let mut wanted: Vec<_> = map.inner().iter().collect();
    wanted.sort_by_key(|(key, _)| *key);
    let outcomes = wanted.into_iter().map(|(key, wanted)| match entries.get(key.inner()) {
        Err(ExecutionError::NoSuchKey(_)) => Ok(false),
        found => same(found?.as_ref(), wanted.as_ref()),
    });
    settled(outcomes, false)
}

fn is_in(item: &dyn Val, collection: &dyn Val) -> Result<bool, ExecutionError> {
    match collection.downcast_ref::<CelList>().filter(|_| item.as_indexer().is_some()) {
        Some(list) => settled(list.inner().iter().map(|other| same(item, other.as_ref())), true),
        None => collection.as_container().ok_or_else(|| unfit("in", item, collection))?.contains(item),
    }
}

/// `decisive` if any outcome is, and otherwise the first doubt, if there is one.
fn settled(
    outcomes: impl Iterator<Item = Result<bool, ExecutionError>>,
    decisive: bool,
) -> Result<bool, ExecutionError> {
    let mut so_far = Ok(!decisive);
    for outcome in outcomes {
        if outcome == Ok(decisive) {
            return outcome;
        }
        so_far = so_far.and(outcome);
    }
    so_far
}
