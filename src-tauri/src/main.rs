//! The window. It forwards calls to the API and decides nothing.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod downloads;
mod notices;
mod screens;

use std::path::PathBuf;
use std::sync::Arc;

use aval_host::{Host, Served, Telemetry};
use aval_protocol::{Call, FilePart, Language, Response};
use aval_server::Backend;
use tauri::{RunEvent, State};
use tokio::sync::watch;

use self::downloads::Downloads;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tauri requires a command that borrows to return a `Result`. This one never fails: errors are in the `Response`.
#[tauri::command]
async fn call(
    backend: State<'_, Arc<Backend>>,
    language: State<'_, watch::Sender<Language>>,
    call: Call,
) -> Result<Response, ()> {
    language.send_replace(call.language);
    Ok(Box::pin(backend.call(call)).await)
}

#[tauri::command(async)]
fn save(downloads: State<'_, Downloads>, part: FilePart, into: Option<PathBuf>) -> Result<PathBuf, String> {
    downloads.save(&part, into).map_err(|error| error.to_string())
}

#[tauri::command]
fn notify(summary: String, body: String) {
    notices::show(summary, &body);
}

fn main() -> tauri::Result<()> {
    let mut telemetry = Some(Telemetry::start());
    let (host, (language, spoken)) =
        (Arc::new(Host::from_environment(None)), watch::channel(Language::English));
    let watcher = Arc::clone(&host);
    let background = tauri::async_runtime::spawn(async move {
        watcher.run_in_background(&Served::everything(), move || *spoken.borrow(), notices::alert).await
    });
    let backend = Arc::new(tauri::async_runtime::block_on(async { Backend::open(host) }));
    let builder =
        tauri::Builder::default().manage(Arc::clone(&backend)).manage(language).manage(Downloads::default());
    let app = builder
        .invoke_handler(tauri::generate_handler![call, save, notify])
        .build(tauri::generate_context!(assets = screens::Screens))?;
    app.run(move |_, event| {
        if let RunEvent::Exit = event {
            background.abort();
            tauri::async_runtime::block_on(backend.close());
            telemetry.take();
        }
    });
    Ok(())
}
