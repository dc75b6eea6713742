//! Bounds what expressions may cost. Fuel measures the size of what they loop over and build, never time, so
//! the same evidence always runs out at the same point.

use std::cell::Cell;

use cel::common::ast::{Expr as Node, operators};
use cel::common::types::{CelBytes, CelList, CelMap, CelString};
use cel::common::value::Val;
use cel::{ExecutionError, IdedExpr};

use super::tree::{parts_mut, wrap};

/// The fuel for all the expressions of one step of one agent.
pub(super) const FULL_TANK: u64 = 1_000_000;
/// More fuel for each record that was read, so that work which grows in step with the records never runs out.
pub(super) const PER_RECORD: u64 = 2_000;

/// The function that spends fuel. No bundle can call it, since `@` cannot be written in a name.
pub(super) const SPEND: &str = "@spend";
const BYTES_PER_UNIT: usize = 16;
/// Texts have their own limit, because one `replace` can square a text's length.
const LONGEST_TEXT_BYTES: usize = 16 << 10;

thread_local! {
    /// The fuel left. It is thread-local because CEL's functions are shared between threads and get no state
    /// for each evaluation.
    static LEFT: Cell<u64> = const { Cell::new(0) };
}

/// Runs `work` with this much fuel, and returns its result and the fuel left.
pub(super) fn burning<T>(fuel: u64, work: impl FnOnce() -> T) -> (T, u64) {
    LEFT.set(fuel);
    (work(), LEFT.get())
}

pub(super) fn spend(value: &dyn Val) -> Result<(), ExecutionError> {
    spend_units(if LEFT.get() == 0 { 0 } else { weight(value) })
}

pub(super) fn spend_units(units: u64) -> Result<(), ExecutionError> {
    let left = LEFT.get().saturating_sub(units);
    LEFT.set(left);
    if left == 0 { Err(ExecutionError::function_error(SPEND, "it costs too much")) } else { Ok(()) }
}

fn weight(value: &dyn Val) -> u64 {
    let sum = |parts: &mut dyn Iterator<Item = u64>| parts.fold(1, u64::saturating_add);
    let length = value.downcast_ref::<CelString>().map(|text| text.inner().len());
    if let Some(length) = length.or_else(|| value.downcast_ref::<CelBytes>().map(|bytes| bytes.inner().len()))
    {
        if length > LONGEST_TEXT_BYTES { u64::MAX } else { 1 + (length / BYTES_PER_UNIT) as u64 }
    } else if let Some(list) = value.downcast_ref::<CelList>() {
        sum(&mut list.inner().iter().map(|item| weight(item.as_ref())))
    } else if let Some(map) = value.downcast_ref::<CelMap>() {
        sum(&mut map.inner().values().map(|item| weight(item.as_ref())))
    } else {
        1
    }
}

/// Rewrites an expression to spend fuel on each list that it loops over, and on what `+` and each method
/// build. `total` is the name of the nearest loop's accumulator, and adding to that is not charged.
pub(super) fn meter(node: &mut IdedExpr, total: &str) {
    let builds = match &mut node.expr {
        Node::Comprehension(each) => {
            let each = &mut **each;
            [&mut each.iter_range, &mut each.accu_init].into_iter().for_each(|part| meter(part, total));
            [&mut each.loop_step, &mut each.result].into_iter().for_each(|part| meter(part, &each.accu_var));
            return wrap(&mut each.iter_range, SPEND);
        }
        Node::Call(call) => {
            let gathers = matches!(call.args.first().map(|first| &first.expr), Some(Node::Ident(name)) if name == total);
            call.target.is_some() || (call.func_name == operators::ADD && !gathers)
        }
        _ => false,
    };
    parts_mut(node).into_iter().for_each(|part| meter(part, total));
    if builds {
        wrap(node, SPEND);
    }
}
