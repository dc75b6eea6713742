//! What the journal says was done to a permit.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::{Account, Instant, Phrase, Speech};
use aval_protocol::{HistoryLine, Isolation, IsolationState, PermitFile};
use aval_register::typed;
use aval_runtime::store::{RecordsWritten, Stream, Term};
use serde::Deserialize;
use serde_json::json;

use super::reads::Reads;
use crate::problem::Outcome;
use crate::views::{person, records, text};

const NOTED: [&str; 9] = [
    "why.workPermit.handOver",
    "why.workPermit.suspend",
    "why.workPermit.cancel",
    "why.workPermit.recordPaper",
    "why.workPermit.replace",
    "why.lock.remove",
    "why.entry.found",
    "why.suspensionSent",
    "no.suspensionUnconfirmed",
];
pub(super) const STOPS: [&str; 2] = ["why.workPermit.suspend", "why.suspensionSent"];
const FINISHES: [&str; 2] = ["why.workPermit.close", "why.workPermit.cancel"];
/// The arguments that hold employee ids.
const PEOPLE: [&str; 3] = ["person", "people", "leaves"];

/// As much of an entry as can be read without opening its records.
#[derive(Deserialize)]
pub(super) struct Outline {
    pub why: Code,
}

#[derive(Deserialize)]
pub(super) struct Code {
    pub code: String,
}

impl Reads<'_> {
    /// The `most` latest whose codes are `wanted`, newest first.
    async fn written(
        &self,
        permit: &str,
        wanted: fn(&str) -> bool,
        most: usize,
    ) -> Outcome<Vec<(Instant, RecordsWritten)>> {
        let topic = Term::new("topic", permit);
        let read = self.site.parts.store.reader().read(move |db| {
            let mut found = Vec::new();
            for seq in db.having(&topic)?.into_iter().rev() {
                if found.len() < most
                    && db.records_outline::<Outline>(seq)?.events.iter().any(|it| wanted(&it.why.code))
                {
                    let entry = db.records_entry(seq)?;
                    found.extend(entry.events.into_iter().map(|it| (entry.header.at, it)));
                }
            }
            Ok(found)
        });
        Ok(read.await?)
    }

    /// The permits that were closed or cancelled since then.
    pub(super) async fn finished_since(&self, since: Instant) -> Outcome<BTreeSet<String>> {
        let read = self.site.parts.store.reader().read(move |db| {
            let mut found = BTreeSet::new();
            for seq in db.entries_in(&Stream::Records, u64::MAX, i64::MAX as usize)? {
                let entry = db.records_outline::<Outline>(seq)?;
                if entry.header.at < since {
                    break;
                }
                if entry.events.iter().any(|it| FINISHES.contains(&it.why.code.as_str())) {
                    let records = db.records_entry(seq)?.events.into_iter().flat_map(|it| it.records);
                    found.extend(records.filter_map(|it| it.topic));
                }
            }
            Ok(found)
        });
        Ok(read.await?)
    }

    /// Gives each isolation that was removed the people who had applied and verified it, which its record then loses.
    pub(super) async fn recall_who_isolated(&self, file: &mut PermitFile) -> Outcome<()> {
        let (id, is_wanted) =
            (file.permit.id.clone().unwrap_or_default(), |it: &str| it.starts_with("why.isolation."));
        let written = self.written(&id, is_wanted, usize::MAX).await?;
        let before = written.iter().flat_map(|(_, it)| &it.records).map(|it| typed::<Isolation>(&it.before));
        let before = Vec::from_iter(before.filter(|it| it.applied_by.is_some()));
        for own in file.isolations.iter_mut().filter(|it| it.state == Some(IsolationState::Removed)) {
            if let Some(was) = before.iter().find(|it| it.id == own.id) {
                (own.applied_by, own.verified_by) = (was.applied_by.clone(), was.verified_by.clone());
            }
        }
        file.names.extend(self.people_in(&json!({ "isolations": file.isolations })).await);
        Ok(())
    }

    async fn worded(
        &self,
        (at, RecordsWritten { why, by, .. }): (Instant, RecordsWritten),
        names: &mut BTreeMap<String, String>,
    ) -> HistoryLine {
        for id in PEOPLE.iter().filter_map(|name| why.args.get(*name)).flat_map(records).filter_map(text) {
            if !names.contains_key(&id) {
                names.extend(self.name_of(&id).await);
            }
        }
        let (event, by) = (why.code.clone(), by.map(|by| person(&self.tenant, &by).name));
        HistoryLine {
            at,
            event,
            message: Speech { names: names.clone(), ..self.speech() }.say(&why.with("by", by)),
        }
    }

    /// Newest first.
    pub(super) async fn history(
        &self,
        permit: &str,
        wanted: fn(&str) -> bool,
        names: &mut BTreeMap<String, String>,
    ) -> Outcome<Vec<HistoryLine>> {
        let mut lines = Vec::new();
        for (at, mut written) in self.written(permit, wanted, usize::MAX).await? {
            // Why work was stopped is often in the watch's words, which tell of other permits and of people.
            if self.is_discreet && STOPS.contains(&written.why.code.as_str()) {
                written.why = Phrase::new("limited.stopped");
            }
            lines.push(self.worded((at, written), names).await);
        }
        Ok(lines)
    }

    pub(super) async fn notes(
        &self,
        permit: &str,
        names: &mut BTreeMap<String, String>,
    ) -> Outcome<Vec<HistoryLine>> {
        self.history(permit, |code| NOTED.contains(&code), names).await
    }

    /// Who last stopped the work, and why. A crew is told a person's reason, and never the watch's own words. With
    /// `of_the_watch` false, its stops are left out, since the caller says what it found.
    pub(super) async fn last_stop(&self, permit: &str, of_the_watch: bool) -> Outcome<Option<String>> {
        let Some((at, mut written)) = self.written(permit, |code| STOPS.contains(&code), 1).await?.pop()
        else {
            return Ok(None);
        };
        let is_the_watchs = written.by.as_ref() == Some(&Account::system().user);
        if is_the_watchs && self.is_discreet {
            written.why = Phrase::new("limited.stopped");
        }
        let line = self.worded((at, written), &mut BTreeMap::new()).await;
        Ok((of_the_watch || !is_the_watchs).then_some(line.message))
    }
}
