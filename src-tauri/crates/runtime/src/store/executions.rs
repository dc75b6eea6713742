//! The table of executions.

use aval_engine::execution::{Event, Measures};
use aval_engine::{Bundle, Execution, ExecutionId, ExecutionState, Instant, UserId};
use chrono::DateTime;
use rusqlite::types::Value as Sql;
use rusqlite::{ToSql, params};
use serde_json::{Value, json};

use super::proofs::Group;
use super::sql::Row;
use super::{Db, StoreError, Term};

const COLUMNS: &str = "first_seq, id, subject, plan, started_by, started_ms, updated_ms, state, live, dead_letters, title, signers";

const LIVE: Group<'static> = ("executions", &[]);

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

/// A filter on executions. An execution must match every part.
#[derive(Clone, Default)]
pub struct Search {
    /// An execution must have at least one term from each of these lists.
    pub terms: Vec<Vec<Term>>,
    pub state: Option<ExecutionState>,
    pub from: Option<Instant>,
    pub until: Option<Instant>,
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
        let unreadable = |error: serde_json::Error| StoreError::Malformed(error.to_string());
        Ok(Self {
            first_seq: row.get(0)?,
            id: row.get::<String>(1)?.into(),
            subject: row.revealed(2)?,
            plan: row.get(3)?,
            started_by: row.revealed(4)?.into(),
            started_at: time(5)?,
            updated_at: time(6)?,
            state: serde_json::from_value(Value::String(row.get(7)?)).map_err(unreadable)?,
            live: row.get(8)?,
            dead_letters: row.get(9)?,
            title: row.get::<Option<String>>(10)?.map(|_| row.revealed(10)).transpose()?,
            signers: serde_json::from_str(&row.revealed(11)?).map_err(unreadable)?,
        })
    }
}

impl Search {
    /// The SQL for this search, with its parameters. Each part comes out of its index in order, so SQLite
    /// merges them and stops when it has enough.
    fn select(&self, db: Db<'_>, before: u64) -> Result<(String, Vec<Sql>), StoreError> {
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
            let (test, value) =
                match &any.iter().map(|it| db.stored_term(it)).collect::<Result<Vec<_>, _>>()?[..] {
                    [only] => ("= ?", only.clone()),
                    many => ("IN (SELECT value FROM json_each(?))", json!(many).to_string()),
                };
            sql += &format!(" INTERSECT SELECT seq FROM terms WHERE seq < ?1 AND term {test}");
            values.push(value.into());
        }
        Ok((sql, values))
    }
}

impl Db<'_> {
    fn tag_of_execution(self, row: &ExecutionRow) -> Result<u128, StoreError> {
        let ExecutionRow { first_seq, id, subject, plan, state, live, .. } = row;
        self.tag(&[json!((first_seq, id, subject, plan, state, live)).to_string().as_bytes()])
    }

    /// Puts a row in each group that it is read in, or takes it out.
    fn count_execution(self, row: &ExecutionRow, signed: fn(u128) -> u128) -> Result<(), StoreError> {
        let tag = signed(self.tag_of_execution(row)?);
        self.count_in(("executions", &[&row.subject]), tag)?;
        self.count_in(LIVE, if row.live { tag } else { 0 })
    }

    fn proved_executions(
        self,
        group: Group<'_>,
        clauses: &str,
        params: &[&dyn ToSql],
    ) -> Result<Vec<ExecutionRow>, StoreError> {
        let tagged = |row: ExecutionRow| Ok((self.tag_of_execution(&row)?, row));
        let mut rows =
            self.proved(group, || self.executions(clauses, params)?.into_iter().map(tagged).collect())?;
        rows.sort_unstable_by_key(|row| row.first_seq);
        Ok(rows)
    }

    pub(crate) fn project_execution(self, row: &ExecutionRow) -> Result<(), StoreError> {
        // If the old row was altered, its group's sum goes wrong for good, which is how that is found.
        match self.executions("WHERE first_seq = ?", &[&row.first_seq]) {
            Err(error) if error.is_corruption() => {}
            old => old?.iter().try_for_each(|old| self.count_execution(old, u128::wrapping_neg))?,
        }
        self.count_execution(row, |tag| tag)?;
        let upsert = "INSERT INTO executions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) ON CONFLICT (first_seq)
                      DO UPDATE SET updated_ms = ?7, state = ?8, live = ?9, dead_letters = ?10, title = ?11, signers = ?12";
        self.run(
            upsert,
            params![
                row.first_seq,
                row.id.as_str(),
                self.hidden(&row.subject)?,
                row.plan,
                self.hidden(row.started_by.as_str())?,
                row.started_at.timestamp_millis(),
                row.updated_at.timestamp_millis(),
                json!(row.state).as_str(),
                row.live,
                row.dead_letters,
                row.title.as_deref().map(|title| self.hidden(title)).transpose()?,
                self.hidden(&json!(row.signers).to_string())?,
            ],
        )
    }

    /// The matching executions whose first entry is before `before`, newest first.
    pub fn search(
        self,
        search: &Search,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<ExecutionRow>, StoreError> {
        let (select, mut values) = search.select(self, before.unwrap_or(u64::MAX))?;
        values.push(Sql::from(limit as i64));
        self.executions(
            &format!("WHERE first_seq IN ({select} ORDER BY 1 DESC LIMIT ?) ORDER BY first_seq DESC"),
            &borrowed(&values),
        )
    }

    /// The first entry of every execution that matches, oldest first.
    pub fn matching(self, search: &Search) -> Result<Vec<u64>, StoreError> {
        let (select, values) = search.select(self, u64::MAX)?;
        self.all(&format!("{select} ORDER BY 1"), &borrowed(&values), |row| row.get(0))
    }

    pub fn live_executions(self) -> Result<Vec<ExecutionRow>, StoreError> {
        self.proved_executions(LIVE, "WHERE live", &[])
    }

    /// The first entry and the id of each live execution, and whether it is running. This needs no key, and proves nothing.
    pub fn live_ids(self) -> Result<Vec<(u64, ExecutionId, bool)>, StoreError> {
        self.all("SELECT first_seq, id, state FROM executions WHERE live", &[], |row| {
            Ok((row.get(0)?, row.plain(1).into(), json!(ExecutionState::Running) == row.plain(2)))
        })
    }

    /// Newest first.
    pub fn executions_of(
        self,
        subject: &str,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<ExecutionRow>, StoreError> {
        let all = self.proved_executions(
            ("executions", &[subject]),
            "WHERE subject = ?",
            &[&self.hidden(subject)?],
        )?;
        Ok(all
            .into_iter()
            .rev()
            .filter(|row| before.is_none_or(|it| row.first_seq < it))
            .take(limit)
            .collect())
    }

    /// Newest first.
    pub fn with_dead_letters(self, limit: usize) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions("WHERE dead_letters ORDER BY first_seq DESC LIMIT ?", &[&limit])
    }

    /// Each subject's latest execution of the plan, if it has ended since then. Newest first.
    pub fn ended_since(
        self,
        plan: &str,
        since: Instant,
        limit: usize,
    ) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions(
            "AS e WHERE updated_ms >= ?1 AND NOT live AND plan = ?3
             AND NOT EXISTS (SELECT 1 FROM executions WHERE subject = e.subject AND first_seq > e.first_seq AND plan = ?3)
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
