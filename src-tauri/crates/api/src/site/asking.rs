//! Requests in a person's own words.

use aval_engine::execution::{Asked, Start};
use aval_engine::{Action, Conversation, Phrase, Understanding};
use aval_runtime::store::Memory;
use chrono::TimeDelta;
use serde_json::json;

use super::{Caller, Site};
use crate::problem::{Outcome, Problem};
use crate::protocol::{ErrorCode, ExecutionView};
use crate::words::speech;

const LONGEST_REQUEST_CHARS: usize = 500;
const SCOPE: &str = "conversation";
const KEY: &str = "ask";
const REMEMBERED_FOR: TimeDelta = TimeDelta::minutes(10);

impl Site {
    pub(super) async fn ask(&self, caller: &Caller, text: &str, wait: bool) -> Outcome<ExecutionView> {
        let text = text.trim();
        if text.chars().count() > LONGEST_REQUEST_CHARS {
            return Err(Problem::invalid(Phrase::new("input.request").with("most", LONGEST_REQUEST_CHARS)));
        }
        self.require(caller, Action::Ask, "a request").await?;
        let (tenant, bundle, now) = (self.driver.tenant(), self.bundle().await?, self.parts.clock.now());
        let (zone, owner) = (tenant.profile.time_zone, caller.account.user.to_string());
        let person = owner.clone();
        let recalled = self.parts.store.reader().read(move |db| db.recall(SCOPE, &person, KEY, now)).await?;
        let earlier: Conversation =
            recalled.clone().and_then(|value| serde_json::from_value(value).ok()).unwrap_or_default();
        let remember = async |value, life| {
            let memory =
                Memory { scope: SCOPE.to_owned(), owner, key: KEY.to_owned(), value, expires_at: now + life };
            self.parts.store.write(move |tx| tx.remember(now, &memory)).await
        };
        match bundle.understand(text, now.with_timezone(&zone).date_naive(), earlier) {
            Understanding::Run { plan, input, found_by } => {
                if recalled.is_some() {
                    remember(json!(null), TimeDelta::zero()).await?;
                }
                let asked = Some(Asked { text: text.to_owned(), found_by });
                self.begin(
                    caller,
                    Start { plan, input, by: caller.account.user.clone(), asked, started_from: None },
                    wait,
                )
                .await
            }
            Understanding::AskBack(question, conversation) => {
                remember(json!(conversation), REMEMBERED_FOR).await?;
                let question = speech(caller.language, zone, Some(&bundle)).say(&question);
                Err(Problem {
                    code: ErrorCode::Ambiguous,
                    phrase: Phrase::new("ask.back").with("question", question),
                })
            }
        }
    }
}
