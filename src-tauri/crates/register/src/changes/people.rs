//! People, their exams and certificates, and the site's areas.

use std::collections::BTreeSet;

use aval_import::{code, fold};
use aval_protocol::{Area, Employee, Exam, Training};
use chrono::NaiveDate;
use serde_json::Value;

use crate::Kind;
use crate::ledger::{Ledger, Verdict, filed, filled, given, no, optional, require, why};
use crate::people_index::PeopleIndex;

pub(crate) fn new_area_id(name: &str) -> String {
    Some(code(name)).filter(|id| !id.is_empty()).unwrap_or_else(|| name.trim().to_owned())
}

pub(super) fn save_area(ledger: &mut Ledger<'_>, sent: Area) -> Verdict<String> {
    let (name, all) = (filled(sent.name.as_deref(), "name")?, filed::<Area>(ledger.db, Kind::Areas, "")?);
    let old = sent.id.as_ref().map(|id| ledger.get::<Area>(Kind::Areas, id)).transpose()?;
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
    let (old, said) =
        old.map_or((Area { alarm: Some(false), ..Area::default() }, "made"), |old| (old, "corrected"));
    let area = Area {
        id: Some(id.clone()),
        name: Some(name),
        adjacent: Some(adjacent.into_iter().collect()),
        ..old
    };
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
    sent: Employee,
    new: bool,
    was: Option<Employee>,
) -> Verdict<String> {
    let (number, people) = (filled(sent.id.as_deref(), "id")?, PeopleIndex::of(ledger.db, ledger.tenant)?);
    let employer =
        optional(sent.employer.as_deref(), "employer")?.filter(|employer| !people.is_site(employer));
    let (id, old) = if new {
        let holder = people.find(employer.as_deref(), &number).map(|holder| &holder.name);
        require(holder.is_none(), no("numberTaken").with("number", &number).with("name", holder))?;
        let twin = people.own_twin(&number, sent.name.as_deref().unwrap_or_default());
        require(
            twin.is_none(),
            no("ownPerson").with("number", &number).with("name", twin.map(|twin| &twin.name)),
        )?;
        (people.new_id(employer.as_deref(), &number), Employee::default())
    } else {
        let old: Employee = ledger.get(Kind::Employees, &number)?;
        require(old.employer.as_deref().map(code) == employer.as_deref().map(code), no("otherEmployer"))?;
        require(was.is_none_or(|was| was == old), no("changed"))?;
        (number, old)
    };
    let absences = sent.absences.or(old.absences).unwrap_or_default();
    for absence in &absences {
        given(absence.sick, "sick")?;
        require(given(absence.from, "from")? <= given(absence.to, "to")?, no("backwards"))?;
    }
    let employee = Employee {
        id: Some(id.clone()),
        name: Some(filled(sent.name.as_deref(), "name")?),
        employer,
        status: Some(given(sent.status, "status")?),
        authorisations: Some(
            BTreeSet::from_iter(sent.authorisations.or(old.authorisations).unwrap_or_default())
                .into_iter()
                .collect(),
        ),
        absences: Some(absences),
    };
    ledger.put(Kind::Employees, &id, &employee, why(if new { "made" } else { "corrected" })).map(|()| id)
}

/// Checks an exam or a certificate, and returns its id. A correction cannot move the record to another person.
fn dated(
    ledger: &Ledger<'_>,
    kind: Kind,
    (id, person): (Option<&String>, Option<&str>),
    (field, day): (&str, Option<NaiveDate>),
    until: Option<NaiveDate>,
) -> Verdict<String> {
    let (person, day) = (ledger.person(person, "employeeId")?, given(day, field)?);
    require(day <= ledger.today(), no("future").with("field", field))?;
    require(until.is_none_or(|until| day <= until), no("backwards"))?;
    let Some(id) = id else { return Ok(ledger.fresh_id.clone()) };
    require(ledger.get::<Value>(kind, id)?["employeeId"] == person, no("otherPerson")).map(|()| id.clone())
}

pub(super) fn save_exam(ledger: &mut Ledger<'_>, sent: Exam) -> Verdict<String> {
    let id = dated(
        ledger,
        Kind::Exams,
        (sent.id.as_ref(), sent.employee_id.as_deref()),
        ("date", sent.date),
        sent.valid_until,
    )?;
    let said = why(if sent.id.is_some() { "corrected" } else { "made" });
    let exam = Exam {
        id: Some(id.clone()),
        employee_id: optional(sent.employee_id.as_deref(), "employeeId")?,
        result: Some(given(sent.result, "result")?),
        fit_for: Some(BTreeSet::from_iter(sent.fit_for.unwrap_or_default()).into_iter().collect()),
        ..sent
    };
    ledger.put(Kind::Exams, &id, &exam, said).map(|()| id)
}

pub(super) fn save_training(ledger: &mut Ledger<'_>, sent: Training) -> Verdict<String> {
    let id = dated(
        ledger,
        Kind::Trainings,
        (sent.id.as_ref(), sent.employee_id.as_deref()),
        ("completedOn", sent.completed_on),
        sent.valid_until,
    )?;
    require(
        sent.hours.is_none_or(|hours| (0.0..=10_000.0).contains(&hours)),
        no("range").with("field", "hours"),
    )?;
    let old =
        sent.id.as_ref().map(|id| ledger.get::<Value>(Kind::Trainings, id)).transpose()?.unwrap_or_default();
    let (said, fields) =
        (why(if sent.id.is_some() { "corrected" } else { "made" }), aval_import::plain(&sent));
    // A field stays marked as attested until it is given another value.
    let mut attested: Vec<String> = crate::typed(&old["attested"]);
    attested.retain(|field| old[field] == fields[field]);
    let training = Training {
        id: Some(id.clone()),
        employee_id: optional(sent.employee_id.as_deref(), "employeeId")?,
        course: Some(aval_import::course_named(&filled(sent.course.as_deref(), "course")?)),
        attested_by: old["attestedBy"].as_str().filter(|_| !attested.is_empty()).map(str::to_owned),
        attested: Some(attested).filter(|fields| !fields.is_empty()),
        ..sent
    };
    ledger.put(Kind::Trainings, &id, &training, said).map(|()| id)
}

pub(super) fn withdraw(ledger: &mut Ledger<'_>, kind: Kind, id: String, reason: &str) -> Verdict<String> {
    ledger.get::<Value>(kind, &id)?;
    ledger
        .put(kind, &id, &Value::Null, why("withdrawn").with("reason", filled(Some(reason), "reason")?))
        .map(|()| id)
}
