//! Telling who is who. A person is a CPF, or an employer and a number, and never a name.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Tenant;
use aval_import::{code, fold};
use aval_runtime::StoreError;
use aval_runtime::store::Db;

use serde_json::Value;

use crate::Kind;

const PARTICLES: [&str; 6] = ["de", "da", "do", "das", "dos", "e"];
/// Someone with no number is given letters, which nobody's number can be taken for and which spell no word.
const NO_NUMBER: &str = "P-";
const LETTERS: &[u8] = b"BCDFGHJKLMNPQRSTVWXZ";
/// The id of the record that holds the other employer names by which spreadsheets refer to the site itself.
pub(crate) const SITE_NAMES: &str = "site";

/// The key by which a person's id is compared. A spreadsheet drops the zeros in front of a number, and may put stops
/// between its thousands.
pub(crate) fn key(id: &str) -> String {
    let (employer, number) = id.rsplit_once('/').unwrap_or(("", id));
    let is_number = number.split('.').enumerate().all(|(place, digits)| {
        digits.bytes().all(|digit| digit.is_ascii_digit()) && (place == 0 || digits.len() == 3)
    });
    let number = if is_number {
        number.replace('.', "").trim_start_matches('0').to_owned()
    } else {
        number.to_owned()
    };
    format!("{employer}/{number}").to_uppercase()
}

/// Folded, and without the particles.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    fold(name).split(' ').filter(|word| !PARTICLES.contains(word)).map(str::to_owned).collect()
}

/// The same word, or one and its initial.
pub(crate) fn alike(a: &str, b: &str) -> bool {
    a == b || ((a.len() == 1 || b.len() == 1) && a.get(..1) == b.get(..1))
}

/// Whether two spellings could be one person's: the same first name or its initial, and another name in common.
pub(crate) fn could_be(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }
    let (a, b) = (words_of(a), words_of(b));
    let (Some((first, rest)), Some((other_first, other_rest))) = (a.split_first(), b.split_first()) else {
        return false;
    };
    let shared = rest.is_empty()
        || other_rest.is_empty()
        || rest.iter().any(|word| other_rest.iter().any(|other| alike(word, other)));
    (alike(first, other_first) && shared) || BTreeSet::from_iter(&a) == BTreeSet::from_iter(&b)
}

/// A firm's name without its legal form.
pub(crate) fn firm(name: &str) -> String {
    let name = code(name);
    ["-LTDA", "-S-A", "-SA", "-EIRELI", "-EPP", "-ME", "-LTD", "-INC"]
        .iter()
        .fold(name.as_str(), |name, form| name.strip_suffix(form).unwrap_or(name))
        .to_owned()
}

#[derive(Clone, Default)]
pub(crate) struct Person {
    pub id: String,
    pub name: String,
    pub employer: Option<String>,
    pub cpf: Option<String>,
    /// What they have been listed as since they got their id, with the present one last.
    pub later_ids: Vec<String>,
}

impl Person {
    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = &String> {
        [&self.id].into_iter().chain(&self.later_ids)
    }

    pub(crate) fn has_number(&self, number: &str) -> bool {
        self.ids().any(|id| key(number_in(id)) == key(number))
    }

    pub(crate) fn is_unnumbered(&self) -> bool {
        let letters = number_in(&self.id).strip_prefix(NO_NUMBER);
        self.later_ids.is_empty()
            && letters.is_some_and(|it| it.bytes().all(|letter| LETTERS.contains(&letter)))
    }

    pub(crate) fn works_for(&self, employer: Option<&str>) -> bool {
        self.employer.as_deref().map(firm) == employer.map(firm)
    }

    /// As a report names them, such as "Lúcia Magalhães (00231)".
    pub(crate) fn label(&self) -> String {
        format!("{} ({})", self.name, self.id)
    }
}

pub(crate) fn number_in(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or(id)
}

/// Gives ids to people who have no number.
#[derive(Default)]
pub(crate) struct Unnumbered(usize);

