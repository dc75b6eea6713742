//! Days and periods, as people write them in Portuguese and English.

use std::sync::LazyLock;

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};
use regex::{Captures, Regex};

use crate::bundle::DateOrder;

/// What some words say of time. With neither part, they speak of a day that cannot be worked out.
#[derive(Clone, Copy, Default)]
pub(super) struct When {
    /// As the day that something must hold on.
    pub day: Option<NaiveDate>,
    /// As the days, first and last, in which something may end.
    pub period: Option<(NaiveDate, NaiveDate)>,
}

const MONTHS: [&str; 12] = [
    "january|janeiro|jan",
    "february|fevereiro|feb|fev",
    "march|marco|mar",
    "april|abril|apr|abr",
    "may|maio|mai",
    "june|junho|jun",
    "july|julho|jul",
    "august|agosto|aug|ago",
    "september|setembro|sept|sep|set",
    "october|outubro|oct|out",
    "november|novembro|nov",
    "december|dezembro|dec|dez",
];
const WEEKDAYS: [&str; 7] = [
    "monday|segunda|mon|seg",
    "tuesday|terca|tues|tue",
    "wednesday|quarta|wed|qua",
    "thursday|quinta|thurs|thu|qui",
    "friday|sexta|fri|sex",
    "saturday|sabado|sat|sab",
    "sunday|domingo|sun|dom",
];
const NUMBERS: [(u32, &str); 15] = [
    (1, "a|one|um|uma"),
    (2, "two|dois|duas"),
    (3, "three|tres"),
    (4, "four|quatro"),
    (5, "five|cinco"),
    (6, "six|seis"),
    (7, "seven|sete"),
    (8, "eight|oito"),
    (9, "nine|nove"),
    (10, "ten|dez"),
    (15, "fifteen|quinze"),
    (20, "twenty|vinte"),
    (30, "thirty|trinta"),
    (60, "sixty|sessenta"),
    (90, "ninety|noventa"),
];

struct Calendar {
    today: NaiveDate,
    order: DateOrder,
}

