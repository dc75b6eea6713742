//! Whether the evidence behind a check is good enough to act on.

use std::collections::BTreeSet;

use super::{Check, Execution};
use crate::{EvidenceId, Finding, Phrase};

impl Execution {
    /// Each reason not to trust the findings that pass, with the evidence at fault.
    pub(super) fn distrust(&self, check: &Check, findings: &[&Finding]) -> Vec<(Phrase, Option<EvidenceId>)> {
        let passing = || findings.iter().filter(|finding| finding.passes());
        let mut reasons: Vec<_> = passing()
            .filter(|finding| finding.evidence.is_empty())
            .map(|finding| (Phrase::new("trust.inference").with("rule", &finding.rule), None))
            .collect();
        let relied_on: BTreeSet<_> =
            passing().flat_map(|finding| &finding.evidence).chain(check.calls.first()).collect();
        for call in relied_on.into_iter().filter_map(|id| self.call(*id)) {
            let source = call.evidence.as_ref().and_then(|evidence| evidence.source.as_ref());
            if let Some(source) = source.filter(|source| !source.official) {
                let reason = Phrase::new("trust.unofficial")
                    .with("capability", &call.query.capability)
                    .with("source", &source.name);
                reasons.push((reason, Some(call.id)));
            }
        }
        reasons
    }
}
