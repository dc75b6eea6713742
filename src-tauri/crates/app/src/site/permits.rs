//! One permit with all its records, and trying one out.

use std::cmp::Reverse;

use aval_engine::bundle::Moment;
use aval_engine::{Action, Answer, Phrase, Query};
use aval_protocol::PermitStatus::{Accepted, Cancelled, Closed, Released, Requested, Suspended};
use aval_protocol::{Area, GasTest, Owner, Permit, PermitFile, Precheck, RecordKind};
use aval_register::RELEASE_PLAN;
use aval_register::{steps_from, typed};
use aval_runtime::store::ExecutionRow;
use chrono::TimeDelta;
use serde_json::json;

use super::reads::{BRIEF_PATIENCE, OPEN, Reads};
use crate::keeping::{keeps_the_muster, may_change};
use crate::problem::{Outcome, Problem};
use crate::views::text;

const EXECUTIONS_LOOKED_THROUGH: usize = 1000;
const LARGEST_CREW: usize = 100;

pub(super) fn is_overdue(permit: &Permit, now: aval_engine::Instant) -> bool {
    matches!(permit.status, Some(Released | Accepted | Suspended))
        && permit.ends_at.is_some_and(|end| end <= now)
}

pub(super) fn awaits_release(permit: &Permit) -> bool {
    matches!(permit.status, Some(Requested | Suspended)) || permit.extend_to.is_some()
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
            notices: judgement.notices.iter().map(|said| own.speech_of(&judgement).value(said, "")).collect(),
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

    pub(super) async fn name_of(&self, id: &str) -> Option<(String, String)> {
        let query = Query {
            fields: ["name"].into_iter().collect(),
            ..self.query("employee.get", json!({ "id": id }))
        };
        Some((id.to_owned(), text(&self.read(query).await.ok()?["name"])?))
    }

    pub(super) fn possible_steps(&self, permit: &Permit) -> Vec<String> {
        let mut may = may_change(&self.account, &self.tenant, &self.bundle);
        if self.bundle.is_outdated() {
            let offered = may_change(&self.account, &self.tenant, &self.rules);
            may.extend(offered.into_iter().filter(|it| keeps_the_muster(it)));
        }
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
        may.push("print".to_owned());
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
}
