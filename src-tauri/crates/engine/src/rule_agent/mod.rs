//! Runs an agent that is written as data. It reads and asks; then delegates; then acts; then judges.

mod judge;
mod outside;

use serde_json::{Map, Value, json};

use crate::bundle::Moment;
use crate::bundle::{Agent, Plan, PlanStep, Read, Role};
use crate::expr::{Expr, Item, Scope};
use crate::{Brief, Bundle, CapabilityId, Cause, Failure, Message, Phrase, Reading, Request, Step, Subtask};

pub fn step(bundle: &Bundle, brief: &Brief) -> Step {
    let (Some(agent), Some(plan)) = (bundle.agents.get(&brief.agent), bundle.plans.get(&brief.plan)) else {
        return Step::Fail("UNKNOWN_AGENT".to_owned());
    };
    let mut run = Run::new(bundle, agent, brief, plan.moment);
    if brief.offered && run.holds(agent.accepts.as_ref()) != Ok(true) {
        return Step::Refuse("its contract does not accept this task".to_owned());
    }
    if agent.sees_results {
        run.scope.set("results", &json!(brief.results));
    }
    run.bind(false, &brief.subject);
    run.bind_joined();
    run.ask();
    if let Some(question) = &brief.question {
        return run.respond(question).map_or(Step::Fail("CANNOT_ANSWER".to_owned()), |response| {
            Step::Ask(vec![Request::Send(Box::new(response))])
        });
    }
    let subjects: Result<Vec<String>, Phrase> =
        agent.subjects.as_ref().map_or(Ok(Vec::new()), |expr| run.scope.eval(expr));
    subjects.iter().flatten().for_each(|subject| run.bind(true, subject));
    run.scope.set("subject", &json!(brief.subject));
    if run.requests.is_empty() {
        let hand_off = agent.hand_off.as_ref().filter(|hand_off| run.scope.eval(&hand_off.when) == Ok(true));
        if let Some((hand_off, to)) = hand_off.zip(agent.hands_off_to.first()) {
            return Step::HandOff { to: to.clone(), reason: hand_off.reason.clone() };
        }
        let planned = if agent.id == plan.supervisor && agent.is(Role::Supervisor) {
            subtasks(bundle, brief, &plan.steps, &mut plan_scope(bundle, brief, plan))
        } else {
            Ok(Vec::new())
        };
        let (Ok(planned), Ok(own)) = (planned, subtasks(bundle, brief, &agent.steps, &mut run.scope)) else {
            return Step::Fail("CANNOT_PLAN".to_owned());
        };
        run.requests = [planned, own].concat();
    }
    if run.requests.is_empty() {
        run.act();
    }
    match (&agent.model, &agent.remote) {
        _ if !run.requests.is_empty() => {}
        (Some(model), _) => run.consult(model),
        (_, Some(remote)) => return run.refer(remote, plan, subjects),
        _ => {}
    }
    if run.requests.is_empty() { Step::Done(run.result(subjects)) } else { Step::Ask(run.requests) }
}

/// The findings that are surely due from the brief's agent, each as its rule and its subject.
pub(crate) fn findings_due(bundle: &Bundle, brief: &Brief, moment: Option<Moment>) -> Vec<(String, String)> {
    let Some(agent) = bundle.agents.get(&brief.agent) else { return Vec::new() };
    let mut run = Run::on_what_was_read(bundle, agent, brief, moment);
    let mut due = Vec::new();
    for rule in agent.rules.iter().filter(|rule| rule.at.include(moment)) {
        run.scope.set("subject", &json!(brief.subject));
        let listed = if rule.each { &agent.subjects } else { &rule.subjects };
        let subjects = listed.as_ref().map_or(Ok(vec![brief.subject.clone()]), |expr| run.scope.eval(expr));
        for subject in subjects.unwrap_or_default() {
            run.bind(true, &subject);
            due.extend((run.holds(rule.applies.as_ref()) == Ok(true)).then(|| (rule.id.clone(), subject)));
        }
    }
    due
}

