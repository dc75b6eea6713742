//! How a body lies in the store: as text, or as a Zstandard frame of that text. Hashes are always of the text.

use std::cell::RefCell;
use std::io;
use std::sync::LazyLock;

use rusqlite::types::{ToSqlOutput, ValueRef};
use zstd::bulk::{Compressor, Decompressor};
use zstd::dict::{DecoderDictionary, EncoderDictionary};

/// The Zstandard dictionary, made from typical entries and evidence. Stores cannot be read without it, so it
/// must never change.
const DICTIONARY: &[u8] = include_bytes!("dictionary-1.txt");
const LEVEL: i32 = 1;
/// So that a damaged frame cannot ask for more memory than this. Anything longer stays text.
const MOST_BYTES: usize = 64 << 20;

static PACKING: LazyLock<EncoderDictionary<'_>> =
    LazyLock::new(|| EncoderDictionary::copy(DICTIONARY, LEVEL));
static UNPACKING: LazyLock<DecoderDictionary<'_>> = LazyLock::new(|| DecoderDictionary::copy(DICTIONARY));

thread_local! {
    static PACKER: RefCell<io::Result<Compressor<'static>>> = RefCell::new(Compressor::with_prepared_dictionary(&PACKING));
    static UNPACKER: RefCell<io::Result<Decompressor<'static>>> = RefCell::new(Decompressor::with_prepared_dictionary(&UNPACKING));
}

pub(super) fn packed(text: &str) -> ToSqlOutput<'_> {
    let pack = || PACKER.with_borrow_mut(|packer| packer.as_mut().ok()?.compress(text.as_bytes()).ok());
    let frame = (text.len() <= MOST_BYTES).then(pack).flatten().filter(|frame| frame.len() < text.len());
    frame.map_or(text.into(), ToSqlOutput::from)
}

/// The stored text. None if the value is neither text nor a frame of text.
pub(super) fn unpacked(value: ValueRef<'_>) -> Option<String> {
    let bytes = match value {
        ValueRef::Blob(frame) => {
            let length = usize::try_from(zstd::zstd_safe::get_frame_content_size(frame).ok()??).ok()?;
            UNPACKER.with_borrow_mut(|unpacker| {
                unpacker.as_mut().ok()?.decompress(frame, length.min(MOST_BYTES)).ok()
            })?
        }
        other => other.as_bytes().ok()?.to_vec(),
    };
    String::from_utf8(bytes).ok()
}
