//! The people on file, and how their exams and certificates stand.

use std::cmp::Reverse;

use aval_documents::{Cell, Table};
use aval_engine::{Finding, Query, Speech, Verdict};
use aval_import::fold;
use aval_protocol::{
    Employee, EmployeeStatus, Exam, Holding, People, PersonBrief, PersonFile, PersonRow, Standing, Training,
};
use aval_register::typed;
use aval_runtime::Previews;
use chrono::{Days, NaiveDate};
use futures::future::try_join_all;
use serde_json::json;

use super::reads::Reads;
use crate::problem::{Outcome, Problem};
use crate::views::{fix_by_rule, records};

const PLAN: &str = "person.standing";
/// Each column's heading, with the rules that judge it. The first rule says where the column is fixed.
const COLUMNS: [(&str, &[&str]); 6] = [
    ("Exam", &["exam.valid", "exam.return"]),
    ("NR-35", &["training.height"]),
    ("NR-33", &["training.confinedSpace"]),
    ("NR-33-SUPERVISOR", &["training.entrySupervisor"]),
    ("NR-10", &["training.electrical"]),
    ("FIRE", &["training.fireWatch"]),
];
const MOST_FOUND: usize = 30;
const PAGE: usize = 50;
const MOST_JUDGED_FOR_A_PAGE: usize = 500;

impl Reads<'_> {
    /// The people who match the search, sorted by name.
    async fn matching(&self, search: &str) -> Outcome<Vec<PersonBrief>> {
        let fields = ["name", "employer", "status"].into_iter().collect();
        let found = self.read(Query { fields, ..self.query("employee.search", json!({})) }).await;
        let (found, words) = (found.map_err(Problem::refused)?, fold(search));
        let mut people = Vec::new();
        for Employee { id, name, employer, status, .. } in records(&found).iter().map(typed) {
            let folded =
                fold(&[&name, &id, &employer].into_iter().flatten().cloned().collect::<Vec<_>>().join(" "));
            if let Some(id) = id.filter(|_| words.split(' ').all(|word| folded.contains(word))) {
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
        let it = self.preview(previews, PLAN, &person.id, &[]).await?;
        let (findings, speech) = (self.scene(&it).raw_findings(), self.speech());
        let notice = Days::new(self.bundle.settings["renewalNoticeDays"].as_u64().unwrap_or(0));
        let soon = self.day_of(self.now).checked_add_days(notice).unwrap_or(NaiveDate::MAX);
        let cells = COLUMNS.map(|(_, rules)| {
            let own = rules.iter().filter_map(|rule| findings.iter().find(|finding| finding.rule == *rule));
            standing(own.min_by_key(|finding| Reverse(finding.verdict)), rules[0], soon, &speech)
        });
        Ok(PersonRow { person: person.clone(), cells: cells.into() })
    }

    pub async fn person_file(&self, id: String) -> Outcome<PersonFile> {
        let employee = typed(&self.record("employee.get", &id).await?);
        let (exams, trainings) = tokio::join!(
            self.list::<Exam>("exam.search", json!({ "id": id })),
            self.list::<Training>("training.search", json!({ "id": id }))
        );
        let (mut exams, mut trainings) =
            (exams.map_err(Problem::refused)?, trainings.map_err(Problem::refused)?);
        // An exam with no date stands for a row that could not be imported, so it comes first.
        exams.sort_by_key(|exam| Reverse(exam.date.unwrap_or(NaiveDate::MAX)));
        trainings.sort_by_key(|training| Reverse(training.completed_on.or(training.valid_until)));
        Ok(PersonFile { employee, exams, trainings })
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
    COLUMNS
        .map(|(heading, _)| {
            speech.word(&if heading == "Exam" { "column.exam".to_owned() } else { heading.to_owned() })
        })
        .into()
}

fn standing(finding: Option<&Finding>, rule: &str, soon: NaiveDate, speech: &Speech<'_>) -> Standing {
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
    Standing { state, until, message, mend: fix_by_rule(rule) }
}
