//! How a permit stands, which permits there are, and who is on them.

use std::collections::BTreeMap;

use aval_engine::bundle::Moment;
use aval_engine::{ExecutionState, Phrase, Speech, Verdict};
use aval_protocol::PermitStatus::{Accepted, Cancelled, Draft, Released, Suspended};
use aval_protocol::{AnswerRow, AnswerView, ErrorCode, Permit, PermitFile, RowsOf, Tone};
use serde_json::json;

use super::{BLOCKED, Found, Given, not_on_file};
use crate::problem::{Outcome, Problem};
use crate::site::Reads;
use crate::site::board::UNFINISHED;
use crate::site::judgement::{Judge, SHOWN_FOR};
use crate::site::permits::{awaits_release, is_overdue};
use crate::site::reads::OPEN;
use crate::site::verdicts::once_each;
use crate::views::tone_of;

/// It has a check that waits for people.
const UNSIGNED: &str = "unsigned";
const OVERDUE: &str = "overdue";

/// A permit that has been accepted is still released.
fn has_status(permit: &Permit, status: &str) -> bool {
    match status {
        "RELEASED" => matches!(permit.status, Some(Released | Accepted)),
        "open" => matches!(permit.status, Some(Released | Accepted | Suspended)),
        other => json!(permit.status) == other,
    }
}

impl Given {
    /// A permit that does not say what its work or area is might be the one asked for.
    fn covers(&self, permit: &Permit) -> bool {
        self.permit.as_ref().is_none_or(|id| permit.id.as_ref() == Some(id))
            && self.area.as_ref().zip(permit.area_id.as_ref()).is_none_or(|(asked, own)| asked == own)
            && self.work.as_ref().zip(permit.work.as_ref()).is_none_or(|(asked, own)| own.contains(asked))
    }

    /// Each of the crew who is asked about, with their role.
    fn among<'a>(&'a self, permit: &'a Permit) -> impl Iterator<Item = (&'a String, &'a Option<String>)> {
        let crew = permit.crew.iter().flatten().filter_map(|it| Some((it.employee_id.as_ref()?, &it.role)));
        crew.filter(|(id, role)| {
            self.employee.as_ref().is_none_or(|asked| asked == *id)
                && (self.role.is_none() || self.role == **role)
        })
    }

    /// The question, with each thing that narrows it.
    fn in_words(&self, code: &str, speech: &Speech<'_>) -> String {
        let day = self.day.map(|day| day.to_string());
        let status = self.status.as_ref().map(|status| status_word(status));
        let all = [
            ("status", &status),
            ("work", &self.work),
            ("area", &self.area),
            ("permit", &self.permit),
            ("role", &self.role),
            ("employee", &self.employee),
            ("day", &day),
        ];
        let narrowed = all.into_iter().filter_map(|(name, value)| {
            Some(speech.say(&Phrase::new(format!("lookUp.by.{name}")).with("value", value.as_ref()?)))
        });
        speech.say(&Phrase::new(code).with("narrowed", narrowed.collect::<String>()))
    }
}

/// The key of the word for a status, or for one of the looser states that can be asked about.
fn status_word(status: &str) -> String {
    if status.starts_with(char::is_lowercase) { format!("lookUp.is.{status}") } else { status.to_owned() }
}

impl Judge<'_> {
    /// What stands in the way of its release now, and the conflicts that an approver would have to decide.
    async fn obstacles(&self, id: &str) -> Outcome<(Vec<AnswerRow>, Vec<String>)> {
        let judgement = self.permit(id, Moment::Release).await?;
        let (speech, mut rows) = (self.reads.speech_of(&judgement), Vec::<AnswerRow>::new());
        for told in judgement.findings.iter().filter(|told| !told.finding.passes()) {
            let (subject, verdict) = (&told.finding.subject, told.finding.verdict);
            for message in told.to_a_reader(id).iter().map(|said| speech.say(said)) {
                let is_new = rows.iter().all(|row| row.message != message);
                rows.extend(is_new.then(|| problem(subject, verdict, message)));
            }
        }
        if !judgement.is_whole && rows.is_empty() {
            rows.push(problem(id, Verdict::Unknown, speech.word("watch.unjudged")));
        }
        Ok((rows, judgement.conflicts.clone()))
    }
}

