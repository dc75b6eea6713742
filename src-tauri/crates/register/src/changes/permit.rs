//! Writing a permit and its risk analyses.

use std::collections::BTreeSet;

use aval_engine::bare_id;
use aval_engine::bare_tag;
use aval_engine::bundle::Description;
use aval_protocol::{AnalysisStatus, Permit, PermitStatus, RiskAnalysis};

use super::life::{open_to, put, whole};
use crate::Kind;
use crate::job::Job;
use crate::ledger::{Done, Ledger, Verdict, filed, filled, given, no, optional, require, stored, why};

/// The list with each thing once, however it is spelt.
fn once_each(list: Option<Vec<String>>) -> Option<Vec<String>> {
    let mut seen = BTreeSet::new();
    Some(list.into_iter().flatten().filter(|name| seen.insert(bare_tag(name))).collect())
}

fn people(permit: &Permit) -> BTreeSet<String> {
    permit.crew.iter().flatten().flat_map(|member| &member.employee_id).map(|id| bare_id(id)).collect()
}

fn takes_part(permit: &Permit, person: &str) -> bool {
    people(permit).contains(&bare_id(person))
        || permit.requested_by.as_ref().is_some_and(|id| bare_id(id) == bare_id(person))
}

fn next_number(ledger: &Ledger<'_>) -> Verdict<String> {
    for number in ledger.db.count_records(Kind::Permits.name())? + 1.. {
        let id = format!("PT-{number:04}");
        if stored(ledger.db, Kind::Permits, &id)?.is_none() {
            return Ok(id);
        }
    }
    Err(no("blank").with("field", "id").into())
}

pub(super) fn save(
    ledger: &mut Ledger<'_>,
    description: &Description,
    sent: Permit,
    copy_of: Option<String>,
) -> Verdict<Done> {
    let (id, old) = match (optional(sent.id.as_deref(), "id")?, sent.version) {
        (id, Some(version)) => {
            let id = given(id, "id")?;
            let old = open_to(ledger, &id, "workPermit.save")?;
            require(old.version == Some(version), no("changed"))?;
            (id, old)
        }
        (Some(id), None) => {
            let id = id.to_uppercase();
            require(stored(ledger.db, Kind::Permits, &id)?.is_none(), no("taken").with("id", &id))?;
            (id, Permit::default())
        }
        (None, None) => (next_number(ledger)?, Permit::default()),
    };
    let status = match (old.status, sent.status.unwrap_or(PermitStatus::Draft)) {
        (Some(PermitStatus::Suspended), _) => PermitStatus::Suspended,
        (_, status @ (PermitStatus::Draft | PermitStatus::Requested)) => status,
        _ => return Err(no("onlyRelease").into()),
    };
    let (sent, mut crew) = (ledger.conformed(description, Kind::Permits, &sent, &old)?, Vec::new());
    for member in sent.crew.iter().flatten() {
        given(member.employee_id.as_ref(), "employeeId").and(given(member.role.as_ref(), "role"))?;
        crew.extend(Some(member.clone()).filter(|member| !crew.contains(member)));
    }
    // It stays the firm's that asked for it, wherever its requester goes to work.
    let firm = if old.requested_by == sent.requested_by { &old.firm } else { &ledger.enclosed.firm };
    let firm = firm.clone().filter(|_| description.fields("permits").iter().any(|it| it.name == "firm"));
    let permit = Permit {
        id: Some(id.clone()),
        title: Some(given(sent.title.clone(), "title")?),
        status: Some(status),
        asset_ids: once_each(sent.asset_ids.clone()),
        isolation_points: once_each(sent.isolation_points.clone()),
        gas_points: once_each(sent.gas_points.clone()),
        crew: Some(crew),
        work: Some(sent.work.clone().unwrap_or_default()),
        firm,
        ..sent
    };
    permit.area_id.iter().try_for_each(|area| ledger.on_file(Kind::Areas, "area.search", area))?;

    if status != PermitStatus::Draft {
        whole(description, &permit)?;
    }
    if old.started == Some(true) {
        // Otherwise editing would be a way round the limits on an extension, and on removing a lock.
        let minute = |permit: &Permit| permit.starts_at.map(|at| at.timestamp() / 60);
        let keeps = |list: fn(&Permit) -> &Option<Vec<String>>| {
            list(&old).iter().flatten().all(|item| list(&permit).iter().flatten().any(|own| own == item))
        };
        require(
            minute(&permit) == minute(&old) && keeps(|it| &it.asset_ids) && keeps(|it| &it.isolation_points),
            no("startMoved"),
        )?;
        require(people(&permit).is_subset(&people(&old)), no("newCrew"))?;
    }
    super::job::guard_edit(description, &Job::of(ledger.db, &id)?, &old, &permit)?;
    if permit == old {
        return Ok((id, None));
    }

    let scope = |it: &Permit| {
        let lists = [&it.asset_ids, &it.isolation_points, &it.gas_points]
            .map(|list| BTreeSet::from_iter(list.clone().unwrap_or_default()));
        (BTreeSet::from_iter(it.work.clone().unwrap_or_default()), it.area_id.clone(), lists, it.more.clone())
    };
    let mut undone = filed::<RiskAnalysis>(ledger.db, Kind::RiskAnalyses, &id)?;
    undone.retain(|analysis| {
        let partial = analysis.approved_by.as_ref().is_some_and(|approver| takes_part(&permit, approver));
        analysis.status == Some(AnalysisStatus::Approved) && (scope(&permit) != scope(&old) || partial)
    });
    let remark = undone.first().map(|_| aval_engine::Phrase::new("remark.analysisUndone"));
    put(ledger, &id, permit.clone(), why(if old.id.is_some() { "corrected" } else { "made" }))?;
    crate::requests::note(ledger, &permit)?;
    if let Some(original) = copy_of.filter(|_| old.id.is_none()) {
        copy_analyses(ledger, description, &original, &id)?;
    }
    super::isolations::forget_unlisted(ledger, &permit)?;
    undone.into_iter().try_for_each(|analysis| put_draft(ledger, analysis, "analysisUndone").map(drop))?;
    Ok((id, remark))
}