type Form = fn(&Calendar, &Captures<'_>) -> Option<When>;

/// Each is matched against words that end in a space. The longest match counts.
const FORMS: [(&str, Form); 20] = [
    ("today|hoje|hj|tonight|this (morning|afternoon|evening)", |it, _| Some(on(it.today))),
    ("tomorrow|amanha|tmrw", |it, _| Some(on(it.today.succ_opt()?))),
    ("day after tomorrow|depois de amanha", |it, _| Some(on(it.today.succ_opt()?.succ_opt()?))),
    (r"(?<y>\d{4})-(?<m>\d\d?)-(?<d>\d\d?)", |it, found| {
        it.date(number(found, "d")?, number(found, "m")?, number(found, "y"))
    }),
    (r"(dia )?(?<a>\d\d?)[/.-](?<b>\d\d?)([/.-](?<y>\d{4}|\d\d))?", |it, found| {
        let (a, b, year) = (number(found, "a")?, number(found, "b")?, number(found, "y"));
        if it.order == DateOrder::DayFirst { it.date(a, b, year) } else { it.date(b, a, year) }
    }),
    (r"(dia |(on )?the )?<day> (de |of )?<month><year>", Calendar::written_date),
    (r"<month> (the )?<day><year>", Calendar::written_date),
    (r"dia <day>|(on )?(the )?(?<ordinal>\d\d?) (st|nd|rd|th)|on the (?<plain>\d\d?)", |it, found| {
        let day = ["day", "ordinal", "plain"].into_iter().find_map(|name| number(found, name))?;
        let of_month = |ahead| first_of_month(it.today).checked_add_months(Months::new(ahead))?.with_day(day);
        it.coming(of_month(0)?, || of_month(1), 7)
    }),
    (
        "((?<next>next|proxim[ao])|this|n?est[ae]|n?ess[ae]) <weekday>|(?<plain><weekday2>)( feira)?(?<later> que vem)?",
        Calendar::weekday,
    ),
    // "A segunda" is also "the second".
    ("d?a (segunda|quarta|quinta|sexta)", |_, _| None),
    ("(in|em|daqui( a)?) <count> <unit>|(?<n><number>) (?<u><units>) from (now|today)", |it, found| {
        let day = it.after(found)?;
        Some(When { day: Some(day), period: Some((it.today, day)) })
    }),
    (
        "(next|coming|within( the next)?|proxim[oa]s|dentro de|menos de|less than) <count> <unit>",
        |it, found| Some(during(it.today, it.after(found)?)),
    ),
    ("<count> <unit>", |it, found| Some(during(it.today, it.after(found)?))),
    ("(this|the current|[nd]?es[st][ae]) <unit>", |it, found| Some(during(it.today, it.whole(found, 0)?.1))),
    ("(next|proxim[oa]) <unit>|(?<u><units>) que vem", |it, found| {
        it.whole(found, 1).map(|(first, last)| during(first, last))
    }),
    ("(end of( the| this)?|(fim|final) d(o|a|es[st][ea])) <unit>|(?<u>year|month) end", |it, found| {
        Some(on(it.whole(found, 0)?.1))
    }),
    ("(in|em|during) <month><year>", |it, found| it.month(found).map(|(a, b)| during(a, b))),
    ("(end of|(fim|final) de) <month><year>", |it, found| Some(on(it.month(found)?.1))),
    (r"(in|em) (?<year>20\d\d)", |it, found| {
        let day = |month, day| NaiveDate::from_ymd_opt(number(found, "year")?.try_into().ok()?, month, day);
        Some(during(day(1, 1)?.max(it.today), day(12, 31).filter(|last| *last >= it.today)?))
    }),
    ("yesterday|ontem|anteontem|last <unit>|(?<u><units>) passad[oa]|weekend|fim de semana", |_, _| None),
];

static PATTERNS: LazyLock<Vec<(Regex, Form)>> = LazyLock::new(|| {
    let numbers = NUMBERS.map(|(_, words)| words).join("|");
    let parts = [
        ("<day>", r"(?<day>\d\d?)( (st|nd|rd|th|o))?".to_owned()),
        ("<month>", format!("(?<month>{})", MONTHS.join("|"))),
        ("<year>", r"( (de )?(?<year>20\d\d))?".to_owned()),
        ("<weekday>", format!("(?<weekday>{})( feira)?", WEEKDAYS.join("|"))),
        ("<weekday2>", WEEKDAYS.join("|")),
        ("<count>", "(?<count><number>)".to_owned()),
        ("<number>", format!(r"\d{{1,3}}|{numbers}")),
        ("<unit>", "(?<unit><units>)".to_owned()),
        ("<units>", "days?|dias?|weeks?|semanas?|months?|meses|mes|years?|anos?".to_owned()),
    ];
    // A group's own name, such as `(?<year>`, is not a part.
    let expand = |form: &str| {
        let hidden = form.replace("(?<", "(?{");
        let done = parts
            .iter()
            .fold(hidden, |so_far, (name, part)| so_far.replace(name, &part.replace("(?<", "(?{")));
        format!("^(?:{}) ", done.replace("(?{", "(?<"))
    };
    FORMS.iter().filter_map(|(form, read)| Some((Regex::new(&expand(form)).ok()?, *read))).collect()
});

static LIMIT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new("^(?:until|till|through|by|up to|ate|(?<before>before|antes d[eoa]))( the| o| a)? ").ok()
});

/// What the first of these words say of time, and how many of them say it.
pub(super) fn read(words: &[String], today: NaiveDate, order: DateOrder) -> Option<(When, usize)> {
    let (text, calendar) = (words.join(" ") + " ", Calendar { today, order });
    let limit = LIMIT.as_ref()?.captures(&text);
    let start = limit.as_ref().map_or(0, |found| found[0].len());
    // "Until October" names a month, as "in October" does.
    let texts = [Some(text[start..].to_owned()), limit.as_ref().map(|_| format!("in {}", &text[start..]))];
    let (when, length) = texts.iter().zip([0, "in ".len()]).find_map(|(text, added)| {
        let text = text.as_ref()?;
        let all = PATTERNS.iter().filter_map(|(pattern, form)| Some((pattern.captures(text)?, form)));
        let (found, form) = all.max_by_key(|(found, _)| found[0].len())?;
        Some((form(&calendar, &found).unwrap_or_default(), found[0].len() - added))
    })?;
    let when = match (limit, when.period) {
        (Some(limit), Some((first, last))) => {
            let before = if first == today { last } else { first };
            // The last day of a month is before its end.
            let is_an_end = ["end ", "fim ", "final "].iter().any(|word| text[start..].starts_with(word));
            let last = if limit.name("before").is_some() && !is_an_end { before.pred_opt()? } else { last };
            if last < today { When::default() } else { When { day: Some(last), period: Some((today, last)) } }
        }
        _ => when,
    };
    Some((when, text[..start + length].matches(' ').count()))
}