fn problem(subject: &str, verdict: Verdict, message: String) -> AnswerRow {
    AnswerRow { subject: subject.to_owned(), name: None, verdict, tone: tone_of(verdict), message }
}

impl Reads<'_> {
    async fn file(&self, id: &str) -> Outcome<PermitFile> {
        Box::pin(self.permit_file(id.to_owned())).await.map_err(|problem| match problem.code {
            ErrorCode::NotFound => not_on_file("reason.NOT_FOUND", id),
            _ => problem,
        })
    }

    /// With no status asked about, the answer is yes only if work may go on under it.
    pub(in crate::site) async fn state(&self, id: &str, asked: Option<&str>) -> Outcome<Found> {
        let (file, speech) = (self.file(id).await?, self.speech());
        let (permit, troubled) = (&file.permit, file.now.as_ref().filter(|now| !now.clear));
        let (mut rows, conflicts) = if awaits_release(permit) || permit.status == Some(Draft) {
            let own = self.site.own_reads(self.language).await?;
            Box::pin(own.judge(None, SHOWN_FOR).await?.obstacles(id)).await?
        } else {
            Default::default()
        };
        for now in troubled.iter().filter(|_| rows.is_empty()).collect::<Vec<_>>() {
            let verdict = if now.tone == Tone::Unknown { Verdict::Unknown } else { Verdict::Fail };
            rows.extend(now.problems.iter().map(|said| problem(id, verdict, said.clone())));
        }
        let is_blocked = !rows.is_empty();
        let signers = Some(&file.signed_by).filter(|names| !names.is_empty());
        let is_clear = if troubled.is_some() { Verdict::Unknown } else { Verdict::Pass };
        let verdict = match asked.unwrap_or("RELEASED") {
            _ if permit.status.is_none() => Verdict::Unknown,
            BLOCKED => Verdict::yes_if(is_blocked),
            UNSIGNED => Verdict::yes_if(!self.site.waiting_checks(Some(id)).await?.is_empty()),
            OVERDUE => self.is_past_its_end(permit),
            "signed" => Verdict::yes_if(signers.is_some() || has_status(permit, "RELEASED")),
            "RELEASED" if has_status(permit, "RELEASED") => is_clear,
            other => Verdict::yes_if(has_status(permit, other)),
        };

        let named = |code: &str| {
            Phrase::new(format!("lookUp.{code}"))
                .with("permit", id)
                .with("title", &permit.title)
                .with("status", permit.status)
        };
        let outlook = match (is_blocked, conflicts.is_empty()) {
            _ if !awaits_release(permit) => {
                file.now.as_ref().map(|now| named("now").with("headline", &now.headline))
            }
            (true, _) => Some(named("blocked")),
            (false, true) => Some(named("unblocked")),
            (false, false) => Some(named("conflict").with("conflicts", &conflicts)),
        };
        let is_unreleased = matches!(permit.status, Some(Draft | aval_protocol::PermitStatus::Requested));
        let sentences = [
            Some(named(if is_unreleased { "unreleased" } else { "status" })),
            outlook,
            signers.map(|names| named("signedBy").with("names", names)),
            permit
                .starts_at
                .zip(permit.ends_at)
                .map(|(from, to)| named("hours").with("from", from).with("to", to)),
        ];
        let stopped = file.notes.first().filter(|_| matches!(permit.status, Some(Suspended | Cancelled)));
        let sentences = sentences.iter().flatten().map(|said| speech.say(said));
        let sentences =
            sentences.chain(stopped.map(|note| note.message.clone())).chain(self.last_word(id).await?);
        let headline = match troubled {
            Some(now) => now.headline.clone(),
            None if is_blocked && is_unreleased => speech.word("headline.Blocked"),
            None if !conflicts.is_empty() && is_unreleased => speech.word("headline.Review"),
            None => speech.label(json!(permit.status).as_str().unwrap_or("headline.AnsweredUnknown")),
        };
        let understood =
            asked.map_or(named("state"), |status| named("state.is").with("asked", status_word(status)));
        let worst = rows
            .iter()
            .map(|row| row.verdict)
            .chain((permit.status == Some(Suspended)).then_some(Verdict::Fail));
        Ok(Found {
            question: "lookUp.state".to_owned(),
            understood: speech.say(&understood),
            headline,
            summary: sentences.collect::<Vec<_>>().join(" "),
            tone: tone_of(worst.max().unwrap_or(Verdict::Pass)),
            answer: AnswerView { verdict, of: RowsOf::Problems, rows },
            permit_id: Some(id.to_owned()),
        })
    }

    fn is_past_its_end(&self, permit: &Permit) -> Verdict {
        permit.ends_at.map_or(Verdict::Unknown, |end| Verdict::yes_if(end <= self.now))
    }

    /// How its last check ended, if people decided that or it is in doubt.
    async fn last_word(&self, id: &str) -> Outcome<Option<String>> {
        use ExecutionState::{Completed, Rejected, Unverified};
        let last = self.checks_of(id).await?.into_iter().next();
        let Some(row) = last.filter(|row| matches!(row.state, Completed | Rejected | Unverified)) else {
            return Ok(None);
        };
        let Some(it) = self.site.load(&row.id).await? else { return Ok(None) };
        let summary = self.site.view(&it, None, self.language).await?.summary;
        Ok(Some(
            self.speech()
                .say(&Phrase::new("lookUp.lastCheck").with("at", it.updated_at).with("summary", summary)),
        ))
    }

    /// With the names of everyone and of every area. Whoever is asked about must be on file.
    async fn speech_with_names(&self, given: &Given) -> Outcome<Speech<'_>> {
        let mut entries = self.entries("employee.search", json!({}), &["name"]).await?;
        entries.extend(self.entries("area.search", json!({}), &["name"]).await?);
        let names: BTreeMap<_, _> = entries.into_iter().map(|it| (it.id, it.name)).collect();
        match given.employee.as_ref().filter(|id| !names.contains_key(*id)) {
            Some(id) => Err(not_on_file("reason.NO_RECORD", id)),
            None => Ok(Speech { names, ..self.speech() }),
        }
    }

    pub(super) async fn crew(&self, given: &Given) -> Outcome<Found> {
        let id = given.permit.as_deref().unwrap_or_default();
        let (permit, speech) = (self.file(id).await?.permit, self.speech_with_names(given).await?);
        let mut roles = BTreeMap::<_, Vec<_>>::new();
        given.among(&permit).for_each(|(person, role)| roles.entry(person).or_default().push(role));
        let row = |(person, roles): (&String, Vec<_>)| AnswerRow {
            name: speech.names.get(person).cloned(),
            ..problem(person, Verdict::Pass, speech.value(&json!(roles), "word"))
        };
        let said = Phrase::new("lookUp.status")
            .with("permit", id)
            .with("title", &permit.title)
            .with("status", permit.status);
        let words = (given.in_words("lookUp.crew", &speech), speech.say(&said));
        let found =
            Found::list("lookUp.crew", words, RowsOf::People, roles.into_iter().map(row).collect(), &speech);
        Ok(Found { permit_id: Some(id.to_owned()), ..found })
    }

    async fn asked_about(&self, given: &Given, statuses: &[&str]) -> Outcome<Vec<Permit>> {
        let found = self.list::<Permit>("workPermit.search", json!({ "status": statuses })).await;
        let mut permits = found.map_err(Problem::refused)?;
        permits.retain(|permit| {
            // A remote system may ignore the filter on status.
            (permit.status.is_none() || statuses.iter().any(|status| json!(permit.status) == *status))
                && given.covers(permit)
                && given.day.is_none_or(|day| self.touches(permit, day))
                && (given.employee.is_none() || given.among(permit).next().is_some())
        });
        permits.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(permits)
    }

    fn placed(&self, code: &str, permit: &Permit) -> Phrase {
        let code = if is_overdue(permit, self.now) { format!("{code}.overdue") } else { code.to_owned() };
        let said = Phrase::new(code).with("permit", &permit.id).with("status", permit.status);
        said.with("work", &permit.work).with("area", &permit.area_id).with("to", permit.ends_at)
    }

    pub(super) async fn permits(&self, given: &Given) -> Outcome<Found> {
        let (speech, own) = (self.speech_with_names(given).await?, self.site.own_reads(self.language).await?);
        let (judge, mut rows) = (own.judge(None, SHOWN_FOR).await?, Vec::new());
        let waiting = match given.status.as_deref() {
            Some(UNSIGNED) => self.site.waiting_checks(None).await?,
            _ => BTreeMap::new(),
        };
        for permit in self.asked_about(given, &UNFINISHED).await? {
            let (id, mut said) = (permit.id.clone().unwrap_or_default(), Vec::new());
            if has_status(&permit, "RELEASED") {
                said = Box::pin(judge.in_force(&id)).await?.problems;
            } else if given.status.as_deref() == Some(BLOCKED) && awaits_release(&permit) {
                said = Box::pin(judge.obstacles(&id)).await?.0.into_iter().map(|row| row.message).collect();
            }
            let verdict = match given.status.as_deref() {
                _ if permit.status.is_none() => Verdict::Unknown,
                Some(BLOCKED) => Verdict::yes_if(!said.is_empty()),
                Some(UNSIGNED) => Verdict::yes_if(waiting.contains_key(&id)),
                Some(OVERDUE) => self.is_past_its_end(&permit),
                asked => Verdict::yes_if(asked.is_none_or(|status| has_status(&permit, status))),
            };
            let tone = if said.is_empty() && permit.status != Some(Suspended) {
                tone_of(verdict)
            } else {
                Tone::Failed
            };
            let message =
                once_each([speech.say(&self.placed("lookUp.permit", &permit))].into_iter().chain(said))
                    .join(" ");
            rows.extend((verdict != Verdict::Fail).then_some(AnswerRow {
                subject: id,
                name: permit.title,
                verdict,
                tone,
                message,
            }));
        }
        let words = (given.in_words("lookUp.permits", &speech), speech.word("lookUp.permits.says"));
        Ok(Found::list("lookUp.permits", words, RowsOf::Permits, rows, &speech))
    }

    /// A crew is at work once it has accepted its permit. Those of other open permits are listed too, since they may be there.
    pub(super) async fn working(&self, given: &Given) -> Outcome<Found> {
        let (speech, mut people) =
            (self.speech_with_names(given).await?, BTreeMap::<String, AnswerRow>::new());
        if let Some(id) = &given.permit {
            self.file(id).await?;
        }
        for permit in self.asked_about(given, &OPEN).await? {
            let verdict =
                permit.status.map_or(Verdict::Unknown, |status| Verdict::yes_if(status == Accepted));
            let is_wrong = permit.status == Some(Suspended) || is_overdue(&permit, self.now);
            for (person, role) in given.among(&permit) {
                let said = speech.say(&self.placed("lookUp.onPermit", &permit).with("role", role));
                let row = people.entry(person.clone()).or_insert_with(|| AnswerRow {
                    name: speech.names.get(person).cloned(),
                    tone: Tone::Normal,
                    ..problem(person, verdict, String::new())
                });
                (row.verdict, row.message) =
                    (row.verdict.min(verdict), format!("{} {said}", row.message).trim().to_owned());
                row.tone = if is_wrong { Tone::Failed } else { row.tone };
            }
        }
        let words = (given.in_words("lookUp.working", &speech), speech.word("lookUp.working.says"));
        Ok(Found::list("lookUp.working", words, RowsOf::People, people.into_values().collect(), &speech))
    }
}
