//! Runs an agent that is written as data: it asks for its reads, then judges its rules.

use serde_json::{Map, Value, json};

use crate::bundle::{Agent, Plan, Read, Requirement, Role, Rule};
use crate::expr::{Expr, Scope};
use crate::{
    Authority, Brief, Bundle, Cause, Failure, Finding, Phrase, Reading, Request, ResultStatus, Step, Subtask,
    TaskResult, Verdict,
};

pub fn step(bundle: &Bundle, brief: &Brief) -> Step {
    let (Some(agent), Some(plan)) = (bundle.agents.get(&brief.agent), bundle.plans.get(&brief.plan)) else {
        return Step::Fail("UNKNOWN_AGENT".to_owned());
    };
    let mut run = Run {
        bundle,
        agent,
        brief,
        scope: Scope::new(&agent.library, bundle, &brief.subject, brief.now, brief.zone),
        requests: Vec::new(),
    };
    if agent.sees_results {
        run.scope.set("results", &json!(brief.results));
    }
    run.bind(false, &brief.subject);
    let subjects: Result<Vec<String>, Phrase> =
        agent.subjects.as_ref().map_or(Ok(Vec::new()), |expr| run.scope.eval(expr));
    for subject in subjects.iter().flatten() {
        run.bind(true, subject);
    }
    if agent.id == plan.supervisor && agent.is(Role::Supervisor) {
        run.delegate(plan);
    }
    if run.requests.is_empty() { Step::Done(run.result(subjects)) } else { Step::Ask(run.requests) }
}

struct Run<'a> {
    bundle: &'a Bundle,
    agent: &'a Agent,
    brief: &'a Brief,
    scope: Scope<'a>,
    requests: Vec<Request>,
}

impl<'a> Run<'a> {
    /// Sets the variables for one subject, and asks for whatever has not been read.
    fn bind(&mut self, each: bool, subject: &str) {
        self.scope.set("subject", &json!(subject));
        for read in self.agent.reads.iter().filter(|read| read.each == each) {
            match (self.reading(read, subject), self.bundle.capabilities.get(&read.capability)) {
                (Ok(reading), Some(capability)) => {
                    self.scope.set_reading(&read.name, reading, capability.origin())
                }
                (Err(doubt), _) => self.scope.set_doubt(&read.name, doubt),
                (Ok(_), None) => {}
            }
        }
    }

