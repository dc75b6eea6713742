//! The commands that start, decide and show executions.

use aval_protocol::{
    ApiError, Asked, ErrorCode, ExecutionState, ExecutionView, Inbox, Meaning, Request, Resumed, Session,
    Unconfirmed, Verdict,
};

use crate::args::Signing;
use crate::client::Client;
use crate::output::{Status, code, table, typed_answer};
use crate::print;

/// Sends any request that is answered with an execution, and prints that.
pub async fn run(client: &Client, request: Request) -> Result<Status, ApiError> {
    ask(client, &client.sign_in().await?.0, request).await
}

/// Says first whose signatures it would discard, and on a terminal asks whether to go on.
pub async fn check(client: &Client, permit: String) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    let request = |keep| Request::Check { permit: permit.clone(), wait: true, keep_signatures: Some(keep) };
    match ask(client, &session, request(true)).await {
        Err(signed) if signed.code == ErrorCode::Signed => {
            client.output.remark(&signed.message);
            match typed_answer("Discard them and check again? [y/N] ") {
                Ok(None) => ask(client, &session, request(false)).await,
                Ok(Some(typed)) if typed.eq_ignore_ascii_case("y") => {
                    ask(client, &session, request(false)).await
                }
                _ => Err(signed),
            }
        }
        done => done,
    }
}

pub async fn ask_in_words(client: &Client, text: String) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    match client.send_stoppable(&session, Request::Ask { text, wait: true, afresh: None }).await? {
        Asked::Execution(view) => {
            client.output.result(&view, || print::execution(&view, &session.site, false));
            Ok(Status::yes_if(is_well(&view)))
        }
        Asked::LookedUp(found) => {
            client.output.result(&found, || print::looked_up(&found, &session.site));
            Ok(Status::yes_if(found.answer.verdict == Verdict::Pass))
        }
    }
}

pub async fn sign(
    client: &Client,
    meaning: Meaning,
    signing: Signing,
    reason: Option<String>,
) -> Result<Status, ApiError> {
    let ((session, signer), Signing { execution, binding }) = (client.sign_in().await?, signing);
    ask(client, &session, Request::Sign { execution, meaning, reason, binding, signer }).await
}

pub async fn resume(client: &Client) -> Result<Status, ApiError> {
    let resumed: Vec<Resumed> = client.send(None, Request::Resume { tenant: client.tenant.clone() }).await?;
    client.output.each(&resumed, || {
        let row = |each: &Resumed| {
            [
                each.permit_id.clone(),
                each.execution_id.clone(),
                code(&each.state),
                each.reason.clone().unwrap_or_default(),
            ]
        };
        [vec![format!("Executions taken up: {}", resumed.len())], table(resumed.iter().map(row))].concat()
    });
    Ok(Status::yes_if(resumed.iter().all(|each| each.state != ExecutionState::Unverified)))
}

async fn ask(client: &Client, session: &Session, request: Request) -> Result<Status, ApiError> {
    let in_full = matches!(request, Request::Show { .. });
    let asked_to_stop =
        matches!(request, Request::Cancel { .. } | Request::Sign { meaning: Meaning::Reject, .. });
    let view: Box<ExecutionView> = client.send(Some(session), request).await?;
    client.output.result(&view, || print::execution(&view, &session.site, in_full));
    let settled = !in_full && view.settlement.is_some();
    Ok(Status::yes_if(asked_to_stop || settled || is_well(&view)))
}

fn is_well(view: &ExecutionView) -> bool {
    use ExecutionState::{Completed, Running, WaitingApproval, WaitingReview};
    matches!(view.state, Running | WaitingReview | WaitingApproval | Completed)
        && view.answer.as_ref().is_none_or(|answer| answer.verdict == Verdict::Pass)
}

pub async fn inbox(client: &Client, limit: u32) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    let inbox: Inbox = client.send(Some(&session), Request::Inbox { limit }).await?;
    client.output.each(&inbox.items, || print::inbox(&inbox, &session.site));
    if client.output.json {
        inbox.upgrade.iter().for_each(|upgrade| client.output.remark(&upgrade.message));
        inbox
            .alerts
            .iter()
            .for_each(|alert| client.output.remark(&format!("{}: {}", alert.permit_id, alert.message)));
    }
    inbox
        .clock_alarm
        .iter()
        .chain(&inbox.store_alarm)
        .chain(&inbox.source_problem)
        .chain(&inbox.warnings)
        .for_each(|problem| client.output.remark(problem));
    for Unconfirmed { holder, message } in &inbox.unconfirmed {
        client.output.remark(&format!("{message} Next: aval user confirm {} --as APPROVER", holder.user));
    }
    if inbox.more {
        client.output.remark("there is more; raise --limit");
    }
    Ok(Status::Yes)
}
