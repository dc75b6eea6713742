//! What a process and each of its transactions keep in order to prove reads.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use aval_engine::{Flaw, Hash, PublicKey};
use ed25519_dalek::SigningKey;
use tokio::sync::watch;

use super::{Cipher, StoreError};
use crate::keys;

/// In order: a leaf's sums by their keys, or the tags of another node's children by their places.
pub(super) type Node = Vec<(u128, u128)>;

pub(super) struct Tree {
    pub cipher: Cipher,
    /// By tag, which holds in any snapshot.
    pub cached: Mutex<HashMap<u128, Arc<Node>>>,
}

/// What one process needs to prove reads, on any of its connections.
pub(super) struct Prover {
    pub tree: Tree,
    pub signer: PublicKey,
    /// The last entry of the tenant's stream that was found signed, after the hash of the head that it was signed in.
    pub accounts: Mutex<Option<(Hash, Hash)>>,
    /// The last entry that this process knows to be committed. A snapshot without it is an older copy.
    pub floor: AtomicU64,
    /// A proof that has failed, until the driver has journaled it.
    pub failed: watch::Sender<Option<Flaw>>,
}

/// The proofs of one transaction.
pub(super) struct Proofs<'a> {
    pub prover: &'a Prover,
    pub floor: u64,
    pub state: RefCell<State>,
}

#[derive(Clone, Default)]
pub(super) struct State {
    /// None until it has been read from the head.
    pub root: Option<u128>,
    /// What this transaction has added to each group's sum.
    pub added: BTreeMap<u128, u128>,
    /// In a transaction that writes: the last entry of the tenant's stream, which is known to be sound.
    pub tenant: Option<Hash>,
    /// The tables are being made from the journal, so there is nothing to prove them against yet.
    pub is_building: bool,
}

impl Prover {
    pub(super) fn of(installation: &SigningKey) -> Result<Self, StoreError> {
        let cipher = Cipher::new(&keys::mac(installation.as_bytes(), b"proofs"))?;
        let (accounts, floor, failed) = Default::default();
        Ok(Self {
            tree: Tree { cipher, cached: Mutex::default() },
            signer: PublicKey::of(installation),
            accounts,
            floor,
            failed,
        })
    }

    /// Call it before the transaction begins, so that its snapshot is no older than the floor.
    pub(super) fn begin(&self) -> Proofs<'_> {
        Proofs { prover: self, floor: self.floor.load(Ordering::SeqCst), state: RefCell::default() }
    }
}
