//! Telling who is who. A person is an employer and a number, and never a name.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Tenant;
use aval_runtime::StoreError;
use aval_runtime::store::Db;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::Kind;

/// Lower-case words with no accents or punctuation, and with letters apart from digits.
pub fn fold(text: &str) -> String {
    let (mut folded, mut last) = (String::with_capacity(text.len()), ' ');
    for c in text.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase) {
        let c = if c.is_alphanumeric() { c } else { ' ' };
        if c != ' ' {
            folded.extend(
                (!folded.is_empty() && (last == ' ' || last.is_numeric() != c.is_numeric()))
                    .then_some(' ')
                    .into_iter()
                    .chain([c]),
            );
        }
        last = c;
    }
    folded
}

/// "Acme Ltda." is ACME-LTDA.
pub(crate) fn code(text: &str) -> String {
    fold(text).replace(' ', "-").to_uppercase()
}

/// A spreadsheet drops the zeros in front of a number, and only of a number.
pub(crate) fn key(id: &str) -> String {
    let (employer, number) = id.rsplit_once('/').unwrap_or(("", id));
    let number = if number.bytes().all(|digit| digit.is_ascii_digit()) {
        number.trim_start_matches('0')
    } else {
        number
    };
    format!("{employer}/{number}").to_uppercase()
}

/// Whether two spellings could be one person's: the same first name, or its initial and the same last.
pub(crate) fn could_be(a: &str, b: &str) -> bool {
    let (a, b) = (fold(a), fold(b));
    let [(first, last), (other_first, other_last)] =
        [&a, &b].map(|name| (name.split(' ').next().unwrap_or_default(), name.rsplit(' ').next()));
    let reordered = BTreeSet::from_iter(a.split(' ')) == BTreeSet::from_iter(b.split(' '));
    let initial = (first.len() == 1 || other_first.len() == 1) && first.get(..1) == other_first.get(..1);
    first == other_first || reordered || (initial && last == other_last)
}

pub(crate) struct Person {
    pub id: String,
    pub name: String,
    employer: Option<String>,
}

#[derive(Default)]
pub(crate) struct Roll {
    site: String,
    people: BTreeMap<String, Person>,
    /// The numbers that contractors have.
    contracted: BTreeSet<String>,
}

impl Roll {
    pub(crate) fn of(db: Db<'_>, tenant: &Tenant) -> Result<Self, StoreError> {
        let mut roll = Self { site: code(&tenant.profile.name), ..Self::default() };
        db.each_record(Kind::Employees.name(), "", |record, _| {
            let text = |field| record[field].as_str().map(str::to_owned);
            let person = Person {
                id: text("id").unwrap_or_default(),
                name: text("name").unwrap_or_default(),
                employer: text("employer"),
            };
            roll.contracted.extend(person.id.rsplit_once('/').map(|(_, number)| key(number)));
            roll.people.insert(key(&person.id), person);
        })?;
        Ok(roll)
    }

    pub(crate) fn is_site(&self, employer: &str) -> bool {
        code(employer) == self.site
            || ["proprio", "propria", "own", "interno"].contains(&fold(employer).as_str())
    }

    pub(crate) fn new_id(&self, employer: Option<&str>, number: &str) -> String {
        employer.map_or_else(
            || number.to_uppercase(),
            |employer| format!("{}/{}", code(employer), number.to_uppercase()),
        )
    }

    /// With no employer, among the site's own people.
    pub(crate) fn find(&self, employer: Option<&str>, number: &str) -> Option<&Person> {
        let by_whole_id = || {
            self.people
                .get(&key(number))
                .filter(|person| person.employer.as_deref().map(code) == employer.map(code))
        };
        self.people.get(&key(&self.new_id(employer, number))).or_else(by_whole_id)
    }

    pub(crate) fn is_contractors(&self, number: &str) -> bool {
        self.contracted.contains(&key(number))
    }

    /// Everyone, by their folded name.
    pub(crate) fn by_name(&self) -> BTreeMap<String, Vec<&Person>> {
        let mut named = BTreeMap::<_, Vec<_>>::new();
        self.people.values().for_each(|person| named.entry(fold(&person.name)).or_default().push(person));
        named
    }
}
