//! Finding executions.

use std::collections::BTreeMap;

use aval_engine::{Instant, Phrase};
use aval_protocol::{Choice, Choices, Filter, Found, FoundRow};
use aval_register::Kind;
use aval_runtime::store::{ExecutionRow, Search, Term};
use chrono::{NaiveDate, NaiveTime, TimeDelta};
use chrono_tz::Tz;

use super::{Queries, Snapshot, Viewer};
use crate::problem::{Outcome, Problem};
use crate::views::person;

pub(super) const LONGEST_PAGE: usize = 500;
const MOST_CHOICES: usize = 5000;

/// The instants from the start of the day `from` until the start of the day after `to`.
pub(crate) fn period(
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
    zone: Tz,
) -> Outcome<(Option<Instant>, Option<Instant>)> {
    if from.zip(to).is_some_and(|(from, to)| to < from) {
        return Err(Problem::invalid(Phrase::new("input.period")));
    }
    // Where clocks go forward at midnight, the day begins an hour late.
    let dawn = |day: NaiveDate| {
        let hours = (0..24).filter_map(|hour| {
            day.and_time(NaiveTime::MIN + TimeDelta::hours(hour)).and_local_timezone(zone).earliest()
        });
        hours.map(|first| first.to_utc()).next()
    };
    Ok((from.and_then(dawn), to.and_then(|day| dawn(day.succ_opt()?))))
}

impl Queries {
    pub async fn search(
        &self,
        viewer: Viewer,
        filter: Filter,
        before: Option<u64>,
        limit: u32,
    ) -> Outcome<Found> {
        self.read(viewer, move |it| it.search(&filter, before, limit as usize)).await
    }

    pub async fn choices(&self, viewer: Viewer) -> Outcome<Choices> {
        self.read(viewer, |it| it.choices()).await
    }
}

impl Snapshot<'_> {
    pub(super) fn searching(&self, filter: &Filter) -> Outcome<Search> {
        let Filter { executions, permit, person, approver, area, rule, state, agent, from, to } = filter;
        let named = [
            ("subject", permit),
            ("person", person),
            ("signer", approver),
            ("area", area),
            ("rule", rule),
            ("agent", agent),
        ];
        let given = named.into_iter().filter_map(|(kind, value)| {
            Some(vec![Term::new(kind, value.as_ref().filter(|text| !text.trim().is_empty())?)])
        });
        let chosen =
            executions.as_ref().map(|ids| ids.iter().map(|id| Term::new("id", id)).collect::<Vec<_>>());
        for (id, term) in executions.iter().flatten().zip(chosen.iter().flatten()) {
            if self.db.having(term)?.is_empty() {
                return Err(Problem {
                    phrase: Phrase::new("error.noExecution").with("id", id),
                    ..aval_engine::tenant::Refusal::NotFound.into()
                });
            }
        }
        let (from, until) = period(*from, *to, self.viewer.tenant.profile.time_zone)?;
        Ok(Search { terms: given.chain(chosen).collect(), state: *state, from, until })
    }

    /// One page of results, and the `before` of the next page if there is one.
    pub(super) fn page(
        &self,
        search: &Search,
        before: Option<u64>,
        limit: usize,
    ) -> Outcome<(Vec<ExecutionRow>, Option<u64>)> {
        let mut rows = self.db.search(search, before, limit + 1)?;
        let more = rows.len() > limit;
        rows.truncate(limit);
        let next = rows.last().map(|row| row.first_seq).filter(|_| more);
        Ok((rows, next))
    }

    pub(super) fn search(&self, filter: &Filter, before: Option<u64>, limit: usize) -> Outcome<Found> {
        let (rows, next) = self.page(&self.searching(filter)?, before, limit.clamp(1, LONGEST_PAGE))?;
        let (tenant, speech) = (&self.viewer.tenant, self.viewer.speech());
        let row = |row: ExecutionRow| {
            let question =
                self.viewer.bundle.plans.get(&row.plan).is_some_and(|plan| plan.mutation.is_none());
            let answered = question && row.state == aval_engine::ExecutionState::Completed;
            FoundRow {
                execution_id: row.id.to_string(),
                title: row.title.or(question.then(|| speech.word("search.question"))),
                permit_id: row.subject,
                question,
                state: row.state,
                outcome: speech.word(&if answered {
                    "outcome.Answered".to_owned()
                } else {
                    format!("outcome.{:?}", row.state)
                }),
                started_at: row.started_at,
                started_by: person(tenant, &row.started_by),
                signers: row.signers.iter().map(|user| person(tenant, user)).collect(),
            }
        };
        Ok(Found { rows: rows.into_iter().map(row).collect(), next })
    }

    pub(super) fn choices(&self) -> Outcome<Choices> {
        let speech = self.viewer.speech();
        let choices = |kind, labels: Vec<(String, String)>| -> Outcome<Vec<Choice>> {
            let mut labels: BTreeMap<_, _> = labels
                .into_iter()
                .map(|(value, label)| (value.to_uppercase(), Choice { value, label }))
                .collect();
            let used = self.db.values_of(kind, MOST_CHOICES)?.into_iter();
            let mut all: Vec<_> = used
                .map(|value| labels.remove(&value).unwrap_or(Choice { label: value.clone(), value }))
                .collect();
            all.sort_by(|a, b| a.label.cmp(&b.label));
            for namesakes in all.chunk_by_mut(|a, b| a.label == b.label).filter(|it| it.len() > 1) {
                namesakes.iter_mut().for_each(|it| it.label = format!("{} ({})", it.label, it.value));
            }
            Ok(all)
        };
        let bundles =
            || self.tenant_history.pinned().into_keys().filter_map(|hash| self.tenant_history.bundle(hash));
        let agents = || bundles().flat_map(|bundle| bundle.agents.values());
        let accounts = || self.viewer.tenant.accounts.values();
        let employees =
            accounts().filter_map(|account| Some((account.employee_id.clone()?, account.name.clone())));
        let rules = agents().flat_map(|agent| &agent.rules).map(|rule| rule.id.as_str());
        let rules = rules.chain([
            "trust.evidence",
            "validation.agrees",
            "plan.steps",
            "plan.conclusion",
            "person.takeover",
        ]);
        Ok(Choices {
            people: choices(
                "person",
                employees.chain(aval_register::names(self.db, Kind::Employees)?).collect(),
            )?,
            approvers: choices(
                "signer",
                accounts().map(|account| (account.user.to_string(), account.name.clone())).collect(),
            )?,
            areas: choices("area", aval_register::names(self.db, Kind::Areas)?)?,
            rules: choices("rule", rules.map(|rule| (rule.to_owned(), speech.word(rule))).collect())?,
            agents: choices(
                "agent",
                agents()
                    .map(|agent| {
                        (
                            format!("{}@{}", agent.id, agent.version),
                            format!("{} {}", speech.word(agent.id.as_str()), agent.version),
                        )
                    })
                    .collect(),
            )?,
        })
    }
}
