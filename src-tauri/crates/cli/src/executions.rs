//! The commands that start, decide and show executions.

use aval_api::protocol::{ApiError, ExecutionState, ExecutionView, Inbox, Meaning, Request, Session};

use crate::args::Signing;
use crate::client::Client;
use crate::output::Status;
use crate::print;

pub async fn check(client: &Client, permit: String) -> Result<Status, ApiError> {
    ask(client, &client.sign_in().await?.0, Request::Check { permit, wait: true }).await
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

pub async fn cancel(client: &Client, execution: String) -> Result<Status, ApiError> {
    ask(client, &client.sign_in().await?.0, Request::Cancel { execution }).await
}

pub async fn show(client: &Client, execution: String) -> Result<Status, ApiError> {
    ask(client, &client.sign_in().await?.0, Request::Show { execution }).await
}

async fn ask(client: &Client, session: &Session, request: Request) -> Result<Status, ApiError> {
    let in_full = matches!(request, Request::Show { .. });
    let asked_to_stop =
        matches!(request, Request::Cancel { .. } | Request::Sign { meaning: Meaning::Reject, .. });
    let view: Box<ExecutionView> = client.send(Some(session), request).await?;
    client.output.result(&view, || print::execution(&view, &session.site, in_full));
    Ok(Status::yes_if(asked_to_stop || is_well(view.state)))
}

pub fn is_well(state: ExecutionState) -> bool {
    use ExecutionState::{Completed, Running, WaitingApproval, WaitingReview};
    matches!(state, Running | WaitingReview | WaitingApproval | Completed)
}

pub async fn inbox(client: &Client, limit: u32) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    let inbox: Inbox = client.send(Some(&session), Request::Inbox { limit }).await?;
    client.output.each(&inbox.items, || print::inbox(&inbox, &session.site));
    inbox.source_problem.iter().for_each(|problem| client.output.remark(problem));
    if inbox.more {
        client.output.remark("there is more; raise --limit");
    }
    Ok(Status::Yes)
}