    fn reading(&mut self, read: &Read, subject: &str) -> Result<&'a Reading, Phrase> {
        let takes_id = self.bundle.capabilities.get(&read.capability).is_some_and(|c| c.about.is_some());
        let args: Value = match &read.args {
            Some(expr) => self.scope.eval(expr)?,
            None if takes_id => json!({ "id": subject }),
            None => json!({}),
        };
        let found = self.brief.readings.iter().find(|r| r.capability == read.capability && r.args == args);
        if found.is_none() && !read.given {
            self.requests.push(Request::Call { capability: read.capability.clone(), args });
        }
        found.ok_or_else(|| Failure::from(Cause::NotRead).doubt(&read.capability, None))
    }

    fn delegate(&mut self, plan: &Plan) {
        let brief = self.brief;
        let mut scope = Scope::new(&plan.library, self.bundle, &brief.subject, brief.now, brief.zone);
        let subject = brief.readings.iter().find(|reading| reading.capability == plan.subject.capability);
        if let (Some(reading), Some(capability)) =
            (subject, self.bundle.capabilities.get(&plan.subject.capability))
        {
            scope.set_reading(&plan.subject.name, reading, capability.origin());
        }
        for step in plan.steps.iter().filter(|step| !brief.delegated.contains(&step.name)) {
            let Some(agent) = self.bundle.agent_for(&step.task) else { continue };
            let resources =
                step.resources.as_ref().and_then(|expr| scope.eval(expr).ok()).unwrap_or_default();
            self.requests.push(Request::Delegate(Subtask {
                name: step.name.clone(),
                task_type: step.task.clone(),
                agent: agent.id.clone(),
                after: step.after.clone(),
                authority: Authority {
                    agents: agent.delegates_to.clone(),
                    capabilities: agent.capabilities(),
                    resources,
                },
            }));
        }
    }

    fn result(mut self, subjects: Result<Vec<String>, Phrase>) -> TaskResult {
        let (agent, own) = (self.agent, &self.brief.subject);
        let mut findings = Vec::new();
        let each = || agent.rules.iter().filter(|rule| rule.each);
        match subjects {
            Ok(subjects) => {
                for subject in &subjects {
                    self.bind(true, subject);
                    findings.extend(each().filter_map(|rule| self.judge(rule, subject)));
                }
            }
            Err(doubt) => {
                let evidence = self.scope.take_touched();
                findings.extend(each().map(|rule| Finding {
                    rule: rule.id.clone(),
                    subject: own.clone(),
                    verdict: Verdict::Unknown,
                    says: vec![doubt.clone()],
                    evidence: evidence.clone(),
                }));
            }
        }
        self.scope.set("subject", &json!(own));
        findings
            .extend(agent.rules.iter().filter(|rule| !rule.each).filter_map(|rule| self.judge(rule, own)));
        let known = |(name, expr): (&String, &Expr)| {
            Some((name.clone(), self.scope.eval::<Value>(expr).ok().filter(|value| !value.is_null())?))
        };
        let data: Map<_, _> = agent.output.iter().filter_map(known).collect();
        let unsure = findings.iter().any(|finding| finding.verdict == Verdict::Unknown);
        TaskResult {
            status: if unsure { ResultStatus::Uncertain } else { ResultStatus::Success },
            findings,
            data,
        }
    }

    /// None if the rule does not apply.
    fn judge(&mut self, rule: &Rule, subject: &str) -> Option<Finding> {
        self.scope.take_touched();
        let mut faults = Vec::new();
        match self.holds(rule.applies.as_ref()) {
            Ok(false) => return None,
            Ok(true) => rule.require.iter().for_each(|requirement| self.require(requirement, &mut faults)),
            Err(doubt) => faults.push((Verdict::Unknown, doubt)),
        }
        faults.sort_by_key(|(verdict, _)| std::cmp::Reverse(*verdict));
        let verdict = faults.first().map_or(Verdict::Pass, |(verdict, _)| *verdict);
        let mut says = Vec::new();
        for (_, phrase) in faults {
            if !says.contains(&phrase) {
                says.push(phrase);
            }
        }
        if verdict == Verdict::Pass {
            says.push(self.phrase(rule.pass.as_ref(), "rule.passes"));
        }
        Some(Finding {
            rule: rule.id.clone(),
            subject: subject.to_owned(),
            verdict,
            says,
            evidence: self.scope.take_touched(),
        })
    }

    fn require(&mut self, requirement: &Requirement, faults: &mut Vec<(Verdict, Phrase)>) {
        let (Some(variable), Some(items)) = (&requirement.variable, &requirement.items) else {
            return faults.extend(self.fault(requirement));
        };
        match self.scope.items(items) {
            Ok(items) => {
                for item in items {
                    self.scope.set_item(variable, item);
                    faults.extend(self.fault(requirement));
                }
            }
            Err(doubt) => faults.push((Verdict::Unknown, doubt)),
        }
    }

    /// `!when || that`, in three-valued logic.
    fn fault(&self, requirement: &Requirement) -> Option<(Verdict, Phrase)> {
        let when = self.holds(requirement.when.as_ref());
        if when == Ok(false) {
            return None;
        }
        match (when, self.scope.eval(&requirement.that)) {
            (_, Ok(true)) => None,
            (Ok(_), Ok(false)) => {
                Some((Verdict::Fail, self.phrase(requirement.otherwise.as_ref(), "rule.fails")))
            }
            (Err(doubt), _) | (_, Err(doubt)) => Some((Verdict::Unknown, doubt)),
        }
    }

    fn holds(&self, condition: Option<&Expr>) -> Result<bool, Phrase> {
        condition.map_or(Ok(true), |expr| self.scope.eval(expr))
    }

    /// The verdict stands even if its sentence cannot be worked out.
    fn phrase(&self, expr: Option<&Expr>, plain: &str) -> Phrase {
        expr.and_then(|expr| self.scope.eval(expr).ok()).unwrap_or_else(|| Phrase::new(plain))
    }
}
