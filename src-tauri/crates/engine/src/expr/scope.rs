//! The variables of one task, and which evidence its expressions have touched.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use cel::common::types::{CelList, CelTimestamp};
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::{Context, ExecutionError};
use chrono_tz::Tz;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::doubt::raised;
use super::fuel::{FULL_TANK, burning};
use super::stack::with_room;
use super::value::{Origin, PART, about_field, detach, to_cel, to_json, wrong_type};
use super::{Expr, Library};
use crate::{Answer, EvidenceId, Instant, Phrase, Reading};

pub(crate) struct Scope<'a> {
    library: &'a Library,
    variables: BTreeMap<String, Variable>,
    fuel: AtomicU64,
}

struct Variable {
    value: Result<Item, Phrase>,
    evidence: Option<EvidenceId>,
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
    pub(crate) const GIVEN: [&'static str; 5] = ["subject", "input", "now", "timeZone", "settings"];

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
        scope.set("timeZone", &json!(zone.name()));
        scope.set_item("now", Item(Arc::new(CelTimestamp::from(now.fixed_offset()))));
        scope.set_item("settings", settings.clone());
        scope
    }

    pub(crate) fn bare(library: &'a Library) -> Self {
        Self { library, variables: BTreeMap::new(), fuel: AtomicU64::new(FULL_TANK) }
    }

    pub(crate) fn set(&mut self, name: &str, value: &Value) {
        self.set_item(name, Item::new(value, Origin { kind: name, named_by: "id" }));
    }

    pub(crate) fn set_item(&mut self, name: &str, item: Item) {
        self.insert(name, Ok(item), None);
    }

    pub(crate) fn set_doubt(&mut self, name: &str, doubt: Phrase) {
        self.insert(name, Err(doubt), None);
    }

    /// A record that its source does not have is `null`.
    pub(crate) fn set_reading(&mut self, name: &str, reading: &Reading, origin: Origin<'_>) {
        let value = match &reading.answer {
            Answer::Data(data) => Ok(Item::new(data, origin)),
            Answer::NotFound => Ok(Item::new(&Value::Null, origin)),
            Answer::Failed(failure) => Err(failure.doubt(&reading.capability, reading.source.as_deref())),
        };
        self.insert(name, value, Some(reading.id));
    }

    fn insert(&mut self, name: &str, value: Result<Item, Phrase>, evidence: Option<EvidenceId>) {
        self.variables.insert(name.to_owned(), Variable { value, evidence, touched: AtomicBool::new(false) });
    }

    /// The evidence that expressions have looked at since this was last called.
    pub(crate) fn take_touched(&self) -> Vec<EvidenceId> {
        let touched =
            self.variables.values().filter(|variable| variable.touched.swap(false, Ordering::Relaxed));
        let mut ids: Vec<_> = touched.filter_map(|variable| variable.evidence).collect();
        ids.sort_unstable();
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
        let tree = expr.tree.as_ref().map_err(broken)?;
        let root: &Context<'_, '_> = &self.library.context;
        let variables = Variables(&self.variables);
        let mut context = root.new_inner_scope();
        context.set_variable_resolver(&variables);
        let work = || {
            with_room(expr.levels, || cel::Value::resolve_val(tree, &context))
                .and_then(|value| take(value.as_ref()))
        };
        let (outcome, left) = burning(self.fuel.load(Ordering::Relaxed), work);
        self.fuel.store(left, Ordering::Relaxed);
        // `surely` and `||` can swallow the error for running out of fuel, so any outcome is then discarded.
        if left == 0 {
            Err(Phrase::new("doubt.tooCostly"))
        } else {
            outcome.map_err(|error| self.doubt(&error))
        }
    }

    fn doubt(&self, error: &ExecutionError) -> Phrase {
        let named = match error {
            ExecutionError::NoSuchKey(key) => match key.splitn(3, PART).collect::<Vec<_>>()[..] {
                [field, kind, record] => Some(about_field("doubt.missing", field, kind, record)),
                _ => None,
            },
            ExecutionError::UndeclaredReference(name) => {
                self.variables.get(name.as_str()).and_then(|variable| variable.value.clone().err())
            }
            other => raised(other),
        };
        named.unwrap_or_else(|| broken(error))
    }
}

fn broken(error: &impl ToString) -> Phrase {
    Phrase::new("doubt.expression").with("error", error.to_string())
}

struct Variables<'a>(&'a BTreeMap<String, Variable>);

impl VariableResolver for Variables<'_> {
    fn resolve<'b>(&'b self, name: &str) -> Option<CowVal<'b, 'b>> {
        let variable = self.0.get(name)?;
        variable.touched.store(true, Ordering::Relaxed);
        variable.value.as_ref().ok().map(|item| CowVal::Borrowed(item.0.as_ref()))
    }
}
