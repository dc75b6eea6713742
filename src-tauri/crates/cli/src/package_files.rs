//! What a package installs beside `aval`, made from the command line's own grammar.

use std::io;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Args;

pub fn write(folder: &Path) -> io::Result<()> {
    let pages = folder.join("man");
    std::fs::create_dir_all(&pages)?;
    for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
        clap_complete::generate_to(shell, &mut Args::command(), "aval", folder)?;
    }
    clap_mangen::generate_to(Args::command(), pages)
}
