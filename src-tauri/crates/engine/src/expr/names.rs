//! Checks, before anything runs, that an expression names only what exists.

use std::collections::{BTreeMap, BTreeSet};

use cel::IdedExpr;
use cel::common::ast::{CallExpr, EntryExpr, Expr as Node, LiteralValue, operators};

use super::builtins::{BUILTINS, YIELDING};
use super::calls::{FUNCTIONS, TYPES, arguments_of_method, bad_literal, counted, wrong_count};
use super::helpers::Helper;
use super::{Expr, Library};
use crate::cycles::cycle_text;

/// The deepest that an expression may nest, counting the helpers that it calls. Each level takes a frame of the stack.
const DEEPEST: usize = 64;
const MOST_NODES: usize = 100_000;

/// Where a value comes from: a variable, and the fields that lead to it. A list stands for its items.
pub(crate) type Path = Vec<String>;

/// What an expression and the helpers that it calls refer to.
#[derive(Default)]
pub(crate) struct Names {
    pub variables: BTreeSet<String>,
    /// Each field that the expression reads, as far as can be told, and whether it is ever tested with `has`.
    pub fields: BTreeMap<Path, bool>,
    pub phrases: BTreeSet<String>,
    pub texts: BTreeSet<String>,
    pub has_loop: bool,
    pub problems: BTreeSet<String>,
    /// Calls that can never work. A stored bundle may have some, so they do not keep it from loading.
    pub bad_calls: BTreeSet<String>,
    /// Where the expression's own value comes from.
    pub origin: Option<Path>,
}

impl Names {
    /// What keeps the expression from loading. `known` says which variables exist.
    pub(crate) fn faults(&self, known: impl Fn(&str) -> bool) -> Vec<String> {
        let unknown = self.variables.iter().filter(|name| !known(name) && !TYPES.contains(&name.as_str()));
        unknown.map(|name| format!("nothing here is called `{name}`")).chain(self.problems.clone()).collect()
    }
}

impl Expr {
    pub(crate) fn syntax_error(&self) -> Option<&String> {
        self.parsed.as_ref().err()
    }

    pub(crate) fn names(&self, library: &Library) -> Names {
        let mut walk = Walk {
            library,
            names: Names::default(),
            calling: Vec::new(),
            values: BTreeMap::new(),
            depth: 0,
            nodes: 0,
        };
        walk.names.problems.extend(self.syntax_error().cloned());
        let origin = self.written().and_then(|tree| walk.visit(tree, &[]));
        Names { origin, ..walk.names }
    }
}

struct Walk<'a> {
    library: &'a Library,
    names: Names,
    calling: Vec<&'a str>,
    /// The values that have been visited, each with its origin.
    values: BTreeMap<&'a str, Option<Path>>,
    depth: usize,
    nodes: usize,
}

