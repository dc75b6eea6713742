//! The permit that is posted at the job, and the blank form that serves in an outage.

use std::collections::BTreeSet;

use aval_engine::bundle::Description;
use aval_engine::{Hash, Instant, Phrase, Speech, Tenant};
use aval_protocol::{Atmosphere, ExecutionView, FindingView, Gas, GasTestView, PermitView, RiskAnalysis};
use serde_json::json;

use crate::Unwritable;
use crate::report::Words;
use crate::sheet::{BODY, SMALL, STRONG, Sheet, TITLE};

/// The share of the width that the QR code leaves free.
const BESIDE_CODE: f32 = 0.79;

/// What ties the paper to the journal.
pub struct Stamp {
    /// The hash of the execution's last entry.
    pub hash: Hash,
    pub signer: String,
    pub at: Instant,
}

/// The records of one of the bundle's own kinds, in words.
pub struct Listing {
    pub title: String,
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

fn description<'a>(speech: &Speech<'a>) -> Result<&'a Description, Unwritable> {
    speech.description.ok_or_else(|| Unwritable::because("there is no bundle to print from"))
}

/// The permit as a PDF. `open` has the findings that reveal nothing of anyone's health, and nor may `view.now`.
pub fn permit(
    site: &str,
    speech: &Speech<'_>,
    view: &ExecutionView,
    open: &[FindingView],
    (analyses, listings): (&[RiskAnalysis], &[Listing]),
    stamp: &Stamp,
) -> Result<Vec<u8>, Unwritable> {
    let (words, mut sheet) = (Words(speech), Sheet::new());
    let paper = &description(speech)?.vocabulary.paper;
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

    for Listing { title, headers, rows } in listings {
        sheet.heading(title);
        sheet.table(
            Vec::from_iter(headers.iter().map(|header| (1.0 / headers.len() as f32, header.clone()))),
            rows,
        );
    }
    if let Some(Atmosphere { gases, tests, .. }) = &view.atmosphere {
        let row = |test: &GasTestView| {
            let reading = |Gas { name, .. }: &Gas| match test
                .readings
                .get(name)
                .copied()
                .flatten()
                .map(|it| speech.value(&json!(it), ""))
            {
                Some(value) if test.outside.contains(name) => {
                    format!("{value} {}", speech.word("paper.outside"))
                }
                value => value.unwrap_or("—".to_owned()),
            };
            [test.point.clone().unwrap_or_default(), words.time(test.at)]
                .into_iter()
                .chain(gases.iter().map(reading))
                .collect()
        };
        readings(
            &mut sheet,
            speech,
            gases,
            tests.iter().filter(|test| test.current).map(row).chain(blanks(3)),
        );
    }

    sheet.heading(&words.of("signatures"));
    let resolution = view.conflict.iter().flat_map(|conflict| &conflict.resolution);
    let signatures = resolution.chain(&view.votes).map(|signed| {
        let meaning =
            [speech.word(&format!("meaning.{:?}", signed.meaning))].into_iter().chain(signed.reason.clone());
        [signed.by.name.clone(), words.time(signed.at), meaning.collect::<Vec<_>>().join(": ")]
    });
    sheet.table(words.columns([(0.3, "name"), (0.2, "time"), (0.5, "meaning")]), signatures);
    ink(&mut sheet, speech, (&[], &paper.signers, &["accepted", "handedOver", "handedBack"]));

    // The ticks of its release would say that all is well.
    if now.clear {
        checks(&mut sheet, speech, view, open, &paper.unprinted);
    }

    sheet.heading(&words.of("proof"));
    let facts = [
        ("execution", view.execution_id.clone()),
        ("hash", stamp.hash.to_string()),
        ("signer", stamp.signer.clone()),
        ("printed", words.time(stamp.at)),
    ];
    sheet.facts(facts.map(|(key, value)| (words.of(key), value)));
    limits(&mut sheet, speech, &paper.not_covered);
    sheet.pdf(
        &format!("{} · {}", view.permit_id, view.execution_id),
        (!now.clear).then(|| speech.word("paper.notClearMark")).as_deref().or(view.demo.then_some("DEMO")),
    )
}

