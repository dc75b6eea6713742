//! Has the window embed the screens that the server's crate built.

fn main() -> Result<(), std::env::VarError> {
    let screens = std::env::var("DEP_AVAL_SCREENS_FOLDER")?;
    println!("cargo::rustc-env=TAURI_CONFIG={}", serde_json::json!({ "build": { "frontendDist": screens } }));
    tauri_build::build();
    Ok(())
}
