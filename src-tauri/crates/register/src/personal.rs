//! What the register holds on one person.

use aval_engine::bundle::Description;
use aval_engine::{ExecutionState, Instant, UserId};
use aval_runtime::StoreError;
use aval_runtime::store::{Db, Record, Search, Stream, Term};
use chrono::Months;
use serde_json::{Value, json};

use crate::kind::STATUSES;
use crate::ledger::text;
use crate::{Kind, RELEASE_PLAN};

/// The law has a site keep its permits for five years.
const PERMITS_KEPT_FOR: Months = Months::new(60);

/// Every change to their own records, oldest first, with when it was made and by whom. Format 1 did not say whose a
/// record was, so every entry is looked through.
pub fn changes_to(db: Db<'_>, person: &str) -> Result<Vec<(Instant, Option<UserId>, Record)>, StoreError> {
    let is_theirs = |it: &Record| {
        (it.kind == Kind::Employees.name() && it.id == person)
            || [&it.body, &it.before].iter().any(|body| body["employeeId"] == person)
    };
    let mut all = Vec::new();
    for seq in db.entries_in(&Stream::Records, u64::MAX, i64::MAX as usize)?.into_iter().rev() {
        let entry = match db.entry::<aval_runtime::store::RecordsWritten>(seq) {
            Err(StoreError::Damaged(_)) => continue,
            entry => entry?,
        };
        for written in entry.events {
            let own = written.records.into_iter().filter(is_theirs);
            all.extend(own.map(|record| (entry.header.at, written.by.clone(), record)));
        }
    }
    Ok(all)
}

/// The permits that name them, or whose tests, isolations or analyses do.
pub fn permits_of(db: Db<'_>, description: &Description, person: &str) -> Result<Vec<Value>, StoreError> {
    let (id, mut all) = (json!(person).to_string(), Vec::new());
    let of_permit = Vec::from_iter(
        Kind::all(description)
            .chain([Kind::Entries])
            .filter(|it| it.owner() == Some(aval_engine::bundle::Owner::Permit)),
    );
    for status in STATUSES.into_iter().chain([""]) {
        for (permit, _) in db.records(Kind::Permits.name(), status)? {
            let mut is_named = permit.to_string().contains(&id);
            for kind in &of_permit {
                is_named = is_named
                    || db
                        .records(kind.name(), text(&permit, "id"))?
                        .iter()
                        .any(|it| it.0.to_string().contains(&id));
            }
            all.extend(is_named.then_some(permit));
        }
    }
    Ok(all)
}

/// The permit of theirs that must be kept longest, and until when. An unfinished one counts from now.
pub fn kept_until(
    db: Db<'_>,
    description: &Description,
    person: &str,
    now: Instant,
) -> Result<Option<(Instant, String)>, StoreError> {
    let ended = |permit: Value| {
        let times = ["endsAt", "handedBackAt"].map(|field| text(&permit, field).parse::<Instant>().ok());
        let last = times.into_iter().max().flatten();
        let at = match text(&permit, "status") {
            "CANCELLED" => return None,
            "CLOSED" => last.unwrap_or(now),
            _ => last.unwrap_or(now).max(now),
        };
        Some((at, text(&permit, "id").to_owned()))
    };
    // These also find a permit that another system keeps, or that they were taken off.
    let released = Search {
        terms: vec![vec![Term::new("person", person)]],
        state: Some(ExecutionState::Completed),
        ..Search::default()
    };
    let released =
        db.search(&released, None, i64::MAX as usize)?.into_iter().filter(|it| it.plan == RELEASE_PLAN);
    let all = permits_of(db, description, person)?
        .into_iter()
        .filter_map(ended)
        .chain(released.map(|it| (it.updated_at, it.subject)));
    Ok(all
        .max()
        .map(|(at, permit)| (at.checked_add_months(PERMITS_KEPT_FOR).unwrap_or(Instant::MAX_UTC), permit)))
}
