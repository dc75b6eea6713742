//! The people on file, and how their records stand.

use std::cmp::Reverse;

use aval_documents::{Cell, Table};
use aval_engine::{Finding, Query, Speech, Verdict, cpf};
use aval_import::fold;
use aval_protocol::{
    Employee, EmployeeStatus, Holding, Mend, Owner, People, PersonBrief, PersonFile, PersonRow, Standing,
};
use aval_register::{holder_of_cpf, typed};
use aval_runtime::Previews;
use chrono::{Days, NaiveDate};
use futures::future::try_join_all;
use serde_json::json;

use super::reads::Reads;
use crate::problem::{Outcome, Problem};
use crate::views::{fix_by_rule, records};

const PLAN: &str = "person.standing";
const MOST_FOUND: usize = 30;
const PAGE: usize = 50;
const MOST_JUDGED_FOR_A_PAGE: usize = 500;

impl Reads<'_> {
    /// The people who match the search, sorted by name.
    async fn matching(&self, search: &str) -> Outcome<Vec<PersonBrief>> {
        let is_kept =
            self.bundle.description.fields("employees").iter().any(|field| field.name == "laterIds");
        let fields =
            ["name", "employer", "status"].into_iter().chain(is_kept.then_some("laterIds")).collect();
        let found = self.read(Query { fields, ..self.query("employee.search", json!({})) }).await;
        let (found, words) = (found.map_err(Problem::refused)?, fold(search));
        // No read gives a CPF whole, so the register is asked whose it is.
        let holder = match cpf::checked(search) {
            Some(cpf) => self.site.parts.store.reader().read(move |db| holder_of_cpf(db, &cpf)).await?,
            None => None,
        };
        let mut people = Vec::new();
        for Employee { id, name, employer, status, more } in records(&found).iter().map(typed) {
            let later = more.get("laterIds").map(ToString::to_string);
            let folded = fold(
                &[&name, &id, &employer, &later].into_iter().flatten().cloned().collect::<Vec<_>>().join(" "),
            );
            if let Some(id) = id.filter(|id| {
                holder.as_ref() == Some(id) || words.split(' ').all(|word| folded.contains(word))
            }) {
                people.push((folded, PersonBrief { id, name, employer, status }));
            }
        }
        people.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(people.into_iter().map(|(_, person)| person).collect())
    }

    pub async fn find_people(&self, search: String) -> Outcome<Vec<PersonBrief>> {
        Ok(self.matching(&search).await?.into_iter().take(MOST_FOUND).collect())
    }

    pub async fn people(&self, search: String, expiring: bool, from: usize) -> Outcome<People> {
        let (all, mut rows, mut next) = (self.matching(&search).await?, Vec::new(), from);
        for page in all.get(from..).unwrap_or_default().chunks(PAGE) {
            let wanted = |row: &PersonRow| {
                row.person.status != Some(EmployeeStatus::Terminated)
                    && row.cells.iter().any(|cell| {
                        matches!(cell.state, Holding::Expiring | Holding::Invalid | Holding::Unknown)
                    })
            };
            rows.extend(self.rows(page).await?.into_iter().filter(|row| !expiring || wanted(row)));
            next += page.len();
            if rows.len() >= PAGE || next - from >= MOST_JUDGED_FOR_A_PAGE {
                break;
            }
        }
        Ok(People {
            columns: headings(&self.speech()),
            rows,
            total: all.len(),
            next: Some(next).filter(|next| *next < all.len()),
        })
    }

    async fn rows(&self, people: &[PersonBrief]) -> Outcome<Vec<PersonRow>> {
        let previews = self.previews();
        try_join_all(people.iter().map(|person| self.row(&previews, person))).await
    }

    async fn row(&self, previews: &Previews<'_>, person: &PersonBrief) -> Outcome<PersonRow> {
        if self.bundle.description.vocabulary.columns.is_empty() {
            return Ok(PersonRow { person: person.clone(), cells: Vec::new() });
        }
        let it = self.preview(previews, PLAN, &person.id, &[]).await?;
        let (findings, speech) = (self.scene(&it).findings_for_a_list(), self.speech());
        let notice = Days::new(self.bundle.settings["renewalNoticeDays"].as_u64().unwrap_or(0));
        let soon = self.day_of(self.now).checked_add_days(notice).unwrap_or(NaiveDate::MAX);
        let description = &self.bundle.description;
        let cells = description.vocabulary.columns.iter().map(|column| {
            let own =
                column.rules.iter().filter_map(|rule| findings.iter().find(|finding| finding.rule == *rule));
            let mend = column.rules.first().and_then(|rule| fix_by_rule(description, rule));
            standing(own.min_by_key(|finding| Reverse(finding.verdict)), mend, soon, &speech)
        });
        Ok(PersonRow { person: person.clone(), cells: cells.collect() })
    }

    pub async fn person_file(&self, id: String) -> Outcome<PersonFile> {
        let employee = typed(&self.record("employee.get", &id).await?);
        Ok(PersonFile {
            employee,
            records: self.lists(Owner::Person, &[id]).await.map_err(Problem::refused)?,
        })
    }

    pub(super) async fn people_table(&self) -> Outcome<Table> {
        let mut table = Table::new(&["employee", "name", "employer", "status"], &self.speech());
        table.headers.extend(headings(&self.speech()));
        for page in self.matching("").await?.chunks(PAGE) {
            let (rows, speech) = (self.rows(page).await?, self.speech());
            table.rows.extend(rows.into_iter().map(|PersonRow { person, cells }| {
                let status = speech.value(&json!(person.status), "word");
                let own =
                    [person.id, person.name.unwrap_or_default(), person.employer.unwrap_or_default(), status];
                let cells = cells
                    .into_iter()
                    .map(|cell| if cell.state == Holding::None { String::new() } else { cell.message });
                own.into_iter().chain(cells).map(Cell::Text).collect()
            }));
        }
        Ok(table)
    }
}

fn headings(speech: &Speech<'_>) -> Vec<String> {
    speech
        .description
        .into_iter()
        .flat_map(|it| &it.vocabulary.columns)
        .map(|column| speech.label(&column.heading))
        .collect()
}

fn standing(finding: Option<&Finding>, mend: Option<Mend>, soon: NaiveDate, speech: &Speech<'_>) -> Standing {
    let says = finding.map_or(&[][..], |finding| &finding.says);
    let until = says.iter().find_map(|said| said.args.get("until")?.as_str()?.parse::<NaiveDate>().ok());
    let state = match finding.map_or(Verdict::Unknown, |finding| finding.verdict) {
        Verdict::Pass if until.is_some_and(|until| until <= soon) => Holding::Expiring,
        Verdict::Pass => Holding::Valid,
        Verdict::Fail if says.iter().any(|said| said.code.ends_with(".none")) => Holding::None,
        Verdict::Fail => Holding::Invalid,
        Verdict::Unknown => Holding::Unknown,
    };
    let message = says.iter().map(|said| speech.say(said)).collect::<Vec<_>>().join(" ");
    let message = if message.is_empty() { speech.word("people.unjudged") } else { message };
    Standing { state, until, message, mend }
}
