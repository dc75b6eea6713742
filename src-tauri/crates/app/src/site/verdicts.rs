//! What follows from a judgement: its troubles, whether they stop the work, and how that is shown.

use std::collections::BTreeMap;
use std::sync::Arc;

use aval_engine::bundle::{InForce, Moment};
use aval_engine::execution::{Dispute, Phase};
use aval_engine::{Execution, ExecutionState, Phrase, Speech, Verdict};
use aval_protocol::{PermitStanding, Tone};
use aval_register::{RELEASE_PLAN, Trouble, last_release};
use serde_json::Value;

use super::Reads;
use super::judged::Judgement;
use super::judgement::Judge;
use crate::problem::Outcome;
use crate::views::Told;

pub(super) const BLIND: &str = "watch.blind";
const NEW_CONFLICT: &str = "watch.conflict";
const MOST_DOUBTS: usize = 10;

/// What is held against an open permit.
#[derive(Default)]
pub(super) struct Charges {
    /// One for each rule that fails, and one for all that is in doubt. Those that stop the work come first.
    /// Anyone may be told these.
    pub troubles: Vec<Trouble>,
}

pub(super) fn is_in_force(permit: &Value) -> bool {
    matches!(permit["status"].as_str(), Some("RELEASED" | "ACCEPTED"))
}

impl Charges {
    /// Those for which the work stops.
    pub(super) fn stopping(&self) -> impl Iterator<Item = &Trouble> {
        self.troubles.iter().filter(|it| it.stops)
    }

    fn add(&mut self, rule: &str, certain: bool, says: &[Phrase]) -> &mut Trouble {
        let at = self.troubles.iter().position(|it| it.rule == rule).unwrap_or_else(|| {
            self.troubles.push(Trouble { rule: rule.to_owned(), certain, ..Trouble::default() });
            self.troubles.len() - 1
        });
        let own = &mut self.troubles[at];
        for said in says {
            let has_room = certain || own.says.len() < MOST_DOUBTS;
            own.says.extend((has_room && !own.says.contains(said)).then(|| said.clone()));
        }
        own
    }

    /// Why the work stops.
    pub(super) fn reasons(&self, speech: &Speech<'_>) -> String {
        once_each(self.stopping().flat_map(|it| &it.says).map(|said| speech.say(said))).join(" ")
    }
}

/// One line on a waiting execution that is no longer clear.
pub(super) fn summary(now: &PermitStanding, speech: &Speech<'_>) -> String {
    let advice = speech.word(if now.tone == Tone::Conflict { "now.checkAgain" } else { "now.doNotSign" });
    now.problems.first().map_or(advice.clone(), |first| format!("{first} {advice}"))
}

pub(super) fn once_each(sentences: impl Iterator<Item = String>) -> Vec<String> {
    let mut said = std::collections::BTreeSet::new();
    sentences.filter(|sentence| said.insert(sentence.clone())).collect()
}

impl Reads<'_> {
    pub(super) fn speech_of(&self, judgement: &Judgement) -> Speech<'_> {
        Speech { names: judgement.names.clone(), ..self.speech() }
    }

    fn sentences_of<'a>(&self, told: &'a Told) -> &'a [Phrase] {
        if self.is_discreet { &told.discreetly } else { &told.says }
    }

    /// Of a judgement at any moment. One that came to no conclusion does not pass.
    pub(super) fn what_fails(&self, judgement: &Judgement) -> Vec<String> {
        let (speech, unjudged) = (self.speech_of(judgement), Phrase::new("watch.unjudged"));
        let wrong = judgement.findings.iter().filter(|told| !told.finding.passes());
        let is_judged = judgement.is_whole && !judgement.findings.is_empty();
        let said = wrong.flat_map(|told| self.sentences_of(told)).chain((!is_judged).then_some(&unjudged));
        once_each(said.map(|said| speech.say(said)))
    }

    /// Of a judgement in force. A suspended permit is being mended, so what it merely lacks is no charge.
    pub(super) async fn charges(&self, id: &str, judgement: &Judgement) -> Outcome<Charges> {
        let (mut charges, is_suspended) = (Charges::default(), judgement.permit["status"] == "SUSPENDED");
        let wrong: Vec<_> = judgement.findings.iter().filter(|told| !told.finding.passes()).collect();
        let wrong: Vec<_> =
            wrong.into_iter().map(|told| (told, self.bundle.consequence(&told.finding))).collect();
        let asks =
            !judgement.conflicts.is_empty() || wrong.iter().any(|(_, (it, _))| *it == InForce::AlertIfNew);
        let release = if asks && !is_suspended { self.last_release(id).await? } else { None };
        for (told @ Told { finding, rule, .. }, (consequence, codes)) in wrong {
            let says = self.sentences_of(told);
            if finding.verdict != Verdict::Fail {
                charges.add(BLIND, false, says);
                continue;
            }
            let stops = match (consequence, &release) {
                (InForce::AlertIfNew, _) if is_suspended => continue,
                (InForce::AlertIfNew, Some((it, pinned))) => {
                    let judged = it.concluded().is_some_and(|(check, _)| {
                        it.findings_of(check, pinned).any(|(_, then)| then.rule == finding.rule)
                    });
                    judged && codes.iter().any(|code| pinned.saying(&finding.rule, code).next().is_some())
                }
                (other, _) => other == InForce::Suspend,
            };
            charges.add(rule, true, says).stops |= stops;
        }
        if !judgement.is_whole || judgement.findings.is_empty() {
            charges.add(BLIND, false, &[Phrase::new("watch.unjudged")]);
        }
        let resolved =
            release.iter().flat_map(|(it, _)| it.terms()?.conflict.as_ref()).flat_map(Dispute::rules);
        let resolved: Vec<_> = resolved.collect();
        for conflict in judgement.conflicts.iter().filter(|it| !is_suspended && !resolved.contains(it)) {
            charges.add(NEW_CONFLICT, true, &[Phrase::new("watch.conflictBecause").with("why", conflict)]);
        }
        charges.troubles.sort_by_key(|it| !it.stops);
        Ok(charges)
    }

    /// While hot work cools, only bad air is still held against it, and whatever is in doubt.
    pub(super) fn for_the_fire_watch(&self, mut charges: Charges) -> Vec<Trouble> {
        let is_of_a_gas = |rule: &str| self.bundle.description.gases().any(|(_, limits)| limits.rule == rule);
        charges.troubles.retain(|it| !it.certain || (it.stops && is_of_a_gas(&it.rule)));
        for it in charges.troubles.iter_mut().filter(|it| it.certain) {
            it.stops = false;
            it.says.push(Phrase::new("watch.airAtFireWatch"));
        }
        charges.troubles
    }

    async fn last_release(&self, id: &str) -> Outcome<Option<(Execution, Arc<aval_engine::Bundle>)>> {
        let id = id.to_owned();
        let Some(it) = self.site.parts.store.reader().read(move |db| last_release(db, &id, true)).await?
        else {
            return Ok(None);
        };
        let pinned = self.site.driver.bundle(it.origin.bundle).await?;
        Ok(Some((it, pinned)))
    }

    /// Of a permit in force, in words that reveal nothing of anyone's health.
    pub(super) fn standing(&self, judgement: &Judgement, charges: &Charges) -> PermitStanding {
        let speech = self.speech_of(judgement);
        let (name, tone) = match charges.troubles.iter().map(|it| it.certain).max() {
            None => ("clear", Tone::Normal),
            Some(true) => ("notClear", Tone::Failed),
            Some(false) => ("unknown", Tone::Unknown),
        };
        let problems =
            once_each(charges.troubles.iter().flat_map(|it| &it.says).map(|said| speech.say(said)));
        let headline = speech.word(&format!("now.{name}"));
        PermitStanding { clear: charges.troubles.is_empty(), headline, problems, tone, at: judgement.at }
    }
}

