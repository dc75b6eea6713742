//! The records as the journal had them after each entry, to hold a check's evidence against.

use std::collections::{BTreeMap, HashMap};

use aval_engine::Bundle;
use aval_engine::execution::{Call, Event};
use aval_engine::{Execution, Flaw, Instant};
use chrono::TimeDelta;
use serde_json::Value;

use crate::StoreError;
use crate::store::packing::{packed, unpacked};
use crate::store::{Entry, Record};

/// An execution's first read is made before it has any entry. No write to the records takes longer than this.
const LONGEST_WRITE: TimeDelta = TimeDelta::minutes(1);
/// Versions are looked through in runs of this many, and a run that has none still standing is passed over.
const RUN: usize = 64;

/// Whether the records, as they then were, give the answer that a call recorded. True for a call that they did not answer.
pub type Witness = fn(RecordsAt<'_>, &Bundle, &Call) -> bool;

struct Version {
    id: String,
    from: u64,
    until: u64,
    body: Vec<u8>,
}

/// Every version that was ever filed under one key, oldest first.
#[derive(Default)]
struct Filing {
    versions: Vec<Version>,
    /// For each run: how many of its versions stand, and when the last of the others ended.
    runs: Vec<(usize, u64)>,
}

#[derive(Default)]
pub(super) struct PastRecords {
    filings: Vec<Filing>,
    by_key: HashMap<(String, String), usize>,
    /// Each record's versions, as their filing and their place in it.
    by_id: HashMap<(String, String), Vec<(usize, usize)>>,
    entries: BTreeMap<u64, Instant>,
    /// The entries between which the tables had records that the journal can no longer give.
    pub unknown: Option<std::ops::Range<u64>>,
}

#[derive(Clone, Copy)]
pub struct RecordsAt<'a>(&'a PastRecords, u64);

impl Version {
    fn at(&self, seq: u64) -> Option<(Value, u64)> {
        let body = || serde_json::from_str(&unpacked(self.body.clone())?).ok();
        (self.from..self.until).contains(&seq).then(body).flatten().map(|body| (body, self.from))
    }
}

impl RecordsAt<'_> {
    pub fn record(self, kind: &str, id: &str) -> Option<(Value, u64)> {
        let Self(past, seq) = self;
        let places = past.by_id.get(&(kind.to_owned(), id.to_owned()))?;
        places.iter().rev().find_map(|(filing, place)| past.filings[*filing].versions[*place].at(seq))
    }

    pub fn records(self, kind: &str, filed_under: &str) -> Vec<(Value, u64)> {
        let Self(past, seq) = self;
        let Some(filing) = past.by_key.get(&(kind.to_owned(), filed_under.to_owned())) else {
            return Vec::new();
        };
        let Filing { versions, runs } = &past.filings[*filing];
        let runs = versions.chunks(RUN).zip(runs).take_while(|(run, _)| run[0].from <= seq);
        let versions =
            runs.filter(|(_, (standing, ended))| *standing > 0 || *ended > seq).flat_map(|(run, _)| run);
        let found: BTreeMap<_, _> = versions.filter_map(|it| Some((&it.id, it.at(seq)?))).collect();
        found.into_values().collect()
    }
}

impl PastRecords {
    pub(super) fn add(&mut self, seq: u64, at: Instant, records: &[Record]) {
        self.entries.insert(seq, at);
        for Record { kind, id, filed_under, body, .. } in records {
            let places = self.by_id.entry((kind.clone(), id.clone())).or_default();
            if let Some((filing, place)) = places.last() {
                let Filing { versions, runs } = &mut self.filings[*filing];
                versions[*place].until = seq;
                runs[place / RUN] = (runs[place / RUN].0 - 1, seq);
            }
            let number =
                *self.by_key.entry((kind.clone(), filed_under.clone())).or_insert(self.filings.len());
            self.filings.resize_with(self.filings.len().max(number + 1), Filing::default);
            let Filing { versions, runs } = &mut self.filings[number];
            runs.resize(versions.len() / RUN + 1, (0, 0));
            runs[versions.len() / RUN].0 += 1;
            places.push((number, versions.len()));
            versions.push(Version {
                id: id.clone(),
                from: seq,
                until: u64::MAX,
                body: packed(&body.to_string()),
            });
        }
    }

    /// Each read must fit the records at some moment between the entry before it was asked for and the one that recorded it.
    pub(super) fn bear_out(
        &self,
        (it, history, bundle): (&Execution, &[Entry<Event>], &Bundle),
        witness: Witness,
    ) -> Result<(), StoreError> {
        let Some(first) = history.first().map(|entry| &entry.header) else { return Ok(()) };
        let mut earlier = self.entries.range(..first.seq).rev();
        let (mut before, mut asked) =
            (earlier.find(|(_, at)| **at < first.at - LONGEST_WRITE).map_or(0, |it| *it.0), Vec::new());
        for Entry { header, events, .. } in history {
            for event in events {
                match event {
                    Event::CapabilityRequested { .. } => asked.push(before),
                    Event::EvidenceRecorded { id, .. } => {
                        let Some((call, from)) =
                            it.call(*id).zip(id.0.checked_sub(1).and_then(|at| asked.get(at)))
                        else {
                            continue;
                        };
                        let is_unknown =
                            self.unknown.as_ref().is_some_and(|it| it.start < header.seq && *from < it.end);
                        let mut moments = self
                            .entries
                            .range(from + 1..header.seq.max(from + 1))
                            .rev()
                            .map(|it| it.0)
                            .chain([from]);
                        if !is_unknown && !moments.any(|seq| witness(RecordsAt(self, *seq), bundle, call)) {
                            return Err(Flaw::at(header.seq, "flaw.records")
                                .with("what", &call.query.capability)
                                .into());
                        }
                    }
                    _ => {}
                }
            }
            before = header.seq;
        }
        Ok(())
    }
}
