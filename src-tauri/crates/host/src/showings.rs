//! Health data on its way to someone: it is journaled first, or else withheld.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use aval_app::Outcome;
use aval_engine::bundle::RecordKind;
use aval_engine::{Account, Action, Bundle, typed_id};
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
    (!people.is_empty()).then(|| people.into_iter().flatten().map(typed_id).collect())
}

/// What the response shows of anyone's health, and whether it is a file.
pub(crate) fn shown_by(
    request: &Request,
    response: &Response,
    account: &Account,
    bundle: &Bundle,
) -> Option<(Shown, bool)> {
    let of_view = |how, view: &ExecutionView| Some((how, Some(view.execution_id.clone()), people_in(view)?));
    let of_person = |how, id: &str| Some((how, Some(typed_id(id)), vec![typed_id(id)]));
    let (how, target, people) = match (request, response) {
        (_, Response::Error(_)) => None,
        // A draft's rules can put what they read in any finding, so it counts whatever they look like.
        (Request::Rehearse { permit, .. }, Response::Execution(view)) => {
            Some(("rehearsal", Some(permit.clone()), people_in(view).unwrap_or_default()))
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
            Some(("search", Some(rule), Vec::from_iter(filter.person.as_deref().map(typed_id))))
        }
        (Request::Person { id }, _) => of_person("person", id),
        (Request::Attachments { owner, .. }, Response::Attachments(all)) => {
            of_person("person", owner).filter(|_| all.iter().any(|it| it.health))
        }
        (_, Response::Submissions(all)) => {
            let people = BTreeSet::from_iter(
                all.iter().filter(|it| it.health).filter_map(|it| it.employee_id.clone()),
            );
            (!people.is_empty()).then(|| ("submissions", None, Vec::from_iter(people)))
        }
        (Request::Sandbox { from: SandboxSource::People { people } }, _) => Some((
            "sandbox",
            people.first().map(|id| typed_id(id)),
            people.iter().map(|id| typed_id(id)).collect(),
        )),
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
            Export::Pack { filter, health: true } => {
                Some(("pack", None, Vec::from_iter(filter.person.as_deref().map(typed_id))))
            }
            Export::Report { execution, health: true } => {
                Some(("report", Some(execution.clone()), Vec::new()))
            }
            Export::Attachment { id, person: Some(person) } => {
                Some(("attachment", Some(id.clone()), vec![typed_id(person)]))
            }
            Export::Backup => Some(("backup", None, Vec::new())),
            _ => None,
        },
        _ => None,
    }?;
    let shown = Shown { user: account.user.clone(), how: how.to_owned(), target, people, at: None };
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

/// The response with `why` in place of its health data. Whoever has signed or imported must still learn what became of
/// that. None for any other response, which is refused whole.
pub(crate) fn without_health(request: &Request, mut response: Response, why: &str) -> Option<Response> {
    match (request, &mut response) {
        (Request::Rehearse { .. }, _) => return None,
        (_, Response::Execution(view)) => view.withhold_health(why),
        (_, Response::Attachments(all)) => all.retain(|it| !it.health),
        (_, Response::Submissions(all)) => all.retain(|it| !it.health),
        // The rest came from the person's own file.
        (_, Response::ImportReport(report)) => {
            report.changes.retain(|it| it.new);
            report.records.clear();
            report.remarks.extend((report.updated > 0).then(|| why.to_owned()));
        }
        _ => return None,
    }
    Some(response)
}
