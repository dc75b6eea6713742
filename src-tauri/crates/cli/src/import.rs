//! `import`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;

use aval_protocol::{
    AnyChange, ApiError, Bytes, DatesHeld, ImportOptions, ImportReport, PastImport, RecordChange, Request,
    Spreadsheet,
};
use serde_json::json;

use crate::args::{Import, PastImports, Sheet};
use crate::client::{Client, Saving};
use crate::looking_back::table_format;
use crate::output::{Status, code, table, usage};
use crate::{permits, print};

const PROBLEMS_SHOWN: usize = 200;

pub async fn run(client: &Client, command: Import) -> Result<Status, ApiError> {
    match command.past {
        None => import(client, command.sheet).await,
        Some(PastImports::Undo { id }) => {
            permits::change(client, AnyChange::Fixed(RecordChange::UndoImport { id }), Vec::new()).await
        }
        Some(PastImports::List) => {
            let (session, _) = client.sign_in().await?;
            let all: Vec<PastImport> = client.send(Some(&session), Request::Imports).await?;
            client.output.each(&all, || {
                table(all.iter().map(|it| {
                    let undone =
                        it.undone_by.as_ref().map(|by| format!(" Undone by {by}.")).unwrap_or_default();
                    let tally = format!(
                        "New: {}. Changed: {}. Left out: {}.{undone}",
                        it.added, it.updated, it.left_out
                    );
                    [it.id.clone(), print::time(it.at, &session.site), it.by.clone(), it.name.clone(), tally]
                }))
            });
            Ok(Status::Yes)
        }
    }
}

/// It reads one byte past the limit, which is enough for the file to be refused as too large.
pub fn read_up_to(path: &std::path::Path, most_bytes: usize) -> Result<Bytes, ApiError> {
    let mut data = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut data));
    read.map(|_| Bytes(data.into())).map_err(|error| usage(format!("{}: {error}", path.display())))
}

fn spreadsheet(args: &Sheet) -> Result<Spreadsheet, ApiError> {
    let (kind, file) =
        args.kind.clone().zip(args.file.as_ref()).ok_or_else(|| usage("name a kind of record and a file"))?;
    let data = read_up_to(file, Spreadsheet::MOST_BYTES)?;
    let columns = args.columns.iter().map(|(letter, field)| (letter.to_uppercase(), field.clone()));
    let mut values = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (field, meaning) in args.values.iter().cloned() {
        values.entry(field).or_default().extend([meaning]);
    }
    let options = ImportOptions {
        sheet: args.sheet.clone(),
        dates: args
            .dates
            .as_deref()
            .map(|held| if held == "expiry" { DatesHeld::Expiry } else { DatesHeld::Completed }),
        employer: args.employer.clone(),
        columns: Some(columns.collect()),
        courses: Some(args.courses.iter().cloned().collect()),
        values: Some(values),
        people: Some(args.people.iter().cloned().collect()),
        left_out: args.left_out.as_deref().map(table_format).transpose()?,
        attest: Some(args.attest.iter().cloned().collect()),
    };
    let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Spreadsheet { kind, name, data, options })
}

async fn import(client: &Client, args: Sheet) -> Result<Status, ApiError> {
    let (sheet, every_record) = (spreadsheet(&args)?, client.output.json);
    let is_same = |path: &&std::path::PathBuf| {
        path.canonicalize().ok() == args.file.as_ref().and_then(|it| it.canonicalize().ok())
    };
    if let Some(path) = args.left_out.as_ref().filter(is_same) {
        return Err(usage(format!(
            "{} is the file that is being imported. Give --left-out another name",
            path.display()
        )));
    }
    let saving = args.left_out.as_deref().map(Saving::to).transpose()?;
    let report = if args.dry_run && client.user.is_none() && client.own_host().is_some() {
        // The site's bundle says what its sheets hold. Among several sites, none is chosen unless it is named.
        let own = client.bundle().await;
        let own = if client.tenant.is_some() { Some(own?) } else { own.ok() };
        aval_host::preview_sheet(&sheet, own, every_record, client.language)?
    } else {
        let apply = (!args.dry_run).then(|| ImportReport::UNSEEN.to_owned());
        let request = Request::Import { sheet, apply, every_record };
        *client.send_stoppable::<Box<ImportReport>>(&client.sign_in().await?.0, request).await?
    };
    if let Some(question) = &report.question {
        let flag = match question.option.as_str() {
            "dates" => "--dates completed, or --dates expiry".to_owned(),
            "sheet" => "--sheet NAME".to_owned(),
            "values" => format!("--value\n{}", wordings(&report).join("\n")),
            _ => format!("--column LETTER=FIELD\n{}", columns(&report).join("\n")),
        };
        return Err(usage(format!("{} Use {flag}", question.message)));
    }
    if let Some((mut file, part)) = saving.zip(report.left_out.as_ref()) {
        file.write(part)?;
        file.finish()?;
    }
    let status = Status::yes_if(report.problems.is_empty());
    if !client.output.json {
        client.output.result(&(), || lines(&report, args.dry_run));
        return Ok(status);
    }
    let ImportReport { records, problems, remarks, added, updated, unchanged, import_id, stopped, .. } =
        report;
    let mut result = json!({ "records": [], "problems": problems, "remarks": remarks, "added": added, "updated": updated, "unchanged": unchanged, "importId": import_id });
    result["records"] = records.into();
    result["stopped"] = stopped.into();
    (result["values"], result["names"], result["courses"]) =
        (json!(report.values), json!(report.names), json!(report.courses));
    client.output.result(&result, Vec::new);
    Ok(status)
}

