//! The end of a check. The engine decides here; the agents' results can only block.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Reply;
use super::decide::Turn;
use super::{Assertion, Check, Conclusion, Dispute, Event, Execution, LockKeys, Task, Terms};
use crate::bundle::{Mutation, Plan, PlanStep, Role};
use crate::expr::Scope;
use crate::policy::MOST_APPROVALS;
use crate::{
    Bundle, CapabilityId, Decision, Duty, EvidenceId, Finding, Hash, Phrase, ResultStatus, Risk, TaskId,
    Tenant, Verdict,
};

impl Execution {
    /// What a check found, each with the task that found it. A validator's findings are not among
    /// them: they only test the others'.
    pub fn findings_of<'a>(
        &'a self,
        check: &'a Check,
        bundle: &'a Bundle,
    ) -> impl Iterator<Item = (&'a Task, &'a Finding)> {
        let asked = bundle.plans.get(&self.origin.plan).and_then(|plan| plan.answer.as_ref()?.rules.as_ref());
        let reported = self
            .tasks_of(check)
            .filter(|task| !task.is(Role::Validator, bundle) || task.taken_over_by.is_some())
            .flat_map(Task::findings)
            .filter(move |(_, finding)| {
                asked.is_none_or(|rules| rules.contains(&finding.rule)) || finding.rule == "person.takeover"
            });
        let own = self.tasks_of(check).next().zip(check.conclusion.as_ref());
        reported.chain(
            own.into_iter().flat_map(|(root, conclusion)| conclusion.findings.iter().map(move |f| (root, f))),
        )
    }
}

impl Task {
    pub fn is(&self, role: Role, bundle: &Bundle) -> bool {
        bundle.agents.get(&self.spec.agent).is_some_and(|agent| agent.is(role))
    }

    pub(super) fn asks_model(&self, bundle: &Bundle) -> bool {
        bundle.agents.get(&self.spec.agent).is_some_and(|agent| agent.model.is_some())
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = (&Self, &Finding)> {
        self.result.iter().flat_map(|result| &result.findings).map(move |finding| (self, finding))
    }
}

impl Turn<'_> {
    pub(super) fn conclude(&mut self) {
        let Some(check) = self.it.checks.last() else { return };
        let conclusion = self.conclusion(check);
        for agreement in conclusion.consensus.iter().filter(|agreement| !agreement.value.is_null()) {
            self.emit(Event::AgentConsensusReached(agreement.clone()));
        }
        self.emit(Event::CheckConcluded(Box::new(conclusion)));
        self.after_check();
    }

