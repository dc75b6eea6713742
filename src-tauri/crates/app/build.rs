//! The sentences are compiled in, so an edit to them must rebuild this crate.

fn main() {
    println!("cargo::rerun-if-changed=words");
}