fn columns(report: &ImportReport) -> Vec<String> {
    table(
        report.columns.iter().map(|it| {
            [it.letter.clone(), it.header.clone(), it.field.clone().unwrap_or("(dropped)".to_owned())]
        }),
    )
}

/// The flag that would answer, as a shell takes it.
fn flag(name: &str, value: &str) -> String {
    format!("--{name} '{}'", value.replace('\'', r"'\''"))
}

fn wordings(report: &ImportReport) -> Vec<String> {
    table(report.values.iter().filter(|it| it.value.is_none()).map(|it| {
        let choices: Vec<_> = it.choices.iter().map(|choice| choice.value.as_str()).collect();
        [
            format!("Rows: {}", it.rows),
            flag("value", &format!("{}:{}=…", it.field, it.written)),
            choices.join(", "),
        ]
    }))
}

fn names(report: &ImportReport) -> Vec<String> {
    table(report.names.iter().filter(|it| it.person.is_none()).take(PROBLEMS_SHOWN).map(|it| {
        let matches: Vec<_> = it.matches.iter().map(|choice| choice.label.as_str()).collect();
        let matches =
            if matches.is_empty() { "nobody on file is like them".to_owned() } else { matches.join(", ") };
        let name = if it.key == it.written { String::new() } else { format!("{}: ", it.written) };
        [format!("Rows: {}", it.rows), flag("person", &format!("{}=…", it.key)), name + &matches]
    }))
}

fn lines(report: &ImportReport, dry_run: bool) -> Vec<String> {
    let ImportReport { added, updated, unchanged, problems, .. } = report;
    let outcome = match &report.import_id {
        Some(id) => format!("Imported as {id}."),
        None if dry_run => "This is a preview, and nothing was imported.".to_owned(),
        None => "Nothing changed.".to_owned(),
    };
    let mut lines = vec![format!(
        "{outcome} New: {added}. Changed: {updated}. Unchanged: {unchanged}. Left out: {}.",
        problems.len()
    )];
    lines.extend(columns(report));
    lines.extend(
        report
            .dates
            .filter(|_| report.bare_courses)
            .map(|held| format!("Dates under a course: {}.", code(&held))),
    );
    let unknown = report.courses.iter().filter(|course| !course.known);
    lines.extend(unknown.map(|course| {
        let mend = flag("course", &format!("{}=…", course.written.first().unwrap_or(&course.course)));
        format!(
            "No rule asks for {}. Rows: {}. If it is another name for a course: {mend}",
            course.course, course.rows
        )
    }));
    let shown = problems.iter().take(PROBLEMS_SHOWN);
    lines.extend(table(shown.map(|it| [format!("Row {}", it.row), it.column.clone(), it.message.clone()])));
    lines.extend(
        problems
            .get(PROBLEMS_SHOWN)
            .map(|_| format!("  And {} more: see --json.", problems.len() - PROBLEMS_SHOWN)),
    );
    let said = report.values.iter().filter_map(|it| {
        Some(format!("“{}” is read as {}. Rows: {}.", it.written, it.value.as_ref()?, it.rows))
    });
    let matched = report.names.iter().filter_map(|it| {
        let person = it.matches.iter().find(|own| Some(&own.value) == it.person.as_ref())?;
        (!it.exact || person.value != it.matches[0].value)
            .then(|| format!("“{}” is read as {}. Rows: {}.", it.written, person.label, it.rows))
    });
    lines.extend(said.chain(matched.take(PROBLEMS_SHOWN)).chain(report.remarks.iter().cloned()));
    for (heading, open) in
        [("Say what these mean:", wordings(report)), ("Say who these are, by id:", names(report))]
    {
        lines.extend((!open.is_empty()).then(|| heading.to_owned()).into_iter().chain(open));
    }
    lines
}
