//! The journal as plain rows, which is how it leaves one store and enters another.

use aval_engine::Hash;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Db, JOURNAL_TABLES, QUERY_TABLES, Sql, StoreError};

/// One row of the journal's own tables, decrypted. What could not be read is empty, and so still shows as damage.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Piece {
    Entry {
        seq: i64,
        stream: String,
        header: String,
        body: String,
    },
    Sealed {
        #[serde(with = "hex")]
        hash: Vec<u8>,
        #[serde(with = "hex")]
        salt: Vec<u8>,
        body: String,
    },
    Bundle {
        #[serde(with = "hex")]
        hash: Vec<u8>,
        files: String,
    },
    Head {
        #[serde(with = "hex")]
        salt_key: Vec<u8>,
        seq: u64,
        hash: Hash,
        tenant_hash: Hash,
        #[serde(with = "hex")]
        signature: Vec<u8>,
    },
}

impl Db<'_> {
    pub fn each_piece(
        self,
        mut visit: impl FnMut(Piece) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        self.each("SELECT seq, stream, header, body FROM entries ORDER BY seq", &[], |row| {
            visit(Piece::Entry {
                seq: row.get(0)?,
                stream: row.plain(1),
                header: row.text(2),
                body: row.text(3),
            })
        })?;
        self.each("SELECT hash, salt, body FROM sealed", &[], |row| {
            visit(Piece::Sealed { hash: row.get(0)?, salt: row.unlocked(1), body: row.text(2) })
        })?;
        self.each("SELECT hash, files FROM bundles", &[], |row| {
            visit(Piece::Bundle { hash: row.get(0)?, files: row.text(1) })
        })?;
        self.each("SELECT salt_key, seq, hash, tenant_hash, signature FROM head", &[], |row| {
            let (seq, hash, tenant_hash) = (row.get(1)?, Hash(row.get(2)?), Hash(row.get(3)?));
            visit(Piece::Head { salt_key: row.unlocked(0), seq, hash, tenant_hash, signature: row.get(4)? })
        })
    }

    pub fn put_piece(self, piece: Piece) -> Result<(), StoreError> {
        match piece {
            Piece::Entry { seq, stream, header, body } => self.run(
                "INSERT INTO entries VALUES (?, ?, ?, ?)",
                params![seq, stream, self.cipher.lock(header.into())?, self.locked(&body)?],
            ),
            Piece::Sealed { hash, salt, body } => self.run(
                "INSERT INTO sealed VALUES (?, ?, ?)",
                params![hash, self.cipher.lock(salt)?, self.locked(&body)?],
            ),
            Piece::Bundle { hash, files } => self.run(
                "INSERT INTO bundles VALUES (?, ?) ON CONFLICT DO NOTHING",
                params![hash, self.locked(&files)?],
            ),
            Piece::Head { salt_key, seq, hash, tenant_hash, signature } => self.run(
                "INSERT INTO head VALUES (1, ?, ?, ?, ?, ?, ?)",
                params![self.cipher.lock(salt_key)?, seq, hash.0, tenant_hash.0, signature, [0u8; 0]],
            ),
        }
    }

    /// Copies every row unchanged into an empty store.
    pub fn copy_into(self, other: &dyn Sql) -> Result<(), StoreError> {
        JOURNAL_TABLES.iter().chain(&QUERY_TABLES).try_for_each(|table| {
            self.each(&format!("SELECT * FROM {table}"), &[], |row| {
                let insert = format!("INSERT INTO {table} VALUES ({})", vec!["?"; row.0.len()].join(", "));
                other.query(&insert, row.0, &mut |_| Ok(()))
            })
        })
    }
}
