//! The parts that one person has had in permits, from the records' own history. No check need have been made.

use std::collections::BTreeSet;

use aval_engine::{Phrase, bare_id};
use aval_protocol::{Filter, Line, Lines};
use aval_register::Kind;
use aval_runtime::store::{RecordsWritten, Stream};
use serde_json::Value;

use super::activity::{LINES_PER_PAGE, MOST_ENTRIES_PER_PAGE};
use super::search::period;
use super::{Queries, Snapshot, Viewer};
use crate::problem::Outcome;
use crate::views::person;

impl Queries {
    pub async fn parts(&self, viewer: Viewer, filter: Filter, before: Option<u64>) -> Outcome<Lines> {
        self.read(viewer, move |it| it.parts(&filter, before)).await
    }
}

impl Snapshot<'_> {
    /// By the filter's person, permit and days. No index has people by part, so each page looks through so many entries.
    pub(super) fn parts(&self, filter: &Filter, before: Option<u64>) -> Outcome<Lines> {
        let (from, until) = period(filter.from, filter.to, self.viewer.tenant.profile.time_zone)?;
        let (id, speech, mut lines) =
            (bare_id(filter.person.as_deref().unwrap_or_default()), self.speech_with_names()?, Vec::new());
        let entries =
            self.db.entries_in(&Stream::Records, before.unwrap_or(u64::MAX), MOST_ENTRIES_PER_PAGE + 1)?;
        for (index, seq) in entries.into_iter().enumerate() {
            if lines.len() >= LINES_PER_PAGE || index == MOST_ENTRIES_PER_PAGE {
                return Ok(Lines { lines, next: Some(seq + 1) });
            }
            let Some(entry) = self.readable(seq, self.db.records_entry(seq), &mut lines)? else { continue };
            if from.is_some_and(|from| entry.header.at < from)
                || until.is_some_and(|until| entry.header.at >= until)
            {
                continue;
            }
            for RecordsWritten { why, by, records } in entry.events {
                let why = why.with("by", by.map(|by| person(&self.viewer.tenant, &by).name));
                for (record, permit) in records.iter().filter_map(|it| Some((it, it.topic.as_ref()?))) {
                    let mut parts = BTreeSet::new();
                    let fields = self.viewer.bundle.description.fields(&record.kind);
                    [&record.body, &record.before]
                        .into_iter()
                        .for_each(|it| parts_in(it, fields, &id, &mut parts));
                    let is_named =
                        why.args.get("person").and_then(Value::as_str).is_some_and(|it| bare_id(it) == id);
                    parts.extend(
                        (is_named && parts.is_empty() && record.kind == Kind::Permits.name())
                            .then_some("heldBy"),
                    );
                    let is_asked =
                        filter.permit.as_ref().is_none_or(|asked| asked.trim().eq_ignore_ascii_case(permit));
                    if is_asked && !parts.is_empty() {
                        let line = self.record_row(&entry.header, &why, record, &speech);
                        let said = Phrase::new("parts.line")
                            .with("permit", permit)
                            .with("what", &line.message)
                            .with("parts", parts);
                        lines.push(Line {
                            message: speech.say(&said),
                            permit_id: Some(permit.clone()),
                            ..line
                        });
                    }
                }
            }
        }
        Ok(Lines { lines, next: None })
    }
}

/// Adds the name of each field that holds the person, or the role that stands beside them.
fn parts_in<'a>(
    record: &'a Value,
    fields: &'a [aval_protocol::Field],
    id: &str,
    parts: &mut BTreeSet<&'a str>,
) {
    for field in fields.iter().filter(|field| !field.holds_health()) {
        for value in crate::views::records(&record[&field.name]) {
            parts_in(value, &field.fields, id, parts);
            if field.holds == aval_engine::bundle::Holds::Person
                && value.as_str().is_some_and(|own| bare_id(own) == id)
            {
                parts.insert(record["role"].as_str().unwrap_or(&field.name));
            }
        }
    }
}
