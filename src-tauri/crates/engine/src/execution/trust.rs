//! Whether the evidence behind a check is good enough to act on.

use std::collections::BTreeSet;

use chrono::TimeDelta;

use super::{Call, Check, Execution};
use crate::bundle::{Capability, Role};
use crate::{Bundle, Evidence, EvidenceId, Finding, Phrase, SecondOpinion};

impl Execution {
    /// Each reason not to trust the findings that pass, with the evidence at fault.
    pub(super) fn distrust(
        &self,
        check: &Check,
        findings: &[&Finding],
        bundle: &Bundle,
    ) -> Vec<(Phrase, Option<EvidenceId>)> {
        let passing = || findings.iter().filter(|finding| finding.passes());
        let inferences = passing().filter(|finding| finding.evidence.is_empty());
        let inferences =
            inferences.map(|finding| (Phrase::new("trust.inference").with("rule", &finding.rule), None));
        // A read that no finding cites still counts: by it, some rule was found not to apply.
        let cited: BTreeSet<_> = findings.iter().flat_map(|finding| &finding.evidence).collect();
        let is_record = |id: &&EvidenceId| {
            let capability = self.call(**id).and_then(|call| bundle.capabilities.get(&call.query.capability));
            capability.is_some_and(Capability::reads_records)
        };
        let judging = self.tasks_of(check).filter(|task| !task.is(Role::Analyzer, bundle));
        let uncited = judging.flat_map(|task| &task.calls).filter(|id| !cited.contains(id)).filter(is_record);
        let relied_on: BTreeSet<_> = passing()
            .flat_map(|finding| &finding.evidence)
            .chain(uncited)
            .chain(check.calls.first())
            .collect();
        let faults =
            relied_on.into_iter().filter_map(|id| Some((self.call(*id)?.distrust(bundle)?, Some(*id))));
        inferences.chain(faults).collect()
    }
}

impl Call {
    /// Why the answer must not be acted on: its source is unofficial, it is too old, or a cross-check did not
    /// confirm it.
    pub fn distrust(&self, bundle: &Bundle) -> Option<Phrase> {
        let evidence = self.evidence.as_ref().filter(|evidence| evidence.answer.failure().is_none())?;
        let source = evidence.source.as_ref()?;
        let max_age =
            TimeDelta::seconds(bundle.capabilities.get(&self.query.capability)?.max_age_seconds.into());
        // A time far in the future says as little about freshness as one far in the past.
        let phrase = match (evidence.as_of, &evidence.second_opinion) {
            _ if !source.official => Phrase::new("trust.unofficial"),
            (Some(as_of), _) if as_of <= evidence.at - Evidence::ENDLESS_AGE / 2 => {
                Phrase::new("trust.ageless")
            }
            (Some(as_of), _) if (evidence.at - as_of).abs() > max_age => {
                Phrase::new("trust.old").with("asOf", as_of)
            }
            (_, Some(SecondOpinion::Contradicts { source })) => {
                Phrase::new("trust.contradicted").with("other", source)
            }
            (_, Some(SecondOpinion::Missing { source, failure })) => {
                Phrase::new("trust.unconfirmed").with("other", source).with("cause", failure.phrase())
            }
            (_, Some(SecondOpinion::Agrees { .. }) | None) => return None,
        };
        Some(phrase.with("capability", &self.query.capability).with("source", &source.name))
    }

    /// Why the call has no answer, if it failed.
    pub(super) fn doubt(&self) -> Option<Phrase> {
        let evidence = self.evidence.as_ref()?;
        let source = evidence.source.as_ref().map(|source| source.name.as_str());
        Some(evidence.answer.failure()?.doubt(&self.query.capability, source))
    }
}
