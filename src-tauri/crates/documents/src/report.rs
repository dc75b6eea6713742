//! An execution as a report: who allowed it, on what evidence, and under which rules.

use aval_engine::{Hash, Instant, Phrase, Signed, Speech, Statement};
use aval_protocol::{ExecutionView, FindingView, LockView, PermitView};
use serde_json::json;

use crate::Unwritable;
use crate::sheet::{BODY, SMALL, STRONG, Sheet, TITLE};

/// What ties the report to the journal.
pub struct Proof {
    /// The execution's last entry.
    pub last: (u64, Hash),
    pub signer: String,
    /// Every signature that was given, whether or not it still counts, with its signer's name.
    pub signatures: Vec<(String, Signed)>,
    /// Who had the report made, and when.
    pub by: String,
    pub at: Instant,
}

/// A document's labels and times, in the reader's language and the site's time zone.
pub(crate) struct Words<'a>(pub &'a Speech<'a>);

impl Words<'_> {
    pub(crate) fn of(&self, key: &str) -> String {
        self.0.word(&format!("column.{key}"))
    }

    pub(crate) fn time(&self, at: impl Into<Option<Instant>>) -> String {
        at.into().map(|at| self.0.value(&json!(at), "time")).unwrap_or_default()
    }

    pub(crate) fn columns<const N: usize>(&self, columns: [(f32, &str); N]) -> [(f32, String); N] {
        columns.map(|(share, key)| (share, self.of(key)))
    }

    pub(crate) fn meaning(&self, Statement { meaning, reason, .. }: &Statement) -> String {
        let meaning = self.0.word(&format!("meaning.{meaning:?}"));
        [meaning].into_iter().chain(reason.clone()).collect::<Vec<_>>().join(": ")
    }

    pub(crate) fn lock_columns(&self) -> [(f32, String); 4] {
        self.columns([(0.4, "name"), (0.2, "employee"), (0.2, "permit"), (0.2, "since")])
    }

    pub(crate) fn lock(&self, it: &LockView) -> [String; 4] {
        [
            it.name.clone().unwrap_or_default(),
            it.employee_id.clone(),
            it.permit_id.clone(),
            self.time(it.since),
        ]
    }

    pub(crate) fn basis(&self, finding: &FindingView) -> String {
        finding
            .law
            .iter()
            .cloned()
            .chain(finding.site_rule.then(|| self.0.word("paper.siteRule")))
            .collect::<Vec<_>>()
            .join("; ")
    }

    fn permit(&self, permit: &PermitView) -> Vec<(String, String)> {
        let hours = [permit.starts_at, permit.ends_at].map(|at| self.time(at)).join(" – ");
        let facts = [
            ("description", permit.description.clone().unwrap_or_default()),
            ("work", permit.work.join(", ")),
            ("areaId", permit.area.clone().unwrap_or_default()),
            ("column.hours", hours),
            ("assetIds", permit.assets.join(", ")),
            ("isolationPoints", permit.isolation_points.join(", ")),
            ("gasPoints", permit.gas_points.join(", ")),
            ("requestedBy", permit.requested_by.clone().unwrap_or_default()),
        ];
        let more = permit.more.iter().map(|it| {
            (it.label.clone(), it.value.clone().unwrap_or_else(|| self.0.word("paper.unreadable")))
        });
        facts.into_iter().map(|(key, value)| (self.0.word(key), value)).chain(more).collect()
    }
}

