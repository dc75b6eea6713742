//! Copying real records into a scenario.

use aval_engine::execution::Call as Asked;
use aval_engine::{Account, Action, Answer, Cause, Execution, Phrase, Query};
use aval_protocol::{Choice, ErrorCode, Owner, Sandbox, SandboxSource};
use aval_register::Kind;
use aval_register::RELEASE_PLAN;
use futures::future::join_all;
use serde_json::{Map, Value, json};

use super::reads::Reads;
use super::{Caller, Site};
use crate::problem::{Outcome, Problem};
use crate::simulator::CASES;
use crate::views::{records, text};

const MOST_EXTRA_PEOPLE: usize = 100;

impl Site {
    pub async fn sandbox(&self, caller: &Caller, from: SandboxSource) -> Outcome<Sandbox> {
        let reads = self.reads(caller).await?;
        let is_real = !matches!(from, SandboxSource::Sample);
        let mut whole = match &from {
            SandboxSource::Permit { people, .. } | SandboxSource::People { people } => people.clone(),
            _ => Vec::new(),
        };
        whole.truncate(MOST_EXTRA_PEOPLE);
        let (scenario, remarks) = match from {
            SandboxSource::People { .. } => {
                self.require(caller, Action::Read, "people").await?;
                let (site, faults) = reads.site_of(reads.answers(reads.of_people(&whole)).await);
                if !faults.is_empty() {
                    return Err(Problem::refused(Phrase::new("sandbox.unread")));
                }
                (json!({ "site": site }), Vec::new())
            }
            SandboxSource::Sample => (reads.sample()?, Vec::new()),
            SandboxSource::Execution { execution } => {
                self.require(caller, Action::Read, &execution).await?;
                let it = self.load(&execution.as_str().into()).await?.ok_or(ErrorCode::NotFound)?;
                let check =
                    it.concluded().map(|(check, _)| check).or(it.checks.last()).ok_or(ErrorCode::NotFound)?;
                let answers = it
                    .calls_of(check)
                    .filter_map(|call| Some((call.query.clone(), call.evidence.as_ref()?.answer.clone())));
                let doubted = it.calls_of(check).any(|call| call.distrust(&reads.bundle).is_some());
                let remarks = [
                    Some("sandbox.recorded"),
                    Some("sandbox.private"),
                    doubted.then_some("sandbox.trusted"),
                    (it.origin.bundle != reads.bundle.hash).then_some("sandbox.otherBundle"),
                ];
                (
                    reads.scenario(&it, check.started_at, answers.collect()),
                    remarks.into_iter().flatten().collect(),
                )
            }
            SandboxSource::Permit { permit, .. } => {
                self.require(caller, Action::Read, &permit).await?;
                (reads.present(&permit, &whole).await?, vec!["sandbox.present", "sandbox.private"])
            }
        };
        let checked = scenario["steps"].as_array().and_then(|steps| steps.last()?["permit"].as_str());
        let crew = records(&scenario["site"]["permits"][checked.unwrap_or_default()]["crew"]);
        whole.extend(crew.iter().filter_map(|member| text(&member["employeeId"])));
        let speech = reads.speech();
        let reachable = reads.bundle.capabilities.iter().filter(|(id, capability)| {
            !capability.path.is_empty() || Kind::read_by(&reads.bundle.description, id.as_str()).is_some()
        });
        let capabilities = reachable
            .map(|(id, _)| Choice { value: id.to_string(), label: speech.word(id.as_str()) })
            .collect();
        Ok(Sandbox {
            scenario,
            remarks: remarks.into_iter().map(|code| speech.word(code)).collect(),
            whole: is_real.then_some(whole),
            capabilities,
        })
    }
}

impl Reads<'_> {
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

    /// A scenario of the records that a check would read now. It has every field, since a rule that is being
    /// written may need more.
    async fn present(&self, permit: &str, people: &[String]) -> Outcome<Value> {
        self.record("workPermit.get", permit).await?;
        let it = self.preview(&self.previews(), RELEASE_PLAN, permit, &[]).await?;
        let asked =
            it.calls.iter().map(|Asked { query, .. }| (query.capability.to_string(), query.args.clone()));
        Ok(self.scenario(&it, self.now, self.answers(asked.chain(self.of_people(people)).collect()).await))
    }

    /// The reads of all that is kept on these people.
    fn of_people(&self, people: &[String]) -> Vec<(String, Value)> {
        let searches = self.bundle.description.plain_of(Owner::Person).map(|kind| kind.capability("search"));
        let of_person: Vec<_> = ["employee.get".to_owned()].into_iter().chain(searches).collect();
        people
            .iter()
            .flat_map(|id| of_person.iter().map(move |read| (read.clone(), json!({ "id": id }))))
            .collect()
    }

    async fn answers(&self, reads: Vec<(String, Value)>) -> Vec<(Query, Answer)> {
        let mut queries: Vec<Query> = Vec::new();
        for (capability, args) in
            reads.into_iter().filter(|(it, _)| Kind::read_by(&self.bundle.description, it).is_some())
        {
            queries.extend(Some(self.query(&capability, args)).filter(|query| !queries.contains(query)));
        }
        let answers = queries.into_iter().map(async |query| (query.clone(), self.ask(query).await.answer));
        join_all(answers.collect::<Vec<_>>()).await
    }

    /// The records, and a step for each read that failed.
    fn site_of(&self, answers: Vec<(Query, Answer)>) -> (Value, Vec<Value>) {
        let user = |it: &Account| {
            (it.user.to_string(), json!({ "name": it.name, "roles": it.roles, "employeeId": it.employee_id }))
        };
        let users: Map<_, _> =
            self.tenant.accounts.values().filter(|account| account.enabled).map(user).collect();
        let mut site = json!({ "tenant": self.tenant.profile.id, "timeZone": self.tenant.profile.time_zone, "users": users });
        let mut steps = Vec::new();
        for (query, answer) in answers {
            let Some(kind) = Kind::read_by(&self.bundle.description, query.capability.as_str()) else {
                continue;
            };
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
        (site, steps)
    }

    fn scenario(&self, it: &Execution, now: aval_engine::Instant, answers: Vec<(Query, Answer)>) -> Value {
        let (site, mut steps) = self.site_of(answers);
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

/// Replaces each null with a value that no schema accepts. An unreadable value was not kept, and in the
/// scenario it must be unreadable again, not missing.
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

/// Merges two reads of one record, since each agent read only its own fields.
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
