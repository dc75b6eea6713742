//! What contractors have recorded of their people: for an officer to confirm, and for the firm to follow.

use aval_engine::{Phrase, Tie};
use aval_protocol::{ErrorCode, Fields, Submission};
use aval_register::submissions::{Submitted, of_firm, waiting};
use aval_register::{holder_of_cpf, typed};
use chrono::TimeDelta;
use serde_json::json;

use super::Reads;
use crate::keeping::roles_allow;
use crate::problem::Outcome;
use crate::views::{person, text};

const DECLINED_SHOWN_FOR: TimeDelta = TimeDelta::days(30);
const MOST_LISTED: usize = 200;

impl Reads<'_> {
    pub(super) async fn submissions_waiting(&self) -> Outcome<usize> {
        if !roles_allow(&self.account, &self.bundle, "submission.confirm") {
            return Ok(0);
        }
        Ok(self.site.parts.store.quick().read(waiting).await?.len())
    }

    pub async fn submissions(&self) -> Outcome<Vec<Submission>> {
        let (store, mut all) = (self.site.parts.store.reader(), Vec::new());
        let Some(limited) = self.limited().await? else {
            for it in store.read(waiting).await?.into_iter().take(MOST_LISTED) {
                let mut record: Fields = typed(&self.bundle.description.screen(&it.kind, &it.fields));
                record.extend(it.number.iter().map(|number| ("id".to_owned(), json!(number))));
                let remark = self.same_cpf(&it).await?;
                all.push(Submission { record, remark, ..self.outline(it).await });
            }
            return Ok(all);
        };
        let firm =
            limited.firm.clone().filter(|_| limited.sees(&[Tie::Firm])).ok_or(ErrorCode::NotPermitted)?;
        let since = self.now - DECLINED_SHOWN_FOR;
        for it in store.read(move |db| of_firm(db, &firm, since)).await?.into_iter().take(MOST_LISTED) {
            all.push(Submission { health: false, ..limited.all.outline(it).await });
        }
        Ok(all)
    }

    async fn outline(&self, it: Submitted) -> Submission {
        let on_file = match &it.employee_id {
            Some(id) => self.name_of(id).await.map(|(_, name)| name),
            None => None,
        };
        Submission {
            name: on_file.or(text(&it.fields["name"])),
            health: self.bundle.description.kind(&it.kind).is_some_and(|it| it.plain && it.holds_health()),
            by: person(&self.tenant, &it.by).name,
            record: Default::default(),
            remark: None,
            id: it.id,
            kind: it.kind,
            firm: it.firm,
            employee_id: it.employee_id,
            at: it.at,
            declined_because: it.declined_because,
        }
    }

    /// Confirming someone new with a CPF that is on file would move that person to this firm.
    async fn same_cpf(&self, it: &Submitted) -> Outcome<Option<String>> {
        let Some(cpf) = text(&it.fields["cpf"]).filter(|_| it.employee_id.is_none()) else { return Ok(None) };
        let Some(id) = self.site.parts.store.reader().read(move |db| holder_of_cpf(db, &cpf)).await? else {
            return Ok(None);
        };
        let name = self.name_of(&id).await.map(|(_, name)| name);
        Ok(Some(self.speech().say(
            &Phrase::new("submission.sameCpf").with("name", name).with("id", id).with("firm", &it.firm),
        )))
    }
}
