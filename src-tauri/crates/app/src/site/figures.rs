//! A period's figures, counted from the journal. Each keeps the permits behind it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use aval_documents::{Cell, Table};
use aval_engine::bundle::Moment;
use aval_engine::{Account, ExecutionState, Instant, Phrase, Speech};
use aval_protocol::PermitStatus::Requested;
use aval_protocol::{Bar, Chart, ChartId, Figures, GasTest, Permit};
use aval_register::{Alert, Kind, RELEASE_PLAN, typed};
use aval_runtime::StoreError;
use aval_runtime::store::{Db, RecordsWritten, Search, Stream, Term};
use chrono::{Datelike, Months, NaiveDate, TimeDelta};

use super::notes::{Outline, STOPS};
use super::reads::Reads;
use crate::problem::Outcome;
use crate::queries::period;
use crate::views::Scene;

const CHARTS: [ChartId; 8] = [
    ChartId::Work,
    ChartId::Area,
    ChartId::Firm,
    ChartId::TimeToRelease,
    ChartId::Blocks,
    ChartId::Suspensions,
    ChartId::BadReadings,
    ChartId::Late,
];
/// The upper ends of the bars for the time to release, in minutes. One more has the rest.
const WAITS: [i64; 4] = [30, 120, 480, 1440];
const RAISED: &str = "why.alert.raised";
const COUNTED: [&str; 3] = [RAISED, "why.made", "why.workPermit.handBack"];
const OVERDUE: &str = "permit.overdue";

#[derive(Default)]
struct Counts {
    /// By chart and label: the permit of each thing that was counted.
    bars: BTreeMap<(ChartId, String), Vec<String>>,
    waits: Vec<(TimeDelta, String)>,
    /// The permits that may have had a bad reading.
    suspects: BTreeSet<String>,
    titles: BTreeMap<String, String>,
    /// How much of the journal could not be read.
    damaged: usize,
}

impl Counts {
    fn add(&mut self, chart: ChartId, label: String, permit: &str) {
        self.bars.entry((chart, label)).or_default().push(permit.to_owned());
    }

    fn add_once(&mut self, chart: ChartId, label: String, permit: &str) {
        let own = self.bars.entry((chart, label)).or_default();
        own.extend(Some(permit.to_owned()).filter(|it| !own.contains(it)));
    }

