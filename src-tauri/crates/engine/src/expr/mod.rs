//! CEL with three truth values: an expression that needs something missing or unreadable ends in a
//! doubt, which names it.

mod builtins;
mod helpers;
mod names;
mod scope;
mod value;

use std::sync::Arc;

use cel::IdedExpr;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

pub(crate) use helpers::{Helpers, Library};
pub(crate) use scope::{Item, Scope};
pub(crate) use value::Origin;

/// An expression in a bundle file. One that does not parse is kept, so that loading can report every
/// problem and not only the first.
#[derive(Clone, Debug)]
pub struct Expr {
    /// Where it starts in its file, in bytes.
    pub(crate) offset: usize,
    tree: Result<Arc<IdedExpr>, String>,
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Spanned::<String>::deserialize(deserializer)?;
        let tree =
            builtins::ENV.parser().parse(text.get_ref()).map(Arc::new).map_err(|problems| {
                problems.errors.first().map(|first| first.msg.clone()).unwrap_or_default()
            });
        Ok(Self { offset: text.span().start, tree })
    }
}
