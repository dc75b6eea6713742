//! Checking the query tables against the journal. Empty temporary tables of the same names (shadows) hide the
//! real ones and are filled from the journal by the usual code. Then the two sets are compared.

use aval_engine::{Flaw, Phrase};

use super::{Db, QUERY_TABLES, StoreError};

/// The SQL expression that names a row in a report, for each of the query tables.
const NAMES: [&str; QUERY_TABLES.len()] = [
    "id",
    "term",
    "kind || ' ' || id",
    "scope || ' ' || owner",
    "dimension || ' ' || name || ' ' || measure",
];

impl Db<'_> {
    pub(crate) fn flaw_in_schema(self) -> Result<Option<Flaw>, StoreError> {
        Ok((!self.0.schema_is_ours()?).then(|| Flaw::elsewhere(Phrase::new("flaw.schema"))))
    }

    /// A flaw for each query table that differs from its shadow or has a faulty index, naming the first row at fault.
    pub(crate) fn flaws_in_tables(self, [real, shadow]: &[String; 2]) -> Result<Vec<Flaw>, StoreError> {
        let mut flaws = Vec::new();
        for (table, name) in QUERY_TABLES.into_iter().zip(NAMES) {
            let only_in = |ours, theirs| {
                format!(
                    "SELECT {name} FROM (SELECT * FROM {ours}.{table} EXCEPT SELECT * FROM {theirs}.{table} ORDER BY 1, 2) AS odd"
                )
            };
            let sql = format!("{} UNION ALL {} LIMIT 1", only_in(real, shadow), only_in(shadow, real));
            let row = match self.one(&sql, &[], |row| row.get(0)) {
                Ok(None) => self.0.index_fault(table),
                other => other,
            };
            let row =
                row.or_else(
                    |error| if error.is_corruption() { Ok(Some(error.to_string())) } else { Err(error) },
                )?;
            flaws.extend(
                row.map(|row| {
                    Flaw::elsewhere(Phrase::new("flaw.table").with("table", table).with("row", row))
                }),
            );
        }
        Ok(flaws)
    }
}