struct Run<'a> {
    bundle: &'a Bundle,
    agent: &'a Agent,
    brief: &'a Brief,
    moment: Option<Moment>,
    scope: Scope<'a>,
    requests: Vec<Request>,
}

impl<'a> Run<'a> {
    fn new(bundle: &'a Bundle, agent: &'a Agent, brief: &'a Brief, moment: Option<Moment>) -> Self {
        let Brief { subject, input, now, zone, readings, .. } = brief;
        let mut scope =
            Scope::new(&agent.library, &bundle.settings_item, subject, input, *now, *zone).at(moment);
        // An outdated bundle's past checks must run out of fuel exactly where they did.
        if !bundle.is_outdated() {
            scope
                .allow_for(readings.iter().filter_map(|it| it.answer.data()?.as_array()).map(Vec::len).sum());
        }
        Self { bundle, agent, brief, moment, scope, requests: Vec::new() }
    }

    /// For an agent whose rules are worked out on another's brief. It asks for nothing.
    fn on_what_was_read(
        bundle: &'a Bundle,
        agent: &'a Agent,
        brief: &'a Brief,
        moment: Option<Moment>,
    ) -> Self {
        let mut run = Self::new(bundle, agent, brief, moment);
        run.bind(false, &brief.subject);
        run.bind_joined();
        run
    }

    /// Sets the variables for one subject, and asks for whatever has not been read.
    fn bind(&mut self, each: bool, subject: &str) {
        self.scope.set("subject", &json!(subject));
        for read in self.agent.reads.iter().filter(|read| read.each == each && read.over.is_none()) {
            let Some(capability) = self.bundle.capabilities.get(&read.capability) else { continue };
            if let Some(shared) = self.brief.context.get(&read.name) {
                self.scope.set_item(&read.name, Item::new(shared, capability.origin()));
                continue;
            }
            match self.reading(read, subject, capability.about.is_some()) {
                Ok(reading) => self.scope.set_reading(&read.name, reading, capability.origin()),
                Err(doubt) => self.scope.set_doubt(&read.name, doubt),
            }
        }
    }

    /// Sets the variables of the reads that have `over`. Which ids they take depends on the other reads, so they
    /// are asked for only once those have been answered.
    fn bind_joined(&mut self) {
        let joined = || self.agent.reads.iter().filter_map(|read| Some((read, read.over.as_ref()?)));
        let (joined, unread) = (joined().collect::<Vec<_>>(), Failure::from(Cause::NotRead));
        joined
            .iter()
            .for_each(|(read, _)| self.scope.set_doubt(&read.name, unread.doubt(&read.capability, None)));
        if !self.requests.is_empty() {
            return;
        }
        for (read, over) in joined {
            let Some(capability) = self.bundle.capabilities.get(&read.capability) else { continue };
            self.scope.take_touched();
            let readings = self.scope.eval::<Vec<String>>(over).and_then(|ids| {
                let reading = |id: &String| {
                    self.scope.set("item", &json!(id));
                    self.reading(read, id, true)
                };
                // Gathered first, so that all are asked for at once.
                ids.iter().map(reading).collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()
            });
            let chose = self.scope.take_touched();
            match readings {
                Ok(readings) => self.scope.set_joined(&read.name, &readings, chose, capability.origin()),
                Err(doubt) => self.scope.set_doubt(&read.name, doubt),
            }
        }
    }

