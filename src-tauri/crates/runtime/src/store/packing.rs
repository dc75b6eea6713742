//! A value of the journal before it is encrypted: its text, or a Zstandard frame of that text.
//! Hashes are always of the text.

use std::cell::RefCell;
use std::io;
use std::sync::LazyLock;

use zstd::bulk::{Compressor, Decompressor};
use zstd::dict::{DecoderDictionary, EncoderDictionary};

/// The Zstandard dictionary, made from typical entries and evidence. Stores cannot be read without it, so it
/// must never change.
const DICTIONARY: &[u8] = include_bytes!("dictionary-1.txt");
/// How a frame begins. No text does.
const MAGIC: [u8; 4] = zstd::zstd_safe::MAGICNUMBER.to_le_bytes();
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

pub(crate) fn packed(text: &str) -> Vec<u8> {
    let pack = || PACKER.with_borrow_mut(|packer| packer.as_mut().ok()?.compress(text.as_bytes()).ok());
    let frame = (text.len() <= MOST_BYTES).then(pack).flatten().filter(|frame| frame.len() < text.len());
    frame.unwrap_or_else(|| text.into())
}

/// None if the bytes are neither text nor a frame of text.
pub(crate) fn unpacked(mut bytes: Vec<u8>) -> Option<String> {
    if bytes.starts_with(&MAGIC) {
        let length = usize::try_from(zstd::zstd_safe::get_frame_content_size(&bytes).ok()??).ok()?;
        bytes = UNPACKER.with_borrow_mut(|unpacker| {
            unpacker.as_mut().ok()?.decompress(&bytes, length.min(MOST_BYTES)).ok()
        })?;
    }
    String::from_utf8(bytes).ok()
}
