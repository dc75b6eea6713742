//! CEL's evaluator recurses in large frames, and a thread that runs out of stack aborts the process. So each
//! expression is given what it could need, whichever thread it is on and however deep its caller is.

use cel::IdedExpr;
use cel::common::ast::{EntryExpr, Expr as Node};

/// The evaluator's frame is about 50 kB.
const BYTES_PER_LEVEL: usize = 64 << 10;
/// Stack for the functions that an expression calls. A helper reserves its own.
const SPARE_BYTES: usize = 256 << 10;

pub(super) fn levels(node: &IdedExpr) -> usize {
    let parts: Vec<&IdedExpr> = match &node.expr {
        Node::Select(select) => vec![&select.operand],
        Node::List(list) => list.elements.iter().collect(),
        Node::Map(map) => map
            .entries
            .iter()
            .flat_map(|entry| match &entry.expr {
                EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                EntryExpr::StructField(field) => vec![&field.value],
            })
            .collect(),
        Node::Comprehension(each) => {
            vec![&each.iter_range, &each.accu_init, &each.loop_cond, &each.loop_step, &each.result]
        }
        Node::Call(call) => call.target.as_deref().into_iter().chain(&call.args).collect(),
        _ => Vec::new(),
    };
    1 + parts.into_iter().map(levels).max().unwrap_or(0)
}

pub(super) fn with_room<T>(levels: usize, evaluate: impl FnOnce() -> T) -> T {
    let needed = levels * BYTES_PER_LEVEL + SPARE_BYTES;
    stacker::maybe_grow(needed, 2 * needed, evaluate)
}
