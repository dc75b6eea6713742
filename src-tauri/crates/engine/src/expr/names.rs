//! Checks, before anything runs, that an expression names only what exists.

use std::collections::BTreeSet;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, EntryExpr, Expr as Node, LiteralValue, operators};

use super::builtins::BUILTINS;
use super::{Expr, Library};

const STANDARD_FUNCTIONS: [&str; 7] = ["size", "timestamp", "duration", "double", "int", "string", "type"];

/// What an expression and the helpers that it calls refer to.
#[derive(Default)]
pub(crate) struct Names {
    pub variables: BTreeSet<String>,
    pub phrases: BTreeSet<String>,
    pub problems: BTreeSet<String>,
}

impl Expr {
    pub(crate) fn syntax_error(&self) -> Option<&String> {
        self.tree.as_ref().err()
    }

    /// What is wrong with it, given the variables that there are.
    pub(crate) fn faults(&self, library: &Library, known: impl Fn(&str) -> bool) -> Vec<String> {
        let names = self.names(library);
        let unknown = names
            .variables
            .iter()
            .filter(|name| !known(name))
            .map(|name| format!("nothing here is called `{name}`"));
        unknown.chain(names.problems).chain(self.syntax_error().cloned()).collect()
    }

    pub(crate) fn names(&self, library: &Library) -> Names {
        let mut walk = Walk { library, names: Names::default(), calling: Vec::new(), seen: BTreeSet::new() };
        if let Ok(tree) = &self.tree {
            walk.visit(tree, &[]);
        }
        walk.names
    }
}

struct Walk<'a> {
    library: &'a Library,
    names: Names,
    calling: Vec<&'a str>,
    seen: BTreeSet<&'a str>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &'a IdedExpr, bound: &[&'a str]) {
        match &node.expr {
            Node::Ident(name) if !bound.contains(&name.as_str()) => {
                self.names.variables.insert(name.clone());
            }
            Node::Select(select) => self.visit(&select.operand, bound),
            Node::List(list) => list.elements.iter().for_each(|item| self.visit(item, bound)),
            Node::Map(map) => {
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        self.visit(&entry.key, bound);
                        self.visit(&entry.value, bound);
                    }
                }
            }
            Node::Comprehension(each) => {
                self.visit(&each.iter_range, bound);
                self.visit(&each.accu_init, bound);
                let bound = [bound, &[&each.iter_var, &each.accu_var]].concat();
                for part in [&each.loop_cond, &each.loop_step, &each.result] {
                    self.visit(part, &bound);
                }
            }
            Node::Call(call) => {
                call.target.as_deref().into_iter().chain(&call.args).for_each(|arg| self.visit(arg, bound));
                if call.target.is_none() && call.func_name.starts_with(char::is_alphabetic) {
                    self.function(call);
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, call: &'a CallExpr) {
        let name = call.func_name.as_str();
        if let ("say" | "doubt", Some(code)) = (name, call.args.first()) {
            self.codes(code);
        }
        let problem = match self.library.helpers.0.get(name) {
            None if STANDARD_FUNCTIONS.contains(&name)
                || BUILTINS.iter().any(|(known, _)| *known == name) =>
            {
                return;
            }
            None => format!("there is no function or helper `{name}`"),
            Some(helper) if helper.params.len() != call.args.len() => {
                format!("`{name}` takes {} arguments, not {}", helper.params.len(), call.args.len())
            }
            Some(_) if self.calling.contains(&name) => format!("the helper `{name}` calls itself"),
            Some(helper) => {
                if let (true, Ok(body)) = (self.seen.insert(name), &helper.body.tree) {
                    self.calling.push(name);
                    self.visit(body, &helper.params.iter().map(String::as_str).collect::<Vec<_>>());
                    self.calling.pop();
                }
                return;
            }
        };
        self.names.problems.insert(problem);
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
