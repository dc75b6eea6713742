//! Whose a row is.

use aval_engine::{Phrase, cpf};
use aval_import::{Fields, ImportKind, Problem, Reader, Whose, fault};
use serde_json::json;

use super::names::Answer;
use super::plan::{Planner, Subject};
use crate::ledger::Verdict;
use crate::people_index::{Person, could_be, new_id};

impl<'a> Planner<'a> {
    fn whose(&self, reader: &Reader<'_>) -> (Whose, Option<Problem>) {
        let (mut whose, problem) = reader.person();
        whose.employer.take_if(|employer| self.people.is_site(employer));
        // Some firms number their people by CPF, which as an id would be shown whole.
        let is_cpf = |number: &&String| {
            number.len() >= 11
                && reader.lexicon.has_cpf
                && self.people.find(whose.employer.as_deref(), number).is_none()
        };
        if let Some(cpf) = whose.number.as_ref().filter(is_cpf).and_then(|number| cpf::checked(number)) {
            (whose.number, whose.cpf) = (None, whose.cpf.or(Some(cpf)));
        }
        (whose, problem)
    }

    /// Whoever has the row's number, and whoever has its CPF.
    fn holders(&self, whose: &Whose) -> [Option<&'a Person>; 2] {
        let by_cpf = whose.cpf.as_ref().and_then(|cpf| self.people.by_cpf(cpf));
        // A contractor's own sheet does not say whose numbers it has.
        let by_number = |number: &String| {
            by_cpf
                .filter(|it| it.has_number(number))
                .or_else(|| self.people.find(whose.employer.as_deref(), number))
        };
        [whose.number.as_ref().and_then(by_number), by_cpf]
    }

    /// Notes what one row means for the others, before any is taken.
    pub(super) fn survey(&mut self, reader: &Reader<'_>) {
        let (whose, None) = self.whose(reader) else { return };
        let holders = self.holders(&whose);
        if matches!(holders, [None, None]) {
            self.names.count(reader, &whose);
        }
        if whose.cpf.is_some() && self.mismatch(&whose, holders).is_none() {
            self.note_employment(reader, &whose);
        }
    }

    pub(super) fn take(&mut self, reader: &Reader<'_>) -> Verdict<()> {
        let (holder, problem) = match self.lexicon.record.is_of_people().then(|| self.whose(reader)) {
            Some((whose, None)) => return self.take_of_person(reader, &whose),
            Some((whose, Some(problem))) => {
                (self.holders(&whose).into_iter().flatten().next().cloned(), problem)
            }
            None => match reader.owner() {
                Ok(id) => return self.take_of_thing(reader, id),
                Err(problem) => (None, problem),
            },
        };
        // A sheet may name an owner once, over several rows.
        let is_unnamed = self.kind.marks_doubt() && problem.why.code == "row.blank";
        self.leave_out(reader, holder.or(self.above.clone().filter(|_| is_unnamed)).as_ref(), problem);
        Ok(())
    }

    /// Why the row's number, CPF and name cannot all be one person's.
    fn mismatch(&self, whose: &Whose, [by_number, by_cpf]: [Option<&Person>; 2]) -> Option<Phrase> {
        let differs = |own: &&Person| {
            by_cpf.is_some_and(|other| other.id != own.id)
                || own.cpf.as_ref().zip(whose.cpf.as_ref()).is_some_and(|(own, other)| own != other)
                || whose.cpf.as_ref().and_then(|cpf| self.claimed.get(cpf)).is_some_and(|id| *id != own.id)
        };
        let is_stranger = |own: &&Person| whose.name.as_ref().is_some_and(|name| !could_be(name, &own.name));
        let twin = || self.people.own_twin(whose.number.as_ref()?, whose.name.as_ref()?);
        let (code, person) = (by_number
            .filter(is_stranger)
            .map(|it| (if it.name.is_empty() { "nameless" } else { "otherName" }, it)))
        .or(by_number.filter(differs).map(|it| ("otherCpf", it)))
        .or(by_cpf.filter(is_stranger).map(|it| ("cpfOfAnother", it)))
        .or_else(|| twin().filter(|_| by_number.or(by_cpf).is_none()).map(|it| ("ownPerson", it)))?;
        Some(fault(code).with("name", &person.name).with("number", &whose.number))
    }

    fn not_on_file(&self, whose: &Whose) -> Phrase {
        match &whose.number {
            Some(number) if whose.employer.is_none() && self.people.is_contractors(number) => {
                fault("whoseEmployer").with("number", number)
            }
            Some(number) => fault("notOnFile").with("number", number),
            None => fault("cpfNotOnFile"),
        }
    }

