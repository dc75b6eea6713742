//! The tenant's running totals.

use aval_engine::execution::Measures;
use rusqlite::params;

use super::{Db, StoreError};

impl Db<'_> {
    pub(crate) fn project_measures(self, measures: &Measures) -> Result<(), StoreError> {
        // Every total stops under 2^62, so that no figure in a bundle can overflow it.
        const MOST: u64 = (1 << 62) - 1;
        let mut add = self.0.prepare_cached(
            "INSERT INTO measures VALUES (?, ?, ?, ?4) ON CONFLICT DO UPDATE SET total = min(total + ?4, ?5)",
        )?;
        for ((dimension, name, measure), amount) in measures {
            add.execute(params![dimension, name, measure, amount.min(&MOST), MOST])?;
        }
        Ok(())
    }

    pub fn measures(self) -> Result<Measures, StoreError> {
        let mut query = self.0.prepare_cached("SELECT * FROM measures")?;
        query.query_and_then([], |row| Ok(((row.get(0)?, row.get(1)?, row.get(2)?), row.get(3)?)))?.collect()
    }
}
