//! How one permit stands now. Every screen, the watch and the print ask here, and the answer is the release plan's
//! own, at the moment in question. It is kept until something that it read changes, or time could alter it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use aval_engine::bundle::{Kind, Moment};
use aval_engine::execution::Call;
use aval_engine::{Account, Cause, Execution, Language};
use aval_register::{RELEASE_PLAN, still_holds};
use aval_runtime::store::Stream;
use aval_runtime::{Ground, Previews};
use chrono::TimeDelta;

use super::judged::Judgement;
use super::{Reads, Site};
use crate::problem::Outcome;

/// How old a remote source's answer may be on a screen. Many screens ask at once, after every entry.
pub(super) const SHOWN_FOR: TimeDelta = TimeDelta::seconds(1);
/// A site's own rule may depend on the time in ways that cannot be foreseen.
const LONGEST_KEPT: TimeDelta = TimeDelta::minutes(1);
/// A remote agent, or a read that costs, is not polled as often as a free source.
const PRICED_KEPT: TimeDelta = TimeDelta::minutes(5);

/// Judges any number of permits at one time, and puts no question to a source twice.
pub(super) struct Judge<'a> {
    pub reads: &'a Reads<'a>,
    previews: Previews<'a>,
    /// How old an answer from a remote source may be.
    remote_age: TimeDelta,
    records_seq: u64,
}

impl Site {
    /// Aval's own reads, under the rules that permits in force are judged by. While the bundle in force is
    /// outdated, those are the ones that Aval has offered in its place.
    pub(super) async fn own_reads(&self, language: Language) -> Outcome<Reads<'_>> {
        let (tenant, bundle) = (self.driver.tenant(), self.rules().await?);
        let (account, now) = (Account::system().clone(), self.parts.clock.now());
        Ok(Reads {
            site: self,
            tenant,
            rules: Arc::clone(&bundle),
            bundle,
            account,
            language,
            now,
            ties: Vec::new(),
            is_discreet: false,
        })
    }
}

impl Reads<'_> {
    pub(super) async fn judge(
        &self,
        patience: Option<Duration>,
        remote_age: TimeDelta,
    ) -> Outcome<Judge<'_>> {
        let records_seq = self.site.parts.store.quick().read(|db| db.last(Some(&Stream::Records))).await?.seq;
        let mut previews = self.previews();
        (previews.thorough, previews.patience) = (true, patience);
        self.site.judgements.all().retain(|_, it| self.now < it.until);
        Ok(Judge { reads: self, previews, remote_age, records_seq })
    }
}

impl Judge<'_> {
    pub(super) async fn permit(&self, id: &str, moment: Moment) -> Outcome<Arc<Judgement>> {
        let (site, key) = (self.reads.site, (id.to_owned(), moment));
        let kept = site.judgements.all().get(&key).cloned();
        if let Some(kept) = kept
            && self.still_stands(&kept).await?
        {
            return Ok(kept);
        }
        let fresh = Arc::new(self.afresh(id, moment).await?.1);
        let mut all = site.judgements.all();
        if !fresh.is_cut_short && all.get(&key).is_none_or(|other| other.at <= fresh.at) {
            all.insert(key, Arc::clone(&fresh));
        }
        Ok(fresh)
    }

    async fn still_stands(&self, kept: &Arc<Judgement>) -> Outcome<bool> {
        let now = self.reads.now;
        let is_recent =
            (kept.at..kept.until).contains(&now) && !(kept.is_polled && now - kept.at >= self.remote_age);
        if !is_recent || !Arc::ptr_eq(&kept.tenant, &self.reads.tenant) {
            return Ok(false);
        }
        if kept.held_at.load(Ordering::Relaxed) == self.records_seq {
            return Ok(true);
        }
        let (it, description) = (Arc::clone(kept), Arc::clone(&self.reads.bundle.description));
        let read = self.reads.site.parts.store.quick().read(move |db| {
            it.grounds
                .iter()
                .try_fold(true, |so_far, ground| Ok(so_far && still_holds(db, &description, ground, now)?))
        });
        let holds = read.await?;
        if holds {
            kept.held_at.store(self.records_seq, Ordering::Relaxed);
        }
        Ok(holds)
    }

    /// With the check itself, which is too large to keep.
    pub(super) async fn afresh(&self, id: &str, moment: Moment) -> Outcome<(Execution, Judgement)> {
        let Reads { tenant, bundle, now, .. } = self.reads;
        let plan = bundle.plan_at(RELEASE_PLAN, moment).unwrap_or_default();
        let it = self.reads.preview(&self.previews, plan, id, &[]).await?;
        let (scene, world) = (self.reads.scene(&it), self.reads.world());
        let capability = |call: &Call| bundle.capabilities.get(&call.query.capability);
        let is_priced = it
            .calls
            .iter()
            .filter_map(capability)
            .any(|it| it.kind == Kind::Agent || (it.kind != Kind::Model && !it.cost.is_free()));
        let (connected, failed): (BTreeSet<_>, _) = (tenant.connected(), || {
            it.calls.iter().filter_map(|call| call.evidence.as_ref()?.answer.failure())
        });
        let has_failed = failed().any(|failure| failure.cause != Cause::NotRead);
        let kept_for = if is_priced && !has_failed { PRICED_KEPT } else { LONGEST_KEPT };
        let judgement = Judgement {
            at: *now,
            permit: scene.subject().cloned().unwrap_or_default(),
            findings: scene.told_to_anyone(),
            is_whole: it.concluded().is_some(),
            conflicts: scene.conflicts(),
            binds: scene.offered().map(|terms| (terms.content, terms.bound)),
            names: scene.names(),
            notices: scene.notices_for_the_job(),
            retest_at: scene.atmosphere(&[]).and_then(|it| it.fresh_until),
            is_cut_short: self.previews.patience.is_some()
                && failed().any(|failure| failure.cause == Cause::Timeout),
            tenant: Arc::clone(tenant),
            until: scene.next_deadline().into_iter().fold(*now + kept_for, Ord::min),
            // A remote source of records is polled even beside a remote agent, since gas cannot wait.
            is_polled: has_failed
                || it.calls.iter().any(|call| {
                    connected.contains(&call.query.capability)
                        && capability(call).is_some_and(|it| !it.kind.is_outside())
                }),
            grounds: Ground::all_of(&it, it.reach_under(RELEASE_PLAN, bundle, world)),
            held_at: AtomicU64::new(self.records_seq),
        };
        drop(scene);
        Ok((it, judgement))
    }
}
