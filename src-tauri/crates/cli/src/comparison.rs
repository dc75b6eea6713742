//! One compared execution, in lines.

use aval_protocol::{Comparison, Decision, Side};

use crate::output::code;

/// None if no rule did.
pub fn kept<'a>(rules: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let rules = Vec::from_iter(rules.into_iter().map(String::as_str));
    (!rules.is_empty()).then(|| {
        format!(
            "These rules read health data, which was withheld, so they keep their recorded verdicts: {}.",
            rules.join(", ")
        )
    })
}

pub fn described(row: &Comparison) -> Vec<String> {
    let outcome = |side: &Side| match (side.decision, side.answer) {
        (Some(Decision::ReadyForRelease), _) => {
            format!("ready ({} to sign, risk {})", side.approvals_required, code(&side.risk))
        }
        (Some(Decision::Blocked), _) => "blocked".to_owned(),
        (None, Some(answer)) => code(&answer),
        (None, None) => side.reason.clone().unwrap_or("undecided".to_owned()),
    };
    let turn = if row.comparable {
        format!("{} → {}", outcome(&row.before), outcome(&row.after))
    } else {
        String::new()
    };
    let findings = [("-", &row.before), ("+", &row.after)].into_iter().flat_map(|(sign, side)| {
        side.findings.iter().map(move |found| {
            format!(
                "    {sign} {} {} {}  {}",
                code(&found.verdict),
                found.rule,
                found.subject_name.as_ref().unwrap_or(&found.subject),
                found.message
            )
        })
    });
    [format!("  {}  {}  {turn}", row.permit_id, row.execution_id)]
        .into_iter()
        .chain(findings)
        .chain(row.missing.iter().map(|lack| format!("    {lack}")))
        .collect()
}
