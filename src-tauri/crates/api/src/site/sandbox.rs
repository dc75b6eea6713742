//! Copying real records into a scenario, and rehearsing a release on the live sources.

use std::sync::Arc;

use aval_engine::execution::Call as Asked;
use aval_engine::tenant::{Event, Profile};
use aval_engine::{Account, Action, Answer, Bundle, Cause, Execution, Phrase, PublicKey, Query, Tenant};
use aval_register::{Kind, Rehearsed};
use aval_runtime::keys::SigningKey;
use aval_runtime::{Parts, Store};
use futures::future::join_all;
use serde_json::{Map, Value, json};
use tokio_util::sync::CancellationToken;

use super::executions::RELEASE_PLAN;
use super::look::Look;
use super::{Caller, Founding, Site};
use crate::problem::{Outcome, Problem};
use crate::protocol::{
    BundleChoice, Choice, ErrorCode, ExecutionState, ExecutionView, Meaning, Sandbox, SandboxSource,
};
use crate::simulate::{CASES, SEED, credentials, stand_in};
use crate::views::records;

const MOST_EXTRA_PEOPLE: usize = 100;
/// Enough for a review, the most approvals that a policy can ask for, and a round that is voided.
const MOST_SIGNATURES: usize = 20;
const ABOUT_A_PERSON: [&str; 3] = ["employee.get", "exam.search", "training.search"];

impl Site {
    pub(super) async fn sandbox(&self, caller: &Caller, from: SandboxSource) -> Outcome<Sandbox> {
        self.require(caller, Action::Simulate, "sandbox").await?;
        let look = self.look(caller).await?;
        let (scenario, remarks) = match from {
            SandboxSource::Sample => (look.sample()?, Vec::new()),
            SandboxSource::Execution { execution } => {
                self.require(caller, Action::Read, &execution).await?;
                let it = self.load(&execution.as_str().into()).await?.ok_or(ErrorCode::NotFound)?;
                let check =
                    it.concluded().map(|(check, _)| check).or(it.checks.last()).ok_or(ErrorCode::NotFound)?;
                let answers = it
                    .calls_of(check)
                    .filter_map(|call| Some((call.query.clone(), call.evidence.as_ref()?.answer.clone())));
                let doubted = it.calls_of(check).any(|call| call.distrust(&look.bundle).is_some());
                let remarks = [
                    Some("sandbox.recorded"),
                    Some("sandbox.private"),
                    doubted.then_some("sandbox.trusted"),
                    (it.origin.bundle != look.bundle.hash).then_some("sandbox.otherBundle"),
                ];
                (
                    look.scenario(&it, check.started_at, answers.collect()),
                    remarks.into_iter().flatten().collect(),
                )
            }
            SandboxSource::Permit { permit, people } => {
                self.require(caller, Action::Read, &permit).await?;
                (look.present(&permit, &people).await?, vec!["sandbox.present", "sandbox.private"])
            }
        };
        let speech = look.speech();
        let reachable = look.bundle.capabilities.iter().filter(|(_, capability)| !capability.path.is_empty());
        let capabilities = reachable
            .map(|(id, _)| Choice { value: id.to_string(), label: speech.word(id.as_str()) })
            .collect();
        Ok(Sandbox {
            scenario,
            remarks: remarks.into_iter().map(|code| speech.word(code)).collect(),
            capabilities,
        })
    }

    /// A whole release, signed by stand-ins for whoever could sign it, in a store that is thrown away.
    pub(super) async fn rehearse(
        &self,
        caller: &Caller,
        permit: String,
        choice: BundleChoice,
    ) -> Outcome<ExecutionView> {
        self.require(caller, Action::Simulate, &permit).await?;
        let look = self.look_at(caller, &permit).await?;
        let bundle = self.chosen(choice).await?;
        // Otherwise a draft could have the site's credentials fetch any path, or keep any field.
        if !bundle.reads_no_further_than(&look.bundle) {
            return Err(look.refused(Phrase::new("rehearsal.otherCapabilities")));
        }
        look.record("workPermit.get", &permit).await?;
        look.note(&permit, Phrase::new("why.rehearsed").with("bundle", &bundle.hash.to_string()[..12]))
            .await?;

        let stage = self.stage(&look.tenant, &bundle).await?;
        let played = stage.play(caller, permit, &bundle, look.speech().word("rehearsal.reason")).await;
        stage.driver.stop().await;
        Ok(ExecutionView { actions: Default::default(), ..played? })
    }

