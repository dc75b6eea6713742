//! The table of executions, and the terms that they and other entries are found by.

use std::collections::BTreeSet;

use aval_engine::execution::{Event, Measures};
use aval_engine::{Bundle, Execution, ExecutionId, ExecutionState, Instant, UserId};
use chrono::DateTime;
use rusqlite::types::Value as Sql;
use rusqlite::{ToSql, params};
use serde_json::{Value, json};

use super::sql::Row;
use super::{Db, StoreError};

/// Terms are cut short because a database limits the size of an index's keys, and a source's labels may be any length.
const LONGEST_TERM_CHARS: usize = 500;
const COLUMNS: &str = "first_seq, id, subject, plan, started_by, started_ms, updated_ms, state, live, dead_letters, title, signers";

#[derive(Clone, Debug, PartialEq)]
pub struct ExecutionRow {
    pub first_seq: u64,
    pub id: ExecutionId,
    pub subject: String,
    pub plan: String,
    pub started_by: UserId,
    pub started_at: Instant,
    pub updated_at: Instant,
    pub state: ExecutionState,
    pub live: bool,
    pub dead_letters: bool,
    pub title: Option<String>,
    pub signers: Vec<UserId>,
}

/// A search term, as `kind:VALUE`. Letter case and surrounding spaces make no difference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(String);

/// A filter on executions. An execution must match every part.
#[derive(Clone, Default)]
pub struct Search {
    /// An execution must have at least one term from each of these lists.
    pub terms: Vec<Vec<Term>>,
    pub state: Option<ExecutionState>,
    pub from: Option<Instant>,
    pub until: Option<Instant>,
}

impl Term {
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

/// What an entry with these events adds to the totals. An unverified execution ends more than once, and
/// counts once.
pub(crate) fn measures_gained(it: &Execution, events: &[Event], bundle: &Bundle) -> Option<Measures> {
    let ends = events.iter().any(|event| matches!(event, Event::ExecutionEnded(_)));
    (ends && it.settlement.is_none() && it.intent.as_ref().is_none_or(|intent| !intent.read_again))
        .then(|| it.measures(bundle))
}

impl ExecutionRow {
    pub(crate) fn of(it: &Execution, first_seq: u64) -> Self {
        Self {
            first_seq,
            id: it.origin.id.clone(),
            subject: it.origin.subject.clone(),
            plan: it.origin.plan.clone(),
            started_by: it.origin.by.clone(),
            started_at: it.started_at,
            updated_at: it.updated_at,
            state: it.state(),
            live: it.is_live(),
            dead_letters: it.letters.iter().any(|letter| letter.dead.is_some()),
            title: it.labels.get("title").and_then(|titles| titles.first()).cloned(),
            signers: it.signers.clone(),
        }
    }

    fn read(row: Row<'_>) -> Result<Self, StoreError> {
        let time = |column| row.get(column).map(|ms| DateTime::from_timestamp_millis(ms).unwrap_or_default());
        Ok(Self {
            first_seq: row.get(0)?,
            id: row.get::<String>(1)?.into(),
            subject: row.get(2)?,
            plan: row.get(3)?,
            started_by: row.get::<String>(4)?.into(),
            started_at: time(5)?,
            updated_at: time(6)?,
            state: serde_json::from_value(Value::String(row.get(7)?))?,
            live: row.get(8)?,
            dead_letters: row.get(9)?,
            title: row.get(10)?,
            signers: serde_json::from_str(&row.get::<String>(11)?)?,
        })
    }
}

impl Search {
    /// The SQL for this search, with its parameters. Each part comes out of its index in order, so SQLite
    /// merges them and stops when it has enough.
    fn select(&self, before: u64) -> (String, Vec<Sql>) {
        let ms = |time: Option<Instant>, otherwise| {
            Sql::from(time.map_or(otherwise, |time| time.timestamp_millis()))
        };
        let state = json!(self.state).as_str().map(str::to_owned);
        let mut values = vec![
            Sql::from(before.min(i64::MAX as u64) as i64),
            ms(self.from, i64::MIN),
            ms(self.until, i64::MAX),
            state.into(),
        ];
        let mut sql = "SELECT first_seq FROM executions WHERE first_seq < ?1 AND started_ms >= ?2 AND started_ms < ?3 AND (state = ?4 OR ?4 IS NULL)".to_owned();
        for any in &self.terms {
            let (test, value) = match &any[..] {
                [only] => ("= ?", only.0.clone()),
                _ => (
                    "IN (SELECT value FROM json_each(?))",
                    json!(any.iter().map(|term| &term.0).collect::<Vec<_>>()).to_string(),
                ),
            };
            sql += &format!(" INTERSECT SELECT seq FROM terms WHERE seq < ?1 AND term {test}");
            values.push(value.into());
        }
        (sql, values)
    }
}

impl Db<'_> {
    pub(crate) fn project_execution(self, row: &ExecutionRow) -> Result<(), StoreError> {
        let upsert = "INSERT INTO executions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) ON CONFLICT (first_seq)
                      DO UPDATE SET updated_ms = ?7, state = ?8, live = ?9, dead_letters = ?10, title = ?11, signers = ?12";
        self.run(
            upsert,
            params![
                row.first_seq,
                row.id.as_str(),
                row.subject,
                row.plan,
                row.started_by.as_str(),
                row.started_at.timestamp_millis(),
                row.updated_at.timestamp_millis(),
                json!(row.state).as_str(),
                row.live,
                row.dead_letters,
                row.title,
                json!(row.signers).to_string(),
            ],
        )
    }

