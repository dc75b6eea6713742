//! What a proposal would undo. A bundle is proposed whole, so one made from an older copy takes back what has changed since.

use std::collections::BTreeSet;

use aval_engine::bundle::Files;
use aval_engine::tenant::{Rollout, Stage};
use aval_engine::{Bundle, Phrase};

use super::Reads;
use crate::merge;
use crate::problem::Outcome;

const CHANGES_LOOKED_THROUGH: usize = 10;

impl Reads<'_> {
    /// A change that came into force after the proposal is undone wherever the proposal differs from it. An earlier
    /// one is undone where the proposal has what was there before.
    pub(super) async fn undone_by(&self, proposed: &Bundle, rollout: &Rollout) -> Outcome<Vec<String>> {
        if rollout.stage >= Stage::Active {
            return Ok(Vec::new());
        }
        let (mut differing, mut sentences) = (differences(&self.bundle.files, &proposed.files), Vec::new());
        for pair in self.tenant.rollouts.changes.windows(2).rev().take(CHANGES_LOOKED_THROUGH) {
            let [(_, before, _), (at, after, why)] = pair else { continue };
            let hashes = (*before, *after);
            let read = self
                .site
                .parts
                .store
                .reader()
                .read(move |db| Ok((db.bundle_files(hashes.0)?, db.bundle_files(hashes.1)?)));
            let (before, after) = read.await?;
            let changed = differences(&before, &after);
            let other = if *at > rollout.proposed_at {
                BTreeSet::new()
            } else {
                differences(&before, &proposed.files)
            };
            let undone: Vec<_> = (&(&changed & &differing) - &other).into_iter().collect();
            if !undone.is_empty() {
                let said = Phrase::new("bundle.undoes")
                    .with("why", why)
                    .with("at", at)
                    .with("what", undone.join("; "));
                sentences.push(self.speech().say(&said));
            }
            // What this change made is no longer any earlier one's.
            differing = &differing - &changed;
        }
        Ok(sentences)
    }
}

fn differences(old: &Files, new: &Files) -> BTreeSet<String> {
    merge::edits(old, new).into_iter().chain(merge::edits_of(crate::settings::FILE, old, new)).collect()
}