    async fn play(
        &self,
        caller: &Caller,
        permit: String,
        bundle: &Bundle,
        reason: String,
    ) -> Outcome<ExecutionView> {
        let officer = self
            .driver
            .tenant()
            .accounts
            .values()
            .filter(|it| bundle.allows(it, Action::Check))
            .max_by_key(|it| it.user == caller.account.user)
            .cloned();
        let acting = |account: Account, step: usize| Caller {
            account,
            language: caller.language,
            request: step.to_string(),
        };
        let officer = officer.ok_or(ErrorCode::NotPermitted)?;
        let mut view = self.check(&acting(officer.clone(), 0), permit, true).await?;
        for step in 1..=MOST_SIGNATURES {
            let (meaning, reason) = match view.state {
                ExecutionState::WaitingReview => (Meaning::Resolve, Some(reason.clone())),
                ExecutionState::WaitingApproval => (Meaning::Approve, None),
                _ => break,
            };
            let Some(signer) = view.signers.first().map(|person| credentials(&person.user)) else { break };
            view = self
                .sign(&acting(officer.clone(), step), view.execution_id.into(), signer, meaning, reason, None)
                .await?;
        }
        Ok(view)
    }

    /// The site as it is, but with keys that anyone can derive, and with no model, whose cost nothing would record.
    async fn stage(&self, live: &Tenant, bundle: &Arc<Bundle>) -> Outcome<Self> {
        let key = SigningKey::from_bytes(&SEED);
        let accounts = live.accounts.values().map(stand_in).collect::<Outcome<_>>()?;
        let mut founding = Founding::new(
            Profile { key: PublicKey::of(&key), ..live.profile.clone() },
            Arc::clone(bundle),
            accounts,
        )?;
        // Only the bundle in force may choose what a remote agent is told under the site's credential.
        let is_agent =
            |id| bundle.capabilities.get(id).is_some_and(|it| it.kind == aval_engine::bundle::Kind::Agent);
        let connections = live
            .connections
            .iter()
            .filter(|each| {
                each.model.is_none()
                    && (bundle.hash == live.bundle || !each.capabilities.iter().any(is_agent))
            })
            .cloned()
            .collect();
        founding.events.push(Event::ConnectionsChanged { connections, by: Default::default() });
        let disabled = live.disabled_agents.clone().into_iter();
        founding.events.extend(disabled.map(|(agent, why)| Event::AgentDisabled {
            agent,
            reason: Some(why),
            by: Default::default(),
        }));
        let store = Store::in_memory(key.clone())?;
        founding.write(&store, self.parts.clock.now()).await?;
        let gateway = Arc::new(self.parts.gateway.under(Arc::new(Rehearsed::default())));
        Self::open(
            Parts { store, gateway, ..self.parts.clone() },
            &key,
            Some(Arc::clone(bundle)),
            None,
            CancellationToken::new(),
        )
        .await
    }
}

