//! Who has signed, who may, and what they should know first.

use aval_engine::execution::Phase;
use aval_engine::{Account, Action, ExecutionState, Meaning, Phrase, Signed, bare_id};
use aval_protocol::{
    Actions, CapacityView, ClaimView, ConflictView, FieldChange, Person, SignatureView, VoidedRound,
};
use serde_json::{Value, json};

use super::{Scene, in_words, strings};
use super::{field_changes, text};
use crate::problem::Problem;
use aval_engine::UserId;
use aval_protocol::ErrorCode;
use std::collections::{BTreeMap, BTreeSet};

impl Scene<'_> {
    pub(super) fn signature(&self, signed: &Signed) -> SignatureView {
        let statement = &signed.statement;
        SignatureView {
            by: self.person(&statement.user),
            meaning: statement.meaning,
            at: statement.at,
            reason: statement.reason.clone(),
        }
    }

    /// No vote stands once an execution has ended without sending anything.
    pub(super) fn votes(&self) -> Vec<SignatureView> {
        let stand = self.it.ending().is_none_or(|ending| {
            matches!(ending.state, ExecutionState::Completed | ExecutionState::Unverified)
        });
        self.it
            .round
            .iter()
            .filter(|_| stand)
            .flat_map(|round| &round.votes)
            .map(|vote| self.signature(vote))
            .collect()
    }

    fn awaited(&self) -> Meaning {
        if self.it.phase == Phase::Review || self.it.state() == ExecutionState::Unverified {
            Meaning::Resolve
        } else {
            Meaning::Approve
        }
    }

    fn may_sign(&self, user: &UserId, meaning: Meaning) -> Result<(), Problem> {
        self.it.may_sign(self.world, user, meaning)?;
        if meaning != Meaning::Reject && self.unlinked.contains(user) {
            Err(Problem::unlinked())
        } else {
            Ok(())
        }
    }

    pub(super) fn signers(&self) -> Vec<Person> {
        let users = self.world.tenant.accounts.keys();
        users
            .filter(|user| self.may_sign(user, self.awaited()).is_ok())
            .map(|user| self.person(user))
            .collect()
    }

    fn account_of(&self, id: &str) -> Option<&Account> {
        self.world.tenant.accounts.values().find(|it| it.enabled && it.employee_tag() == Some(bare_id(id)))
    }

    pub(super) fn capacities(&self) -> Vec<CapacityView> {
        let of_terms = self.it.terms().map(|terms| {
            let unfilled = terms.unfilled(self.it.voters(), self.world);
            let name = |id: &String| self.account_of(id).map_or(id, |it| &it.name).clone();
            terms.capacities.iter().map(move |(capacity, holders)| CapacityView {
                label: self.speech.word(capacity),
                names: holders.iter().map(name).collect(),
                signed: !unfilled.contains(&capacity),
            })
        });
        of_terms.into_iter().flatten().collect()
    }

    /// Whether those who may sign are too few, or none of them has a capacity that is wanted.
    pub(super) fn lacks_signers(&self, required: usize) -> bool {
        let able =
            self.world.tenant.accounts.keys().filter(|user| self.may_sign(user, self.awaited()).is_ok());
        let all: Vec<_> = self.it.voters().chain(able).collect();
        all.len() < required
            || self.it.terms().is_some_and(|it| !it.unfilled(all.iter().copied(), self.world).is_empty())
    }

    pub(crate) fn actions(&self, viewer: &Account) -> Actions {
        let may = |meaning| self.may_sign(&viewer.user, meaning);
        let waiting = matches!(self.it.phase, Phase::Review | Phase::Approval);
        let refusal =
            may(self.awaited()).err().filter(|refusal| waiting && refusal.code != ErrorCode::NotWaiting);
        let over = !matches!(self.it.state(), ExecutionState::Completed | ExecutionState::Unverified)
            && self.it.ending().is_some();
        let resolves = may(Meaning::Resolve).is_ok();
        Actions {
            approve: may(Meaning::Approve).is_ok(),
            reject: may(Meaning::Reject).is_ok(),
            resolve: resolves && waiting && self.it.terms().is_some(),
            retry: resolves && self.it.terms().is_none(),
            settle: resolves && !waiting,
            read_back: self.it.may_read_back(self.world, &viewer.user).is_ok(),
            cancel: self.it.may_cancel(self.world, &viewer.user).is_ok(),
            revoke: self.it.may_intervene(self.world, &viewer.user, Action::Cancel).is_ok(),
            take_over: self.it.may_intervene(self.world, &viewer.user, Action::TakeOver).is_ok(),
            check_again: over && !self.is_question() && self.world.bundle.allows(viewer, Action::Check),
            why_not: refusal.map(|refusal| refusal.told(&self.speech)),
        }
    }

    pub(super) fn conflict(&self) -> Option<ConflictView> {
        let dispute = self.it.terms()?.conflict.as_ref()?;
        let claims = dispute.claims.iter().map(|claim| ClaimView {
            task_id: claim.task.to_string(),
            agent_name: self
                .it
                .tasks
                .get(&claim.task)
                .map(|task| self.speech.word(task.spec.agent.as_str()))
                .unwrap_or_default(),
            message: self.speech.say(&claim.says),
            evidence_ids: strings(&claim.evidence),
        });
        Some(ConflictView {
            rule: dispute.rules().map(|rule| self.say(Phrase::new(rule))).collect::<Vec<_>>().join(" "),
            claims: claims.collect(),
            resolution: self.it.round.as_ref()?.resolution.as_ref().map(|signed| self.signature(signed)),
        })
    }

    pub(super) fn voided(&self) -> Option<VoidedRound> {
        let (earlier, why) = self.it.voided.as_ref()?;
        let bound = |number| {
            let check = self.it.check(number)?;
            let mut fields = self.it.subject_of(check)?.as_object()?.clone();
            // Where the analyses are bound, the change shows in them.
            let conclusion = check.conclusion.as_ref()?;
            if conclusion.terms.as_ref().is_none_or(|terms| terms.bound.is_none()) {
                fields.insert("residualRisk".to_owned(), json!(conclusion.risk));
            }
            Some(fields)
        };
        let (before, after) = (bound(earlier.check)?, bound(self.it.round.as_ref()?.check)?);
        let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
        let words = |name: &str, value: Option<&Value>| {
            value.map_or("—".to_owned(), |value| in_words(&self.speech, name, value))
        };
        let changes = names.filter(|name| before.get(*name) != after.get(*name)).map(|name| FieldChange {
            label: self.speech.word(name),
            before: words(name, before.get(name)),
            after: words(name, after.get(name)),
        });
        let records = |number| Some(&self.it.check(number)?.conclusion.as_ref()?.terms.as_ref()?.records);
        let records = records(earlier.check).zip(records(self.it.round.as_ref()?.check));
        let of_records = records.into_iter().flat_map(|(before, after)| {
            after.iter().flat_map(|(kind, now)| {
                self.record_changes(kind, before.get(kind).map_or(&[], Vec::as_slice), now)
            })
        });
        Some(VoidedRound { message: self.speech.say(why), changes: changes.chain(of_records).collect() })
    }

    /// A line for each field that differs, or one line for a whole record that came or went.
    fn record_changes(&self, kind: &str, before: &[Value], after: &[Value]) -> Vec<FieldChange> {
        let by_id = |records: &[Value]| {
            records.iter().map(|it| (it["id"].to_string(), it.clone())).collect::<BTreeMap<_, _>>()
        };
        let (before, after) = (by_id(before), by_id(after));
        let changes = |id: &String| {
            let [old, new] = [&before, &after].map(|records| records.get(id).unwrap_or(&Value::Null));
            let point = text(&new["point"]).or(text(&old["point"])).map(|point| format!(" “{point}”"));
            let name = self.speech.word(&format!("kind.{kind}")) + &point.unwrap_or_default();
            if !old.is_null() && !new.is_null() {
                let fields = field_changes(old, new, &self.speech).into_iter();
                return fields
                    .map(|it| FieldChange { label: format!("{name}: {}", it.label), ..it })
                    .collect();
            }
            let [before, after] = [old, new].map(|record| {
                let fields = field_changes(&Value::Null, record, &self.speech).into_iter();
                let said: Vec<_> = fields.map(|it| format!("{}: {}", it.label, it.after)).collect();
                if said.is_empty() { "—".to_owned() } else { said.join("; ") }
            });
            vec![FieldChange { label: name, before, after }]
        };
        BTreeSet::from_iter(before.keys().chain(after.keys())).into_iter().flat_map(changes).collect()
    }
}
