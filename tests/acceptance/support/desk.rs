//! Someone signed in over HTTP, for tests that take many steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use super::Installation;
use super::installation::PASSPHRASE;
use super::server::Server;

pub struct Desk {
    pub server: Arc<Server>,
    pub token: String,
}

/// Ana, an officer and an approver, on the demo.
pub async fn demo_desk() -> (Installation, Desk) {
    let aval = Installation::demo();
    let desk = Desk::of(&aval, "ana").await;
    (aval, desk)
}

pub fn hours_from_now(hours: i64) -> Value {
    json!(Utc::now() + TimeDelta::hours(hours))
}

#[track_caller]
pub fn says(text: impl ToString, words: &str) {
    assert!(text.to_string().contains(words), "no “{words}” in: {}", text.to_string());
}

impl Desk {
    pub async fn of(aval: &Installation, user: &str) -> Self {
        Self { server: Arc::new(aval.serve()), token: String::new() }.beside(user).await
    }

    pub async fn beside(&self, user: &str) -> Self {
        Self { server: Arc::clone(&self.server), token: self.server.token("demo", user).await }
    }

    /// The answer or the error.
    pub async fn try_to(&self, request: Value) -> Value {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        self.server.call(&CALLS.fetch_add(1, Ordering::Relaxed).to_string(), Some(&self.token), request).await
    }

    pub async fn ask(&self, request: Value) -> Value {
        let answer = self.try_to(request.clone()).await;
        assert!(answer["code"].is_null(), "{request}: {answer}");
        answer
    }

    /// The id of the record.
    pub async fn change(&self, kind: &str, args: Value) -> String {
        self.ask(change(kind, args)).await["id"].as_str().unwrap().to_owned()
    }

    /// The change must be turned down, with these words in its code or its message.
    pub async fn cannot(&self, kind: &str, args: Value, words: &str) {
        let answer = self.try_to(change(kind, args)).await;
        assert!(answer["code"].is_string(), "{kind}: {answer}");
        says(answer, words);
    }

    pub async fn file(&self, permit: &str) -> Value {
        self.ask(json!({ "type": "permit", "permit": permit })).await
    }

    pub async fn permit(&self, permit: &str) -> Value {
        self.file(permit).await["permit"].take()
    }

    pub async fn check(&self, permit: &str) -> Value {
        self.ask(json!({ "type": "check", "permit": permit, "wait": true })).await
    }

    /// Bruno approves the permit's one analysis, as it now is.
    pub async fn approve_analysis(&self, permit: &str) {
        let analysis = self.file(permit).await["analyses"][0].take();
        let approval = json!({ "id": analysis["id"], "permitId": permit, "version": analysis["version"] });
        self.beside("bruno").await.change("riskAnalysis.approve", approval).await;
    }

    /// The permit's checklist: yes to each item, other than these.
    pub async fn answers(&self, permit: &str, others: Value) -> Value {
        let (described, own) = (self.ask(json!({ "type": "description" })).await, self.permit(permit).await);
        let mut answers = json!({});
        for work in own["work"].as_array().unwrap().iter().filter_map(Value::as_str) {
            let included = described["work"]["includes"][work].as_array().into_iter().flatten();
            for work in included.filter_map(Value::as_str).chain([work]) {
                for item in described["checklists"][work].as_array().into_iter().flatten() {
                    answers[item["id"].as_str().unwrap()] = json!("YES");
                }
            }
        }
        json_patch::merge(&mut answers, &others);
        json!({ "checklist": { "permitId": permit, "answers": answers } })
    }

    pub async fn answer_checklist(&self, permit: &str) {
        self.change("checklist.save", self.answers(permit, json!({})).await).await;
    }

    /// A suspension takes the checklist's answers away.
    pub async fn resume(&self, permit: &str) -> Value {
        self.answer_checklist(permit).await;
        self.release(permit).await
    }