    fn unless_damaged<T>(&mut self, read: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
        match read {
            Err(StoreError::Damaged(_)) => {
                self.damaged += 1;
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    fn chart(&self, id: ChartId, speech: &Speech<'_>) -> Chart {
        let bar = |label: String, all: Vec<&String>| Bar {
            label,
            count: all.len(),
            permits: BTreeSet::from_iter(all).into_iter().cloned().collect(),
        };
        let own = self.bars.iter().filter(|((chart, _), _)| *chart == id);
        let mut bars = Vec::from_iter(own.map(|((_, label), all)| bar(label.clone(), all.iter().collect())));
        bars.sort_by_key(|it| std::cmp::Reverse(it.count));
        let mut waits = Vec::from_iter(self.waits.iter().map(|(wait, _)| wait.num_minutes()));
        waits.sort_unstable();
        if id == ChartId::TimeToRelease && !waits.is_empty() {
            let place = |wait: &TimeDelta| WAITS.partition_point(|most| wait.num_minutes() >= *most);
            bars.extend((0..=WAITS.len()).map(|own| {
                let all = self.waits.iter().filter(|(wait, _)| place(wait) == own).map(|(_, permit)| permit);
                bar(speech.word(&format!("figures.wait.{own}")), all.collect())
            }));
        }
        let middle = [waits.len().saturating_sub(1) / 2, waits.len() / 2];
        let median = middle.iter().filter_map(|at| waits.get(*at)).sum::<i64>() / 2;
        let code =
            if bars.is_empty() { "figures.none".to_owned() } else { format!("figures.summary.{id:?}") };
        let wait = Phrase::new(if median < 60 { "figures.minutes" } else { "figures.hours" });
        let summary = Phrase::new(code)
            .with("permits", BTreeSet::from_iter(bars.iter().flat_map(|it| &it.permits)).len())
            .with("total", bars.iter().map(|it| it.count).sum::<usize>())
            .with("median", speech.say(&wait.with("hours", median / 60).with("minutes", median % 60)));
        Chart {
            id,
            title: speech.word(&format!("figures.title.{id:?}")),
            summary: speech.say(&summary),
            bars,
        }
    }
}

impl Reads<'_> {
    pub async fn figures(&self, from: Option<NaiveDate>, to: Option<NaiveDate>) -> Outcome<Figures> {
        let month_of = |day: NaiveDate| day.with_day(1).unwrap_or(day);
        let from = from.unwrap_or_else(|| month_of(to.unwrap_or(self.day_of(self.now))));
        let to = to.or_else(|| month_of(from).checked_add_months(Months::new(1))?.pred_opt()).unwrap_or(from);
        let (start, end) = period(Some(from), Some(to), self.tenant.profile.time_zone)?;
        let during = start.unwrap_or(Instant::MIN_UTC)..end.unwrap_or(Instant::MAX_UTC);
        let own = self.site.own_reads(self.language).await?;
        let mut counts = Counts::default();
        own.count_checks(&during, &mut counts).await?;
        own.count_changes(&during, &mut counts).await?;
        let mut problems = own.count_bad_readings(&during, &mut counts).await?;
        let speech = own.speech();
        problems.extend((counts.damaged > 0).then(|| speech.word("figures.damaged")));
        let charts = Vec::from(CHARTS.map(|id| counts.chart(id, &speech)));
        let mut titles = BTreeMap::new();
        for id in BTreeSet::from_iter(charts.iter().flat_map(|it| &it.bars).flat_map(|it| &it.permits)) {
            titles.extend(counts.titles.remove_entry(id));
        }
        Ok(Figures { from, to, charts, titles, problems })
    }

    /// What was released, and what blocked. A check counts on the day that it began.
    async fn count_checks(&self, during: &Range<Instant>, counts: &mut Counts) -> Outcome<()> {
        let search = Search { from: Some(during.start), until: Some(during.end), ..Search::default() };
        let (store, speech) = (self.site.parts.store.reader(), self.speech());
        let rows = store.read(move |db| db.search(&search, None, i64::MAX as usize)).await?;
        let areas = self.all_areas().await.unwrap_or_default();
        let mut released = BTreeSet::new();
        for row in rows.into_iter().rev().filter(|it| it.plan == RELEASE_PLAN) {
            if ![ExecutionState::Completed, ExecutionState::Blocked].contains(&row.state) {
                continue;
            }
            let read = store.read(move |db| db.execution(&row.id)).await;
            let Some((it, _)) = counts.unless_damaged(read)?.flatten() else { continue };
            let pinned = self.site.driver.bundle(it.origin.bundle).await?;
            let scene = Scene::new(&it, &self.tenant, &pinned, it.updated_at, self.language);
            let (id, permit) = (&it.origin.subject, scene.subject().map(typed::<Permit>).unwrap_or_default());
            counts.titles.extend(permit.title.map(|title| (id.clone(), title)));
            if row.state == ExecutionState::Blocked {
                for told in scene.told_to_anyone().iter().filter(|told| !told.finding.passes()) {
                    counts.suspects.extend(self.judges_gas(&told.rule).then(|| id.clone()));
                    let label = if told.rule == told.finding.rule { &told.rule } else { "figures.person" };
                    counts.add_once(ChartId::Blocks, scene.speech().label(label), id);
                }
                continue;
            }
            if permit.status == Some(Requested) {
                let permit = id.clone();
                let asked_at =
                    counts.unless_damaged(store.read(move |db| requested_at(db, &permit)).await)?;
                counts.waits.push((it.updated_at - asked_at.flatten().unwrap_or(it.started_at), id.clone()));
            }
            if released.insert(id.clone()) {
                permit
                    .work
                    .iter()
                    .flatten()
                    .for_each(|work| counts.add(ChartId::Work, speech.label(work), id));
                let area = areas.iter().find(|it| it.id == permit.area_id).and_then(|it| it.name.clone());
                counts.add(ChartId::Area, area.or(permit.area_id).unwrap_or_default(), id);
                counts.add(ChartId::Firm, permit.firm.unwrap_or_else(|| speech.word("figures.ownFirm")), id);
            }
        }
        Ok(())
    }

    fn judges_gas(&self, rule: &str) -> bool {
        self.bundle.description.gases().any(|(_, limits)| limits.rule == rule)
    }

    /// Suspensions and lateness. The watch's cause is the alerts that it raised just before.
    async fn count_changes(&self, during: &Range<Instant>, counts: &mut Counts) -> Outcome<()> {
        let (store, speech, own) = (self.site.parts.store.reader(), self.speech(), during.clone());
        let (description, mut causes) = (&self.bundle.description, BTreeMap::<String, String>::new());
        let (found, damaged) = store.read(move |db| entries_during(db, &own)).await?;
        counts.damaged += damaged;
        for seq in found {
            let Some(entry) = counts.unless_damaged(store.read(move |db| db.records_entry(seq)).await)?
            else {
                continue;
            };
            for RecordsWritten { why, by, records } in entry.events {
                let Some((record, id)) = records.iter().find_map(|it| Some((it, it.topic.as_ref()?))) else {
                    continue;
                };
                let permit: Permit = typed(&record.body);
                counts.titles.extend(
                    permit.title.filter(|_| record.kind == Kind::Permits.name()).map(|it| (id.clone(), it)),
                );
                if why.code == RAISED {
                    let alert: Alert = typed(&record.body);
                    counts.titles.extend(alert.permit_title.map(|title| (id.clone(), title)));
                    counts.suspects.extend(self.judges_gas(&alert.rule).then(|| id.clone()));
                    if description.vocabulary.late_rules.contains(&alert.rule) {
                        counts.add_once(ChartId::Late, self.alert_title(&alert.rule), id);
                    }
                    if alert.stops {
                        causes.entry(id.clone()).or_insert_with(|| self.alert_title(&alert.rule));
                    }
                } else if STOPS.contains(&why.code.as_str()) && record.before["status"] != "SUSPENDED" {
                    let is_the_watchs = by.as_ref() == Some(&Account::system().user);
                    let otherwise = if is_the_watchs { "figures.byTheWatch" } else { "figures.byAPerson" };
                    let cause = causes.remove(id).filter(|_| is_the_watchs);
                    counts.add(ChartId::Suspensions, cause.unwrap_or_else(|| speech.word(otherwise)), id);
                } else if record.kind == Kind::GasTests.name() {
                    let test: GasTest = typed(&record.body);
                    let is_odd = description.gases().any(|(gas, limits)| {
                        test.more.get(&gas.name).and_then(|it| it.as_f64()).is_some_and(|reading| {
                            limits.is_outside(reading) || (limits.min.is_none() && reading > 0.0)
                        })
                    });
                    counts.suspects.extend(is_odd.then(|| id.clone()));
                } else if permit.handed_back_at.zip(permit.ends_at).is_some_and(|(back, end)| back > end) {
                    // With no console open, no alert was raised.
                    counts.add_once(ChartId::Late, self.alert_title(OVERDUE), id);
                }
                if why.code == "why.released" {
                    causes.remove(id);
                }
            }
        }
        Ok(())
    }

    /// The rules say which readings are bad, since that depends on the work. Returns what could not be read.
    async fn count_bad_readings(&self, during: &Range<Instant>, counts: &mut Counts) -> Outcome<Vec<String>> {
        let (judge, mut problems) = (self.judge(None, TimeDelta::zero()).await?, Vec::new());
        for id in std::mem::take(&mut counts.suspects) {
            let (it, judgement) = Box::pin(judge.afresh(&id, Moment::InForce)).await?;
            counts.titles.extend(typed::<Permit>(&judgement.permit).title.map(|title| (id.clone(), title)));
            let Some(atmosphere) = self.scene(&it).atmosphere(&[]) else {
                if judgement.is_polled {
                    problems.push(self.speech().say(&Phrase::new("figures.unread").with("id", &id)));
                }
                continue;
            };
            for test in atmosphere.tests.iter().filter(|it| it.at.is_some_and(|at| during.contains(&at))) {
                for gas in atmosphere.gases.iter().filter(|gas| test.outside.contains(&gas.name)) {
                    counts.add(ChartId::BadReadings, gas.label.clone(), &id);
                }
            }
        }
        Ok(problems)
    }

    pub(super) fn figures_table(&self, figures: Figures) -> Table {
        let mut table = Table::new(&["figure", "counted", "count", "permits"], &self.speech());
        let text = |text: &String| Cell::Text(text.clone());
        for chart in &figures.charts {
            table.rows.push(vec![
                text(&chart.title),
                text(&chart.summary),
                Cell::Text(String::new()),
                Cell::Text(String::new()),
            ]);
            table.rows.extend(chart.bars.iter().map(|bar| {
                vec![
                    text(&chart.title),
                    text(&bar.label),
                    Cell::Count(bar.count),
                    Cell::Text(bar.permits.join(", ")),
                ]
            }));
        }
        let blank = || Cell::Text(String::new());
        table.rows.extend(figures.problems.iter().map(|it| vec![blank(), text(it), blank(), blank()]));
        table
    }
}

/// The entries that may count, oldest first, and how many could not be read.
fn entries_during(db: Db<'_>, during: &Range<Instant>) -> Result<(Vec<u64>, usize), StoreError> {
    let (mut found, mut counts) = (Vec::new(), Counts::default());
    for seq in db.entries_in(&Stream::Records, u64::MAX, i64::MAX as usize)? {
        let Some(entry) = counts.unless_damaged(db.records_outline::<Outline>(seq))? else { continue };
        if entry.header.at < during.start {
            break;
        }
        let counts =
            |it: &Outline| [&COUNTED[..], &STOPS, &["why.released"]].concat().contains(&it.why.code.as_str());
        found.extend((during.contains(&entry.header.at) && entry.events.iter().any(counts)).then_some(seq));
    }
    found.reverse();
    Ok((found, counts.damaged))
}

/// When it last became requested or, of another system's permit, when it was first checked.
fn requested_at(db: Db<'_>, permit: &str) -> Result<Option<Instant>, StoreError> {
    let mut asked_at = None;
    for seq in db.having(&Term::new("topic", permit))? {
        let entry = db.records_entry(seq)?;
        let records = entry.events.iter().flat_map(|it| &it.records);
        for it in records.filter(|it| it.kind == Kind::Permits.name() && it.id == permit) {
            match it.body["status"].as_str() {
                Some("REQUESTED") if it.before["status"] != "REQUESTED" => asked_at = Some(entry.header.at),
                Some("RELEASED") => return Ok(asked_at),
                _ => {}
            }
        }
    }
    Ok(asked_at.or(db.executions_of(permit, None, usize::MAX)?.last().map(|row| row.started_at)))
}
