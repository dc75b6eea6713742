//! Requests in a person's own words.

use std::collections::BTreeSet;
use std::sync::Arc;

use aval_engine::execution::{self, Start};
use aval_engine::intent::{Conversation, Entry, Mentions, OnFile, Understanding};
use aval_engine::{Action, Charge, Duty, Evidence, Phrase, Query};
use aval_protocol::{Asked, ErrorCode, Permit};
use aval_register::RELEASE_PLAN;
use aval_runtime::Order;
use aval_runtime::audit::Progress;
use aval_runtime::store::Memory;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::board::UNFINISHED;
use super::{Caller, Reads, Site};
use crate::problem::{Outcome, Problem};
use crate::views::{records, text};

const LONGEST_REQUEST_CHARS: usize = 500;
/// A request that names more permits than this is asked about anyway.
const MOST_TRIED: usize = 16;
const SCOPE: &str = "conversation";
const KEY: &str = "ask";
const REMEMBERED_FOR: TimeDelta = TimeDelta::minutes(10);

/// What is kept of a person's requests that are not yet understood. The execution that they lead to is
/// charged for the model.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Remembered {
    conversation: Option<Conversation>,
    used: Charge,
    /// The model's reply, if it was asked.
    reply: Value,
}

impl Site {
    pub async fn ask(
        &self,
        caller: &Caller,
        text: String,
        (wait, afresh): (bool, bool),
        meter: Arc<Progress>,
    ) -> Outcome<Asked> {
        let text = text.trim();
        if text.chars().count() > LONGEST_REQUEST_CHARS {
            return Err(Problem::invalid(Phrase::new("input.request").with("most", LONGEST_REQUEST_CHARS)));
        }
        self.require(caller, Action::Ask, "a request").await?;
        let reads = self.reads(caller).await?;
        let (bundle, now, owner) = (&reads.bundle, reads.now, caller.account.user.to_string());
        let person = owner.clone();
        let recalled = self.parts.store.reader().read(move |db| db.recall(SCOPE, &person, KEY, now)).await?;
        let Remembered { conversation: earlier, mut used, .. } =
            recalled.clone().and_then(|value| serde_json::from_value(value).ok()).unwrap_or_default();
        let remember = async |value, life| {
            let memory =
                Memory { scope: SCOPE.to_owned(), owner, key: KEY.to_owned(), value, expires_at: now + life };
            self.parts.store.write(move |tx| tx.remember(now, &memory)).await
        };
        let today = reads.day_of(now);
        let on_file = reads.on_file(bundle.request(text, today, &OnFile::default()).mentions()).await?;
        let request = bundle.request(text, today, &on_file);
        let (mut understood, mut reply) = (request.understand(earlier.filter(|_| !afresh)), Value::Null);
        if matches!(understood, Understanding::Lost(_))
            && let Some(evidence) = self.route(caller, text, &mut used).await?
        {
            reply = evidence.answer.data().map(|data| data["reply"].clone()).unwrap_or_default();
            understood =
                request.as_suggested(reply["plan"].as_str().unwrap_or_default()).unwrap_or(understood);
        }
        let (question, conversation) = match understood {
            Understanding::AskBack(question, conversation) => (question, conversation),
            Understanding::Lost(question) => (question, None),
            Understanding::Run { plan, input, found_by } => {
                if recalled.is_some() {
                    remember(json!(null), TimeDelta::zero()).await?;
                }
                let asked = Some(execution::Asked { text: text.to_owned(), found_by, used });
                let start = Start { plan, input, by: caller.account.user.clone(), asked, started_from: None };
                return Box::pin(self.run(caller, &reads, start, wait, &meter)).await;
            }
            Understanding::LookUp { lookup, input, concepts } => {
                if recalled.is_some() {
                    remember(json!(null), TimeDelta::zero()).await?;
                }
                self.require(caller, Action::Read, "a request").await?;
                let found = Box::pin(reads.look_up(lookup, &input, &concepts, &meter)).await?;
                return Ok(found.told(text, now));
            }
        };
        remember(json!(Remembered { conversation, used, reply }), REMEMBERED_FOR).await?;
        Err(Problem { code: ErrorCode::Ambiguous, phrase: question })
    }

