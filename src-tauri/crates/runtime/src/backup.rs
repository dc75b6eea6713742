//! A backup's file: one line of JSON that says how each key is found, and then an age file that any one of those keys
//! opens. Inside are the journal's rows, as JSON Lines in a Zstandard frame.

#![expect(
    deprecated,
    reason = "the keys that people already have are Ed25519, and only X25519 can be made of those"
)]

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use age::x25519::{Identity, Recipient};
use aval_engine::tenant::KeyRecipe;
use aval_engine::{Account, Hash, PublicKey, Tenant, TenantId, UserId};
use bech32::{Bech32, Hrp};
use ed25519_dalek::SigningKey;
use secrecy::zeroize::Zeroizing;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::StoreError;
use crate::store::{Db, FORMAT, Piece};

const LONGEST_LABEL_BYTES: u64 = 1 << 20;
/// Well above the largest value that the journal holds.
const LONGEST_ROW_BYTES: u64 = 512 << 20;
/// So that a label cannot ask for more work than a passphrase could need.
const HARDEST: (u32, u32) = (1 << 20, 16);

/// All that can be read of a backup with no key.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    /// The format.
    aval_backup: u32,
    pub tenant: TenantId,
    /// The fingerprint of the installation's key, which opens it too.
    pub signer: String,
    administrators: Vec<Opener>,
}

#[derive(Serialize, Deserialize)]
struct Opener {
    /// Stands for the user name.
    who: Hash,
    recipe: KeyRecipe,
}

fn who(user: &UserId, recipe: &KeyRecipe) -> Hash {
    Hash::of_parts(&[&recipe.salt, user.as_str().as_bytes()])
}

fn unfit(cause: impl ToString) -> StoreError {
    StoreError::Malformed(cause.to_string())
}

/// age reads a key only from its text, which for a secret key is in upper case.
fn parsed<K: std::str::FromStr<Err: ToString>>(
    text: Result<String, bech32::EncodeError>,
) -> Result<K, StoreError> {
    Zeroizing::new(text.map_err(StoreError::other)?).parse().map_err(StoreError::other)
}

impl Label {
    /// Leaves `file` at the start of what is encrypted.
    pub fn read(file: &mut impl BufRead) -> Result<Self, StoreError> {
        let mut line = Vec::new();
        file.take(LONGEST_LABEL_BYTES).read_until(b'\n', &mut line).map_err(StoreError::other)?;
        let label: serde_json::Value =
            serde_json::from_slice(&line).map_err(|_| unfit("it does not begin as one"))?;
        match label["avalBackup"].as_u64().and_then(|format| u32::try_from(format).ok()) {
            Some(format) if format > FORMAT => Err(StoreError::TooNew(format)),
            _ => serde_json::from_value(label).map_err(unfit),
        }
    }

    /// How that administrator's passphrase became their key, when the backup was made.
    pub fn recipe_of(&self, user: &UserId) -> Option<&KeyRecipe> {
        let own = self.administrators.iter().find(|it| it.who == who(user, &it.recipe));
        own.map(|it| &it.recipe).filter(|it| it.memory_kib <= HARDEST.0 && it.passes <= HARDEST.1)
    }
}

/// Writes a backup that these administrators, the recovery code and the installation's key can each open. Returns a
/// digest of its rows.
pub fn write(
    db: Db<'_>,
    tenant: &Tenant,
    administrators: &[&Account],
    mut out: impl Write,
) -> Result<Hash, StoreError> {
    let opener = |it: &&Account| Opener { who: who(&it.user, &it.recipe), recipe: it.recipe.clone() };
    let label = Label {
        aval_backup: FORMAT,
        tenant: tenant.profile.id.clone(),
        signer: tenant.profile.key.id(),
        administrators: administrators.iter().map(opener).collect(),
    };
    let recipient = |key: PublicKey| {
        let key = key.for_encrypting().ok_or_else(|| StoreError::other("a key is not valid"))?;
        parsed::<Recipient>(bech32::encode::<Bech32>(Hrp::parse_unchecked("age"), &key))
    };
    let keys = administrators.iter().map(|it| it.key).chain(tenant.recovery_key).chain([tenant.profile.key]);
    let recipients = keys.map(recipient).collect::<Result<Vec<_>, _>>()?;
    let encryptor =
        age::Encryptor::with_recipients(recipients.iter().map(|it| it as _)).map_err(StoreError::other)?;

    writeln!(out, "{}", serde_json::to_string(&label)?).map_err(StoreError::other)?;
    let encrypted = encryptor.wrap_output(BufWriter::new(out));
    let (mut rows, mut digest) =
        (encrypted.and_then(|it| zstd::Encoder::new(it, 1)).map_err(StoreError::other)?, Sha256::new());
    db.each_piece(|piece| {
        let mut line = serde_json::to_vec(&piece)?;
        line.push(b'\n');
        digest.update(&line);
        rows.write_all(&line).map_err(StoreError::other)
    })?;
    rows.finish().and_then(|it| it.finish()).and_then(|mut it| it.flush()).map_err(StoreError::other)?;
    Ok(Hash(digest.finalize().into()))
}

/// The rows of a backup whose label has been read.
pub struct Opened<R: Read>(BufReader<zstd::Decoder<'static, BufReader<age::stream::StreamReader<R>>>>);

/// None if none of the keys opens it.
pub fn open<R: BufRead>(file: R, keys: &[SigningKey]) -> Result<Option<Opened<R>>, StoreError> {
    let identity = |key: &SigningKey| {
        parsed::<Identity>(bech32::encode_upper::<Bech32>(
            Hrp::parse_unchecked("age-secret-key-"),
            &*Zeroizing::new(key.to_scalar_bytes()),
        ))
    };
    let identities = keys.iter().map(identity).collect::<Result<Vec<_>, _>>()?;
    match age::Decryptor::new_buffered(file).and_then(|it| it.decrypt(identities.iter().map(|it| it as _))) {
        Err(age::DecryptError::NoMatchingKeys) => Ok(None),
        opened => {
            Ok(Some(Opened(BufReader::new(zstd::Decoder::new(opened.map_err(unfit)?).map_err(unfit)?))))
        }
    }
}

impl<R: Read> Opened<R> {
    pub fn each_piece(
        mut self,
        mut visit: impl FnMut(Piece) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut line = Vec::new();
        while (&mut self.0).take(LONGEST_ROW_BYTES).read_until(b'\n', &mut line).map_err(unfit)? > 0 {
            visit(serde_json::from_slice(&line).map_err(unfit)?)?;
            line.clear();
        }
        Ok(())
    }

    /// Reads it to its end. The digest is the one that writing it gave.
    pub fn digest(mut self) -> io::Result<Hash> {
        let mut digest = Sha256::new();
        while let read @ [_, ..] = self.0.fill_buf()? {
            let length = read.len();
            digest.update(read);
            self.0.consume(length);
        }
        Ok(Hash(digest.finalize().into()))
    }
}
