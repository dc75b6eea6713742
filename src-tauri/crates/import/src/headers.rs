//! What a column's header says that it holds.

use aval_protocol::ImportKind;
use serde_json::json;

use crate::cells::{self, KNOWN_COURSES, among};
use crate::text::fold;

const LONGEST_HEADER_WORDS: usize = 14;
const LONGEST_HEADER_BYTES: usize = 160;

/// The fields of every kind of sheet, each with its headers. A header in `ANYONE_WEAKLY` counts only if no
/// column has a better one for that field.
const ANYONE: &[(&str, &str)] = &[
    (
        "employeeId",
        "matricula|matr|mat|n matricula|no matricula|numero matricula|registro|chapa|cracha|employee id|employeeid|employee number|employee no|staff id|staff number|badge",
    ),
    (
        "name",
        "nome|nome completo|nome colaborador|nome funcionario|nome empregado|name|full name|employee name",
    ),
    ("employer", "empresa|contratada|empresa contratada|empregador|terceirizada|employer|company|contractor"),
];
const ANYONE_WEAKLY: &[(&str, &str)] =
    &[("employeeId", "id|re|codigo|numero|number"), ("name", "colaborador|funcionario|empregado|employee")];
const EMPLOYEES: &[(&str, &str)] = &[
    ("status", "situacao|status|situacao funcional|situacao cadastral|situacao atual|employment status"),
    (
        "absentFrom",
        "inicio afastamento|data afastamento|data inicio afastamento|afastado desde|absence start|absent from|leave start",
    ),
    (
        "absentTo",
        "fim afastamento|termino afastamento|data fim afastamento|retorno|data retorno|absence end|absent to|leave end",
    ),
    ("sick", "motivo afastamento|tipo afastamento|absence reason|sick"),
    ("leftOn", "demissao|data demissao|desligamento|data desligamento|termination date"),
    (
        "authorisations",
        "autorizacoes|autorizacao|autorizado para|authorisations|authorizations|authorised for|authorized for",
    ),
];
const EXAMS: &[(&str, &str)] = &[
    ("date", "data aso|data exame|ultimo aso|data realizacao|realizado em|exam date"),
    ("result", "resultado|resultado aso|parecer|parecer medico|conclusao|aptidao|result"),
    ("examKind", "exame|tipo|tipo exame|tipo aso|procedimento|exam|exam type|type"),
    ("restrictions", "restricao|restricoes|restriction|restrictions"),
    ("fitFor", "apto para|aptidoes|fit for|fitfor"),
];
const COMPLETED: &str = "data treinamento|data curso|data realizacao|realizacao|realizado|realizado em|data conclusao|conclusao|concluido em|completed|completed on|completedon|completion date|training date";
const EXPIRY: &str = "validade|vencimento|data validade|data vencimento|validade aso|vencimento aso|vencimento exame|validade exame|proximo exame|proximo aso|next exam|valido ate|vence em|valid until|validuntil|expiry|expires|expiry date|expiration date";
const HOURS: &str = "carga horaria|carga horaria h|ch|c h|horas|duracao|hours|duration";
const TRAININGS: &[(&str, &str)] = &[
    ("course", "treinamento|curso|capacitacao|nome treinamento|nome curso|course|training"),
    ("completedOn", COMPLETED),
    ("hours", HOURS),
    ("kind", "tipo|tipo treinamento|kind|type"),
    ("delivery", "modalidade|formato|delivery|mode"),
    (
        "outcome",
        "resultado|situacao|status|status treinamento|situacao treinamento|aprovado|aprovacao|result|outcome|passed",
    ),
];
pub(crate) const PER_COURSE: &[(&str, &str)] =
    &[("completedOn", COMPLETED), ("completedOn", "data|date"), ("validUntil", EXPIRY), ("hours", HOURS)];

/// Every field that a column can be mapped to.
pub fn fields(kind: ImportKind) -> Vec<String> {
    let names = |table: &[(&str, &str)]| {
        ANYONE.iter().chain(table).map(|(field, _)| (*field).to_owned()).collect::<Vec<_>>()
    };
    let works = |works: [&str; 2]| works.map(|work| format!("for:{work}")).to_vec();
    let courses = KNOWN_COURSES.iter().flat_map(|course| {
        ["", ":completedOn", ":validUntil", ":hours"].map(|field| format!("course:{course}{field}"))
    });
    match kind {
        ImportKind::Employees => [names(EMPLOYEES), works(["HEIGHT", "ELECTRICAL"])].concat(),
        ImportKind::Exams => {
            [names(EXAMS), vec!["validUntil".to_owned()], works(["HEIGHT", "CONFINED_SPACE"])].concat()
        }
        ImportKind::Trainings => {
            [names(TRAININGS), vec!["validUntil".to_owned()], courses.collect()].concat()
        }
    }
}

