//! `serve`.

use std::sync::Arc;

use aval_host::Served;
use aval_protocol::{AlertView, ApiError};
use aval_server::{Options, Server, Transport, asked_to_stop};
use serde_json::json;

use crate::args::Serve;
use crate::client::Client;
use crate::output::{Status, fault, usage};

pub async fn run(client: &Client, args: Serve) -> Result<Status, ApiError> {
    let host = client.only_here()?;
    let transport = args.listen.transport().map_err(usage)?;
    let named = client.tenant.iter().flat_map(|ids| ids.split(',')).map(|id| id.trim().to_owned()).collect();
    let served = Served { named, demo: matches!(transport, Transport::Loopback), set_up: args.set_up };
    host.can_serve(&served, client.language)?;
    let options = Options { screens: args.ui, ..Options::from_environment(transport, served.clone()) };
    let listener = args.listen.bind().map_err(fault)?;
    let (asked, server) =
        (asked_to_stop().map_err(fault)?, Server::start(listener, Arc::clone(host), options).map_err(fault)?);

    let listening = json!({ "listening": server.url(), "fingerprint": server.fingerprint() });
    client.output.result(&listening, || server.announcement());
    let raised =
        |alert: &AlertView| client.output.remark(&format!("ALERT {}: {}", alert.permit_id, alert.message));
    let stopped = async {
        asked.await;
        host.stop_jobs().await;
        server.stop().await
    };
    tokio::select! {
        never = host.run_in_background(&served, || client.language, raised) => never,
        stopped = stopped => stopped.map(|()| Status::Yes).map_err(fault),
    }
}
