//! The permit that is posted at the job, and the blank form that serves in an outage.

use std::collections::BTreeSet;

use aval_engine::{Hash, Instant, Phrase, Speech, Tenant};
use aval_protocol::{ExecutionView, FindingView, PermitView, RiskAnalysis};
use serde_json::json;

use crate::Unwritable;
use crate::report::Words;
use crate::sheet::{BODY, SMALL, STRONG, Sheet, TITLE};

const KINDS_OF_WORK: [&str; 9] = [
    "GENERAL",
    "HEIGHT",
    "CONFINED_SPACE",
    "HOT_WORK",
    "ELECTRICAL",
    "LINE_BREAK",
    "FLAMMABLES",
    "LIFTING",
    "RETURN_TO_SERVICE",
];
/// Rules that are left off the paper: `exam.return` would reveal a long illness, and `permit.status`
/// describes the permit before its release.
const UNPRINTED: [&str; 2] = ["exam.return", "permit.status"];
/// The share of the width that the QR code leaves free.
const BESIDE_CODE: f32 = 0.79;

/// What ties the paper to the journal.
pub struct Stamp {
    /// The hash of the execution's last entry.
    pub hash: Hash,
    pub signer: String,
    pub at: Instant,
}

/// The permit as a PDF. `open` has the findings that reveal nothing of anyone's health, and nor may `view.now`.
pub fn permit(
    site: &str,
    speech: &Speech<'_>,
    view: &ExecutionView,
    open: &[FindingView],
    analyses: &[RiskAnalysis],
    stamp: &Stamp,
) -> Result<Vec<u8>, Unwritable> {
    let (words, mut sheet) = (Words(speech), Sheet::new());
    let signed = view.permit.clone().ok_or_else(|| Unwritable::because("the release read no permit"))?;
    let permit = PermitView { ends_at: signed.extend_to.or(signed.ends_at), ..signed };

    let below_code = sheet.code(&format!("aval:{}:{}:{}", view.tenant, view.execution_id, stamp.hash))?;
    let now = view.now.as_ref().ok_or_else(|| Unwritable::because("the permit was not judged"))?;
    let holds = Phrase::new("paper.holds").with("from", permit.starts_at).with("to", permit.ends_at);
    sheet.row(&[(BESIDE_CODE, &format!("{} · {}", site, speech.word("paper.permit")), SMALL)]);
    sheet.row(&[(
        BESIDE_CODE,
        &format!("{}  {}", view.permit_id, permit.title.clone().unwrap_or_default()),
        TITLE,
    )]);
    sheet.space(6.0);
    if now.clear {
        sheet.row(&[(BESIDE_CODE, &speech.say(&holds), STRONG)]);
        sheet.row(&[(BESIDE_CODE, &speech.say(&Phrase::new("paper.stands").with("at", now.at)), BODY)]);
    } else {
        sheet.row(&[(BESIDE_CODE, &speech.word("paper.notClear"), TITLE)]);
        now.problems.iter().for_each(|problem| sheet.row(&[(BESIDE_CODE, problem, STRONG)]));
    }
    sheet.row(&[(BESIDE_CODE, &speech.word(if view.demo { "paper.demo" } else { "paper.stop" }), BODY)]);
    sheet.skip_to(below_code);
    let risk = view.risk.map(|risk| speech.value(&json!(risk), "word")).unwrap_or_default();
    sheet.facts(words.permit(&permit).into_iter().chain([(words.of("risk"), risk)]));

    sheet.heading(&speech.word("crew"));
    let crew = permit.crew.iter().map(|member| {
        [
            member.name.clone().unwrap_or_default(),
            member.employee_id.clone(),
            member.roles.join(", "),
            String::new(),
        ]
    });
    sheet.form(words.columns([(0.3, "name"), (0.15, "employee"), (0.2, "role"), (0.35, "ink")]), crew);

    let hazards: Vec<_> = analyses.iter().flat_map(|analysis| analysis.hazards.iter().flatten()).collect();
    if !hazards.is_empty() {
        sheet.heading(&speech.word("hazards"));
        let rows =
            hazards.iter().map(|it| [&it.hazard, &it.control].map(|text| text.clone().unwrap_or_default()));
        sheet.table([(0.4, speech.word("hazard")), (0.6, speech.word("control"))], rows);
    }

    if let Some(atmosphere) = &view.atmosphere {
        let reading =
            |value: Option<f64>| value.map_or("—".to_owned(), |value| speech.value(&json!(value), ""));
        let tests = atmosphere.tests.iter().filter(|test| test.current).map(|test| {
            let [o2, lel, h2s, co] = [("o2", test.o2), ("lel", test.lel), ("h2s", test.h2s), ("co", test.co)]
                .map(|(gas, value)| {
                    let mark = test
                        .outside
                        .iter()
                        .any(|own| own == gas)
                        .then(|| format!(" {}", speech.word("paper.outside")));
                    reading(value) + &mark.unwrap_or_default()
                });
            [test.point.clone().unwrap_or_default(), words.time(test.at), o2, lel, h2s, co]
        });
        readings(&mut sheet, speech, tests.chain(blanks(3)));
    }

    sheet.heading(&words.of("signatures"));
    let resolution = view.conflict.iter().flat_map(|conflict| &conflict.resolution);
    let signatures = resolution.chain(&view.votes).map(|signed| {
        let meaning =
            [speech.word(&format!("meaning.{:?}", signed.meaning))].into_iter().chain(signed.reason.clone());
        [signed.by.name.clone(), words.time(signed.at), meaning.collect::<Vec<_>>().join(": ")]
    });
    sheet.table(words.columns([(0.3, "name"), (0.2, "time"), (0.5, "meaning")]), signatures);
    ink(&mut sheet, speech, &["supervisor", "attendant", "accepted", "handedOver", "handedBack"]);

    // The ticks of its release would say that all is well.
    if now.clear {
        checks(&mut sheet, speech, view, open);
    }

    sheet.heading(&words.of("proof"));
    let facts = [
        ("execution", view.execution_id.clone()),
        ("hash", stamp.hash.to_string()),
        ("signer", stamp.signer.clone()),
        ("printed", words.time(stamp.at)),
    ];
    sheet.facts(facts.map(|(key, value)| (words.of(key), value)));
    limits(&mut sheet, speech);
    sheet.pdf(
        &format!("{} · {}", view.permit_id, view.execution_id),
        (!now.clear).then(|| speech.word("paper.notClearMark")).as_deref().or(view.demo.then_some("DEMO")),
    )
}

