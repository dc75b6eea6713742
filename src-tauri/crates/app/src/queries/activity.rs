//! Refusals and administrative changes.

use aval_engine::tenant::{Event, Move};
use aval_engine::{Account, Phrase, Speech, Tenant, UserId};
use aval_protocol::{Line, LineKind, Lines, Tone};
use aval_runtime::Refused;
use aval_runtime::store::{Header, Stream};
use chrono::NaiveDate;
use serde_json::json;

use super::search::period;
use super::{Queries, Snapshot, Viewer};
use crate::problem::{Outcome, Problem};
use crate::views::{person, text};

const LINES_PER_PAGE: usize = 100;
const MOST_ENTRIES_PER_PAGE: usize = 5000;

pub(super) fn timeline_row(header: &Header, kind: LineKind, tone: Tone, message: String) -> Line {
    Line { seq: header.seq, at: header.at, kind, tone, message, execution_id: None, changes: Vec::new() }
}

impl Queries {
    pub async fn activity(
        &self,
        viewer: Viewer,
        kind: Option<LineKind>,
        user: Option<String>,
        days: (Option<NaiveDate>, Option<NaiveDate>),
        before: Option<u64>,
    ) -> Outcome<Lines> {
        self.read(viewer, move |it| it.activity(kind, user, days, before)).await
    }
}

impl Snapshot<'_> {
    pub(super) fn activity(
        &self,
        kind: Option<LineKind>,
        user: Option<String>,
        (from, to): (Option<NaiveDate>, Option<NaiveDate>),
        before: Option<u64>,
    ) -> Outcome<Lines> {
        let ((from, until), speech) =
            (period(from, to, self.viewer.tenant.profile.time_zone)?, self.viewer.speech());
        let user = user
            .map(|user| UserId::from(user.trim().to_lowercase()))
            .filter(|user| !user.as_str().is_empty());
        let mut entries = Vec::new();
        for (own, stream) in
            [(LineKind::Refusal, Stream::Refusals), (LineKind::Administration, Stream::Tenant)]
        {
            if kind.is_none_or(|wanted| wanted == own) {
                let found =
                    self.db.entries_in(&stream, before.unwrap_or(u64::MAX), MOST_ENTRIES_PER_PAGE + 1)?;
                entries.extend(found.into_iter().map(|seq| (seq, own)));
            }
        }
        entries.sort_by_key(|(seq, _)| std::cmp::Reverse(*seq));

        let mut lines = Vec::new();
        for (index, (seq, kind)) in entries.into_iter().enumerate() {
            if lines.len() >= LINES_PER_PAGE || index == MOST_ENTRIES_PER_PAGE {
                return Ok(Lines { lines, next: Some(seq + 1) });
            }
            let told: Vec<(Line, Vec<UserId>)> = if kind == LineKind::Refusal {
                let entry = self.db.entry::<Refused>(seq)?;
                entry
                    .events
                    .iter()
                    .map(|refused| {
                        (self.refusal(&entry.header, refused, &speech), Vec::from_iter(refused.user.clone()))
                    })
                    .collect()
            } else {
                let entry = self.db.entry::<Event>(seq)?;
                let changes = entry.events.iter().flat_map(|event| {
                    administration(event, self.tenant_history.at(seq - 1), &self.viewer.tenant)
                });
                changes
                    .map(|(phrase, tone, users)| {
                        (timeline_row(&entry.header, kind, tone, speech.say(&phrase)), users)
                    })
                    .collect()
            };
            let wanted = told.into_iter().rev().filter(|(line, users)| {
                from.is_none_or(|from| from <= line.at)
                    && until.is_none_or(|until| line.at < until)
                    && user.as_ref().is_none_or(|user| users.contains(user))
            });
            lines.extend(wanted.map(|(line, _)| line));
        }
        Ok(Lines { lines, next: None })
    }

    pub(super) fn refusal(&self, header: &Header, refused: &Refused, speech: &Speech<'_>) -> Line {
        let by = refused
            .user
            .as_ref()
            .map_or_else(|| speech.word("refused.nobody"), |user| person(&self.viewer.tenant, user).name);
        let phrase = Phrase::new(if refused.target.is_some() { "refused.on" } else { "refused" })
            .with("by", by)
            .with("action", format!("action.{}", text(&json!(refused.action)).as_deref().unwrap_or("signIn")))
            .with("target", &refused.target)
            .with("why", format!("refusal.{:?}", Problem::from(refused.refusal.clone()).code));
        let exists =
            |id: &String| self.db.last(Some(&Stream::Execution(id.into()))).is_ok_and(|last| last.seq > 0);
        Line {
            execution_id: refused.target.clone().filter(exists),
            ..timeline_row(header, LineKind::Refusal, Tone::Normal, speech.say(&phrase))
        }
    }
}

