//! Walking and rewriting a parsed expression.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, EntryExpr, Expr as Node};

pub(super) fn parts_mut(node: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    match &mut node.expr {
        Node::Select(select) => vec![&mut select.operand],
        Node::List(list) => list.elements.iter_mut().collect(),
        Node::Map(map) => map
            .entries
            .iter_mut()
            .flat_map(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => vec![&mut entry.key, &mut entry.value],
                EntryExpr::StructField(field) => vec![&mut field.value],
            })
            .collect(),
        Node::Comprehension(each) => {
            let each = &mut **each;
            vec![
                &mut each.iter_range,
                &mut each.accu_init,
                &mut each.loop_cond,
                &mut each.loop_step,
                &mut each.result,
            ]
        }
        Node::Call(call) => call.target.as_deref_mut().into_iter().chain(&mut call.args).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn levels(node: &mut IdedExpr) -> usize {
    1 + parts_mut(node).into_iter().map(levels).max().unwrap_or(0)
}

/// Makes the node the argument of that function.
pub(super) fn wrap(node: &mut IdedExpr, function: &str) {
    let inner = IdedExpr { id: node.id, expr: std::mem::take(&mut node.expr) };
    node.expr = Node::Call(CallExpr { func_name: function.to_owned(), target: None, args: vec![inner] });
}
