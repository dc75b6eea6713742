//! Spreadsheets in, records out: people, areas and each plain kind of record, from files as people really save them.
//! Whatever would take a guess is a question for the whole file, or a problem for one row. It knows no store.

mod asides;
mod cells;
mod certificates;
mod columns;
mod courses;
mod dates;
mod doubts;
mod files;
mod headers;
mod layout;
mod lexicon;
mod lists;
mod meanings;
mod mending;
mod objections;
mod people;
mod questions;
mod records;
mod rows;
mod sheet;
mod spellings;
mod table;
mod text;
mod tiers;
mod wordings;
mod words;

pub use certificates::{NOT_PASSED, WRITTEN};
pub use columns::Column;
pub use courses::Courses;
pub use lexicon::{ImportKind, Lexicon};
pub use meanings::Wording;
pub use mending::ToMend;
pub use people::Whose;
pub use rows::{Fields, Problem, Reader, fault};
pub use sheet::{Memory, Sheet, read};
pub use table::Rows;
pub use text::{code, fold, plain};
pub use wordings::chosen;