    fn conclusion(&self, check: &Check) -> Conclusion {
        let (it, bundle) = (&*self.it, self.world.bundle);
        let reported: Vec<_> = it
            .findings_of(check, bundle)
            .filter(|(task, finding)| {
                !task.is(Role::Analyzer, bundle) || (task.taken_over_by.is_some() && !finding.passes())
            })
            .map(|(_, finding)| finding)
            .collect();
        let mut own = self.validate(check, &reported);
        let validated = own.is_empty();
        let distrust = it.distrust(check, &reported, bundle);
        let trusted = distrust.is_empty();
        own.extend(self.finding("trust.evidence", Verdict::Unknown, distrust));

        let mut scope = it.plan_scope(check, self.world, self.plan);
        let steps = self.steps(check);
        // Results that rest on a model are left out, so a model can affect only a conflict.
        let results: BTreeMap<_, _> = steps
            .iter()
            .filter_map(|(name, task)| {
                Some((name.as_str(), task.filter(|task| !task.asks_model(bundle))?.result.as_ref()?))
            })
            .collect();
        let consensus: Vec<_> =
            self.plan.consensus.iter().map(|consensus| consensus.count(&results)).collect();
        scope.set("results", &json!(results));
        scope.set(
            "consensus",
            &Value::Object(consensus.iter().map(|each| (each.id.clone(), each.value.clone())).collect()),
        );
        let risk: Option<Risk> = self.plan.risk.as_ref().and_then(|risk| scope.eval(risk).ok()).flatten();

        let (mut terms, mut answer, mut conflict) = (None, None, None);
        let outcome = match (&self.plan.mutation, &self.plan.answer) {
            _ if self.plan.follows_release() => {
                let disputed = self.dispute(check, &scope).map(|dispute| conflict = dispute);
                let doubted = (disputed.is_err() || reported.is_empty()).then_some(Verdict::Unknown);
                let verdicts =
                    reported.iter().copied().chain(&own).map(|finding| finding.verdict).chain(doubted);
                let (verdict, subject) =
                    (verdicts.max().unwrap_or(Verdict::Unknown), it.origin.subject.clone());
                let says = Phrase::new(format!("judged.{verdict:?}")).with("subject", &subject);
                answer = Some(Reply { verdict, says, about: vec![(subject, verdict)] });
                // With a finding against it, a conflict that cannot be worked out adds nothing.
                disputed.or_else(|doubt| {
                    if reported.iter().all(|it| it.passes()) {
                        Err((Verdict::Unknown, doubt))
                    } else {
                        Ok(())
                    }
                })
            }
            _ if !own.is_empty() => Ok(()),
            (Some(mutation), _)
                if !reported.is_empty() && reported.iter().all(|finding| finding.passes()) =>
            {
                self.recommended(check)
                    .and_then(|()| self.terms(check, mutation, &scope, risk))
                    .map(|offered| terms = Some(offered))
            }
            (_, Some(answering)) => answering
                .reply(&mut scope, &reported)
                .map(|reply| answer = Some(reply))
                .map_err(|doubt| (Verdict::Unknown, doubt)),
            _ => Ok(()),
        };
        if let Err((verdict, why)) = outcome {
            own.extend(self.finding("plan.conclusion", verdict, vec![(why, check.calls.first().copied())]));
        }
        let decision = self
            .plan
            .mutation
            .as_ref()
            .map(|_| if terms.is_some() { Decision::ReadyForRelease } else { Decision::Blocked });
        Conclusion { decision, answer, consensus, risk, validated, trusted, findings: own, conflict, terms }
    }

    /// Each task that the plan calls for, by name, if the right agent ran it. The engine works the list out
    /// itself, so a supervisor cannot leave one out.
    fn steps(&self, check: &Check) -> Vec<(String, Option<&Task>)> {
        let (root, scope) =
            (TaskId::from(check.number.to_string()), self.it.plan_scope(check, self.world, self.plan));
        let connected = self.world.tenant.connected();
        let of_step = |step: &PlanStep| {
            let Ok(names) = step.tasks(&scope, &connected) else { return vec![(step.name.clone(), None)] };
            let types = self.world.bundle.discover(&step.task).map_or(&[][..], |(agent, _)| &agent.tasks);
            let task = |name: &str| {
                self.it.tasks.get(&root.child(name)).filter(|task| types.contains(&task.spec.task_type))
            };
            names.into_iter().map(|(name, _)| (name.clone(), task(&name))).collect()
        };
        self.plan.steps.iter().flat_map(of_step).collect()
    }

    /// Checks the findings against the validator's, and the tasks against the plan. Returns a finding for each fault.
    fn validate(&self, check: &Check, reported: &[&Finding]) -> Vec<Finding> {
        let bundle = self.world.bundle;
        let validators = || {
            self.it
                .tasks_of(check)
                .filter(|task| task.is(Role::Validator, bundle) && task.taken_over_by.is_none())
        };
        let same = |a: &Finding, b: &Finding| a.rule == b.rule && a.subject == b.subject;
        let about = |code: &str, f: &Finding| {
            (Phrase::new(code).with("rule", &f.rule).with("subject", &f.subject), f.evidence.first().copied())
        };
        let mut own = Vec::new();
        let mut disagreements = Vec::new();
        for (task, due) in validators().flat_map(Task::findings) {
            let rule = bundle.agents.get(&task.spec.agent).and_then(|agent| agent.rule(&due.rule));
            let derived = rule.is_some_and(|rule| !rule.require.is_empty());
            match reported.iter().find(|finding| same(finding, due)) {
                None => own.push(missing(due.rule.clone(), due.subject.clone())),
                Some(found) if found.passes() != due.passes() && (derived || found.passes()) => {
                    disagreements.push(about("validation.differs", found))
                }
                Some(_) => {}
            }
        }
        if validators().any(|task| task.result.is_some()) {
            let undue = reported.iter().filter(|f| {
                f.passes() && !validators().flat_map(Task::findings).any(|(_, due)| same(f, due))
            });
            disagreements.extend(undue.map(|finding| about("validation.notDue", finding)));
        } else if self.plan.mutation.is_none() {
            let left_out =
                self.it.tasks_of(check).filter_map(|task| self.it.left_out_by_stand_in(task, self.world));
            own.extend(left_out.flatten().map(|(rule, subject)| missing(rule, subject)));
        }
        own.extend(self.finding("validation.agrees", Verdict::Fail, disagreements));

        // A task that a person took over counts as unfinished, unless it only analyses: its rules were never judged.
        let unjudged = |task: &Task| task.taken_over_by.is_some() && !task.is(Role::Analyzer, bundle);
        let unfinished = self
            .steps(check)
            .into_iter()
            .filter(|(_, task)| task.is_none_or(|task| task.result.is_none() || unjudged(task)));
        let unfinished =
            unfinished.map(|(name, _)| (Phrase::new("plan.unfinished").with("step", name), None));
        own.extend(self.finding("plan.steps", Verdict::Unknown, unfinished.collect()));
        own
    }

