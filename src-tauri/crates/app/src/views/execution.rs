//! The whole of an execution's view, with its findings and tasks.

use std::cmp::Reverse;

use aval_engine::bundle::{Local, Role};
use aval_engine::execution::{Phase, Task};
use aval_engine::{Account, Decision, ExecutionState, Finding, Hash, Phrase};
use aval_protocol::{ComparedFinding, ExecutionView, FindingView, Provenance, TaskView};

use super::privacy::not_cleared;
use super::{Past, Scene, strings};

impl Scene<'_> {
    pub(crate) fn view(&self, viewer: Option<&Account>, past: &Past) -> ExecutionView {
        let (it, state) = (self.it, self.it.state());
        let conclusion = it.concluded().map(|(_, conclusion)| conclusion);
        let findings = self.findings();
        let standing = self.standing(&findings);
        let (votes, signers) = (self.votes(), self.signers());
        let required = it.terms().map_or(0, |terms| it.approvals_needed(terms, self.world));
        let authorships = self.authorships();
        let waiting = matches!(state, ExecutionState::WaitingReview | ExecutionState::WaitingApproval);
        ExecutionView {
            execution_id: it.origin.id.to_string(),
            permit_id: it.origin.subject.clone(),
            request: self.request(),
            answer: self.answer(),
            notices: self.notices(&[Local::Show, Local::Publish]),
            messages: self.messages(),
            budget: self.budget(),
            consensus: self.consensus(),
            tenant: it.origin.tenant.to_string(),
            demo: self.world.tenant.profile.demo_until.is_some(),
            state,
            reason: it.ending().and_then(|ending| ending.reason.clone()),
            decision: if state == ExecutionState::Blocked && !self.is_question() {
                Some(Decision::Blocked)
            } else {
                conclusion.and_then(|c| c.decision)
            },
            risk: conclusion.and_then(|conclusion| conclusion.risk),
            headline: standing.headline,
            summary: self.answer_until().unwrap_or(standing.summary),
            tone: standing.tone,
            now: None,
            recorded: self.recorded(),
            typed_by: self.typed_by(),
            approvals_required: required as u32,
            capacities: self.capacities(),
            approved_by: votes.iter().map(|vote| vote.by.user.clone()).collect(),
            binding: it.round.as_ref().map(|round| round.binding.to_string()),
            too_few_signers: waiting && it.phase != Phase::Checking && self.lacks_signers(required),
            votes,
            signers,
            actions: viewer.map(|viewer| self.actions(viewer)).unwrap_or_default(),
            conflict: self.conflict(),
            voided: self.voided(),
            rejections: past.rejections.iter().map(|signed| self.signature(signed)).collect(),
            incidents: self.incidents(),
            settlement: it.settlement.as_ref().map(|signed| self.signature(signed)),
            started_by: self.person(&it.origin.by),
            started_at: it.started_at,
            ended_at: it.ending().map(|_| it.updated_at),
            expires_at: it.round.as_ref().filter(|_| waiting).map(|round| round.until),
            permit: self.permit(),
            atmosphere: self.atmosphere(&findings),
            findings,
            tasks: it
                .checks
                .iter()
                .flat_map(|check| it.tasks_of(check))
                .map(|task| self.task(task))
                .collect(),
            evidence: it.calls.iter().map(|call| self.evidence(call, &authorships)).collect(),
            history: self.history(&past.events),
            bundle: it.origin.bundle.to_string(),
        }
    }

    /// The findings of the latest check that ended, worst first.
    pub(super) fn found(&self) -> impl Iterator<Item = (&Task, &Finding)> {
        let mut found: Vec<_> = self
            .it
            .concluded()
            .into_iter()
            .flat_map(|(check, _)| self.it.findings_of(check, self.world.bundle))
            .collect();
        found.sort_by_key(|(_, finding)| Reverse(finding.verdict));
        found.into_iter()
    }

    pub(super) fn findings(&self) -> Vec<FindingView> {
        self.found().map(|(task, finding)| self.finding(task, finding)).collect()
    }

    pub(crate) fn compared_findings(&self) -> Vec<ComparedFinding> {
        let brief = |(task, finding): (&Task, &Finding)| ComparedFinding {
            rule: finding.rule.clone(),
            title: self.speech.word(&finding.rule),
            subject: finding.subject.clone(),
            subject_name: self.speech.names.get(&finding.subject).cloned(),
            verdict: finding.verdict,
            message: self.message(finding),
            evidence_ids: strings(&finding.evidence),
            inference: self.is_inference(task, finding),
            health: self.is_about_health(task, finding),
            differs: false,
        };
        self.found().map(brief).collect()
    }

    fn is_inference(&self, task: &Task, finding: &Finding) -> bool {
        task.taken_over_by.is_some()
            || task.is(Role::Analyzer, self.world.bundle)
            || (finding.passes() && finding.evidence.is_empty())
    }

    fn message(&self, finding: &Finding) -> String {
        let mut sentences: Vec<_> =
            self.with_cause(finding).says.iter().map(|said| self.speech.say(said)).collect();
        sentences.dedup();
        sentences.join(" ")
    }

    /// What was left unjudged says "check again", which does not help while an agent is disabled.
    pub(super) fn with_cause(&self, finding: &Finding) -> Finding {
        let is_unjudged =
            |said: &Phrase| ["doubt.noFinding", "plan.unfinished"].contains(&said.code.as_str());
        let agents = if finding.says.iter().any(is_unjudged) { self.disabled_agents() } else { Vec::new() };
        let told = |said: &Phrase| match agents.is_empty() || !is_unjudged(said) {
            true => said.clone(),
            false => Phrase::new("doubt.disabled").with("agents", &agents),
        };
        Finding { says: finding.says.iter().map(told).collect(), ..finding.clone() }
    }

    pub(super) fn provenance(&self, task: &Task) -> Provenance {
        let (bundle, check) = (self.world.bundle, self.it.check(task.check));
        let version = |hash: Hash| format!("{}+{}", bundle.manifest.version, hex::encode(&hash.0[..4]));
        let person = task.taken_over_by.as_ref().or(check.map(|check| &check.on_behalf_of));
        Provenance {
            person: self.person(person.unwrap_or(&self.it.origin.by)),
            agent_id: task.spec.agent.to_string(),
            agent_name: self.speech.word(task.spec.agent.as_str()),
            agent_version: task.spec.agent_version.clone(),
            knowledge_version: version(bundle.knowledge_hash),
            policy_version: version(bundle.policy_hash),
            evaluator: check.map_or(0, |check| check.evaluator),
            at: check.map_or(task.created_at, |check| check.started_at),
        }
    }

    fn finding(&self, task: &Task, finding: &Finding) -> FindingView {
        let rules = self.world.bundle.agents.values().filter_map(|agent| agent.rule(&finding.rule));
        let basis = rules.into_iter().find(|rule| rule.site || rule.law.is_some());
        let health = self.is_about_health(task, finding);
        FindingView {
            rule: finding.rule.clone(),
            title: self.speech.word(&finding.rule),
            subject: finding.subject.clone(),
            subject_name: self.speech.names.get(&finding.subject).cloned(),
            verdict: finding.verdict,
            message: self.message(finding),
            provenance: self.provenance(task),
            evidence_ids: strings(&finding.evidence),
            law: basis.and_then(|rule| rule.law.as_deref()).map(|law| self.speech.word(law)),
            site_rule: basis.is_some_and(|rule| rule.site),
            health,
            closed: (health && !finding.passes()).then(|| self.say(not_cleared(finding))),
            task_id: task.spec.id.to_string(),
            inference: self.is_inference(task, finding),
            mend: super::precheck::fix(&self.world.bundle.description, finding),
        }
    }

    fn task(&self, task: &Task) -> TaskView {
        let spec = &task.spec;
        TaskView {
            task_id: spec.id.to_string(),
            parent_task_id: spec.parent.as_ref().map(ToString::to_string),
            agent_id: spec.agent.to_string(),
            agent_version: spec.agent_version.clone(),
            agent_name: self.speech.word(spec.agent.as_str()),
            task_type: spec.task_type.clone(),
            status: task.status(),
            result: task.result.as_ref().map(|result| result.status),
            check: task.check as u32,
            after: strings(&spec.after),
            delegation_id: format!("{}/{}", self.it.origin.id, spec.id),
            capabilities: strings(&spec.delegation.authority.capabilities),
            resources: strings(&spec.delegation.authority.resources),
            // The read of the permit is shown under the root, so the root begins with its check.
            started_at: self
                .it
                .check(task.check)
                .filter(|_| spec.parent.is_none())
                .map(|check| check.started_at)
                .or(task.started_at),
            delegation_expires_at: spec.delegation.expires_at,
            revoked: task.revoked,
            found_by: spec.found_by,
            input: spec.input.clone().into(),
            handoffs: self.handoffs(task),
            awaits_person: task.awaits_person(),
            cost_micros: task.spent.micros,
            ended_at: task.ended.map(|(_, at)| at),
        }
    }
}