    fn reading(&mut self, read: &Read, subject: &str, takes_id: bool) -> Result<&'a Reading, Phrase> {
        let args: Value = match &read.args {
            Some(expr) => self.scope.eval(expr)?,
            None if takes_id => json!({ "id": subject }),
            None => json!({}),
        };
        let found = self.answered(&read.capability, &args);
        if found.is_none() && !read.given {
            self.requests.push(Request::Call { capability: read.capability.clone(), args });
        }
        found.ok_or_else(|| Failure::from(Cause::NotRead).doubt(&read.capability, None))
    }

    fn answered(&self, capability: &CapabilityId, args: &Value) -> Option<&'a Reading> {
        self.brief.readings.iter().find(|reading| reading.capability == *capability && reading.args == *args)
    }

    /// Sets a variable for each question's response, and sends those that have not been sent.
    fn ask(&mut self) {
        for ask in &self.agent.asks {
            match self.brief.replies.get(&ask.name) {
                Some(Ok(response)) => self.scope.set(&ask.name, response),
                Some(Err(doubt)) => self.scope.set_doubt(&ask.name, doubt.clone()),
                None => {
                    let earlier =
                        self.requests.iter().filter(|request| matches!(request, Request::Send(_))).count();
                    let question = self.scope.eval(&ask.body).ok().and_then(|body| {
                        self.brief.question_to(&ask.to, &ask.topic, &ask.name, body, earlier)
                    });
                    self.requests.extend(question.map(|question| Request::Send(Box::new(question))));
                    self.scope.set_doubt(&ask.name, Phrase::new("dead.UNANSWERED"));
                }
            }
        }
    }

    fn respond(&mut self, question: &Message) -> Option<Message> {
        let topic = self.agent.answers.get(&question.envelope.topic)?;
        self.scope.set("question", &question.body);
        if let Some(subject) = &topic.subject {
            self.bind(true, &self.scope.eval::<String>(subject).ok()?);
        }
        Some(self.brief.response(self.scope.eval(&topic.reply).ok()?))
    }

    /// An effect whose condition is in doubt does not happen.
    fn act(&mut self) {
        for effect in &self.agent.effects {
            if let (Ok(true), Ok(args)) = (self.holds(effect.when.as_ref()), self.scope.eval(&effect.args))
                && self.answered(&effect.capability, &args).is_none()
            {
                self.requests.push(Request::Call { capability: effect.capability.clone(), args });
            }
        }
    }

    fn holds(&self, condition: Option<&Expr>) -> Result<bool, Phrase> {
        condition.map_or(Ok(true), |expr| self.scope.eval(expr))
    }
}

/// The scope of a plan's steps: the plan's subject, with the fields that the supervisor may see.
fn plan_scope<'a>(bundle: &'a Bundle, brief: &Brief, plan: &'a Plan) -> Scope<'a> {
    let mut scope =
        Scope::new(&plan.library, &bundle.settings_item, &brief.subject, &brief.input, brief.now, brief.zone)
            .at(plan.moment);
    let subject = brief.readings.iter().find(|reading| reading.capability == plan.subject.capability);
    if let Some((reading, capability)) = subject.zip(bundle.capabilities.get(&plan.subject.capability)) {
        scope.set_reading(&plan.subject.name, reading, capability.origin());
    }
    scope
}

/// Requests for the steps' subtasks that have not yet been asked for.
fn subtasks(
    bundle: &Bundle,
    brief: &Brief,
    steps: &[PlanStep],
    scope: &mut Scope<'_>,
) -> Result<Vec<Request>, Phrase> {
    let (mut names, mut requests) = (Vec::<String>::new(), Vec::new());
    for step in steps {
        let (agent, _) = bundle.discover(&step.task).map_err(Phrase::new)?;
        let after: Vec<_> = names
            .iter()
            .filter(|name| step.after.iter().any(|earlier| PlanStep::named(name) == earlier))
            .cloned()
            .collect();
        for (name, item) in step.tasks(scope, &brief.connected)? {
            names.push(name.clone());
            if brief.delegated.contains(&name) {
                continue;
            }
            scope.set("item", &json!(item));
            let context: Result<Map<_, _>, Phrase> =
                step.context.iter().map(|(name, expr)| Ok((name.clone(), scope.eval(expr)?))).collect();
            let (input, context) =
                (step.input.as_ref().map_or(Ok(json!({})), |expr| scope.eval(expr))?, context?);
            let authority = bundle.authority_for(
                agent,
                step.resources.as_ref().and_then(|expr| scope.eval(expr).ok()).unwrap_or_default(),
            );
            requests.push(Request::Delegate(Box::new(Subtask {
                name,
                need: step.task.clone(),
                after: after.clone(),
                input,
                context,
                authority,
                expires_at: None,
            })));
        }
    }
    Ok(requests)
}
