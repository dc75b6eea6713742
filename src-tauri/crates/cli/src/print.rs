//! Views as lines for a person.

use std::collections::BTreeSet;

use aval_protocol::{
    AccountView, AnswerView, ExecutionState, ExecutionView, FindingView, Inbox, LookedUp, RowsOf, Section,
    SiteView, TaskView, Tone, Verdict,
};
use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use crate::output::{code, table};
use aval_protocol::Upgrade;

/// The time in the site's time zone.
pub fn time(at: DateTime<Utc>, site: &SiteView) -> String {
    local(at, site).format(&format!("{} %H:%M", site.date_order.unwrap_or_default().pattern())).to_string()
}

pub fn exact_time(at: DateTime<Utc>, site: &SiteView) -> String {
    local(at, site).format("%H:%M:%S%.3f").to_string()
}

fn local(at: DateTime<Utc>, site: &SiteView) -> DateTime<Tz> {
    at.with_timezone(&site.time_zone.parse().unwrap_or(Tz::UTC))
}

fn label(site: &SiteView) -> &'static str {
    if site.demo.is_some() { "DEMO  " } else { "" }
}

pub fn accounts(accounts: &[AccountView]) -> Vec<String> {
    table(accounts.iter().map(|account| {
        let note = match (account.enabled, &account.employee_id, account.on_file) {
            (false, ..) => "disabled",
            (_, Some(_), Some(false)) => "this number finds nobody on file",
            _ if account.unconfirmed == Some(true) => {
                "is shown no health data until an approver runs `aval user confirm`"
            }
            _ => "",
        };
        [
            account.user.clone(),
            account.name.clone(),
            account.roles.join(", "),
            account.employee_id.clone().unwrap_or_default(),
            note.to_owned(),
        ]
    }))
}

pub fn recovery_code(code: &str) -> Vec<String> {
    let advice = "It is shown only now. It can reset any account and open any backup, so lock it away, and not with an administrator.";
    vec![format!("Recovery code: {code}"), advice.to_owned()]
}

pub fn inbox(inbox: &Inbox, site: &SiteView) -> Vec<String> {
    let mut lines = vec![format!(
        "{}{}",
        label(site),
        if inbox.items.is_empty() && inbox.alerts.is_empty() { "Nothing waits for you." } else { "Inbox" }
    )];
    if let Some(Upgrade { bundle, message, .. }) = &inbox.upgrade {
        let hash = bundle.get(..12).unwrap_or_default();
        lines.extend([message.clone(), format!("Next: aval bundle show {hash} --as APPROVER")]);
    }
    lines.extend(table(inbox.alerts.iter().map(|alert| {
        let state = if alert.cleared_at.is_some() { "OVER" } else { "ALERT" };
        [state.to_owned(), alert.permit_id.clone(), alert.message.clone(), alert.id.clone()]
    })));
    for items in inbox.items.chunk_by(|a, b| a.section == b.section) {
        let heading = match items[0].section {
            Section::Alerts => "Alerts",
            Section::NeedsYou => "Needs you",
            Section::Waiting => "Waiting",
            Section::Blocked => "Blocked",
            Section::NotChecked => "To be checked",
            Section::Recent => "Recent",
        };
        lines.extend([String::new(), heading.to_owned()]);
        lines.extend(table(items.iter().map(|item| {
            let until = item.runs_out_at.map(|at| format!(" Until {}.", time(at, site))).unwrap_or_default();
            let what = if item.section == Section::NotChecked {
                item.title.clone().unwrap_or_default()
            } else {
                item.message.clone() + &until
            };
            [item.permit_id.clone(), item.execution_id.clone().unwrap_or_default(), what]
        })));
    }
    lines
}

/// The verdict, what is wrong, and what to do next. `in_full` adds what passes, the calls and the history.
pub fn execution(view: &ExecutionView, site: &SiteView, in_full: bool) -> Vec<String> {
    let is_closed = !in_full && view.answer.is_none() && view.findings.iter().any(|it| it.closed.is_some());
    let why = is_closed.then(|| format!("Why: aval show {} --as USER", view.execution_id));
    let next = Vec::from_iter(why.into_iter().chain(next_step(view, site)));
    standing(view, site, in_full)
        .into_iter()
        .chain((!next.is_empty()).then(String::new))
        .chain(next)
        .collect()
}

