//! The permit, as a check read it.

use aval_engine::Phrase;
use aval_engine::bundle::{Field, Sensitivity};
use aval_protocol::{CrewMember, FieldView, PermitView};
use aval_register::typed;
use serde_json::{Value, json};

use super::{Scene, field_in_words, instant, list, text};

impl Scene<'_> {
    pub(super) fn permit(&self) -> Option<PermitView> {
        let permit = self.it.subject_of(self.shown_check().filter(|_| !self.is_question())?)?;

        let texts = |field: &str| list(&permit[field]).filter_map(text).collect();
        let bound =
            |kind: &str| self.offered().and_then(|terms| terms.records.get(kind)).into_iter().flatten();
        let isolation = |it: &Value| {
            self.say(
                Phrase::new("signing.isolation")
                    .with("point", &it["point"])
                    .with("state", &it["state"])
                    .with(
                        "people",
                        [&it["appliedBy"], &it["verifiedBy"]]
                            .into_iter()
                            .filter_map(|id| self.name(id))
                            .collect::<Vec<_>>(),
                    ),
            )
        };
        let description = &self.world.bundle.description;
        let of_analysis = || {
            let has_own_place =
                ["id", "permitId", "residualRisk", "rescuePlan", "nothingToIsolate", "hazards"];
            description
                .fields("riskAnalyses")
                .iter()
                .filter(move |it| !it.kept && !has_own_place.contains(&it.name.as_str()))
        };
        Some(PermitView {
            title: text(&permit["title"]),
            description: text(&permit["description"]),
            version: permit["version"].as_i64(),
            work: list(&permit["work"]).map(|work| self.speech.value(work, "word")).collect(),
            area: self.name(&permit["areaId"]),
            assets: texts("assetIds"),
            isolation_points: texts("isolationPoints"),
            gas_points: texts("gasPoints"),
            starts_at: instant(&permit["startsAt"]),
            ends_at: instant(&permit["endsAt"]),
            extend_to: instant(&permit["extendTo"]),
            requested_by: self.name(&permit["requestedBy"]),
            crew: self.crew(&permit["crew"]),
            more: (self.field_views(description.added_to_permit(), permit))
                .chain(bound("riskAnalyses").flat_map(|it| self.field_views(of_analysis(), it)))
                .chain(self.answers(bound("checklists").collect()))
                .collect(),
            hazards: bound("riskAnalyses").flat_map(|it| list(&it["hazards"])).map(typed).collect(),
            isolations: bound("isolations")
                .map(isolation)
                .chain(bound("riskAnalyses").filter_map(|it| text(&it["nothingToIsolate"])))
                .collect(),
        })
    }

    fn field_views<'a>(
        &'a self,
        fields: impl Iterator<Item = &'a Field>,
        record: &'a Value,
    ) -> impl Iterator<Item = FieldView> {
        fields
            .filter(|field| field.sensitivity <= Sensitivity::Internal)
            .filter(|field| field.required || record.get(&field.name).is_some_and(|it| *it != json!([])))
            .map(|field| (field, &record[&field.name]))
            .map(|(field, value)| FieldView {
                label: self.speech.label(&field.label),
                value: (!value.is_null()).then(|| field_in_words(&self.speech, field, value)),
            })
    }

    /// A count of the yeses, and each other answer in full, since those are what a signer must weigh.
    fn answers(&self, all: Vec<&Value>) -> Option<FieldView> {
        let (yes, others): (Vec<&Value>, Vec<_>) = all.iter().partition(|it| it["answer"] == "YES");
        let count = Phrase::new("signing.yeses").with("yes", yes.len()).with("total", all.len());
        let others = others
            .iter()
            .map(|it| Phrase::new("signing.answer").with("item", &it["item"]).with("answer", &it["answer"]));
        let said: Vec<_> = [count].into_iter().chain(others).map(|it| self.say(it)).collect();
        (!all.is_empty())
            .then(|| FieldView { label: self.speech.word("signing.checklist"), value: Some(said.join(" ")) })
    }

    /// The crew, with each person once. The permit lists a person once for each role.
    fn crew(&self, listed: &Value) -> Vec<CrewMember> {
        let mut crew: Vec<CrewMember> = Vec::new();
        for entry in list(listed) {
            let (employee_id, role) =
                (self.speech.value(&entry["employeeId"], ""), self.speech.value(&entry["role"], "word"));
            match crew.iter_mut().find(|member| member.employee_id == employee_id) {
                Some(member) => member.roles.push(role),
                None => crew.push(CrewMember {
                    name: self.speech.names.get(&employee_id).cloned(),
                    employee_id,
                    roles: vec![role],
                }),
            }
        }
        crew
    }
}