    fn take_of_person(&mut self, reader: &Reader<'_>, whose: &Whose) -> Verdict<()> {
        let (holders, records) = (self.holders(whose), reader.records());
        let (mut holder, is_staff) = (holders[0].or(holders[1]), self.kind == ImportKind::Employees);
        self.above = holder.filter(|_| self.kind.marks_doubt()).cloned();
        let problem = |why| reader.problem(reader.owner_column(), why);
        if records.is_empty() {
            return Ok(());
        }
        if let Some(why) = self.mismatch(whose, holders) {
            // A number with someone else's name casts no doubt on its holder's status. A CPF does, if the row stops them.
            let (stops, is_surely) = (is_staff && !reader.may_clear(), [why.code == "row.otherCpf", true]);
            let doubted =
                [0, 1].map(|at| holders[at].filter(|_| self.kind.marks_doubt() || (stops && is_surely[at])));
            self.leave_out(reader, doubted[0], problem(why));
            self.put_in_doubt(reader, doubted[1].into_iter(), false);
            return Ok(());
        }
        let mut name = whose.name.as_ref();
        let answer =
            if holder.is_none() { self.names.answer(self.db, reader, whose)? } else { Answer::Unasked };
        match answer {
            Answer::Person(person, _) => {
                (holder, name, self.above) = (Some(person), None, Some(person.clone()))
            }
            // With no file to look in, a lone word where the number goes is a heading or a footer.
            Answer::Unasked
                if self.db.is_none() && is_staff && reader.row.cells.len() == 1 && name.is_none() =>
            {
                self.plan.problems.push(reader.problem(reader.layout.find("name"), fault("blank")));
                return Ok(());
            }
            Answer::Unasked if holder.is_none() && self.db.is_some() && (!is_staff || name.is_none()) => {
                self.leave_out(reader, None, problem(self.not_on_file(whose)));
                return Ok(());
            }
            Answer::Unasked | Answer::New => {}
            Answer::Nobody => {
                self.plan.problems.push(problem(fault("nobody")));
                return Ok(());
            }
            Answer::Open(why, ref likely) => {
                // It may be about any of them, and may say that they cannot work.
                let stops = if is_staff { !reader.may_clear() } else { reader.says_unfit() };
                self.put_in_doubt(reader, likely.iter().copied().filter(|_| stops), false);
                let own =
                    records.into_iter().find_map(Result::err).filter(|it| it.why.code == "row.notClinical");
                self.leave_out(reader, None, own.unwrap_or(problem(why)));
                return Ok(());
            }
        }
        if self.kind == ImportKind::Exams
            && (matches!(answer, Answer::Person(_, true)) || reader.is_newly_explained())
        {
            self.explained.insert(reader.row.number);
        }
        self.take_as(reader, whose, (holder, name), records)
    }

    /// With no holder, it is of someone new. `name` is what the row may call them from now on.
    fn take_as(
        &mut self,
        reader: &Reader<'_>,
        whose: &Whose,
        (holder, name): (Option<&Person>, Option<&String>),
        records: Vec<Result<Fields, Problem>>,
    ) -> Verdict<()> {
        let (listing, is_staff) = (self.listing(reader, whose, holder), self.kind == ImportKind::Employees);
        if self.is_earlier_job((whose, &listing), holder, &records) {
            let who = holder.map(Person::label).or(whose.name.clone());
            self.noted.entry("earlierJob").or_default().extend(who);
            return Ok(());
        }
        // An old sheet must not take them back to a job that they have left, nor clear them by its exam.
        let is_former =
            holder.is_some_and(|it| listing.is_former(it)) && (listing.number.is_some() || !is_staff);
        if is_former
            && (is_staff || self.kind == ImportKind::Exams)
            && matches!(records[..], [Ok(_)])
            && reader.may_clear()
        {
            self.plan.problems.push(reader.problem(reader.owner_column(), fault("formerJob")));
            return Ok(());
        }
        let claimed = whose.cpf.as_ref().and_then(|cpf| self.claimed.get(cpf)).cloned();
        let id = match (holder, claimed.or_else(|| self.names.made(reader, whose)), listing.number) {
            (Some(holder), ..) => holder.id.clone(),
            (_, Some(id), _) => id,
            (.., Some(number)) => new_id(listing.employer, number),
            _ => self.unnumbered.next(self.db, listing.employer)?,
        };
        self.names.settle(reader, whose, &id);
        self.claimed
            .extend(whose.cpf.clone().filter(|_| is_staff || holder.is_none()).map(|cpf| (cpf, id.clone())));
        let who =
            holder.map(Person::label).or(name.map(|name| format!("{name} ({id})"))).unwrap_or(id.clone());
        let said = [("name", name), ("cpf", whose.cpf.as_ref())].into_iter().filter(|_| is_staff);
        let fields = said.filter_map(|(field, value)| Some((field.to_owned(), json!(value?)))).collect();
        self.state_all(reader, &Subject { id, who, on_file: holder, listing, fields }, records)
    }
}
