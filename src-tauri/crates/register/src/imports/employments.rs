//! A person's employments, where a sheet lists them under another employer or number than the file does.

use aval_import::{Fields, ImportKind, Problem, Reader, Whose};
use serde_json::{Value, json};

use super::plan::Planner;
use crate::ledger::Verdict;
use crate::moves::Listing;
use crate::people_index::Person;

fn as_written(whose: &Whose) -> Listing<'_> {
    Listing { employer: whose.employer.as_deref(), number: whose.number.as_deref() }
}

/// The status in a row that can be read.
fn status(records: &[Result<Fields, Problem>]) -> Option<Option<&str>> {
    Some(records.first()?.as_ref().ok()?.get("status").and_then(Value::as_str))
}

impl Planner<'_> {
    /// A sheet that names no employer is of the site's own people, unless it gives no number, or a contractor's.
    pub(super) fn listing<'w>(
        &self,
        reader: &Reader<'_>,
        whose: &'w Whose,
        holder: Option<&'w Person>,
    ) -> Listing<'w> {
        let own = as_written(whose);
        let is_contractors = |person: &Person, number| {
            person.has_number(number) && self.people.find(None, number).is_none_or(|it| it.id != person.id)
        };
        match holder.filter(|it| {
            !reader.says_employer() && own.number.is_none_or(|number| is_contractors(it, number))
        }) {
            Some(holder) => Listing { employer: holder.employer.as_deref(), ..own },
            None => own,
        }
    }

    /// Notes an employment that the row shows to go on.
    pub(super) fn note_employment(&mut self, reader: &Reader<'_>, whose: &Whose) {
        let Some(cpf) = whose.cpf.as_ref().filter(|_| self.kind == ImportKind::Employees) else { return };
        let has_not_left = reader.layout.find("leftOn").is_some();
        if status(&reader.records()).is_some_and(|own| own.map_or(has_not_left, |own| own != "TERMINATED")) {
            self.employed.insert(cpf.clone(), as_written(whose).key());
        }
    }

    /// Whether the row is of a dismissal from an earlier job. A payroll lists someone once for each time that it hired them.
    pub(super) fn is_earlier_job(
        &self,
        (whose, listing): (&Whose, &Listing<'_>),
        holder: Option<&Person>,
        records: &[Result<Fields, Problem>],
    ) -> bool {
        let present = whose.cpf.as_ref().and_then(|cpf| self.employed.get(cpf));
        self.kind == ImportKind::Employees
            && status(records) == Some(Some("TERMINATED"))
            && (present.is_some_and(|it| *it != as_written(whose).key())
                || holder.is_some_and(|it| listing.is_former(it)))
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
        let doubt = self
            .db
            .map(|db| listing.doubt(db, description, holder, self.setting.today))
            .transpose()?
            .flatten();
        if listing.is_another(holder) {
            self.noted
                .entry(if doubt.is_some() { "moved" } else { "relisted" })
                .or_default()
                .insert(holder.label());
        }
        self.plan.safeguards.extend(doubt);
        Ok(())
    }
}