impl Judge<'_> {
    pub(super) async fn in_force(&self, id: &str) -> Outcome<PermitStanding> {
        let judgement = self.permit(id, Moment::InForce).await?;
        let status = &judgement.permit["status"];
        if status.is_string() && !is_in_force(&judgement.permit) {
            let headline = self.reads.speech().say(&Phrase::new("now.status").with("status", status));
            let tone = if status == "SUSPENDED" { Tone::Failed } else { Tone::Normal };
            return Ok(PermitStanding {
                clear: false,
                headline,
                problems: Vec::new(),
                tone,
                at: judgement.at,
            });
        }
        self.standing(id, &judgement).await
    }

    /// Of a judgement in force. What its crew could not accept is not shown as clear, though the watch has nothing against it.
    pub(super) async fn standing(&self, id: &str, judgement: &Judgement) -> Outcome<PermitStanding> {
        let (reads, is_released) = (self.reads, judgement.permit["status"] == "RELEASED");
        let now = reads.standing(judgement, &reads.charges(id, judgement).await?);
        if !now.clear || !is_released || reads.bundle.plan_at(RELEASE_PLAN, Moment::Acceptance).is_none() {
            return Ok(now);
        }
        let accepting = Box::pin(self.permit(id, Moment::Acceptance)).await?;
        let problems = reads.what_fails(&accepting);
        if problems.is_empty() {
            return Ok(now);
        }
        Ok(PermitStanding {
            clear: false,
            headline: reads.speech().word("now.notAcceptable"),
            problems,
            tone: Tone::Failed,
            ..now
        })
    }

    /// For someone who may read the execution. None unless it waits for signatures, or has released.
    pub(super) async fn execution(&self, it: &Execution) -> Outcome<Option<PermitStanding>> {
        let id = &it.origin.subject;
        if it.state() == ExecutionState::Completed && it.intent.is_some() {
            return self.in_force(id).await.map(Some);
        }
        let Some(terms) = it.terms().filter(|_| matches!(it.phase, Phase::Review | Phase::Approval)) else {
            return Ok(None);
        };
        let judgement = self.permit(id, Moment::Release).await?;
        let speech = self.reads.speech_of(&judgement);
        let mut wrong = BTreeMap::<_, Vec<_>>::new();
        for told in judgement.findings.iter().filter(|told| !told.finding.passes()) {
            wrong.entry(told.finding.verdict).or_default().extend(told.to_a_reader(id));
        }
        let (name, tone) = match (wrong.keys().next_back(), judgement.binds) {
            (Some(Verdict::Fail), _) => ("noLongerPasses", Tone::Failed),
            (Some(_), _) | (None, None) => ("unknown", Tone::Unknown),
            (None, Some(binds)) if binds != (terms.content, terms.bound) => ("changed", Tone::Conflict),
            _ => ("stillPasses", Tone::Normal),
        };
        let problems = once_each(wrong.values().rev().flatten().map(|said| speech.say(said)));
        let (clear, headline) = (tone == Tone::Normal, speech.word(&format!("now.{name}")));
        Ok(Some(PermitStanding { clear, headline, problems, tone, at: judgement.at }))
    }
}
