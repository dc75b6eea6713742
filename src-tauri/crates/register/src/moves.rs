//! Someone who is on file, and is now listed under another employer or number. They keep their id and their history.

use aval_engine::bundle::Description;
use aval_runtime::store::{Db, Record};
use chrono::{Days, NaiveDate};
use serde_json::{Value, json};

use crate::imports::marker;
use crate::ledger::Verdict;
use crate::people_index::{Person, firm, key, new_id, number_in};

/// An exam that is older than this when someone moves was not made for their new job.
const HIRING_TAKES_AT_MOST: Days = Days::new(90);

/// With no employer, they are one of the site's own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listing<'a> {
    pub employer: Option<&'a str>,
    pub number: Option<&'a str>,
}

impl Listing<'_> {
    /// The same for every row of one employment.
    pub(crate) fn key(&self) -> String {
        format!(
            "{} {}",
            self.employer.map(firm).unwrap_or_default(),
            self.number.map(key).unwrap_or_default()
        )
    }

    fn is(&self, id: &str) -> bool {
        id.rsplit_once('/').map(|(employer, _)| firm(employer)) == self.employer.map(firm)
            && self.number.is_none_or(|number| key(number) == key(number_in(id)))
    }

    /// Whether it is not the person's present employment.
    pub(crate) fn is_another(&self, person: &Person) -> bool {
        let is_present = |number| {
            person.ids().next_back().is_some_and(|id| [id, number_in(id)].map(key).contains(&key(number)))
        };
        !person.works_for(self.employer) || (!person.is_unnumbered() && !self.number.is_none_or(is_present))
    }

    /// Whether it is with an employer that the person has since left.
    pub(crate) fn is_former(&self, person: &Person) -> bool {
        !person.works_for(self.employer) && person.ids().any(|id| self.is(id))
    }

    /// Makes it the present one in the person's record.
    pub(crate) fn write(&self, description: &Description, person: &Person, employee: &mut Value) {
        let Some(fields) = employee.as_object_mut() else { return };
        if !person.works_for(self.employer) {
            fields.shift_remove("employer");
            fields.extend(self.employer.map(|employer| ("employer".to_owned(), json!(employer))));
        }
        let is_kept = description.fields("employees").iter().any(|field| field.name == "laterIds");
        // Aval's own export gives a contractor's whole id as their number.
        let number = self.number.filter(|number| !number.contains('/') || key(number) != key(&person.id));
        let is_new = is_kept && (self.is_another(person) || person.is_unnumbered());
        if let Some(id) = number.filter(|_| is_new).map(|number| new_id(self.employer, number)) {
            let others = person.later_ids.iter().filter(|own| key(own) != key(&id));
            fields.insert("laterIds".to_owned(), others.chain([&id]).map(String::as_str).collect());
        }
    }

    /// An exam finds someone fit for one employer's job. With another, their fitness is unknown until they have a new one.
    pub(crate) fn doubt(
        &self,
        db: Db<'_>,
        description: &Description,
        person: &Person,
        today: NaiveDate,
    ) -> Verdict<Option<Record>> {
        let Some(exams) = description.kind("exams").filter(|_| !person.works_for(self.employer)) else {
            return Ok(None);
        };
        let days = db.records(&exams.plural, &person.id)?.into_iter().map(|(exam, _)| exam["date"].clone());
        let Some(latest) = days.filter_map(|day| day.as_str()?.parse::<NaiveDate>().ok()).max() else {
            return Ok(None);
        };
        let earliest = (latest + Days::new(1)).max(today - HIRING_TAKES_AT_MOST);
        let marker = marker(db, exams, &person.id, &format!(":{earliest}"))?;
        Ok(marker.before.is_null().then_some(marker))
    }
}
