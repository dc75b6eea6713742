//! JSON in and out of CEL.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use cel::ExecutionError;
use cel::common::traits::Indexer;
use cel::common::types::{
    CelBool, CelDouble, CelInt, CelList, CelMap, CelNull, CelString, CelTimestamp, Type,
};
use cel::common::value::{CowVal, StaticVal, Val};
use serde_json::{Value, json};

use super::doubt::raise;
use crate::Phrase;

/// What kind of record a value holds, so that a doubt can say which one is at fault.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub kind: &'a str,
    pub named_by: &'a str,
}

pub(super) fn to_cel(value: &Value, origin: Origin<'_>) -> Box<dyn Val> {
    convert(value, origin, None)
}

fn convert(value: &Value, origin: Origin<'_>, within: Option<&str>) -> Box<dyn Val> {
    match value {
        Value::Null => Box::new(CelNull),
        Value::Bool(truth) => Box::new(CelBool::from(*truth)),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => Box::new(CelInt::from(whole)),
            None => Box::new(CelDouble::from(number.as_f64().unwrap_or(f64::NAN))),
        },
        Value::String(text) => Box::new(CelString::from(text.clone())),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| convert(item, origin, within)).collect();
            Box::new(CelList::from(items))
        }
        Value::Object(fields) => {
            let own_name = || [origin.named_by, "id"].into_iter().find_map(|f| fields.get(f)?.as_str());
            let name = within.or_else(own_name).unwrap_or("?");
            let fields = fields
                .iter()
                .map(|(key, value)| {
                    (key.clone(), (!value.is_null()).then(|| convert(value, origin, Some(name))))
                })
                .collect();
            Box::new(Record(Arc::new(Contents {
                kind: origin.kind.to_owned(),
                name: name.to_owned(),
                fields,
            })))
        }
    }
}

pub(super) fn to_json(value: &dyn Val) -> Result<Value, ExecutionError> {
    if let Some(text) = value.downcast_ref::<CelString>() {
        Ok(json!(text.inner()))
    } else if let Some(truth) = value.downcast_ref::<CelBool>() {
        Ok(json!(truth.inner()))
    } else if let Some(whole) = value.downcast_ref::<CelInt>() {
        Ok(json!(whole.inner()))
    } else if let Some(number) = value.downcast_ref::<CelDouble>() {
        Ok(json!(number.inner()))
    } else if let Some(instant) = value.downcast_ref::<CelTimestamp>() {
        Ok(json!(instant.inner().to_utc()))
    } else if let Some(list) = value.downcast_ref::<CelList>() {
        list.inner().iter().map(|item| to_json(item.as_ref())).collect()
    } else if let Some(map) = value.downcast_ref::<CelMap>() {
        // Sorted, because the map iterates in hash order and the engine must be deterministic.
        let sorted: Result<BTreeMap<_, _>, ExecutionError> = map
            .inner()
            .iter()
            .map(|(key, value)| Ok((text(key.inner())?.to_owned(), to_json(value.as_ref())?)))
            .collect();
        Ok(Value::Object(sorted?.into_iter().collect()))
    } else if let Some(record) = value.downcast_ref::<Record>() {
        let field = |value: Option<&dyn Val>| value.map_or(Ok(Value::Null), to_json);
        record.0.fields.iter().map(|(key, value)| Ok((key.clone(), field(value.as_deref())?))).collect()
    } else if value.downcast_ref::<CelNull>().is_some() {
        Ok(Value::Null)
    } else {
        Err(wrong_type(value, "data"))
    }
}

/// A copy that outlives the evaluation which produced it.
pub(super) fn detach(value: &dyn Val) -> Result<Box<dyn Val>, ExecutionError> {
    match value.downcast_ref::<Record>() {
        Some(record) => Ok(Box::new(record.clone())),
        None => Ok(to_cel(&to_json(value)?, Origin { kind: "item", named_by: "id" })),
    }
}

/// As `detach`, but the records in a list stay the same records, and so keep their names.
pub(super) fn detach_all(value: &dyn Val) -> Result<Box<dyn Val>, ExecutionError> {
    if let Some(list) = value.downcast_ref::<CelList>() {
        let items: Result<Vec<_>, _> = list.inner().iter().map(|item| detach_all(item.as_ref())).collect();
        Ok(Box::new(CelList::from(items?)))
    } else if let Some(instant) = value.downcast_ref::<CelTimestamp>() {
        Ok(Box::new(CelTimestamp::from(*instant.inner())))
    } else {
        detach(value)
    }
}

pub(super) fn record_of(fields: impl Iterator<Item = (String, Box<dyn Val>)>) -> Box<dyn Val> {
    let fields = fields.map(|(key, value)| (key, Some(value))).collect();
    Box::new(Record(Arc::new(Contents { kind: "table".to_owned(), name: "?".to_owned(), fields })))
}

pub(super) fn text<'b>(value: &'b (dyn Val + 'b)) -> Result<&'b str, ExecutionError> {
    value.downcast_ref::<CelString>().map(CelString::inner).ok_or_else(|| wrong_type(value, "text"))
}

pub(super) fn wrong_type(value: &dyn Val, want: &str) -> ExecutionError {
    ExecutionError::UnexpectedType { got: value.get_type().name().to_owned(), want: want.to_owned() }
}

/// A record whose unreadable fields are errors. In a plain map they would be null, and
/// `null != 'CRITICAL'` is true; left out, `has()` would call them absent.
#[derive(Clone, Debug)]
struct Record(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    kind: String,
    name: String,
    fields: BTreeMap<String, Option<Box<dyn Val>>>,
}

static RECORD: Type = Type::new_unspecified_type("record");

/// Joins the parts of a missing field's description, which CEL carries as one string.
pub(super) const PART: char = '\u{1f}';

impl Record {
    fn field(&self, key: &dyn Val) -> Result<&(dyn Val + 'static), ExecutionError> {
        let Contents { kind, name, fields } = &*self.0;
        let key = text(key)?;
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
        &RECORD
    }

    fn cel_type() -> &'static Type {
        &RECORD
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)> {
        Some(self)
    }

    fn into_indexer<'v>(self: Box<Self>) -> Option<Box<dyn Indexer + 'v>> {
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

impl Indexer for Record {
    fn get<'b, 'v>(&'b self, key: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError> {
        self.field(key).map(CowVal::Borrowed)
    }

    fn steal<'v>(self: Box<Self>, key: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError> {
        self.field(key).map(|value| value.clone_as_boxed())
    }
}
