//! Refusals, administrative changes, and showings of health data.

use aval_engine::tenant::Event;
use aval_engine::{Flaw, Instant, Phrase, Speech, UserId};
use aval_protocol::{Line, LineKind, Lines, Tone};
use aval_runtime::store::{Entry, Header, Shown, Stream};
use aval_runtime::{Refused, StoreError};
use chrono::NaiveDate;
use serde_json::json;

use super::administration::administration;
use super::search::period;
use super::{Queries, Snapshot, Viewer, or_damage};
use crate::problem::{Outcome, Problem};
use crate::views::{person, text};

pub(super) const LINES_PER_PAGE: usize = 100;
pub(super) const MOST_ENTRIES_PER_PAGE: usize = 5000;

pub(super) fn timeline_row(header: &Header, kind: LineKind, tone: Tone, message: String) -> Line {
    Line {
        seq: header.seq,
        at: header.at,
        kind,
        tone,
        message,
        execution_id: None,
        permit_id: None,
        changes: Vec::new(),
    }
}

pub(super) fn damage_row(seq: u64, at: Instant, flaw: &Flaw, speech: &Speech<'_>) -> Line {
    let message = speech.say(&Phrase::new("timeline.damaged").with("flaw", flaw.phrase()));
    Line {
        seq,
        at,
        kind: LineKind::Alert,
        tone: Tone::Failed,
        message,
        execution_id: None,
        permit_id: None,
        changes: Vec::new(),
    }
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
        for (own, stream) in [
            (LineKind::Refusal, Stream::Refusals),
            (LineKind::Administration, Stream::Tenant),
            (LineKind::Health, Stream::Showings),
        ] {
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
            let mut told = Vec::<(Line, Vec<UserId>)>::new();
            if kind == LineKind::Refusal {
                let Some(entry) = self.readable(seq, self.db.entry::<Refused>(seq), &mut lines)? else {
                    continue;
                };
                told.extend(
                    entry.events.iter().map(|it| {
                        (self.refusal(&entry.header, it, &speech), Vec::from_iter(it.user.clone()))
                    }),
                );
            } else if kind == LineKind::Health {
                let Some(entry) = self.readable(seq, self.db.entry::<Shown>(seq), &mut lines)? else {
                    continue;
                };
                told.extend(
                    entry
                        .events
                        .iter()
                        .map(|it| (self.showing(&entry.header, it, &speech), vec![it.user.clone()])),
                );
            } else {
                let entry = self.db.entry::<Event>(seq)?;
                let earlier = self.tenant_history.at(seq - 1);
                for (phrase, tone, users) in
                    entry.events.iter().flat_map(|it| administration(it, earlier, &self.viewer.tenant))
                {
                    told.push((timeline_row(&entry.header, kind, tone, speech.say(&phrase)), users));
                }
            }
            let wanted = told.into_iter().rev().filter(|(line, users)| {
                from.is_none_or(|from| from <= line.at)
                    && until.is_none_or(|until| line.at < until)
                    && user.as_ref().is_none_or(|user| users.contains(user))
            });
            lines.extend(wanted.map(|(line, _)| line));
        }
        Ok(Lines { lines, next: None })
    }

    /// The entry, unless it is damaged. Then a line says so.
    pub(super) fn readable<E>(
        &self,
        seq: u64,
        read: Result<Entry<E>, StoreError>,
        lines: &mut Vec<Line>,
    ) -> Outcome<Option<Entry<E>>> {
        Ok(match or_damage(read)? {
            Ok(entry) => Some(entry),
            Err(flaw) => {
                lines.push(damage_row(seq, self.db.time_near(seq)?, &flaw, &self.viewer.speech()));
                None
            }
        })
    }

    /// The id, if it is that of an execution.
    fn as_execution(&self, id: Option<String>) -> Option<String> {
        id.filter(|id| self.db.last(Some(&Stream::Execution(id.into()))).is_ok_and(|last| last.seq > 0))
    }

    /// Whose data it was is told only to someone who may read it too.
    fn showing(
        &self,
        header: &Header,
        Shown { user, how, target, people, at }: &Shown,
        speech: &Speech<'_>,
    ) -> Line {
        let may_read = self.viewer.bundle.allows(self.viewer.account(), aval_engine::Action::Read);
        let phrase = Phrase::new(format!("shown.{how}"))
            .with("by", person(&self.viewer.tenant, user).name)
            .with("target", target);
        let is_more = may_read && !people.is_empty() && people.iter().any(|it| Some(it) != target.as_ref());
        let phrase = if is_more {
            Phrase::new("shown.ofPeople").with("what", phrase).with("people", people)
        } else {
            phrase
        };
        Line {
            execution_id: self.as_execution(target.clone()),
            at: at.unwrap_or(header.at),
            ..timeline_row(header, LineKind::Health, Tone::Normal, speech.say(&phrase))
        }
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
        Line {
            execution_id: self.as_execution(refused.target.clone()),
            ..timeline_row(header, LineKind::Refusal, Tone::Normal, speech.say(&phrase))
        }
    }
}
