//! The content of attached files. Each is an entry of its own, so that reading the records never loads one.

use aval_engine::Instant;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::{Db, StoreError, Stream, Tx};

#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
struct FileKept {
    #[serde(rename = "sealed")]
    content: Content,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Content {
    /// Equal sealed values are stored once, and erasing one person's copy of a file must leave another's.
    id: String,
    base64: String,
}

impl Tx<'_> {
    /// Returns the number of its entry.
    pub fn keep_file(&mut self, now: Instant, id: &str, data: &[u8]) -> Result<u64, StoreError> {
        let content = Content { id: id.to_owned(), base64: STANDARD.encode(data) };
        self.append(&Stream::Files, None, self.time(now)?, &[FileKept { content }])
    }
}

impl Db<'_> {
    /// Empty once it has been erased.
    pub fn file(self, seq: u64) -> Result<Vec<u8>, StoreError> {
        let kept = self.entry::<FileKept>(seq)?.events.pop();
        STANDARD.decode(kept.map(|it| it.content.base64).unwrap_or_default()).map_err(StoreError::other)
    }
}