/// Each thing that the event changed, with the people concerned.
fn administration(event: &Event, earlier: Option<&Tenant>, now: &Tenant) -> Vec<(Phrase, Tone, Vec<UserId>)> {
    let told = |code: &str, by: Option<&UserId>| {
        let by = by.map_or(json!(Phrase::new("admin.setUp")), |by| json!(person(now, by).name));
        Phrase::new(format!("admin.{code}")).with("by", by)
    };
    let about = |code, account: &Account, by: &Option<UserId>| {
        let roles: Vec<_> = account.roles.iter().map(|role| format!("role.{role}")).collect();
        let phrase = told(code, by.as_ref())
            .with("name", &account.name)
            .with("user", &account.user)
            .with("roles", roles);
        (phrase, Tone::Normal, by.iter().chain([&account.user]).cloned().collect())
    };
    let one = |phrase, tone, by: Option<&UserId>| vec![(phrase, tone, Vec::from_iter(by.cloned()))];
    match event {
        Event::TenantCreated { profile, .. } => {
            one(told("created", None).with("name", &profile.name), Tone::Normal, None)
        }
        Event::ProfileChanged { .. } => one(told("profile", None), Tone::Normal, None),
        Event::AccountCreated { account, by } => vec![about("accountMade", account, by)],
        Event::AccountChanged { account, by } => {
            let old = earlier.and_then(|tenant| tenant.accounts.get(&account.user));
            let changes = [
                ("roles", old.is_none_or(|old| old.roles != account.roles)),
                (
                    if account.enabled { "enabled" } else { "disabled" },
                    old.is_some_and(|old| old.enabled != account.enabled),
                ),
                ("passphrase", old.is_some_and(|old| old.key != account.key)),
            ];
            changes
                .into_iter()
                .filter(|(_, changed)| *changed)
                .map(|(code, _)| about(code, account, by))
                .collect()
        }
        Event::AccountReset { account, by } => {
            let (phrase, _, users) = about(if by.is_some() { "reset" } else { "recovered" }, account, by);
            vec![(phrase, Tone::Conflict, users)]
        }
        Event::Seconded { by } => one(
            told(if by.is_some() { "seconded" } else { "secondedByCode" }, by.as_ref()),
            Tone::Normal,
            by.as_ref(),
        ),
        Event::RecoveryCodeSet { by, .. } => one(
            told(if by.is_some() { "codeReplaced" } else { "codeMade" }, by.as_ref()),
            Tone::Normal,
            by.as_ref(),
        ),
        Event::BackupsScheduled { schedule, by } => {
            let phrase = told(if schedule.every_hours == 0 { "backupsOff" } else { "backups" }, Some(by));
            one(
                phrase.with("hours", schedule.every_hours).with("keep", schedule.keep),
                Tone::Normal,
                Some(by),
            )
        }
        Event::Restored { key, abandoned, by } => {
            let phrase = told(if abandoned.is_some() { "restoredOver" } else { "restored" }, Some(by));
            one(phrase.with("signer", key.id()).with("head", abandoned), Tone::Conflict, Some(by))
        }
        Event::ConnectionsChanged { connections, by } => {
            let old = earlier.map_or(&[][..], |tenant| &tenant.connections);
            let made = connections.iter().filter(|each| !old.contains(each)).map(|each| ("connected", each));
            let gone = old
                .iter()
                .filter(|each| connections.iter().all(|kept| kept.name != each.name))
                .map(|each| ("disconnected", each));
            let phrases = made
                .chain(gone)
                .map(|(code, each)| told(code, Some(by)).with("name", &each.name).with("url", &each.url));
            phrases.flat_map(|phrase| one(phrase, Tone::Normal, Some(by))).collect()
        }
        Event::AgentDisabled { agent, reason, by } => {
            let phrase = told(if reason.is_some() { "agentOff" } else { "agentOn" }, Some(by));
            one(phrase.with("agent", agent).with("reason", reason), Tone::Normal, Some(by))
        }
        Event::ClockFellBehind { clock } => {
            one(told("clockBehind", None).with("clock", clock), Tone::Failed, None)
        }
        Event::ClockAccepted { reason, by } => {
            one(told("clockAccepted", Some(by)).with("reason", reason), Tone::Conflict, Some(by))
        }
        Event::StoreFailed { flaw } => {
            one(told("storeFailed", None).with("flaw", flaw.phrase()), Tone::Failed, None)
        }
        Event::StoreAccepted { reason, by, .. } => {
            one(told("storeAccepted", Some(by)).with("reason", reason), Tone::Conflict, Some(by))
        }
        Event::PutOnProbation { user } => {
            one(told("probation", None).with("name", person(now, user).name), Tone::Conflict, Some(user))
        }
        Event::BundleMoved { bundle, step, by } => {
            let (fields, tone) = (
                json!(step),
                if matches!(step, Move::Activate | Move::RollBack { .. }) {
                    Tone::Conflict
                } else {
                    Tone::Normal
                },
            );
            let phrase = told(&format!("bundle.{}", text(&fields["type"]).unwrap_or_default()), Some(by))
                .with("bundle", &bundle.to_string()[..12]);
            let passed = matches!(step, Move::Evaluate(evaluation) if evaluation.passes());
            one(
                phrase
                    .with("reason", &fields["reason"])
                    .with("certification", &fields["certification"])
                    .with("passed", passed),
                tone,
                Some(by),
            )
        }
        Event::Shared { listen, by } => {
            let phrase = told(if listen.is_some() { "shared" } else { "unshared" }, Some(by));
            one(phrase.with("address", listen), Tone::Normal, Some(by))
        }
        Event::SignInsEnded { user, by } => {
            let phrase = told("signInsEnded", Some(by)).with("name", person(now, user).name);
            vec![(phrase, Tone::Normal, vec![by.clone(), user.clone()])]
        }
        // A failed sign-in is already listed as a refusal.
        Event::SignInFailed { .. } | Event::SignInRecovered { .. } => Vec::new(),
    }
}