impl Look<'_> {
    fn sample(&self) -> Outcome<Value> {
        let read = |file: &str| serde_json::from_str::<Value>(self.bundle.files.get(file)?).ok();
        let case = self
            .bundle
            .files
            .keys()
            .filter(|file| file.starts_with(CASES))
            .filter_map(|file| read(file))
            .find(|it| it["site"].is_string());
        let with_site = case.and_then(|case| {
            Some((case["now"].clone(), read(&format!("{CASES}{}", case["site"].as_str()?))?))
        });
        let (now, site) = with_site.ok_or_else(|| Problem::invalid(Phrase::new("sandbox.noSample")))?;
        let officer = site["users"]
            .as_object()
            .into_iter()
            .flatten()
            .find(|(_, it)| records(&it["roles"]).contains(&json!("officer")));
        let permit = site["permits"].as_object().and_then(|permits| permits.keys().next());
        let steps = json!([{ "do": "check", "permit": permit, "by": officer.map(|(user, _)| user) }]);
        Ok(json!({ "about": "", "site": site, "now": now, "steps": steps }))
    }

    /// Whatever a check would read, with every field, since a rule that is being written may need more.
    async fn present(&self, permit: &str, people: &[String]) -> Outcome<Value> {
        self.record("workPermit.get", permit).await?;
        let it = self.glance(&self.glances(), RELEASE_PLAN, permit, &[]).await?;
        let asked =
            it.calls.iter().map(|Asked { query, .. }| (query.capability.as_str(), query.args.clone()));
        let more = people
            .iter()
            .take(MOST_EXTRA_PEOPLE)
            .flat_map(|id| ABOUT_A_PERSON.map(|capability| (capability, json!({ "id": id }))));
        let mut queries: Vec<Query> = Vec::new();
        for (capability, args) in
            asked.chain(more).filter(|(capability, _)| Kind::read_by(capability).is_some())
        {
            queries.extend(Some(self.query(capability, args)).filter(|query| !queries.contains(query)));
        }
        let answers = queries.into_iter().map(async |query| (query.clone(), self.ask(query).await.answer));
        Ok(self.scenario(&it, self.now, join_all(answers.collect::<Vec<_>>()).await))
    }

    fn scenario(&self, it: &Execution, now: aval_engine::Instant, answers: Vec<(Query, Answer)>) -> Value {
        let user = |it: &Account| {
            (it.user.to_string(), json!({ "name": it.name, "roles": it.roles, "employeeId": it.employee_id }))
        };
        let users: Map<_, _> =
            self.tenant.accounts.values().filter(|account| account.enabled).map(user).collect();
        let mut site = json!({ "tenant": self.tenant.profile.id, "timeZone": self.tenant.profile.time_zone, "users": users });
        let mut steps = Vec::new();
        for (query, answer) in answers {
            let Some(kind) = Kind::read_by(query.capability.as_str()) else { continue };
            let owner = self
                .bundle
                .capabilities
                .get(&query.capability)
                .and_then(|capability| capability.about.as_deref());
            for (index, record) in answer.data().into_iter().flat_map(records).enumerate() {
                let mut record = spoilt(record);
                owner.into_iter().for_each(|owner| record[owner] = query.args["id"].clone());
                let id = record.as_object_mut().and_then(|fields| fields.shift_remove("id"));
                let id = id.as_ref().and_then(Value::as_str).map_or_else(
                    || format!("{}-{index}", query.args["id"].as_str().unwrap_or_default()),
                    str::to_owned,
                );
                join(&mut site[kind.name()][id], record);
            }
            let fault = answer
                .failure()
                .map(|failure| if failure.cause == Cause::Timeout { "timeout" } else { "error" });
            let fault =
                fault.map(|kind| json!({ "do": "fault", "capability": query.capability, "kind": kind }));
            steps.extend(fault.filter(|fault| !steps.contains(fault)));
        }
        let checks = |account: &&Account| self.bundle.allows(account, Action::Check);
        let by = self
            .tenant
            .accounts
            .get(&it.origin.by)
            .filter(checks)
            .or(self.tenant.accounts.values().find(checks))
            .map(|it| &it.user);
        steps.push(match &it.origin.asked {
            Some(asked) if it.origin.plan != RELEASE_PLAN => {
                json!({ "do": "ask", "text": asked.text, "by": by })
            }
            _ => json!({ "do": "check", "permit": it.origin.subject, "by": by }),
        });
        let now = now.with_timezone(&self.tenant.profile.time_zone).to_rfc3339();
        json!({ "about": "", "site": site, "now": now, "steps": steps })
    }
}

/// What was unreadable was not kept, and must not come back as missing.
fn spoilt(value: &Value) -> Value {
    match value {
        Value::Null => json!({ "unreadable": true }),
        Value::Array(items) => items.iter().map(spoilt).collect(),
        Value::Object(fields) => {
            Value::Object(fields.iter().map(|(name, field)| (name.clone(), spoilt(field))).collect())
        }
        other => other.clone(),
    }
}

/// Each agent read its own fields of a record, and of the records inside it.
fn join(known: &mut Value, more: Value) {
    match (known, more) {
        (Value::Object(known), Value::Object(more)) => {
            more.into_iter().for_each(|(name, field)| join(known.entry(name).or_insert(Value::Null), field))
        }
        (Value::Array(known), Value::Array(more)) if known.len() == more.len() => {
            known.iter_mut().zip(more).for_each(|(known, more)| join(known, more))
        }
        (known, more) => *known = more,
    }
}
