//! Erasing a person's name, CPF and health data from all that the journal has sealed.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::Description;
use aval_engine::execution::Event;
use aval_engine::{Execution, Hash, Phrase, cpf};
use aval_runtime::StoreError;
use aval_runtime::audit::TenantHistory;
use aval_runtime::store::{Db, History, Record, Search, Stream, Transcript};
use regex::{Regex, RegexBuilder};
use serde_json::{Value, json};

use crate::Kind;

const ERASED: &str = "(erased)";
/// All that stays of an employee's record.
const KEPT_FIELDS: [&str; 3] = ["id", "employer", "laterIds"];

struct Eraser<'a> {
    person: &'a str,
    /// The plurals of the kinds of record that hold health data.
    health: BTreeSet<&'a str>,
    /// Every name and CPF that they were on file with, and the ids of their exams, which hold dates.
    secrets: Option<Regex>,
}

/// What must stand in for each sealed value that holds any of it.
pub fn without_person(
    db: Db<'_>,
    description: &Description,
    person: &str,
) -> Result<BTreeMap<Hash, String>, StoreError> {
    let (eraser, mut texts) = (Eraser::of(db, description, person)?, BTreeMap::new());
    let tenant_history = TenantHistory::of(db)?;
    for (.., Record { kind, body, .. }) in crate::personal::changes_to(db, person)? {
        if let Some(seq) = body["entry"].as_u64().filter(|_| kind == Kind::Attachments.name()) {
            texts.extend(db.transcript_at(seq)?.sealed_texts().map(|(hash, _)| (hash, "{}".to_owned())));
        }
    }
    for stream in [Stream::Records, Stream::Memory] {
        for seq in db.entries_in(&stream, u64::MAX, i64::MAX as usize)? {
            let erase = |_, value: &mut Value| match (&stream, serde_json::from_value(value.clone())) {
                (Stream::Records, Ok(records)) => *value = json!(eraser.in_records(records)),
                _ => eraser.in_value(value),
            };
            eraser.restate(&db.transcript_at(seq)?, &mut texts, erase)?;
        }
    }
    for first in db.matching(&Search::default())? {
        let stream = db.transcript(&db.entry::<serde::de::IgnoredAny>(first)?.header.stream)?;
        if stream.written.iter().any(|it| eraser.is_in(&it.body))
            || stream.sealed_texts().any(|it| eraser.is_in(it.1))
        {
            let whole = eraser.about_them(&stream, &tenant_history);
            let erase = |hash, value: &mut Value| match whole.get(&hash) {
                Some(substitute) => json_patch::merge(value, substitute),
                None => eraser.in_value(value),
            };
            eraser.restate(&stream, &mut texts, erase)?;
        }
    }
    Ok(texts)
}

impl<'a> Eraser<'a> {
    fn of(db: Db<'_>, description: &'a Description, person: &'a str) -> Result<Self, StoreError> {
        let health = description.plain().filter(|it| it.holds_health()).map(|it| it.plural.as_str());
        let (mut eraser, mut secrets) =
            (Self { person, health: health.chain(["exams"]).collect(), secrets: None }, BTreeSet::new());
        for (_, _, record) in crate::personal::changes_to(db, person)? {
            if eraser.is_of_health(&record) {
                secrets.insert(record.id.clone());
            }
            for body in
                [&record.body, &record.before].into_iter().filter(|_| record.kind == Kind::Employees.name())
            {
                secrets.extend(body["name"].as_str().map(str::to_owned));
                let digits = body["cpf"].as_str().and_then(cpf::checked);
                let written = |it: &String| format!("{}.{}.{}-{}", &it[..3], &it[3..6], &it[6..9], &it[9..]);
                secrets.extend(digits.iter().flat_map(|it| [it.clone(), written(it)]));
            }
        }
        // The longest first, or a short name would leave the rest of a long one.
        let mut secrets = Vec::from_iter(
            secrets.into_iter().filter(|it| !it.trim().is_empty() && it != ERASED && it != person),
        );
        secrets.sort_by_key(|it| std::cmp::Reverse(it.len()));
        let any = Vec::from_iter(secrets.iter().map(|it| regex::escape(it.trim()))).join("|");
        let pattern = RegexBuilder::new(&format!(r"\b{{start-half}}(?:{any})\b{{end-half}}"))
            .case_insensitive(true)
            .build();
        eraser.secrets = Some(pattern.map_err(StoreError::other)?).filter(|_| !secrets.is_empty());
        Ok(eraser)
    }

