//! The stage that each bundle has reached in its rollout.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, Hash, Instant, UserId};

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

impl Certification {
    pub const ALL: [Self; 3] = [Self::SecurityApproved, Self::EvaluationApproved, Self::ProductionApproved];

    pub(super) fn action(self) -> Action {
        match self {
            Self::SecurityApproved => Action::CertifySecurity,
            Self::EvaluationApproved => Action::CertifyEvaluation,
            Self::ProductionApproved => Action::Activate,
        }
    }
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
    /// The rules that kept a recorded verdict, since the health data that it rests on was withheld.
    #[serde(default)]
    pub kept_rules: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    /// The bundle that was in force during the evaluation.
    pub against: Hash,
    pub cases: Vec<CaseResult>,
    pub past: Tally,
    /// The critical agents that the bundle changes. If there are any, it needs every certification.
    pub critical: BTreeSet<String>,
    /// Under the bundle's policies, nobody at this site could administer it or roll the bundle back.
    pub locks_out: bool,
    /// The stored records, or fields of them, that it could no longer read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<crate::Phrase>,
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
    /// `shipped` is the hash of the shipped bundle that the proposal was made from, if any.
    Propose {
        reason: String,
        shipped: Option<Hash>,
        /// The site's own edits that could not be merged into it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        left_out: Vec<String>,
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
pub struct Rollout {
    /// Who proposed the bundle, and why. None for the bundle that the site began with.
    pub proposal: Option<(UserId, String)>,
    pub proposed_at: Instant,
    pub evaluation: Option<Evaluation>,
    pub certifications: BTreeMap<Certification, UserId>,
    pub stage: Stage,
    pub since: Instant,
    pub left_out: Vec<String>,
    /// The proposer, and everyone who had set the proposer's passphrase by then. None of them may certify or
    /// activate the bundle.
    pub(super) hands: BTreeSet<UserId>,
    pub(super) shipped: Option<Hash>,
}

impl Rollout {
    pub(super) fn new(
        stage: Stage,
        at: Instant,
        proposal: Option<(UserId, String)>,
        shipped: Option<Hash>,
    ) -> Self {
        Self {
            proposal,
            proposed_at: at,
            evaluation: None,
            certifications: BTreeMap::new(),
            stage,
            since: at,
            hands: BTreeSet::new(),
            left_out: Vec::new(),
            shipped,
        }
    }

    /// Whether Aval itself proposed it, and it has passed its evaluation and only waits for people.
    pub fn is_on_offer(&self) -> bool {
        let by_aval = self.proposal.as_ref().is_some_and(|(by, _)| by.as_str() == super::SYSTEM);
        by_aval && (Stage::Evaluating..Stage::Active).contains(&self.stage)
    }

    pub fn needs(&self) -> Vec<Certification> {
        let critical = self.evaluation.as_ref().is_some_and(|evaluation| !evaluation.critical.is_empty());
        Certification::ALL
            .into_iter()
            .filter(|it| critical && !self.certifications.contains_key(it))
            .collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Rollouts {
    pub all: BTreeMap<Hash, Rollout>,
    /// The bundle that the site was started on.
    pub first: Hash,
    /// The bundles that were in force before, the latest last.
    pub(super) earlier: Vec<Hash>,
    /// Each bundle that has come into force, rollbacks too, with when and why. The latest is last.
    pub changes: Vec<(Instant, Hash, Option<String>)>,
    /// The latest that Aval itself proposed, whatever has become of it.
    pub last_offered: Option<Hash>,
}

impl Rollouts {
    pub(super) fn beginning_with(bundle: Hash, at: Instant) -> Self {
        Self {
            all: [(bundle, Rollout::new(Stage::Active, at, None, Some(bundle)))].into(),
            first: bundle,
            earlier: Vec::new(),
            changes: vec![(at, bundle, None)],
            last_offered: None,
        }
    }

    /// The bundle that a rollback would put in force.
    pub fn previous(&self) -> Option<Hash> {
        self.earlier.iter().rev().copied().find(|hash| self.all[hash].stage == Stage::Deprecated)
    }

    /// The latest bundle that is on offer.
    pub fn offer(&self) -> Option<(Hash, &Rollout)> {
        let offers = self.all.iter().filter(|(_, rollout)| rollout.is_on_offer());
        offers.max_by_key(|(_, rollout)| rollout.proposed_at).map(|(hash, rollout)| (*hash, rollout))
    }

    /// The shipped bundle that `active` descends from, and so what the site's own edits were made to.
    pub fn base_of(&self, active: Hash) -> Option<Hash> {
        self.earlier.iter().chain([&active]).rev().find_map(|hash| self.all.get(hash)?.shipped)
    }

    /// Whether this site has already used or proposed that shipped bundle.
    pub fn has_seen(&self, shipped: Hash) -> bool {
        self.all.values().any(|rollout| rollout.shipped == Some(shipped))
    }
}
