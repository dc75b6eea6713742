//! What happens after a release, on a virtual clock.

mod entries;
mod fire_watch;
mod locks;
mod replacing;

use aval_protocol::{Changed, PermitStatus};
use serde_json::{Value, json};

use crate::shift::{Shift, two_tanks};

const TANK: &str = "WP-1002";
const NEXT_TANK: &str = "WP-1007";
const PAULO: &str = "EMP-103";
const INES: &str = "EMP-105";

pub fn passing(permit: &str, person: &str, direction: &str) -> Value {
    json!({ "type": "entry.record", "permitId": permit, "employeeId": person, "direction": direction })
}

pub fn lock(permit: &str, person: &str, on: bool) -> Value {
    json!({ "type": "lock.record", "permitId": permit, "employeeId": person, "on": on })
}

pub fn accept(permit: &str) -> Value {
    json!({ "type": "workPermit.accept", "id": permit, "by": "EMP-101" })
}

pub fn hand_back(permit: &str) -> Value {
    json!({ "type": "workPermit.handBack", "id": permit, "complete": true })
}

pub fn close(permit: &str) -> Value {
    json!({ "type": "workPermit.close", "id": permit })
}

pub fn stop(permit: &str) -> Value {
    json!({ "type": "workPermit.suspend", "id": permit, "reason": "A smell" })
}

pub fn with(mut change: Value, more: Value) -> Value {
    json_patch::merge(&mut change, &more);
    change
}

impl Shift {
    /// The first tank is accepted, and both its workers have their locks on.
    async fn at_the_tank() -> Self {
        let shift = Self::on(two_tanks(), 0).await;
        shift.start(TANK).await;
        shift
    }

    async fn start(&self, permit: &str) {
        self.release(permit).await;
        self.does(accept(permit)).await;
        for worker in [PAULO, INES] {
            self.does(lock(permit, worker, true)).await;
        }
    }

    async fn release(&self, permit: &str) {
        assert_eq!(self.what_blocks(permit).await, [""; 0]);
        assert_eq!(self.status(permit).await, PermitStatus::Released);
    }

    /// Tries to release it on fresh tests. Returns the rules that did not pass.
    async fn what_blocks(&self, permit: &str) -> Vec<String> {
        self.refresh(permit).await;
        self.sign_through(permit).await;

        let mut findings =
            self.site.show(&self.caller("ana"), self.checks().pop().unwrap()).await.unwrap().findings;
        findings.retain(|it| json!(it.verdict) != "PASS");
        findings.into_iter().map(|it| it.rule).collect()
    }

    async fn does(&self, change: Value) -> Changed {
        self.signs(&[], change).await
    }

    async fn signs(&self, signers: &[&str], change: Value) -> Changed {
        let made = self.send("carla", change.clone(), signers).await;
        made.unwrap_or_else(|problem| panic!("{change}: {problem:?}"))
    }

    async fn cannot(&self, change: Value, words: &str) {
        self.cannot_sign(&[], change, words).await;
    }

    async fn cannot_sign(&self, signers: &[&str], change: Value, words: &str) {
        let refusal = self.send("carla", change.clone(), signers).await.expect_err(&change.to_string());
        let said = self.site.reads(&self.caller("ana")).await.unwrap().speech().say(&refusal.phrase);
        assert!(said.contains(words), "no “{words}” in: {said}");
    }

    async fn status(&self, permit: &str) -> PermitStatus {
        self.job(permit).await.permit.status.unwrap()
    }

    async fn inside(&self, permit: &str) -> Vec<String> {
        self.job(permit).await.inside.into_iter().map(|it| it.employee_id).collect()
    }

    /// A change that saves the permit with these fields changed.
    async fn edit(&self, permit: &str, fields: Value) -> Value {
        json!({ "type": "workPermit.save", "permit": with(json!(self.job(permit).await.permit), fields) })
    }
}
