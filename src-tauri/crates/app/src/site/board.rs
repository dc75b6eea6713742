//! A day's permits, with their clashes. The agents' rules say which permits clash, so that is not worked out
//! a second time here.

use std::collections::{BTreeMap, BTreeSet};

use aval_documents::{Cell, Table};
use aval_engine::{Answer, Phrase, Speech};
use aval_protocol::PermitStatus::{Cancelled, Closed, Draft, HandedBack, Requested, Suspended};
use aval_protocol::{AlertView, Area, Board, BoardPermit, Permit, Precheck};
use aval_register::typed;
use aval_runtime::Previews;
use chrono::NaiveDate;
use futures::{StreamExt, TryStreamExt};
use serde_json::{Value, json};

use super::judgement::{Judge, SHOWN_FOR};
use super::permits::is_overdue;
use super::reads::{BRIEF_PATIENCE, Reads};
use super::verdicts::is_in_force;
use crate::problem::{Outcome, Problem};
use crate::views::records;
use aval_register::RELEASE_PLAN;

pub(super) const UNFINISHED: [&str; 6] =
    ["DRAFT", "REQUESTED", "RELEASED", "ACCEPTED", "SUSPENDED", "HANDED_BACK"];

/// No clash depends on these reads, or on those of plain kinds, so no source is asked for them.
const UNNEEDED: [&str; 4] =
    ["authorship.search", "riskAnalysis.search", "gasTest.search", "isolation.search"];
const AT_ONCE: usize = 8;

/// A permit as it was read, and as far as it could be parsed.
type Listed<'a> = (&'a Value, Permit);

fn is_coming(permit: &Permit) -> bool {
    matches!(permit.status, Some(Draft | Requested))
}

/// Whether the permit has an area and a kind of work. A draft may not yet.
fn is_placed(permit: &Permit) -> bool {
    permit.area_id.is_some() && permit.work.as_ref().is_some_and(|work| !work.is_empty())
}

fn overlap(a: &Permit, b: &Permit) -> bool {
    let before = |a: &Permit, b: &Permit| a.starts_at.zip(b.ends_at).is_some_and(|(start, end)| start < end);
    before(a, b) && before(b, a)
}

