//! Verifying a pack. The reading stops at the first line that is out of place, since the lines after it
//! can then prove nothing.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use aval_engine::{Flaw, Hash, Phrase, PublicKey, TenantId};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Value, json};

use super::{Content, FORMAT, LONGEST_LINE_MEBIBYTES, PackRow, message};
use crate::StoreError;
use crate::audit::examine::examine;
use crate::audit::{Audit, Progress, Scrutiny, TenantHistory};
use crate::store::{Header, Seal, Stream, Transcript, Written};

const LONGEST_STREAM_MEBIBYTES: usize = 512;

/// Why a file could not be taken for a pack at all.
#[derive(Debug)]
pub enum PackError {
    Unfit(Phrase),
    Failed(StoreError),
}

impl From<StoreError> for PackError {
    fn from(error: StoreError) -> Self {
        Self::Failed(error)
    }
}

/// The lines of one stream.
#[derive(Default)]
struct Group {
    stream: Option<Stream>,
    transcript: Transcript,
    /// The line number of each entry, by the entry's number.
    lines: BTreeMap<u64, u64>,
    size_bytes: usize,
}

struct Reading<'a> {
    scrutiny: &'a Scrutiny,
    audit: Audit,
    tenant_history: TenantHistory,
    claimed: Option<(TenantId, PublicKey, bool)>,
    group: Group,
    /// The number of the previous stream's first entry. Streams must come in that order, so none can come twice.
    previous_start: u64,
    /// The number of the last entry of the records so far.
    last_record: Option<u64>,
    left_out: Vec<String>,
    unmet: Option<Flaw>,
}

/// Returns the audit, and what the pack says was left out: executions by id, and other entries by number. `progress` counts the
/// bytes that are read.
pub fn verify_pack(
    file: impl Read,
    scrutiny: &Scrutiny,
    progress: &Progress,
) -> Result<(Audit, Vec<String>), PackError> {
    let mut file =
        BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(file));
    let mut reading = Reading {
        scrutiny,
        audit: Audit::default(),
        tenant_history: TenantHistory::default(),
        claimed: None,
        group: Group::default(),
        previous_start: 0,
        last_record: None,
        left_out: Vec::new(),
        unmet: scrutiny.unmet(),
    };
    let (mut bytes, mut number, mut prev, mut last_line, mut ended) =
        (Vec::new(), 0, Hash::default(), 0, false);
    let flaw = loop {
        number += 1;
        let unfit = |code: &str| {
            PackError::Unfit(Phrase::new(code).with("line", number).with("most", LONGEST_LINE_MEBIBYTES))
        };
        let size = next_line(&mut file, &mut bytes).map_err(StoreError::other)?;
        progress.advance(size as u64)?;
        let text = bytes.trim_ascii();
        let here = |code| Some(on_line(number, code));
        match (size, text.len()) {
            (0, _) if last_line == 0 => return Err(unfit("pack.foreign")),
            (0, _) => break Some(on_line(last_line, "flaw.cutShort")).filter(|_| !ended),
            (size, length)
                if length > LONGEST_LINE_MEBIBYTES << 20 || size > (LONGEST_LINE_MEBIBYTES << 20) + 2 =>
            {
                return Err(unfit("pack.longLine"));
            }
            (_, 0) => continue,
            _ if ended => break here("flaw.afterSignature"),
            _ => {}
        }
        if last_line == 0
            && let Some(format) = serde_json::from_slice::<Value>(text)
                .ok()
                .and_then(|first| first["format"].as_u64().filter(|_| first["type"] == "avalPack"))
            && format > FORMAT.into()
        {
            return Err(PackError::Unfit(
                Phrase::new("pack.tooNew").with("format", format).with("most", FORMAT),
            ));
        }
        let line: PackRow = match serde_json::from_slice(text) {
            Ok(line) => line,
            Err(_) if last_line == 0 => return Err(unfit("pack.foreign")),
            Err(_) => break here("flaw.line"),
        };
        if line.prev != prev {
            break Some(
                on_line(number, if last_line == 0 { "flaw.firstLine" } else { "flaw.link" })
                    .with("before", last_line),
            );
        }
        ended = matches!(line.content, Content::End { .. });
        if let Err(code) = reading.take(line, number, text.len())? {
            break here(code);
        }
        (prev, last_line) = (Hash::of(text), number);
    };
    // A changed line is noticed only at the next, whose link fails. The entry's own hashes may point to the
    // line itself.
    if flaw.as_ref().is_some_and(|flaw| flaw.what.code == "flaw.link") {
        reading.group.transcript.withholds = true;
        let damaged = reading.group.transcript.open::<serde::de::IgnoredAny>().find_map(Result::err);
        reading.note(damaged)?;
    }
    let Reading { mut audit, tenant_history, unmet, left_out, .. } = reading;
    audit.unmet.extend(unmet.filter(|_| flaw.is_none()));
    flaw.into_iter().for_each(|flaw| audit.note(flaw));
    audit.tenant = tenant_history.latest().cloned();
    Ok((audit, left_out))
}

