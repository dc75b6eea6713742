//! What people are shown, worked out from the journal alone. Nothing here reads a source or decides.

mod atmosphere;
mod collaboration;
mod discretion;
mod evidence;
mod execution;
mod history;
mod import;
mod inbox;
mod permit;
mod precheck;
mod privacy;
mod recorded;
mod signing;
mod standing;
mod steps;
mod troubles;

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::execution::{Check, Event, Holder, Origin, World};
use aval_engine::{
    Account, Bundle, Execution, ExecutionId, ExecutionState, Instant, Language, Phrase, Signed, Speech,
    Tenant, UserId,
};
use aval_protocol::{AccountView, DemoView, Person, SiteView, Tone, Verdict};
use aval_register::{DEMO_PASSPHRASE, Kind};
use aval_runtime::StoreError;
use aval_runtime::store::{Db, Term};
use serde_json::Value;

pub(crate) use self::evidence::{field_changes, field_in_words, in_words};
pub(crate) use self::import::import_report;
pub(crate) use self::inbox::{InboxLines, needs};
pub(crate) use self::precheck::fix_by_rule;
pub(crate) use self::recorded::OWN_SOURCES;
pub(crate) use self::troubles::Told;
use crate::words::speech;

/// More ids than this, of one kind, would be no use to read.
const MOST_LISTED: usize = 50;

/// Locks have no bearing on what a person may do.
static NO_HOLDERS: BTreeMap<ExecutionId, Holder> = BTreeMap::new();

/// One execution, and what it takes to describe it to one reader.
pub(crate) struct Scene<'a> {
    it: &'a Execution,
    world: World<'a>,
    speech: Speech<'a>,
    /// The accounts whose employee number finds nobody.
    unlinked: BTreeSet<UserId>,
}

/// What the journal holds beyond an execution's state.
pub(crate) struct Past {
    pub events: Vec<(Instant, Event)>,
    /// The rejections of the execution's permit, newest first.
    pub rejections: Vec<Signed>,
}

impl Past {
    /// The rejections in the subject's earlier executions, newest first.
    pub(crate) fn earlier_rejections(db: Db<'_>, origin: &Origin) -> Result<Vec<Signed>, StoreError> {
        const LOOKED_THROUGH: usize = 200;
        let before = db.having(&Term::new("id", &origin.id))?.first().copied();
        let mut rejections = Vec::new();
        for row in db.executions_of(&origin.subject, before, LOOKED_THROUGH)? {
            if row.state == ExecutionState::Rejected {
                rejections.extend(db.execution(&row.id)?.and_then(|(execution, _)| execution.rejection));
            }
        }
        Ok(rejections)
    }
}

impl<'a> Scene<'a> {
    pub(crate) fn new(
        it: &'a Execution,
        tenant: &'a Tenant,
        bundle: &'a Bundle,
        now: Instant,
        language: Language,
    ) -> Self {
        let mut speech = speech(language, tenant.profile.time_zone, Some(bundle));
        let employees = tenant
            .accounts
            .values()
            .filter_map(|account| Some((account.employee_id.clone()?, account.name.clone())));
        let answers = it.calls.iter().filter_map(|call| call.evidence.as_ref()?.answer.data());
        let on_file = answers
            .flat_map(records)
            .filter_map(|record| Some((text(&record["id"])?, text(&record["name"])?)));
        speech.names = employees.chain(on_file).collect();
        Self {
            it,
            world: World { now, tenant, bundle, holders: &NO_HOLDERS },
            speech,
            unlinked: BTreeSet::new(),
        }
    }

    /// Adds the name of a person whom no agent read about, such as the requester.
    pub(crate) fn knowing(mut self, person: Option<&Value>) -> Self {
        if let Some((id, name)) = person.and_then(|person| text(&person["id"]).zip(text(&person["name"]))) {
            self.speech.names.entry(id).or_insert(name);
        }
        self
    }

    pub(crate) fn with_unlinked(self, unlinked: BTreeSet<UserId>) -> Self {
        Self { unlinked, ..self }
    }

    fn say(&self, phrase: Phrase) -> String {
        self.speech.say(&phrase)
    }

    pub(crate) fn speech(&self) -> &Speech<'a> {
        &self.speech
    }

    pub(crate) fn person(&self, user: &UserId) -> Person {
        person(self.world.tenant, user)
    }

    fn name(&self, id: &Value) -> Option<String> {
        id.is_string().then(|| self.speech.value(id, "name"))
    }

    /// The check that the findings come from, or the one under way if none has ended.
    fn shown_check(&self) -> Option<&'a Check> {
        self.it.concluded().map(|(check, _)| check).or(self.it.checks.last())
    }
}

pub(crate) fn tone_of(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Pass => Tone::Normal,
        Verdict::Unknown => Tone::Unknown,
        Verdict::Fail => Tone::Failed,
    }
}

pub fn person(tenant: &Tenant, user: &UserId) -> Person {
    let name = tenant.principal(user).map_or(user.as_str(), |account| &account.name);
    Person { user: user.to_string(), name: name.to_owned() }
}

/// An answer's records, whether it has one or a list.
pub(crate) fn records(data: &Value) -> &[Value] {
    data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(crate) fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

pub(crate) fn instant(value: &Value) -> Option<Instant> {
    value.as_str()?.parse().ok()
}

pub(crate) fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// Such as "Area; Medical exam: 3". None if there are none. An administrator may not read health data, and an
/// exam's id holds its person and its date, so most kinds are only counted.
pub fn listed_by_kind(ids: BTreeMap<String, Vec<String>>, speech: &Speech<'_>) -> Option<String> {
    let said = ids.into_iter().map(|(kind, ids)| {
        let is_named = [Kind::Permits, Kind::Areas, Kind::Employees].iter().any(|it| it.name() == kind)
            && ids.len() <= MOST_LISTED;
        format!(
            "{}: {}",
            speech.word(&kind_word(&kind, speech)),
            if is_named { ids.join(", ") } else { ids.len().to_string() }
        )
    });
    said.reduce(|first, next| format!("{first}; {next}"))
}

/// A kind that the bundle no longer has is called by its plural.
pub(crate) fn kind_word(kind: &str, speech: &Speech<'_>) -> String {
    Some(format!("kind.{kind}")).filter(|key| speech.word(key) != *key).unwrap_or_else(|| kind.to_owned())
}

pub(crate) fn account_view(account: &Account) -> AccountView {
    AccountView {
        user: account.user.to_string(),
        name: account.name.clone(),
        roles: strings(&account.roles),
        employee_id: account.employee_id.clone(),
        on_file: None,
        enabled: account.enabled,
        unconfirmed: None,
    }
}

pub fn site_view(tenant: &Tenant) -> SiteView {
    let profile = &tenant.profile;
    SiteView {
        tenant: profile.id.to_string(),
        name: profile.name.clone(),
        time_zone: profile.time_zone.name().to_owned(),
        recovery_code: None,
        date_order: None,
        demo: profile.demo_until.map(|stale_at| DemoView {
            people: tenant.accounts.values().map(account_view).collect(),
            passphrase: DEMO_PASSPHRASE.to_owned(),
            stale_at,
        }),
    }
}
