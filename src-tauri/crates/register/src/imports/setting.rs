//! What a sheet is read against.

use std::sync::Arc;

use aval_engine::bundle::{Description, Holds, RecordKind};
use aval_engine::{Instant, Tenant, UserId};
use aval_import::{Fields, fault};
use aval_runtime::audit::Progress;
use aval_runtime::store::Db;
use chrono::{NaiveDate, NaiveDateTime};
use serde_json::{Value, json};

use crate::Denial;
use crate::conform::Conforming;
use crate::ledger::{Verdict, keeps};
use crate::people_index::PeopleIndex;

/// With no register, only the sheet itself is judged.
pub struct Setting<'a> {
    pub(super) db: Option<Db<'a>>,
    pub(super) description: &'a Description,
    /// Whether the register keeps the people, and the permits, that a row may name.
    pub(super) keeps_people: bool,
    pub(super) keeps_permits: bool,
    pub(super) keeps_areas: bool,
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
            keeps_areas: false,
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
            keeps_areas: keeps(tenant, "area.search"),
            zone: tenant.profile.time_zone,
            now,
            people: PeopleIndex::of(db, tenant)?,
            today: now.with_timezone(&tenant.profile.time_zone).date_naive(),
            attester,
            meter: Arc::default(),
            will_write: false,
        })
    }

    /// Holds a row's fields to their description, and finds the people whom they name.
    pub(super) fn conformed(&self, kind: &RecordKind, mut own: Fields) -> Verdict<Fields> {
        if own.is_empty() {
            return Ok(own);
        }
        for field in kind.fields.iter().filter(|field| field.holds == Holds::Instant) {
            let local = own.get(&field.name).and_then(|it| it.as_str()?.parse::<NaiveDateTime>().ok());
            own.extend(
                local
                    .and_then(|it| it.and_local_timezone(self.zone).single())
                    .map(|at| (field.name.clone(), json!(at))),
            );
        }
        let person = |id: &str| match self
            .people
            .find(id.split_once('/').map(|(firm, _)| firm), id.rsplit('/').next().unwrap_or(id))
        {
            None if self.keeps_people => Err(fault("notOnFile").with("number", id).into()),
            found => Ok(found.map_or(id, |person| &person.id).to_owned()),
        };
        let Self { description, now, today, .. } = *self;
        let mut conformed = Conforming { description, kind, now, today, person: &person }
            .record(&own.clone().into(), &Value::Null)?;
        Ok(own.keys().map(|name| (name.clone(), conformed[name].take())).collect())
    }

    /// The meter counts the rows, and can stop the work.
    pub fn watched(self, meter: Arc<Progress>, will_write: bool) -> Self {
        Self { meter, will_write, ..self }
    }
}
