//! How a row says whom it is about.

use aval_engine::cpf;

use crate::cells::bare;
use crate::columns::Column;
use crate::dates::is_date_cell;
use crate::lexicon::ImportKind;
use crate::rows::{Problem, Reader, fault};
use crate::text::fold;

/// As much of it as can be read.
#[derive(Default)]
pub struct Whose {
    pub employer: Option<String>,
    pub number: Option<String>,
    pub cpf: Option<String>,
    pub name: Option<String>,
}

impl Reader<'_> {
    /// With the first problem, if there is one.
    pub fn person(&self) -> (Whose, Option<Problem>) {
        let mut first = None;
        let mut kept = |read: Result<Option<String>, Problem>| {
            read.unwrap_or_else(|problem| {
                first.get_or_insert(problem);
                None
            })
        };
        let whose = Whose {
            number: kept(self.number()),
            cpf: kept(self.cpf()),
            name: kept(self.full_name()),
            employer: kept(self.name("employer"))
                .or(self.options.employer.clone())
                .filter(|it| !it.trim().is_empty()),
        };
        if whose.number.is_none() && whose.cpf.is_none() && whose.name.is_none() {
            first.get_or_insert(self.problem(self.owner_column(), fault("blank")));
        }
        (whose, first)
    }

    /// Whether the sheet gives each person one row, so that a name on two is two people.
    pub fn has_one_row_each(&self) -> bool {
        self.layout.is_matrix()
            || (self.lexicon.kind == ImportKind::Employees && self.layout.find("absentFrom").is_none())
    }

    pub fn says_employer(&self) -> bool {
        self.layout.find("employer").is_some()
            || self.options.employer.as_ref().is_some_and(|it| !it.trim().is_empty())
    }

    /// The column that says most surely whose the row is.
    pub fn owner_column(&self) -> Option<&Column> {
        let all =
            || [self.lexicon.owner(), "cpf", "name"].into_iter().filter_map(|field| self.layout.find(field));
        all().find(|column| self.cell(column).is_some()).or_else(|| all().next())
    }

    fn number(&self) -> Result<Option<String>, Problem> {
        let number = |text: &str| {
            let text = bare(text);
            // "1,04E+11" has lost its last digits for good.
            let sound = (1..=60).contains(&text.len())
                && text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
                && !is_date_cell(text);
            sound.then(|| text.to_owned())
        };
        Ok(self
            .read(self.layout.find("employeeId"), || fault("notNumber"), number)?
            .filter(|it| !self.is_ditto(it)))
    }

    /// One that the sheet has masked, or filled with zeros, is none.
    fn cpf(&self) -> Result<Option<String>, Problem> {
        let is_withheld =
            |text: &&str| text.contains(['*', 'x', 'X']) || text.chars().all(|c| "0.-_ ".contains(c));
        let column =
            self.layout.find("cpf").filter(|it| self.cell(it).is_some_and(|text| !is_withheld(&bare(text))));
        // The message has no place for the text, which is a slip away from someone's number.
        self.read(column, || fault("notCpf"), |text| cpf::checked(bare(text)))
    }

    fn full_name(&self) -> Result<Option<String>, Problem> {
        let Some(mut name) = self.name("name")?.filter(|name| !self.is_ditto(name)) else { return Ok(None) };
        for part in [self.name("middleName")?, self.name("surname")?].into_iter().flatten() {
            // Some lists give the whole name, and then the surname again.
            if !format!("{} ", fold(&name)).contains(&format!(" {} ", fold(&part))) {
                name = format!("{name} {part}");
            }
        }
        Ok(Some(name))
    }
}
