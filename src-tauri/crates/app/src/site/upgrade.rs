//! Bringing a site to the rules that came with this version of Aval, with its own edits kept.

use std::sync::Arc;

use aval_engine::bundle::Moment;
use aval_engine::tenant::Input;
use aval_engine::{Account, Action, Bundle, Language};
use aval_protocol::Stoppage;
use chrono::TimeDelta;
use futures::future::try_join_all;

use super::verdicts::is_in_force;
use super::watch::Round;
use super::{Reads, Site};
use crate::access::Caller;
use crate::merge::{self, Merged};
use crate::problem::{Outcome, Problem, blocking};
use crate::queries::Queries;
use crate::views::text;
use crate::{bundles, settings};

const REASON: &str = "It came with this version of Aval";

impl Site {
    /// The bundle that the site was started on, if that is not of the line that comes with Aval.
    pub(super) async fn own_bundle(&self, shipped: &Bundle) -> Outcome<Option<Arc<Bundle>>> {
        let first = self.driver.bundle(self.driver.tenant().rollouts.first).await?;
        Ok(Some(first).filter(|first| first.manifest.name != shipped.manifest.name))
    }

    /// What the site could move to, best first: the shipped bundle with all its own edits, with its settings alone, and
    /// with nothing. One that does not load is passed over.
    pub(super) async fn upgrades(&self, shipped: &Arc<Bundle>) -> Outcome<Vec<(Arc<Bundle>, Vec<String>)>> {
        let (site, tenant, shipped) = (self.bundle().await?, self.driver.tenant(), Arc::clone(shipped));
        let base = self.driver.bundle(tenant.rollouts.base_of(site.hash).unwrap_or(site.hash)).await?;
        blocking(move || {
            let edits = merge::edits(&base.files, &site.files);
            let (with_settings, bounded) = settings::carried_over(&base, &site, &shipped)?;
            let mut merged = merge::merged(&base.files, &site.files, &with_settings);
            if site.is_outdated() {
                merge::migrate(&mut merged, &site, &shipped);
            }
            let Merged { files, left_out } = merged;
            let all = [
                (files, [left_out, bounded.clone()].concat()),
                (with_settings, [edits.clone(), bounded].concat()),
                (shipped.files.clone(), [edits, settings::own(&base, &site)].concat()),
            ];
            let mut loaded = Vec::<(Arc<Bundle>, _)>::new();
            for (files, left_out) in all {
                if loaded.iter().all(|(earlier, _)| earlier.files != files) {
                    loaded.extend(bundles::sound(&files).ok().map(|bundle| (bundle, left_out)));
                }
            }
            Ok::<_, Problem>(loaded)
        })
        .await
    }

    /// Proposes and evaluates the shipped bundle, if the site has never seen it, or can release nothing without it.
    pub async fn offer_upgrade(&self, shipped: Arc<Bundle>, queries: &Queries) -> Outcome<()> {
        let (tenant, is_outdated) = (self.driver.tenant(), self.bundle().await?.is_outdated());
        let is_stranded = is_outdated && tenant.rollouts.offer().is_none();
        if (tenant.rollouts.has_seen(shipped.hash) && !is_stranded)
            || self.own_bundle(&shipped).await?.is_some()
        {
            return Ok(());
        }
        let caller = Caller {
            account: Account::system().clone(),
            language: Language::English,
            request: "upgrade".to_owned(),
        };
        let (reads, mut chosen) = (self.reads(&caller).await?, None);
        for (bundle, left_out) in self.upgrades(&shipped).await? {
            let evaluation = reads.evaluate(Arc::clone(&bundle), &caller, queries).await?;
            let passes = evaluation.passes();
            chosen = Some((bundle, left_out, evaluation));
            if passes {
                break;
            }
        }
        let (bundle, left_out, evaluation) =
            chosen.ok_or_else(|| Problem::internal("the shipped bundle does not load"))?;
        let offer = Input::Offer {
            bundle: bundle.hash,
            reason: REASON.to_owned(),
            shipped: shipped.hash,
            left_out,
            evaluation,
        };
        let now = reads.now;
        let kept = self.parts.store.write(move |tx| {
            // The shipped one is kept too, as the base of the next merge.
            [bundle, shipped].iter().try_for_each(|it| tx.keep_bundle(it))?;
            if is_outdated {
                aval_register::note_recent_tests(tx, now)?;
                aval_register::note_own_approvals(tx, now)?;
            }
            Ok(())
        });
        kept.await?;
        self.driver.administer(offer).await?;
        if is_outdated && tenant.rollouts.last_offered.is_none() {
            self.watch_round(Round::Survey, None, Language::English).await?;
        }
        Ok(())
    }
}

impl Reads<'_> {
    /// The permits in force that these rules would suspend.
    pub(super) async fn would_stop(&self, bundle: &Arc<Bundle>) -> Outcome<Vec<Stoppage>> {
        let own = self.site.own_reads(self.language).await?;
        let own = Reads { bundle: Arc::clone(bundle), rules: Arc::clone(bundle), ..own };
        let open = match own.open_permits(Round::Change).await {
            Ok(open) => open,
            // An empty list would say that nothing stops.
            Err((why, _)) => {
                return Ok(vec![Stoppage {
                    permit_id: "?".to_owned(),
                    title: None,
                    why: Some(own.speech().say(&why)),
                }]);
            }
        };
        let (judge, may_read) =
            (own.judge(None, TimeDelta::zero()).await?, self.bundle.allows(&self.account, Action::Read));
        let sees_health = self.tenant.shows_health_to(&self.bundle, &self.account, self.now);
        let stoppage = async |id: &String| {
            let (_, mut judgement) = judge.afresh(id, Moment::InForce).await?;
            // Whoever writes the rules could learn from their verdicts all that they read.
            judgement.findings.retain(|it| sees_health || !it.is_about_health);
            let charges = own.charges(id, &judgement).await?;
            Ok::<_, Problem>((is_in_force(&judgement.permit) && charges.stopping().next().is_some()).then(
                || Stoppage {
                    permit_id: id.clone(),
                    title: text(&judgement.permit["title"]).filter(|_| may_read),
                    why: may_read.then(|| charges.reasons(&own.speech_of(&judgement))),
                },
            ))
        };
        Ok(try_join_all(open.iter().map(stoppage).collect::<Vec<_>>()).await?.into_iter().flatten().collect())
    }
}