fn next_line(file: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<usize> {
    bytes.clear();
    file.take((LONGEST_LINE_MEBIBYTES as u64) * (1 << 20) + 3).read_until(b'\n', bytes)
}

fn on_line(line: u64, code: &str) -> Flaw {
    Flaw { seq: None, line: Some(line), what: Phrase::new(code) }
}

impl Reading<'_> {
    /// The inner error is the code of what is wrong with this line.
    fn take(
        &mut self,
        PackRow { content, prev }: PackRow,
        number: u64,
        size_bytes: usize,
    ) -> Result<Result<(), &'static str>, StoreError> {
        self.group.size_bytes += size_bytes;
        match (content, &self.claimed) {
            _ if self.group.size_bytes > LONGEST_STREAM_MEBIBYTES << 20 => return Ok(Err("flaw.longStream")),
            (Content::AvalPack { tenant, key, head, health, .. }, None) => {
                self.unmet.take_if(|_| self.scrutiny.expects(head.hash));
                (self.claimed, self.audit.head) = (Some((tenant, key, health)), head.hash);
            }
            (_, None) => return Ok(Err("flaw.firstLine")),
            (Content::Bundle { files }, _) if self.group.stream.is_none() => {
                self.tenant_history.keep(Hash::of_json(&json!(files)), files)
            }
            (Content::AvalPack { .. } | Content::Bundle { .. }, _) => return Ok(Err("flaw.line")),
            (Content::Record { header, body }, _) => {
                let after = self.last_record.unwrap_or(0);
                let found = serde_json::from_str::<Header>(&header).ok();
                let is_in_place =
                    |it: &Header| it.stream == Stream::Records && it.seq > after && self.previous_start > 0;
                let Some(Header { seq, .. }) = found.filter(is_in_place) else { return Ok(Err("flaw.line")) };
                self.close_group()?;
                self.unmet.take_if(|_| self.scrutiny.expects(Hash::of(&header)));
                (self.group.stream, self.last_record) = (Some(Stream::Records), Some(seq));
                self.audit.tally.entries += 1;
                self.group.lines.insert(seq, number);
                self.group.transcript.written.push(Written { seq, header, body });
            }
            (Content::RecordLeftOut { seq }, _) => self.left_out.push(format!("#{seq}")),
            (Content::Entry { .. }, _) if self.last_record.is_some() => return Ok(Err("flaw.line")),
            (Content::Entry { header, body }, _) => {
                let Ok(Header { seq, stream, .. }) = serde_json::from_str(&header) else {
                    return Ok(Err("flaw.line"));
                };
                if self.group.stream.as_ref() != Some(&stream) {
                    self.close_group()?;
                    let in_place = seq > self.previous_start
                        && if self.previous_start == 0 {
                            stream == Stream::Tenant
                        } else {
                            matches!(stream, Stream::Execution(_))
                        };
                    if !in_place {
                        return Ok(Err("flaw.line"));
                    }
                    (self.group.stream, self.previous_start) = (Some(stream), seq);
                }
                self.unmet.take_if(|_| self.scrutiny.expects(Hash::of(&header)));
                self.audit.tally.entries += 1;
                self.group.lines.insert(seq, number);
                self.group.transcript.written.push(Written { seq, header, body });
            }
            (Content::Sealed { hash, salt, body }, _) if Seal::hash(&salt, &body) == hash => {
                _ = self.group.transcript.seals.insert(hash, Seal { salt, body })
            }
            (Content::Sealed { .. }, _) => return Ok(Err("flaw.sealed")),
            (Content::Erased { hash }, _) => {
                _ = self.group.transcript.restated.insert(hash, "null".to_owned())
            }
            (Content::LeftOut { execution }, _) => self.left_out.push(execution.to_string()),
            (Content::End { signature }, Some((tenant, key, _))) => {
                let (tenant, key) = (tenant.clone(), *key);
                self.close_group()?;
                let own = self
                    .tenant_history
                    .latest()
                    .is_some_and(|latest| latest.profile.id == tenant && latest.profile.key == key);
                if !own || !key.verifies(&message(prev), &signature) {
                    return Ok(Err("flaw.packSignature"));
                }
            }
        }
        Ok(Ok(()))
    }

    fn close_group(&mut self) -> Result<(), StoreError> {
        let Group { stream, transcript, .. } = &mut self.group;
        transcript.withholds = matches!(stream, Some(Stream::Tenant | Stream::Records))
            || self.claimed.as_ref().is_some_and(|(_, _, health)| !health);
        let fault = match stream {
            None => None,
            Some(Stream::Tenant) => self.tenant_history.follow(transcript).err(),
            Some(Stream::Records) => transcript.open::<serde::de::IgnoredAny>().find_map(Result::err),
            Some(_) => {
                let examined = examine(transcript, &self.tenant_history, self.scrutiny.deep);
                self.audit.tally.add(examined.tally);
                examined.fault
            }
        };
        self.note(fault)?;
        self.group = Group::default();
        Ok(())
    }

    fn note(&mut self, fault: Option<StoreError>) -> Result<(), StoreError> {
        match fault {
            Some(StoreError::Damaged(flaw)) => {
                let lines = &self.group.lines;
                let line = flaw.seq.and_then(|seq| lines.get(&seq)).or(lines.values().min()).copied();
                self.audit.note(Flaw { line, ..flaw });
                Ok(())
            }
            other => other.map_or(Ok(()), Err),
        }
    }
}
