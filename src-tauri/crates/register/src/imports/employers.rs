//! Whether an employer that a sheet names is the site itself, or a contractor.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Phrase;
use aval_import::{ImportKind, Rows, Wording, chosen, fold};
use aval_protocol::ImportOptions;

use super::doubts;
use crate::ledger::Verdict;
use crate::people_index::{PeopleIndex, firm};

const CHOICES: [&str; 2] = ["OWN", "CONTRACTOR"];

/// Adopts each employer that is said or shown to be the site. Returns those that are new, and what was assumed.
pub(super) fn sort_out(
    rows: &Rows<'_>,
    options: &ImportOptions,
    people: &mut PeopleIndex,
) -> Verdict<(Vec<Wording>, Vec<Phrase>)> {
    let given = options.values.as_ref().and_then(|all| all.get("employer")).into_iter().flatten();
    let given: BTreeMap<_, _> = given.map(|(name, value)| (firm(name), value)).collect();
    let known: BTreeSet<_> = people.all().filter_map(|person| person.employer.as_deref().map(firm)).collect();
    let (mut new, mut adopted) = (BTreeMap::<_, Wording>::new(), Vec::new());
    for reader in rows.readers().take_while(|it| it.lexicon.record.is_of_people() && it.says_employer()) {
        let (whose, _) = reader.person();
        let Some(employer) = whose.employer.filter(|it| !known.contains(&firm(it))) else { continue };
        let choices = CHOICES.map(str::to_owned).to_vec();
        let value = chosen(&choices, &employer, given.get(&firm(&employer)).map_or("", |it| it))?;
        let own = whose.number.and_then(|number| people.find(None, &number));
        let own = whose.name.filter(|name| own.is_some_and(|own| fold(&own.name) == fold(name)));
        if let Some(name) = own.filter(|_| !people.is_site(&employer) && value.is_none()) {
            people.adopt(&employer);
            new.remove(&firm(&employer));
            adopted.push(Phrase::new("remark.ownEmployer").with("employer", &employer).with("name", name));
        }
        // One that the whole sheet is said to be of is a contractor by that.
        let column = reader.layout.find("employer").filter(|_| reader.text("employer").is_some());
        let is_asked =
            value.is_some() || (reader.lexicon.kind == ImportKind::Employees && !people.is_site(&employer));
        if let Some(column) = column.filter(|_| is_asked) {
            if value.as_deref() == Some(CHOICES[0]) && !people.is_site(&employer) {
                people.adopt(&employer);
            }
            let field = "employer".to_owned();
            let own = Wording {
                field,
                column: column.name(),
                written: employer,
                choices,
                value,
                ..Wording::default()
            };
            new.entry(firm(&own.written)).or_insert(own).rows += 1;
        }
    }
    Ok((new.into_values().collect(), adopted))
}

/// A payroll gives its own company as a code, which says nothing of whose it is.
pub(super) fn question(employers: &[Wording]) -> Option<(&'static str, Phrase)> {
    let code = employers.iter().find(|it| it.value.is_none() && !it.written.contains(char::is_alphabetic))?;
    Some((
        "values",
        Phrase::new("sheet.employerCode").with("header", &code.column).with("code", &code.written),
    ))
}

pub(super) fn remark(employers: &[Wording]) -> Option<Phrase> {
    let assumed = employers.iter().filter(|own| own.value.is_none());
    doubts::remark("contractors", assumed.map(|own| own.written.as_str()).collect())
}