/// The header folded, without filler words and with abbreviations spelt out. Empty if it is too long to be a header.
pub(crate) fn shortened(header: &str) -> String {
    if header.len() > LONGEST_HEADER_BYTES {
        return String::new();
    }
    fold(header)
        .split(' ')
        .filter(|word| !["de", "do", "da", "of"].contains(word))
        .map(|word| match word {
            "dt" => "data",
            "vencto" | "venc" => "vencimento",
            other => other,
        })
        .collect::<Vec<_>>()
        .join(" ")
}

/// The field that a header names, and whether it names it only weakly.
pub(crate) fn recognise(kind: ImportKind, header: &str) -> Option<(String, bool)> {
    let words = Some(shortened(header)).filter(|words| words.split(' ').count() <= LONGEST_HEADER_WORDS)?;
    let (own, weak): (&[_], &[_]) = match kind {
        ImportKind::Employees => (EMPLOYEES, &[]),
        ImportKind::Exams => (EXAMS, &[("date", "data|date|aso"), ("result", "situacao|status|apto|fit")]),
        ImportKind::Trainings => (TRAININGS, &[("completedOn", "data|date"), ("course", "nr|norma")]),
    };
    let expiry = among(&words, &[("validUntil", EXPIRY)]).filter(|_| kind != ImportKind::Employees);
    if let Some(field) = among(&words, ANYONE).or(among(&words, own)).or(expiry) {
        return Some((field.to_owned(), false));
    }
    if let Some(field) = among(&words, ANYONE_WEAKLY).or(among(&words, weak)) {
        return Some((field.to_owned(), true));
    }
    let specific = if kind == ImportKind::Trainings {
        course_column(header)
    } else {
        let lead = [
            "apto",
            "aptidao",
            "fit",
            "autorizado",
            "autorizacao",
            "authorised",
            "authorized",
            "para",
            "for",
            "p",
        ];
        let rest: Vec<_> = words.split(' ').skip_while(|word| lead.contains(word)).collect();
        // Among employees, a bare "NR-35" may well be the date of a course.
        let stated = kind == ImportKind::Exams || rest.len() < words.split(' ').count();
        cells::work(&rest.join(" "))
            .filter(|_| stated)
            .and_then(|work| Some(format!("for:{}", json!(work).as_str()?)))
    };
    specific.map(|field| (field, false))
}

/// The field for a course's header, such as "NR 35", "Validade NR-35" or "NR 10 carga horária".
pub(crate) fn course_column(header: &str) -> Option<String> {
    let words: Vec<_> = shortened(header).split(' ').take(LONGEST_HEADER_WORDS).map(str::to_owned).collect();
    let of = |words: &[String]| {
        Some(cells::course(&words.join(" ")).0).filter(|code| {
            code == "FIRE"
                || code.strip_prefix("NR-").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        })
    };
    let splits = (1..words.len()).flat_map(|at| [words.split_at(at), (&words[at..], &words[..at])]);
    let qualified = splits.filter_map(|(course, field)| {
        Some((course.len(), format!("course:{}:{}", of(course)?, among(&field.join(" "), PER_COURSE)?)))
    });
    qualified.min().map(|(_, field)| field).or_else(|| Some(format!("course:{}", of(&words)?)))
}

/// Whether a column with an unrecognised header may hold something that would stop a person from working.
pub(crate) fn may_stop(kind: ImportKind, header: &str) -> bool {
    let starts: &[_] = match kind {
        ImportKind::Employees => &[
            "demiss", "demit", "deslig", "rescis", "afast", "situa", "status", "ativo", "inativ", "activ",
            "terminat", "leave", "absen",
        ],
        ImportKind::Exams => &[
            "venc", "valid", "proxim", "restri", "inapt", "apt", "parecer", "result", "expir", "next",
            "unfit",
        ],
        ImportKind::Trainings => {
            &["venc", "valid", "aprova", "reprov", "situa", "status", "result", "expir", "pass"]
        }
    };
    fold(header).split(' ').any(|word| starts.iter().any(|start| word.starts_with(start)))
}
