//! People, and the site's areas.

use std::collections::BTreeSet;

use aval_engine::bundle::Description;
use aval_engine::{Phrase, cpf};
use aval_import::{code, fold};
use aval_protocol::{Area, Employee};
use serde_json::{Value, json};

use crate::Kind;
use crate::imports::{add_absences, new_area_id};
use crate::ledger::{Done, Ledger, Verdict, as_shown, filed, filled, no, optional, require, why};
use crate::moves::Listing;
use crate::namesakes::is_close;
use crate::people_index::{PeopleIndex, Person, Unnumbered, could_be, new_id};

pub(super) fn save_area(
    ledger: &mut Ledger<'_>,
    description: &Description,
    sent: Area,
    was: Option<Area>,
) -> Verdict<String> {
    let old = sent.id.as_ref().map(|id| ledger.get::<Area>(Kind::Areas, id)).transpose()?;
    let (old, said) =
        old.map_or((Area { alarm: Some(false), ..Area::default() }, "made"), |old| (old, "corrected"));
    // This edit leaves the alarm as it is, so one that was raised meanwhile is not lost.
    let quiet = |it: Area| Area { alarm: None, alarm_reason: None, alarm_since: None, ..it };
    as_shown(description, Kind::Areas, &quiet(old.clone()), was.filter(|_| sent.id.is_some()).map(quiet))?;
    // A program that knows only names and neighbours must not take away an area's classification or its authority.
    let more = old.more.clone().into_iter().chain(sent.more).collect();
    let sent = ledger.whole(description, Kind::Areas, &Area { more, ..sent }, &old)?;
    let (name, all) = (filled(sent.name.as_deref(), "name")?, filed::<Area>(ledger.db, Kind::Areas, "")?);
    let others = || all.iter().filter(|other| sent.id.is_none() || other.id != sent.id);
    require(
        !others().any(|other| other.name.as_deref().map(fold) == Some(fold(&name))),
        no("taken").with("id", &name),
    )?;
    let free = |id: &String| others().all(|other| other.id.as_ref() != Some(id));
    let id =
        sent.id.clone().or(Some(new_area_id(&name)).filter(free)).unwrap_or(format!("A-{}", ledger.fresh_id));
    let adjacent: BTreeSet<_> =
        sent.adjacent.iter().flatten().filter(|other| **other != id).cloned().collect();
    adjacent.iter().try_for_each(|other| ledger.get::<Area>(Kind::Areas, other).map(drop))?;
    let area = Area { id: Some(id.clone()), adjacent: Some(adjacent.into_iter().collect()), ..sent };
    ledger.put(Kind::Areas, &id, &area, why(said)).map(|()| id)
}

/// An alarm can be raised with no reason, but clearing one needs a reason.
pub(super) fn set_alarm(ledger: &mut Ledger<'_>, id: String, alarm: bool, reason: &str) -> Verdict<String> {
    let reason =
        if alarm { optional(Some(reason), "reason")? } else { Some(filled(Some(reason), "reason")?) };
    let (alarm_reason, alarm_since) = (reason.clone().filter(|_| alarm), alarm.then_some(ledger.now));
    let area = Area { alarm: Some(alarm), alarm_reason, alarm_since, ..ledger.get(Kind::Areas, &id)? };
    ledger
        .put(Kind::Areas, &id, &area, why("area.setAlarm").with("reason", reason.unwrap_or_default()))
        .map(|()| id)
}