pub fn blank_permit(tenant: &Tenant, speech: &Speech<'_>) -> Result<Vec<u8>, Unwritable> {
    let (words, mut sheet) = (Words(speech), Sheet::new());
    let description = description(speech)?;
    let paper = &description.vocabulary.paper;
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
    labels.into_iter().for_each(|label| sheet.line_to_fill(&speech.label(label)));
    for field in description.added_to_permit() {
        let boxes = field.choices.iter().map(|choice| format!(" ☐ {}", speech.label(&choice.label)));
        sheet.line_to_fill(&[speech.label(&field.label)].into_iter().chain(boxes).collect::<String>());
    }

    sheet.heading(&speech.word("work"));
    for kinds in Vec::from_iter(description.work().map(|work| format!("☐ {}", speech.word(work)))).chunks(3)
    {
        sheet.space(4.0);
        sheet.row(&kinds.iter().map(|kind| (0.33, kind.as_str(), BODY)).collect::<Vec<_>>());
    }
    sheet.heading(&speech.word("crew"));
    sheet.form(words.columns([(0.3, "name"), (0.15, "employee"), (0.2, "role"), (0.35, "ink")]), blanks(6));
    sheet.heading(&speech.word("hazards"));
    sheet.form([(0.4, speech.word("hazard")), (0.6, speech.word("control"))], blanks(4));
    sheet.heading(&words.of("checks"));
    for check in &paper.checks {
        sheet.space(4.0);
        sheet.text(&format!("☐ {}", speech.word(check)), BODY);
    }
    sheet.heading(&speech.word("isolationPoints"));
    sheet.form(["point", "appliedBy", "verifiedBy"].map(|label| (0.333, speech.word(label))), blanks(3));
    for (work, items) in description.work().filter_map(|work| Some((work, description.checklists.get(work)?)))
    {
        sheet.heading(&speech.say(&Phrase::new("paper.itemsFor").with("work", work)));
        for item in items {
            let or_not =
                if item.may_not_apply { speech.word("paper.orNotApplicable") } else { String::new() };
            sheet.space(2.0);
            sheet.text(&format!("☐ {} {or_not}", speech.word(&item.label())), BODY);
        }
    }
    for kind in description.plain().filter(|kind| kind.printed && kind.answers().is_none()) {
        let fields = kind.on_paper();
        sheet.heading(&speech.label(&kind.title));
        sheet.form(
            Vec::from_iter(fields.iter().map(|it| (1.0 / fields.len() as f32, speech.label(&it.label)))),
            blanks(2),
        );
    }
    readings(
        &mut sheet,
        speech,
        &Vec::from_iter(description.gases().map(|(field, _)| Gas::of(field, speech))),
        blanks(4),
    );
    ink(&mut sheet, speech, (&["approver", "second"], &paper.signers, &["accepted", "handedBack"]));
    limits(&mut sheet, speech, &paper.not_covered);
    sheet.pdf(&speech.word("paper.blank"), tenant.profile.demo_until.map(|_| "DEMO"))
}

/// The table of checks. Anyone may read the permit at the job, so a rule about health is only named, once for
/// the whole crew.
fn checks(
    sheet: &mut Sheet,
    speech: &Speech<'_>,
    view: &ExecutionView,
    open: &[FindingView],
    unprinted: &[String],
) {
    let (words, mut named) = (Words(speech), BTreeSet::new());
    let rows = view
        .findings
        .iter()
        .filter(|finding| !finding.inference && !unprinted.contains(&finding.rule))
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

fn blanks(count: usize) -> impl Iterator<Item = Vec<String>> {
    std::iter::repeat_n(vec![String::new()], count)
}

fn readings(sheet: &mut Sheet, speech: &Speech<'_>, gases: &[Gas], rows: impl Iterator<Item = Vec<String>>) {
    let words = Words(speech);
    sheet.heading(&words.of("readings"));
    let point = if gases.len() > 4 { 0.18 } else { 0.28 };
    let each =
        gases.iter().map(|gas| ((0.8 - point) / gases.len() as f32, format!("{}, {}", gas.label, gas.unit)));
    sheet
        .form(Vec::from_iter(words.columns([(point, "point"), (0.2, "time")]).into_iter().chain(each)), rows);
}

/// The lines to sign on: the bundle's own, between those that every permit has.
fn ink(sheet: &mut Sheet, speech: &Speech<'_>, (before, own, after): (&[&str], &[String], &[&str])) {
    let words = Words(speech);
    sheet.heading(&words.of("inInk"));
    let key = |line: &&str| format!("paper.ink.{line}");
    let rows = before
        .iter()
        .map(key)
        .chain(own.iter().cloned())
        .chain(after.iter().map(key))
        .map(|key| [speech.word(&key)]);
    sheet.form(words.columns([(0.3, "meaning"), (0.25, "name"), (0.15, "time"), (0.3, "ink")]), rows);
}

fn limits(sheet: &mut Sheet, speech: &Speech<'_>, keys: &[String]) {
    for key in keys {
        sheet.space(5.0);
        sheet.text(&speech.word(key), SMALL);
    }
}
