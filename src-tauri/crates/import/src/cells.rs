//! What a cell says, in the ways in which people write it.

use std::sync::LazyLock;

use aval_protocol::{Delivery, EmployeeStatus, ExamResult, TrainingKind, Work};
use chrono::{Days, NaiveDate};
use regex::Regex;

use crate::text::{code, fold};

pub const KNOWN_COURSES: [&str; 6] = ["NR-35", "NR-33", "NR-33-SUPERVISOR", "NR-10", "NR-10-SEP", "FIRE"];
const YEARS: std::ops::RangeInclusive<i32> = 1950..=2200;
const MONTHS: [&str; 12] = [
    "jan janeiro january",
    "fev feb fevereiro february",
    "mar marco march",
    "abr apr abril april",
    "mai maio may",
    "jun junho june",
    "jul julho july",
    "ago aug agosto august",
    "set sep sept setembro september",
    "out oct outubro october",
    "nov novembro november",
    "dez dec dezembro december",
];

/// Looks a folded text up in a table of values, each with its spellings separated by `|`.
pub(crate) fn among<T: Copy>(folded: &str, table: &[(T, &str)]) -> Option<T> {
    table
        .iter()
        .find(|(_, spellings)| spellings.split('|').any(|spelling| spelling == folded))
        .map(|(value, _)| *value)
}

/// Blank, or a way of saying that there is nothing here.
pub(crate) fn is_nothing(text: &str) -> bool {
    text.chars().all(|c| "-–—".contains(c))
        || (!text.starts_with(|c: char| c == '#' || c.is_ascii_digit())
            && among(
                &fold(text),
                &[((), "n a|na|nao se aplica|nao aplicavel|not applicable|nenhum|nenhuma|none")],
            )
            .is_some())
}

/// In a matrix: the person does not have the course.
pub(crate) fn is_not_taken(text: &str) -> bool {
    is_nothing(text) || among(&fold(text), &[((), "realizar|a realizar|pendente|agendado|agendar|nao|nao possui|nao tem|no|pending|to do|scheduled")]).is_some()
}

pub(crate) fn yes(text: &str) -> Option<bool> {
    let table = [
        (true, "sim|s|x|yes|y|true|verdadeiro|1|apto|apta|fit|ok|autorizado|autorizada"),
        (false, "nao|n|no|false|falso|0|inapto|inapta|unfit"),
    ];
    if is_nothing(text) { Some(false) } else { among(&fold(text), &table).filter(|_| is_plain(text)) }
}

pub(crate) fn result(text: &str) -> Option<ExamResult> {
    among(
        &fold(text),
        &[
            (ExamResult::Fit, "apto|apta|apto a|fit"),
            (ExamResult::Unfit, "inapto|inapta|inapto a|nao apto|nao apta|unfit|not fit"),
        ],
    )
    .filter(|_| is_plain(text))
}

/// Whether the text has no marks that could qualify it, as in "Apto?" and "Sim*".
fn is_plain(text: &str) -> bool {
    text.trim_end_matches('.').chars().all(|c| c.is_alphanumeric() || " ()/".contains(c))
}

/// Whether the text names an exam of fitness for work, and not one of the tests that go with it.
pub(crate) fn is_clinical(text: &str) -> bool {
    let starts = [
        "admiss",
        "period",
        "demiss",
        "retorno",
        "mudanca",
        "clinic",
        "aso",
        "ocupacional",
        "pre",
        "return",
        "exit",
        "fitness",
    ];
    let folded = fold(text);
    folded
        .split(' ')
        .find(|word| !["exame", "de", "medico", "medical"].contains(word))
        .is_none_or(|word| starts.iter().any(|start| word.starts_with(start)))
}

/// Whether an absence was for illness or injury, where its reason plainly says.
pub(crate) fn sick(text: &str) -> Option<bool> {
    let table = [
        (
            true,
            "sim|yes|doenca|auxilio doenca|acidente|acidente de trabalho|inss|licenca medica|atestado|saude|sick|illness|injury",
        ),
        (
            false,
            "nao|no|ferias|maternidade|licenca maternidade|paternidade|licenca nao remunerada|servico militar|vacation|maternity|unpaid leave",
        ),
    ];
    among(&fold(text), &table)
}

