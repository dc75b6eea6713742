//! Whose exams and certificates hold, have ended, or soon will: the People screen's cells, picked by a question.

use std::collections::BTreeSet;

use aval_engine::{Phrase, Speech, Verdict};
use aval_protocol::{AnswerRow, AnswerView, EmployeeStatus, Holding, PersonBrief, RowsOf, Standing, Tone};
use aval_runtime::audit::Progress;
use chrono::NaiveDate;

use super::{Found, Given, not_on_file};
use crate::problem::{Outcome, Problem};
use crate::site::Reads;
use crate::site::people::{PAGE, PLAN};
use crate::views::{fix_by_rule, tone_of};

#[derive(Clone, Copy)]
enum Test {
    Holds,
    DoesNotHold,
    Ended,
    Lacks,
    /// Between these days, both included.
    Ends(NaiveDate, NaiveDate),
}

fn counts(cell: &Standing) -> bool {
    matches!(cell.state, Holding::Valid | Holding::Expiring)
}

impl Test {
    fn picks(self, cell: &Standing) -> bool {
        match self {
            Self::Ends(first, last) => {
                counts(cell) && cell.until.is_some_and(|day| (first..=last).contains(&day))
            }
            Self::Ended => cell.state == Holding::Invalid,
            Self::Holds | Self::DoesNotHold | Self::Lacks => cell.state != Holding::None,
        }
    }

    /// Several things hold if one does and none has stopped counting.
    fn of(self, cells: &[(&String, &Standing)]) -> Verdict {
        let any = |is: &dyn Fn(&Standing) -> bool| cells.iter().any(|(_, cell)| is(cell));
        let unless_in_doubt =
            |verdict| if any(&|it| it.state == Holding::Unknown) { Verdict::Unknown } else { verdict };
        match self {
            Self::Ends(..) | Self::Ended if any(&|it| self.picks(it)) => Verdict::Pass,
            Self::Ends(..) | Self::Ended => unless_in_doubt(Verdict::Fail),
            Self::Holds if any(&|it| it.state == Holding::Invalid) => Verdict::Fail,
            Self::Holds => unless_in_doubt(Verdict::yes_if(any(&counts))),
            Self::DoesNotHold => Self::Holds.of(cells).opposite(),
            Self::Lacks if any(&counts) => Verdict::Fail,
            Self::Lacks => unless_in_doubt(Verdict::Pass),
        }
    }

    fn phrase(self, form: &str) -> Phrase {
        let named = |name: &str| Phrase::new(format!("lookUp.{form}.{name}"));
        match self {
            Self::Holds => named("holds"),
            Self::DoesNotHold | Self::Lacks => named("lacks"),
            Self::Ended => named("ended"),
            Self::Ends(first, last) => named("ends").with("first", first).with("last", last),
        }
    }
}

fn in_words((heading, cell): &(&String, &Standing), speech: &Speech<'_>) -> String {
    let said = match cell.until.filter(|_| counts(cell)) {
        Some(until) => Phrase::new("lookUp.cell.until").with("until", until),
        None if cell.message.contains(heading.as_str()) => return cell.message.clone(),
        None => Phrase::new("lookUp.cell").with("message", cell.message.trim_end_matches('.')),
    };
    speech.say(&said.with("what", heading))
}

