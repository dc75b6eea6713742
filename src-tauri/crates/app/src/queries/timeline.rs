//! One permit's whole story: its executions, what was refused, and every change to its records.

use std::collections::BTreeSet;

use aval_engine::execution::Event;
use aval_engine::{Execution, ExecutionState, Phrase, Speech};
use aval_protocol::{Line, LineKind, Lines, Tone};
use aval_register::Kind;
use aval_runtime::Refused;
use aval_runtime::store::{Entry, ExecutionRow, Header, Record, RecordsWritten, Search, Stream, Term};
use serde_json::Value;

use super::activity::{damage_row, timeline_row};
use super::{Queries, Snapshot, Viewer, or_damage, pinned};
use crate::problem::Outcome;
use crate::views::{Scene, field_changes, kind_word, person};

const MOST_EXECUTIONS: usize = 2000;

impl Queries {
    pub async fn timeline(&self, viewer: Viewer, permit: String) -> Outcome<Lines> {
        self.read(viewer, move |it| it.timeline(&permit)).await
    }
}

impl Snapshot<'_> {
    pub(super) fn timeline(&self, permit: &str) -> Outcome<Lines> {
        let speech = self.speech_with_names()?;
        let mut lines = self.record_rows(permit, &speech)?;

        let search = Search { terms: vec![vec![Term::new("subject", permit)]], ..Search::default() };
        let (rows, more) = self.page(&search, None, MOST_EXECUTIONS)?;
        let mut targets = BTreeSet::from([Term::new("refused", permit)]);
        for row in &rows {
            let own = self.execution_rows(row, &speech)?.into_iter();
            lines.extend(own.map(|line| Line { execution_id: Some(row.id.to_string()), ..line }));
            targets.insert(Term::new("refused", &row.id));
        }
        let refusals: Vec<_> =
            targets.iter().map(|target| self.db.having(target)).collect::<Result<_, _>>()?;
        for seq in BTreeSet::from_iter(refusals.concat()) {
            let Some(entry) = self.readable(seq, self.db.entry::<Refused>(seq), &mut lines)? else {
                continue;
            };
            let own = entry.events.iter().filter(|refused| {
                refused.target.as_ref().is_some_and(|target| targets.contains(&Term::new("refused", target)))
            });
            lines.extend(own.map(|refused| self.refusal(&entry.header, refused, &speech)));
        }
        if let Some((seq, oldest)) = more.zip(rows.last()) {
            let message = speech.say(&Phrase::new("timeline.more").with("most", MOST_EXECUTIONS));
            lines.push(Line {
                seq: seq - 1,
                at: oldest.started_at,
                kind: LineKind::Alert,
                tone: Tone::Unknown,
                message,
                execution_id: None,
                permit_id: None,
                changes: Vec::new(),
            });
        }
        lines.sort_by_key(|line| line.seq);
        lines.reverse();
        Ok(Lines { lines, next: None })
    }

    pub(super) fn speech_with_names(&self) -> Outcome<Speech<'_>> {
        let mut speech = self.viewer.speech();
        for kind in [Kind::Employees, Kind::Areas] {
            speech.names.extend(aval_register::names(self.db, kind)?);
        }
        Ok(speech)
    }

    /// Each entry that is whole is told, whatever has become of the others.
    fn execution_rows(&self, row: &ExecutionRow, speech: &Speech<'_>) -> Outcome<Vec<Line>> {
        let (stream, mut lines) = (Stream::Execution(row.id.clone()), Vec::new());
        let (entries, sound) = match or_damage(self.db.history::<Event>(&stream))? {
            Ok(history) => (history.0, usize::MAX),
            Err(flaw) => {
                let stored = self.db.transcript(&stream)?;
                let entries = Vec::from_iter(stored.open().flatten());
                let seq = flaw.seq.unwrap_or(row.first_seq);
                let at =
                    entries.iter().rfind(|it| it.header.seq <= seq).map_or(row.started_at, |it| it.header.at);
                lines.push(damage_row(seq, at, &flaw, speech));
                (entries, stored.while_sound::<Event>().0.len())
            }
        };
        let Some(it) = Execution::replay(
            entries.iter().take(sound).flat_map(|it| it.events.iter().map(|event| (it.header.at, event))),
        ) else {
            return Ok(lines);
        };
        let scene = Scene::new(
            &it,
            &self.viewer.tenant,
            pinned(self.tenant_history, &it)?,
            it.updated_at,
            self.viewer.language(),
        );
        for Entry { header, events, .. } in &entries {
            let told = |event| {
                scene
                    .milestone(event)
                    .map(|message| timeline_row(header, kind_of(event), tone_of(event), message))
            };
            lines.extend(events.iter().filter_map(told));
        }
        Ok(lines)
    }

    /// What any reader may see of a record: all but its restricted fields.
    fn open(&self, kind: &str, record: &Value) -> Value {
        let (fields, mut record) = (self.viewer.bundle.description.fields(kind), record.clone());
        let is_open = |name: &String| fields.iter().all(|it| it.name != *name || !it.holds_health());
        record.as_object_mut().into_iter().for_each(|own| own.retain(|name, _| is_open(name)));
        record
    }

    fn record_rows(&self, permit: &str, speech: &Speech<'_>) -> Outcome<Vec<Line>> {
        let (topic, mut lines) = (Term::new("topic", permit), Vec::new());
        for seq in self.db.having(&topic)? {
            let Some(entry) = self.readable(seq, self.db.records_entry(seq), &mut lines)? else { continue };
            for RecordsWritten { why, by, records } in entry.events {
                let why = why.with("by", by.map(|by| person(&self.viewer.tenant, &by).name));
                let is_own =
                    |it: &&Record| it.topic.as_ref().is_some_and(|own| Term::new("topic", own) == topic);
                // An entry is written beside its job, and one line tells of both.
                for record in records.iter().filter(is_own).filter(|it| it.kind != Kind::Entries.name()) {
                    lines.push(self.record_row(&entry.header, &why, record, speech));
                }
            }
        }
        Ok(lines)
    }

    pub(super) fn record_row(
        &self,
        header: &Header,
        why: &Phrase,
        record: &Record,
        speech: &Speech<'_>,
    ) -> Line {
        let message = speech.say(&why.clone().with("kind", kind_word(&record.kind, speech)));
        let told = |kind, tone| timeline_row(header, kind, tone, message);
        match why.code.as_str() {
            "why.alert.raised" | "no.suspensionUnconfirmed" => told(LineKind::Alert, Tone::Failed),
            _ if record.kind == Kind::Alerts.name() => told(LineKind::Alert, Tone::Normal),
            _ if [Kind::Jobs, Kind::Entries].iter().any(|it| it.name() == record.kind) => {
                told(LineKind::Record, Tone::Normal)
            }
            _ => {
                let [before, after] = [&record.before, &record.body].map(|it| self.open(&record.kind, it));
                Line {
                    changes: field_changes(&before, &after, speech),
                    ..told(LineKind::Record, Tone::Normal)
                }
            }
        }
    }
}

fn kind_of(event: &Event) -> LineKind {
    match event {
        Event::IncidentRaised(_) => LineKind::Alert,
        Event::ExecutionEnded(ending) if ending.state == ExecutionState::Unverified => LineKind::Alert,
        _ => LineKind::Execution,
    }
}

fn tone_of(event: &Event) -> Tone {
    match event {
        Event::IncidentRaised(_) => Tone::Unknown,
        Event::AgentConflictDetected { .. } | Event::VotesVoided { .. } => Tone::Conflict,
        Event::ExecutionEnded(ending) => match ending.state {
            ExecutionState::Completed => Tone::Done,
            ExecutionState::Cancelled | ExecutionState::Expired => Tone::Normal,
            _ => Tone::Failed,
        },
        _ => Tone::Normal,
    }
}
