//! A map whose unreadable fields are errors. In a plain map they would be null, and `null != 'CRITICAL'` is true;
//! left out, `has()` would call them absent.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use cel::ExecutionError;
use cel::common::traits::{Container, Indexer, Sizer};
use cel::common::types::{CelInt, CelList, CelString, MAP_TYPE, Type};
use cel::common::value::{CowVal, StaticVal, Val};

use super::doubt::raise;
use crate::Phrase;

/// None for a field that cannot be read.
type Fields = BTreeMap<String, Option<Box<dyn Val>>>;

#[derive(Clone, Debug)]
pub(super) struct Record(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    kind: String,
    name: String,
    fields: Fields,
}

/// Joins the parts of a missing field's description, which CEL carries as one string.
pub(super) const PART: char = '\u{1f}';

impl Record {
    pub(super) fn boxed(kind: &str, name: &str, fields: Fields) -> Box<dyn Val> {
        Box::new(Self(Arc::new(Contents { kind: kind.to_owned(), name: name.to_owned(), fields })))
    }

    pub(super) fn fields(&self) -> &Fields {
        &self.0.fields
    }

    pub(super) fn names<'v>(&self) -> CelList<'v> {
        let name = |name: &String| Box::new(CelString::from(name.clone())) as Box<dyn Val>;
        CelList::from(self.0.fields.keys().map(name).collect::<Vec<_>>())
    }

    fn field(&self, key: &dyn Val) -> Result<&(dyn Val + 'static), ExecutionError> {
        let Contents { kind, name, fields } = &*self.0;
        let unfit = || ExecutionError::function_error("[]", "a field's name is text");
        let key = key.downcast_ref::<CelString>().ok_or_else(unfit)?.inner();
        match fields.get(key) {
            Some(Some(value)) => Ok(value.as_ref()),
            Some(None) => Err(raise(&about_field("doubt.unreadable", key, kind, name))),
            None => Err(ExecutionError::NoSuchKey(Arc::new(format!("{key}{PART}{kind}{PART}{name}")))),
        }
    }
}

pub(super) fn about_field(code: &str, field: &str, kind: &str, record: &str) -> Phrase {
    Phrase::new(code).with("field", field).with("kind", kind).with("record", record)
}

impl Val for Record {
    fn get_type(&self) -> &Type {
        &MAP_TYPE
    }

    fn cel_type() -> &'static Type {
        &MAP_TYPE
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(self)
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)> {
        Some(self)
    }

    fn into_indexer<'v>(self: Box<Self>) -> Option<Box<dyn Indexer + 'v>> {
        Some(self)
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(self)
    }

    fn equals(&self, other: &dyn Val) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.0.fields == other.0.fields)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl StaticVal for Record {}

impl Container for Record {
    fn contains(&self, key: &dyn Val) -> Result<bool, ExecutionError> {
        match self.field(key) {
            Err(ExecutionError::NoSuchKey(_)) => Ok(false),
            found => found.map(|_| true),
        }
    }
}

impl Sizer for Record {
    fn size(&self) -> CelInt {
        CelInt::from(self.0.fields.len() as i64)
    }
}

impl Indexer for Record {
    fn get<'b, 'v>(&'b self, key: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError> {
        self.field(key).map(CowVal::Borrowed)
    }

    fn steal<'v>(self: Box<Self>, key: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError> {
        self.field(key).map(|value| value.clone_as_boxed())
    }
}
