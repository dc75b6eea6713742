//! The variables of one task, and which evidence its expressions have touched.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use cel::common::types::{CelList, CelTimestamp};
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::{Context, ExecutionError};
use chrono_tz::Tz;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::doubt::raised;
use super::fuel::{FULL_TANK, PER_RECORD, burning};
use super::record::{PART, about_field};
use super::value::{Origin, detach, to_cel, to_json, wrong_type};
use super::{Expr, Library};
use crate::bundle::{Moment, UNREAD};
use crate::{Answer, EvidenceId, Instant, Phrase, Reading};

pub(crate) struct Scope<'a> {
    library: &'a Library,
    variables: BTreeMap<String, Variable>,
    /// The library's values that have been named so far.
    values: BTreeMap<&'a str, OnceLock<Worked>>,
    fuel: AtomicU64,
}

/// A value, with the variables that it was worked out from.
struct Worked {
    value: Result<Item, Phrase>,
    from: Vec<String>,
}

struct Variable {
    value: Result<Item, Phrase>,
    evidence: Vec<EvidenceId>,
    touched: AtomicBool,
}

/// A value already in CEL's form.
#[derive(Clone)]
pub(crate) struct Item(Arc<dyn Val>);

impl Item {
    pub(crate) fn new(value: &Value, origin: Origin<'_>) -> Self {
        Self(to_cel(value, origin).into())
    }
}

