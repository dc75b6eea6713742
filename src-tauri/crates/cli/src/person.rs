//! `person`.

use aval_protocol::{ApiError, Changed, Export, Request};
use serde_json::Value;

use crate::args::Person;
use crate::client::{Client, approver};
use crate::output::{Status, fault};

pub async fn run(client: &Client, command: Person) -> Result<Status, ApiError> {
    match command {
        Person::Export { id, out: Some(file) } => {
            return crate::permits::save(client, Export::Person { id }, file).await;
        }
        Person::Export { id, out: None } => {
            let mut bytes = Vec::new();
            let keep = |part: &aval_protocol::FilePart| {
                bytes.extend_from_slice(&part.data.0);
                Ok(())
            };
            client.download(&client.sign_in().await?.0, Export::Person { id }, keep).await?;
            let held: Value = serde_json::from_slice(&bytes).map_err(fault)?;
            client.output.result(&held, || format!("{held:#}").lines().map(str::to_owned).collect());
        }
        Person::Erase { id, approver: with } => {
            let (session, _) = client.sign_in().await?;
            let erased: Changed = client
                .send(Some(&session), Request::ErasePerson { id, second: approver(with.with)? })
                .await?;
            client.output.result(&erased, || Vec::from_iter(erased.remark.clone()));
        }
    }
    Ok(Status::Yes)
}
