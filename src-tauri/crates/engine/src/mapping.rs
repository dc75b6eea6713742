//! How to ask a system that has an API of its own, and how to turn its replies into our records.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::bundle::{Kind, Problem};
use crate::expr::{Expr, Helpers, Library, Scope};
use crate::{Bundle, CapabilityId, Cause, Failure, Instant};

pub struct Mapping {
    endpoints: BTreeMap<CapabilityId, Endpoint>,
    library: Library,
    /// Calls that can never work. A stored mapping may have some, and what needs one is then unreadable.
    pub slips: Vec<Problem>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Endpoint {
    /// Follows the connection's address, with `{name}` for each argument.
    pub path: String,
    /// The query parameter that takes the value of `next`. With none, `next` is a link.
    pub cursor: Option<String>,
    /// The query parameter that takes a page's number.
    pub page: Option<String>,
    /// The query parameter that takes how many records to skip.
    pub offset: Option<String>,
    /// Whether a 404 means that there is no such record. By default it is a fault, since the address could be wrong.
    #[serde(default)]
    pub none_on_404: bool,
    /// The record, or the list of them. By default, the whole reply.
    records: Option<Expr>,
    next: Option<Expr>,
    /// How many records there are, on all the pages.
    total: Option<Expr>,
    as_of: Option<Expr>,
    fields: BTreeMap<String, Expr>,
    /// Whether `records` may leave out some that the source sent, so that counting them says nothing.
    #[serde(skip)]
    pub sifts: bool,
    /// The names of the fields that `next` reads.
    #[serde(skip)]
    pub next_reads: BTreeSet<String>,
}

impl Endpoint {
    /// Whether the mapping says so outright, with `next = "null"`.
    pub fn has_no_pages(&self) -> bool {
        self.next.as_ref().is_some_and(Expr::is_null)
    }
}

/// One reply, in our shape and not yet screened.
#[derive(Default)]
pub struct Page {
    pub body: Value,
    pub next: Option<String>,
    pub total: Option<usize>,
    pub as_of: Option<Instant>,
}

impl Mapping {
    /// `bundle` says which capabilities and fields there are.
    pub fn parse(text: &str, bundle: &Bundle) -> Result<Self, Vec<Problem>> {
        let problem = |offset: Option<usize>, message: String| Problem::at("mapping", text, offset, message);
        let endpoints = toml::from_str(text).map_err(|error| {
            vec![problem(error.span().map(|span| span.start), error.message().to_owned())]
        })?;
        let mut mapping = Self {
            endpoints,
            slips: Vec::new(),
            library: Library::new(&Helpers::default(), &Helpers::default(), &bundle.description)
                .unwrap_or_default(),
        };
        for endpoint in mapping.endpoints.values_mut() {
            let [records, next] = [&endpoint.records, &endpoint.next]
                .map(|it| it.as_ref().map(|it| it.names(&mapping.library)).unwrap_or_default());
            endpoint.sifts = records.has_loop;
            endpoint.next_reads = next.fields.into_keys().flatten().chain(next.texts).collect();
        }
        let (mut problems, mut slips) = (Vec::new(), Vec::new());
        for (id, endpoint) in &mapping.endpoints {
            let mut report =
                |message: &str| problems.push(problem(text.find(id.as_str()), format!("`{id}` {message}")));
            let Some(capability) = bundle.capabilities.get(id) else {
                report("is not a capability");
                continue;
            };
            if !endpoint.path.starts_with('/')
                || (capability.about.is_some() && !endpoint.path.contains("{id}"))
            {
                report("needs a `path` that starts with /, and has {id} if it is about one record");
            }
            let ways = [endpoint.next.is_some(), endpoint.page.is_some(), endpoint.offset.is_some()];
            let ways = ways.into_iter().filter(|is_used| *is_used).count();
            if ways > 1 || (endpoint.cursor.is_some() && endpoint.next.is_none()) {
                report("may have one of `next`, `page` and `offset`, and a `cursor` only with `next`");
            }
            if (ways > 0 || endpoint.total.is_some()) && capability.kind != Kind::Search {
                report("is no search, so it has no pages");
            }
            if endpoint.sifts
                && (endpoint.page.is_some() || endpoint.offset.is_some() || endpoint.total.is_some())
            {
                report(
                    "counts its records, for `page`, `offset` or `total`, so `records` may not filter or loop",
                );
            }
            let known = capability.all_fields();
            for name in endpoint.fields.keys().filter(|name| !known.covers(name)) {
                report(&format!("has no field `{name}`"));
            }
            for name in ["id"]
                .into_iter()
                .chain(capability.about.as_deref())
                .filter(|name| !endpoint.fields.contains_key(*name))
            {
                report(&format!("must map the field `{name}`"));
            }
            let outer = [&endpoint.records, &endpoint.next, &endpoint.total, &endpoint.as_of]
                .into_iter()
                .flatten()
                .map(|expr| (expr, false));
            for (expr, of_record) in outer.chain(endpoint.fields.values().map(|expr| (expr, true))) {
                let (names, placed) =
                    (expr.names(&mapping.library), |fault| problem(Some(expr.offset), fault));
                let faults =
                    names.faults(|name| matches!(name, "reply" | "args") || (of_record && name == "it"));
                problems.extend(faults.into_iter().map(placed));
                slips.extend(names.bad_calls.into_iter().map(placed));
            }
        }
        if problems.is_empty() { Ok(Self { slips, ..mapping }) } else { Err([problems, slips].concat()) }
    }