pub(super) fn save_employee(
    ledger: &mut Ledger<'_>,
    description: &Description,
    sent: Employee,
    new: bool,
    was: Option<Employee>,
) -> Verdict<Done> {
    let people = PeopleIndex::of(ledger.db, ledger.tenant)?;
    let employer =
        optional(sent.employer.as_deref(), "employer")?.filter(|employer| !people.is_site(employer));
    let cpf = sent.more.get("cpf").and_then(|own| cpf::checked(own.as_str()?));
    let (holder, name) =
        (cpf.as_ref().and_then(|cpf| people.by_cpf(cpf)), sent.name.as_deref().unwrap_or_default());
    let is_taken = |holder: &Person| no("cpfTaken").with("name", holder.label());
    let (id, old) = if new {
        let number = optional(sent.id.as_deref(), "id")?;
        if let Some(number) = &number {
            let is_other = |other: &&Person| holder.is_none_or(|holder| holder.id != other.id);
            let other = people.find(employer.as_deref(), number).filter(is_other).map(|other| &other.name);
            require(other.is_none(), no("numberTaken").with("number", number).with("name", other))?;
            let twin = people.own_twin(number, name).filter(is_other).map(|twin| &twin.name);
            require(twin.is_none(), no("ownPerson").with("number", number).with("name", twin))?;
        }
        if let Some(holder) = holder {
            let listing = Listing { employer: employer.as_deref(), number: number.as_deref() };
            require(could_be(name, &holder.name) && listing.is_another(holder), is_taken(holder))?;
            return take_back(ledger, description, (holder, &listing), &sent);
        }
        let id = match number {
            Some(number) => new_id(employer.as_deref(), &number),
            None => {
                // Any CPF that was typed is judged below, with a message of its own.
                require(
                    sent.more
                        .get("cpf")
                        .is_some_and(|own| own.as_str().is_some_and(|it| !it.trim().is_empty())),
                    no("blank").with("field", "id"),
                )?;
                let twin = people.all().find(|it| it.cpf.is_none() && is_close(name, &it.name));
                require(twin.is_none(), no("maybeOnFile").with("name", twin.map(Person::label)))?;
                Unnumbered::default().next(Some(ledger.db), employer.as_deref())?
            }
        };
        (id, Employee::default())
    } else {
        let id = filled(sent.id.as_deref(), "id")?;
        let old: Employee = ledger.get(Kind::Employees, &id)?;
        require(old.employer.as_deref().map(code) == employer.as_deref().map(code), no("otherEmployer"))?;
        as_shown(description, Kind::Employees, &old, was)?;
        holder.filter(|holder| holder.id != id).map_or(Ok(()), |holder| Err(is_taken(holder)))?;
        (id, old)
    };
    let mut employee = Employee {
        id: Some(id.clone()),
        employer,
        ..ledger.whole(
            description,
            Kind::Employees,
            &Employee { id: Some(id.clone()), ..sent.clone() },
            &old,
        )?
    };
    // A list that is left out stays as it is, since losing an absence could clear someone.
    let is_left_out = |name: &String| sent.more.get(name).is_none_or(|list| list.is_null());
    let stays = |(name, value): &(String, Value)| (value.is_array() || name == "cpf") && is_left_out(name);
    employee.more.extend(old.more.into_iter().filter(stays));
    ledger
        .put(Kind::Employees, &id, &employee, why(if new { "made" } else { "corrected" }))
        .map(|()| (id, None))
}

/// Someone who is registered again, with another employer or number, keeps their one record.
fn take_back(
    ledger: &mut Ledger<'_>,
    description: &Description,
    (holder, listing): (&Person, &Listing<'_>),
    sent: &Employee,
) -> Verdict<Done> {
    let old: Employee = ledger.get(Kind::Employees, &holder.id)?;
    let sent = Employee { id: old.id.clone(), ..sent.clone() };
    let mut employee = json!(ledger.whole(description, Kind::Employees, &sent, &old)?);
    add_absences(&mut employee, old.more.get("absences").cloned());
    listing.write(description, holder, &mut employee);
    ledger.put(Kind::Employees, &holder.id, &employee, why("corrected"))?;
    let doubt = listing.doubt(ledger.db, description, holder, ledger.today())?;
    let remark = Phrase::new(if doubt.is_some() { "remark.moved" } else { "remark.relisted" });
    doubt.into_iter().for_each(|marker| ledger.put_all(vec![marker], why("made")));
    Ok((holder.id.clone(), Some(remark.with("count", 1).with("names", [holder.label()]))))
}
