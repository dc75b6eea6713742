//! How a proposed bundle would have decided the latest executions.

use std::sync::Arc;

use aval_engine::{Bundle, Instant};
use aval_protocol::{Change, Comparison, Filter, Tally};
use aval_runtime::audit::Progress as Meter;

use super::comparison::Comparing;
use super::{Queries, Viewer};
use crate::problem::Outcome;

const MOST_COMPARED: u64 = 5000;
const MOST_EXAMPLES: usize = 20;

impl Queries {
    pub(crate) async fn tally(
        &self,
        viewer: Viewer,
        (candidate, withholds_health): (Arc<Bundle>, bool),
        since: Option<Instant>,
        meter: Arc<Meter>,
    ) -> Outcome<Tally> {
        self.read(viewer, move |it| {
            let from = since.map(|at| at.with_timezone(&it.viewer.tenant.profile.time_zone).date_naive());
            let (filter, mut tally, mut differing, mut before) =
                (Filter { from, ..Filter::default() }, Tally::default(), Vec::new(), None);
            loop {
                let page = it.compare(
                    Comparing { withholds_health, ..it.comparing(&candidate, false) },
                    &filter,
                    before,
                )?;
                page.total.into_iter().for_each(|total| meter.plan(total.min(MOST_COMPARED)));
                let rows =
                    page.rows.into_iter().filter(|row| since.is_none_or(|since| since <= row.started_at));
                for row in rows.take((MOST_COMPARED - tally.compared) as usize) {
                    match row.change {
                        Change::NowReady => tally.now_ready += 1,
                        Change::NowBlocked => tally.now_blocked += 1,
                        Change::Outcome | Change::Terms | Change::Findings => tally.otherwise_changed += 1,
                        Change::CannotCompare => tally.cannot_compare += 1,
                        Change::None => {}
                    }
                    tally.compared += 1;
                    tally.kept_rules.extend(row.kept_rules);
                    meter.advance(1)?;
                    differing.extend((row.change != Change::None).then_some((row.change, row.execution_id)));
                }
                before = page.next;
                if before.is_none() || tally.compared == MOST_COMPARED {
                    break;
                }
            }
            differing.sort_by_key(|(change, _)| *change);
            Ok(Tally {
                examples: differing.into_iter().take(MOST_EXAMPLES).map(|(_, id)| id).collect(),
                ..tally
            })
        })
        .await
    }

    /// The comparisons of these executions. Empty for someone who may neither read executions nor compare them.
    pub(crate) async fn examples(
        &self,
        viewer: Viewer,
        candidate: Arc<Bundle>,
        ids: Vec<String>,
    ) -> Outcome<Vec<Comparison>> {
        let may = [aval_engine::Action::Read, aval_engine::Action::Compare]
            .into_iter()
            .any(|it| viewer.bundle.allows(viewer.account(), it));
        if ids.is_empty() || !may {
            return Ok(Vec::new());
        }
        let filter = Filter { executions: Some(ids), ..Filter::default() };
        let mut rows = self
            .read(viewer, move |it| it.compare(it.comparing(&candidate, false), &filter, None))
            .await?
            .rows;
        rows.sort_by_key(|row| row.change);
        Ok(rows)
    }
}
