//! The job under a permit: who was briefed, whose lock is on, and who is inside. The register keeps this wherever the
//! permit itself is kept.

use aval_engine::bundle::Description;
use aval_engine::{Instant, UserId, bare_id, bare_tag};
use aval_import::plain;
use aval_protocol::PermitStatus::{Accepted, Cancelled, Closed, HandedBack, Released, Suspended};
use aval_protocol::{Entry, Inside, Member, Permit};
use aval_runtime::StoreError;
use aval_runtime::store::{Db, Record, RecordsWritten, Tx};
use serde::{Deserialize, Serialize};

use crate::Kind;
use crate::kind::{IDLE, LOCKED, OCCUPIED};
use crate::ledger::{filed, record, stored, typed, why};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Job {
    /// The permit's.
    pub id: String,
    // These four are copied from the permit, so that a muster needs no other system to answer.
    pub title: Option<String>,
    pub area_id: Option<String>,
    pub asset_ids: Vec<String>,
    pub isolation_points: Vec<String>,
    /// Since it was last accepted.
    pub briefed: Vec<String>,
    /// What was found at the job at each acceptance, beyond the analysis.
    pub noticed: Vec<String>,
    pub locks: Vec<Lock>,
    pub inside: Vec<Inside>,
    /// Aval has followed the space since it was last known to be empty, or its attendant has said who is in it.
    pub counted: bool,
    /// The time of the latest exit, which counts while nobody is inside.
    pub empty_since: Option<Instant>,
    /// When someone was last recorded as found inside.
    pub found_at: Option<Instant>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Lock {
    pub employee_id: String,
    pub name: Option<String>,
    pub since: Instant,
}

pub fn is_same_person(one: &str, other: &str) -> bool {
    bare_id(one) == bare_id(other)
}

pub fn share_a_point(these: &[String], those: &[String]) -> bool {
    these.iter().any(|one| those.iter().any(|other| bare_tag(one) == bare_tag(other)))
}

/// The roles that the permit lists that person in.
pub fn roles_of<'a>(permit: &'a Permit, person: &'a str) -> impl Iterator<Item = &'a String> {
    let is_them = move |it: &&Member| it.employee_id.as_ref().is_some_and(|id| is_same_person(id, person));
    permit.crew.iter().flatten().filter(is_them).flat_map(|member| &member.role)
}

pub fn is_entered(description: &Description, permit: &Permit) -> bool {
    description.vocabulary.work.is_entered(permit.work.as_deref().unwrap_or_default())
}

pub fn is_fire_watched(description: &Description, permit: &Permit) -> bool {
    description.vocabulary.work.is_fire_watched(permit.work.as_deref().unwrap_or_default())
}

pub fn is_under_fire_watch(description: &Description, permit: &Permit) -> bool {
    permit.status == Some(HandedBack) && permit.inspected_at.is_none() && is_fire_watched(description, permit)
}

impl Job {
    /// An empty one if nothing has been recorded.
    pub fn of(db: Db<'_>, permit: &str) -> Result<Self, StoreError> {
        let found = stored(db, Kind::Jobs, permit)?.as_ref().map(typed);
        Ok(Self { id: permit.to_owned(), ..found.unwrap_or_default() })
    }

    /// Those with someone inside.
    pub fn occupied(db: Db<'_>) -> Result<Vec<Self>, StoreError> {
        filed(db, Kind::Jobs, OCCUPIED)
    }

    /// Those with someone inside, or a lock on.
    pub fn active(db: Db<'_>) -> Result<Vec<Self>, StoreError> {
        Ok([Self::occupied(db)?, filed(db, Kind::Jobs, LOCKED)?].concat())
    }

    /// In the order of their times.
    pub fn entries(db: Db<'_>, permit: &str) -> Result<Vec<Entry>, StoreError> {
        let mut all: Vec<Entry> = filed(db, Kind::Entries, permit)?;
        all.sort_by_key(|it| (it.at, it.recorded_at));
        Ok(all)
    }

    pub fn has_inside(&self, person: &str) -> bool {
        self.inside.iter().any(|it| is_same_person(&it.employee_id, person))
    }

    pub fn has_lock_of(&self, person: &str) -> bool {
        self.locks.iter().any(|it| is_same_person(&it.employee_id, person))
    }

    pub fn has_briefed(&self, person: &str) -> bool {
        self.briefed.iter().any(|id| is_same_person(id, person))
    }

    pub fn names_inside(&self) -> Vec<&String> {
        self.inside.iter().map(|it| it.name.as_ref().unwrap_or(&it.employee_id)).collect()
    }

    /// Work in the space began where Aval did not see it, and nobody has said since who is inside.
    pub fn needs_a_count(&self, description: &Description, permit: &Permit) -> bool {
        let has_begun = match permit.status {
            Some(Accepted) => true,
            Some(Released | Suspended) => permit.started == Some(true),
            _ => false,
        };
        has_begun && !self.counted && is_entered(description, permit)
    }

    /// What is known of the permit while its source does not answer.
    pub fn as_permit(&self) -> Permit {
        let member = |id: &String| Member { employee_id: Some(id.clone()), ..Member::default() };
        Permit {
            id: Some(self.id.clone()),
            title: self.title.clone(),
            area_id: self.area_id.clone(),
            asset_ids: Some(self.asset_ids.clone()),
            isolation_points: Some(self.isolation_points.clone()),
            crew: Some(self.briefed.iter().map(member).collect()),
            ..Permit::default()
        }
    }

    /// What to write, with the copy of the permit made anew unless that could not be read.
    pub(crate) fn to_record(&self, db: Db<'_>, permit: &Permit) -> Result<Record, StoreError> {
        let mut job = self.clone();
        if permit.id.is_some() {
            (job.title, job.area_id) = (permit.title.clone(), permit.area_id.clone());
            job.asset_ids = permit.asset_ids.clone().unwrap_or_default();
            job.isolation_points = permit.isolation_points.clone().unwrap_or_default();
        }
        Ok(record(Kind::Jobs, &self.id, plain(&job), stored(db, Kind::Jobs, &self.id)?.unwrap_or_default()))
    }
}

/// After changes may have been lost, nobody can say who is inside any space whose work is not over.
pub(crate) fn doubt_who_is_inside(
    tx: &mut Tx<'_>,
    now: Instant,
    by: Option<UserId>,
) -> Result<(), StoreError> {
    let (db, mut records) = (tx.db, Vec::new());
    for job in Job::active(db)?.into_iter().chain(filed(db, Kind::Jobs, IDLE)?).filter(|it| it.counted) {
        let status = stored(db, Kind::Permits, &job.id)?.and_then(|it| typed::<Permit>(&it).status);
        if !matches!(status, Some(HandedBack | Closed | Cancelled)) {
            records.push(Job { counted: false, ..job }.to_record(db, &Permit::default())?);
        }
    }
    if records.is_empty() {
        return Ok(());
    }
    tx.write_records(now, &RecordsWritten { why: why("entry.uncounted"), by, records }).map(drop)
}