impl<'a> Scope<'a> {
    /// The variables that every expression has.
    pub(crate) const GIVEN: [&'static str; 6] = ["subject", "input", "now", "timeZone", "settings", "moment"];

    pub(crate) fn new(
        library: &'a Library,
        settings: &Item,
        subject: &str,
        input: &Value,
        now: Instant,
        zone: Tz,
    ) -> Self {
        let mut scope = Self::bare(library);
        scope.set("subject", &json!(subject));
        scope.set("input", input);
        scope.set("moment", &json!(""));
        scope.set("timeZone", &json!(zone.name()));
        scope.set_item("now", Item(Arc::new(CelTimestamp::from(now.fixed_offset()))));
        scope.set_item("settings", settings.clone());
        scope
    }

    pub(crate) fn bare(library: &'a Library) -> Self {
        let names = library.helpers.0.iter().filter(|(_, helper)| helper.params.is_none());
        let values = names.map(|(name, _)| (name.as_str(), OnceLock::new())).collect();
        Self { library, variables: BTreeMap::new(), values, fuel: AtomicU64::new(FULL_TANK) }
    }

    pub(crate) fn at(mut self, moment: Option<Moment>) -> Self {
        moment.into_iter().for_each(|moment| self.set("moment", &json!(moment)));
        self
    }

    pub(crate) fn allow_for(&mut self, records: usize) {
        *self.fuel.get_mut() += records as u64 * PER_RECORD;
    }

    pub(crate) fn set(&mut self, name: &str, value: &Value) {
        self.set_item(name, Item::new(value, Origin { kind: name, named_by: "id" }));
    }

    pub(crate) fn set_item(&mut self, name: &str, item: Item) {
        self.insert(name, Ok(item), Vec::new());
    }

    pub(crate) fn set_doubt(&mut self, name: &str, doubt: Phrase) {
        self.insert(name, Err(doubt), Vec::new());
    }

    /// A record that its source does not have is `null`.
    pub(crate) fn set_reading(&mut self, name: &str, reading: &Reading, origin: Origin<'_>) {
        let value = match &reading.answer {
            Answer::Data(data) => Ok(Item::new(data, origin)),
            Answer::NotFound => Ok(Item::new(&Value::Null, origin)),
            Answer::Failed(failure) => Err(failure.doubt(&reading.capability, reading.source.as_deref())),
        };
        self.insert(name, value, vec![reading.id]);
    }

    /// Several searches as one list, which is in doubt if any of them is. It also rests on the evidence that `chose` them.
    pub(crate) fn set_joined(
        &mut self,
        name: &str,
        readings: &[&Reading],
        chose: Vec<EvidenceId>,
        origin: Origin<'_>,
    ) {
        let failed = readings
            .iter()
            .find_map(|it| Some(it.answer.failure()?.doubt(&it.capability, it.source.as_deref())));
        let records = readings.iter().filter_map(|it| it.answer.data()?.as_array()).flatten();
        let list = || Item(Arc::new(CelList::from(records.map(|it| to_cel(it, origin)).collect::<Vec<_>>())));
        self.insert(
            name,
            failed.map_or_else(|| Ok(list()), Err),
            readings.iter().map(|it| it.id).chain(chose).collect(),
        );
    }

    fn insert(&mut self, name: &str, value: Result<Item, Phrase>, evidence: Vec<EvidenceId>) {
        for value in self.values.values_mut() {
            if value.get().is_some_and(|worked| worked.from.iter().any(|from| from == name)) {
                value.take();
            }
        }
        self.variables.insert(name.to_owned(), Variable { value, evidence, touched: AtomicBool::new(false) });
    }

    /// The evidence that expressions have looked at since this was last called.
    pub(crate) fn take_touched(&self) -> Vec<EvidenceId> {
        let touched =
            self.variables.values().filter(|variable| variable.touched.swap(false, Ordering::Relaxed));
        let mut ids: Vec<_> = touched.flat_map(|variable| variable.evidence.iter().copied()).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub(crate) fn eval<T: DeserializeOwned>(&self, expr: &Expr) -> Result<T, Phrase> {
        serde_json::from_value(self.run(expr, to_json)?).map_err(|error| broken(&error))
    }

    pub(crate) fn items(&self, expr: &Expr) -> Result<Vec<Item>, Phrase> {
        self.run(expr, |value| {
            let list = value.downcast_ref::<CelList>().ok_or_else(|| wrong_type(value, "a list"))?;
            list.inner().iter().map(|item| detach(item.as_ref()).map(|item| Item(item.into()))).collect()
        })
    }

    fn run<T>(
        &self,
        expr: &Expr,
        take: impl FnOnce(&dyn Val) -> Result<T, ExecutionError>,
    ) -> Result<T, Phrase> {
        // Before it runs, since `surely` and `||` could swallow the call's error.
        if let Some(call) = expr.bad_call.get_or_init(|| expr.names(self.library).bad_calls.pop_first()) {
            return Err(broken(call));
        }
        let (outcome, left) = burning(self.fuel.load(Ordering::Relaxed), || self.evaluate(expr, take));
        self.fuel.store(left, Ordering::Relaxed);
        // `surely` and `||` can swallow the error for running out of fuel, so any outcome is then discarded.
        if left == 0 { Err(Phrase::new("doubt.tooCostly")) } else { outcome }
    }

    fn evaluate<T>(
        &self,
        expr: &Expr,
        take: impl FnOnce(&dyn Val) -> Result<T, ExecutionError>,
    ) -> Result<T, Phrase> {
        let root: &Context<'_, '_> = &self.library.context;
        let mut context = root.new_inner_scope();
        context.set_variable_resolver(self);
        let outcome = expr.resolve(&context);
        outcome.and_then(|value| take(value.as_ref())).map_err(|error| self.doubt(&error))
    }

    /// A variable, or one of the library's values. Either marks the evidence that it rests on as touched.
    fn named(&self, name: &str) -> Option<&Result<Item, Phrase>> {
        if let Some(variable) = self.variables.get(name) {
            variable.touched.store(true, Ordering::Relaxed);
            return Some(&variable.value);
        }
        let (cell, body) = (self.values.get(name)?, self.library.helpers.value(name)?);
        let worked = cell.get_or_init(|| self.work_out(body));
        worked.from.iter().for_each(|from| _ = self.named(from));
        Some(&worked.value)
    }

    fn work_out(&self, body: &Expr) -> Worked {
        let touched = || {
            let touched = self.variables.iter().filter(|(_, it)| it.touched.swap(false, Ordering::Relaxed));
            touched.map(|(name, _)| name.clone()).collect::<Vec<_>>()
        };
        let before = touched();
        let value = self.evaluate(body, |value| detach(value).map(|kept| Item(kept.into())));
        let from = touched();
        before.iter().for_each(|name| _ = self.named(name));
        Worked { value, from }
    }

    fn doubt(&self, error: &ExecutionError) -> Phrase {
        let named = match error {
            ExecutionError::NoSuchKey(key) => match key.splitn(3, PART).collect::<Vec<_>>()[..] {
                // What stands for a doubt has no fields, and asking for one would invite someone to make it up.
                [field, kind, record] if record.contains(UNREAD) => {
                    Some(about_field("doubt.marker", field, kind, record))
                }
                [field, kind, record] => Some(about_field("doubt.missing", field, kind, record)),
                _ => None,
            },
            ExecutionError::UndeclaredReference(name) => {
                self.named(name).and_then(|value| value.clone().err())
            }
            other => raised(other),
        };
        named.unwrap_or_else(|| broken(error))
    }
}

fn broken(error: &impl ToString) -> Phrase {
    Phrase::new("doubt.expression").with("error", error.to_string())
}

impl VariableResolver for Scope<'_> {
    fn resolve<'b>(&'b self, name: &str) -> Option<CowVal<'b, 'b>> {
        self.named(name)?.as_ref().ok().map(|item| CowVal::Borrowed(item.0.as_ref()))
    }
}
