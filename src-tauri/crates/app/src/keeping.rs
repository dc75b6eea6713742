//! Which system keeps each kind of record, and so which changes a person can make here.

use aval_engine::{Account, Bundle, Connection, Duty, Phrase, Query, Tenant, Tie};
use serde_json::Value;

use crate::problem::Problem;

const SUPPLEMENT: &str = "record.supplement";
pub(crate) const SUSPEND: &str = "workPermit.suspend";

/// The remote system that keeps the records which this capability would change, or None if the register does.
/// A permit's gas tests, isolations and analyses are changed in the system that keeps the permit.
pub(crate) fn kept_by<'a>(tenant: &'a Tenant, capability: &str) -> Option<&'a Connection> {
    let kind = capability.split('.').next().unwrap_or_default();
    let of_permit = ["riskAnalysis", "gasTest", "isolation"].contains(&kind).then_some("workPermit");
    let mut reads = [kind]
        .into_iter()
        .chain(of_permit)
        .flat_map(|kind| [format!("{kind}.get"), format!("{kind}.search")]);
    reads.find_map(|read| tenant.connection(&read.as_str().into(), Duty::Primary))
}

/// Whether a suspension would go to the system that permits are read from.
pub(crate) fn can_suspend(tenant: &Tenant) -> bool {
    let address = |capability: &str| tenant.connection(&capability.into(), Duty::Primary).map(|it| &it.url);
    address(SUSPEND) == address("workPermit.get")
}

/// Whether the policies could allow it, on some record.
pub(crate) fn roles_allow(account: &Account, bundle: &Bundle, capability: &str) -> bool {
    [Tie::ALL, &[]].iter().any(|ties| ties_allow(account, bundle, capability, ties))
}

pub(crate) fn ties_allow(account: &Account, bundle: &Bundle, capability: &str, ties: &[Tie]) -> bool {
    let query = Query { capability: capability.into(), args: Value::Null, fields: Default::default() };
    bundle.grant_change(account, query, true, ties).is_some()
}

/// Who is inside cannot wait for an approver to replace an outdated bundle, so these go by the one that is offered.
pub(crate) fn keeps_the_muster(capability: &str) -> bool {
    ["entry.", "lock.", "briefing."].iter().any(|kind| capability.starts_with(kind))
}

/// The changes that the person could make here, if the records allow.
pub(crate) fn may_change(account: &Account, tenant: &Tenant, bundle: &Bundle) -> Vec<String> {
    let possible = |capability: &&str| match *capability {
        SUSPEND => can_suspend(tenant),
        SUPPLEMENT => bundle
            .description
            .kinds
            .iter()
            .any(|it| it.fields.iter().any(|it| it.supplied) && kept_by(tenant, &it.name).is_some()),
        other => kept_by(tenant, other).is_none(),
    };
    let all = bundle.capabilities.keys().map(|capability| capability.as_str());
    all.filter(possible)
        .filter(|capability| roles_allow(account, bundle, capability))
        .map(str::to_owned)
        .collect()
}

pub(crate) fn kept_elsewhere(system: &Connection) -> Problem {
    Problem::refused(Phrase::new("no.elsewhere").with("system", &system.name))
}
