//! The audit pack: whole streams as JSON Lines, which prove themselves with no store. docs/audit-pack.md
//! has the format.

mod read;
mod write;

use aval_engine::bundle::Files;
use aval_engine::{ExecutionId, Hash, Instant, PublicKey, TenantId, UserId};
use serde::{Deserialize, Serialize};

pub use self::read::{PackError, verify_pack};
pub use self::write::{Health, PackOrder, write_pack};
use crate::store::Head;

const FORMAT: u32 = 2;
const LONGEST_LINE_MEBIBYTES: usize = 16;

#[derive(Serialize, Deserialize)]
struct PackRow {
    #[serde(flatten)]
    content: Content,
    /// The SHA-256 of the line before. All zeros for the first.
    prev: Hash,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Content {
    AvalPack {
        format: u32,
        tenant: TenantId,
        key: PublicKey,
        head: Head,
        exported_at: Instant,
        exported_by: UserId,
        health: bool,
    },
    Bundle {
        files: Files,
    },
    Entry {
        header: String,
        body: String,
    },
    /// A sealed value. It follows the first entry of its stream that refers to it.
    Sealed {
        hash: Hash,
        #[serde(with = "hex")]
        salt: Vec<u8>,
        body: String,
    },
    /// A sealed value that the site has erased. It stands where that would.
    Erased {
        hash: Hash,
    },
    /// An execution that is not in the pack because it is damaged, as an administrator has recorded.
    LeftOut {
        execution: ExecutionId,
    },
    /// An entry of the records. These follow the executions, and are not the whole of their stream.
    Record {
        header: String,
        body: String,
    },
    /// As `LeftOut`, for an entry of the records.
    RecordLeftOut {
        seq: u64,
    },
    End {
        #[serde(with = "hex")]
        signature: Vec<u8>,
    },
}

/// What the installation's key signs. `prev` is the last line's.
fn message(prev: Hash) -> Vec<u8> {
    format!("aval pack {prev}").into_bytes()
}