pub(crate) fn status(text: &str) -> Option<EmployeeStatus> {
    let table = [
        (EmployeeStatus::Active, "ativo|ativa|trabalhando|active"),
        (EmployeeStatus::OnLeave, "afastado|afastada|ferias|de ferias|licenca|de licenca|on leave|leave"),
        (
            EmployeeStatus::Terminated,
            "desligado|desligada|demitido|demitida|inativo|inativa|terminated|inactive",
        ),
    ];
    among(&fold(text), &table)
}

pub(crate) fn kind(text: &str) -> Option<TrainingKind> {
    let table = [
        (TrainingKind::Initial, "inicial|formacao|capacitacao inicial|initial"),
        (TrainingKind::Refresher, "reciclagem|periodico|periodica|refresher"),
    ];
    among(&fold(text), &table)
}

pub(crate) fn delivery(text: &str) -> Option<Delivery> {
    let table = [
        (Delivery::InPerson, "presencial|in person|classroom"),
        (Delivery::Distance, "ead|a distancia|distancia|online|on line|remoto|e learning|distance"),
        (Delivery::Blended, "semipresencial|semi presencial|hibrido|hibrida|blended|hybrid"),
    ];
    among(&fold(text), &table)
}

/// Whether a course's outcome says that it was taken and passed. "Expired" counts only if the row's dates
/// also show that (`ended`).
pub(crate) fn passed(text: &str, ended: bool) -> bool {
    let spellings = "aprovado|aprovada|concluido|concluida|realizado|realizada|valido|vigente|a vencer|em dia|ok|sim|yes|passed|completed|valid";
    is_plain(text) && among(&fold(text), &[(true, spellings), (ended, "vencido|expired")]) == Some(true)
}

pub(crate) fn work(folded: &str) -> Option<Work> {
    let table = [
        (Work::Height, "altura|trabalho em altura|nr 35|height|heights|work at height"),
        (
            Work::ConfinedSpace,
            "espaco confinado|espacos confinados|confinado|nr 33|confined space|confined spaces",
        ),
        (Work::Electrical, "eletricidade|eletrica|trabalho eletrico|nr 10|electrical|electrical work"),
        (Work::HotWork, "trabalho a quente|quente|hot work"),
        (Work::LineBreak, "abertura de linha|line break"),
        (Work::Flammables, "inflamaveis|flammables"),
        (Work::Lifting, "icamento|lifting"),
        (Work::ReturnToService, "return to service"),
        (Work::General, "geral|general"),
    ];
    among(folded, &table)
}

pub(crate) fn works(text: &str) -> Option<Vec<Work>> {
    let parts = text
        .split([',', ';', '/', '+', '|', '\n'])
        .map(fold)
        .filter(|part| !part.is_empty() && !is_nothing(text));
    parts.flat_map(|part| part.replace(" and ", " e ").split(" e ").map(work).collect::<Vec<_>>()).collect()
}

/// The course's code, and its kind if the name states it. A word that is not known to belong to a course's
/// name makes it another course: "NR-35 Resgate" is not NR-35.
pub(crate) fn course(text: &str) -> (String, Option<TrainingKind>) {
    let folded = fold(text).replacen("n r ", "nr ", 1);
    let stated = folded.split(' ').find_map(kind);
    let words: Vec<_> = folded
        .split(' ')
        .filter(|word| {
            kind(word).is_none()
                && !["de", "da", "do", "em", "e", "a", "at", "and", "curso", "treinamento"].contains(word)
        })
        .collect();
    let only =
        |rest: &[&str], allowed: &str| rest.iter().all(|word| allowed.split(' ').any(|own| own == *word));
    let known = match &words[..] {
        ["nr", "35", rest @ ..] if only(rest, "trabalho trabalhos altura work working height heights") => {
            "NR-35"
        }
        ["nr", "33", rest @ ..]
            if only(
                rest,
                "vigia vigias trabalhador trabalhadores autorizado autorizados espaco espacos confinado confinados worker attendant confined space",
            ) =>
        {
            "NR-33"
        }
        ["nr", "33", rest @ ..]
            if rest.contains(&"supervisor")
                && only(
                    rest,
                    "supervisor entrada espaco espacos confinado confinados entry confined space",
                ) =>
        {
            "NR-33-SUPERVISOR"
        }
        ["nr", "10", rest @ ..] if only(rest, "basico basic seguranca instalacoes servicos eletricidade") => {
            "NR-10"
        }
        ["nr", "10", rest @ ..] if rest.contains(&"sep") && only(rest, "sep complementar") => "NR-10-SEP",
        ["fire"]
        | ["brigada" | "brigadista"]
        | ["brigada" | "brigadista" | "combate", "incendio" | "incendios"]
        | ["fire", "brigade" | "fighting"]
        | ["firefighting"] => "FIRE",
        [] => return (code(text), stated),
        _ => return (code(&words.join(" ")), stated),
    };
    (known.to_owned(), stated)
}

