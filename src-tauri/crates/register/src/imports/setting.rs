//! What a sheet is read against.

use aval_engine::{Instant, Tenant, UserId};
use aval_runtime::store::Db;
use chrono::NaiveDate;

use crate::Denial;
use crate::people_index::PeopleIndex;

/// With no register, only the sheet itself is judged.
pub struct Setting<'a> {
    pub(super) db: Option<Db<'a>>,
    pub(super) people: PeopleIndex,
    pub(super) today: NaiveDate,
    pub(super) attester: String,
}

impl<'a> Setting<'a> {
    pub fn alone(today: NaiveDate) -> Self {
        Self { db: None, people: PeopleIndex::default(), today, attester: String::new() }
    }

    pub fn of(db: Db<'a>, tenant: &Tenant, by: &UserId, now: Instant) -> Result<Self, Denial> {
        let attester = tenant.accounts.get(by).map(|account| account.name.clone()).unwrap_or_default();
        Ok(Self {
            db: Some(db),
            people: PeopleIndex::of(db, tenant)?,
            today: now.with_timezone(&tenant.profile.time_zone).date_naive(),
            attester,
        })
    }
}
