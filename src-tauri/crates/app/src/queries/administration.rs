//! The changes to a tenant, in words.

use aval_engine::tenant::{Event, Move};
use aval_engine::{Account, Phrase, Tenant, UserId};
use aval_protocol::Tone;
use serde_json::json;

use crate::views::{person, text};

/// Each thing that the event changed, with the people concerned.
pub(super) fn administration(
    event: &Event,
    earlier: Option<&Tenant>,
    now: &Tenant,
) -> Vec<(Phrase, Tone, Vec<UserId>)> {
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
            let phrase = told(if abandoned.is_some() { "restoredOver" } else { "restored" }, by.as_ref());
            let phrase =
                if by.is_some() { phrase } else { phrase.with("by", Phrase::new("admin.codeHolder")) };
            one(phrase.with("signer", key.id()).with("head", abandoned), Tone::Conflict, by.as_ref())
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
        Event::LeftUnconfirmed { user } => {
            one(told("unconfirmed", None).with("name", person(now, user).name), Tone::Normal, Some(user))
        }
        Event::AccountConfirmed { user, by } => {
            vec![(
                told("confirmed", Some(by)).with("name", person(now, user).name),
                Tone::Normal,
                vec![by.clone(), user.clone()],
            )]
        }
        Event::PersonErased { person, by } => {
            one(told("erased", Some(by)).with("id", person), Tone::Conflict, Some(by))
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
