//! The built-in site system. Its records are a projection of the tenant's journal.

use async_trait::async_trait;
use aval_engine::bundle::Description;
use aval_engine::{Bundle, Cause, Failure, Grant, Hash, Instant, Phrase, Query, Source, Tenant, UserId};
use aval_protocol::{Area, Employee, EmployeeStatus};
use aval_runtime::store::{Db, RecordsWritten, Tx};
use aval_runtime::{Clock, Connector, Fault, Order, Reply, Store, StoreError};
use serde_json::{Value, json};

use crate::capabilities::{Operation, released};
use crate::changes;
use crate::imports::new_area_id;
use crate::ledger::{Denial, Done, Ledger, filled, no, record, require, stored};
use crate::reads::{read, still_holds};
use crate::{Enclosed, Kind, SiteFile, attachments, imports, supplements};

/// What evidence calls the register.
pub const SOURCE: &str = "register";

pub struct Register {
    pub store: Store,
    pub clock: Clock,
}

/// Writes a site's records into the register.
pub fn seed(
    tx: &mut Tx<'_>,
    description: &Description,
    at: Instant,
    site: &SiteFile,
) -> Result<(), StoreError> {
    let records = Kind::all(description).chain([Kind::Jobs]).flat_map(|kind| {
        site.select(kind, |_, _| true)
            .map(move |(id, body)| record(kind, id, site.spelt_out(description, kind, body), Value::Null))
    });
    tx.write_records(
        at,
        &RecordsWritten { why: Phrase::new("why.seeded"), by: None, records: records.collect() },
    )?;
    let has_tests = site.select(Kind::GasTests, |_, _| true).next().is_some();
    if has_tests { crate::note_recent_tests(tx, at) } else { Ok(()) }
}

/// Puts a new site's areas on file, and those of its people who have an account. Each area's `adjacent` holds
/// names, not ids.
pub fn set_up(
    tx: &mut Tx<'_>,
    description: &Description,
    tenant: &Tenant,
    at: Instant,
    areas: &[Area],
) -> Result<(), Denial> {
    let (mut ledger, mut ids) = (Ledger::new(tx.db, tenant, at, None, String::new()), Vec::new());
    for area in areas {
        let name = filled(area.name.as_deref(), "name")?;
        let id = new_area_id(&name);
        require(!ids.contains(&id), no("taken").with("id", &name))?;
        let adjacent: Vec<_> = area
            .adjacent
            .iter()
            .flatten()
            .map(|name| new_area_id(name))
            .filter(|other| *other != id)
            .collect();
        for other in &adjacent {
            let listed = areas.iter().flat_map(|area| &area.name).any(|name| new_area_id(name) == *other);
            require(listed, no("absent").with("kind", "kind.areas").with("id", other))?;
        }
        let area = Area {
            id: Some(id.clone()),
            name: Some(name),
            adjacent: Some(adjacent),
            alarm: Some(false),
            ..Area::default()
        };
        ledger.put(Kind::Areas, &id, &area, Phrase::new("why.setUp"))?;
        ids.push(id);
    }
    for (id, account) in tenant
        .accounts
        .values()
        .filter_map(|account| Some((aval_engine::typed_id(account.employee_id.as_ref()?), account)))
    {
        let (status, name) = (Some(EmployeeStatus::Active), Some(account.name.clone()));
        let employee = Employee { id: Some(id.clone()), name, status, ..Employee::default() };
        let employee = ledger.conformed(description, Kind::Employees, &employee, &Employee::default())?;
        ledger.put(Kind::Employees, &id, &employee, Phrase::new("why.setUp"))?;
    }
    Ok(ledger.write(tx)?)
}

/// For a permit's timeline: something that a person did in another system, through Aval.
pub fn note(tx: &mut Tx<'_>, at: Instant, by: UserId, permit: &str, why: Phrase) -> Result<(), StoreError> {
    let records = vec![record(
        Kind::Notes,
        &format!("{permit}/{}", tx.db.last(None)?.seq),
        json!({ "permitId": permit }),
        Value::Null,
    )];
    tx.write_records(at, &RecordsWritten { why, by: Some(by), records }).map(drop)
}

/// The id and name of every employee, or of every area.
pub fn names(db: Db<'_>, kind: Kind<'_>) -> Result<Vec<(String, String)>, StoreError> {
    let mut names = Vec::new();
    db.each_record(kind.name(), "", |record, _| {
        names.extend(
            record["id"]
                .as_str()
                .zip(record["name"].as_str())
                .map(|(id, name)| (id.to_owned(), name.to_owned())),
        );
    })?;
    Ok(names)
}

#[async_trait]
impl Connector for Register {
    fn source(&self) -> Source {
        Source { name: SOURCE.to_owned(), official: true }
    }