    fn recommended(&self, check: &Check) -> Result<(), (Verdict, Phrase)> {
        for task in self.it.tasks_of(check) {
            let stands = !task.revoked
                && task.denied.is_empty()
                && self.world.tenant.lets_work(&self.world.bundle.agents[&task.spec.agent]);
            let enough = |status| {
                status == ResultStatus::Success
                    || (status == ResultStatus::Uncertain && task.is(Role::Analyzer, self.world.bundle))
            };
            let result = task.result.as_ref().filter(|result| stands && enough(result.status));
            let Some(result) = result else {
                return Err((
                    Verdict::Unknown,
                    Phrase::new("plan.unfinished").with("step", task.spec.id.name()),
                ));
            };
            if task.is(Role::Decision, self.world.bundle)
                && result.data.get("decision") != Some(&json!(Decision::ReadyForRelease))
            {
                return Err((Verdict::Fail, Phrase::new("plan.notRecommended")));
            }
        }
        Ok(())
    }

    fn terms(
        &self,
        check: &Check,
        mutation: &Mutation,
        scope: &Scope<'_>,
        risk: Option<Risk>,
    ) -> Result<Terms, (Verdict, Phrase)> {
        let unknown = |doubt: Phrase| (Verdict::Unknown, doubt);

        if let Some(read) = self.plan.read_elsewhere(self.world.tenant) {
            return Err(unknown(
                Phrase::new("plan.splitSources").with("read", read).with("write", &mutation.capability),
            ));
        }
        let facts = self.plan.facts_in(scope, risk);
        let endorsing = self.it.tasks_of(check).filter(|task| {
            task.taken_over_by.is_none()
                && !task.asks_model(self.world.bundle)
                && task.findings().all(|(_, finding)| finding.passes())
        });
        let endorsed_by = endorsing.map(|task| task.spec.agent.clone()).collect();
        let person = self.world.tenant.accounts.get(&check.on_behalf_of);
        let bundle = self.world.bundle;
        let approvals = match person {
            Some(person) => bundle.fewest_approvals(person, mutation, &facts, &endorsed_by, Vec::new()),
            // Aval releases nothing itself. It only asks whether the terms are still those that were offered.
            None => (self.it.unrecorded && check.on_behalf_of.as_str() == crate::tenant::SYSTEM)
                .then_some(MOST_APPROVALS),
        };
        let mut records = BTreeMap::new();
        for (name, expr) in &mutation.binds {
            let mut list: Vec<Value> = scope.eval(expr).map_err(unknown)?;
            // A source may list them in any order.
            list.sort_by_cached_key(crate::hash::canonical);
            records.insert(name.clone(), list);
        }
        let mut capacities = BTreeMap::new();
        for (name, expr) in &mutation.capacities {
            let holders: BTreeSet<String> = scope.eval(expr).map_err(unknown)?;
            capacities.extend((!holders.is_empty()).then(|| (name.clone(), holders)));
        }
        Ok(Terms {
            capacities,
            content: Hash::of_json(
                self.it.subject_of(check).ok_or_else(|| unknown(Phrase::new("plan.noSubject")))?,
            ),
            bound: (!records.is_empty()).then(|| Hash::of_json(&json!(records))),
            records,
            args: scope.eval(&mutation.args).map_err(unknown)?,
            locks: LockKeys {
                holds: scope.eval(&mutation.holds).map_err(unknown)?,
                avoids: scope.eval(&mutation.avoids).map_err(unknown)?,
            },
            round_minutes: scope.eval(&mutation.round_minutes).map_err(unknown)?,
            conflict: self.dispute(check, scope).map_err(unknown)?,
            approvals: approvals.ok_or((Verdict::Fail, Phrase::new("plan.noPolicy")))?,
            facts,
            endorsed_by,
        })
    }