pub fn looked_up(found: &LookedUp, site: &SiteView) -> Vec<String> {
    let (question, rows) = (format!("{}{}", label(site), found.request.understood), rows(&found.answer));
    let gap = (!rows.is_empty()).then(String::new);
    [question, format!("{}. {}", found.headline, found.summary)].into_iter().chain(gap).chain(rows).collect()
}

fn rows(answer: &AnswerView) -> Vec<String> {
    table(answer.rows.iter().map(|row| {
        let verdict = match (answer.of, row.verdict) {
            (RowsOf::Problems, _) | (_, Verdict::Unknown) => code(&row.verdict),
            (_, Verdict::Pass) if row.tone == Tone::Failed => "NOT IN ORDER".to_owned(),
            (_, Verdict::Pass) => "YES".to_owned(),
            (_, Verdict::Fail) => "NO".to_owned(),
        };
        [verdict, row.subject.clone(), row.name.clone().unwrap_or_default(), row.message.clone()]
    }))
}

/// As `execution` in brief, without what to do next.
pub fn outcome(view: &ExecutionView, site: &SiteView) -> Vec<String> {
    standing(view, site, false)
}

/// As `execution` in full, without what to do next.
pub fn as_it_stood(view: &ExecutionView, site: &SiteView) -> Vec<String> {
    standing(view, site, true)
}

fn standing(view: &ExecutionView, site: &SiteView, in_full: bool) -> Vec<String> {
    let title = view.permit.as_ref().and_then(|permit| permit.title.as_deref()).unwrap_or_default();
    let reason = view.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    let mut lines = vec![
        if view.request.question {
            format!("{}{}", label(site), view.request.understood)
        } else {
            format!("{}{}  {title}", label(site), view.permit_id)
        },
        format!("{}. {}", view.headline, view.summary),
        format!("Execution {}: {}{reason}", view.execution_id, code(&view.state)),
    ];
    let mut section =
        |rows: Vec<String>| lines.extend((!rows.is_empty()).then(String::new).into_iter().chain(rows));
    section(
        view.now
            .iter()
            .flat_map(|now| {
                let headline = (now.headline != view.headline).then(|| format!("Now: {}.", now.headline));
                headline.into_iter().chain(now.problems.iter().map(|problem| format!("  {problem}")))
            })
            .collect(),
    );
    section(view.answer.iter().flat_map(rows).collect());
    section(table(view.notices.iter().map(|notice| [notice.agent_name.clone(), notice.message.clone()])));
    let findings = view
        .findings
        .iter()
        .filter(|finding| in_full || (finding.verdict != Verdict::Pass && view.answer.is_none()));
    let row = |finding: &FindingView| {
        let subject = finding.subject_name.as_ref().unwrap_or(&finding.subject).clone();
        if let Some(said) = finding.closed.clone().filter(|_| !in_full) {
            return [code(&finding.verdict), FindingView::WITHHELD.to_owned(), subject, said];
        }
        let basis: Vec<_> = finding
            .law
            .as_deref()
            .into_iter()
            .chain(finding.site_rule.then_some("site"))
            .chain(finding.inference.then_some("inference"))
            .collect();
        let basis = if basis.is_empty() { String::new() } else { format!(" [{}]", basis.join("; ")) };
        [code(&finding.verdict), finding.rule.clone(), subject, finding.message.clone() + &basis]
    };
    // How many rules of health someone failed would tell which.
    let mut closed = BTreeSet::new();
    section(table(findings.filter(|it| in_full || !it.health || closed.insert(&it.subject)).map(row)));
    if let Some(conflict) =
        view.conflict.as_ref().filter(|_| in_full || view.state == ExecutionState::WaitingReview)
    {
        section(table(conflict.claims.iter().map(|claim| {
            let is_closed =
                !in_full && view.findings.iter().any(|it| it.health && it.task_id == claim.task_id);
            let said = || format!("It rests on health data: aval show {}", view.execution_id);
            [claim.agent_name.clone(), if is_closed { said() } else { claim.message.clone() }]
        })));
    }
    section(table(view.incidents.iter().map(|incident| ["INCIDENT".to_owned(), incident.clone()])));
    if let Some(voided) = &view.voided {
        let changes = table(
            voided
                .changes
                .iter()
                .map(|change| [change.label.clone(), format!("{} → {}", change.before, change.after)]),
        );
        section([voided.message.clone()].into_iter().chain(changes).collect());
    }
    section(table(view.rejections.iter().chain(&view.votes).map(|signed| {
        [
            code(&signed.meaning),
            signed.by.name.clone(),
            time(signed.at, site),
            signed.reason.clone().unwrap_or_default(),
        ]
    })));
    if in_full || view.expires_at.is_some() {
        let typed = view.recorded.iter().filter(|it| {
            in_full || it.at.is_none() || view.typed_by.iter().any(|person| person.name == it.by)
        });
        section(table(typed.map(|it| {
            [
                "RECORDED".to_owned(),
                it.what.clone(),
                it.by.clone(),
                it.at.map(|at| time(at, site)).unwrap_or_default(),
            ]
        })));
    }
    if in_full {
        section(call_tree(view));
        section(table(view.history.iter().map(|line| [time(line.at, site), line.message.clone()])));
    }

    lines
}

