//! Questions that are answered from what the screens show. They start nothing, and say no more of anyone's health than a list does.

mod people;
mod permits;

use std::collections::BTreeSet;

use aval_engine::intent::Lookup;
use aval_engine::{ExecutionState, FoundBy, Instant, Phrase, Speech, Verdict};
use aval_protocol::{AnswerRow, AnswerView, Asked, LookedUp, RequestView, RowsOf, Tone};
use aval_runtime::audit::Progress;
use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::Value;

use super::Reads;
use crate::problem::{Outcome, Problem};

const BLOCKED: &str = "blocked";

/// What the request gave.
#[derive(Deserialize)]
struct Given {
    permit: Option<String>,
    employee: Option<String>,
    area: Option<String>,
    work: Option<String>,
    role: Option<String>,
    course: Option<String>,
    status: Option<String>,
    holding: Option<String>,
    not: Option<String>,
    day: Option<NaiveDate>,
    /// Its first and last day, with a slash between.
    period: Option<String>,
}

pub(super) struct Found {
    question: String,
    understood: String,
    headline: String,
    summary: String,
    tone: Tone,
    answer: AnswerView,
    permit_id: Option<String>,
}

impl Found {
    /// The answer is yes if it is for any row.
    pub(super) fn list(
        question: &str,
        (understood, summary): (String, String),
        of: RowsOf,
        mut rows: Vec<AnswerRow>,
        speech: &Speech<'_>,
    ) -> Self {
        rows.sort_by_key(|row| row.verdict);
        let verdict = rows.first().map_or(Verdict::Fail, |row| row.verdict);
        let found = || rows.iter().filter(|row| row.verdict == Verdict::Pass);
        let headline = match (verdict, found().count()) {
            (Verdict::Unknown, _) => "headline.AnsweredUnknown".to_owned(),
            (_, count @ (0 | 1)) => format!("lookUp.{of:?}.{count}"),
            _ => format!("lookUp.{of:?}.many"),
        };
        let is_in_doubt = rows.iter().any(|row| row.verdict == Verdict::Unknown);
        let pressing = found().map(|row| row.tone).find(|tone| *tone == Tone::Failed);
        Self {
            question: question.to_owned(),
            understood,
            headline: speech.say(&Phrase::new(headline).with("count", found().count())),
            summary,
            tone: pressing.unwrap_or(if is_in_doubt { Tone::Unknown } else { Tone::Normal }),
            answer: AnswerView { verdict, of, rows },
            permit_id: None,
        }
    }

    pub(super) fn told(self, text: &str, at: Instant) -> Asked {
        let Self { question, understood, headline, summary, tone, answer, permit_id } = self;
        let request = RequestView {
            plan: question,
            understood,
            question: true,
            text: Some(text.to_owned()),
            found_by: Some(FoundBy::Concept),
            started_from: None,
        };
        let state = ExecutionState::Completed;
        Asked::LookedUp(LookedUp { request, state, headline, summary, tone, answer, permit_id, at }.into())
    }
}

impl Reads<'_> {
    pub(super) async fn look_up(
        &self,
        lookup: Lookup,
        input: &Value,
        concepts: &BTreeSet<String>,
        meter: &Progress,
    ) -> Outcome<Found> {
        let given = Given::deserialize(input).map_err(Problem::internal)?;
        match lookup {
            Lookup::State => {
                let status = given.status.as_deref().or(concepts.contains("why").then_some(BLOCKED));
                self.state(given.permit.as_deref().unwrap_or_default(), status).await
            }
            Lookup::Crew => self.crew(&given).await,
            Lookup::Permits => self.permits(&given).await,
            Lookup::Working => self.working(&given).await,
            Lookup::Ending | Lookup::Standing | Lookup::Holders => {
                self.holdings(lookup == Lookup::Ending, &given, concepts, meter).await
            }
        }
    }
}

fn not_on_file(code: &str, id: &str) -> Problem {
    Problem { code: aval_protocol::ErrorCode::NotFound, phrase: Phrase::new(code).with("permit", id) }
}