impl Reads<'_> {
    pub(super) async fn holdings(
        &self,
        is_of_endings: bool,
        given: &Given,
        concepts: &BTreeSet<String>,
        meter: &Progress,
    ) -> Outcome<Found> {
        let (speech, today) = (self.speech(), self.day_of(self.now));
        let day = given.day.unwrap_or(today);
        let (picked, what) = self.columns_asked(given, concepts);
        let is_judged = day == today || self.bundle.plans.get(PLAN).is_some_and(|plan| plan.takes("day"));
        if picked.is_empty() || !is_judged {
            return Err(Problem::refused(Phrase::new("lookUp.unjudged").with("what", what)));
        }
        let period = given.period.as_ref().and_then(|it| it.split_once('/'));
        let period = period.and_then(|(first, last)| first.parse().ok().zip(last.parse().ok()));
        let test = match (period, given.holding.as_deref(), given.not.is_some()) {
            (Some((first, last)), ..) => Test::Ends(first, last),
            // "When does his expire?" asks for the day, however far off.
            _ if is_of_endings && (given.employee.is_none() || !concepts.contains("when")) => {
                Test::Ends(today, self.soon())
            }
            (_, Some("ended"), _) => Test::Ended,
            (_, Some("lacking"), _) | (_, None, true) => Test::Lacks,
            (_, _, true) => Test::DoesNotHold,
            _ => Test::Holds,
        };
        let mut people = self.matching("").await?;
        match &given.employee {
            Some(id) => people.retain(|it| it.id == *id),
            None => people.retain(|it| it.status != Some(EmployeeStatus::Terminated)),
        }
        meter.plan(people.len() as u64);
        let (headings, mut rows, mut already_ended) = (self.headings(), Vec::new(), 0);
        let mut earliest = None;
        for page in people.chunks(PAGE) {
            for (person, cells) in page.iter().zip(self.cells(page, day).await?) {
                let cells: Vec<_> =
                    picked.iter().filter_map(|at| headings.get(*at).zip(cells.get(*at))).collect();
                already_ended += usize::from(Test::Ended.of(&cells) == Verdict::Pass);
                earliest = cells.iter().filter_map(|(_, cell)| cell.until.filter(|_| counts(cell))).min();
                let row = row(person, &cells, test, given.employee.is_some(), &speech);
                rows.extend(Some(row).filter(|row| row.verdict != Verdict::Fail || given.employee.is_some()));
            }
            meter.advance(page.len() as u64)?;
        }
        let asked = |form| test.phrase(form).with("what", &what).with("day", day);
        let Some(id) = &given.employee else {
            let says = Phrase::new(if matches!(test, Test::Ends(..)) {
                "lookUp.ends.says"
            } else {
                "lookUp.holders.says"
            });
            let says = says.with("people", people.len()).with("ended", already_ended);
            let words = (speech.say(&asked("who")), speech.say(&says));
            return Ok(Found::list("lookUp.holders", words, RowsOf::People, rows, &speech));
        };
        let (person, row) =
            people.first().zip(rows.pop()).ok_or_else(|| not_on_file("reason.NO_RECORD", id))?;
        let name = person.name.as_ref().unwrap_or(id);
        let away = person.status.filter(|it| *it != EmployeeStatus::Active);
        let away = away
            .map(|status| speech.say(&Phrase::new("lookUp.away").with("status", status)))
            .unwrap_or_default();
        let headline = match (test, row.verdict) {
            (Test::Ends(..), Verdict::Pass) => "lookUp.Ending".to_owned(),
            (Test::Ends(first, _), Verdict::Fail) if row.tone == Tone::Normal && earliest.is_some() => {
                (if earliest < Some(first) { "lookUp.EndsEarlier" } else { "lookUp.EndsLater" }).to_owned()
            }
            _ => format!("lookUp.{:?}", row.tone),
        };
        Ok(Found {
            question: "lookUp.standing".to_owned(),
            understood: speech.say(&asked("one").with("name", name)),
            headline: speech.word(&headline),
            summary: format!("{name} — {} {away}", row.message).trim().to_owned(),
            tone: row.tone,
            answer: AnswerView { verdict: row.verdict, of: RowsOf::People, rows: vec![row] },
            permit_id: None,
        })
    }

    /// The positions of the columns that the request is about, and what it calls them.
    fn columns_asked(&self, given: &Given, concepts: &BTreeSet<String>) -> (Vec<usize>, String) {
        let (description, speech) = (&self.bundle.description, self.speech());
        let (exams, certificates) =
            (concepts.contains("exam"), concepts.contains("certificate") && given.course.is_none());
        let is_asked = |rule: &String| match fix_by_rule(description, rule) {
            _ if !exams && !certificates && given.course.is_none() => true,
            Some(mend) if mend.course.is_some() => certificates || mend.course == given.course,
            mend => exams && mend.is_some_and(|it| it.form == "exam"),
        };
        let columns = description.columns();
        let picked = columns.iter().enumerate().filter(|(_, it)| it.rules.first().is_some_and(is_asked));
        let both = !exams && !certificates && given.course.is_none();
        let kinds = [(exams || both, "lookUp.exam"), (certificates || both, "lookUp.certificate")];
        let kinds = kinds.into_iter().filter(|(is_asked, _)| *is_asked).map(|(_, key)| key);
        let course =
            given.course.as_ref().map(|it| speech.say(&Phrase::new("lookUp.course").with("course", it)));
        let what: Vec<_> = kinds.map(|key| speech.word(key)).chain(course).collect();
        (picked.map(|(at, _)| at).collect(), what.join(&format!(" {} ", speech.word("or"))))
    }
}

/// Of one person all is said, and in a list only what the question picks.
fn row(
    person: &PersonBrief,
    cells: &[(&String, &Standing)],
    test: Test,
    is_alone: bool,
    speech: &Speech<'_>,
) -> AnswerRow {
    let is_told = |cell: &Standing| {
        cell.state == Holding::Unknown || if is_alone { Test::Holds.picks(cell) } else { test.picks(cell) }
    };
    let told: Vec<_> = cells.iter().filter(|(_, cell)| is_told(cell) || cells.len() == 1).copied().collect();
    let message = told.iter().map(|cell| in_words(cell, speech)).collect::<Vec<_>>().join(" ");
    AnswerRow {
        subject: person.id.clone(),
        name: person.name.clone(),
        verdict: test.of(cells),
        tone: tone_of(Test::Holds.of(&told)),
        message: if told.is_empty() { speech.word("lookUp.nothing") } else { message },
    }
}