    /// Ana signs, and Bruno too if it takes two. He first resolves any conflict.
    pub async fn release(&self, permit: &str) -> Value {
        let mut view = self.check(permit).await;
        if view["state"] == "WAITING_REVIEW" {
            view = self.sign(&view, "RESOLVE", "bruno").await;
        }
        for user in ["ana", "bruno"] {
            if view["state"] == "WAITING_APPROVAL" {
                view = self.sign(&view, "APPROVE", user).await;
            }
        }
        assert_eq!(view["state"], "COMPLETED", "{}: {}", view["summary"], view["findings"][0]);
        view
    }

    /// The execution as it then is, or the error.
    pub async fn sign(&self, view: &Value, meaning: &str, user: &str) -> Value {
        let (signer, reason) = (
            json!({ "user": user, "passphrase": PASSPHRASE }),
            (meaning != "APPROVE").then_some("Looked into"),
        );
        self.try_to(json!({ "type": "sign", "execution": view["executionId"], "meaning": meaning, "reason": reason, "signer": signer })).await
    }

    pub async fn show(&self, view: &Value) -> Value {
        self.ask(json!({ "type": "show", "execution": view["executionId"] })).await
    }

    pub async fn inbox(&self) -> Value {
        self.ask(json!({ "type": "inbox", "limit": 50 })).await
    }

    /// The permits that the change stopped.
    pub async fn stops(&self, kind: &str, args: Value) -> Value {
        self.ask(change(kind, args)).await["stopped"].take()
    }

    /// Newest first, a line each.
    pub async fn timeline(&self, permit: &str) -> String {
        let all = self.ask(json!({ "type": "timeline", "permit": permit })).await;
        all["lines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| format!("{} {}\n", line["message"], line["changes"]))
            .collect()
    }

    pub async fn export(&self, what: Value) -> Vec<u8> {
        STANDARD
            .decode(self.ask(json!({ "type": "export", "what": what })).await["data"].as_str().unwrap())
            .unwrap()
    }

    /// Previews it, and imports what the preview showed.
    pub async fn import(&self, kind: &str, text: &str, options: Value) -> Value {
        let preview = self.ask(import(kind, text, &options, &Value::Null)).await;
        self.ask(import(kind, text, &options, &preview["fingerprint"])).await
    }

    /// The state of each cell of the People screen: the exam, NR-35, NR-33, NR-33 supervisor, NR-10, fire and the rest.
    pub async fn standing(&self, person: &str) -> Vec<String> {
        let people =
            self.ask(json!({ "type": "people", "search": person, "expiring": false, "from": 0 })).await;
        assert_eq!(people["total"], 1, "{people}");
        people["rows"][0]["cells"]
            .as_array()
            .unwrap()
            .iter()
            .map(|cell| cell["state"].as_str().unwrap().to_owned())
            .collect()
    }
}

pub fn change(kind: &str, mut args: Value) -> Value {
    args["type"] = json!(kind);
    json!({ "type": "change", "change": args })
}

pub const PDF: &[u8] = b"%PDF-1.7\nWhat only this file says\n%%EOF";

pub fn attach(to: Value, name: &str, data: &[u8]) -> Value {
    json!({ "type": "attach", "to": to, "name": name, "data": STANDARD.encode(data) })
}

pub fn import(kind: &str, text: &str, options: &Value, apply: &Value) -> Value {
    let sheet =
        json!({ "kind": kind, "name": "sheet.csv", "data": STANDARD.encode(text), "options": options });
    json!({ "type": "import", "sheet": sheet, "apply": apply, "everyRecord": false })
}

/// A sound reading, with these fields changed.
pub fn gas_test(permit: &str, point: &str, changes: Value) -> Value {
    let today = Utc::now().with_timezone(&chrono_tz::America::Sao_Paulo).date_naive();
    let mut test = json!({
        "permitId": permit, "point": point, "o2": 20.9, "lel": 0, "h2s": 0, "co": 0, "testedBy": "EMP-101",
        "detectorId": "DG-01", "bumpTestedOn": today,
    });
    json_patch::merge(&mut test, &changes);
    json!({ "test": test })
}
