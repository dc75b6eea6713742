//! One permit with all its records, trying one out, and printing it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aval_engine::bundle::Moment;
use aval_engine::{Action, Answer, Execution, ExecutionState, Hash, Phrase, Query, Speech};
use aval_protocol::ExecutionView;
use aval_protocol::PermitStatus::{Accepted, Cancelled, Closed, Released, Requested, Suspended};
use aval_protocol::{
    AnalysisStatus, Area, GasTest, HistoryLine, Owner, Permit, PermitFile, Precheck, RecordKind, RiskAnalysis,
};
use aval_register::RELEASE_PLAN;
use aval_register::{steps_from, typed};
use aval_runtime::store::{ExecutionRow, RecordsWritten, Stream, Term};
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::judgement::BRIEF_PATIENCE;
use super::reads::{OPEN, Reads};
use crate::keeping::may_change;
use crate::problem::{Outcome, Problem};
use crate::views::{Past, person, text};

const EXECUTIONS_LOOKED_THROUGH: usize = 1000;
const LARGEST_CREW: usize = 100;
const NOTED: [&str; 6] = [
    "why.workPermit.handOver",
    "why.workPermit.suspend",
    "why.workPermit.cancel",
    "why.workPermit.recordPaper",
    "why.suspensionSent",
    "no.suspensionUnconfirmed",
];
const STOPS: [&str; 2] = ["why.workPermit.suspend", "why.suspensionSent"];
/// The fields that change once a permit is released, or whose times may be written another way. The rest must
/// equal what was signed.
const MOVING: [&str; 8] =
    ["version", "status", "started", "heldBy", "extendTo", "shiftFrom", "endsAt", "startsAt"];

pub(super) fn is_overdue(permit: &Permit, now: aval_engine::Instant) -> bool {
    matches!(permit.status, Some(Released | Accepted | Suspended))
        && permit.ends_at.is_some_and(|end| end <= now)
}

pub(super) fn awaits_release(permit: &Permit) -> bool {
    matches!(permit.status, Some(Requested | Suspended)) || permit.extend_to.is_some()
}

fn is_in_force(permit: &Permit, now: aval_engine::Instant) -> bool {
    matches!(permit.status, Some(Released | Accepted)) && permit.ends_at.is_some_and(|end| now < end)
}

