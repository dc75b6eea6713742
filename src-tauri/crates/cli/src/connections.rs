//! `connect`, `disconnect` and `connections`.

use aval_protocol::{
    ApiError, ClientAuth, Connections, Duty, ModelChoice, NewAuth, NewConnection, Probe, ProbeOutcome,
    Request, Session,
};

use crate::args::Connect;
use crate::client::{Client, approver};
use crate::output::{Status, code, table, usage};

pub async fn connect(client: &Client, args: Connect) -> Result<Status, ApiError> {
    let mapping = args.mapping.as_deref().map(aval_host::read_text).transpose().map_err(usage)?;
    let ((session, _), second) = (client.sign_in().await?, approver(args.approver.with)?);
    let secret = || {
        std::io::read_to_string(std::io::stdin())
            .map(Into::into)
            .map_err(|error| usage(format!("standard input: {error}")))
    };
    let auth = match (args.token_url, args.client_id) {
        (Some(token_url), Some(client_id)) => NewAuth::Oauth {
            token_url,
            client_id,
            client_secret: secret()?,
            scope: args.scope,
            audience: args.audience,
            client_auth: args.client_secret_post.then_some(ClientAuth::ClientSecretPost),
        },
        _ if args.token_stdin => NewAuth::Bearer { token: secret()? },
        _ => NewAuth::None,
    };
    let duty = match (args.fallback, args.cross_check) {
        (true, _) => Duty::Fallback,
        (_, true) => Duty::CrossCheck,
        _ => Duty::Primary,
    };
    let (name, url, capabilities, allow_http) = (args.name, args.url, args.capabilities, args.allow_http);
    let connection = NewConnection {
        name,
        url,
        capabilities,
        duty,
        official: !args.unofficial,
        allow_http,
        auth,
        mapping,
        model: args.model.map(|name| ModelChoice {
            name,
            input_price: args.input_price.unwrap_or(0),
            output_price: args.output_price.unwrap_or(0),
        }),
    };
    show(client, &session, Request::Connect { connection, second }).await
}

pub async fn disconnect(client: &Client, name: String, with: Option<String>) -> Result<Status, ApiError> {
    show(client, &client.sign_in().await?.0, Request::Disconnect { name, second: approver(with)? }).await
}

pub async fn list(client: &Client) -> Result<Status, ApiError> {
    show(client, &client.sign_in().await?.0, Request::Connections).await
}

pub async fn test(
    client: &Client,
    name: String,
    permit: Option<String>,
    employee: Option<String>,
) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    let probes: Vec<Probe> =
        client.send(Some(&session), Request::TestConnection { name, permit, employee }).await?;
    client.output.each(&probes, || {
        table(
            probes
                .iter()
                .map(|probe| [code(&probe.outcome), probe.capability.clone(), probe.message.clone()]),
        )
    });
    Ok(Status::yes_if(probes.iter().all(|probe| probe.outcome != ProbeOutcome::Fails)))
}

async fn show(client: &Client, session: &Session, request: Request) -> Result<Status, ApiError> {
    let all: Connections = client.send(Some(session), request).await?;
    client.output.result(&all, || {
        let connections = table(all.connections.iter().map(|each| {
            let authority = if each.official { "official" } else { "unofficial" };
            [each.name.clone(), each.url.clone(), code(&each.duty), authority.to_owned(), code(&each.health)]
        }));
        let sources = table(all.capabilities.iter().map(|each| {
            [
                each.capability.clone(),
                each.source.clone().unwrap_or(
                    if each.kind == "records" { "the built-in register" } else { "off" }.to_owned(),
                ),
                code(&each.health),
            ]
        }));
        [
            vec![format!("Connections: {}", all.connections.len())],
            connections,
            vec![String::new(), "Asked first".to_owned()],
            sources,
            vec![
                String::new(),
                format!("Remote agents verify their credentials by this key: {}", all.credential_key),
            ],
        ]
        .concat()
    });
    Ok(Status::Yes)
}
