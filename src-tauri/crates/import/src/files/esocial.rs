//! eSocial's S-2220 event, which reports an ASO, as a row each. The layout is that of the schema S-1.3. An event may
//! stand alone, in a batch, or beside its receipt as eSocial's own downloads have it.

use std::collections::BTreeSet;

use aval_engine::Phrase;

use super::grid::{Grid, MOST_ROWS, too_long, unfit};
use super::xml::{Going, Part, walk};

/// A header that is a field's own name is understood with any bundle.
const HEADERS: [&str; 7] = ["employeeId", "cpf", "date", "result", "examKind", "cancelled", "file"];

/// What marks the row of an event that does not stand, and the code of the message that says why.
pub(crate) const VOID_EVENTS: [(&str, &str); 3] =
    [("S-3000", "excluded"), ("tpAmb", "testEvent"), ("cdResposta", "rejected")];

#[derive(Default)]
struct Event {
    file: String,
    /// It is an S-3000, which takes an earlier event back.
    excludes: bool,
    kind: String,
    employer: String,
    environment: String,
    number: String,
    cpf: String,
    date: String,
    result: String,
    receipt: String,
    answer: String,
    /// The receipt of the event that this one corrects or takes back.
    replaces: String,
}

#[derive(Default)]
pub(super) struct Events(Vec<Event>);

impl Events {
    pub(super) fn add(&mut self, file: &str, text: &str, going: Going<'_>) -> Result<(), Phrase> {
        let (mut path, mut own) = (Vec::<String>::new(), None::<Event>);
        walk(text.trim_start().as_bytes(), going, |part| {
            match part {
                Part::Open(name, _) => {
                    if name.starts_with("evt") {
                        self.0.extend(own.take());
                        let excludes = name == "evtExclusao";
                        own = (excludes || name == "evtMonit").then(|| Event {
                            file: file.to_owned(),
                            excludes,
                            ..Event::default()
                        });
                    }
                    path.push(name.to_owned());
                }
                Part::Close(_) => _ = path.pop(),
                Part::Text(text) => {
                    if let (Some(event), [.., around, name]) = (&mut own, &path[..]) {
                        event.slot(around, name).into_iter().for_each(|slot| slot.push_str(text.trim()));
                    }
                }
            }
            if self.0.len() > MOST_ROWS { Err(too_long()) } else { Ok(()) }
        })?;
        self.0.extend(own);
        Ok(())
    }

    pub(super) fn grid(mut self) -> Result<Grid, Phrase> {
        self.0.retain(|event| !event.excludes || event.kind == "S-2220");
        let all = |text: fn(&Event) -> &String| {
            let real = self.0.iter().filter(|event| event.is_real());
            real.map(text).filter(|text| !text.is_empty()).collect::<BTreeSet<_>>()
        };
        let (replaced, receipts) = (all(|it| &it.replaces), all(|it| &it.receipt));
        // Employers number their people alike, and an event does not name its own in words.
        let has_one_employer = all(|it| &it.employer).len() <= 1;
        let mut grid = Grid::default();
        (0..).zip(HEADERS).try_for_each(|(column, header)| grid.set(0, column, header))?;
        // An exclusion whose event is not here stays as a row with no date, which puts its person in doubt.
        let listed =
            self.0.iter().filter(|it| !it.excludes || (it.is_real() && !receipts.contains(&it.replaces)));
        for (row, event) in (1..).zip(listed) {
            let result = match event.result.as_str() {
                "1" => "FIT",
                "2" => "UNFIT",
                other => other,
            };
            let kind = match event.kind.as_str() {
                "" | "0" | "1" | "2" | "3" | "9" | "S-2220" => String::new(),
                // 4 is a check on one point, which need not be an exam of fitness.
                other => format!("tpExameOcup {other}"),
            };
            let cancelled = match () {
                () if event.excludes => VOID_EVENTS[0].0,
                () if event.is_test() => VOID_EVENTS[1].0,
                () if !event.is_real() => VOID_EVENTS[2].0,
                () if replaced.contains(&event.receipt) => "nrRecibo",
                () => "",
            };
            let number = if has_one_employer { &event.number } else { "" };
            let cells = [number, &event.cpf, &event.date, result, &kind, cancelled, &event.file];
            (0..).zip(cells).try_for_each(|(column, text)| grid.set(row, column, text))?;
        }
        if grid.rows.len() > 1 { Ok(grid) } else { Err(unfit("noEvents")) }
    }
}

impl Event {
    fn is_test(&self) -> bool {
        !["", "1"].contains(&self.environment.as_str())
    }

    /// eSocial answers 201 or 202 to an event that it accepts.
    fn is_real(&self) -> bool {
        !self.is_test() && ["", "201", "202"].contains(&self.answer.as_str())
    }

    /// The tests and their findings are never read.
    fn slot(&mut self, around: &str, name: &str) -> Option<&mut String> {
        let slot = match (around, name) {
            ("ideEvento", "tpAmb") => &mut self.environment,
            ("ideEvento", "nrRecibo") | ("infoExclusao", "nrRecEvt") => &mut self.replaces,
            ("ideEmpregador", "nrInsc") if self.employer.is_empty() => &mut self.employer,
            ("ideVinculo", "matricula") => &mut self.number,
            ("ideVinculo" | "ideTrabalhador", "cpfTrab") => &mut self.cpf,
            ("exMedOcup", "tpExameOcup") | ("infoExclusao", "tpEvento") => &mut self.kind,
            ("aso", "dtAso") => &mut self.date,
            ("aso", "resAso") => &mut self.result,
            ("recibo", "nrRecibo") if self.receipt.is_empty() => &mut self.receipt,
            ("processamento", "cdResposta") if self.answer.is_empty() => &mut self.answer,
            _ => return None,
        };
        Some(slot)
    }
}
