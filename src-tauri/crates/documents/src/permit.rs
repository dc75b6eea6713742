//! The permit that is posted at the job, and the record that is kept of it afterwards.

use std::collections::BTreeSet;

use aval_engine::{Hash, Instant, Phrase, Signed, Speech, Tenant};
use aval_protocol::PermitStatus::{Cancelled, Closed, HandedBack};
use aval_protocol::{
    Direction, Entry, ExecutionView, FindingView, Gas, GasLimits, GasTest, HistoryLine, JobView, PermitFile,
};
use serde_json::{Value, json};

use crate::Unwritable;
use crate::forms::{blanks, description, entry_columns, ink, reading_columns, small_print};
use crate::pdf::pdf;
use crate::report::Words;
use crate::sheet::{BODY, SMALL, STRONG, Sheet, TITLE};

/// The share of the width that the QR code leaves free.
const BESIDE_CODE: f32 = 0.79;
const FEWEST_BLANK_ENTRIES: usize = 8;
/// At each point, which covers a short job.
const BLANK_RETESTS: usize = 4;

/// The records of one of the bundle's own kinds, in words.
pub struct Listing {
    pub title: String,
    /// Each with its share of the width.
    pub columns: Vec<(f32, String)>,
    pub rows: Vec<Vec<String>>,
}

pub enum Standing {
    /// As judged at that time.
    Clear(Instant),
    NotClear(Vec<String>),
    NotInForce,
}

/// The permit's last release.
pub struct Released {
    pub view: ExecutionView,
    /// The findings that reveal nothing of anyone's health.
    pub open: Vec<FindingView>,
    /// Of the execution's last entry.
    pub hash: Hash,
}

/// Anyone may read a permit at the job, so nothing here that is printed may tell of anyone's health.
pub struct PermitPrint<'a> {
    pub tenant: &'a Tenant,
    /// With only the approved analyses.
    pub file: PermitFile,
    pub job: JobView,
    pub standing: Standing,
    pub released: Option<Released>,
    /// Of the job page.
    pub link: Option<String>,
    /// The fields that the bundle adds to a permit, and what is on file for each of its assets: labels and values.
    pub more: Vec<(String, String)>,
    pub equipment: Vec<Vec<(String, String)>>,
    /// What its analyses say beside their hazards, such as who rescues.
    pub arrangements: Vec<(String, String)>,
    pub listings: Vec<Listing>,
    pub limits: Vec<(Gas, GasLimits)>,
    pub entries: Vec<Entry>,
    /// What the crew found at the job, beyond the analysis.
    pub noticed: Vec<String>,
    /// Of every release, each with its signer's name.
    pub signatures: Vec<(String, Signed)>,
    pub issued_at: Vec<Instant>,
    pub closed_at: Option<Instant>,
    /// Newest first.
    pub history: Vec<HistoryLine>,
    /// The holder of the certificate that the file will be signed with.
    pub signed_as: Option<String>,
    pub at: Instant,
}

struct Pages<'a> {
    sheet: Sheet,
    speech: &'a Speech<'a>,
    print: &'a PermitPrint<'a>,
    /// Nothing more will be written on it by hand.
    is_over: bool,
}

/// A permit for work inside a space comes in each of the bundle's copies, until the work is over.
pub fn permit(speech: &Speech<'_>, print: &PermitPrint<'_>) -> Result<Vec<u8>, Unwritable> {
    let (paper, status) = (&description(speech)?.vocabulary.paper, print.file.permit.status);
    let is_over = matches!(status, Some(HandedBack | Closed | Cancelled));
    let mut copies = Vec::from_iter(paper.entry_copies.iter().map(|key| Some(speech.word(key))));
    if is_over || !print.job.is_entered || copies.is_empty() {
        copies = vec![None];
    }
    let id = print.file.permit.id.clone().unwrap_or_default();
    let title = [id].into_iter().chain(print.released.iter().map(|it| it.view.execution_id.clone()));
    let title = title.collect::<Vec<_>>().join(" · ");
    let mut sheets = Vec::new();
    for copy in copies {
        let foot = [title.clone()].into_iter().chain(copy.clone()).collect::<Vec<_>>().join(" · ");
        sheets.push((Pages { sheet: Sheet::new(), speech, print, is_over }.whole(copy)?, foot));
    }
    let mark = match print.standing {
        Standing::Clear(_) => print.tenant.profile.demo_until.map(|_| "DEMO".to_owned()),
        Standing::NotClear(_) => Some(speech.word("paper.notClearMark")),
        Standing::NotInForce => Some(speech.value(&json!(status), "word").to_uppercase()),
    };
    pdf(sheets, &title, mark.as_deref())
}