pub fn report(
    site: &str,
    speech: &Speech<'_>,
    view: ExecutionView,
    health: bool,
    proof: &Proof,
) -> Result<Vec<u8>, Unwritable> {
    let (words, mut sheet) = (Words(speech), Sheet::new());
    let title = view
        .permit
        .as_ref()
        .and_then(|permit| permit.title.clone())
        .unwrap_or(view.request.understood.clone());
    sheet.text(&format!("{} · {}", site, speech.word("paper.report")), SMALL);
    sheet.text(&format!("{}  {title}", view.permit_id), TITLE);
    sheet.space(4.0);
    sheet.text(&view.headline, STRONG);
    sheet.text(&view.summary, BODY);
    sheet.space(6.0);
    let source = view.findings.first().map(|finding| &finding.provenance);
    let facts = [
        ("execution", view.execution_id.clone()),
        ("started", format!("{} · {}", words.time(view.started_at), view.started_by.name)),
        ("ended", words.time(view.ended_at)),
        ("risk", view.risk.map(|risk| speech.value(&json!(risk), "word")).unwrap_or_default()),
        ("bundle", view.bundle.clone()),
        ("knowledge", source.map(|source| source.knowledge_version.clone()).unwrap_or_default()),
        ("policy", source.map(|source| source.policy_version.clone()).unwrap_or_default()),
    ];
    sheet.facts(facts.map(|(key, value)| (words.of(key), value)));
    sheet.text(&speech.word(if health { "paper.withHealth" } else { "paper.withoutHealth" }), SMALL);

    if let Some(permit) = &view.permit {
        sheet.heading(&words.of("permit"));
        let crew = permit.crew.iter().map(|member| {
            format!("{} ({})", member.name.as_ref().unwrap_or(&member.employee_id), member.roles.join(", "))
        });
        sheet.facts(
            words
                .permit(permit)
                .into_iter()
                .chain([(speech.word("crew"), crew.collect::<Vec<_>>().join("; "))]),
        );
    }
    if !proof.signatures.is_empty() {
        sheet.heading(&words.of("signatures"));
        let rows = proof.signatures.iter().map(|(name, Signed { statement, .. })| {
            [name.clone(), words.time(statement.at), words.meaning(statement), statement.key_id.clone()]
        });
        sheet.table(words.columns([(0.22, "name"), (0.18, "time"), (0.39, "meaning"), (0.21, "key")]), rows);
    }
    if !view.findings.is_empty() {
        sheet.heading(&words.of("findings"));
        let rows = view.findings.iter().map(|finding| {
            let about = finding.subject_name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            let by = format!(
                "{} {} · {}",
                finding.provenance.agent_name,
                finding.provenance.agent_version,
                finding.evidence_ids.join(", ")
            );
            [
                speech.word(&format!("verdict.{:?}", finding.verdict)),
                finding.title.clone(),
                about + &finding.message,
                words.basis(finding),
                by,
            ]
        });
        sheet.table(
            words.columns([
                (0.12, "verdict"),
                (0.17, "rule"),
                (0.35, "finding"),
                (0.17, "basis"),
                (0.19, "source"),
            ]),
            rows,
        );
    }
    sheet.heading(&words.of("history"));
    sheet.table(
        words.columns([(0.18, "time"), (0.82, "what")]),
        view.history.iter().map(|line| [words.time(line.at), line.message.clone()]),
    );

    sheet.heading(&words.of("evidence"));
    let cited = |id: &String| view.findings.iter().any(|finding| finding.evidence_ids.contains(id));
    let rows =
        view.evidence.iter().filter(|call| cited(&call.evidence_id) || call.task_id.is_none()).map(|call| {
            let record = |fields: &Vec<aval_protocol::FieldView>| {
                let fields = fields.iter().map(|field| {
                    format!(
                        "{}: {}",
                        field.label,
                        field.value.clone().unwrap_or_else(|| speech.word("paper.unreadable"))
                    )
                });
                fields.collect::<Vec<_>>().join(", ")
            };
            let said: Vec<_> = call
                .problem
                .iter()
                .chain(&call.distrust)
                .cloned()
                .chain(call.records.iter().map(record))
                .collect();
            let read = format!(
                "{} · {} · {}",
                call.title,
                call.source.clone().unwrap_or_default(),
                words.time(call.ended_at)
            );
            [
                call.evidence_id.clone(),
                read,
                if said.is_empty() { speech.word("value.none") } else { said.join(" | ") },
            ]
        });
    sheet.table(words.columns([(0.08, "number"), (0.27, "read"), (0.65, "answer")]), rows);

    sheet.heading(&words.of("proof"));
    let facts = [
        ("entry", proof.last.0.to_string()),
        ("hash", proof.last.1.to_string()),
        ("signer", proof.signer.clone()),
    ];
    sheet.facts(facts.map(|(key, value)| (words.of(key), value)));
    sheet.text(&speech.say(&Phrase::new("paper.proof").with("by", &proof.by).with("at", proof.at)), SMALL);
    sheet.pdf(&format!("{} · {}", view.permit_id, view.execution_id), view.demo.then_some("DEMO"))
}
