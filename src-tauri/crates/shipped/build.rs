//! Decides whether the bundle and the screens are built in. If they are, it builds the screens into `OUT_DIR`, so
//! that no built asset is committed.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = "../../..";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(built_in)");
    // `.cargo/config.toml` sets this, and `cargo install --git` does not read that file.
    println!("cargo::rerun-if-env-changed=AVAL_CHECKOUT");
    let developing = std::env::var_os("AVAL_CHECKOUT").is_some() && std::env::var("PROFILE")? == "debug";
    if developing && !cfg!(feature = "built-in") {
        return Ok(());
    }
    println!("cargo::rustc-cfg=built_in");
    for input in ["src-tauri/bundle", "ui/src", "ui/index.html", "ui/vite.config.js", "package-lock.json"] {
        println!("cargo::rerun-if-changed={ROOT}/{input}");
    }
    let screens = PathBuf::from(std::env::var("OUT_DIR")?).join("screens");
    if !Path::new(ROOT).join("node_modules").exists() {
        npm(&["ci"])?;
    }
    npm(&["run", "build", "--", "--emptyOutDir", "--outDir", &screens.to_string_lossy()])?;
    Ok(())
}

fn npm(args: &[&str]) -> Result<(), String> {
    match Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(args).current_dir(ROOT).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`npm {}` ended with {status}", args.join(" "))),
        Err(error) => {
            Err(format!("building the screens needs Node.js 20 or later, and npm did not start: {error}"))
        }
    }
}
