//! A plan that judges a list of people, previewed a few people at a time. Journaling it would keep everyone's records again.

use aval_engine::bundle::{Kind, Plan};
use aval_engine::{Answer, Phrase, Query, Verdict};
use aval_protocol::{AnswerRow, RowsOf, Tone};
use aval_runtime::Previews;
use aval_runtime::audit::Progress;
use serde_json::{Value, json};

use super::Reads;
use super::looking_up::Found;
use crate::problem::Outcome;
use crate::views::{records, text};

/// One check's cost grows faster than its tasks.
const AT_ONCE: usize = 8;

impl Reads<'_> {
    /// A row for each of these records that the plan's answer is about.
    pub(super) async fn judge_many(
        &self,
        previews: &Previews<'_>,
        plan: &Plan,
        input: &Value,
        people: &[Value],
    ) -> Vec<AnswerRow> {
        let (subject, mut rows) = (input[&plan.subject.input].as_str().unwrap_or_default(), Vec::new());
        for few in people.chunks(AT_ONCE) {
            let assumed = [(plan.subject.capability.as_str(), Answer::Data(json!(few)))];
            let it = previews.with_input(&plan.id, subject, input.clone(), &assumed).await;
            let unjudged = |person: &Value| AnswerRow {
                subject: text(&person["id"]).unwrap_or_default(),
                name: text(&person["name"]),
                verdict: Verdict::Unknown,
                tone: Tone::Unknown,
                message: self.speech().word("people.unjudged"),
            };
            let answer = it.as_ref().and_then(|it| self.scene(it).answer());
            rows.extend(answer.map_or_else(|| few.iter().map(unjudged).collect(), |answer| answer.rows));
        }
        rows
    }

    /// The answer of a plan whose list is longer than one execution may be. None if it is not.
    pub(super) async fn past_limits(
        &self,
        plan: &str,
        input: &Value,
        meter: &Progress,
    ) -> Outcome<Option<Found>> {
        let is_of_a_list = |plan: &&Plan| {
            let read = self.bundle.capabilities.get(&plan.subject.capability);
            plan.mutation.is_none() && read.is_some_and(|it| it.kind == Kind::Search && it.about.is_none())
        };
        let Some(plan) = self.bundle.plans.get(plan).filter(is_of_a_list) else { return Ok(None) };
        let whole = self.query(plan.subject.capability.as_str(), json!({}));
        let listed =
            self.ask(Query { fields: plan.subject.fields.clone().unwrap_or(whole.fields), ..whole }).await;
        // An execution says what is wrong with a list that cannot be read or trusted.
        let people = listed.answer.data().filter(|_| listed.source.as_ref().is_some_and(|it| it.official));
        let Some(people) = people.map(records).filter(|all| all.len() > plan.limits.max_resources) else {
            return Ok(None);
        };
        meter.plan(people.len() as u64);
        let mut rows = Vec::new();
        for few in people.chunks(AT_ONCE) {
            rows.extend(self.judge_many(&self.previews(), plan, input, few).await);
            meter.advance(few.len() as u64)?;
        }
        let speech = self.speech();
        let understood = speech.say(&self.bundle.in_words(&plan.id, input));
        let count = |verdict| rows.iter().filter(|row| row.verdict == verdict).count();
        let says = Phrase::new("lookUp.many")
            .with("yes", count(Verdict::Pass))
            .with("no", count(Verdict::Fail))
            .with("unknown", count(Verdict::Unknown));
        Ok(Some(Found::list(&plan.id, (understood, speech.say(&says)), RowsOf::People, rows, &speech)))
    }
}
