//! The kinds of record that the register keeps, and what each is filed under.

use aval_engine::bare_tag;
use aval_engine::bundle::{Description, Owner, RecordKind};
use serde_json::Value;

pub(crate) const STATUSES: [&str; 8] =
    ["DRAFT", "REQUESTED", "RELEASED", "ACCEPTED", "SUSPENDED", "HANDED_BACK", "CLOSED", "CANCELLED"];
pub(crate) const OPEN: &str = "OPEN";
pub(crate) const DECLINED: &str = "declined";
/// What a job is filed under: someone is inside, or else a lock is on, or neither.
pub(crate) const OCCUPIED: &str = "occupied";
pub(crate) const LOCKED: &str = "locked";
pub(crate) const IDLE: &str = "idle";
pub(crate) const WITHDRAWN: &str = "withdrawn";

#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    Areas,
    Employees,
    Permits,
    RiskAnalyses,
    GasTests,
    Isolations,
    /// One that only the bundle knows.
    Plain(&'a RecordKind),
    /// The register's own, wherever the permit is kept. The rules read it.
    Jobs,
    // This kind and those after it are the register's own, and no capability reads them.
    Alerts,
    Entries,
    Notes,
    Imports,
    Mappings,
    Receipts,
    Tested,
    Attachments,
    Submissions,
    Supplements,
    /// Which permits each person has requested.
    Requests,
}

/// What the records of a permit, a person or an asset are filed under.
pub(crate) fn filing(owner: Option<Owner>, id: &str) -> String {
    if owner.is_some_and(Owner::is_tagged) { bare_tag(id) } else { id.to_owned() }
}

/// What the changes to them are found by. A person's id has no such beginning.
pub(crate) fn holder(owner: Owner, id: &str) -> String {
    if owner == Owner::Person {
        id.to_owned()
    } else {
        format!("{} {}", owner.resource(), filing(Some(owner), id))
    }
}

/// What the changes to an area or to one of the plant's things are found by.
pub(crate) fn thing(plural: &str, id: &str) -> String {
    format!("{plural} {}", bare_tag(id))
}

impl<'a> Kind<'a> {
    pub fn of(described: &'a RecordKind) -> Self {
        let fixed = [
            Self::Areas,
            Self::Employees,
            Self::Permits,
            Self::RiskAnalyses,
            Self::GasTests,
            Self::Isolations,
        ];
        fixed.into_iter().find(|kind| kind.name() == described.plural).unwrap_or(Self::Plain(described))
    }

    pub fn all(description: &'a Description) -> impl Iterator<Item = Self> {
        description.kinds.iter().map(Self::of)
    }

    /// The kind of record that a capability returns, if it is one of a site's reads.
    pub fn read_by(description: &'a Description, capability: &str) -> Option<Self> {
        if ["job.search", "muster.search"].contains(&capability) {
            return Some(Self::Jobs);
        }
        let is_read =
            capability.ends_with(".search") || ["workPermit.get", "employee.get"].contains(&capability);
        description
            .kind_of(capability)
            .filter(|_| is_read && capability.matches('.').count() == 1)
            .map(Self::of)
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Areas => "areas",
            Self::Employees => "employees",
            Self::Permits => "permits",
            Self::RiskAnalyses => "riskAnalyses",
            Self::GasTests => "gasTests",
            Self::Isolations => "isolations",
            Self::Plain(kind) => &kind.plural,
            Self::Jobs => "jobs",
            Self::Entries => "entries",
            Self::Alerts => "alerts",
            Self::Notes => "notes",
            Self::Imports => "imports",
            Self::Mappings => "mappings",
            Self::Receipts => "receipts",
            Self::Tested => "tested",
            Self::Attachments => "attachments",
            Self::Submissions => "submissions",
            Self::Supplements => "supplements",
            Self::Requests => "requests",
        }
    }

    pub(crate) fn owner(self) -> Option<Owner> {
        match self {
            Self::RiskAnalyses | Self::GasTests | Self::Isolations | Self::Entries => Some(Owner::Permit),
            Self::Plain(kind) => kind.of,
            _ => None,
        }
    }

    /// The permit on whose timeline the record belongs.
    pub(crate) fn permit_of(self, record: &Value) -> Option<&str> {
        record[if matches!(self, Self::Permits | Self::Jobs) { "id" } else { "permitId" }].as_str()
    }

    /// Whose record it is, for an employee's and for those of a plain kind.
    pub(crate) fn holder_of(self, record: &Value) -> Option<String> {
        match self {
            Self::Employees => record["id"].as_str().map(str::to_owned),
            Self::Plain(kind) if kind.of == Some(Owner::Plant) => {
                Some(thing(&kind.plural, record["id"].as_str()?))
            }
            Self::Supplements if record["kind"] == Self::Areas.name() => {
                Some(thing(Self::Areas.name(), record["record"].as_str()?))
            }
            Self::Plain(kind) => Some(holder(kind.of?, record[kind.owner_field()].as_str()?)),
            _ => None,
        }
    }

    /// The key that a search finds this record by. A permit with an unknown status gets the empty key, which
    /// every search includes, because the permit might be open.
    pub(crate) fn filed_under(self, record: &Value) -> String {
        let key = match self {
            _ if record.is_null() => Some(WITHDRAWN),
            Self::Tested => record["day"].as_str(),
            Self::Jobs if !record["inside"][0].is_null() => Some(OCCUPIED),
            Self::Jobs => Some(if record["locks"][0].is_null() { IDLE } else { LOCKED }),
            Self::Attachments => record["holder"].as_str(),
            Self::Requests => record["requestedBy"].as_str(),
            Self::Submissions => Some(if record["declinedBecause"].is_null() { OPEN } else { DECLINED }),
            Self::Alerts => {
                (record["clearedAt"].is_null() || record["acknowledgedBy"].is_null()).then_some(OPEN)
            }
            Self::Permits => record["status"].as_str().filter(|status| STATUSES.contains(status)),
            _ => self.owner().and_then(|owner| record[owner.field()].as_str()),
        };
        filing(self.owner(), key.unwrap_or_default())
    }
}