impl Reads<'_> {
    pub async fn permit_file(&self, id: String) -> Outcome<PermitFile> {
        match self.limited().await? {
            Some(limited) => limited.permit_file(&id).await,
            None => self.whole_file(&id).await,
        }
    }

    pub(super) async fn whole_file(&self, id: &str) -> Outcome<PermitFile> {
        let permit: Permit = typed(&self.record("workPermit.get", id).await?);
        let about = || json!({ "id": id });
        let (analyses, tests, isolations, names) = tokio::join!(
            self.list("riskAnalysis.search", about()),
            self.list::<GasTest>("gasTest.search", about()),
            self.list("isolation.search", about()),
            self.list::<Area>("area.search", json!({})),
        );
        let own_records = self.lists(Owner::Permit, &[id.to_owned()]).await;
        let of_assets = self.lists(Owner::Asset, permit.asset_ids.as_deref().unwrap_or_default()).await;
        let doubts = [
            analyses.as_ref().err(),
            tests.as_ref().err(),
            isolations.as_ref().err(),
            own_records.as_ref().err(),
            of_assets.as_ref().err(),
        ];
        let source_problems = doubts.into_iter().flatten().map(|why| self.speech().say(why)).collect();
        let own = Reads { is_discreet: self.is_discreet, ..self.site.own_reads(self.language).await? };
        let judge = own.judge(Some(BRIEF_PATIENCE), TimeDelta::zero()).await?;
        let (check, judgement) = Box::pin(judge.afresh(id, Moment::InForce)).await?;
        let now = match permit.status {
            Some(Released | Accepted) => Some(judge.standing(id, &judgement).await?),
            _ => None,
        };
        let judged = own.scene(&check).atmosphere(&[]).into_iter().flat_map(|it| it.tests);
        let bad_readings = judged
            .filter(|test| !test.outside.is_empty())
            .filter_map(|test| Some((test.id?, test.outside)))
            .collect();
        let mut file = PermitFile {
            now,
            precheck: None,
            notices: own.scene(&check).notices_for_the_job(),
            bad_readings,
            analyses: analyses.unwrap_or_default(),
            gas_tests: tests.unwrap_or_default(),
            isolations: isolations.unwrap_or_default(),
            records: own_records.into_iter().chain(of_assets).flatten().collect(),
            source_problems,
            alerts: self.alerts().await?.into_iter().filter(|alert| alert.permit_id == id).collect(),
            notes: Vec::new(),
            names: names.into_iter().flatten().filter_map(|area| area.id.zip(area.name)).collect(),
            overdue: is_overdue(&permit, self.now),
            latest_execution: self.checks_of(id).await?.first().map(|row| row.id.to_string()),
            signed_by: self.site.signed_check(id).await?.map(|(_, names)| names).unwrap_or_default(),
            may: self.possible_steps(&permit),
            permit,
        };
        // One that has never been edited has no version, and an edit must be able to say that it saw that.
        file.analyses.iter_mut().for_each(|analysis| _ = analysis.version.get_or_insert(0));
        file.gas_tests.sort_by_key(|test| Reverse(test.at));
        let mut lists = json!({ "permits": file.permit, "riskAnalyses": file.analyses, "gasTests": file.gas_tests, "isolations": file.isolations });
        file.records.iter().for_each(|(plural, records)| lists[plural] = json!(records));
        file.names.extend(self.people_in(&lists).await);
        file.notes = self.notes(id, &mut file.names).await?;
        Ok(file)
    }

    async fn notes(&self, permit: &str, names: &mut BTreeMap<String, String>) -> Outcome<Vec<HistoryLine>> {
        let topic = Term::new("topic", permit);
        let read = self.site.parts.store.reader().read(move |db| {
            db.having(&topic)?.into_iter().map(|seq| db.records_entry(seq)).collect::<Result<Vec<_>, _>>()
        });
        let mut notes = Vec::new();
        for entry in read.await?.into_iter().rev() {
            for RecordsWritten { mut why, by, .. } in
                entry.events.into_iter().filter(|it| NOTED.contains(&it.why.code.as_str()))
            {
                // Why work was stopped is often in the watch's words, which tell of other permits and of people.
                if self.is_discreet && STOPS.contains(&why.code.as_str()) {
                    why = Phrase::new("limited.stopped");
                }
                if let Some(id) = why.args.get("person").and_then(text) {
                    names.extend(self.name_of(&id).await);
                }
                let (event, by) = (why.code.clone(), by.map(|by| person(&self.tenant, &by).name));
                let message = Speech { names: names.clone(), ..self.speech() }.say(&why.with("by", by));
                notes.push(HistoryLine { at: entry.header.at, event, message });
            }
        }
        Ok(notes)
    }

    pub(super) async fn name_of(&self, id: &str) -> Option<(String, String)> {
        let query = Query {
            fields: ["name"].into_iter().collect(),
            ..self.query("employee.get", json!({ "id": id }))
        };
        Some((id.to_owned(), text(&self.read(query).await.ok()?["name"])?))
    }

    pub(super) fn possible_steps(&self, permit: &Permit) -> Vec<String> {
        let mut may = may_change(&self.account, &self.tenant, &self.bundle);
        let is_open_to = |kind: &RecordKind| {
            kind.plain && !kind.is_of_people() && !matches!(permit.status, Some(Closed | Cancelled))
        };
        may.retain(|change| {
            steps_from(permit).contains(&change.as_str())
                || ["attachment.add", "attachment.withdraw", "record.supplement"].contains(&change.as_str())
                || self.bundle.description.kind_of(change).is_some_and(is_open_to)
        });
        let awaits = awaits_release(permit);
        may.extend((awaits && self.bundle.allows(&self.account, Action::Check)).then(|| "check".to_owned()));
        may.extend(is_in_force(permit, self.now).then(|| "print".to_owned()));
        may
    }

    /// The permit's executions of the release plan, newest first.
    pub(super) async fn checks_of(&self, permit: &str) -> Outcome<Vec<ExecutionRow>> {
        let permit = permit.to_owned();
        let read = self
            .site
            .parts
            .store
            .reader()
            .read(move |db| db.executions_of(&permit, None, EXECUTIONS_LOOKED_THROUGH));
        Ok(read.await?.into_iter().filter(|row| row.plan == RELEASE_PLAN).collect())
    }

    /// Previews the release of an unsaved permit, as if it had been requested. With no dates, its crew is
    /// judged for today.
    pub async fn try_permit(&self, permit: Permit) -> Outcome<Precheck> {
        match self.limited().await? {
            Some(limited) => limited.try_permit(permit).await,
            None => self.precheck(permit).await,
        }
    }

    pub(super) async fn precheck(&self, permit: Permit) -> Outcome<Precheck> {
        if permit.crew.as_ref().is_some_and(|crew| crew.len() > LARGEST_CREW) {
            return Err(Problem::refused(
                Phrase::new("no.many").with("field", "crew").with("most", LARGEST_CREW),
            ));
        }
        let id = permit.id.clone().unwrap_or_else(|| self.speech().word("permit.new"));
        let none = |list: Option<Vec<String>>| Some(list.unwrap_or_default());
        let tried = Permit {
            id: Some(id.clone()),
            status: Some(Requested),
            extend_to: None,
            ends_at: permit.ends_at.or(permit.starts_at).or(Some(self.now)),
            work: Some(permit.work.unwrap_or_default()),
            asset_ids: none(permit.asset_ids),
            isolation_points: none(permit.isolation_points),
            gas_points: none(permit.gas_points),
            ..permit
        };
        let assumed = [("workPermit.get", Answer::Data(json!(tried)))];
        let is_ahead = tried.starts_at.is_some_and(|start| start > self.now);
        let open = if is_ahead {
            self.list("workPermit.search", json!({ "status": OPEN })).await
        } else {
            Ok(Vec::new())
        };
        let over = self.over_before(&tried, open.iter().flatten());
        Ok(self
            .scene(&self.preview(&self.previews(), RELEASE_PLAN, &id, &assumed).await?)
            .precheck(&over, self.is_discreet))
    }

    /// The permit as a PDF, with how it stands now. It is refused unless the permit is in force and unchanged since it was signed.
    pub(super) async fn print(&self, id: &str) -> Outcome<Vec<u8>> {
        if let Some(reason) = self.tenant.halt() {
            return Err(Problem::refused(Phrase::new(format!("no.{reason}"))));
        }
        let current = self.record("workPermit.get", id).await?;
        if !is_in_force(&typed(&current), self.now) {
            return Err(Problem::refused(Phrase::new("no.notInForce").with("id", id)));
        }
        let released =
            self.checks_of(id).await?.into_iter().find(|row| row.state == ExecutionState::Completed);
        let unsigned = || Problem::refused(Phrase::new("no.notAsSigned").with("id", id));
        let (it, hash) = self.with_last_hash(released.ok_or_else(unsigned)?).await?;
        let signed = it.concluded().and_then(|(check, _)| it.subject_of(check)).ok_or_else(unsigned)?;
        if !is_as_signed(&current, &self.bundle.description.screen("permits", signed)) {
            return Err(unsigned());
        }
        let analyses = self.list::<RiskAnalysis>("riskAnalysis.search", json!({ "id": id })).await;
        let mut analyses = analyses.map_err(Problem::refused)?;
        analyses.retain(|analysis| analysis.status == Some(AnalysisStatus::Approved));
        let pinned = self.site.driver.bundle(it.origin.bundle).await?;
        let requester =
            self.record("employee.get", signed["requestedBy"].as_str().unwrap_or_default()).await.ok();
        let scene = crate::views::Scene::new(&it, &self.tenant, &pinned, it.updated_at, self.language)
            .knowing(requester.as_ref());
        let own = self.site.own_reads(self.language).await?;
        let judge = own.judge(None, TimeDelta::zero()).await?;
        let (check, judgement) = Box::pin(judge.afresh(id, Moment::InForce)).await?;
        let now = Some(judge.standing(id, &judgement).await?);
        let atmosphere = own.scene(&check).atmosphere(&[]).filter(|it| !it.tests.is_empty());
        let as_signed = scene.view(None, &Past { events: Vec::new(), rejections: Vec::new() });
        let view = ExecutionView { now, atmosphere, ..as_signed };
        let open = scene.without_health(view.clone()).findings;
        let stamp = aval_documents::Stamp { hash, signer: self.tenant.profile.key.id(), at: self.now };
        Ok(aval_documents::permit(
            &self.tenant.profile.name,
            scene.speech(),
            &view,
            &open,
            (
                &analyses,
                &[
                    self.printed_facts(&analyses, own.scene(&check).notices_for_the_job()).await,
                    self.printed_records(&typed(&current)).await?,
                ]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>(),
            ),
            &stamp,
        )?)
    }

    async fn with_last_hash(&self, row: ExecutionRow) -> Outcome<(Execution, Hash)> {
        let read = self.site.parts.store.reader().read(move |db| {
            let hash = db.last(Some(&Stream::Execution(row.id.clone())))?.hash;
            Ok(db.execution(&row.id)?.map(|(it, _)| (it, hash)))
        });
        read.await?.ok_or_else(|| Problem::internal("an execution that is listed is not in the journal"))
    }
}

fn is_as_signed(current: &Value, signed: &Value) -> bool {
    let fixed = |permit: &Value| {
        let mut fields = permit.as_object().cloned().unwrap_or_default();
        fields.retain(|name, _| !MOVING.contains(&name.as_str()));
        fields
    };
    let (now, then): (Permit, Permit) = (typed(current), typed(signed));
    fixed(current) == fixed(signed)
        && now.starts_at == then.starts_at
        && now.ends_at == then.extend_to.or(then.ends_at)
}
