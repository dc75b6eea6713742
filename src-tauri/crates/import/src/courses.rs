//! Which course a name means.

use aval_engine::bundle::Description;

use crate::spellings::Spellings;
use crate::text::{code, fold};
use crate::words::WordSet;

struct Known {
    id: String,
    /// The words of each way to name it, and those that may go with them.
    names: Vec<Vec<String>>,
    with: WordSet,
}

pub struct Courses {
    known: Vec<Known>,
    prefixes: Vec<String>,
    fillers: WordSet,
    hours: WordSet,
    classes: WordSet,
    /// Of a certificate's `kind` and `delivery`, which a name may state too.
    kinds: Spellings,
    deliveries: Spellings,
}

/// What a course's name says.
#[derive(Clone, PartialEq)]
pub(crate) struct Title<'a> {
    pub code: String,
    pub kind: Option<&'a str>,
    pub hours: Option<u32>,
    pub delivery: Option<&'a str>,
}

impl Courses {
    pub fn of(description: &Description) -> Self {
        let vocabulary = &description.vocabulary;
        let fillers = WordSet::of(&vocabulary.sheet.course_fillers);
        let words = |name: &String| fillers.others(&fold(name)).into_iter().map(str::to_owned).collect();
        let known = vocabulary.courses.iter().map(|course| {
            let spelt = vocabulary.spellings.get(&course.id).into_iter().flatten();
            Known {
                id: course.id.clone(),
                names: course.written.iter().chain(spelt).chain([&course.id]).map(words).collect(),
                with: WordSet::of(&format!("{} {}", course.with, vocabulary.sheet.with_any_course)),
            }
        });
        let spelt = |name| {
            let field = description.kind("trainings").and_then(|kind| kind.field(name));
            field.map(|field| Spellings::of(field, vocabulary)).unwrap_or_default()
        };
        Self {
            known: known.collect(),
            prefixes: vocabulary.course_prefixes.iter().map(|prefix| fold(prefix)).collect(),
            fillers,
            hours: WordSet::of(&vocabulary.sheet.hours),
            classes: WordSet::of(&vocabulary.sheet.classes),
            kinds: spelt("kind"),
            deliveries: spelt("delivery"),
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.known.iter().map(|course| &course.id)
    }

    /// A word that is not known to belong to a course's name makes it another course.
    pub(crate) fn read(&self, text: &str) -> Title<'_> {
        // A prefix may be written with a stop after each letter.
        let folded = self.prefixes.iter().fold(fold(text), |text, prefix| {
            text.replacen(
                &prefix.chars().flat_map(|c| [c, ' ']).collect::<String>(),
                &format!("{prefix} "),
                1,
            )
        });
        let mut kind = None;
        let mut telling = self.fillers.others(&folded);
        telling.retain(|word| self.kinds.get(word).inspect(|own| kind = kind.or(Some(*own))).is_none());
        let other = Title {
            code: code(&if telling.is_empty() { text.into() } else { telling.join(" ") }),
            kind,
            hours: None,
            delivery: None,
        };
        let is_hours = |at: &usize| {
            self.hours.has(telling[at + 1])
                && telling[*at].parse::<u32>().is_ok()
                && at.checked_sub(1).is_none_or(|before| self.prefixes.iter().all(|it| it != telling[before]))
        };
        let at = (0..telling.len().saturating_sub(1)).find(is_hours);
        let hours = at.and_then(|at| telling.drain(at..at + 2).next()?.parse().ok());
        let mut delivery = None;
        telling.retain(|word| {
            self.deliveries.get(word).inspect(|own| delivery = delivery.or(Some(*own))).is_none()
        });
        // A catalogue's code, a year, and "Turma 3" say nothing of which course it is.
        let mut is_class = false;
        telling.retain(|word| {
            let is_number = word.chars().all(char::is_numeric);
            is_class = self.classes.has(word) || (is_class && (is_number || word.len() == 1));
            let is_code = is_number && word.len() > 3;
            !is_class && !is_code
        });
        let means = |course: &&Known| {
            course.names.iter().any(|name| {
                !name.is_empty()
                    && name.iter().all(|word| telling.contains(&word.as_str()))
                    && telling.iter().all(|word| name.iter().any(|own| own == word) || course.with.has(word))
            })
        };
        self.known.iter().find(means).map_or(other, |course| Title {
            code: course.id.clone(),
            kind,
            hours,
            delivery,
        })
    }

    /// The code of the course that a text names, or else the text.
    pub fn named(&self, text: &str) -> String {
        Some(self.read(text).code).filter(|code| !code.is_empty()).unwrap_or_else(|| text.to_owned())
    }

    /// Whether a header with this code is about a course, though no rule may know it.
    pub(crate) fn is_course(&self, code: &str) -> bool {
        let is_numbered = |prefix: &String| {
            code.to_lowercase()
                .strip_prefix(&format!("{prefix}-"))
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        self.ids().any(|id| id == code) || self.prefixes.iter().any(is_numbered)
    }
}
