//! The tenant's running totals.

use aval_engine::execution::Measures;
use rusqlite::params;

use super::{Db, StoreError};

impl Db<'_> {
    pub(crate) fn project_measures(self, measures: &Measures) -> Result<(), StoreError> {
        // Every total stops under 2^62, so that no figure in a bundle can overflow it.
        const MOST: u64 = (1 << 62) - 1;
        let add = "INSERT INTO measures VALUES (?1, ?2, ?3, ?4) ON CONFLICT (dimension, name, measure)
                   DO UPDATE SET total = CASE WHEN measures.total + ?4 < ?5 THEN measures.total + ?4 ELSE ?5 END";
        measures.iter().try_for_each(|((dimension, name, measure), amount)| {
            self.run(add, params![dimension, name, measure, amount.min(&MOST), MOST])
        })
    }

    pub fn measures(self) -> Result<Measures, StoreError> {
        let totals = self.all("SELECT * FROM measures", &[], |row| {
            Ok(((row.get(0)?, row.get(1)?, row.get(2)?), row.get(3)?))
        });
        Ok(totals?.into_iter().collect())
    }
}
