//! Turns what people ask for into the engine's inputs.

use aval_engine::execution::{Input, Start};
use aval_engine::tenant::{self, Move, Refusal};
use aval_engine::{
    Action, Connection, Execution, ExecutionId, Instant, Phrase, PublicKey, Statement, UserId,
};

use super::core::{Core, Running};
use super::time::Time;
use super::{Act, Command, DriverError, Refused, Reply};

const LONGEST_TARGET_CHARS: usize = 200;

impl Core {
    pub(super) async fn obey(&mut self, command: Command) {
        match command {
            Command::Start { id, start, wait, reply } => {
                let (by, target) = (
                    start.by.clone(),
                    start
                        .input
                        .as_object()
                        .and_then(|input| input.values().next()?.as_str())
                        .unwrap_or(&start.plan)
                        .to_owned(),
                );
                let outcome = self.start(&id, start).await;
                let outcome = self.noting(outcome, &by, Action::Check, &target);
                self.reply_with(&id, outcome, wait, reply);
            }
            Command::Act { id, by, act, request, reply } => {
                let action = match &act {
                    Act::Sign { meaning, .. } => (*meaning).into(),
                    Act::Cancel | Act::Revoke { .. } => Action::Cancel,
                    Act::TakeOver { .. } => Action::TakeOver,
                    Act::ReadBack => Action::ReadBack,
                };
                let outcome = self.act(&id, &by, act, request).await;
                let outcome = self.noting(outcome, &by, action, id.as_str());
                self.reply_with(&id, outcome, true, reply);
            }
            Command::Tenant { input, reply } => {
                let who = match &input {
                    tenant::Input::MoveBundle { bundle, by, .. } => {
                        Some((by.clone(), Action::MoveBundle, bundle.to_string()))
                    }
                    tenant::Input::Confirm { user, by } => {
                        Some((by.clone(), Action::Approve, user.to_string()))
                    }
                    other => other
                        .administers()
                        .map(|(by, target)| (by.clone(), Action::Administer, target.to_owned())),
                };
                let mut outcome = self.administer(input).await;
                if let Some((by, action, target)) = who {
                    outcome = self.noting(outcome, &by, action, &target);
                }
                self.reply_after_commit(reply, outcome);
            }
            Command::Refused { refused, reply } => {
                self.note(refused);
                self.reply_after_commit(reply, Ok(()));
            }
            Command::ReadBackAll { request, reply } => {
                let stuck: Vec<_> = self
                    .holders
                    .iter()
                    .filter(|(_, holder)| holder.stuck)
                    .map(|(id, _)| id.clone())
                    .collect();
                stuck
                    .iter()
                    .for_each(|id| self.inform(id, Input::ReadBack { by: None, request: request.clone() }));
                self.reply_after_commit(reply, Ok(stuck));
            }
            Command::Stop { subject, reply } => {
                self.supersede(&subject, "SUBJECT_STOPPED");
                self.reply_after_commit(reply, Ok(()));
            }
            Command::Settle { reply } => self.settlers.push(reply),
            Command::CatchUp { reply } => self.reply_after_commit(reply, Ok(())),
            Command::Show { id, reply } => {
                let outcome = self.load(&id).await.map(drop).map_err(Into::into);
                self.reply_with(&id, outcome, false, reply);
            }
            Command::Run { id, reply } => self.claim(id, reply).await,
        }
    }

    pub(super) async fn start(&mut self, id: &ExecutionId, start: Start) -> Result<(), DriverError> {
        if self.load(id).await? {
            return Ok(());
        }
        let bundle = self.bundles.get(self.tenant.bundle).await?;
        let (execution, events) =
            Execution::start(id.clone(), start, self.world(&bundle)).map_err(DriverError::Refused)?;
        if bundle.plans[&execution.origin.plan].mutation.is_some() {
            self.supersede(&execution.origin.subject, "SUPERSEDED");
        }
        self.adopt(execution, bundle, (0, 0), events);
        Ok(())
    }

    fn supersede(&mut self, subject: &str, reason: &'static str) {
        self.mutating(|own| own == subject)
            .iter()
            .for_each(|id| self.inform(id, Input::Superseded { reason }));
    }

    /// The live executions of a plan with a mutation, whose subject is `wanted`.
    fn mutating(&self, wanted: impl Fn(&str) -> bool) -> Vec<ExecutionId> {
        let mutates = |running: &Running| {
            running
                .bundle
                .plans
                .get(&running.execution.origin.plan)
                .is_some_and(|plan| plan.mutation.is_some())
        };
        let found = self
            .running
            .iter()
            .filter(|(_, running)| wanted(&running.execution.origin.subject) && mutates(running));
        found.map(|(id, _)| id.clone()).collect()
    }

    async fn act(
        &mut self,
        id: &ExecutionId,
        by: &UserId,
        act: Act,
        request: String,
    ) -> Result<(), DriverError> {
        self.load(id).await?;
        let input = match act {
            Act::ReadBack => Input::ReadBack { by: Some(by.clone()), request },
            Act::Revoke { task } => Input::Revoke { task, by: by.clone(), request },
            Act::TakeOver { task, verdict, reason } => {
                Input::TakeOver { task, by: by.clone(), verdict, reason, request }
            }
            Act::Cancel => Input::Cancel { by: by.clone(), request },
            Act::Sign { key, meaning, reason, shown } => {
                let round = self.running.get(id).and_then(|running| running.execution.round.as_ref());
                let statement = Statement {
                    version: Statement::VERSION,
                    meaning,
                    binding: round.map(|round| round.binding).unwrap_or_default(),
                    user: by.clone(),
                    key_id: PublicKey::of(&key).id(),
                    at: self.now,
                    reason,
                };
                Input::Sign { signed: statement.sign(&key), shown, request }
            }
        };
        self.decide(id, input).map_err(DriverError::Refused)
    }