    fn is_in(&self, text: &str) -> bool {
        text.contains(self.person) || self.secrets.as_ref().is_some_and(|it| it.is_match(text))
    }

    fn is_of_health(&self, record: &Record) -> bool {
        self.health.contains(record.kind.as_str())
            && [&record.body, &record.before].iter().any(|it| it["employeeId"] == self.person)
    }

    fn restate(
        &self,
        stream: &Transcript,
        texts: &mut BTreeMap<Hash, String>,
        erase: impl Fn(Hash, &mut Value),
    ) -> Result<(), StoreError> {
        for (hash, text) in stream.sealed_texts() {
            let old: Value = serde_json::from_str(text)?;
            let mut new = old.clone();
            erase(hash, &mut new);
            if new != old {
                texts.insert(hash, new.to_string());
            }
        }
        Ok(())
    }

    /// The values of an execution that are about them without naming them, each with a patch that erases it.
    fn about_them(&self, stream: &Transcript, tenant_history: &TenantHistory) -> BTreeMap<Hash, Value> {
        // Entries beyond a gap in the stream must be erased too.
        let history = History(stream.open::<Event>().map_while(Result::ok).collect());
        let it = Execution::replay(history.events());
        let Some((it, bundle)) =
            it.as_ref().and_then(|it| Some((it, tenant_history.bundle(it.origin.bundle)?)))
        else {
            return BTreeMap::new();
        };
        let patch = |event: &Event| match event {
            Event::ExecutionStarted(origin)
                if origin.asked.is_some() && self.is_in(&origin.input.to_string()) =>
            {
                Some(json!({ "text": ERASED }))
            }
            Event::EvidenceRecorded { id, .. } => {
                let call = it
                    .call(*id)
                    .filter(|it| it.is_about(self.person, bundle) && !it.health_data(bundle).is_empty())?;
                bundle
                    .capabilities
                    .get(&call.query.capability)?
                    .is_of_health()
                    .then(|| json!({ "data": [{ "id": ERASED }] }))
            }
            _ => None,
        };
        let patches = history
            .events()
            .zip(stream.seals_by_event())
            .filter_map(|((_, event), seals)| Some((*seals.first()?, patch(event)?)));
        patches.collect()
    }

    fn in_records(&self, mut records: Vec<Record>) -> Vec<Record> {
        let is_their_name = |it: &Record| {
            it.kind == Kind::Mappings.name()
                && [&it.body, &it.before].iter().any(|it| it["person"] == self.person)
        };
        // A scan or what a contractor sent can hold anything of theirs.
        let is_their_paper = |it: &Record| {
            [Kind::Attachments, Kind::Submissions].map(Kind::name).contains(&it.kind.as_str())
                && [&it.body, &it.before].iter().any(|it| it["employeeId"] == self.person)
        };
        records.retain(|it| !self.is_of_health(it) && !is_their_name(it) && !is_their_paper(it));
        for Record { kind, id, body, before, .. } in &mut records {
            for body in [body, before].into_iter().filter(|it| it.is_object()) {
                self.in_value(body);
                if kind == Kind::Employees.name() && id == self.person {
                    body["status"] = json!("TERMINATED");
                }
            }
        }
        records
    }

    fn in_value(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.in_value(item)),
            Value::Object(fields) => {
                let is_theirs = |name: &str| fields.get(name).is_some_and(|it| *it == self.person);
                let (is_record, is_finding) =
                    (is_theirs("id"), is_theirs("subject") && fields.contains_key("says"));
                if is_record {
                    fields.retain(|name, _| KEPT_FIELDS.contains(&name.as_str()));
                } else if is_finding {
                    fields.insert("says".to_owned(), json!([Phrase::new("finding.erased")]));
                }
                // A namesake keeps their name, and every record its id.
                let is_other = fields.contains_key("id")
                    && !fields.contains_key("permitId")
                    && !fields.contains_key("remark");
                let open = fields
                    .iter_mut()
                    .filter(|(name, _)| !is_other || !["id", "name"].contains(&name.as_str()));
                open.for_each(|(_, field)| self.in_value(field));
            }
            Value::String(text) => {
                if let Some(secrets) = &self.secrets {
                    *text = secrets.replace_all(text, ERASED).into_owned();
                }
            }
            _ => {}
        }
    }
}
