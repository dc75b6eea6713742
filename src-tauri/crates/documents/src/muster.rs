//! The muster, and the report for the next shift.

use std::collections::BTreeMap;

use aval_engine::{Phrase, Speech, Tenant};
use aval_protocol::{AlertView, Isolation, LockView, Muster, MusterJob, Permit};
use serde_json::json;

use crate::Unwritable;
use crate::report::Words;
use crate::sheet::{BODY, SMALL, STRONG, Sheet, TITLE};

pub struct Handover {
    pub muster: Muster,
    pub permits: Vec<OpenPermit>,
    pub isolations: Vec<Isolation>,
    pub locks: Vec<LockView>,
    pub alerts: Vec<AlertView>,
    /// Of people and areas, by id.
    pub names: BTreeMap<String, String>,
}

pub struct OpenPermit {
    pub permit: Permit,
    /// What is wrong with it, or still owed. Sentences.
    pub remarks: Vec<String>,
}

/// Both begin with who is inside.
fn begun(tenant: &Tenant, speech: &Speech<'_>, title: &str, muster: &Muster) -> Sheet {
    let (words, mut sheet) = (Words(speech), Sheet::new());
    sheet.text(&tenant.profile.name, SMALL);
    sheet.text(&format!("{} · {}", speech.word(title), words.time(muster.at)), TITLE);
    muster.problems.iter().for_each(|problem| sheet.text(problem, STRONG));
    let mut rows = Vec::new();
    for job in &muster.jobs {
        let place = job.assets.iter().chain(&job.area).cloned().collect::<Vec<_>>().join(" · ");
        let attendants = job
            .crew
            .iter()
            .filter(|it| {
                it.is_attendant && job.inside.iter().all(|inside| inside.employee_id != it.employee_id)
            })
            .map(|it| it.name.as_ref().unwrap_or(&it.employee_id));
        let mut attendants = attendants.cloned().collect::<Vec<_>>().join(", ");
        if attendants.is_empty() && job.crew.iter().any(|it| it.is_attendant) {
            attendants = speech.word("muster.unattended");
        }
        let unknown = (!job.is_counted).then(|| (speech.word("muster.unknown"), String::new()));
        let inside = job.inside.iter().map(|it| {
            let found = it.found.then(|| format!("({})", speech.word("paper.found")));
            let name = [it.name.clone().unwrap_or(it.employee_id.clone())].into_iter().chain(found);
            (name.collect::<Vec<_>>().join(" "), words.time(it.since))
        });
        let row = |(who, since)| {
            [who, since, place.clone(), job.permit_id.clone(), attendants.clone(), "☐".to_owned()]
        };
        rows.extend(unknown.into_iter().chain(inside).map(row));
    }
    let count = muster.jobs.iter().map(|it| it.inside.len()).sum::<usize>();
    let is_known = muster.problems.is_empty() && muster.jobs.iter().all(|it| it.is_counted);
    sheet.heading(
        &speech.say(
            &Phrase::new(if is_known { "muster.inside" } else { "muster.atLeast" }).with("count", count),
        ),
    );
    if rows.is_empty() {
        sheet.text(&speech.word("muster.nobody"), BODY);
    }
    let columns = [
        (0.26, "name"),
        (0.18, "since"),
        (0.21, "where"),
        (0.11, "permit"),
        (0.17, "attendant"),
        (0.07, "out"),
    ];
    sheet.form(words.columns(columns), rows);
    sheet
}

fn finished(
    sheet: Sheet,
    tenant: &Tenant,
    speech: &Speech<'_>,
    title: &str,
    muster: &Muster,
) -> Result<Vec<u8>, Unwritable> {
    let title =
        format!("{} · {} · {}", tenant.profile.name, speech.word(title), Words(speech).time(muster.at));
    sheet.pdf(&title, tenant.profile.demo_until.map(|_| "DEMO"))
}

