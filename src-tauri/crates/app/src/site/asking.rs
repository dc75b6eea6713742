//! Requests in a person's own words.

use aval_engine::execution::{Asked, Start};
use aval_engine::{Action, Charge, Conversation, Duty, Evidence, Phrase, Understanding};
use aval_protocol::{ErrorCode, ExecutionView};
use aval_runtime::Order;
use aval_runtime::store::Memory;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Caller, Site};
use crate::problem::{Outcome, Problem};

const LONGEST_REQUEST_CHARS: usize = 500;
const SCOPE: &str = "conversation";
const KEY: &str = "ask";
const REMEMBERED_FOR: TimeDelta = TimeDelta::minutes(10);

/// What is kept of a person's requests that are not yet understood. The execution that they lead to is
/// charged for the model.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Remembered {
    conversation: Conversation,
    used: Charge,
    /// The model's reply, if it was asked.
    reply: Value,
}

impl Site {
    pub async fn ask(&self, caller: &Caller, text: String, wait: bool) -> Outcome<ExecutionView> {
        let text = text.trim();
        if text.chars().count() > LONGEST_REQUEST_CHARS {
            return Err(Problem::invalid(Phrase::new("input.request").with("most", LONGEST_REQUEST_CHARS)));
        }
        self.require(caller, Action::Ask, "a request").await?;
        let (tenant, bundle, now) = (self.driver.tenant(), self.bundle().await?, self.parts.clock.now());
        let (zone, owner) = (tenant.profile.time_zone, caller.account.user.to_string());
        let person = owner.clone();
        let recalled = self.parts.store.reader().read(move |db| db.recall(SCOPE, &person, KEY, now)).await?;
        let Remembered { conversation: earlier, mut used, .. } =
            recalled.clone().and_then(|value| serde_json::from_value(value).ok()).unwrap_or_default();
        let remember = async |value, life| {
            let memory =
                Memory { scope: SCOPE.to_owned(), owner, key: KEY.to_owned(), value, expires_at: now + life };
            self.parts.store.write(move |tx| tx.remember(now, &memory)).await
        };
        let today = now.with_timezone(&zone).date_naive();
        let (mut understood, mut reply) = (bundle.understand(text, today, earlier.clone()), Value::Null);
        if matches!(understood, Understanding::Lost(..))
            && let Some(evidence) = self.route(caller, text, &mut used).await?
        {
            reply = evidence.answer.data().map(|data| data["reply"].clone()).unwrap_or_default();
            understood = bundle.understand(
                text,
                today,
                earlier.suggested(reply["plan"].as_str().unwrap_or_default(), &bundle),
            );
        }
        match understood {
            Understanding::Run { plan, input, found_by } => {
                if recalled.is_some() {
                    remember(json!(null), TimeDelta::zero()).await?;
                }
                let asked = Some(Asked { text: text.to_owned(), found_by, used });
                self.begin(
                    caller,
                    Start { plan, input, by: caller.account.user.clone(), asked, started_from: None },
                    wait,
                )
                .await
            }
            Understanding::AskBack(question, conversation) | Understanding::Lost(question, conversation) => {
                remember(json!(Remembered { conversation, used, reply }), REMEMBERED_FOR).await?;
                Err(Problem { code: ErrorCode::Ambiguous, phrase: question })
            }
        }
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
