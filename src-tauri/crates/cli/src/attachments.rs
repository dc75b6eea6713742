//! `attachment`.

use aval_protocol::{ApiError, AttachedTo, Attachment, Changed, Description, Export, Owner, Request};

use crate::args::{self, Attachment as Command};
use crate::client::Client;
use crate::import::read_up_to;
use crate::output::Status;

pub async fn run(client: &Client, command: Command) -> Result<Status, ApiError> {
    match command {
        Command::Save { id, person, out } => {
            return crate::permits::save(client, Export::Attachment { id, person }, out).await;
        }
        Command::Add { to: args::AttachedTo { kind, owner }, file, record } => {
            let (data, (session, _)) = (read_up_to(&file, Attachment::MOST_BYTES)?, client.sign_in().await?);
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let request = Request::Attach { to: AttachedTo { kind, owner, record }, name, data };
            let added: Changed = client.send(Some(&session), request).await?;
            client.output.result(&added, || vec![format!("Attached: {}.", added.id)]);
        }
        Command::List(args::AttachedTo { kind, owner }) => {
            let (session, _) = client.sign_in().await?;
            let Description { kinds, .. } = client.send(Some(&session), Request::Description).await?;
            let of = kinds.iter().find(|it| it.plural == kind).map(|it| it.of.unwrap_or(Owner::Permit));
            let of = of.ok_or_else(|| crate::output::usage(format!("`{kind}` is no kind of record")))?;
            let mut all: Vec<Attachment> =
                client.send(Some(&session), Request::Attachments { of, owner }).await?;
            all.retain(|it| it.to.kind == kind);
            let line =
                |it: &Attachment| format!("{}  {}  {} bytes  {}", it.id, it.name, it.size_bytes, it.by);
            client.output.each(&all, || all.iter().map(line).collect());
        }
    }
    Ok(Status::Yes)
}
