//! What an import would do, in words.

use aval_engine::{Phrase, Speech};
use aval_import::{KNOWN_COURSES, fields};
use aval_protocol::{
    Choice, ImportChange, ImportColumn, ImportCourse, ImportKind, ImportProblem, ImportQuestion, ImportReport,
};
use aval_register::imports::{Preview, Stated};

use super::{field_changes, strings};

const MOST_CHANGES_SHOWN: usize = 200;

pub(crate) fn import_report(
    kind: ImportKind,
    preview: &Preview,
    every_record: bool,
    speech: &Speech<'_>,
) -> ImportReport {
    let Preview { sheet, plan, .. } = preview;
    let (new, old): (Vec<_>, Vec<_>) = plan.changed().partition(|stated| stated.before.is_null());
    let change = |stated: &&Stated| ImportChange {
        row: stated.row,
        title: match stated.after["course"].as_str() {
            Some(course) => format!("{}: {}", stated.who, speech.word(course)),
            None => stated.who.clone(),
        },
        new: stated.before.is_null(),
        fields: field_changes(&stated.before, &stated.after, speech),
    };
    let columns = sheet.columns.iter().map(|column| ImportColumn {
        letter: column.letter(),
        header: column.header.clone(),
        field: column.field.clone(),
        doubtful: column.doubtful,
    });
    let mut offered = fields(kind);
    offered.extend(
        sheet
            .columns
            .iter()
            .flat_map(|column| column.field.clone())
            .filter(|field| !fields(kind).contains(field)),
    );
    let courses = plan.courses.iter().map(|(course, seen)| ImportCourse {
        written: strings(&seen.written),
        course: course.clone(),
        known: KNOWN_COURSES.contains(&course.as_str()),
        rows: seen.rows,
        lacks: strings(&seen.lacks),
    });
    ImportReport {
        stopped: Vec::new(),
        question: sheet
            .question
            .as_ref()
            .map(|(option, why)| ImportQuestion { option: (*option).to_owned(), message: speech.say(why) }),
        sheets: sheet.names.clone(),
        sheet: sheet.name.clone(),
        columns: columns.collect(),
        fields: offered.into_iter().map(|value| Choice { label: label(&value, speech), value }).collect(),
        bare_courses: sheet.bare_courses,
        dates: sheet.options.dates,
        remembered: sheet.remembered,
        courses: courses.collect(),
        known_courses: KNOWN_COURSES
            .map(|course| Choice { value: course.to_owned(), label: speech.word(course) })
            .into(),
        added: new.len(),
        updated: old.len(),
        unchanged: plan.stated.len() - new.len() - old.len(),
        changes: old.iter().chain(&new).take(MOST_CHANGES_SHOWN).map(change).collect(),
        problems: (plan.problems.iter())
            .map(|it| ImportProblem { row: it.row, column: it.column.clone(), message: speech.say(&it.why) })
            .collect(),
        remarks: plan.remarks.iter().map(|remark| speech.say(remark)).collect(),
        fingerprint: plan.fingerprint(),
        records: plan.stated.iter().filter(|_| every_record).map(|stated| stated.after.clone()).collect(),
        import_id: None,
    }
}

fn label(field: &str, speech: &Speech<'_>) -> String {
    let word = |field: &str| speech.word(&format!("field.{field}"));
    match field.split(':').collect::<Vec<_>>()[..] {
        ["for", work] => speech.say(&Phrase::new("field.for").with("work", work)),
        ["course", course] => speech.word(course),
        ["course", course, field] => format!("{}: {}", speech.word(course), word(field)),
        _ => word(field),
    }
}
