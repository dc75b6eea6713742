//! Who recorded each fact that a check read, and when.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aval_engine::execution::Call;
use aval_engine::{Instant, Phrase};
use aval_protocol::{FieldView, Person, Recorded};
use aval_register::{Kind, SOURCE as REGISTER};
use serde_json::Value;

use super::{Scene, instant, list, text};

/// What evidence calls the sources that are no connection.
pub(crate) const OWN_SOURCES: [&str; 4] = [REGISTER, "simulation", "rehearsal", "aval"];

pub(super) fn is_connected(source: &str) -> bool {
    !OWN_SOURCES.contains(&source)
}

/// The journal's word on who typed what, by kind of record and id.
pub(super) type Authorship<'a> = BTreeMap<(&'a str, &'a str), Vec<&'a Value>>;

fn source(call: &Call) -> Option<&str> {
    Some(&call.evidence.as_ref()?.source.as_ref()?.name)
}

impl<'a> Scene<'a> {
    fn latest_calls(&self) -> impl Iterator<Item = &'a Call> + use<'a> {
        let it = self.it;
        self.shown_check().into_iter().flat_map(move |check| it.calls_of(check))
    }

    fn typed(&self, calls: impl Iterator<Item = &'a Call>) -> Vec<&'a Value> {
        let own = calls.filter(|call| call.query.capability.as_str() == "authorship.search");
        own.filter_map(|call| call.evidence.as_ref()?.answer.data()).flat_map(list).collect()
    }

    /// Of each check, in order.
    pub(super) fn authorships(&self) -> Vec<Authorship<'a>> {
        let of_check = |check| {
            let mut all = Authorship::new();
            for row in self.typed(self.it.calls_of(check)) {
                all.entry(row["kind"].as_str().zip(row["record"].as_str()).unwrap_or_default())
                    .or_default()
                    .push(row);
            }
            all
        };
        self.it.checks.iter().map(of_check).collect()
    }

    fn author(&self, row: &Value) -> String {
        text(&row["by"])
            .map_or_else(|| self.speech.word("recorded.atStart"), |user| self.person(&user.into()).name)
    }

    /// One more line for a record that the register keeps.
    pub(super) fn recorded_by(
        &self,
        authorship: &Authorship<'_>,
        call: &Call,
        record: &Value,
    ) -> Option<FieldView> {
        let kind = Kind::read_by(&self.world.bundle.description, call.query.capability.as_str())
            .filter(|_| source(call) == Some(REGISTER))?;
        let rows = authorship.get(&(kind.name(), record["id"].as_str()?))?;
        let said = rows.iter().map(|row| {
            self.say(Phrase::new("recorded.by").with("by", self.author(row)).with("at", &row["at"]))
        });
        Some(FieldView {
            label: self.speech.word("recorded.label"),
            value: Some(said.collect::<Vec<_>>().join("; ")),
        })
    }

    pub(super) fn recorded(&self) -> Vec<Recorded> {
        let mut latest = BTreeMap::<_, Option<Instant>>::new();
        for row in self.typed(self.latest_calls()) {
            let code = if row["person"].is_string() { "recorded.ofPerson" } else { "recorded.ofPermit" };
            let kind = format!("recorded.{}", row["kind"].as_str().unwrap_or_default());
            let what = self.say(Phrase::new(code).with("kind", kind).with("person", &row["person"]));
            let at = latest.entry((what, self.author(row))).or_default();
            *at = instant(&row["at"]).max(*at);
        }
        for call in self.latest_calls() {
            let capability = call.query.capability.as_str();
            let by = match source(call) {
                Some(name) if is_connected(name) => {
                    self.say(Phrase::new("recorded.connected").with("name", name))
                }
                Some(own)
                    if own != REGISTER
                        && Kind::read_by(&self.world.bundle.description, capability).is_some() =>
                {
                    self.speech.word(own)
                }
                _ => continue,
            };
            latest.entry((self.speech.word(capability), by)).or_default();
        }
        let mut all: Vec<_> = latest.into_iter().map(|((what, by), at)| Recorded { what, by, at }).collect();
        all.sort_by_key(|it| Reverse(it.at));
        all
    }

    pub(super) fn typed_by(&self) -> Vec<Person> {
        let users =
            self.it.terms().into_iter().flat_map(|terms| list(&terms.facts["typedBy"])).filter_map(text);
        users.map(|user| self.person(&user.into())).collect()
    }
}
