//! `rehearse` and `sandbox`.

use std::path::{Path, PathBuf};

use aval_protocol::{ApiError, BundleChoice, ExecutionState, ExecutionView, Request, Sandbox, SandboxSource};
use serde_json::json;

use crate::client::Client;
use crate::output::{Status, usage};
use crate::print;

pub async fn rehearse(client: &Client, permit: String, folder: Option<&Path>) -> Result<Status, ApiError> {
    let draft = folder.map(aval_host::read_bundle).transpose().map_err(usage)?;
    let (bundle, (session, _)) = (
        draft.map_or(BundleChoice::Active, |bundle| BundleChoice::Draft { bundle }),
        client.sign_in().await?,
    );
    let view: Box<ExecutionView> = client.send(Some(&session), Request::Rehearse { permit, bundle }).await?;
    let heading =
        "REHEARSAL. Nobody signed, and nothing was released. This is what would have happened:".to_owned();
    client
        .output
        .result(&view, || [vec![heading, String::new()], print::outcome(&view, &session.site)].concat());
    Ok(Status::yes_if(view.state == ExecutionState::Completed))
}

pub async fn sandbox(client: &Client, from: SandboxSource, file: PathBuf) -> Result<Status, ApiError> {
    let copy: Sandbox = client.send(Some(&client.sign_in().await?.0), Request::Sandbox { from }).await?;
    // The scenario may hold health data, so it goes through a temporary file, which only this user can read.
    let unwritable = |error: std::io::Error| usage(format!("{}: {error}", file.display()));
    let draft =
        tempfile::NamedTempFile::new_in(std::path::absolute(&file).map_err(unwritable)?.with_file_name(""))
            .map_err(unwritable)?;
    std::fs::write(&draft, format!("{:#}\n", copy.scenario)).map_err(unwritable)?;
    draft.persist(&file).map_err(|failed| unwritable(failed.error))?;
    let said = format!("Wrote {}.", file.display());
    client.output.result(&json!({ "file": file, "remarks": copy.remarks }), || {
        [vec![said], copy.remarks.clone()].concat()
    });
    Ok(Status::Yes)
}
