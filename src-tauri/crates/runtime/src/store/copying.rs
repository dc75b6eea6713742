//! Moving a journal from one store to another. A backup, a restore and the migration from format 1 all do.

use std::path::Path;

use aval_engine::PublicKey;
use ed25519_dalek::SigningKey;

use super::sql::Transaction;
use super::{Db, Purpose, Sql, StoreError, StoreKeys, Tx, sqlite};

/// Has `fill` put a journal in an empty store, under that key, and then has `finish` write to it. That must make the
/// query tables. The caller has begun the transaction.
pub fn refill<T>(
    sql: &dyn Sql,
    key: &SigningKey,
    fill: impl FnOnce(Db<'_>) -> Result<(), StoreError>,
    finish: impl FnOnce(&mut Tx<'_>) -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    StoreKeys::of(key)?.on(sql, |db| {
        fill(db)?;
        let signer = db.unproved().tenant()?.0.profile.key;
        let mut tx = Tx::begin(db, db.to_sign_on_from(&signer)?)?;
        let finished = finish(&mut tx)?;
        tx.sign(key).map(|_| finished)
    })
}

/// As `refill`, into a new file. It blocks.
pub fn refill_file<T>(
    path: &Path,
    key: &SigningKey,
    fill: impl FnOnce(Db<'_>) -> Result<(), StoreError>,
    finish: impl FnOnce(&mut Tx<'_>) -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    let file = sqlite::for_writing(path, &PublicKey::of(key))?;
    let transaction = Transaction::begin(&file, Purpose::Write)?;
    let finished = refill(&file, key, fill, finish)?;
    transaction.commit()?;
    file.tidy(false).map(|()| finished)
}
