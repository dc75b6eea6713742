//! The tenant as it stood at each entry, and the bundles that it has had.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use aval_engine::bundle::Files;
use aval_engine::tenant::Event;
use aval_engine::{Bundle, Flaw, Hash, Tenant};

use crate::StoreError;
use crate::store::{Db, Stream, Transcript};

/// A bundle once it has been loaded, or None if it does not load.
type Loaded = OnceLock<Option<Arc<Bundle>>>;

#[derive(Default)]
pub struct TenantHistory {
    /// Each state of the tenant, with the number of the entry from which it applies.
    tenants: Vec<(u64, Tenant)>,
    /// The files of each bundle. A bundle is loaded when it is first needed.
    bundles: BTreeMap<Hash, (Files, Loaded)>,
}

impl TenantHistory {
    pub fn of(db: Db<'_>) -> Result<Self, StoreError> {
        let mut tenant_history = Self::default();
        tenant_history.follow(&db.transcript(&Stream::Tenant)?)?;
        tenant_history
            .pinned()
            .into_iter()
            .try_for_each(|(hash, _)| db.bundle_files(hash).map(|files| tenant_history.keep(hash, files)))?;
        Ok(tenant_history)
    }

    /// Adds a bundle that is already loaded, to save loading it again.
    pub fn with(self, loaded: Arc<Bundle>) -> Self {
        self.bundles
            .get(&loaded.hash)
            .into_iter()
            .for_each(|(_, place)| _ = place.set(Some(Arc::clone(&loaded))));
        self
    }

    /// Replays the tenant's stream. If an entry is damaged, the states before it are kept.
    pub(super) fn follow(&mut self, stream: &Transcript) -> Result<(), StoreError> {
        for entry in stream.follow::<Event>() {
            let entry = entry?;
            let mut events = entry.events.iter().map(|event| (entry.header.at, event));
            if entry.events.iter().all(Event::is_about_signing_in) {
                continue;
            }
            let tenant = match self.latest().cloned() {
                Some(mut tenant) => {
                    events.by_ref().for_each(|(at, event)| tenant.apply(at, event));
                    tenant
                }
                None => Tenant::replay(events).ok_or(Flaw::at(entry.header.seq, "flaw.noTenant"))?,
            };
            self.tenants.push((entry.header.seq, tenant));
        }
        self.latest().map(drop).ok_or(Flaw::at(1, "flaw.noTenant").into())
    }

    pub fn latest(&self) -> Option<&Tenant> {
        self.tenants.last().map(|(_, tenant)| tenant)
    }

    pub fn at(&self, seq: u64) -> Option<&Tenant> {
        self.tenants[..self.tenants.partition_point(|(from, _)| *from <= seq)]
            .last()
            .map(|(_, tenant)| tenant)
    }

    /// The entry in which a failed store was last accounted for, or 0.
    pub(super) fn last_accepted(&self) -> u64 {
        let accepts = |pair: &&[(u64, Tenant)]| pair[0].1.explanations.len() < pair[1].1.explanations.len();
        self.tenants.windows(2).rfind(accepts).map_or(0, |pair| pair[1].0)
    }

    /// Every bundle that has been in force, with the entry that first made it so.
    pub fn pinned(&self) -> BTreeMap<Hash, u64> {
        self.tenants.iter().rev().map(|(seq, tenant)| (tenant.bundle, *seq)).collect()
    }

    pub(super) fn keep(&mut self, hash: Hash, files: Files) {
        self.bundles.insert(hash, (files, OnceLock::new()));
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Files> {
        self.bundles.values().map(|(files, _)| files)
    }

    /// None if the bundle is missing, or does not load.
    pub fn bundle(&self, hash: Hash) -> Option<&Bundle> {
        let (files, loaded) = self.bundles.get(&hash)?;
        loaded.get_or_init(|| Bundle::load(files).ok().map(Arc::new)).as_deref()
    }
}
