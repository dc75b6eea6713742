//! Spreadsheets in, records out: employees, exams and trainings, from files as people really save them. Whatever
//! would take a guess is a question for the whole file, or a problem for one row. It knows no store.

mod cells;
mod grid;
mod headers;
mod layout;
mod rows;
mod sheet;
mod text;

pub use cells::{KNOWN_COURSES, course_named};
pub use headers::fields;
pub use layout::Column;
pub use rows::{Fields, NOT_PASSED, Problem, Reader, WRITTEN, fault};
pub use sheet::{Rows, Sheet, read};
pub use text::{code, fold, plain};
