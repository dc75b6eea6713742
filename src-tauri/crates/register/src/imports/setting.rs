//! What a sheet is read against.

use std::sync::Arc;

use aval_engine::bundle::Description;
use aval_engine::{Instant, Tenant, UserId};
use aval_runtime::audit::Progress;
use aval_runtime::store::Db;
use chrono::NaiveDate;

use crate::Denial;
use crate::ledger::keeps;
use crate::people_index::PeopleIndex;

/// With no register, only the sheet itself is judged.
pub struct Setting<'a> {
    pub(super) db: Option<Db<'a>>,
    pub(super) description: &'a Description,
    /// Whether the register keeps the people, and the permits, that a row may name.
    pub(super) keeps_people: bool,
    pub(super) keeps_permits: bool,
    pub(super) now: Instant,
    pub(super) zone: chrono_tz::Tz,
    pub(super) people: PeopleIndex,
    pub(super) today: NaiveDate,
    pub(super) attester: String,
    pub(super) meter: Arc<Progress>,
    /// Reading the rows is then half of the work.
    pub(super) will_write: bool,
}

impl<'a> Setting<'a> {
    pub fn alone(description: &'a Description, now: Instant, today: NaiveDate) -> Self {
        Self {
            db: None,
            description,
            keeps_people: false,
            keeps_permits: false,
            zone: chrono_tz::Tz::UTC,
            now,
            people: PeopleIndex::default(),
            today,
            attester: String::new(),
            meter: Arc::default(),
            will_write: false,
        }
    }

    pub fn of(
        db: Db<'a>,
        description: &'a Description,
        tenant: &Tenant,
        by: &UserId,
        now: Instant,
    ) -> Result<Self, Denial> {
        let attester = tenant.accounts.get(by).map(|account| account.name.clone()).unwrap_or_default();
        Ok(Self {
            db: Some(db),
            description,
            keeps_people: keeps(tenant, "employee.get"),
            keeps_permits: keeps(tenant, "workPermit.get"),
            zone: tenant.profile.time_zone,
            now,
            people: PeopleIndex::of(db, tenant)?,
            today: now.with_timezone(&tenant.profile.time_zone).date_naive(),
            attester,
            meter: Arc::default(),
            will_write: false,
        })
    }

    /// The meter counts the rows, and can stop the work.
    pub fn watched(self, meter: Arc<Progress>, will_write: bool) -> Self {
        Self { meter, will_write, ..self }
    }
}
