//! Someone's own permits: the list of them, each one's page, and what would block it.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::Sensitivity;
use aval_engine::{ExecutionState, Phrase, Tie};
use aval_protocol::PermitStatus::{Accepted, Cancelled, Draft, Released, Requested, Suspended};
use aval_protocol::{
    ErrorCode, HistoryLine, Inbox, InboxItem, Owner, Permit, PermitFile, Precheck, Section, Tone,
};
use aval_register::requested_by;
use serde_json::json;

use super::Limited;
use crate::keeping::ties_allow;
use crate::problem::{Outcome, Problem};
use crate::site::board::UNFINISHED;
use crate::site::judgement::{Judge, SHOWN_FOR};
use crate::site::reads::BRIEF_PATIENCE;
use crate::views::person;

const MOST_FINISHED: usize = 50;
/// Refused once a permit has been released, whatever its status allows an officer.
const UNTIL_RELEASE: [&str; 3] = ["workPermit.save", "riskAnalysis.save", "workPermit.cancel"];

/// How a permit's latest check ended, while the permit is as it was checked.
struct Setback {
    state: ExecutionState,
    says: Phrase,
    at: aval_engine::Instant,
}

impl Limited<'_> {
    pub(in crate::site) async fn inbox(&self) -> Outcome<Inbox> {
        let (all, speech) = (&self.all, self.all.speech());
        let Some(me) = self.person.clone() else {
            return Ok(Inbox { warnings: vec![speech.word("limited.notOnFile")], ..Inbox::default() });
        };
        let found = all.list::<Permit>("workPermit.search", json!({ "status": UNFINISHED })).await;
        let mut permits: BTreeMap<_, _> =
            found.map_err(Problem::refused)?.into_iter().map(|it| (it.id.clone(), it)).collect();
        for id in all.site.parts.store.reader().read(move |db| requested_by(db, &me, MOST_FINISHED)).await? {
            if !permits.contains_key(&Some(id.clone())) {
                permits.extend(self.own_permit(&id).await.ok().map(|it| (Some(id), it)));
            }
        }

        let (judge, mut items) = (all.judge(Some(BRIEF_PATIENCE), SHOWN_FOR).await?, Vec::new());
        for permit in permits.values().filter(|it| self.sees(&self.ties_to(it))) {
            items.push(self.item(permit, &judge).await?);
        }
        items.sort_by_key(|item| (item.section, std::cmp::Reverse(item.at)));
        Ok(Inbox { items, firm: self.firm.clone(), ..Inbox::default() })
    }

    async fn item(&self, permit: &Permit, judge: &Judge<'_>) -> Outcome<InboxItem> {
        let (id, speech) = (permit.id.clone().unwrap_or_default(), self.all.speech());
        let status = |code: &str| speech.say(&Phrase::new(code).with("status", permit.status));
        let news = |what: &str| Some(format!("{id}/{what}"));
        let (section, tone, message, news) = match (permit.status, self.setback(permit).await?) {
            (_, Some(it)) => (
                Section::NeedsYou,
                Tone::Failed,
                speech.say(&it.says),
                news(&format!("{:?}/{}", it.state, it.at)),
            ),
            (Some(Released | Accepted), _) => {
                let now = judge.in_force(&id).await?;
                let told = if now.clear { "released" } else { "notClear" };
                (
                    Section::Waiting,
                    if now.clear { Tone::Done } else { now.tone },
                    format!("{} {}.", status("limited.status"), now.headline),
                    news(told),
                )
            }
            (Some(Suspended), _) => {
                (Section::Alerts, Tone::Failed, speech.word("limited.suspended"), news("suspended"))
            }
            (Some(Draft), _) => (Section::NeedsYou, Tone::Normal, speech.word("limited.draft"), None),
            (Some(Requested), _) => {
                (Section::NotChecked, Tone::Normal, speech.word("limited.requested"), None)
            }
            (Some(Cancelled), _) => {
                (Section::Recent, Tone::Normal, status("limited.status"), news("cancelled"))
            }
            (None, _) => (Section::Alerts, Tone::Unknown, speech.word("now.unknown"), None),
            _ => (Section::Recent, Tone::Normal, status("limited.status"), None),
        };
        let (title, at) = (permit.title.clone(), permit.starts_at);
        Ok(InboxItem {
            section,
            permit_id: id,
            title,
            execution_id: None,
            state: None,
            message,
            tone,
            at,
            runs_out_at: None,
            news,
        })
    }

    async fn setback(&self, permit: &Permit) -> Outcome<Option<Setback>> {
        let (Some(Requested), Some(id)) = (permit.status, &permit.id) else { return Ok(None) };
        let latest = self.all.checks_of(id).await?.into_iter().next();
        let Some(row) =
            latest.filter(|it| matches!(it.state, ExecutionState::Rejected | ExecutionState::Blocked))
        else {
            return Ok(None);
        };
        let it = self.all.site.load(&row.id).await?.ok_or(ErrorCode::NotFound)?;
        let says = it.rejection.as_ref().map_or(Phrase::new("limited.blocked"), |signed| {
            let by = person(&self.all.tenant, signed.user()).name;
            Phrase::new("limited.rejected").with("by", by).with("reason", &signed.statement.reason)
        });
        let checked = it.checks.last().and_then(|check| it.subject_of(check));
        let is_as_checked = checked.is_some_and(|then| then["version"] == json!(permit.version));
        Ok(is_as_checked.then_some(Setback { state: row.state, says, at: row.updated_at }))
    }

    pub(in crate::site) async fn permit_file(&self, id: &str) -> Outcome<PermitFile> {
        let (permit, reads) = (self.own_permit(id).await?, self.reads);
        let (mut file, ties) = (Box::pin(self.all.whole_file(id)).await?, self.ties_to(&permit));
        let is_open = |plural: &String| {
            let kind = reads.bundle.description.kind(plural).filter(|it| it.of == Some(Owner::Permit));
            kind.is_some_and(|it| it.fields.iter().all(|it| it.sensitivity <= Sensitivity::Internal))
        };
        file.records.retain(|plural, _| is_open(plural));
        let setback = self.setback(&permit).await?.filter(|it| it.state == ExecutionState::Rejected);
        let refusal = setback.map(|it| HistoryLine {
            at: it.at,
            event: it.says.code.clone(),
            message: self.all.speech().say(&it.says),
        });
        file.notes.splice(..0, refusal);

        let is_unreleased = matches!(permit.status, Some(Draft | Requested));
        let mut may = reads.possible_steps(&permit);
        may.retain(|it| {
            ties_allow(&reads.account, &reads.bundle, it, &ties)
                && (is_unreleased || !UNTIL_RELEASE.contains(&it.as_str()))
        });
        let awaits = is_unreleased || permit.status == Some(Suspended);
        let precheck = if awaits { Some(Box::pin(self.all.precheck(permit)).await?) } else { None };

        let (people, alerts) = (file.names.keys().cloned().collect(), Vec::new());
        self.veiled(
            PermitFile { may, precheck, alerts, latest_execution: None, signed_by: Vec::new(), ..file },
            people,
        )
        .await
    }

    pub(in crate::site) async fn try_permit(&self, permit: Permit) -> Outcome<Precheck> {
        let (reads, mut people) = (self.reads, BTreeSet::new());
        let ties = match &permit.id {
            Some(id) => self.ties_to(&self.own_permit(id).await?),
            None => vec![Tie::Requester],
        };
        if !self.sees(&ties) || !ties_allow(&reads.account, &reads.bundle, "workPermit.save", &ties) {
            return Err(ErrorCode::NotPermitted.into());
        }
        let permit = Permit { held_by: None, ..permit };
        self.may_name(reads.bundle.description.fields("permits"), &json!(permit), permit.id.as_deref())
            .await?;
        let found = Box::pin(self.all.precheck(permit)).await?;
        people.extend(found.problems.iter().chain(&found.due).map(|it| it.subject.clone()));
        self.veiled(found, people).await
    }
}