impl Pages<'_> {
    fn whole(mut self, copy: Option<String>) -> Result<Sheet, Unwritable> {
        let (speech, print) = (self.speech, self.print);
        let paper = &description(speech)?.vocabulary.paper;
        self.head(paper.entry_title.as_deref().filter(|_| print.job.is_entered), copy)?;
        self.facts();
        self.arrangements();
        self.hazards();
        self.crew();
        self.isolations();
        for Listing { title, columns, rows } in &print.listings {
            self.sheet.heading(title);
            self.sheet.table(columns, rows);
        }
        self.readings();
        self.entries();
        self.signatures();
        let to_come: &[&str] = if self.is_over { &[] } else { &["accepted", "handedOver", "handedBack"] };
        ink(&mut self.sheet, speech, (&[], &paper.signers, to_come));
        // The ticks of its release would say that all is well.
        let shows_ticks = self.is_over || matches!(print.standing, Standing::Clear(_));
        if let Some(Released { view, open, .. }) = print.released.as_ref().filter(|_| shows_ticks) {
            checks(&mut self.sheet, speech, view, open, &paper.unprinted);
        }
        self.history();
        self.proof();
        small_print(&mut self.sheet, speech, &paper.not_covered);
        Ok(self.sheet)
    }

    fn reference(&self) -> Option<String> {
        let Released { view, hash, .. } = self.print.released.as_ref()?;
        Some(format!("aval:{}:{}:{hash}", view.tenant, view.execution_id))
    }

    fn name(&self, id: &Option<String>) -> String {
        id.as_ref().map(|id| self.speech.value(&json!(id), "name")).unwrap_or_default()
    }

    fn head(&mut self, kind: Option<&str>, copy: Option<String>) -> Result<(), Unwritable> {
        let (speech, print, permit) = (self.speech, self.print, &self.print.file.permit);
        let code = print.link.clone().or(self.reference());
        let below_code = code.map(|text| self.sheet.code(&text)).transpose()?;
        let mut line = |text: &str, style| self.sheet.row(&[(BESIDE_CODE, text, style)]);
        let [id, title] = [&permit.id, &permit.title].map(|it| it.clone().unwrap_or_default());
        line(
            &[print.tenant.profile.name.clone()].into_iter().chain(copy).collect::<Vec<_>>().join(" · "),
            BODY,
        );
        line(&speech.word(kind.unwrap_or("paper.permit")), STRONG);
        line(&format!("{id}  {title}"), TITLE);
        line("", SMALL);
        match &print.standing {
            Standing::Clear(at) => {
                line(
                    &speech.say(
                        &Phrase::new("paper.holds").with("from", permit.starts_at).with("to", permit.ends_at),
                    ),
                    STRONG,
                );
                line(&speech.say(&Phrase::new("paper.stands").with("at", at)), BODY);
            }
            Standing::NotClear(problems) => {
                line(&speech.word("paper.notClear"), TITLE);
                problems.iter().for_each(|problem| line(problem, STRONG));
            }
            Standing::NotInForce => {
                let status = speech.value(&json!(permit.status), "word").to_uppercase();
                line(&speech.say(&Phrase::new("paper.notInForce").with("status", status)), TITLE);
                print.job.reasons.iter().filter(|_| !self.is_over).for_each(|it| line(it, BODY));
            }
        }
        if !print.job.inside.is_empty() && !matches!(print.standing, Standing::Clear(_)) {
            let people = print.job.inside.iter().map(|it| it.name.as_ref().unwrap_or(&it.employee_id));
            line(&speech.say(&Phrase::new("job.comeOut").with("people", Vec::from_iter(people))), STRONG);
        }
        if print.tenant.profile.demo_until.is_some() {
            line(&speech.word("paper.demo"), BODY);
        } else if !matches!(print.standing, Standing::NotInForce) {
            line(&speech.word("paper.stop"), BODY);
        }
        if print.link.is_some() {
            line(&speech.word("paper.scan"), SMALL);
        }
        self.sheet.skip_to(below_code.unwrap_or(0.0));
        self.sheet.space(4.0);
        Ok(())
    }

    fn facts(&mut self) {
        let (speech, words, print, permit) =
            (self.speech, Words(self.speech), self.print, &self.print.file.permit);
        let list = |items: &Option<Vec<String>>, style| {
            speech.value(&json!(items.clone().unwrap_or_default()), style)
        };
        let to_fill =
            |at: Option<Instant>| at.map_or_else(|| speech.word("paper.timeToFill"), |at| words.time(at));
        let handed_back = |at| {
            let state = if permit.complete == Some(true) { "paper.complete" } else { "handover.incomplete" };
            format!("{} · {}", words.time(at), speech.word(state))
        };
        let risk = print.file.analyses.iter().filter_map(|it| it.residual_risk).max();
        let inspected =
            print.job.fire_watch.iter().filter_map(|it| Some((it.inspected_at?, it.inspected_by.as_ref()?)));
        let facts = [
            ("paper.organisation", print.tenant.profile.name.clone()),
            ("paper.firm", permit.firm.clone().unwrap_or_default()),
            (
                "paper.purpose",
                [&permit.title, &permit.description]
                    .into_iter()
                    .flatten()
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(" – "),
            ),
            ("work", list(&permit.work, "word")),
            ("areaId", self.name(&permit.area_id)),
            ("column.hours", [permit.starts_at, permit.ends_at].map(|at| words.time(at)).join(" – ")),
            ("assetIds", list(&permit.asset_ids, "")),
            ("gasPoints", list(&permit.gas_points, "")),
            ("requestedBy", self.name(&permit.requested_by)),
            ("column.risk", risk.map(|risk| speech.value(&json!(risk), "word")).unwrap_or_default()),
            ("paper.formNumber", permit.on_paper.clone().unwrap_or_default()),
            ("paper.issued", speech.value(&json!(print.issued_at), "time")),
            ("paper.handedBack", permit.handed_back_at.map(handed_back).unwrap_or_default()),
            ("inspectedAt", inspected.map(|(at, by)| format!("{} · {by}", words.time(at))).collect()),
            (
                "paper.closed",
                if permit.status == Some(Cancelled) { String::new() } else { to_fill(print.closed_at) },
            ),
        ];
        self.sheet.facts(
            facts.map(|(key, value)| (speech.label(key), value)).into_iter().chain(print.more.clone()),
        );
        for facts in &print.equipment {
            self.sheet.heading(&speech.word(if print.job.is_entered {
                "paper.space"
            } else {
                "paper.equipment"
            }));
            self.sheet.facts(facts.clone());
        }
    }

    fn arrangements(&mut self) {
        let (facts, notices) = (&self.print.arrangements, &self.print.file.notices);
        if !facts.is_empty() || !notices.is_empty() {
            self.sheet.heading(&self.speech.word("paper.precautions"));
            self.sheet.facts(facts.clone());
            notices.iter().for_each(|notice| self.sheet.text(notice, BODY));
        }
    }

    fn crew(&mut self) {
        let (speech, words) = (self.speech, Words(self.speech));
        self.sheet.heading(&speech.word("crew"));
        let crew = self.print.job.crew.iter().map(|it| {
            let name = speech.names.get(&it.employee_id).or(it.name.as_ref()).cloned().unwrap_or_default();
            [
                name,
                it.employee_id.clone(),
                it.roles.join(", "),
                (if it.is_briefed { "✓" } else { "☐" }).to_owned(),
            ]
        });
        let columns = [(0.34, "name"), (0.13, "employee"), (0.18, "role"), (0.1, "briefed"), (0.25, "ink")];
        self.sheet.form(words.columns(columns), crew);
    }

    fn hazards(&mut self) {
        let (speech, print) = (self.speech, self.print);
        let columns = [(0.4, speech.word("hazard")), (0.6, speech.word("control"))];
        if !print.job.hazards.is_empty() {
            self.sheet.heading(&speech.word("hazards"));
            let row = |it: &aval_protocol::Hazard| {
                [&it.hazard, &it.control].map(|text| text.clone().unwrap_or_default())
            };
            self.sheet.table(&columns, print.job.hazards.iter().map(row));
        }
        if print.job.is_entered || !print.noticed.is_empty() {
            self.sheet.heading(&speech.word("paper.noticed"));
            print.noticed.iter().for_each(|text| self.sheet.text(text, BODY));
            if !self.is_over {
                self.sheet.form(&columns, blanks(2));
            } else if print.noticed.is_empty() {
                self.sheet.text(&speech.word("paper.noneRecorded"), BODY);
            }
        }
    }

    fn isolations(&mut self) {
        let (speech, words, print) = (self.speech, Words(self.speech), self.print);
        let mut rows = Vec::from_iter(print.file.isolations.iter().map(|it| {
            let [applied, verified] = [&it.applied_by, &it.verified_by].map(|id| self.name(id));
            [it.point.clone().unwrap_or_default(), speech.value(&json!(it.state), "word"), applied, verified]
        }));
        for point in print.file.permit.isolation_points.iter().flatten() {
            if rows.iter().all(|[own, ..]| aval_engine::bare_tag(own) != aval_engine::bare_tag(point)) {
                rows.push([point.clone(), speech.word("paper.noneRecorded"), String::new(), String::new()]);
            }
        }
        if !rows.is_empty() {
            self.sheet.heading(&speech.word("paper.isolations"));
            self.sheet.table(
                ["point", "state", "appliedBy", "verifiedBy"].map(|key| (0.25, speech.label(key))),
                rows,
            );
        }
        let own = print
            .job
            .locks
            .iter()
            .filter(|it| !self.is_over || Some(&it.permit_id) == print.file.permit.id.as_ref());
        let locks = Vec::from_iter(own.map(|it| words.lock(it)));
        if !locks.is_empty() {
            self.sheet.heading(&words.of("locks"));
            self.sheet.table(words.lock_columns(), locks);
        }
    }

    fn reading(&self, test: &GasTest) -> Vec<String> {
        let speech = self.speech;
        let text = |name: &str| test.more.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
        let reading =
            |(gas, limits): &(Gas, GasLimits)| match test.more.get(&gas.name).and_then(Value::as_f64) {
                Some(it) if limits.is_outside(it) => {
                    format!("{} {}", speech.value(&json!(it), ""), speech.word("paper.outside"))
                }
                value => value.map_or("—".to_owned(), |it| speech.value(&json!(it), "")),
            };
        let voided =
            test.voided_because.as_ref().map(|why| speech.say(&Phrase::new("paper.voided").with("why", why)));
        let point = test.point.iter().cloned().chain(voided).collect::<Vec<_>>().join(" ");
        let before = [point, Words(speech).time(test.at)].into_iter();
        before
            .chain(self.print.limits.iter().map(reading))
            .chain([self.name(&test.tested_by), text("detectorId")])
            .collect()
    }

    fn readings(&mut self) {
        let (speech, file) = (self.speech, &self.print.file);
        let (columns, points) =
            (reading_columns(speech, &self.print.limits), file.permit.gas_points.iter().flatten().count());
        if !file.gas_tests.is_empty() {
            let rows = Vec::from_iter(file.gas_tests.iter().rev().map(|test| self.reading(test)));
            self.sheet.heading(&Words(speech).of("readings"));
            self.sheet.table(&columns, rows);
        }
        if !self.is_over && (points > 0 || !file.gas_tests.is_empty()) {
            self.sheet.heading(&speech.word("paper.retests"));
            self.sheet.form(&columns, blanks(BLANK_RETESTS * points.clamp(1, 4)));
        }
    }

    /// A line for each stay, and for an exit that ended none.
    fn entries(&mut self) {
        let (speech, words, print) = (self.speech, Words(self.speech), self.print);
        let mut stays = Vec::<(&Entry, Option<&Entry>)>::new();
        for entry in &print.entries {
            let is_open = |(first, last): &&mut (&Entry, Option<&Entry>)| {
                first.employee_id == entry.employee_id
                    && first.direction == Some(Direction::In)
                    && last.is_none()
            };
            match stays.iter_mut().find(is_open).filter(|_| entry.direction == Some(Direction::Out)) {
                Some((_, last)) => *last = Some(entry),
                None => stays.push((entry, Some(entry).filter(|it| it.direction == Some(Direction::Out)))),
            }
        }
        let row = |(first, last): &(&Entry, Option<&Entry>)| {
            let went_in = (first.direction == Some(Direction::In)).then_some(first.at);
            let remark = if first.found { speech.word("paper.found") } else { String::new() };
            vec![
                first.name.clone().unwrap_or(first.employee_id.clone()),
                words.time(went_in),
                words.time(last.map(|it| it.at)),
                remark,
            ]
        };
        let workers = print.job.crew.iter().filter(|it| it.is_worker).count();
        let room = if self.is_over || !print.job.is_entered { 0 } else { workers.max(FEWEST_BLANK_ENTRIES) };
        if !stays.is_empty() || room > 0 {
            self.sheet.keep_together(room.min(FEWEST_BLANK_ENTRIES));
            self.sheet.heading(&speech.word("paper.entries"));
            self.sheet.form(entry_columns(speech), stays.iter().map(row).chain(blanks(room)));
        }
    }

    fn signatures(&mut self) {
        let (speech, words) = (self.speech, Words(self.speech));
        let rows = self.print.signatures.iter().map(|(name, Signed { statement, .. })| {
            [name.clone(), words.time(statement.at), words.meaning(statement)]
        });
        if !self.print.signatures.is_empty() {
            self.sheet.heading(&speech.word("paper.releaseSignatures"));
            self.sheet.table(words.columns([(0.3, "name"), (0.2, "time"), (0.5, "meaning")]), rows);
        }
    }

    fn history(&mut self) {
        let words = Words(self.speech);
        if !self.print.history.is_empty() {
            self.sheet.heading(&words.of("history"));
            let rows =
                self.print.history.iter().rev().map(|line| [words.time(line.at), line.message.clone()]);
            self.sheet.table(words.columns([(0.18, "time"), (0.82, "what")]), rows);
        }
    }

    fn proof(&mut self) {
        let (words, print) = (Words(self.speech), self.print);
        let released = print.released.as_ref();
        let facts = [
            ("execution", released.map(|it| it.view.execution_id.clone())),
            ("hash", released.map(|it| it.hash.to_string())),
            ("signer", Some(print.tenant.profile.key.id())),
            ("printed", Some(words.time(print.at))),
            ("signedAs", print.signed_as.clone()),
        ];
        self.sheet.heading(&words.of("proof"));
        self.sheet.facts(facts.map(|(key, value)| (words.of(key), value.unwrap_or_default())));
        self.reference().into_iter().for_each(|text| self.sheet.text(&text, SMALL));
    }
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
    sheet.heading(&speech.word("paper.releaseChecks"));
    sheet.table(words.columns([(0.1, "verdict"), (0.22, "rule"), (0.44, "finding"), (0.24, "basis")]), rows);
}
