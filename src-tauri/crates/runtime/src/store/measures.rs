//! The tenant's running totals.

use aval_engine::execution::Measures;
use rusqlite::params;

use super::{Db, StoreError, Tx};

impl Tx<'_> {
    pub(crate) fn add_measures(&self, measures: &Measures) -> Result<(), StoreError> {
        // Each half of the sum is held under 2^62, so that no figure in a bundle can overflow it.
        let mut add = self.db.0.prepare_cached("INSERT INTO measures VALUES (?, ?, ?, ?4) ON CONFLICT DO UPDATE SET total = min(total, (1 << 62) - 1) + ?4")?;
        for ((dimension, name, measure), amount) in measures {
            add.execute(params![dimension, name, measure, amount.min(&(1 << 62))])?;
        }
        Ok(())
    }
}

impl Db<'_> {
    pub fn measures(self) -> Result<Measures, StoreError> {
        let mut query = self.0.prepare_cached("SELECT * FROM measures")?;
        query.query_and_then([], |row| Ok(((row.get(0)?, row.get(1)?, row.get(2)?), row.get(3)?)))?.collect()
    }
}
