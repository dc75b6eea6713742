//! Whom someone who sees only their own may find, name and be told of.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Tie;
use aval_protocol::{ErrorCode, Field, People, PersonBrief};
use aval_register::submissions::is_same_firm;
use regex::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Limited;
use crate::keeping::roles_allow;
use crate::problem::{Outcome, Problem};
use crate::site::changes::absent;
use crate::site::described::named;
use crate::site::people::PAGE;

impl Limited<'_> {
    fn works_with(&self, person: &PersonBrief) -> bool {
        self.firm
            .as_ref()
            .zip(person.employer.as_ref())
            .is_some_and(|(own, theirs)| is_same_firm(own, theirs))
    }

    pub(in crate::site) async fn is_colleague(&self, id: &str) -> Outcome<bool> {
        Ok(self.all.brief(id.trim()).await?.is_some_and(|it| self.works_with(&it)))
    }

    /// For a crew. A contractor finds only its own people, and nobody is told why someone is away.
    pub(in crate::site) async fn matching(&self, search: &str) -> Outcome<Vec<PersonBrief>> {
        self.require_on_file()?;
        if !roles_allow(&self.reads.account, &self.reads.bundle, "workPermit.save") {
            return Err(ErrorCode::NotPermitted.into());
        }
        // A search by CPF would say whose it is, which only a firm may know of its own people.
        let is_cpf = aval_engine::cpf::checked(search).is_some();
        let mut found = self.all.matching(search).await?;
        found.retain(|it| if self.firm.is_some() { self.works_with(it) } else { !is_cpf });
        Ok(found.into_iter().map(|it| PersonBrief { status: None, ..it }).collect())
    }

    pub(in crate::site) async fn people(&self, search: &str, from: usize) -> Outcome<People> {
        if self.firm.is_none() || !self.sees(&[Tie::Firm]) {
            return Err(ErrorCode::NotPermitted.into());
        }
        let (all, speech) = (self.matching(search).await?, self.all.speech());
        let page = all.iter().skip(from).take(PAGE).map(|it| (it.clone(), Vec::new()));
        Ok(People {
            columns: Vec::new(),
            work: self.all.kinds_of_work().map(|work| speech.word(work)).collect(),
            rows: self.all.with_clearances(page.collect()).await,
            total: all.len(),
            next: Some(from.saturating_add(PAGE)).filter(|next| *next < all.len()),
        })
    }

    /// A contractor names its own people, and the site's whom that permit already names. Anyone else is refused as
    /// if they were not on file.
    pub(in crate::site) async fn may_name(
        &self,
        fields: &[Field],
        record: &Value,
        permit: Option<&str>,
    ) -> Outcome<()> {
        let mut shown = None;
        for id in BTreeSet::from_iter(named(fields, record)).iter().filter(|_| self.firm.is_some()) {
            if self.is_colleague(id).await? {
                continue;
            }
            if let (None, Some(permit)) = (&shown, permit) {
                shown = Some(self.permit_file(permit).await?.names);
            }
            if !shown.as_ref().is_some_and(|names| names.contains_key(id.trim())) {
                return Err(absent("employees", id.trim()));
            }
        }
        Ok(())
    }

    /// The answer without the id or the name of any of these people who works for another contractor.
    pub(in crate::site) async fn veiled<T: Serialize + DeserializeOwned>(
        &self,
        answer: T,
        people: BTreeSet<String>,
    ) -> Outcome<T> {
        let (mut veils, someone) = (BTreeMap::new(), self.all.speech().word("limited.someone"));
        for id in people.iter().filter(|_| self.firm.is_some()) {
            if let Some(other) =
                self.all.brief(id).await?.filter(|it| it.employer.is_some() && !self.works_with(it))
            {
                veils.insert(other.id, format!("?{}", veils.len()));
                veils.extend(other.name.map(|name| (name, someone.clone())));
            }
        }
        if veils.is_empty() {
            return Ok(answer);
        }
        // The longest first, or a short name would leave the rest of a long one.
        let any: Vec<_> = veils.keys().rev().map(|it| regex::escape(it)).collect();
        let pattern = Regex::new(&format!(r"\b{{start-half}}(?:{})\b{{end-half}}", any.join("|")))
            .map_err(Problem::internal)?;
        let veil = |text: &str| {
            pattern.replace_all(text, |found: &regex::Captures<'_>| veils[&found[0]].clone()).into_owned()
        };
        serde_json::from_value(with_texts(json!(answer), &veil)).map_err(Problem::internal)
    }
}

fn with_texts(value: Value, change: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(&text).into(),
        Value::Array(items) => items.into_iter().map(|it| with_texts(it, change)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, it)| (change(&name), with_texts(it, change))).collect()
        }
        other => other,
    }
}
