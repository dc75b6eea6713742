//! What an import would do, in words.

use aval_engine::bundle::Holds;
use aval_engine::{Phrase, Speech, cpf};
use aval_import::Lexicon;
use aval_protocol::{
    Choice, ImportChange, ImportColumn, ImportCourse, ImportName, ImportProblem, ImportQuestion,
    ImportReport, ImportValue,
};
use aval_register::imports::{Preview, Stated};
use serde_json::Value;

use super::{field_changes, strings};

const MOST_CHANGES_SHOWN: usize = 200;

pub(crate) fn import_report(preview: &Preview, every_record: bool, speech: &Speech<'_>) -> ImportReport {
    let Preview { lexicon, sheet, plan, .. } = preview;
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
    let mut offered = lexicon.fields();
    for field in sheet.columns.iter().flat_map(|column| column.field.clone()) {
        offered.extend(Some(field).filter(|field| !offered.contains(field)));
    }
    let courses = plan.courses.iter().map(|(course, seen)| ImportCourse {
        written: strings(&seen.written),
        course: course.clone(),
        known: lexicon.courses.ids().any(|id| id == course),
        rows: seen.rows,
        lacks: strings(&seen.lacks),
    });
    let values = plan.employers.iter().chain(&sheet.wordings).map(|own| {
        let described = lexicon.record.field(&own.field).into_iter().flat_map(|field| &field.choices);
        let label = |value: &String| match described.clone().find(|choice| choice.value == *value) {
            Some(choice) => speech.label(&choice.label),
            None => speech.word(&format!("meaning.{value}")),
        };
        ImportValue {
            field: own.field.clone(),
            column: own.column.clone(),
            written: own.written.clone(),
            rows: own.rows,
            choices: own
                .choices
                .iter()
                .map(|value| Choice { value: value.clone(), label: label(value) })
                .collect(),
            value: own.value.clone(),
        }
    });
    let names = plan.names.iter().map(|own| ImportName {
        key: own.key.clone(),
        written: own.written.clone(),
        row: own.row,
        rows: own.rows,
        matches: own.matches.iter().cloned().map(|(value, label)| Choice { value, label }).collect(),
        exact: own.exact,
        person: own.answer.clone(),
    });
    let masked = |stated: &Stated| {
        let mut record = stated.after.clone();
        for field in lexicon.record.fields.iter().filter(|field| field.holds == Holds::Cpf) {
            if let Some(Value::String(own)) = record.get_mut(&field.name) {
                *own = cpf::masked(own);
            }
        }
        record
    };
    ImportReport {
        stopped: Vec::new(),
        left_out: None,
        values: values.collect(),
        names: names.collect(),
        question: sheet
            .question
            .as_ref()
            .map(|(option, why)| ImportQuestion { option: (*option).to_owned(), message: speech.say(why) }),
        sheets: sheet.names.clone(),
        sheet: sheet.name.clone(),
        columns: columns.collect(),
        fields: offered
            .into_iter()
            .map(|value| Choice { label: label(lexicon, &value, speech), value })
            .collect(),
        bare_courses: sheet.bare_courses,
        dates: sheet.options.dates,
        remembered: sheet.remembered,
        courses: courses.collect(),
        known_courses: lexicon
            .courses
            .ids()
            .map(|course| Choice { value: course.clone(), label: speech.word(course) })
            .collect(),
        added: new.len(),
        updated: old.len(),
        unchanged: plan.stated.len() - new.len() - old.len(),
        changes: old.iter().chain(&new).take(MOST_CHANGES_SHOWN).map(change).collect(),
        problems: (plan.problems.iter())
            .map(|it| ImportProblem { row: it.row, column: it.column.clone(), message: speech.say(&it.why) })
            .collect(),
        remarks: sheet.remarks.iter().chain(&plan.remarks).map(|remark| speech.say(remark)).collect(),
        fingerprint: plan.fingerprint(),
        records: plan.stated.iter().filter(|_| every_record).map(masked).collect(),
        import_id: None,
    }
}

fn label(lexicon: &Lexicon, field: &str, speech: &Speech<'_>) -> String {
    let word = |field: &str| speech.label(&lexicon.label(field));
    match field.split(':').collect::<Vec<_>>()[..] {
        ["for", work] => speech.say(&Phrase::new("field.for").with("work", work)),
        ["course", course] => speech.word(course),
        ["course", course, field] => format!("{}: {}", speech.word(course), word(field)),
        _ => word(field),
    }
}
