//! The shipped bundle and the words are compiled in, so an edit to them must rebuild this crate.

fn main() {
    println!("cargo::rerun-if-changed=../../agents");
    println!("cargo::rerun-if-changed=words");
}
