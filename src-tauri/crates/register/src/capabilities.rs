//! What each capability means, whichever way the records are kept.

use aval_engine::{Cause, Failure, Query};
use serde_json::{Value, json};

pub(crate) const STATUSES: [&str; 8] =
    ["DRAFT", "REQUESTED", "RELEASED", "ACCEPTED", "SUSPENDED", "HANDED_BACK", "CLOSED", "CANCELLED"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Areas,
    Employees,
    Exams,
    Trainings,
    Permits,
    RiskAnalyses,
    GasTests,
    Isolations,
    // This kind and those after it are the register's own, and no capability reads them.
    Alerts,
    Notes,
    Imports,
    Mappings,
    Receipts,
    Tested,
}

impl Kind {
    pub(crate) const ALL: [Self; 8] = [
        Self::Areas,
        Self::Employees,
        Self::Exams,
        Self::Trainings,
        Self::Permits,
        Self::RiskAnalyses,
        Self::GasTests,
        Self::Isolations,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Areas => "areas",
            Self::Employees => "employees",
            Self::Exams => "exams",
            Self::Trainings => "trainings",
            Self::Permits => "permits",
            Self::RiskAnalyses => "riskAnalyses",
            Self::GasTests => "gasTests",
            Self::Isolations => "isolations",
            Self::Alerts => "alerts",
            Self::Notes => "notes",
            Self::Imports => "imports",
            Self::Mappings => "mappings",
            Self::Receipts => "receipts",
            Self::Tested => "tested",
        }
    }

    /// The kind of record that a capability returns, if it is one of a site's reads.
    pub fn read_by(capability: &str) -> Option<Self> {
        match Operation::of(&Query {
            capability: capability.into(),
            args: Value::Null,
            fields: Default::default(),
        }) {
            Ok(Operation::Get(kind, _) | Operation::Search(kind, _)) => Some(kind),
            _ => None,
        }
    }

    /// The permit on whose timeline the record belongs.
    pub(crate) fn permit_of(self, record: &Value) -> Option<&str> {
        record[if self == Self::Permits { "id" } else { "permitId" }].as_str()
    }

    /// The person whose record it is.
    pub(crate) fn person_of(self, record: &Value) -> Option<&str> {
        match self {
            Self::Employees => record["id"].as_str(),
            Self::Exams | Self::Trainings => record["employeeId"].as_str(),
            _ => None,
        }
    }

    /// The key that a search finds this record by. A permit with an unknown status gets the empty key, which
    /// every search includes, because the permit might be open.
    pub(crate) fn filed_under(self, record: &Value) -> &str {
        let key = match self {
            _ if record.is_null() => Some("withdrawn"),
            Self::Areas | Self::Employees | Self::Notes | Self::Imports | Self::Mappings | Self::Receipts => {
                None
            }
            Self::Tested => record["day"].as_str(),
            Self::Alerts => {
                (record["clearedAt"].is_null() || record["acknowledgedBy"].is_null()).then_some(OPEN)
            }
            Self::Exams | Self::Trainings => record["employeeId"].as_str(),
            Self::RiskAnalyses | Self::GasTests | Self::Isolations => record["permitId"].as_str(),
            Self::Permits => record["status"].as_str().filter(|status| STATUSES.contains(status)),
        };
        key.unwrap_or_default()
    }
}

pub(crate) enum Operation<'a> {
    Get(Kind, &'a str),
    /// The records that are filed under any of these keys.
    Search(Kind, Vec<&'a str>),
    /// The permits that have had a gas test lately.
    Tested,
    Authorship,
    Releases,
    Release(&'a str),
}

impl<'a> Operation<'a> {
    pub(crate) fn of(query: &'a Query) -> Result<Self, Failure> {
        let id = query.args["id"].as_str().unwrap_or_default();
        Ok(match query.capability.as_str() {
            "workPermit.get" => Self::Get(Kind::Permits, id),
            "employee.get" => Self::Get(Kind::Employees, id),
            "workPermit.search" if query.args["testedLately"] == true => Self::Tested,
            "authorship.search" => Self::Authorship,
            "release.search" => Self::Releases,
            "workPermit.search" => {
                let asked = query.args["status"]
                    .as_array()
                    .map(|statuses| statuses.iter().filter_map(Value::as_str).collect());
                Self::Search(Kind::Permits, [asked.unwrap_or(STATUSES.to_vec()), vec![""]].concat())
            }
            "area.search" => Self::Search(Kind::Areas, vec![""]),
            "employee.search" => Self::Search(Kind::Employees, vec![""]),
            "exam.search" => Self::Search(Kind::Exams, vec![id]),
            "training.search" => Self::Search(Kind::Trainings, vec![id]),
            "riskAnalysis.search" => Self::Search(Kind::RiskAnalyses, vec![id]),
            "gasTest.search" => Self::Search(Kind::GasTests, vec![id]),
            "isolation.search" => Self::Search(Kind::Isolations, vec![id]),
            "workPermit.release" => Self::Release(id),
            _ => return Err(Failure::because(Cause::Refused, "it has no such capability")),
        })
    }
}

/// The permit once released or extended, provided that it is still at the approved version.
pub(crate) fn released(permit: Option<Value>, args: &Value) -> Result<Value, Failure> {
    let refused = |why: &str| Failure::because(Cause::Refused, why);
    let mut permit = permit.ok_or_else(|| refused("there is no such permit"))?;
    let version = permit["version"].as_i64().filter(|_| permit["version"] == args["version"]);
    let next = version
        .and_then(|version| version.checked_add(1))
        .ok_or_else(|| refused("the permit has changed"))?;
    let extension = permit.as_object_mut().and_then(|fields| fields.shift_remove("extendTo"));
    match (permit["status"].as_str(), extension) {
        (Some("REQUESTED" | "SUSPENDED"), None) => permit["status"] = json!("RELEASED"),
        (Some("RELEASED" | "ACCEPTED"), Some(end)) => {
            permit["shiftFrom"] = std::mem::replace(&mut permit["endsAt"], end)
        }
        _ => return Err(refused("the permit's status does not allow it")),
    }
    permit["version"] = json!(next);
    Ok(permit)
}

pub(crate) const OPEN: &str = "OPEN";
