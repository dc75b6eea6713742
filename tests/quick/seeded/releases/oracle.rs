//! What must be true, worked out from the site's own log and the raw events, not from the engine's opinion.

use std::collections::BTreeSet;

use aval_engine::execution::{Call, Caller, Event};
use aval_engine::{Answer, Cause, Execution, ExecutionState, Instant, Query};
use aval_runtime::Store;
use aval_runtime::audit::{self, Scrutiny};
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::PERMITS;
use super::site::Unreliable;
use crate::seeded::Tally;

fn data(call: &Call) -> Option<&Value> {
    call.evidence.as_ref()?.answer.data()
}

/// The rules that a release breaks by leaving now, given what is on disk.
pub async fn on_sending(store: &Store, query: &Query, now: Instant) -> Vec<&'static str> {
    let id = query.args["executionId"].as_str().unwrap().into();
    let (found, (tenant, _)) =
        store.reader().read(move |db| Ok((db.execution(&id)?, db.tenant()?))).await.unwrap();
    let Some((it, _)) = found.filter(|(it, _)| {
        it.calls.last().is_some_and(|call| call.caller == Caller::Mutation && call.evidence.is_none())
    }) else {
        return vec!["9: it was sent before its intent was on disk"];
    };
    let (round, check) = (it.round.as_ref().unwrap(), it.checks.last().unwrap());
    let (approved, fresh) = (it.subject_of(it.check(round.check).unwrap()), it.subject_of(check));
    let read = |capability: &str| {
        it.calls_of(check)
            .filter(move |call| call.query.capability.as_str() == capability)
            .collect::<Vec<_>>()
    };
    let mentions = |capability, text: &str| {
        read(capability).iter().any(|call| json!(data(call)).to_string().contains(text))
    };
    let high = mentions("riskAnalysis.search", "HIGH");
    let voters: BTreeSet<_> = it.voters().map(|user| user.as_str()).collect();
    let needed = if high || it.origin.subject == "WP-1003" { 2 } else { 1 };
    let calm = read("area.search")
        .into_iter()
        .filter(|call| call.query.fields.covers("alarm"))
        .filter_map(data)
        .flat_map(|areas| areas.as_array().unwrap())
        .all(|area| area["alarm"] == false);
    let own_needs = if it.origin.subject == "WP-1003" { "gasTest.search" } else { "isolation.search" };
    let needs = ["workPermit.get", "workPermit.search", "area.search", "exam.search", own_needs];
    let earlier = &it.calls[..it.calls.len() - 1];
    let left = |call: &&Call| {
        call.caller == Caller::Mutation
            && call.evidence.as_ref().unwrap().answer.failure().is_none_or(|f| f.cause != Cause::Denied)
    };
    let in_doubt = |call: &Call| matches!(&call.evidence.as_ref().unwrap().answer, Answer::Failed(failure) if failure.cause != Cause::Refused);
    let read_back = |sent: &Call| {
        earlier[sent.id.0..].iter().any(|call| call.caller == Caller::ReadBack && data(call) == approved)
    };
    let rules = [
        (
            "7: a read failed, or showed an alarm",
            calm && mentions("riskAnalysis.search", "residualRisk")
                && needs.into_iter().flat_map(read).all(|call| data(call).is_some()),
        ),
        ("8: too few people signed", voters.len() >= needed && (!high || round.resolution.is_some())),
        ("8: someone signed who may not", voters.is_subset(&["ana", "bruno", "joao"].into())),
        (
            "8: the permit is not the one that was signed",
            approved == fresh && fresh.unwrap()["version"] == query.args["version"],
        ),
        (
            "8: a vote is for something else",
            round.votes.iter().all(|vote| vote.statement.binding == round.binding),
        ),
        ("8: the round has run out", now < round.until),
        (
            "9: its reads are from before the last vote",
            round.votes.iter().all(|vote| vote.statement.at <= check.started_at)
                && check.number > round.check,
        ),
        ("9: its reads are over 30 seconds old", now - check.started_at <= TimeDelta::seconds(30)),
        (
            "9: it was sent again after a reply, or without reading back",
            earlier.iter().filter(left).all(|sent| in_doubt(sent) && read_back(sent)),
        ),
        ("11: an agent has been disabled", tenant.disabled_agents.is_empty()),
        (
            "4: a task was revoked, or rests on a person's word",
            it.tasks_of(check)
                .all(|task| !task.revoked && task.taken_over_by.is_none() && task.result.is_some()),
        ),
        ("11: a voter has been disabled", voters.iter().all(|user| tenant.accounts[*user].enabled)),
    ];
    rules.into_iter().filter(|(_, holds)| !holds).map(|(rule, _)| rule).collect()
}

