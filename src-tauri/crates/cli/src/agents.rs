//! `agents`.

use aval_protocol::{ApiError, Registry, Request};

use crate::client::Client;
use crate::output::{Status, code, table};

pub async fn run(client: &Client, request: Request) -> Result<Status, ApiError> {
    let registry: Registry = client.send(Some(&client.sign_in().await?.0), request).await?;
    client.output.result(&registry, || {
        let header = ["Agent", "Roles", "Health", "Tasks", "In time", "Disabled", "Mean ms", "Cost, micros"]
            .map(str::to_owned);
        let rows = registry.agents.iter().map(|agent| {
            let measures = &agent.measures;
            let mean_ms = measures
                .latency_ms
                .checked_div(measures.timed)
                .map_or("-".to_owned(), |mean| mean.to_string());
            let (name, [tasks, succeeded, disabled, cost]) = (
                format!("{}@{}", agent.agent_id, agent.version),
                [measures.tasks, measures.succeeded, measures.disabled, measures.cost_micros]
                    .map(|n| n.to_string()),
            );
            [name, agent.roles.join(", "), code(&agent.health), tasks, succeeded, disabled, mean_ms, cost]
        });
        let dead = registry.dead_letters.iter().map(|dead| {
            [
                "DEAD LETTER".to_owned(),
                dead.execution_id.clone(),
                dead.message.from.clone(),
                dead.message.problem.clone().unwrap_or_default(),
            ]
        });
        [
            vec![format!("{} {}", registry.bundle, registry.bundle_version)],
            table([header].into_iter().chain(rows)),
            table(dead),
        ]
        .concat()
    });
    Ok(Status::Yes)
}