    pub(crate) fn project_terms(
        self,
        seq: u64,
        terms: impl IntoIterator<Item = Term>,
    ) -> Result<(), StoreError> {
        let insert = "INSERT INTO terms VALUES (?, ?) ON CONFLICT DO NOTHING";
        terms.into_iter().try_for_each(|term| self.run(insert, params![term.0, seq]))
    }

    /// The numbers of the entries that have the term, oldest first. An execution is listed by its first entry.
    pub fn having(self, term: &Term) -> Result<Vec<u64>, StoreError> {
        self.all("SELECT seq FROM terms WHERE term = ? ORDER BY seq", &[&term.0], |row| row.get(0))
    }

    /// The different values of one kind of term, in upper case.
    pub fn values_of(self, kind: &str, limit: usize) -> Result<Vec<String>, StoreError> {
        let mut values = Vec::<String>::new();
        while values.len() < limit {
            let after = format!("{kind}:{}", values.last().map_or("", String::as_str));
            let next = "SELECT term FROM terms WHERE term > ? ORDER BY term LIMIT 1";
            let term: Option<String> = self.one(next, &[&after], |row| row.get(0))?;
            let Some(value) = term.as_ref().and_then(|term| term.strip_prefix(kind)?.strip_prefix(':'))
            else {
                break;
            };
            values.push(value.to_owned());
        }
        Ok(values)
    }

    /// The matching executions whose first entry is before `before`, newest first.
    pub fn search(
        self,
        search: &Search,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<ExecutionRow>, StoreError> {
        let (select, mut values) = search.select(before.unwrap_or(u64::MAX));
        values.push(Sql::from(limit as i64));
        self.executions(
            &format!("WHERE first_seq IN ({select} ORDER BY 1 DESC LIMIT ?) ORDER BY first_seq DESC"),
            &borrowed(&values),
        )
    }

    /// The first entry of every execution that matches, oldest first.
    pub fn matching(self, search: &Search) -> Result<Vec<u64>, StoreError> {
        let (select, values) = search.select(u64::MAX);
        self.all(&format!("{select} ORDER BY 1"), &borrowed(&values), |row| row.get(0))
    }

    pub fn live_executions(self) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions("WHERE live ORDER BY first_seq", &[])
    }

    /// Newest first.
    pub fn executions_of(
        self,
        subject: &str,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions(
            "WHERE subject = ? AND first_seq < ? ORDER BY first_seq DESC LIMIT ?",
            params![subject, before.unwrap_or(i64::MAX as u64), limit],
        )
    }

    /// Newest first.
    pub fn with_dead_letters(self, limit: usize) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions("WHERE dead_letters ORDER BY first_seq DESC LIMIT ?", &[&limit])
    }

    /// The executions that have ended since then, newest first. For `plan`, only each subject's latest is included.
    pub fn ended_since(
        self,
        plan: &str,
        since: Instant,
        limit: usize,
    ) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions(
            "AS e WHERE updated_ms >= ?1 AND NOT live
             AND NOT EXISTS (SELECT 1 FROM executions WHERE subject = e.subject AND first_seq > e.first_seq AND plan = e.plan AND plan = ?3)
             ORDER BY updated_ms DESC LIMIT ?2",
            params![since.timestamp_millis(), limit, plan],
        )
    }

    fn executions(self, clauses: &str, params: &[&dyn ToSql]) -> Result<Vec<ExecutionRow>, StoreError> {
        self.all(&format!("SELECT {COLUMNS} FROM executions {clauses}"), params, ExecutionRow::read)
    }
}

fn borrowed(values: &[Sql]) -> Vec<&dyn ToSql> {
    values.iter().map(|value| value as _).collect()
}
