//! Holding the query tables against the journal. Empty temporary tables of the same names hide the real
//! ones, so the code that fills those fills these; then the two are compared.

use aval_engine::{Flaw, Phrase};
use rusqlite::Connection;

use super::{Db, StoreError, TABLES_SQL, migrate};

/// Each with what names one of its rows.
const TABLES: [(&str, &str); 5] = [
    ("executions", "id"),
    ("terms", "term"),
    ("records", "kind || ' ' || id"),
    ("memory", "scope || ' ' || owner"),
    ("measures", "dimension || ' ' || name || ' ' || measure"),
];

impl Db<'_> {
    /// Until the transaction ends.
    pub(crate) fn shadow_tables(self) -> Result<(), StoreError> {
        let tables =
            TABLES_SQL.split(';').filter_map(|statement| statement.trim().strip_prefix("CREATE TABLE"));
        Ok(tables
            .into_iter()
            .try_for_each(|rest| self.0.execute_batch(&format!("CREATE TEMP TABLE {rest}")))?)
    }

    /// Makes the query tables anew, and empty. Anything that was attached to them goes with them.
    pub(crate) fn empty_tables(self) -> Result<(), StoreError> {
        TABLES
            .iter()
            .try_for_each(|(table, _)| self.0.execute_batch(&format!("DROP TABLE IF EXISTS {table}")))?;
        Ok(self.0.execute_batch(TABLES_SQL)?)
    }

    /// A trigger or a view could change what is read without changing any row.
    pub(crate) fn flaw_in_schema(self) -> Result<Option<Flaw>, StoreError> {
        let listed = |connection: &Connection| {
            let sql = "SELECT group_concat(sql, ';' ORDER BY name) FROM main.sqlite_schema WHERE name NOT LIKE 'sqlite_%'";
            connection.query_row(sql, [], |row| row.get::<_, Option<String>>(0))
        };
        let mut fresh = Connection::open_in_memory()?;
        migrate(&mut fresh)?;
        Ok((listed(self.0)? != listed(&fresh)?).then(|| Flaw::elsewhere(Phrase::new("flaw.schema"))))
    }

    /// The first row of each table that its shadow does not bear out.
    pub(crate) fn flaws_in_tables(self) -> Result<Vec<Flaw>, StoreError> {
        let mut flaws = Vec::new();
        for (table, name) in TABLES {
            let only_in = |ours, theirs| {
                format!(
                    "SELECT {name} FROM (SELECT * FROM {ours}.{table} EXCEPT SELECT * FROM {theirs}.{table} ORDER BY 1, 2)"
                )
            };
            let broken_index =
                format!("SELECT * FROM main.pragma_integrity_check('{table}') WHERE integrity_check != 'ok'");
            let sql = format!(
                "{} UNION ALL {} UNION ALL {broken_index} LIMIT 1",
                only_in("main", "temp"),
                only_in("temp", "main")
            );
            let row = match self.0.query_row(&sql, [], |row| row.get::<_, String>(0)) {
                Err(rusqlite::Error::QueryReturnedNoRows) => continue,
                other => other.unwrap_or_else(|error| error.to_string()),
            };
            flaws.push(Flaw::elsewhere(Phrase::new("flaw.table").with("table", table).with("row", row)));
        }
        Ok(flaws)
    }
}