pub fn blank_permit(tenant: &Tenant, speech: &Speech<'_>) -> Result<Vec<u8>, Unwritable> {
    let (words, mut sheet) = (Words(speech), Sheet::new());
    sheet.text(&tenant.profile.name, SMALL);
    sheet.text(&speech.word("paper.blank"), TITLE);
    sheet.text(&speech.word("paper.blankUse"), BODY);
    sheet.space(4.0);
    let labels = [
        "paper.formNumber",
        "title",
        "description",
        "areaId",
        "startsAt",
        "endsAt",
        "assetIds",
        "requestedBy",
    ];
    labels.into_iter().for_each(|label| sheet.line_to_fill(&speech.word(label)));

    sheet.heading(&speech.word("work"));
    for kinds in KINDS_OF_WORK.map(|work| format!("☐ {}", speech.word(work))).chunks(3) {
        sheet.space(4.0);
        sheet.row(&kinds.iter().map(|kind| (0.33, kind.as_str(), BODY)).collect::<Vec<_>>());
    }
    sheet.heading(&speech.word("crew"));
    sheet.form(words.columns([(0.3, "name"), (0.15, "employee"), (0.2, "role"), (0.35, "ink")]), blanks(6));
    sheet.heading(&speech.word("hazards"));
    sheet.form([(0.4, speech.word("hazard")), (0.6, speech.word("control"))], blanks(4));
    sheet.heading(&words.of("checks"));
    for check in ["people", "training", "analysis", "roles", "nearby", "gas", "window"] {
        sheet.space(4.0);
        sheet.text(&format!("☐ {}", speech.word(&format!("paper.check.{check}"))), BODY);
    }
    sheet.heading(&speech.word("isolationPoints"));
    sheet.form(["point", "appliedBy", "verifiedBy"].map(|label| (0.333, speech.word(label))), blanks(3));
    readings(&mut sheet, speech, blanks(4));
    ink(
        &mut sheet,
        speech,
        &["approver", "secondApprover", "supervisor", "attendant", "accepted", "handedBack"],
    );
    limits(&mut sheet, speech);
    sheet.pdf(&speech.word("paper.blank"), tenant.profile.demo_until.map(|_| "DEMO"))
}

/// The table of checks. Anyone may read the permit at the job, so a rule about health is only named, once for
/// the whole crew.
fn checks(sheet: &mut Sheet, speech: &Speech<'_>, view: &ExecutionView, open: &[FindingView]) {
    let (words, mut named) = (Words(speech), BTreeSet::new());
    let rows = view
        .findings
        .iter()
        .filter(|finding| !finding.inference && !UNPRINTED.contains(&finding.rule.as_str()))
        .filter_map(|finding| {
            let about = finding.subject_name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            let said = if open.iter().any(|it| it.rule == finding.rule) {
                about + &finding.message
            } else {
                named.insert(&finding.rule).then(|| speech.word("paper.everyone"))?
            };
            Some([
                speech.word(&format!("verdict.{:?}", finding.verdict)),
                finding.title.clone(),
                said,
                words.basis(finding),
            ])
        });
    sheet.heading(&words.of("checks"));
    sheet.table(words.columns([(0.1, "verdict"), (0.22, "rule"), (0.44, "finding"), (0.24, "basis")]), rows);
}

fn blanks<const N: usize>(count: usize) -> impl Iterator<Item = [String; N]> {
    std::iter::repeat_n(std::array::from_fn(|_| String::new()), count)
}

fn readings(sheet: &mut Sheet, speech: &Speech<'_>, rows: impl Iterator<Item = [String; 6]>) {
    let words = Words(speech);
    sheet.heading(&words.of("readings"));
    sheet.form(
        words.columns([
            (0.28, "point"),
            (0.2, "time"),
            (0.13, "o2"),
            (0.13, "lel"),
            (0.13, "h2s"),
            (0.13, "co"),
        ]),
        rows,
    );
}

fn ink(sheet: &mut Sheet, speech: &Speech<'_>, lines: &[&str]) {
    let words = Words(speech);
    sheet.heading(&words.of("inInk"));
    let rows = lines
        .iter()
        .map(|line| [speech.word(&format!("paper.ink.{line}")), String::new(), String::new(), String::new()]);
    sheet.form(words.columns([(0.3, "meaning"), (0.25, "name"), (0.15, "time"), (0.3, "ink")]), rows);
}

fn limits(sheet: &mut Sheet, speech: &Speech<'_>) {
    for key in ["paper.notCovered", "paper.notIcp"] {
        sheet.space(5.0);
        sheet.text(&speech.word(key), SMALL);
    }
}