impl Reads<'_> {
    pub async fn areas(&self) -> Outcome<Vec<Area>> {
        if let Some(limited) = self.limited().await? {
            return limited.areas().await;
        }
        self.all_areas().await
    }

    pub(super) async fn all_areas(&self) -> Outcome<Vec<Area>> {
        let mut areas = self.list::<Area>("area.search", json!({})).await.map_err(Problem::refused)?;
        areas.sort_by_cached_key(|area| area.name.as_deref().map(aval_import::fold));
        Ok(areas)
    }

    pub(super) fn touches(&self, permit: &Permit, day: NaiveDate) -> bool {
        permit.starts_at.is_none_or(|at| self.day_of(at) <= day)
            && permit.ends_at.is_none_or(|at| day <= self.day_of(at))
    }

    /// The permits that are due to end before this one starts. One that is overdue may well go on.
    pub(super) fn over_before<'a>(
        &self,
        permit: &Permit,
        others: impl Iterator<Item = &'a Permit>,
    ) -> BTreeSet<String> {
        let is_over = |other: &&Permit| {
            let end = other
                .ends_at
                .filter(|end| *end > self.now)
                .map(|end| other.extend_to.map_or(end, |later| later.max(end)));
            end.zip(permit.starts_at).is_some_and(|(end, start)| end <= start)
        };
        others.filter(is_over).filter_map(|other| other.id.clone()).collect()
    }

    pub async fn board(&self, day: Option<NaiveDate>, precheck: bool) -> Outcome<Board> {
        let day = day.unwrap_or(self.day_of(self.now));
        let found = self.read(self.query("workPermit.search", json!({ "status": UNFINISHED }))).await;
        let found = found.map_err(Problem::refused)?;
        let mut all: Vec<Listed<'_>> = records(&found).iter().map(|record| (record, typed(record))).collect();
        all.retain(|(_, permit)| !matches!(permit.status, Some(Closed | Cancelled)));
        all.sort_by_key(|(_, permit)| (permit.starts_at, permit.id.clone()));
        let (previews, alerts) = (self.previews(), self.alerts().await?);
        let own = self.site.own_reads(self.language).await?;
        let judge = own.judge(Some(BRIEF_PATIENCE), SHOWN_FOR).await?;
        let shown = all.iter().filter(|(_, permit)| !is_coming(permit) || self.touches(permit, day));
        let entries: Vec<_> =
            shown.map(|listed| self.entry((&previews, &judge), listed, &all, &alerts, precheck)).collect();
        let permits = futures::stream::iter(entries).buffered(AT_ONCE).try_collect().await?;
        Ok(Board { day, areas: self.areas().await?, permits })
    }

    async fn entry(
        &self,
        (previews, judge): (&Previews<'_>, &Judge<'_>),
        listed: &Listed<'_>,
        all: &[Listed<'_>],
        alerts: &[AlertView],
        precheck: bool,
    ) -> Outcome<BoardPermit> {
        let (permit, id) = (&listed.1, listed.1.id.clone().unwrap_or_default());
        let precheck = if precheck && matches!(permit.status, Some(Draft | Requested | Suspended)) {
            let over = self.over_before(permit, all.iter().map(|(_, other)| other));
            Some(self.scene(&self.preview(previews, RELEASE_PLAN, &id, &[]).await?).precheck(&over, false))
        } else {
            None
        };
        let clashes = if permit.status == Some(HandedBack) {
            Vec::new()
        } else {
            self.clashes(previews, listed, all).await?
        };
        let now = if is_in_force(listed.0) { Some(judge.in_force(&id).await?) } else { None };
        let speech = self.speech();
        Ok(BoardPermit {
            now,
            title: permit.title.clone(),
            status: permit.status,
            work: permit.work.iter().flatten().map(|work| speech.value(&json!(work), "word")).collect(),
            area_id: permit.area_id.clone(),
            starts_at: permit.starts_at,
            ends_at: permit.ends_at,
            overdue: is_overdue(permit, self.now),
            clashes,
            alerts: alerts
                .iter()
                .filter(|alert| alert.permit_id == id && alert.cleared_at.is_none())
                .cloned()
                .collect(),
            precheck,
            id,
        })
    }

    /// The permit's clashes, in words. It is previewed as if each draft or requested permit whose hours
    /// overlap its own had been released.
    async fn clashes(
        &self,
        previews: &Previews<'_>,
        (record, permit): &Listed<'_>,
        all: &[Listed<'_>],
    ) -> Outcome<Vec<String>> {
        let over = self.over_before(permit, all.iter().map(|(_, other)| other));
        let others = all
            .iter()
            .filter(|(_, other)| other.id.as_ref().is_none_or(|id| !over.contains(id)))
            .filter(|(_, other)| !is_coming(other) || (is_placed(other) && overlap(permit, other)))
            .map(|(record, other)| {
                let mut record = Value::clone(record);
                if is_coming(other) {
                    record["status"] = json!("RELEASED");
                }
                record
            });
        let mut assumed = vec![
            ("workPermit.get", Answer::Data(Value::clone(record))),
            ("workPermit.search", Answer::Data(others.collect())),
            ("employee.get", Answer::NotFound),
        ];
        let plain: Vec<_> = self.bundle.description.plain().map(|kind| kind.capability("search")).collect();
        assumed.extend(
            UNNEEDED
                .into_iter()
                .chain(plain.iter().map(String::as_str))
                .map(|capability| (capability, Answer::Data(json!([])))),
        );
        let it =
            self.preview(previews, RELEASE_PLAN, permit.id.as_deref().unwrap_or_default(), &assumed).await?;
        let (scene, mut sentences) = (self.scene(&it), Vec::new());
        for finding in scene
            .raw_findings()
            .iter()
            .filter(|it| !it.passes() && self.bundle.description.vocabulary.clash_rules.contains(&it.rule))
        {
            // A draft is expected to be incomplete, so its doubts are not shown.
            for said in finding
                .says
                .iter()
                .filter(|said| permit.status != Some(Draft) || !said.code.starts_with("doubt."))
            {
                let other = said.args.get("permit").and_then(Value::as_str);
                let planned = all
                    .iter()
                    .any(|(_, it)| is_coming(it) && it.id != permit.id && it.id.as_deref() == other);
                let planned = planned
                    .then(|| Phrase::new(format!("board.{}", finding.rule)).with("permit", other))
                    .filter(|it| scene.speech().say(it) != it.code);
                let sentence = scene.speech().say(planned.as_ref().unwrap_or(said));
                sentences.extend(Some(sentence).filter(|sentence| !sentences.contains(sentence)));
            }
        }
        Ok(sentences)
    }

    pub(super) async fn board_table(&self, day: Option<NaiveDate>) -> Outcome<(Table, NaiveDate)> {
        let (board, speech) = (self.board(day, true).await?, self.speech());
        let people = self.entries("employee.search", json!({}), &["name"]).await.unwrap_or_default();
        let named =
            Speech { names: people.into_iter().map(|it| (it.id, it.name)).collect(), ..self.speech() };
        let all = self.list::<Permit>("workPermit.search", json!({ "status": UNFINISHED })).await;
        let crews: BTreeMap<_, _> =
            all.map_err(Problem::refused)?.into_iter().map(|it| (it.id, it.crew)).collect();
        let mut table = Table::new(
            &[
                "permit", "title", "status", "work", "area", "started", "ended", "warnings", "crew",
                "precheck",
            ],
            &speech,
        );
        table.rows.extend(board.permits.into_iter().map(|permit| {
            let area =
                board.areas.iter().find(|area| area.id == permit.area_id).and_then(|area| area.name.clone());
            let crew = crews.get(&Some(permit.id.clone())).into_iter().flatten().flatten().map(|member| {
                named.say(
                    &Phrase::new("board.member")
                        .with("person", &member.employee_id)
                        .with("role", &member.role),
                )
            });
            let crew = crew.collect::<Vec<_>>().join("; ");
            let precheck = permit.precheck.as_ref().map(|it| in_words(it, &speech)).unwrap_or_default();
            let texts = [
                permit.id,
                permit.title.unwrap_or_default(),
                speech.value(&json!(permit.status), "word"),
                permit.work.join(", "),
                area.or(permit.area_id).unwrap_or_default(),
            ];
            let times =
                [permit.starts_at, permit.ends_at].map(|at| at.map_or(Cell::Text(String::new()), Cell::Time));
            let alerts = permit.alerts.into_iter().map(|alert| alert.message).collect();
            let against = permit.now.filter(|now| !now.clear).map_or(alerts, |now| now.problems);
            let warnings = [against, permit.clashes].concat();
            texts
                .map(Cell::Text)
                .into_iter()
                .chain(times)
                .chain([warnings.join(" "), crew, precheck].map(Cell::Text))
                .collect()
        }));
        Ok((table, board.day))
    }
}

fn in_words(precheck: &Precheck, speech: &Speech<'_>) -> String {
    let of_crew = precheck.crew.iter().flat_map(|one| {
        one.problems
            .iter()
            .map(|it| format!("{}: {}", one.name.as_ref().unwrap_or(&one.employee_id), it.message))
    });
    let due: Vec<_> = precheck.due.iter().map(|it| it.message.as_str()).collect();
    let due = (!due.is_empty()).then(|| speech.say(&Phrase::new("board.due").with("what", due.join(" "))));
    let verdict = speech.word(&format!("board.precheck.{:?}", precheck.verdict));
    let problems = precheck.problems.iter().map(|it| it.message.clone());
    [verdict].into_iter().chain(of_crew).chain(problems).chain(due).collect::<Vec<_>>().join(" ")
}