    /// The dispute, if any conflict holds. It is named after the first such conflict, and has the claims of them all.
    fn dispute(&self, check: &Check, scope: &Scope<'_>) -> Result<Option<Dispute>, Phrase> {
        let (mut dispute, steps) =
            (None, if self.plan.conflicts.is_empty() { Vec::new() } else { self.steps(check) });
        for conflict in &self.plan.conflicts {
            let of = |step: &String| steps.iter().find(|(name, _)| name == step).and_then(|(_, task)| *task);
            let objects = conflict
                .when_fails
                .as_ref()
                .and_then(of)
                .into_iter()
                .flat_map(Task::findings)
                .any(|(_, it)| it.verdict == Verdict::Fail);
            if !objects && !conflict.when.as_ref().map_or(Ok(false), |when| scope.eval(when))? {
                continue;
            }
            let Dispute { rule, also, claims } = dispute.get_or_insert(Dispute {
                rule: conflict.id.clone(),
                also: Vec::new(),
                claims: Vec::new(),
            });
            also.extend(
                (*rule != conflict.id && !self.world.bundle.is_outdated()).then(|| conflict.id.clone()),
            );
            for (claim, task) in conflict.claims.iter().filter_map(|claim| Some((claim, of(&claim.step)?))) {
                let backing = || {
                    task.findings()
                        .map(|(_, it)| it)
                        .filter(|it| claim.rules.is_empty() || claim.rules.contains(&it.rule))
                };
                let own_words = || {
                    backing()
                        .find(|it| !it.passes())
                        .and_then(|it| it.says.first().cloned())
                        .ok_or(Phrase::new("doubt.noFinding"))
                };
                let says = claim.says.as_ref().map_or_else(own_words, |says| scope.eval(says))?;
                let evidence: BTreeSet<_> = backing().flat_map(|it| it.evidence.iter().copied()).collect();
                let assertion =
                    Assertion { task: task.spec.id.clone(), says, evidence: evidence.into_iter().collect() };
                claims.extend(
                    Some(assertion).filter(|new| {
                        claims.iter().all(|old| (&old.task, &old.says) != (&new.task, &new.says))
                    }),
                );
            }
        }
        Ok(dispute)
    }

    /// One finding of the engine's own, if there is anything to say.
    fn finding(
        &self,
        rule: &str,
        verdict: Verdict,
        reasons: Vec<(Phrase, Option<EvidenceId>)>,
    ) -> Option<Finding> {
        let mut finding = Finding {
            rule: rule.to_owned(),
            subject: self.it.origin.subject.clone(),
            verdict,
            says: Vec::new(),
            evidence: Vec::new(),
        };
        for (phrase, evidence) in reasons {
            finding.evidence.extend(evidence.filter(|id| !finding.evidence.contains(id)));
            if !finding.says.contains(&phrase) {
                finding.says.push(phrase);
            }
        }
        (!finding.says.is_empty()).then_some(finding)
    }
}

/// For a finding that is due, and that no agent made.
fn missing(rule: String, subject: String) -> Finding {
    let says = vec![Phrase::new("doubt.noFinding")];
    Finding { rule, subject, verdict: Verdict::Unknown, says, evidence: Vec::new() }
}

impl Plan {
    /// A read that goes to another system than the mutation does, and so would never see its effect.
    fn read_elsewhere(&self, tenant: &Tenant) -> Option<&CapabilityId> {
        let address =
            |capability| tenant.connection(capability, Duty::Primary).map(|connection| &connection.url);
        let mutation = self.mutation.as_ref()?;
        [&self.subject.capability]
            .into_iter()
            .chain(&mutation.read_alongside)
            .find(|read| address(read) != address(&mutation.capability))
    }
}
