//! CEL with three truth values: an expression that needs something missing or unreadable ends in a
//! doubt, which names it.

mod builtins;
mod doubt;
mod fuel;
mod helpers;
mod names;
mod scope;
mod stack;
mod value;

use std::sync::Arc;

use cel::IdedExpr;
pub(crate) use helpers::{Helpers, Library};
pub(crate) use names::{Names, Path};
pub(crate) use scope::{Item, Scope};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
pub(crate) use value::Origin;

/// An expression in a bundle file. One that does not parse is kept, so that loading can report every
/// problem and not only the first.
#[derive(Clone, Debug)]
pub struct Expr {
    /// Where the expression starts in its file, in bytes.
    pub(crate) offset: usize,
    tree: Result<Arc<IdedExpr>, String>,
    /// The depth of the expression's tree, not counting the helpers that it calls.
    levels: usize,
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Spanned::<String>::deserialize(deserializer)?;
        let tree = parse(text.get_ref()).map(Arc::new);
        Ok(Self { offset: text.span().start, levels: tree.as_deref().map_or(0, stack::levels), tree })
    }
}

fn parse(text: &str) -> Result<IdedExpr, String> {
    const LONGEST_BYTES: usize = 2000;
    const DEEPEST_BRACKETS: u16 = 24;
    if text.len() > LONGEST_BYTES {
        return Err(format!("an expression has at most {LONGEST_BYTES} bytes: split it into helpers"));
    }
    let parsed = builtins::ENV.parser().max_recursion_depth(DEEPEST_BRACKETS).parse(text);
    let mut tree =
        parsed.map_err(|problems| match problems.errors.first().map_or("", |first| &first.msg) {
            words if words.contains("Recursion limit") => {
                format!("this expression nests more than {DEEPEST_BRACKETS} deep")
            }
            words => words.to_owned(),
        })?;
    fuel::meter(&mut tree, "");
    Ok(tree)
}
