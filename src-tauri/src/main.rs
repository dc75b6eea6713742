//! The window. It forwards calls to the API and decides nothing.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod downloads;

use std::path::PathBuf;

use aval_api::protocol::{Call, FilePart, Response};
use aval_api::{Host, Telemetry};
use tauri::{Manager, RunEvent, State};

use self::downloads::Downloads;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tauri asks for a `Result` of a command that borrows. Every failure is in the response.
#[tauri::command]
async fn call(host: State<'_, Host>, call: Call) -> Result<Response, ()> {
    Ok(host.call(call).await)
}

#[tauri::command(async)]
fn save(downloads: State<'_, Downloads>, part: FilePart, into: Option<PathBuf>) -> Result<PathBuf, String> {
    downloads.save(&part, into).map_err(|error| error.to_string())
}

fn main() -> tauri::Result<()> {
    let mut telemetry = Some(Telemetry::start());
    let builder = tauri::Builder::default().manage(Host::from_environment(None)).manage(Downloads::default());
    let app =
        builder.invoke_handler(tauri::generate_handler![call, save]).build(tauri::generate_context!())?;
    app.run(move |app, event| {
        if let RunEvent::Exit = event {
            tauri::async_runtime::block_on(app.state::<Host>().close());
            telemetry.take();
        }
    });
    Ok(())
}
