//! The terms that executions and other entries are found by.

use std::collections::BTreeSet;

use aval_engine::execution::Event;
use aval_engine::{Bundle, Execution};
use rusqlite::params;

use super::{Db, StoreError};

/// Terms are cut short because a database limits the size of an index's keys, and a source's labels may be any length.
const LONGEST_TERM_CHARS: usize = 500;
/// What is left of that limit for a term that is encrypted.
const LONGEST_HIDDEN_BYTES: usize = 1500;
/// The kinds of term by which a check finds changes to records.
const PROVED: [&str; 2] = ["topic:", "recordOf:"];

/// A search term, as `kind:VALUE`. Letter case and surrounding spaces make no difference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(String);

impl Term {
    fn is_proved(&self) -> bool {
        PROVED.iter().any(|kind| self.0.starts_with(kind))
    }

    pub fn new(kind: &str, value: impl ToString) -> Self {
        let term = format!("{kind}:{}", value.to_string().trim().to_uppercase());
        Self(term.chars().filter(|c| !c.is_control()).take(LONGEST_TERM_CHARS).collect())
    }

    /// The terms that these events, the execution's latest, add to it. A plan's labels are terms too.
    pub(crate) fn gained(it: &Execution, events: &[Event], bundle: &Bundle) -> BTreeSet<Self> {
        let mut terms = BTreeSet::new();
        for event in events {
            terms.extend(event.signed().map(|signed| Self::new("signer", signed.user())));
            match event {
                Event::ExecutionStarted(origin) => {
                    terms.extend([Self::new("id", &origin.id), Self::new("subject", &origin.subject)])
                }
                Event::Labelled { labels } => {
                    let found_by = labels.iter().filter(|(kind, _)| *kind != "title");
                    terms.extend(
                        found_by.flat_map(|(kind, values)| values.iter().map(|value| Self::new(kind, value))),
                    );
                }
                Event::AgentTaskCreated(spec) | Event::AgentTaskRestarted { spec, .. } => {
                    terms.insert(Self::new("agent", format_args!("{}@{}", spec.agent, spec.agent_version)));
                }
                Event::CheckConcluded(_) => {
                    let concluded = it.checks.iter().filter(|check| check.conclusion.is_some());
                    let findings = concluded.flat_map(|check| it.findings_of(check, bundle));
                    terms.extend(
                        findings
                            .filter(|(_, found)| !found.passes())
                            .map(|(_, found)| Self::new("rule", &found.rule)),
                    );
                }
                _ => {}
            }
        }
        terms
    }
}

impl Db<'_> {
    /// The kind stays in the clear, so that its values can be listed.
    pub(super) fn stored_term(self, Term(term): &Term) -> Result<String, StoreError> {
        let Some((kind, value)) = term.split_once(':').filter(|_| self.cipher.has_key()) else {
            return Ok(term.clone());
        };
        Ok(format!("{kind}:{}", self.hidden(&value[..value.floor_char_boundary(LONGEST_HIDDEN_BYTES)])?))
    }

    fn tag_of_term(self, term: &Term, seq: u64) -> Result<u128, StoreError> {
        self.tag(&[term.0.as_bytes(), &seq.to_be_bytes()])
    }

    pub(crate) fn project_terms(
        self,
        seq: u64,
        terms: impl IntoIterator<Item = Term>,
    ) -> Result<(), StoreError> {
        terms.into_iter().try_for_each(|term| {
            if term.is_proved() {
                self.count_in(("terms", &[&term.0]), self.tag_of_term(&term, seq)?)?;
            }
            self.run(
                "INSERT INTO terms VALUES (?, ?) ON CONFLICT DO NOTHING",
                params![self.stored_term(&term)?, seq],
            )
        })
    }

    /// The numbers of the entries that have the term, oldest first. An execution is listed by its first entry.
    pub fn having(self, term: &Term) -> Result<Vec<u64>, StoreError> {
        let (db, stored) = (if term.is_proved() { self } else { self.unproved() }, self.stored_term(term)?);
        let mut found = db.proved(("terms", &[&term.0]), || {
            db.all("SELECT seq FROM terms WHERE term = ?", &[&stored], |row| {
                row.get(0).and_then(|seq| Ok((db.tag_of_term(term, seq)?, seq)))
            })
        })?;
        found.sort_unstable();
        Ok(found)
    }

    /// Up to `limit` different values of one kind of term, in upper case and in order.
    pub fn values_of(self, kind: &str, limit: usize) -> Result<Vec<String>, StoreError> {
        let (mut values, start) = (BTreeSet::new(), format!("{kind}:"));
        let (mut after, next) =
            (start.clone(), "SELECT term FROM terms WHERE term > ? ORDER BY term LIMIT 1");
        while values.len() < limit
            && let Some(term) = self.one(next, &[&after], |row| row.get::<String>(0))?
            && let Some(value) = term.strip_prefix(&start)
        {
            values.extend(self.cipher.reveal(value.as_bytes()));
            after = term;
        }
        Ok(values.into_iter().collect())
    }
}
