//! The life of a bundle.
//!
//! | Stage              | On                                      | Goes to                    |
//! |--------------------|-----------------------------------------|----------------------------|
//! | none, or one over  | proposed                                | DRAFT                      |
//! | DRAFT, TESTING     | evaluated, and a case fails             | TESTING                    |
//! | DRAFT, TESTING     | evaluated, and all hold                 | EVALUATING                 |
//! | EVALUATING         | it has each certification that it needs | APPROVED                   |
//! | APPROVED           | put in the shadow of the active one     | CANARY                     |
//! | APPROVED, CANARY   | activated, by someone else              | ACTIVE                     |
//! | ACTIVE             | another is activated, or rolled back to | DEPRECATED                 |
//! | any on its way     | another is activated, or rolled back to | DRAFT: it was judged against the old one |
//! | DEPRECATED         | rolled back to                          | ACTIVE                     |
//! | any but ACTIVE     | retired                                 | RETIRED                    |

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Refusal, Tenant, require_reason};
use crate::{Action, Bundle, Hash, Instant, Phrase, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Stage {
    Draft,
    Testing,
    Evaluating,
    Approved,
    Canary,
    Active,
    Deprecated,
    Retired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Certification {
    SecurityApproved,
    EvaluationApproved,
    ProductionApproved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum CaseKind {
    Intent,
    Capability,
    Security,
    Knowledge,
    Performance,
    MultiAgent,
}

impl CaseKind {
    pub const ALL: [Self; 6] = [
        Self::Intent,
        Self::Capability,
        Self::Security,
        Self::Knowledge,
        Self::Performance,
        Self::MultiAgent,
    ];
}

impl Certification {
    pub const ALL: [Self; 3] = [Self::SecurityApproved, Self::EvaluationApproved, Self::ProductionApproved];

    fn action(self) -> Action {
        match self {
            Self::SecurityApproved => Action::CertifySecurity,
            Self::EvaluationApproved => Action::CertifyEvaluation,
            Self::ProductionApproved => Action::Activate,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct CaseResult {
    pub file: String,
    pub kind: Option<CaseKind>,
    /// Empty if it holds.
    pub failures: Vec<String>,
}

/// Past executions, decided again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub compared: u64,
    pub now_ready: u64,
    pub now_blocked: u64,
    /// In outcome, terms or findings.
    pub otherwise_changed: u64,
    pub cannot_compare: u64,
    /// The first few that differ, those that would now be ready first.
    pub examples: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    /// The bundle that was in force.
    pub against: Hash,
    pub cases: Vec<CaseResult>,
    pub past: Tally,
    /// The critical agents that it changes, which call for every certification.
    pub critical: BTreeSet<String>,
    /// Under its policies, nobody here could administer the site or roll it back.
    pub locks_out: bool,
}

impl Evaluation {
    pub fn lacking(&self) -> Vec<CaseKind> {
        CaseKind::ALL
            .into_iter()
            .filter(|kind| self.cases.iter().all(|case| case.kind != Some(*kind)))
            .collect()
    }

    pub fn passes(&self) -> bool {
        !self.locks_out && self.lacking().is_empty() && self.cases.iter().all(|case| case.failures.is_empty())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub enum Move {
    /// `shipped` is the bundle of Aval's own that it was made from, if it was.
    Propose {
        reason: String,
        shipped: Option<Hash>,
    },
    Evaluate(Evaluation),
    Certify {
        certification: Certification,
    },
    StartCanary,
    Activate,
    RollBack {
        reason: String,
    },
    Retire {
        reason: String,
    },
}

#[derive(Clone, Debug)]
pub struct Release {
    /// None for the one that the site began with.
    pub proposal: Option<(UserId, String)>,
    pub proposed_at: Instant,
    pub evaluation: Option<Evaluation>,
    pub certifications: BTreeMap<Certification, UserId>,
    pub stage: Stage,
    pub since: Instant,
    /// Whoever could have been its proposer: they, and those who had set their passphrase by then.
    hands: BTreeSet<UserId>,
    shipped: Option<Hash>,
}

#[derive(Clone, Debug, Default)]
pub struct Releases {
    pub all: BTreeMap<Hash, Release>,
    /// Those that were in force before, the latest last.
    earlier: Vec<Hash>,
}

impl Release {
    fn new(stage: Stage, at: Instant, proposal: Option<(UserId, String)>, shipped: Option<Hash>) -> Self {
        Self {
            proposal,
            proposed_at: at,
            evaluation: None,
            certifications: BTreeMap::new(),
            stage,
            since: at,
            hands: BTreeSet::new(),
            shipped,
        }
    }

    pub fn needs(&self) -> Vec<Certification> {
        let critical = self.evaluation.as_ref().is_some_and(|evaluation| !evaluation.critical.is_empty());
        Certification::ALL
            .into_iter()
            .filter(|it| critical && !self.certifications.contains_key(it))
            .collect()
    }
}

impl Releases {
    pub(super) fn beginning_with(bundle: Hash, at: Instant) -> Self {
        Self {
            all: [(bundle, Release::new(Stage::Active, at, None, Some(bundle)))].into(),
            earlier: Vec::new(),
        }
    }

    /// The one that rolling back would bring back.
    pub fn previous(&self) -> Option<Hash> {
        self.earlier.iter().rev().copied().find(|hash| self.all[hash].stage == Stage::Deprecated)
    }

    /// Whether that bundle of Aval's own has been offered here already.
    pub fn has_seen(&self, shipped: Hash) -> bool {
        self.all.values().any(|release| release.shipped == Some(shipped))
    }
}

impl Tenant {
    pub(super) fn apply_move(&mut self, at: Instant, bundle: Hash, step: &Move, by: &UserId) {
        let Releases { all, earlier } = &mut self.releases;
        if let Move::Propose { reason, shipped } = step {
            let hands = self.sponsors.get(by).into_iter().flatten().chain([by]).cloned().collect();
            let shipped = shipped.or(all.get(&bundle).and_then(|earlier| earlier.shipped));
            let draft = Release::new(Stage::Draft, at, Some((by.clone(), reason.clone())), shipped);
            all.insert(bundle, Release { hands, ..draft });
        }
        if matches!(step, Move::Activate | Move::RollBack { .. }) && all.contains_key(&bundle) {
            for other in all.iter_mut().filter(|(hash, _)| **hash != bundle).map(|(_, other)| other) {
                if other.stage == Stage::Active {
                    (other.stage, other.since) = (Stage::Deprecated, at);
                } else if other.stage < Stage::Active {
                    (other.stage, other.since, other.evaluation) = (Stage::Draft, at, None);
                    other.certifications.clear();
                }
            }
            earlier.retain(|hash| *hash != bundle);
            earlier.extend(matches!(step, Move::Activate).then_some(self.bundle));
            self.bundle = bundle;
        }
        let Some(release) = all.get_mut(&bundle) else { return };
        match step {
            Move::Evaluate(evaluation) => release.evaluation = Some(evaluation.clone()),
            Move::Certify { certification } => _ = release.certifications.insert(*certification, by.clone()),
            _ => {}
        }
        release.since = at;
        release.stage = match step {
            Move::Propose { .. } => Stage::Draft,
            Move::Evaluate(evaluation) if !evaluation.passes() => Stage::Testing,
            Move::Evaluate(_) | Move::Certify { .. } if release.needs().is_empty() => Stage::Approved,
            Move::Evaluate(_) | Move::Certify { .. } => Stage::Evaluating,
            Move::StartCanary => Stage::Canary,
            Move::Activate | Move::RollBack { .. } => Stage::Active,
            Move::Retire { .. } => Stage::Retired,
        };
    }

    /// `policies` is the bundle in force, so no bundle has a say in its own release. Only a person has an account.
    pub fn may_move(
        &self,
        policies: &Bundle,
        bundle: Hash,
        step: &Move,
        by: &UserId,
        now: Instant,
    ) -> Result<(), Refusal> {
        let release = self.releases.all.get(&bundle);
        let stage = release.map(|release| release.stage);
        let (action, waiting, vouches) = match step {
            Move::Propose { .. } => (Action::Propose, stage.is_none_or(|stage| stage > Stage::Active), false),
            Move::Evaluate(evaluation) => {
                (Action::Propose, stage <= Some(Stage::Testing) && evaluation.against == self.bundle, false)
            }
            Move::Certify { certification } => {
                let needed = release.is_some_and(|release| release.needs().contains(certification));
                (certification.action(), stage == Some(Stage::Evaluating) && needed, true)
            }
            Move::StartCanary => (Action::Shadow, stage == Some(Stage::Approved), false),
            Move::Activate => {
                (Action::Activate, matches!(stage, Some(Stage::Approved | Stage::Canary)), true)
            }
            Move::RollBack { .. } => (Action::Activate, self.releases.previous() == Some(bundle), false),
            // Withdrawing a proposal harms nobody. Retiring an earlier bundle takes the way back away.
            Move::Retire { .. } if stage < Some(Stage::Active) => (Action::Shadow, true, false),
            Move::Retire { .. } => (Action::Activate, stage == Some(Stage::Deprecated), false),
        };
        if release.is_none() && !matches!(step, Move::Propose { .. }) {
            return Err(Refusal::NotFound);
        }
        self.permitted(policies, by, action)?;
        if !waiting {
            return Err(Refusal::NotWaiting);
        }
        if vouches && release.is_some_and(|release| release.hands.contains(by)) {
            return Err(Refusal::SegregationOfDuties);
        }
        if vouches || matches!(step, Move::Propose { .. } | Move::RollBack { .. }) {
            self.past_probation(by, now)?;
        }
        let mut given = release.into_iter().flat_map(|release| &release.certifications);
        let lapsed =
            given.find(|(given, by)| self.permitted(policies, by, given.action()).is_err()).map(|(_, by)| by);
        match step {
            // As a draft, it could no longer be rolled back to.
            Move::Propose { .. } if self.releases.previous() == Some(bundle) => {
                Err(Refusal::Invalid(Phrase::new("bundle.isPrevious")))
            }
            Move::Activate if lapsed.is_some() => {
                Err(Refusal::Invalid(Phrase::new("bundle.lapsed").with("user", lapsed)))
            }
            Move::Propose { reason, .. } | Move::RollBack { reason } | Move::Retire { reason } => {
                require_reason(reason)
            }
            // Its evaluation rested on the store.
            Move::Activate if self.store_failed.is_some() => {
                Err(Refusal::Invalid(Phrase::new("no.STORE_FAILED")))
            }
            _ => Ok(()),
        }
    }
}