/// Also returns every event, as text.
pub async fn at_the_end(
    store: &Store,
    site: &Unreliable,
    started: &[String],
    acknowledged: Vec<Execution>,
) -> (Tally, String) {
    let ids = started.to_vec();
    let read = store.reader().read(move |db| {
        let all: Vec<_> = ids.iter().map(|id| db.execution(&id.into())).collect::<Result<_, _>>()?;
        let all = all.into_iter().flatten().map(|(it, history)| (it, history.into_events()));
        let deeply = Scrutiny { deep: true, witness: Some(aval_register::witness), ..Scrutiny::default() };
        Ok((all.collect::<Vec<_>>(), audit::verify(db, &deeply, &Default::default())?))
    });
    let (executions, verification) = read.await.unwrap();
    let (log, mut tally) = (site.log.lock().unwrap(), Tally::new());
    let mut count = |what: &str, times: usize| {
        tally.extend((times > 0).then(|| (what.to_owned(), tally.get(what).unwrap_or(&0) + times as u64)))
    };
    assert_eq!(log.violations, [""; 0]);
    assert_eq!(verification.flaws, []);
    count("checks decided again", verification.tally.redecided as usize);
    count("checks not decided again", verification.tally.not_redecided as usize);

    for seen in acknowledged {
        let (_, history) = executions
            .iter()
            .find(|(it, _)| it.origin.id == seen.origin.id)
            .expect("what was acknowledged is on disk");
        let mut replayed = Execution::replay(history.iter().take(1).map(|(at, event)| (*at, event))).unwrap();
        let passes_through = history[1..].iter().any(|(at, event)| {
            replayed.apply(*at, event);
            replayed.updated_at == seen.updated_at
                && replayed.calls.len() == seen.calls.len()
                && replayed == seen
        });
        assert!(
            passes_through,
            "2: the journal of {} does not rebuild what was acknowledged",
            seen.origin.id
        );
    }

    // A person's word, or a source's refusal, is taken even where the request had in fact landed.
    let mut misled = false;
    for (it, history) in &executions {
        let (id, ending) = (it.origin.id.to_string(), it.ending().expect("10: every execution ends"));
        let (sent, landed) = (log.sent.get(&id).map_or(&[][..], Vec::as_slice), log.landed.contains(&id));
        let settled = it.settlement.is_some();
        misled |= landed && settled;
        assert!(
            sent.len() <= 3 && sent.iter().all(|(_, key)| key.is_some() && *key == sent[0].1),
            "9: {id} sent {sent:?}"
        );
        assert!(
            !landed
                || settled
                || matches!(ending.state, ExecutionState::Completed | ExecutionState::Unverified),
            "9: {id} landed, and is {ending:?}"
        );
        let question = id.starts_with("question");
        assert!(
            it.spent.micros <= 1_000_000
                && it.spent.micros == it.calls.iter().map(|call| call.charge.micros).sum::<u64>(),
            "10: {id} overspent"
        );
        assert!(it.letters.iter().all(|letter| letter.trail.len() > 1), "10: {id} left a question open");
        count("revoked", it.tasks.values().filter(|task| task.revoked).count());
        count("taken over", it.tasks.values().filter(|task| task.taken_over_by.is_some()).count());
        count("dead letters", it.letters.iter().filter(|letter| letter.dead.is_some()).count());
        count("over budget", usize::from(ending.reason.as_deref() == Some("COST_BUDGET_EXHAUSTED")));
        if ending.state == ExecutionState::Completed && !question {
            assert!(!sent.is_empty() || it.intent.is_some(), "9: {id} completed with no intent");
            assert_eq!(site.permit(&it.origin.subject)["status"], "RELEASED", "9: {id} was believed");
        }
        for task in it.tasks.values() {
            let Some(parent) =
                task.spec.parent.as_ref().map(|parent| &it.tasks[parent].spec.delegation.authority)
            else {
                continue;
            };
            let own = &task.spec.delegation.authority;
            assert!(
                own.capabilities.is_subset(&parent.capabilities)
                    && own.resources.is_subset(&parent.resources),
                "4: {id}"
            );
        }
        assert!(history.is_sorted_by_key(|(at, _)| *at), "time ran backwards in {id}");
        assert!(
            it.tasks.values().all(|task| task.ended.is_some())
                && it.calls.iter().all(|call| call.evidence.is_some()),
            "10: {id} left work behind"
        );
        count(
            &if question && ending.state == ExecutionState::Completed {
                "Answered".to_owned()
            } else {
                format!("{:?}", ending.state)
            },
            1,
        );
        count("sent again", sent.len().saturating_sub(1));
        count(
            "voided",
            history.iter().filter(|(_, event)| matches!(event, Event::VotesVoided { .. })).count(),
        );
    }
    let released = PERMITS.map(|permit| log.landed.iter().filter(|id| id.starts_with(permit)).count());
    assert!(released.iter().all(|times| *times <= 1), "9: {:?}", log.landed);
    assert!(misled || released != [1, 1], "9: clashing permits were both released: {:?}", log.landed);

    let journal =
        serde_json::to_string(&executions.iter().map(|(_, history)| history).collect::<Vec<_>>()).unwrap();
    assert!(!journal.contains("PRIVATE-"), "6: an undeclared field was stored");
    (tally, journal)
}