/// Each is the copier's own, in draft.
fn copy_analyses(
    ledger: &mut Ledger<'_>,
    description: &Description,
    original: &str,
    copy: &str,
) -> Verdict<()> {
    ledger.get::<Permit>(Kind::Permits, original)?;
    let is_copied = |name: &String| {
        description.fields("riskAnalyses").iter().any(|it| it.name == *name && it.copied && !it.kept)
    };
    for (mut old, number) in
        filed::<RiskAnalysis>(ledger.db, Kind::RiskAnalyses, original)?.into_iter().zip(1..)
    {
        old.more.retain(|name, _| is_copied(name));
        let (id, permit_id) = (Some(format!("AR-{}-{number}", ledger.fresh_id)), Some(copy.to_owned()));
        put_draft(
            ledger,
            RiskAnalysis { id, permit_id, version: None, written_by: ledger.own_id(), ..old },
            "made",
        )?;
    }
    Ok(())
}

fn put_draft(ledger: &mut Ledger<'_>, analysis: RiskAnalysis, because: &str) -> Verdict<String> {
    let (id, version) =
        (analysis.id.clone().unwrap_or_default(), Some(analysis.version.unwrap_or(0).saturating_add(1)));
    let draft = RiskAnalysis { status: Some(AnalysisStatus::Draft), approved_by: None, version, ..analysis };
    ledger.put(Kind::RiskAnalyses, &id, &draft, why(because)).map(|()| id)
}

pub(super) fn save_analysis(
    ledger: &mut Ledger<'_>,
    description: &Description,
    sent: RiskAnalysis,
) -> Verdict<String> {
    let permit = filled(sent.permit_id.as_deref(), "permitId")?;
    open_to(ledger, &permit, "riskAnalysis.save")?;
    let old = sent.id.as_ref().map(|id| ledger.get::<RiskAnalysis>(Kind::RiskAnalyses, id)).transpose()?;
    let is_as_shown = |old: &RiskAnalysis| sent.version.is_none_or(|seen| seen == old.version.unwrap_or(0));
    require(
        old.as_ref().is_none_or(|old| old.permit_id.as_ref() == Some(&permit) && is_as_shown(old)),
        no("changed"),
    )?;
    let sent = ledger.whole(description, Kind::RiskAnalyses, &sent, &old.clone().unwrap_or_default())?;
    for hazard in sent.hazards.iter().flatten() {
        given(hazard.hazard.as_ref(), "hazard").and(given(hazard.control.as_ref(), "control"))?;
    }
    let analysis = RiskAnalysis {
        id: sent.id.or(Some(format!("AR-{}", ledger.fresh_id))),
        residual_risk: Some(given(sent.residual_risk, "residualRisk")?),
        written_by: ledger.own_id(),
        hazards: Some(sent.hazards.unwrap_or_default()),
        ..sent
    };
    put_draft(ledger, analysis, if old.is_some() { "corrected" } else { "made" })
}

pub(super) fn approve_analysis(
    ledger: &mut Ledger<'_>,
    id: String,
    permit_id: &str,
    version: Option<u32>,
) -> Verdict<String> {
    let (permit, analysis) = (
        open_to(ledger, permit_id, "riskAnalysis.approve")?,
        ledger.get::<RiskAnalysis>(Kind::RiskAnalyses, &id)?,
    );
    require(version.is_some() || analysis.version.is_none(), no("blank").with("field", "version"))?;
    require(
        analysis.version.unwrap_or(0) == version.unwrap_or(0)
            && analysis.permit_id.as_deref() == Some(permit_id),
        no("changed"),
    )?;
    let approver = ledger.own_id();
    // The policies have already checked segregation. This catches an edit to the permit since then.
    require(approver.as_ref().is_none_or(|approver| !takes_part(&permit, approver)), no("changed"))?;
    let approved = RiskAnalysis { status: Some(AnalysisStatus::Approved), approved_by: approver, ..analysis };
    ledger.put(Kind::RiskAnalyses, &id, &approved, why("riskAnalysis.approve")).map(|()| id)
}
