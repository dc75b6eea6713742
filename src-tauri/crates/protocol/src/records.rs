//! The fields of each record that Aval's own steps read. A source's may lack any, so each is optional. The bundle
//! describes the rest.

use aval_engine::{Instant, Risk};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

macro_rules! codes {
    ($($name:ident { $($code:ident),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
        #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
        pub enum $name { $($code),* }
    )*};
}

codes! {
    PermitStatus { Draft, Requested, Released, Accepted, Suspended, HandedBack, Closed, Cancelled }
    AnalysisStatus { Draft, Approved }
    IsolationState { Planned, Applied, Verified, Removed }
    EmployeeStatus { Active, OnLeave, Terminated }
}

macro_rules! records {
    ($($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {$(
            $(#[$doc])*
            #[serde(skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            pub $field: Option<$kind>,
        )*
            #[serde(flatten)]
            #[ts(skip)]
            pub more: crate::Fields,
        }
    )*};
}

records! {
    /// The register keeps the fields from `extendTo` on itself, whatever a form sends.
    Permit {
        /// Left out, a new permit is given the next number.
        id: String,
        /// Left out for a new permit. Otherwise the version that was edited.
        version: u32,
        title: String,
        description: String,
        /// A form may send `DRAFT` or `REQUESTED`. A suspended permit stays so.
        status: PermitStatus,
        work: Vec<String>,
        area_id: String,
        asset_ids: Vec<String>,
        isolation_points: Vec<String>,
        gas_points: Vec<String>,
        starts_at: Instant,
        ends_at: Instant,
        /// An employee id.
        requested_by: String,
        /// A person with two roles is listed twice.
        crew: Vec<Member>,
        /// The end that has been asked for. It is not in force until a new execution releases it.
        extend_to: Instant,
        /// Where its latest extension began.
        shift_from: Instant,
        /// The employee who took it over at the latest handover, while it stays accepted.
        held_by: String,
        /// Its crew has accepted it, at some time.
        started: bool,
        /// Whether the work was complete when it was handed back.
        complete: bool,
        handed_back_at: Instant,
        /// The number of the paper form that it was issued on.
        on_paper: String,
        /// The contractor that its requester worked for when it was saved.
        firm: String,
        /// The final inspection that ended its fire watch.
        inspected_at: Instant,
        inspected_by: String,
    }
    Member { employee_id: String, role: String }
    /// The register keeps `status`, `version`, `writtenBy` and `approvedBy` itself. An edit sends the `version` that it saw.
    RiskAnalysis {
        id: String,
        permit_id: String,
        version: u32,
        status: AnalysisStatus,
        residual_risk: Risk,
        hazards: Vec<Hazard>,
        /// An employee id.
        written_by: String,
        /// An employee id.
        approved_by: String,
    }
    Hazard { hazard: String, control: String }
    GasTest {
        id: String,
        permit_id: String,
        point: String,
        /// By default, now.
        at: Instant,
        /// The register stamps it, whatever a form sends.
        recorded_at: Instant,
        /// An employee id.
        tested_by: String,
        voided_because: String,
    }
    /// A permit has one for each point.
    Isolation {
        id: String,
        permit_id: String,
        point: String,
        state: IsolationState,
        applied_by: String,
        verified_by: String,
        /// The permit for which it was applied and verified, if another.
        shared_from: String,
    }
    Area {
        /// Left out for a new area.
        id: String,
        name: String,
        adjacent: Vec<String>,
        alarm: bool,
        alarm_reason: String,
        alarm_since: Instant,
    }
    Employee {
        /// For a new person, their number. A contractor's id is then made of their employer and that number.
        id: String,
        name: String,
        /// Left out for the site's own people.
        employer: String,
        status: EmployeeStatus,
    }
}
