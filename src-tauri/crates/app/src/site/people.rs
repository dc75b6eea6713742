//! The people on file, and how their records stand.

use std::cmp::Reverse;

use aval_documents::{Cell, Table};
use aval_engine::{Finding, Phrase, Query, Speech, Verdict, cpf};
use aval_import::fold;
use aval_protocol::{
    Employee, EmployeeStatus, ErrorCode, Holding, Mend, Owner, People, PersonBrief, PersonFile, PersonRow,
    Standing,
};
use aval_register::{holder_of_cpf, typed};
use chrono::{Days, NaiveDate};
use futures::future::try_join_all;
use serde_json::json;

use super::reads::Reads;
use crate::problem::{Outcome, Problem};
use crate::views::{fix_by_rule, records};

pub(super) const PLAN: &str = "person.standing";
const CLEARED_PLAN: &str = "workforce.cleared";
const MOST_FOUND: usize = 30;
pub(super) const PAGE: usize = 50;
const MOST_JUDGED_FOR_A_PAGE: usize = 500;

impl Reads<'_> {
    /// The people who match the search, sorted by name.
    pub(super) async fn matching(&self, search: &str) -> Outcome<Vec<PersonBrief>> {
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

    /// None if they are not on file.
    pub(super) async fn brief(&self, id: &str) -> Outcome<Option<PersonBrief>> {
        let fields = ["name", "employer", "status"].into_iter().collect();
        let found = self.read(Query { fields, ..self.query("employee.get", json!({ "id": id })) }).await;
        let found = found.map_err(Problem::refused)?;
        let Employee { name, employer, status, .. } = typed(&found);
        // Someone whose employer cannot be read must not pass for one of the site's own.
        let employer = employer.or(found.get("employer").map(|_| format!("?{id}")));
        Ok((!found.is_null()).then(|| PersonBrief { id: id.to_owned(), name, employer, status }))
    }

    pub async fn find_people(&self, search: String) -> Outcome<Vec<PersonBrief>> {
        let found = match self.limited().await? {
            Some(limited) => limited.matching(&search).await?,
            None => self.matching(&search).await?,
        };
        Ok(found.into_iter().take(MOST_FOUND).collect())
    }

    pub async fn people(&self, search: String, expiring: bool, from: usize) -> Outcome<People> {
        if let Some(limited) = self.limited().await? {
            // What ends soon is a reason, and they are told none.
            return if expiring {
                Err(ErrorCode::NotPermitted.into())
            } else {
                limited.people(&search, from).await
            };
        }
        let (all, mut rows, mut next) = (self.matching(&search).await?, Vec::new(), from);
        for page in all.get(from..).unwrap_or_default().chunks(PAGE) {
            let is_wanted = |person: &PersonBrief, cells: &[Standing]| {
                person.status != Some(EmployeeStatus::Terminated)
                    && cells
                        .iter()
                        .any(|it| matches!(it.state, Holding::Expiring | Holding::Invalid | Holding::Unknown))
            };
            let judged = page.iter().cloned().zip(self.cells(page, self.day_of(self.now)).await?);
            rows.extend(judged.filter(|(person, cells)| !expiring || is_wanted(person, cells)));
            next += page.len();
            if rows.len() >= PAGE || next - from >= MOST_JUDGED_FOR_A_PAGE {
                break;
            }
        }
        Ok(People {
            columns: self.headings(),
            work: self.kinds_of_work().map(|work| self.speech().word(work)).collect(),
            rows: self.with_clearances(rows).await,
            total: all.len(),
            next: Some(next).filter(|next| *next < all.len()),
        })
    }

    pub(super) fn headings(&self) -> Vec<String> {
        self.bundle.description.columns().iter().map(|column| self.speech().label(&column.heading)).collect()
    }

    /// The last day on which something counts as ending soon.
    pub(super) fn soon(&self) -> NaiveDate {
        let notice = Days::new(self.bundle.settings["renewalNoticeDays"].as_u64().unwrap_or(0));
        self.day_of(self.now).checked_add_days(notice).unwrap_or(NaiveDate::MAX)
    }

    /// Each person's cells, for work done on that day.
    pub(super) async fn cells(&self, people: &[PersonBrief], day: NaiveDate) -> Outcome<Vec<Vec<Standing>>> {
        let (description, previews, speech) = (&self.bundle.description, self.previews(), self.speech());
        let (columns, soon) = (description.columns(), self.soon());
        if columns.is_empty() {
            return Ok(vec![Vec::new(); people.len()]);
        }
        let (work, roles) = (Vec::from_iter(description.work()), Vec::from_iter(description.roles()));
        let is_given_them = self.bundle.plans.get(PLAN).is_some_and(|plan| plan.takes("roles"));
        let input =
            if is_given_them { json!({ "day": day, "work": work, "roles": roles }) } else { json!({}) };
        let of_one = async |person: &PersonBrief| {
            let it = previews.with_input(PLAN, &person.id, input.clone(), &[]).await;
            let it = it.ok_or_else(|| Problem::refused(Phrase::new("no.plan").with("plan", PLAN)))?;
            let findings = self.scene(&it).findings_for_a_list();
            let cells = columns.iter().map(|column| {
                let own = column.rules.iter().filter_map(|rule| findings.iter().find(|it| it.rule == *rule));
                let mend = column.rules.first().and_then(|rule| fix_by_rule(description, rule));
                standing(own.min_by_key(|finding| Reverse(finding.verdict)), mend, soon, &speech)
            });
            Ok::<_, Problem>(cells.collect())
        };
        try_join_all(people.iter().map(of_one).collect::<Vec<_>>()).await
    }

    /// None if the bundle cannot say who is cleared.
    pub(super) fn kinds_of_work(&self) -> impl Iterator<Item = &String> {
        self.bundle.description.work().filter(|_| self.bundle.plans.contains_key(CLEARED_PLAN))
    }

    /// The plan that answers "who is cleared?" judges them, so the screen and the ask box agree.
    pub(super) async fn with_clearances(&self, people: Vec<(PersonBrief, Vec<Standing>)>) -> Vec<PersonRow> {
        let records: Vec<_> = people.iter().map(|(person, _)| json!(person)).collect();
        let mut rows: Vec<_> = people
            .into_iter()
            .map(|(person, cells)| PersonRow { person, cells, cleared: Vec::new() })
            .collect();
        let (Some(plan), previews) = (self.bundle.plans.get(CLEARED_PLAN), self.previews()) else {
            return rows;
        };
        for work in self.bundle.description.work() {
            let input = json!({ "work": work, "day": self.day_of(self.now) });
            let judged = self.judge_many(&previews, plan, &input, &records).await;
            for row in &mut rows {
                // The plan leaves out those who have left.
                let own = judged.iter().find(|it| it.subject == row.person.id);
                row.cleared.push(own.map_or(Verdict::Fail, |it| it.verdict));
            }
        }
        rows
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
        table.headers.extend(self.headings());
        for page in self.matching("").await?.chunks(PAGE) {
            let (cells, speech) = (self.cells(page, self.day_of(self.now)).await?, self.speech());
            table.rows.extend(page.iter().cloned().zip(cells).map(|(person, cells)| {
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