fn next_step(view: &ExecutionView, site: &SiteView) -> Vec<String> {
    if view.state == ExecutionState::Unverified {
        return vec![format!(
            "Next: aval read-back {0} --as USER, or to settle it as not released: aval resolve {0} --reason REASON --as USER",
            view.execution_id
        )];
    }
    if let Some(task) = view.tasks.iter().find(|task| task.awaits_person) {
        return vec![format!(
            "Next: aval take-over {} {} --reason REASON --as USER",
            view.execution_id, task.task_id
        )];
    }
    let Some(until) = view.expires_at else { return Vec::new() };
    if view.now.as_ref().is_some_and(|now| !now.clear) {
        return vec![format!("Next: aval check {} --as USER", view.permit_id)];
    }
    let verb =
        if view.state == ExecutionState::WaitingReview { "resolve --reason REASON" } else { "approve" };
    let signers: Vec<_> = view.signers.iter().map(|person| person.user.as_str()).collect();
    let who = if view.too_few_signers {
        "Too few people may sign this.".to_owned()
    } else {
        format!("May sign: {}.", signers.join(", "))
    };
    vec![
        format!("{who} Open until {}.", time(until, site)),
        format!("Next: aval {verb} {} --as USER", view.execution_id),
    ]
}

fn call_tree(view: &ExecutionView) -> Vec<String> {
    let mut rows = Vec::new();
    for root in view.tasks.iter().filter(|task| task.parent_task_id.is_none()) {
        branch(view, root, 0, &mut rows);
    }
    rows.extend(calls(view, None, 0));
    table(rows)
}

fn branch(view: &ExecutionView, task: &TaskView, depth: usize, rows: &mut Vec<[String; 3]>) {
    let name = format!("{}{}@{}", "  ".repeat(depth), task.agent_id, task.agent_version);
    rows.push([
        name,
        took(task.started_at, task.ended_at),
        format!("{} {}", task.task_id, code(&task.status)),
    ]);
    rows.extend(calls(view, Some(&task.task_id), depth + 1));
    for child in view.tasks.iter().filter(|child| child.parent_task_id.as_ref() == Some(&task.task_id)) {
        branch(view, child, depth + 1, rows);
    }
}

fn calls(view: &ExecutionView, task: Option<&String>, depth: usize) -> Vec<[String; 3]> {
    let own = view.evidence.iter().filter(|call| call.task_id.as_ref() == task);
    own.map(|call| {
        let name = format!(
            "{}{} {}",
            "  ".repeat(depth),
            call.capability,
            call.arguments["id"].as_str().unwrap_or_default()
        );
        [
            name,
            took(Some(call.started_at), call.ended_at),
            format!("{} {}", call.evidence_id, call.problem.as_deref().unwrap_or_default()),
        ]
    })
    .collect()
}

fn took(from: Option<DateTime<Utc>>, to: Option<DateTime<Utc>>) -> String {
    from.zip(to).map(|(from, to)| format!("{:>5} ms", (to - from).num_milliseconds())).unwrap_or_default()
}