type Bound<'a> = (&'a str, Option<Path>);

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &'a IdedExpr, bound: &[Bound<'a>]) -> Option<Path> {
        self.nodes += 1;
        if self.depth == DEEPEST || self.nodes > MOST_NODES {
            let limit = if self.depth == DEEPEST {
                format!("nests more than {DEEPEST} deep")
            } else {
                format!("has more than {MOST_NODES} parts")
            };
            self.names.problems.insert(format!("with its helpers, this expression {limit}"));
            return None;
        }
        self.depth += 1;
        let origin = self.origin(node, bound);
        self.depth -= 1;
        origin
    }

    fn origin(&mut self, node: &'a IdedExpr, bound: &[Bound<'a>]) -> Option<Path> {
        match &node.expr {
            Node::Ident(name) => match bound.iter().rfind(|(own, _)| own == name) {
                Some((_, origin)) => origin.clone(),
                None if self.library.helpers.value(name).is_some() => self.value(name),
                None => {
                    self.names.variables.insert(name.clone());
                    Some(vec![name.clone()])
                }
            },
            Node::Select(select) => {
                let path = [self.visit(&select.operand, bound)?, vec![select.field.clone()]].concat();
                *self.names.fields.entry(path.clone()).or_default() |= select.test;
                (!select.test).then_some(path)
            }
            Node::List(list) => self.first_of(&list.elements, bound),
            Node::Map(map) => {
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        self.first_of([&entry.key, &entry.value], bound);
                    }
                }
                None
            }
            Node::Comprehension(each) => {
                self.names.has_loop = true;
                let own = [
                    (each.iter_var.as_str(), self.visit(&each.iter_range, bound)),
                    (&each.accu_var, self.visit(&each.accu_init, bound)),
                ];
                self.first_of([&each.result, &each.loop_step, &each.loop_cond], &[bound, &own].concat())
            }
            Node::Call(call) => self.call(call, bound),
            Node::Literal(LiteralValue::String(text)) => {
                self.names.texts.insert(text.inner().to_owned());
                None
            }
            Node::Struct(_) => {
                self.names.problems.insert("there are no message types here".to_owned());
                None
            }
            _ => None,
        }
    }

    /// A value is worked out once, however often it is named, so it is visited once.
    fn value(&mut self, name: &'a str) -> Option<Path> {
        if self.calling.contains(&name) {
            self.names.problems.insert(format!("the value `{name}` depends on itself: {}", self.cycle(name)));
        } else if !self.values.contains_key(name) {
            let body = self.library.helpers.value(name)?.written()?;
            self.calling.push(name);
            let depth = std::mem::replace(&mut self.depth, self.calling.len().min(DEEPEST));
            let origin = self.visit(body, &[]);
            self.depth = depth;
            self.calling.pop();
            self.values.insert(name, origin);
        }
        self.values.get(name)?.clone()
    }

    fn cycle(&self, name: &str) -> String {
        cycle_text(self.calling.iter().skip_while(|caller| **caller != name))
    }

    /// Visits every node, and returns the first origin found.
    fn first_of(
        &mut self,
        nodes: impl IntoIterator<Item = &'a IdedExpr>,
        bound: &[Bound<'a>],
    ) -> Option<Path> {
        nodes.into_iter().fold(None, |first, node| first.or(self.visit(node, bound)))
    }

    fn call(&mut self, call: &'a CallExpr, bound: &[Bound<'a>]) -> Option<Path> {
        let target = call.target.as_deref().map(|target| self.visit(target, bound));
        let args: Vec<_> = call.args.iter().map(|arg| self.visit(arg, bound)).collect();
        let is_position = |arg: &IdedExpr| matches!(arg.expr, Node::Literal(LiteralValue::Int(_)));
        match (target, call.func_name.as_str()) {
            (Some(target), name) => {
                let fault = match arguments_of_method(name) {
                    Some(takes) => wrong_count(name, &takes, args.len()).or_else(|| bad_literal(call)),
                    None => Some(format!("there is no method `{name}` that takes {}", counted(args.len()))),
                };
                self.names.bad_calls.extend(fault);
                target
            }
            (None, operators::CONDITIONAL) => args.into_iter().skip(1).flatten().next(),
            (None, operators::ADD) => args.into_iter().flatten().next(),
            (None, operators::IN) => {
                // `'field' in record` is `has(record.field)`.
                if let (Node::Literal(LiteralValue::String(field)), Some([record])) =
                    (&call.args[0].expr, args[1].as_deref())
                {
                    self.names.fields.insert(vec![record.clone(), field.inner().to_owned()], true);
                }
                None
            }
            (None, operators::INDEX) if call.args.last().is_some_and(is_position) => {
                args.into_iter().next()?
            }
            (None, name)
                if name.starts_with(char::is_alphabetic) || self.library.helpers.0.contains_key(name) =>
            {
                self.function(call, args)
            }
            (None, name) if is_misspelt(name) => {
                self.names.bad_calls.insert(format!("there is no function `{name}`"));
                None
            }
            _ => None,
        }
    }

    fn function(&mut self, call: &'a CallExpr, args: Vec<Option<Path>>) -> Option<Path> {
        let name = call.func_name.as_str();
        if let ("say" | "doubt", Some(code)) = (name, call.args.first()) {
            self.codes(code);
        }
        let ours = BUILTINS.into_iter().map(|(name, takes, _)| (name, takes));
        let mut known = (FUNCTIONS.into_iter().map(|name| (name, 1..=1)))
            .chain(ours)
            .chain(YIELDING.into_iter().map(|(name, takes, _)| (name, takes)));
        let problem = match self.library.helpers.0.get(name) {
            None => match known.find(|(known, _)| *known == name) {
                Some((_, takes)) => {
                    let fault = wrong_count(name, &takes, args.len()).or_else(|| bad_literal(call));
                    self.names.bad_calls.extend(fault);
                    return None;
                }
                None => format!("there is no function or helper `{name}`"),
            },
            Some(Helper { params: None, .. }) => format!("`{name}` is a value, so it takes no brackets"),
            Some(Helper { params: Some(params), .. }) if params.len() != call.args.len() => {
                format!("`{name}` takes {}, not {}", counted(params.len()), call.args.len())
            }
            Some(_) if self.calling.contains(&name) => {
                format!("the helper `{name}` calls itself: {}", self.cycle(name))
            }
            Some(helper) => {
                let body = helper.body.written()?;
                self.calling.push(name);
                let origin = self.visit(
                    body,
                    &helper.params.iter().flatten().map(String::as_str).zip(args).collect::<Vec<_>>(),
                );
                self.calling.pop();
                return origin;
            }
        };
        self.names.problems.insert(problem);
        None
    }

    fn codes(&mut self, code: &IdedExpr) {
        match &code.expr {
            Node::Literal(LiteralValue::String(code)) => {
                self.names.phrases.insert(code.inner().to_owned());
            }
            Node::Call(choice) if choice.func_name == operators::CONDITIONAL => {
                choice.args.iter().skip(1).for_each(|branch| self.codes(branch));
            }
            _ => {
                self.names.problems.insert("a message's code must be written out".to_owned());
            }
        }
    }
}

/// Whether a name that starts with no letter was written as a call, such as `_f(x)` or `.f(x)`, and is no operator.
fn is_misspelt(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
}