    /// Starts the plan, unless that would discard a signature, check a permit that is already in force, or pass its limits.
    async fn run(
        &self,
        caller: &Caller,
        reads: &Reads<'_>,
        start: Start,
        wait: bool,
        meter: &Progress,
    ) -> Outcome<Asked> {
        let text = start.asked.as_ref().map_or("", |asked| &asked.text);
        if let Some(permit) = start.input["permit"].as_str().filter(|_| start.plan == RELEASE_PLAN) {
            if let Some((signed, _)) = self.signed_check(permit).await? {
                return Ok(Asked::Execution(self.show(caller, signed).await?.into()));
            }
            if reads.bundle.allows(&caller.account, Action::Read) && reads.is_past_checking(permit).await {
                return Ok(reads.state(permit, None).await?.told(text, reads.now));
            }
        }
        if let Some(found) = reads.past_limits(&start.plan, &start.input, meter).await? {
            self.require(caller, Action::Read, "a request").await?;
            return Ok(found.told(text, reads.now));
        }
        Ok(Asked::Execution(self.begin(caller, start, wait).await?.into()))
    }

    /// Asks a model which plan the request means, as the last tier of discovery. None if there is no model,
    /// or this person's requests have used up its budget.
    async fn route(&self, caller: &Caller, text: &str, used: &mut Charge) -> Outcome<Option<Evidence>> {
        let (tenant, bundle) = (self.driver.tenant(), self.bundle().await?);
        let asking = bundle.routing(text, self.parts.clock.now(), tenant.profile.time_zone).and_then(
            |(agent, query)| {
                tenant.connection(&query.capability, Duty::Primary).filter(|_| tenant.lets_work(agent))?;
                let reserved = bundle.reservation(&tenant, Some(agent), &query);
                used.plus(reserved).within(agent.budget?).ok()?;
                Some((bundle.grant_read(&caller.account, Some(agent), query)?, reserved))
            },
        );
        let Some((grant, reserved)) = asking else { return Ok(None) };
        let evidence = self.parts.gateway.call(&tenant, &bundle, grant, Order::default()).await;
        *used = used.plus(evidence.used.unwrap_or(reserved));
        Ok(Some(evidence))
    }
}

impl Reads<'_> {
    /// What the request may name. With no word that could be a name, a source that is silent changes nothing.
    async fn on_file(&self, Mentions { names, permits }: Mentions) -> Outcome<OnFile> {
        let mut on_file = OnFile::default();
        if !self.bundle.allows(&self.account, Action::Read) {
            return Ok(on_file);
        }
        if names {
            on_file.people = self.entries("employee.search", json!({}), &["name", "employer"]).await?;
            on_file.areas = self.entries("area.search", json!({}), &["name"]).await.unwrap_or_default();
        }
        for id in permits.iter().take(MOST_TRIED) {
            on_file.permits.extend(self.permit_entry(id).await);
        }
        if names || on_file.permits.len() < permits.len() {
            let unfinished =
                self.entries("workPermit.search", json!({ "status": UNFINISHED }), &["title"]).await;
            on_file.permits.extend(unfinished.unwrap_or_default());
            // A finished permit is not listed, so its number is tried as the others are written.
            let stem = |id: &str| id.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            let stems: BTreeSet<_> =
                on_file.permits.iter().map(|it| stem(&it.id)).chain(["PT-".to_owned()]).collect();
            let numbers = permits.iter().map(|id| &id[stem(id).len()..]).filter(|number| !number.is_empty());
            let guesses: BTreeSet<_> = numbers
                .flat_map(|number| {
                    stems
                        .iter()
                        .flat_map(move |stem| [format!("{stem}{number}"), format!("{stem}{number:0>4}")])
                })
                .filter(|id| on_file.permits.iter().all(|it| it.id != *id))
                .collect();
            for id in guesses.iter().take(MOST_TRIED) {
                on_file.permits.extend(self.permit_entry(id).await);
            }
        }
        Ok(on_file)
    }

    /// The first of `fields` is the name, and any other tells namesakes apart.
    pub(super) async fn entries(
        &self,
        capability: &str,
        args: Value,
        fields: &[&str],
    ) -> Outcome<Vec<Entry>> {
        let query = Query { capability: capability.into(), args, fields: fields.iter().copied().collect() };
        let found = self.read(query).await.map_err(Problem::refused)?;
        let entry = |record: &Value| {
            let field = |at: usize| text(&record[fields.get(at)?]);
            Some(Entry { id: text(&record["id"])?, name: field(0).unwrap_or_default(), detail: field(1) })
        };
        Ok(records(&found).iter().filter_map(entry).collect())
    }

    async fn permit_entry(&self, id: &str) -> Option<Entry> {
        self.entries("workPermit.get", json!({ "id": id }), &["title"]).await.ok()?.pop()
    }

    /// Whether a check could only say that the permit is not waiting for one.
    async fn is_past_checking(&self, id: &str) -> bool {
        let permit =
            self.list::<Permit>("workPermit.get", json!({ "id": id })).await.unwrap_or_default().pop();
        permit.is_some_and(|it| it.status.is_some() && !super::permits::awaits_release(&it))
    }
}
