//! `serve`.

use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;

use aval_api::Served;
use aval_api::protocol::{AlertView, ApiError};
use aval_server::{Certificate, Options, Server, Transport};
use serde_json::json;

use crate::args::Serve;
use crate::client::Client;
use crate::output::{Status, fault, usage};

pub async fn run(client: &Client, args: Serve) -> Result<Status, ApiError> {
    let transport = transport(&args)?;
    let named = client.tenant.iter().flat_map(|ids| ids.split(',')).map(|id| id.trim().to_owned()).collect();
    let served = Served { named, demo: matches!(transport, Transport::Loopback), set_up: args.set_up };
    client.host.can_serve(&served, client.language)?;
    let fingerprint = match &transport {
        Transport::Tls(certificate) => Some(certificate.fingerprint().to_owned()),
        _ => None,
    };
    let metrics_token = std::env::var("AVAL_METRICS_TOKEN").ok().filter(|token| !token.is_empty());
    let options = Options { transport, served: served.clone(), screens: args.ui, metrics_token };
    let listener =
        TcpListener::bind(args.listen).map_err(|error| fault(format!("{}: {error}", args.listen)))?;
    let (asked, server) = (
        asked_to_stop().map_err(fault)?,
        Server::start(listener, Arc::clone(&client.host), options).map_err(fault)?,
    );

    let url = format!("{}://{}", if fingerprint.is_some() { "https" } else { "http" }, server.address());
    client.output.result(&json!({ "listening": url, "fingerprint": fingerprint }), || {
        let fingerprint =
            fingerprint.iter().map(|digits| format!("The certificate's fingerprint is {digits}"));
        [format!("Listening on {url}")].into_iter().chain(fingerprint).collect()
    });
    let raised =
        |alert: &AlertView| client.output.remark(&format!("ALERT {}: {}", alert.permit_id, alert.message));
    let stopped = async {
        asked.await;
        client.host.stop_jobs().await;
        server.stop().await
    };
    tokio::select! {
        never = client.host.attend(&served, || client.language, raised) => never,
        stopped = stopped => stopped.map(|()| Status::Yes).map_err(fault),
    }
}

fn transport(args: &Serve) -> Result<Transport, ApiError> {
    let read =
        |path: &Path| std::fs::read(path).map_err(|error| usage(format!("{}: {error}", path.display())));
    match args.tls_cert.as_deref().zip(args.tls_key.as_deref()) {
        Some((chain, key)) => {
            Certificate::read(&read(chain)?, &read(key)?).map(Transport::Tls).map_err(|error| {
                usage(format!("{} and {} cannot be used: {error}", chain.display(), key.display()))
            })
        }
        None if !args.proxy.is_empty() => {
            Ok(Transport::Proxies(args.proxy.iter().map(|it| it.to_canonical()).collect()))
        }
        None if args.listen.ip().is_loopback() => Ok(Transport::Loopback),
        None => Err(usage(format!(
            "{} is not a loopback address, and passphrases must not cross a network in the clear. Give --tls-cert and --tls-key, or --proxy",
            args.listen
        ))),
    }
}

/// The signal is caught from now on, whenever this is awaited.
fn asked_to_stop() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    })
}
