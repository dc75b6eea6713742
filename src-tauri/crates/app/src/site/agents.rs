//! The registry of agents, with their health and measures.

use aval_engine::bundle::Agent;
use aval_engine::execution::Measures;
use aval_engine::tenant::Input;
use aval_engine::{Action, AgentId, Bundle, Duty, Speech, Tenant};
use aval_protocol::{AgentView, ContextField, Contract, Cost, Costs, DeadLetter, Health, Registry};
use serde_json::{Map, Value, json};

use super::{Caller, Site};
use crate::problem::Outcome;
use crate::views::{Scene, strings, text};
use crate::words::speech;

const EXECUTIONS_WITH_DEAD_LETTERS: usize = 20;

impl Site {
    pub async fn disable_agent(
        &self,
        caller: &Caller,
        agent: AgentId,
        reason: Option<String>,
    ) -> Outcome<Registry> {
        self.driver
            .administer(Input::DisableAgent { agent, reason, by: caller.account.user.clone() })
            .await?;
        self.require(caller, Action::SeeAgents, "agents").await?;
        self.registry(caller).await
    }

    pub async fn registry(&self, caller: &Caller) -> Outcome<Registry> {
        let (tenant, bundle) = (self.driver.tenant(), self.bundle().await?);
        let read = self.parts.store.reader().read(|db| {
            let live = db.live_executions()?.into_iter().map(|row| db.execution(&row.id));
            let live: Vec<_> = live.collect::<Result<_, _>>()?;
            Ok((db.measures()?, db.with_dead_letters(EXECUTIONS_WITH_DEAD_LETTERS)?, live))
        });
        let (mut measures, troubled, live) = read.await?;
        // The stored totals gain an execution only when it ends.
        for (it, _) in live.iter().flatten().filter(|(it, _)| it.ending().is_none()) {
            for (key, amount) in it.measures(&*self.driver.bundle(it.origin.bundle).await?) {
                let total = measures.entry(key).or_default();
                *total = total.saturating_add(amount);
            }
        }
        let mut dead_letters = Vec::new();
        for row in troubled {
            let Some(execution) = self.load(&row.id).await? else { continue };
            let pinned = self.driver.bundle(execution.origin.bundle).await?;
            for mut message in Scene::new(&execution, &tenant, &pinned, row.updated_at, caller.language)
                .letters()
                .filter(|message| message.problem.is_some())
            {
                // The body is left out: people who may see agents need not be allowed to read about people.
                message.body = Value::Null;
                dead_letters.push(DeadLetter {
                    execution_id: row.id.to_string(),
                    at: message.trail.last().map_or(row.updated_at, |step| step.at),
                    message,
                });
            }
        }
        let speech = speech(caller.language, tenant.profile.time_zone, Some(&bundle));
        let costs = |dimension: &str| {
            let spent =
                measures.iter().filter(|((own, _, measure), _)| own == dimension && measure == "costMicros");
            spent
                .map(|((_, name, _), micros)| Cost { name: speech.word(name), micros: *micros })
                .collect::<Vec<_>>()
        };
        Ok(Registry {
            bundle: bundle.manifest.name.clone(),
            bundle_version: bundle.manifest.version.clone(),
            bundle_hash: bundle.hash.to_string(),
            agents: bundle
                .agents
                .values()
                .map(|agent| self.agent(agent, &tenant, &bundle, &measures, &speech))
                .collect(),
            costs: Costs {
                tenant_micros: costs("workflow").iter().map(|cost| cost.micros).fold(0, u64::saturating_add),
                by_agent: costs("agent"),
                by_task: costs("task"),
                by_workflow: costs("workflow"),
                by_operation: costs("operation"),
            },
            dead_letters,
            may_disable: bundle.allows(&caller.account, Action::Administer),
        })
    }

    fn agent(
        &self,
        agent: &Agent,
        tenant: &Tenant,
        bundle: &Bundle,
        measures: &Measures,
        speech: &Speech<'_>,
    ) -> AgentView {
        let own = measures
            .iter()
            .filter(|((dimension, name, _), _)| dimension == "agent" && name == agent.id.as_str());
        let own: Map<_, _> = own.map(|((_, _, measure), total)| (measure.clone(), json!(total))).collect();
        let sources = agent
            .capabilities()
            .into_iter()
            .map(|id| self.parts.gateway.health(tenant.connection(&id, Duty::Primary), &id));
        let code = |value: Value| text(&value).unwrap_or_default();
        let context = agent
            .reads
            .iter()
            .filter_map(|read| Some((read, bundle.capabilities.get(&read.capability)?)))
            .flat_map(|(read, capability)| {
                read.fields.0.iter().map(|field| ContextField {
                    record: speech.word(read.capability.as_str()),
                    field: field.split('.').map(|part| speech.word(part)).collect::<Vec<_>>().join(": "),
                    sensitivity: code(json!(capability.sensitivity(field))),
                })
            });
        let description = format!("{}.description", agent.id);
        AgentView {
            agent_id: agent.id.to_string(),
            name: speech.word(agent.id.as_str()),
            version: agent.version.clone(),
            description: Some(speech.word(&description))
                .filter(|words| *words != description)
                .unwrap_or(agent.description.clone()),
            roles: agent.roles.iter().map(|role| code(json!(role))).collect(),
            status: code(json!(agent.status)),
            risk_level: agent.risk_level,
            health: if tenant.lets_work(agent) {
                sources.fold(self.driver.health(&agent.id), Ord::max)
            } else {
                Health::Disabled
            },
            disabled_because: tenant.disabled_agents.get(&agent.id).cloned(),
            contract: Contract {
                tasks: agent.tasks.clone(),
                domains: agent.domains.clone(),
                capabilities: strings(agent.capabilities()),
                context: context.collect(),
                knowledge_scopes: agent.knowledge_scopes.clone(),
                delegates_to: strings(&agent.delegates_to),
                hands_off_to: strings(&agent.hands_off_to),
                fallback: agent.fallback.as_ref().map(ToString::to_string),
                asks: strings(agent.asks.iter().map(|ask| &ask.topic)),
                answers: strings(agent.answers.keys()),
                timeout_seconds: agent.timeout_seconds,
                input_schema: agent.input.source.clone(),
                output_schema: agent.output.source.clone(),
            },
            measures: serde_json::from_value(own.into()).unwrap_or_default(),
        }
    }
}