/// Reads a number of hours, written as "8", "8h", "4,5 horas", "8h30" or "08:30".
pub(crate) fn hours(text: &str) -> Option<f64> {
    static FORMS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let minutes = r"(?:(?:[:h]|\s*h\s*)([0-5][0-9])(?::00|m|min|m00s)?)";
        Regex::new(&format!(r"(?i)^(?:pt)?([0-9]{{1,4}})(?:[.,]([0-9]{{1,2}})|{minutes})?\s*(?:h|hs|hr|hrs|horas?|hours?)?\.?$")).ok()
    });
    let parts = FORMS.as_ref()?.captures(text)?;
    let part = |index| parts.get(index).map_or("0", |part| part.as_str());
    Some(format!("{}.{}", part(1), part(2)).parse::<f64>().ok()? + part(3).parse::<f64>().ok()? / 60.0)
}

/// Whether the date can only be read month first, or can be read both ways and has an AM or PM.
pub(crate) fn looks_month_first(text: &str) -> bool {
    let (day_first, month_first) = readings(text);
    month_first.is_some()
        && day_first != month_first
        && (day_first.is_none() || ["am", "pm"].iter().any(|half| text.to_lowercase().ends_with(half)))
}

/// A date read day first, and read month first. Where the order is plain, both are the same.
pub(crate) fn readings(text: &str) -> (Option<NaiveDate>, Option<NaiveDate>) {
    static TIME: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:T|,?\s+)[0-9]{1,2}:[0-9]{2}[0-9:.]*\s*(?:[ap]m|z|[+-][0-9:]+)?$").ok()
    });
    let text =
        TIME.as_ref().filter(|_| text.contains(':')).map_or(text.into(), |time| time.replace(text, ""));
    let parts: Vec<_> = text
        .split(['/', '-', '.', ',', ' '])
        .filter(|part| !part.is_empty() && !part.eq_ignore_ascii_case("de"))
        .collect();
    let number = |part: &str| part.parse::<u32>().ok().filter(|_| part.len() <= 2);
    let named = |part: &str| {
        MONTHS
            .iter()
            .position(|names| names.split(' ').any(|name| name == fold(part)))
            .map(|index| index as u32 + 1)
    };
    let date = |year: &str, month: Option<u32>, day: &str| {
        let year = match year.len() {
            2 => 2000 + year.parse::<i32>().ok()?,
            _ => year.parse().ok().filter(|year| YEARS.contains(year))?,
        };
        NaiveDate::from_ymd_opt(year, month?, number(day)?)
    };
    let plain = match parts[..] {
        [year, month, day] if year.len() == 4 && year.starts_with(['1', '2']) => {
            date(year, number(month), day)
        }
        [day, month, year] if number(day).and(number(month)).is_some() => {
            return (date(year, number(month), day), date(year, number(day), month));
        }
        [day, month, year] if number(day).is_some() => date(year, named(month), day),
        [month, day, year] => date(year, named(month), day),
        // A date whose cell lost its format: the days since the spreadsheets' epoch.
        [serial] => serial
            .parse()
            .ok()
            .filter(|days| (30_000..80_000).contains(days))
            .and_then(|days| NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(days))),
        _ => None,
    };
    (plain, plain)
}

/// The code of the course that a text names, or else the text.
pub fn course_named(text: &str) -> String {
    Some(course(text).0).filter(|code| !code.is_empty()).unwrap_or_else(|| text.to_owned())
}
