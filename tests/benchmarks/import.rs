//! Importing certificates with the real command line, and refusing files that are past a limit.

#![allow(clippy::unwrap_used)]

mod measure;

use std::fmt::Write;
use std::path::Path;

use self::measure::{aval, exiting};

const COURSES: [&str; 5] = ["NR-35", "NR 33", "NR-10 Básico", "Brigada", "NR-33 Supervisor"];
const HEADER: [&str; 7] =
    ["Matrícula", "Nome", "Treinamento", "Data Treinamento", "Carga Horária", "Tipo", "Modalidade"];

fn certificate(row: usize) -> [String; 7] {
    let (person, day) = (row / COURSES.len(), format!("{:02}/{:02}/2025", row % 28 + 1, row % 12 + 1));
    [
        &person.to_string(),
        &format!("Pessoa {person}"),
        COURSES[row % COURSES.len()],
        &day,
        "16,5",
        "Inicial",
        "Presencial",
    ]
    .map(str::to_owned)
}

fn write_certificates(file: &Path, rows: usize) {
    let all = [HEADER.map(str::to_owned)].into_iter().chain((0..rows).map(certificate));
    if file.extension().is_some_and(|ending| ending == "csv") {
        return std::fs::write(file, all.map(|cells| cells.join(";") + "\r\n").collect::<String>()).unwrap();
    }
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_row_matrix(0, 0, all).unwrap();
    book.save(file).unwrap();
}

/// The median of three, each into a new site that has only its people.
fn import(name: &str, rows: usize) -> f64 {
    let scratch = tempfile::tempdir().unwrap();
    let (people, file) = (scratch.path().join("people.csv"), scratch.path().join(name));
    let mut text = "Matrícula;Nome\n".to_owned();
    (0..rows / COURSES.len()).for_each(|person| writeln!(text, "{person:06};Pessoa {person}").unwrap());
    std::fs::write(&people, text).unwrap();
    write_certificates(&file, rows);
    let mut runs = ["a", "b", "c"].map(|data| {
        let data = scratch.path().join(data);
        aval(&data, &["demo"]);
        aval(&data, &["import", "employees", people.to_str().unwrap(), "--as", "ana"]);
        aval(&data, &["import", "trainings", file.to_str().unwrap(), "--as", "ana"])
    });
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let peak = runs.iter().map(|run| run.peak_megabytes).max().unwrap();
    println!("{name}, {rows} rows: {:.2} s, peak {peak} MB. {}", runs[1].seconds, runs[1].first_line);
    runs[1].seconds
}

fn refuse(name: &str, write: impl FnOnce(&Path)) {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join(name);
    write(&file);
    let ran = exiting(2, scratch.path(), &["import", "trainings", "--dry-run", file.to_str().unwrap()]);
    println!("{name}: refused in {:.2} s, peak {} MB. {}", ran.seconds, ran.peak_megabytes, ran.first_line);
}

fn main() {
    let [small, usual, large] = [5_000, 50_000, 500_000].map(|rows| import("sheet.csv", rows));
    println!("ten times the rows: {:.1} times the time, and then {:.1}", usual / small, large / usual);
    import("sheet.xlsx", 50_000);
    refuse("large.csv", |file| std::fs::write(file, vec![b'a'; 60_000_000]).unwrap());
    refuse("wide.csv", |file| std::fs::write(file, "a,".repeat(24_500_000)).unwrap());
    refuse("long.csv", |file| write_certificates(file, 500_001));
    refuse("long.xlsx", |file| write_certificates(file, 500_001));
}