pub fn muster(tenant: &Tenant, speech: &Speech<'_>, muster: &Muster) -> Result<Vec<u8>, Unwritable> {
    let (words, mut sheet) = (Words(speech), begun(tenant, speech, "muster.title", muster));
    let rows = |job: &MusterJob| {
        let permit = format!("{}  {}", job.permit_id, job.title.clone().unwrap_or_default());
        let row = |it: &aval_protocol::AtWork| {
            [
                it.name.clone().unwrap_or_default(),
                it.employee_id.clone(),
                it.roles.join(", "),
                permit.clone(),
                "☐".to_owned(),
            ]
        };
        job.crew.iter().map(row).collect::<Vec<_>>()
    };
    for jobs in muster.jobs.chunk_by(|one, next| one.area == next.area) {
        sheet.heading(&speech.say(&Phrase::new("muster.atWork").with("area", &jobs[0].area)));
        let columns = [(0.28, "name"), (0.13, "employee"), (0.17, "role"), (0.33, "permit"), (0.09, "seen")];
        sheet.form(words.columns(columns), jobs.iter().flat_map(rows));
    }
    finished(sheet, tenant, speech, "muster.title", muster)
}

pub fn handover(tenant: &Tenant, speech: &Speech<'_>, it: &Handover) -> Result<Vec<u8>, Unwritable> {
    let (words, mut sheet) = (Words(speech), begun(tenant, speech, "handover.title", &it.muster));
    let said = |value: &Option<String>, style| {
        value.as_ref().map(|it| speech.value(&json!(it), style)).unwrap_or_default()
    };
    let mut section = |title: &str, columns: &[(f32, String)], rows: Vec<Vec<String>>| {
        sheet.heading(&format!("{} ({})", speech.word(title), rows.len()));
        sheet.table(columns, rows);
    };
    let alert = |it: &AlertView| {
        let seen = it.acknowledged_by.clone().unwrap_or_else(|| speech.word("handover.unacknowledged"));
        let is_over = it.cleared_at.map(|_| format!(" {}", speech.word("handover.over"))).unwrap_or_default();
        vec![
            it.permit_id.clone(),
            words.time(it.raised_at),
            format!("{}. {}{is_over}", it.title, it.message),
            seen,
        ]
    };
    let columns = words.columns([(0.11, "permit"), (0.18, "time"), (0.54, "what"), (0.17, "acknowledged")]);
    section("handover.alerts", &columns, it.alerts.iter().map(alert).collect());

    let open = |OpenPermit { permit, remarks }: &OpenPermit| {
        let title = format!("{}  {}", said(&permit.id, ""), said(&permit.title, ""));
        let held_by =
            permit.held_by.as_ref().map(|id| speech.say(&Phrase::new("handover.heldBy").with("person", id)));
        let remarks = remarks.iter().cloned().chain(held_by).collect::<Vec<_>>().join(" ");
        vec![
            title,
            speech.value(&json!(permit.status), "word"),
            said(&permit.area_id, "name"),
            words.time(permit.ends_at),
            remarks,
        ]
    };
    let columns =
        words.columns([(0.25, "permit"), (0.12, "status"), (0.16, "area"), (0.12, "ends"), (0.35, "remark")]);
    section("handover.permits", &columns, it.permits.iter().map(open).collect());

    let isolation = |it: &Isolation| {
        let people = [&it.applied_by, &it.verified_by].map(|id| said(id, "name"));
        [[said(&it.point, ""), said(&it.permit_id, "")], people]
            .concat()
            .into_iter()
            .chain([speech.value(&json!(it.state), "word")])
            .collect()
    };
    let columns =
        ["point", "column.permit", "appliedBy", "verifiedBy", "state"].map(|key| (0.2, speech.label(key)));
    section("paper.isolations", &columns, it.isolations.iter().map(isolation).collect());
    section("column.locks", &words.lock_columns(), it.locks.iter().map(|it| words.lock(it).into()).collect());

    sheet.keep_together(2);
    sheet.heading(&words.of("inInk"));
    let lines = ["handover.given", "handover.taken"].map(|key| [speech.word(key)]);
    sheet.form(words.columns([(0.3, "meaning"), (0.25, "name"), (0.15, "time"), (0.3, "ink")]), lines);
    finished(sheet, tenant, speech, "handover.title", &it.muster)
}
