//! Journaling each time that health data is shown to someone, before it is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use aval_app::Outcome;
use aval_engine::bundle::RecordKind;
use aval_engine::{Account, Action, Bundle};
use aval_protocol::{ExecutionView, Export, Request, Response, SandboxSource};
use aval_runtime::store::Shown;
use aval_runtime::{Clock, Store};

/// An open screen reads again after every entry. That is one showing, for this long.
const ONE_SHOWING: Duration = Duration::from_secs(900);

const MOST_REMEMBERED: usize = 4096;

/// What was lately journaled, with the token that it was shown to.
#[derive(Default)]
pub(crate) struct Showings(Mutex<BTreeMap<(Option<String>, Shown), Instant>>);

/// None if the view holds no health data.
fn people_in(view: &ExecutionView) -> Option<Vec<String>> {
    let read = view.evidence.iter().filter(|it| it.health).map(|it| it.arguments["id"].as_str());
    let judged = view.findings.iter().filter(|it| it.health).map(|it| Some(it.subject.as_str()));
    let people = BTreeSet::from_iter(read.chain(judged));
    (!people.is_empty()).then(|| people.into_iter().flatten().map(str::to_uppercase).collect())
}

/// What the response shows of anyone's health, and whether it is a file.
pub(crate) fn shown_by(
    request: &Request,
    response: &Response,
    account: &Account,
    bundle: &Bundle,
) -> Option<(Shown, bool)> {
    let of_view = |how, view: &ExecutionView| Some((how, Some(view.execution_id.clone()), people_in(view)?));
    let of_person =
        |how, id: &str| Some((how, Some(id.trim().to_uppercase()), vec![id.trim().to_uppercase()]));
    let (how, target, people) = match (request, response) {
        (_, Response::Error(_)) => None,
        (Request::Rehearse { permit, .. }, Response::Execution(view)) => {
            Some(("rehearsal", Some(permit.clone()), people_in(view)?))
        }
        (_, Response::Execution(view)) => of_view("execution", view),
        (_, Response::Replay(it)) => of_view("replay", &it.execution),
        (_, Response::SideBySide(it)) => of_view("comparison", &it.before),
        // Whoever writes the rules can learn from their verdicts all that they read.
        (Request::Compare { .. }, _) => {
            bundle.allows(account, Action::Read).then(|| ("compare", None, Vec::new()))
        }
        // Which rule failed is the reason why someone is not cleared.
        (Request::Search { filter, .. } | Request::Export { what: Export::Executions { filter, .. } }, _) => {
            let rule = filter.rule.clone().filter(|rule| bundle.is_rule_of_health(rule))?;
            Some((
                "search",
                Some(rule),
                Vec::from_iter(filter.person.as_ref().map(|id| id.trim().to_uppercase())),
            ))
        }
        (Request::Person { id }, _) => of_person("person", id),
        (
            Request::Sandbox {
                from: SandboxSource::Execution { execution: id } | SandboxSource::Permit { permit: id, .. },
            },
            Response::Sandbox(it),
        ) => {
            let people =
                it.scenario["site"]["employees"].as_object().into_iter().flat_map(|all| all.keys().cloned());
            Some(("sandbox", Some(id.clone()), people.collect()))
        }
        (Request::Import { sheet, .. }, _) => {
            let is_secret = bundle.description.kind(&sheet.kind).is_some_and(RecordKind::holds_health);
            is_secret.then(|| ("import", Some(sheet.kind.clone()), Vec::new()))
        }
        (Request::Export { what }, _) => match what {
            Export::Person { id } => of_person("personExport", id),
            Export::Pack { filter, health: true } => Some((
                "pack",
                None,
                Vec::from_iter(filter.person.as_ref().map(|id| id.trim().to_uppercase())),
            )),
            Export::Report { execution, health: true } => {
                Some(("report", Some(execution.clone()), Vec::new()))
            }
            Export::Backup => Some(("backup", None, Vec::new())),
            _ => None,
        },
        _ => None,
    }?;
    let shown = Shown { user: account.user.clone(), how: how.to_owned(), target, people };
    Some((shown, matches!(request, Request::Export { .. } | Request::Sandbox { .. })))
}

impl Showings {
    pub(crate) async fn note(
        &self,
        store: &Store,
        token: Option<String>,
        (shown, is_file): (Shown, bool),
    ) -> Outcome<()> {
        let (key, lately) =
            ((token, shown.clone()), || self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if is_file || lately().get(&key).is_none_or(|at| at.elapsed() > ONE_SHOWING) {
            store.write(move |tx| tx.note_shown(Clock::System.now(), &shown)).await?;
            let mut lately = lately();
            if lately.len() >= MOST_REMEMBERED {
                lately.clear();
            }
            lately.insert(key, Instant::now());
        }
        Ok(())
    }
}

/// For when the showing cannot be journaled. Whoever has signed must still learn what became of that.
pub(crate) fn without_health(mut view: Box<ExecutionView>, withheld: &str) -> Box<ExecutionView> {
    view.findings.iter_mut().filter(|it| it.health).for_each(|it| it.withhold(withheld));
    for evidence in view.evidence.iter_mut().filter(|it| it.health) {
        (evidence.records, evidence.data, evidence.problem) =
            (Vec::new(), serde_json::Value::Null, Some(withheld.to_owned()));
    }
    view.messages.clear();
    view
}
