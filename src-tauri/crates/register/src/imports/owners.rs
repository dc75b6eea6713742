//! Whose a row is, and whom it puts in doubt if it is left out.

use aval_engine::Phrase;
use aval_import::{Fields, ImportKind, Problem, Reader, Whose, fault};
use serde_json::{Value, json};

use super::markers::marker_ending;
use super::names::Answer;
use super::plan::{Planner, Subject};
use crate::ledger::Verdict;
use crate::moves::Listing;
use crate::people_index::{Person, could_be, new_id};

fn listing(whose: &Whose) -> Listing<'_> {
    Listing { employer: whose.employer.as_deref(), number: whose.number.as_deref() }
}

fn has_left(records: &[Result<Fields, Problem>]) -> bool {
    matches!(records, [Ok(fields)] if fields.get("status").is_some_and(|status| status == "TERMINATED"))
}

impl<'a> Planner<'a> {
    fn whose(&self, reader: &Reader<'_>) -> (Whose, Option<Problem>) {
        let (mut whose, problem) = reader.person();
        whose.employer.take_if(|employer| self.people.is_site(employer));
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
        if matches!(self.holders(&whose), [None, None]) {
            self.names.count(reader, &whose);
        }
        let goes_on = || matches!(&reader.records()[..], [Ok(fields)] if fields.get("status").is_some_and(|it| it != "TERMINATED") || (reader.layout.find("leftOn").is_some() && !fields.contains_key("status")));
        if let Some(cpf) = whose.cpf.clone().filter(|_| self.kind == ImportKind::Employees && goes_on()) {
            self.employed.insert(cpf, listing(&whose).key());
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
        let (code, person) = (by_number.filter(is_stranger).map(|it| ("otherName", it)))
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
            // A row with someone else's name casts no doubt on the status of the number's holder, unless its CPF says
            // that they have left. An exam's row still does on their fitness.
            let is_stop = why.code == "row.otherCpf" && !reader.may_clear();
            let doubted = holders.map(|it| it.filter(|_| self.kind.marks_doubt() || is_stop));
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
        let mut listing = listing(whose);
        if let Some(holder) = holder.filter(|it| {
            !reader.says_employer()
                && listing.number.is_none_or(|own| {
                    it.has_number(own) && self.people.find(None, own).is_none_or(|found| found.id != it.id)
                })
        }) {
            listing.employer = holder.employer.as_deref();
        }
        // A payroll lists someone once for each time that it hired them.
        let is_rehired = whose
            .cpf
            .as_ref()
            .and_then(|cpf| self.employed.get(cpf))
            .is_some_and(|it| *it != self::listing(whose).key());
        if is_staff && has_left(&records) && (is_rehired || holder.is_some_and(|it| listing.is_former(it))) {
            let who = holder.map(Person::label).or(whose.name.clone());
            self.noted.entry("earlierJob").or_default().extend(who);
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

    /// Moves the person, if the row has them working under another employer or number.
    pub(super) fn relist(
        &mut self,
        holder: &Person,
        listing: &Listing<'_>,
        said: &Fields,
        after: &mut Value,
    ) -> Verdict<()> {
        let description = self.setting.description;
        if said.get("status").is_some_and(|status| status == "TERMINATED") && listing.is_another(holder) {
            return Ok(());
        }
        listing.write(description, holder, after);
        if !holder.works_for(listing.employer) {
            // They were the other employer's to give.
            after.get_mut("authorisations").into_iter().for_each(|works| *works = json!([]));
        }
        let doubt = self.db.map(|db| listing.doubt(db, description, holder)).transpose()?.flatten();
        if listing.is_another(holder) {
            self.noted
                .entry(if doubt.is_some() { "moved" } else { "relisted" })
                .or_default()
                .insert(holder.label());
        }
        self.plan.safeguards.extend(doubt);
        Ok(())
    }

    /// Reports a row as left out, and puts its person in doubt if the row might have stopped them. Matching
    /// by name can only put someone in doubt, never give them a record.
    pub(super) fn leave_out(&mut self, reader: &Reader<'_>, holder: Option<&Person>, problem: Problem) {
        let code = problem.why.code.clone();
        self.plan.problems.push(problem);
        let harmless = match code.as_str() {
            "row.byHand" | "row.inPart" | "row.lessStrict" | "row.unknownExam" => true,
            // An export with a row for each test repeats the exam's result on each.
            "row.notClinical" => !reader.says_unfit(),
            "row.cancelled" if self.kind == ImportKind::Exams => {
                self.cancelled.extend(holder.cloned().zip(self.day(reader)));
                true
            }
            _ => false,
        };
        if harmless {
            return;
        }
        let is_stop =
            self.kind.marks_doubt() || (holder.is_none() && code == "row.notCpf" && !reader.may_clear());
        let name = reader.person().0.name.filter(|name| {
            is_stop
                && self.lexicon.record.is_of_people()
                && holder.is_none_or(|holder| !could_be(name, &holder.name))
        });
        let named = name.map(|name| self.names.exactly(&name)).unwrap_or_default();
        let is_conflict = ["row.differs", "row.contradicts"].contains(&code.as_str());
        self.put_in_doubt(reader, holder.into_iter().chain(named), is_conflict);
    }

    fn day(&self, reader: &Reader<'_>) -> Option<chrono::NaiveDate> {
        reader.past(reader.layout.find(self.lexicon.record.dated.as_ref()?)).ok().flatten()
    }

    fn put_in_doubt<'p>(
        &mut self,
        reader: &Reader<'_>,
        people: impl Iterator<Item = &'p Person>,
        is_conflict: bool,
    ) {
        let ending = match self.kind {
            ImportKind::Trainings => return,
            ImportKind::Own => marker_ending(reader, self.day(reader), is_conflict),
            _ => self.day(reader).map(|day| format!(":{day}")).unwrap_or_default(),
        };
        self.doubted.extend(people.map(|person| ((person.id.clone(), ending.clone()), person.name.clone())));
    }
}
