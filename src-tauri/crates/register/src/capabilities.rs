//! What each capability means, whichever way the records are kept.

use aval_engine::bundle::Description;
use aval_engine::{Cause, Failure, Query};
use serde_json::{Value, json};

use crate::kind::{Kind, OCCUPIED, STATUSES, filing};

pub(crate) enum Operation<'a> {
    Get(Kind<'a>, &'a str),
    /// The records that are filed under any of these keys.
    Search(Kind<'a>, Vec<String>),
    /// A list of the one record with that id, if there is one.
    Only(Kind<'a>, &'a str),
    /// The permits that have had a gas test lately.
    Tested,
    Authorship,
    Releases,
    Release(&'a str),
}

impl<'a> Operation<'a> {
    pub(crate) fn of(description: &'a Description, query: &'a Query) -> Result<Self, Failure> {
        let id = query.args["id"].as_str().unwrap_or_default();
        Ok(match query.capability.as_str() {
            "workPermit.get" => Self::Get(Kind::Permits, id),
            "employee.get" => Self::Get(Kind::Employees, id),
            "workPermit.search" if query.args["testedLately"] == true => Self::Tested,
            "area.search" if let Some(id) = query.args["only"].as_str() => Self::Only(Kind::Areas, id),
            "job.search" => Self::Only(Kind::Jobs, id),
            "muster.search" => Self::Search(Kind::Jobs, vec![OCCUPIED.to_owned()]),
            "authorship.search" => Self::Authorship,
            "release.search" => Self::Releases,
            "workPermit.search" => {
                let asked = query.args["status"]
                    .as_array()
                    .map(|statuses| statuses.iter().filter_map(Value::as_str).collect());
                Self::Search(
                    Kind::Permits,
                    asked.unwrap_or(STATUSES.to_vec()).into_iter().chain([""]).map(str::to_owned).collect(),
                )
            }
            "workPermit.release" => Self::Release(id),
            other => {
                let kind = Kind::read_by(description, other)
                    .ok_or_else(|| Failure::because(Cause::Refused, "it has no such capability"))?;
                Self::Search(
                    kind,
                    vec![kind.owner().map(|owner| filing(Some(owner), id)).unwrap_or_default()],
                )
            }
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