    pub fn capabilities(&self) -> impl Iterator<Item = &CapabilityId> {
        self.endpoints.keys()
    }

    pub fn endpoint(&self, capability: &CapabilityId) -> Option<&Endpoint> {
        self.endpoints.get(capability)
    }

    /// A field whose expression fails is unreadable, never absent: a slip in a mapping must not drop an
    /// expiry date. No error quotes the reply.
    pub fn page(&self, endpoint: &Endpoint, args: &Value, reply: Value) -> Result<Page, Failure> {
        let unfit =
            |key: &str| Failure::because(Cause::Malformed, format!("the mapping's `{key}` does not fit it"));
        // Nulls are dropped below, and a last page's `"next": null` would then look like a misspelt name.
        let pointer = endpoint.next.as_ref().and_then(Expr::as_pointer);
        let ends = pointer.is_some_and(|pointer| {
            pointer.strip_prefix("reply").and_then(|it| reply.pointer(it)) == Some(&Value::Null)
        });
        let (reply, mut scope) = (without_nulls(reply), Scope::bare(&self.library));
        scope.set("args", args);
        scope.set("reply", &reply);
        let records = endpoint
            .records
            .as_ref()
            .map_or(Ok(reply), |expr| scope.eval(expr))
            .map_err(|_| unfit("records"))?;
        let as_of =
            endpoint.as_of.as_ref().map(|expr| scope.eval(expr)).transpose().map_err(|_| unfit("asOf"))?;
        let total =
            endpoint.total.as_ref().map(|expr| scope.eval(expr)).transpose().map_err(|_| unfit("total"))?;
        let next =
            match endpoint.next.as_ref().filter(|_| !ends).map_or(Ok(Value::Null), |expr| scope.eval(expr)) {
                Ok(Value::Null) => None,
                Ok(Value::String(cursor)) => Some(cursor),
                Ok(Value::Number(page)) => Some(page.to_string()),
                _ => return Err(unfit("next")),
            };
        scope.allow_for(records.as_array().map_or(0, Vec::len));
        let mut record = |it: &Value| {
            scope.set("it", it);
            let field = |(name, expr): (&String, &Expr)| {
                (name.clone(), scope.eval(expr).unwrap_or(json!({ "unreadable": true })))
            };
            Value::Object(endpoint.fields.iter().map(field).collect())
        };
        let body = match &records {
            Value::Array(items) => items.iter().map(record).collect(),
            one => record(one),
        };
        Ok(Page { body, next, total, as_of })
    }
}

/// Drops null fields, so that `has` is false for them.
fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        Value::Object(fields) => {
            fields.into_iter().filter(|(_, v)| !v.is_null()).map(|(k, v)| (k, without_nulls(v))).collect()
        }
        other => other,
    }
}
