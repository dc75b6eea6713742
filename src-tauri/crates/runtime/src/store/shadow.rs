//! Checking the query tables against the journal. Empty temporary tables of the same names (shadows) hide the
//! real ones and are filled from the journal by the usual code. Then the two sets are compared.

use std::collections::BTreeSet;

use aval_engine::{Flaw, Hash, Phrase};

use super::sql::Row;
use super::{Db, QUERY_TABLES, Seal, StoreError};

/// The columns that name a row in a report, for each of the query tables.
const NAMES: [&str; QUERY_TABLES.len()] =
    ["id", "term", "kind, id", "scope, owner", "dimension, name, measure", "erased", "id"];
/// Without its measures, which were counted another way. They decide nothing, and the migration counts them again.
const TABLES_OF_FORMAT_1: usize = 4;

impl Db<'_> {
    /// Only the journal of a format 1 store is ever taken over, so its schema is of no account.
    pub(crate) fn flaw_in_schema(self) -> Result<Option<Flaw>, StoreError> {
        let is_ours = !self.cipher.has_key() || self.sql.schema_is_ours()?;
        Ok((!is_ours).then(|| Flaw::elsewhere(Phrase::new("flaw.schema"))))
    }

    /// A flaw for each sealed value and each bundle that does not fit the hash that it is kept under, up to `most`.
    pub(crate) fn misfits(self, most: usize) -> Result<Vec<Flaw>, StoreError> {
        let mut found = Vec::new();
        let mut note = |table: &str, row: Row<'_>, hash: Hash| {
            let flaw = || {
                Flaw::elsewhere(Phrase::new("flaw.table").with("table", table).with("row", self.name(row, 0)))
            };
            found.extend((row.bytes(0) != hash.0 && found.len() < most).then(flaw));
            Ok(())
        };
        self.each("SELECT hash, salt, body FROM sealed", &[], |row| {
            note("sealed", row, Seal::hash(&row.unlocked(1), &row.text(2)))
        })?;
        self.each("SELECT hash, files FROM bundles", &[], |row| {
            note("bundles", row, Hash::of_json(&serde_json::from_str(&row.text(1)).unwrap_or_default()))
        })?;
        Ok(found)
    }

    /// A flaw for each row of a query table that differs from its shadow, up to `most` for a table, and for each faulty index.
    pub(crate) fn flaws_in_tables(self, schemas: &[String; 2], most: usize) -> Result<Vec<Flaw>, StoreError> {
        let (mut flaws, tables) =
            (Vec::new(), if self.cipher.has_key() { usize::MAX } else { TABLES_OF_FORMAT_1 });
        for (table, names) in QUERY_TABLES.into_iter().zip(NAMES).take(tables) {
            let rows = match self.odd_rows(schemas, table, names, most) {
                Err(error) if error.is_corruption() => [error.to_string()].into(),
                other => other?,
            };
            let flaw = |row| Flaw::elsewhere(Phrase::new("flaw.table").with("table", table).with("row", row));
            flaws.extend(rows.into_iter().map(flaw));
        }
        Ok(flaws)
    }

    fn odd_rows(
        self,
        [real, shadow]: &[String; 2],
        table: &str,
        names: &str,
        most: usize,
    ) -> Result<BTreeSet<String>, StoreError> {
        let only_in = |ours, theirs| {
            format!(
                "SELECT {names} FROM (SELECT * FROM {ours}.{table} EXCEPT SELECT * FROM {theirs}.{table}) AS odd"
            )
        };
        let sql = format!("{} UNION {} LIMIT {most}", only_in(real, shadow), only_in(shadow, real));
        let named =
            |row: Row<'_>| Ok(Vec::from_iter((0..row.0.len()).map(|it| self.name(row, it))).join(" "));
        let rows = BTreeSet::from_iter(self.all(&sql, &[], named)?);
        Ok(if rows.is_empty() { self.sql.index_fault(table)?.into_iter().collect() } else { rows })
    }

    /// A column as a person can read it, whether it is a number, a hash, a term or an encrypted text.
    fn name(self, row: Row<'_>, column: usize) -> String {
        let Ok(text) = row.get::<String>(column) else {
            return row
                .get::<i64>(column)
                .map_or_else(|_| hex::encode(row.bytes(column)), |it| it.to_string());
        };
        let (kind, value) = text.split_at(text.find(':').map_or(0, |at| at + 1));
        self.cipher.reveal(value.as_bytes()).map_or_else(|| text.clone(), |value| format!("{kind}{value}"))
    }
}
