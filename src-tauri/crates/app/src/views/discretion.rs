//! What a finding says to someone who sees only their own. Of a person, no more than that they are not cleared; of
//! another permit, no more than its number, work and area.

use aval_engine::execution::{Call, Task};
use aval_engine::{Finding, Phrase, Verdict};
use aval_protocol::{FindingView, Owner};

use super::Scene;

const OF_ANOTHER_PERMIT: [&str; 3] = ["permit", "work", "area"];

impl Scene<'_> {
    /// It goes by what the finding read, so it holds for a site's own rules too.
    pub(super) fn discreetly(&self, task: &Task, finding: &Finding) -> Vec<Phrase> {
        let own = self.it.origin.subject.as_str();
        if finding.passes() {
            return Vec::new();
        }
        if finding.subject != own {
            let code = if finding.verdict == Verdict::Fail {
                "limited.notCleared"
            } else {
                "limited.personUnjudged"
            };
            return vec![Phrase::new(code).with("person", &finding.subject)];
        }
        let vague = Phrase::new("limited.ask").with("rule", &finding.rule);
        if task.spec.parent.is_none() || self.is_about_health(task, finding) {
            return vec![Phrase::new("limited.unjudged")];
        }
        let is_own = |call: &Call| {
            let resource = self
                .world
                .bundle
                .capabilities
                .get(&call.query.capability)
                .map(|it| it.resource(&call.query.args));
            resource.is_some_and(|it| match it.split_once(':') {
                Some((kind, id)) => {
                    kind == Owner::Plant.resource() || (kind == Owner::Permit.resource() && id == own)
                }
                None => it == "areas",
            })
        };
        let read_only_own = finding.evidence.iter().all(|id| self.it.call(*id).is_some_and(is_own));
        let told = |said: &Phrase| {
            let is_plain = said.args.keys().all(|name| OF_ANOTHER_PERMIT.contains(&name.as_str()));
            match said.args.get("permit") {
                _ if read_only_own || is_plain => said.clone(),
                Some(permit) if permit == own => said.clone(),
                Some(permit) => Phrase::new("limited.another").with("permit", permit),
                None => vague.clone(),
            }
        };
        finding.says.iter().map(told).collect()
    }

    pub(super) fn discreet_view(&self, task: &Task, finding: &Finding, view: FindingView) -> FindingView {
        let mut said: Vec<_> = self.discreetly(task, finding).iter().map(|it| self.speech.say(it)).collect();
        said.dedup();
        let mut view = FindingView { message: said.join(" "), mend: None, evidence_ids: Vec::new(), ..view };
        // The rule, its law and even its agent would each say why.
        if finding.subject != self.it.origin.subject {
            view = FindingView {
                rule: FindingView::WITHHELD.to_owned(),
                title: String::new(),
                subject_name: None,
                provenance: self
                    .it
                    .tasks
                    .values()
                    .next()
                    .map_or(view.provenance, |root| self.provenance(root)),
                law: None,
                site_rule: false,
                health: false,
                closed: None,
                task_id: String::new(),
                ..view
            };
        }
        view
    }
}
