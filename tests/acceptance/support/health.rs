//! Giving the demo's people a medical history.

use chrono::{Days, NaiveDate, Utc};
use serde_json::{Value, json};

use super::Installation;

pub fn day(days_ago: u64) -> NaiveDate {
    Utc::now().with_timezone(&chrono_tz::America::Sao_Paulo).date_naive() - Days::new(days_ago)
}

impl Installation {
    pub fn examine(&self, person: &str, days_ago: u64, result: &str) {
        self.change("exam.save", json!({ "exam": { "employeeId": person, "date": day(days_ago), "result": result, "fitFor": [] } }));
    }

    /// The person's record, with these fields changed.
    pub fn edit_person(&self, person: &str, changes: &Value) {
        let mut was =
            self.by("ana", &["person", "export", person]).exited(0)["records"]["employees"][person].take();
        // A form is shown only part of a CPF.
        was.get_mut("cpf")
            .into_iter()
            .for_each(|cpf| *cpf = aval_engine::cpf::masked(cpf.as_str().unwrap()).into());
        let mut employee = was.clone();
        json_patch::merge(&mut employee, changes);
        self.change("employee.save", json!({ "employee": employee, "new": false, "was": was }));
    }

    /// From 60 days ago to 11 days ago, which calls for a return exam. Returns those days in every way that Aval writes them.
    pub fn send_on_sick_leave(&self, person: &str) -> Vec<String> {
        let [from, to] = [day(60), day(11)];
        self.edit_person(person, &json!({ "absences": [{ "from": from, "to": to, "sick": true }] }));
        ["%Y-%m-%d", "%d/%m/%Y"]
            .iter()
            .flat_map(|how| [from, to].map(|it| it.format(how).to_string()))
            .collect()
    }
}
