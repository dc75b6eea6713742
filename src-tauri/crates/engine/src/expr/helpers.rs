//! A bundle's own named expressions, callable like functions.

use std::collections::BTreeMap;
use std::sync::Arc;

use cel::common::value::CowVal;
use cel::{Context, ExecutionError, FunctionContext};
use serde::{Deserialize, Deserializer};

use super::Expr;
use super::builtins::{BUILTINS, ENV, YIELDING};
use super::fuel::{SPEND, spend};
use crate::bundle::Description;

type Function = Box<
    dyn for<'c, 'v> Fn(&mut FunctionContext<'c, 'v>) -> Result<CowVal<'c, 'v>, ExecutionError> + Send + Sync,
>;

#[derive(Clone, Debug)]
pub(super) struct Helper {
    /// None for a value, which is worked out once and named like a variable.
    pub params: Option<Vec<String>>,
    pub body: Expr,
}

/// Helpers by name. A bundle writes each as `"name(a, b)" = "body"`, or a value as `name = "body"`.
#[derive(Clone, Debug, Default)]
pub struct Helpers(pub(super) BTreeMap<String, Helper>);

impl<'de> Deserialize<'de> for Helpers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let helper = |(head, body): (String, Expr)| {
            if head.chars().all(char::is_alphanumeric) {
                return Ok((head, Helper { params: None, body }));
            }
            let (name, params) = head
                .strip_suffix(')')
                .and_then(|head| head.split_once('('))
                .ok_or_else(|| serde::de::Error::custom(format!("`{head}` should look like `name(a, b)`")))?;
            let params =
                params.split(',').map(str::trim).filter(|p| !p.is_empty()).map(str::to_owned).collect();
            Ok((name.trim().to_owned(), Helper { params: Some(params), body }))
        };
        BTreeMap::deserialize(deserializer)?.into_iter().map(helper).collect::<Result<_, _>>().map(Self)
    }
}

impl Helpers {
    pub(super) fn value(&self, name: &str) -> Option<&Expr> {
        self.0.get(name).filter(|helper| helper.params.is_none()).map(|helper| &helper.body)
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Expr> {
        self.0.values().map(|helper| &helper.body)
    }
}

/// The functions that one agent's or plan's expressions may call.
pub(crate) struct Library {
    pub(super) helpers: Helpers,
    pub(super) context: Context<'static, 'static>,
}

impl Default for Library {
    fn default() -> Self {
        Self { helpers: Helpers::default(), context: Context::with_env(Arc::clone(&ENV)) }
    }
}

impl Library {
    /// Fails with the name of a helper that is already taken.
    pub(crate) fn new(
        shared: &Helpers,
        own: &Helpers,
        description: &Arc<Description>,
    ) -> Result<Self, String> {
        let mut library = Self::default();
        let metered: Function = Box::new(|call| {
            let value = call.args.pop().ok_or_else(|| ExecutionError::invalid_argument_count(1, 0))?;
            spend(value.as_ref()).map(|()| value)
        });
        library.context.add_function(SPEND, metered).map_err(|_| SPEND)?;
        for (name, _, builtin) in BUILTINS {
            let function: Function = Box::new(move |call| {
                let args: Vec<_> = call.args.iter().map(|arg| arg.as_ref()).collect();
                builtin(&args).map(CowVal::Owned)
            });
            library.context.add_function(name, function).map_err(|_| name)?;
        }
        for (name, helper) in shared.0.iter().chain(&own.0) {
            if BUILTINS.iter().any(|(taken, ..)| taken == name)
                || library.helpers.0.insert(name.clone(), helper.clone()).is_some()
            {
                return Err(name.clone());
            }
            if helper.params.is_some() {
                let helper = helper.clone();
                let function: Function = Box::new(move |call| helper.call(call));
                library.context.add_function(name, function).map_err(|_| name)?;
            }
        }
        // A stored bundle may have a helper of its own under one of these names, and must still load.
        for (name, _, builtin) in
            YIELDING.into_iter().filter(|(name, ..)| !library.helpers.0.contains_key(*name))
        {
            let description = Arc::clone(description);
            let function: Function = Box::new(move |call| {
                let args: Vec<_> = call.args.iter().map(|arg| arg.as_ref()).collect();
                builtin(&args, &description).map(CowVal::Owned)
            });
            library.context.add_function(name, function).map_err(|_| name)?;
        }
        Ok(library)
    }
}

impl Helper {
    fn call<'c, 'v>(&self, call: &mut FunctionContext<'c, 'v>) -> Result<CowVal<'c, 'v>, ExecutionError> {
        // A body sees its parameters and the task's variables, which are the scope just under the
        // root, and none of its caller's.
        let mut task = call.ptx;
        while let Context::Child { parent: parent @ Context::Child { .. }, .. } = task {
            task = parent;
        }
        let mut scope = task.new_inner_scope();
        for (param, arg) in self.params.iter().flatten().zip(call.args.drain(..)) {
            spend(arg.as_ref())?;
            scope.add_variable_as_val(param, arg.into_owned());
        }
        let value = self.body.resolve(&scope)?;
        spend(value.as_ref()).map(|()| CowVal::Owned(value.into_owned()))
    }
}
