//! CEL with three truth values: an expression that needs something missing or unreadable ends in a
//! doubt, which names it.

mod builtins;
mod calls;
mod doubt;
mod fuel;
mod helpers;
mod names;
mod operators;
mod patterns;
mod record;
mod scope;
mod stack;
mod tree;
mod value;

use std::sync::{Arc, OnceLock};

use cel::common::ast::{Expr as Node, LiteralValue};
use cel::common::value::CowVal;
use cel::{Context, ExecutionError, IdedExpr};
pub(crate) use helpers::{Helpers, Library};
pub(crate) use names::{Names, Path};
pub(crate) use scope::{Item, Scope};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
pub(crate) use value::Origin;
pub use value::whole;

/// An expression in a bundle file. One that does not parse is kept, so that loading can report every
/// problem and not only the first.
#[derive(Clone, Debug)]
pub struct Expr {
    /// Where the expression starts in its file, in bytes.
    pub(crate) offset: usize,
    parsed: Result<Arc<Parsed>, String>,
    /// The first call, in it or its helpers, that can never work. Worked out when it is first evaluated.
    bad_call: OnceLock<Option<String>>,
}

#[derive(Debug)]
struct Parsed {
    written: IdedExpr,
    /// The tree that is evaluated, and its depth, not counting the helpers that it calls.
    runnable: OnceLock<(IdedExpr, usize)>,
}

impl Expr {
    fn written(&self) -> Option<&IdedExpr> {
        self.parsed.as_ref().ok().map(|parsed| &parsed.written)
    }

    pub(crate) fn is_null(&self) -> bool {
        self.written().is_some_and(|tree| matches!(tree.expr, Node::Literal(LiteralValue::Null)))
    }

    /// `a/b/c`, if the expression is just `a.b.c`.
    pub(crate) fn as_pointer(&self) -> Option<String> {
        fn pointer(node: &IdedExpr) -> Option<String> {
            match &node.expr {
                Node::Ident(name) => Some(name.clone()),
                Node::Select(select) if !select.test => {
                    Some(format!("{}/{}", pointer(&select.operand)?, select.field))
                }
                _ => None,
            }
        }
        pointer(self.written()?)
    }

    fn resolve<'e, 'v>(&'e self, context: &'e Context<'_, 'v>) -> Result<CowVal<'e, 'v>, ExecutionError> {
        let parsed = self.parsed.as_ref().map_err(|error| ExecutionError::function_error("parse", error))?;
        let (tree, levels) = parsed.runnable.get_or_init(|| {
            let mut tree = parsed.written.clone();
            fuel::meter(&mut tree, "");
            operators::adopt(&mut tree);
            let levels = tree::levels(&mut tree);
            (tree, levels)
        });
        stack::with_room(*levels, || cel::Value::resolve_val(tree, context))
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Spanned::<String>::deserialize(deserializer)?;
        let parsed =
            parse(text.get_ref()).map(|written| Arc::new(Parsed { written, runnable: OnceLock::new() }));
        Ok(Self { offset: text.span().start, parsed, bad_call: OnceLock::new() })
    }
}

fn parse(text: &str) -> Result<IdedExpr, String> {
    const LONGEST_BYTES: usize = 2000;
    const DEEPEST_BRACKETS: u16 = 24;
    if text.len() > LONGEST_BYTES {
        return Err(format!("an expression has at most {LONGEST_BYTES} bytes: split it into helpers"));
    }
    let parsed = builtins::ENV
        .parser()
        .enable_ident_escape_syntax(true)
        .max_recursion_depth(DEEPEST_BRACKETS)
        .parse(text);
    parsed.map_err(|problems| match problems.errors.first().map_or("", |first| &first.msg) {
        words if words.contains("Recursion limit") => {
            format!("this expression nests more than {DEEPEST_BRACKETS} deep")
        }
        words => words.to_owned(),
    })
}