    async fn administer(&mut self, input: tenant::Input) -> Result<(), DriverError> {
        let bundle = self.bundles.get(self.tenant.bundle).await?;
        for event in self.tenant.decide(&bundle, input, self.now).map_err(DriverError::Refused)? {
            self.enact(event).await?;
        }
        Ok(())
    }

    async fn enact(&mut self, event: tenant::Event) -> Result<(), DriverError> {
        match event {
            // A release must be read, sent and read back in one system.
            tenant::Event::ConnectionsChanged { .. } if self.holders.values().any(|holder| !holder.stuck) => {
                return Err(DriverError::Refused(Refusal::Invalid(Phrase::new("connection.releasing"))));
            }
            // Evidence names its source, so until a release is settled that name must mean the same system.
            tenant::Event::ConnectionsChanged { ref connections, .. }
                if connections.iter().any(|new| self.renames_system(new)) =>
            {
                return Err(DriverError::Refused(Refusal::Invalid(Phrase::new("connection.unverified"))));
            }
            // Votes were given on what the sources said, and must not carry over to others.
            tenant::Event::ConnectionsChanged { ref connections, .. }
                if self.tenant.changes_sources(connections) =>
            {
                self.mutating(|_| true)
                    .iter()
                    .for_each(|id| self.inform(id, Input::Expire { reason: "SOURCES_CHANGED" }));
            }
            tenant::Event::ClockAccepted { .. } => {
                self.time = Time::resuming(self.parts.clock, Instant::MIN_UTC);
                self.read_clock();
                self.inform_all(&Input::Expire { reason: "CLOCK_RESET" });
            }
            tenant::Event::StoreAccepted { .. } => {
                self.heed_disproof();
                // The query tables have just been rebuilt, so they now list any live execution that was
                // hidden, and no damaged one.
                let live = self.parts.store.reader().read(|db| db.live_executions()).await?;
                self.keep_only(&live);
                let hidden: Vec<_> =
                    live.into_iter().filter(|row| !self.running.contains_key(&row.id)).collect();
                self.load_all(&hidden).await?;
                self.inform_all(&Input::Expire { reason: "STORE_IN_DOUBT" });
                self.take_up(&hidden);
            }
            tenant::Event::BundleMoved {
                bundle,
                step: ref step @ (Move::Activate | Move::RollBack { .. }),
                ..
            } => {
                if self.bundles.get(bundle).await?.is_outdated() {
                    return Err(DriverError::Refused(Refusal::Invalid(Phrase::new("bundle.outdated"))));
                }
                // Nothing is released on rules that are no longer in force.
                let reason =
                    if matches!(step, Move::Activate) { "BUNDLE_REPLACED" } else { "BUNDLE_WITHDRAWN" };
                self.mutating(|_| true).iter().for_each(|id| self.inform(id, Input::Expire { reason }));
            }
            tenant::Event::AccountReset { ref account, .. } => {
                self.inform_all(&Input::KeyReset { user: account.user.clone() })
            }
            _ => {}
        }
        self.change_tenant(event);
        Ok(())
    }

    fn inform_all(&mut self, input: &Input) {
        let ids: Vec<_> = self.running.keys().cloned().collect();
        ids.iter().for_each(|id| self.inform(id, input.clone()));
    }

    /// Whether `new` would give another address to the name of a system that an unverified mutation went to.
    fn renames_system(&self, new: &Connection) -> bool {
        let calls = self
            .holders
            .keys()
            .filter_map(|id| self.running.get(id))
            .filter_map(|running| running.execution.grounds().next());
        let mut sources = calls.filter_map(|call| call.evidence.as_ref()?.source.as_ref());
        sources.any(|source| source.name == new.name)
            && !self.tenant.connections.iter().any(|old| old.name == new.name && old.url == new.url)
    }

    /// Journals the outcome if it is a refusal. Invalid input does not count as one.
    fn noting(
        &mut self,
        outcome: Result<(), DriverError>,
        by: &UserId,
        action: Action,
        target: &str,
    ) -> Result<(), DriverError> {
        if let Err(DriverError::Refused(refusal)) = &outcome
            && !matches!(refusal, Refusal::Invalid(_))
        {
            self.note(Refused {
                user: Some(by.clone()),
                action: Some(action),
                target: Some(target.to_owned()),
                refusal: refusal.clone(),
            });
        }
        outcome
    }

    fn note(&mut self, mut refused: Refused) {
        refused.target = refused.target.map(|target| target.chars().take(LONGEST_TARGET_CHARS).collect());
        self.refusals.push(refused);
    }

    fn reply_with(
        &mut self,
        id: &ExecutionId,
        outcome: Result<(), DriverError>,
        wait: bool,
        reply: Reply<Execution>,
    ) {
        match (outcome, self.running.get_mut(id)) {
            (Ok(()), Some(running)) => {
                running.waiters.push((wait, reply));
                self.touched.insert(id.clone());
            }
            (outcome, _) => self.reply_after_commit(reply, Err(outcome.err().unwrap_or(DriverError::Closed))),
        }
    }

    fn reply_after_commit<T: Send + Sync + 'static>(
        &mut self,
        reply: Reply<T>,
        outcome: Result<T, DriverError>,
    ) {
        self.replies.push(Box::new(move |committed| _ = reply.send(committed.and(outcome))));
    }
}