fn on(day: NaiveDate) -> When {
    When { day: Some(day), period: Some((day, day)) }
}

fn during(first: NaiveDate, last: NaiveDate) -> When {
    When { day: None, period: Some((first, last)) }
}

fn first_of_month(day: NaiveDate) -> NaiveDate {
    day.with_day(1).unwrap_or(day)
}

fn number(found: &Captures<'_>, name: &str) -> Option<u32> {
    let written = found.name(name)?.as_str();
    let spelt = NUMBERS.iter().find(|(_, words)| words.split('|').any(|word| word == written));
    written.parse().ok().or(spelt.map(|(number, _)| *number))
}

fn position(names: &[&str], written: &str) -> Option<u32> {
    (0..).zip(names).find(|(_, own)| own.split('|').any(|name| name == written)).map(|(at, _)| at)
}

/// The first letter tells a day, a week, a month and a year apart, in both languages.
fn unit(found: &Captures<'_>) -> Option<char> {
    let letter = found.name("unit").or(found.name("u"))?.as_str().chars().next()?;
    Some(match letter {
        's' => 'w',
        'a' => 'y',
        other => other,
    })
}

fn ahead(day: NaiveDate, count: u32, unit: char) -> Option<NaiveDate> {
    match unit {
        'd' => day.checked_add_days(Days::new(count.into())),
        'w' => day.checked_add_days(Days::new(u64::from(count) * 7)),
        'm' => day.checked_add_months(Months::new(count)),
        _ => day.checked_add_months(Months::new(count * 12)),
    }
}

impl Calendar {
    /// A day that has only just gone by may be the one that is meant, and the rules cannot judge that.
    fn coming(
        &self,
        this: NaiveDate,
        next: impl Fn() -> Option<NaiveDate>,
        lately_days: i64,
    ) -> Option<When> {
        match (self.today - this).num_days() {
            ..=0 => Some(on(this)),
            gone if gone <= lately_days => None,
            _ => next().map(on),
        }
    }

    fn date(&self, day: u32, month: u32, year: Option<u32>) -> Option<When> {
        let in_year = |year| NaiveDate::from_ymd_opt(year, month, day);
        match year.map(|year| i32::try_from(if year < 100 { year + 2000 } else { year })) {
            Some(year) => in_year(year.ok()?).filter(|day| *day >= self.today).map(on),
            None => self.coming(in_year(self.today.year())?, || in_year(self.today.year() + 1), 90),
        }
    }

    fn written_date(&self, found: &Captures<'_>) -> Option<When> {
        self.date(number(found, "day")?, position(&MONTHS, &found["month"])? + 1, number(found, "year"))
    }

    /// From today, if the month has begun.
    fn month(&self, found: &Captures<'_>) -> Option<(NaiveDate, NaiveDate)> {
        let (month, year) = (position(&MONTHS, &found["month"])? + 1, number(found, "year"));
        let is_this =
            month == self.today.month() && year.is_none_or(|it| i32::try_from(it) == Ok(self.today.year()));
        let first = if is_this { self.today } else { self.date(1, month, year)?.day? };
        Some((first, ahead(first_of_month(first), 1, 'm')?.pred_opt()?))
    }

    /// "Friday" on a Friday, and "next Friday" before this week's has come, each mean two things.
    fn weekday(&self, found: &Captures<'_>) -> Option<When> {
        let wanted = position(&WEEKDAYS, found.name("weekday").or(found.name("plain"))?.as_str())?;
        let (now, is_next) = (
            self.today.weekday().num_days_from_monday(),
            found.name("next").or(found.name("later")).is_some(),
        );
        let is_clear = if is_next { wanted <= now } else { wanted != now };
        ahead(self.today, (wanted + 6 - now) % 7 + 1, 'd').filter(|_| is_clear).map(on)
    }

    fn after(&self, found: &Captures<'_>) -> Option<NaiveDate> {
        ahead(self.today, number(found, "count").or(number(found, "n"))?, unit(found)?)
    }

    /// The first and last day of this week, month or year, or of one that is `later`.
    fn whole(&self, found: &Captures<'_>, later: u32) -> Option<(NaiveDate, NaiveDate)> {
        let unit = unit(found)?;
        let first = match unit {
            'd' => return None,
            'w' => self.today.week(Weekday::Mon).first_day(),
            'm' => first_of_month(self.today),
            _ => self.today.with_ordinal(1)?,
        };
        Some((ahead(first, later, unit)?, ahead(first, later + 1, unit)?.pred_opt()?))
    }
}
