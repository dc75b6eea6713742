//! Whom a row puts in doubt if it is left out.

use aval_import::{ImportKind, Problem, Reader};

use super::markers::marker_ending;
use super::plan::Planner;
use crate::people_index::{Person, could_be};

impl Planner<'_> {
    /// Reports a row as left out, and puts its person in doubt if the row might have stopped them. Matching
    /// by name can only put someone in doubt, never give them a record.
    pub(super) fn leave_out(&mut self, reader: &Reader<'_>, holder: Option<&Person>, problem: Problem) {
        let code = problem.why.code.clone();
        self.plan.problems.push(problem);
        let harmless = match code.as_str() {
            "row.byHand" | "row.inPart" | "row.lessStrict" | "row.unknownExam" | "row.testEvent" => true,
            // An export with a row for each test repeats the exam's result on each.
            "row.notClinical" | "row.rejected" => !reader.says_unfit(),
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

    pub(super) fn put_in_doubt<'p>(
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