impl Unnumbered {
    /// Never one that was withdrawn, whose exams and certificates may still be on file.
    pub(crate) fn next(&mut self, db: Option<Db<'_>>, employer: Option<&str>) -> Result<String, StoreError> {
        if let Some(db) = db.filter(|_| self.0 == 0) {
            self.0 = db.count_records(Kind::Employees.name())? as usize;
        }
        loop {
            self.0 += 1;
            let letter = |place| char::from(LETTERS[self.0 / LETTERS.len().pow(place) % LETTERS.len()]);
            let id = new_id(employer, &format!("{NO_NUMBER}{}", String::from_iter((0..5).rev().map(letter))));
            if db.map(|db| db.record(Kind::Employees.name(), &id)).transpose()?.flatten().is_none() {
                return Ok(id);
            }
        }
    }
}

pub(crate) fn new_id(employer: Option<&str>, number: &str) -> String {
    employer.map_or_else(
        || number.to_uppercase(),
        |employer| format!("{}/{}", code(employer), number.to_uppercase()),
    )
}

/// The id of whoever has that CPF.
pub fn holder_of_cpf(db: Db<'_>, cpf: &str) -> Result<Option<String>, StoreError> {
    let mut found = None;
    db.each_record(Kind::Employees.name(), "", |record, _| {
        found = found.take().or(record["id"].as_str().filter(|_| record["cpf"] == cpf).map(str::to_owned));
    })?;
    Ok(found)
}

#[derive(Default)]
pub(crate) struct PeopleIndex {
    pub site_names: BTreeSet<String>,
    people: BTreeMap<String, Person>,
    /// The key of each person's id, by that of each later one, and by their CPF.
    later: BTreeMap<String, String>,
    cpfs: BTreeMap<String, String>,
    /// The employee numbers of the contractors on file.
    contracted: BTreeSet<String>,
}

impl PeopleIndex {
    pub(crate) fn of(db: Db<'_>, tenant: &Tenant) -> Result<Self, StoreError> {
        let known = crate::stored(db, Kind::Mappings, SITE_NAMES)?.unwrap_or_default();
        let mut index = Self { site_names: crate::typed(&known["names"]), ..Self::default() };
        index.site_names.insert(firm(&tenant.profile.name));
        db.each_record(Kind::Employees.name(), "", |record, _| {
            let text = |field| record[field].as_str().map(str::to_owned);
            let person = Person {
                id: text("id").unwrap_or_default(),
                name: text("name").unwrap_or_default(),
                employer: text("employer"),
                cpf: text("cpf"),
                later_ids: record["laterIds"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str)
                    .map(str::to_owned)
                    .collect(),
            };
            index.later.extend(person.later_ids.iter().map(|id| (key(id), key(&person.id))));
            index.cpfs.extend(person.cpf.clone().map(|cpf| (cpf, key(&person.id))));
            index.contracted.extend(person.id.rsplit_once('/').map(|(_, number)| key(number)));
            index.people.insert(key(&person.id), person);
        })?;
        Ok(index)
    }

    pub(crate) fn is_site(&self, employer: &str) -> bool {
        self.site_names.contains(&firm(employer))
            || ["proprio", "propria", "own", "interno"].contains(&fold(employer).as_str())
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Person> {
        self.people.values()
    }

    pub(crate) fn by_id(&self, id: &str) -> Option<&Person> {
        let own = key(id);
        self.people.get(&own).or_else(|| self.people.get(self.later.get(&own)?))
    }

    pub(crate) fn by_cpf(&self, cpf: &str) -> Option<&Person> {
        self.people.get(self.cpfs.get(cpf)?)
    }

    /// Finds a person by employer and number. With no employer, it looks among the site's own people.
    pub(crate) fn find(&self, employer: Option<&str>, number: &str) -> Option<&Person> {
        let by_whole_id = || {
            self.people
                .get(&key(number))
                .filter(|person| person.employer.as_deref().map(code) == employer.map(code))
        };
        self.by_id(&new_id(employer, number)).or_else(by_whole_id)
    }

    /// The site's own employee with that number and a matching name. If they were on file as a contractor
    /// too, they could sign their own permit.
    pub(crate) fn own_twin(&self, number: &str, name: &str) -> Option<&Person> {
        self.find(None, number).filter(|own| could_be(name, &own.name))
    }

    /// Records `employer` as another name of the site, unless contractors are on file under it. Returns
    /// whether it was added.
    pub(crate) fn adopt(&mut self, employer: &str) -> bool {
        !self.all().any(|person| person.works_for(Some(employer))) && self.site_names.insert(firm(employer))
    }

    pub(crate) fn is_contractors(&self, number: &str) -> bool {
        self.contracted.contains(&key(number))
    }
}
