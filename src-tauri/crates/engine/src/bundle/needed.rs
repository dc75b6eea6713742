//! The fields that are Aval's own, and not a bundle's to define.

use super::RecordKind;

/// Those that Aval's own steps read: by kind, what they must hold and their names.
const NEEDED: [(&str, &[(&str, &str)]); 8] = [
    (
        "permits",
        &[
            ("text", "id title description areaId"),
            ("a person", "requestedBy crew.employeeId"),
            ("a person, readOnly", "heldBy"),
            ("text, readOnly", "onPaper"),
            ("a list of text", "assetIds isolationPoints gasPoints"),
            ("a time", "startsAt endsAt"),
            ("a time, readOnly", "extendTo shiftFrom handedBackAt"),
            ("a whole number, readOnly", "version"),
            ("yes or no, readOnly", "started complete"),
            ("a list of an enum", "work"),
            ("an enum", "crew.role"),
            ("one of ACCEPTED CANCELLED CLOSED DRAFT HANDED_BACK RELEASED REQUESTED SUSPENDED", "status"),
        ],
    ),
    ("employees", &[("text", "id name employer"), ("one of ACTIVE ON_LEAVE TERMINATED", "status")]),
    (
        "areas",
        &[
            ("text", "id name"),
            ("text, readOnly", "alarmReason"),
            ("a list of text", "adjacent"),
            ("yes or no, readOnly", "alarm"),
            ("a time, readOnly", "alarmSince"),
        ],
    ),
    (
        "riskAnalyses",
        &[
            ("text", "id permitId hazards.hazard hazards.control"),
            ("a person, readOnly", "writtenBy approvedBy"),
            ("a whole number, readOnly", "version"),
            ("one of APPROVED DRAFT, readOnly", "status"),
            ("one of CRITICAL HIGH LOW MEDIUM", "residualRisk"),
        ],
    ),
    (
        "gasTests",
        &[
            ("text", "id permitId point"),
            ("a person", "testedBy"),
            ("text, readOnly", "voidedBecause"),
            ("a time", "at"),
            ("a time, readOnly", "recordedAt"),
        ],
    ),
    (
        "isolations",
        &[
            ("text", "id permitId point"),
            ("a person", "appliedBy verifiedBy"),
            ("one of APPLIED PLANNED REMOVED VERIFIED", "state"),
        ],
    ),
    // A bundle need not have these two. If it does, an import guards them in ways of their own.
    ("exams", &[("text", "employeeId"), ("a day", "date"), ("one of FIT UNFIT", "result")]),
    ("trainings", &[("text", "employeeId course"), ("a day", "completedOn validUntil")]),
];
/// Aval writes these where a bundle has them.
const WRITTEN: [&str; 8] = [
    "testedLately",
    "firm",
    "attested",
    "attestedBy",
    "laterIds",
    "inspectedAt",
    "inspectedBy",
    "sharedFrom",
];

impl RecordKind {
    /// What each field that Aval reads must hold, and its path.
    pub(super) fn needed(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let own = NEEDED.iter().filter(|(plural, _)| *plural == self.plural).flat_map(|(_, fields)| *fields);
        own.flat_map(|(wanted, paths)| paths.split(' ').map(|path| (*wanted, path)))
    }

    /// Whether the field is Aval's own, and not one that a bundle has added.
    pub fn is_built_in(&self, field: &str) -> bool {
        let is_it = |path: &str| path == field || path.split('.').next() == Some(field);
        self.needed().any(|(_, path)| is_it(path)) || (WRITTEN.contains(&field) && !self.is_made_up())
    }

    /// Whether Aval acts on each of the field's values, so that a bundle can add none.
    pub fn has_fixed_values(&self, field: &str) -> bool {
        self.needed().any(|(wanted, path)| path == field && wanted.starts_with("one of"))
    }
}
