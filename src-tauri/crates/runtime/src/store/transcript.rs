//! Entries as they are stored, with the sealed values that they name. A store and a pack both give these,
//! and nothing in one is believed until it has been opened.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use aval_engine::{Flaw, Hash, Instant};
use memchr::memmem::Finder;
use serde::de::DeserializeOwned;

use super::{Head, Header, StoreError};

const HEX_DIGITS: usize = 64;

#[derive(Default)]
pub struct Transcript {
    pub written: Vec<Written>,
    pub seals: BTreeMap<Hash, Seal>,
    /// What stands in for each sealed value that was erased.
    pub restated: BTreeMap<Hash, String>,
    /// Whether a missing sealed value counts as withheld. Otherwise it is damage.
    pub withholds: bool,
}

pub struct Written {
    /// The number of the row that the entry was stored in.
    pub seq: u64,
    pub header: String,
    /// A JSON array of events.
    pub body: String,
}

pub struct Seal {
    pub salt: Vec<u8>,
    pub body: String,
}

pub struct Entry<E> {
    pub header: Header,
    pub hash: Hash,
    pub events: Vec<E>,
    /// Some sealed value was withheld or erased.
    pub partial: bool,
}

/// A whole stream.
pub struct History<E>(pub Vec<Entry<E>>);

impl<E> History<E> {
    pub fn events(&self) -> impl Iterator<Item = (Instant, &E)> {
        self.0.iter().flat_map(|entry| entry.events.iter().map(|event| (entry.header.at, event)))
    }

    pub fn into_events(self) -> Vec<(Instant, E)> {
        self.0
            .into_iter()
            .flat_map(|entry| entry.events.into_iter().map(move |event| (entry.header.at, event)))
            .collect()
    }

    /// The number of its first entry and of its last, or zeros.
    pub fn span(&self) -> (u64, u64) {
        self.0.first().zip(self.0.last()).map_or((0, 0), |(first, last)| (first.header.seq, last.header.seq))
    }
}

impl Written {
    pub fn head(&self) -> Head {
        Head { seq: self.seq, hash: Hash::of(&self.header) }
    }
}

impl Seal {
    pub(crate) fn hash(salt: &[u8], body: &str) -> Hash {
        Hash::of_parts(&[salt, body.as_bytes()])
    }
}

/// Each hash that stands for a sealed value, with its range in the text, quotes included. Inside a JSON
/// string every quote is escaped, so after a brace or a comma `"sealed":"` can only be a field.
pub(crate) fn seals_in(json: &str) -> impl Iterator<Item = (Range<usize>, Hash)> {
    static FIELD: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\"sealed\":\""));
    FIELD.find_iter(json.as_bytes()).filter(|at| json[..*at].ends_with(['{', ','])).filter_map(|at| {
        let (digits, mut hash) = (at + FIELD.needle().len(), Hash::default());
        hex::decode_to_slice(json.get(digits..digits + HEX_DIGITS)?, &mut hash.0).ok()?;
        json[digits + HEX_DIGITS..].starts_with('"').then_some((digits - 1..digits + HEX_DIGITS + 1, hash))
    })
}

impl Transcript {
    /// Checks each entry against its own hashes, and puts its sealed values back.
    pub fn open<E: DeserializeOwned>(&self) -> impl Iterator<Item = Result<Entry<E>, StoreError>> {
        let seals = self.seals.iter();
        let sound: BTreeMap<_, _> = seals
            .map(|(hash, seal)| (hash, (Seal::hash(&seal.salt, &seal.body) == *hash).then_some(&*seal.body)))
            .collect();
        self.written.iter().map(move |Written { seq, header: text, body }| {
            let header = Header::read(*seq, text)?;
            if Hash::of(body) != header.body_hash {
                return Err(Flaw::at(*seq, "flaw.body").into());
            }
            let (mut whole, mut copied, mut partial) = (String::with_capacity(2 * body.len()), 0, false);
            for (place, hash) in seals_in(body) {
                let value = match (sound.get(&hash), self.restated.get(&hash)) {
                    (Some(Some(value)), _) => value,
                    (None, Some(substitute)) => substitute.as_str(),
                    (None, None) if self.withholds => "null",
                    _ => return Err(Flaw::at(*seq, "flaw.evidence").into()),
                };
                partial |= !sound.contains_key(&hash);
                whole.extend([&body[copied..place.start], value]);
                copied = place.end;
            }
            whole.push_str(&body[copied..]);
            let events = serde_json::from_str(&whole).map_err(|_| Flaw::at(*seq, "flaw.events"))?;
            Ok(Entry { header, hash: Hash::of(text), events, partial })
        })
    }

    /// As `open`, for a whole stream: each entry must also follow the one before it.
    pub fn follow<E: DeserializeOwned>(&self) -> impl Iterator<Item = Result<Entry<E>, StoreError>> {
        let mut previous = Hash::default();
        self.open().map(move |entry| {
            let entry: Entry<E> = entry?;
            let follows = std::mem::replace(&mut previous, entry.hash) == entry.header.prev_in_stream;
            if follows { Ok(entry) } else { Err(Flaw::at(entry.header.seq, "flaw.stream").into()) }
        })
    }

    /// As `history`, up to the first damage.
    pub fn while_sound<E: DeserializeOwned>(&self) -> History<E> {
        History(self.follow().map_while(Result::ok).collect())
    }

    pub fn history<E: DeserializeOwned>(&self) -> Result<History<E>, StoreError> {
        self.follow().collect::<Result<_, _>>().map(History)
    }
}
