//! JSON in and out of CEL.

use std::collections::BTreeMap;

use cel::ExecutionError;
use cel::common::types::{
    CelBool, CelDouble, CelDuration, CelInt, CelList, CelMap, CelNull, CelString, CelTimestamp, CelUInt,
};
use cel::common::value::Val;
use serde_json::{Value, json};

use super::record::Record;

/// Up to here, a decimal holds every whole number exactly.
const LARGEST_EXACT: u64 = 1 << 53;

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
        // JSON has one kind of number, so 21 must divide as 21.0 does. A long id stays an integer, to keep its digits.
        Value::Number(number) => match number.as_i64().filter(|whole| whole.unsigned_abs() > LARGEST_EXACT) {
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
            Record::boxed(origin.kind, name, fields)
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
    } else if let Some(number) = number(value).filter(|number| number.is_finite()) {
        Ok(whole(number).map_or(json!(number), |whole| json!(whole)))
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
        record.fields().iter().map(|(key, value)| Ok((key.clone(), field(value.as_deref())?))).collect()
    } else if value.downcast_ref::<CelNull>().is_some() {
        Ok(Value::Null)
    } else {
        Err(wrong_type(value, "data"))
    }
}

/// A copy that outlives the evaluation which produced it. Records stay the same records, and so keep their names.
pub(super) fn detach(value: &dyn Val) -> Result<Box<dyn Val>, ExecutionError> {
    if let Some(record) = value.downcast_ref::<Record>() {
        Ok(Box::new(record.clone()))
    } else if let Some(list) = value.downcast_ref::<CelList>() {
        let items: Result<Vec<_>, _> = list.inner().iter().map(|item| detach(item.as_ref())).collect();
        Ok(Box::new(CelList::from(items?)))
    } else if let Some(map) = value.downcast_ref::<CelMap>() {
        let fields: Result<BTreeMap<_, _>, ExecutionError> = map
            .inner()
            .iter()
            .map(|(key, value)| Ok((text(key.inner())?.to_owned(), Some(detach(value.as_ref())?))))
            .collect();
        let fields = fields?;
        let name = fields.get("id").and_then(|id| text(id.as_deref()?).ok()).unwrap_or("?").to_owned();
        Ok(Record::boxed("item", &name, fields))
    } else if let Some(integer) = value.downcast_ref::<CelInt>() {
        Ok(Box::new(*integer))
    } else if let Some(instant) = value.downcast_ref::<CelTimestamp>() {
        Ok(Box::new(instant.clone()))
    } else if let Some(span) = value.downcast_ref::<CelDuration>() {
        Ok(Box::new(*span))
    } else {
        Ok(to_cel(&to_json(value)?, Origin { kind: "item", named_by: "id" }))
    }
}

pub(super) fn number(value: &dyn Val) -> Option<f64> {
    (value.downcast_ref::<CelDouble>().map(|decimal| *decimal.inner()))
        .or_else(|| value.downcast_ref::<CelInt>().map(|integer| *integer.inner() as f64))
        .or_else(|| value.downcast_ref::<CelUInt>().map(|integer| *integer.inner() as f64))
}

/// The integer that a decimal such as 1.0 is.
pub fn whole(decimal: f64) -> Option<i64> {
    (decimal.fract() == 0.0 && decimal.abs() <= LARGEST_EXACT as f64).then_some(decimal as i64)
}

pub(super) fn text<'b>(value: &'b (dyn Val + 'b)) -> Result<&'b str, ExecutionError> {
    value.downcast_ref::<CelString>().map(CelString::inner).ok_or_else(|| wrong_type(value, "text"))
}

pub(super) fn wrong_type(value: &dyn Val, want: &str) -> ExecutionError {
    ExecutionError::UnexpectedType { got: value.get_type().name().to_owned(), want: want.to_owned() }
}