    async fn call(&self, bundle: &Bundle, grant: &Grant, order: &Order) -> Result<Reply, Fault> {
        let (query, clock, description) = (grant.query().clone(), self.clock, bundle.description.clone());
        let writes = bundle
            .capabilities
            .get(&query.capability)
            .is_some_and(|it| it.kind == aval_engine::bundle::Kind::Mutation);
        let outcome = if writes {
            let order = order.clone();
            self.store.write(move |tx| write(tx, &description, clock.now(), &query, &order)).await
        } else {
            self.store.quick().read(move |db| read(db, &description, &query, clock.now())).await
        };
        let failure = |error| match error {
            StoreError::Stopped => Failure::refused(no("stopped")),
            other => Failure::because(Cause::Unavailable, other.to_string()),
        };
        Ok(outcome.map_err(failure)??)
    }

    async fn supplement(&self, bundle: &Bundle, query: &Query, records: &mut Value) -> Result<(), Failure> {
        if !supplements::are_read_by(&bundle.description, query) {
            return Ok(());
        }
        let (description, query, mut own) = (bundle.description.clone(), query.clone(), records.take());
        let read = self
            .store
            .quick()
            .read(move |db| supplements::add(db, &description, &query, &mut own).map(|()| own));
        *records = read.await.map_err(|error| Failure::because(Cause::Unavailable, error.to_string()))?;
        Ok(())
    }
}

/// Makes a change, in the same transaction as the test that the reads it rests on still hold.
fn write(
    tx: &mut Tx<'_>,
    description: &Description,
    now: Instant,
    query: &Query,
    order: &Order,
) -> Result<Result<Reply, Failure>, StoreError> {
    for ground in &order.grounds {
        if !still_holds(tx.db, description, ground, now)? {
            return Ok(Err(Cause::Stale.into()));
        }
    }
    let body = match Operation::of(description, query) {
        Ok(Operation::Release(id)) => release(tx, now, id, query)?,
        _ => match change(tx, description, now, query, order) {
            Err(Denial::Store(error)) => return Err(error),
            Err(Denial::Refused(why)) => Err(Failure::refused(why)),
            Ok(body) => Ok(body),
        },
    };
    Ok(body.map(|body| Reply { body: Some(body), ..Reply::default() }))
}

fn release(
    tx: &mut Tx<'_>,
    now: Instant,
    id: &str,
    query: &Query,
) -> Result<Result<Value, Failure>, StoreError> {
    let before = stored(tx.db, Kind::Permits, id)?;
    let permit = released(before.clone(), &query.args);
    if let Ok(permit) = &permit {
        let why = Phrase::new("why.released").with("execution", &query.args["executionId"]);
        tx.write_records(
            now,
            &RecordsWritten {
                why,
                by: None,
                records: vec![record(Kind::Permits, id, permit.clone(), before.unwrap_or_default())],
            },
        )?;
    }
    Ok(permit)
}

/// A person's change. A repeat of the call finds its receipt, and does nothing more.
fn change(
    tx: &mut Tx<'_>,
    description: &Description,
    now: Instant,
    query: &Query,
    order: &Order,
) -> Result<Value, Denial> {
    let (by, key) = order.by.clone().zip(order.idempotency_key.as_ref()).ok_or_else(|| no("nobody"))?;
    let content = Hash::of_json(&json!([key, query.capability, query.args])).to_string();
    let key =
        if order.once { Hash::of_json(&json!([key, query.capability])).to_string() } else { content.clone() };
    if let Some(receipt) = stored(tx.db, Kind::Receipts, &key)? {
        let is_same = receipt.get("of").is_none_or(|of| *of == content);
        return require(is_same, no("alreadyDone").with("id", &receipt["id"])).map(|()| receipt);
    }
    let (tenant, _) = tx.db.tenant()?;
    let (enclosed, db) = (order.file.as_deref(), tx.db);
    let mut ledger = Ledger::new(db, &tenant, now, Some(by), key[..10].to_uppercase());
    ledger.enclosed = enclosed.and_then(|it| it.downcast_ref::<Enclosed>()).unwrap_or(ledger.enclosed);
    let (id, remark): Done = if let Some(sheet) = enclosed.and_then(|it| it.downcast_ref()) {
        imports::apply(&mut ledger, description, &query.args, sheet)?
    } else if let Some(file) = enclosed.and_then(|it| it.downcast_ref()) {
        (attachments::add(tx, &mut ledger, description, file)?, None)
    } else {
        changes::make(&mut ledger, description, query)?
    };
    let mut receipt = json!({ "id": id, "remark": remark });
    if order.once {
        receipt["of"] = json!(content);
    }
    ledger.sign_off(&key, &receipt);
    ledger.write(tx)?;
    Ok(receipt)
}
