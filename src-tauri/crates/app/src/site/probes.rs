//! The connection test. An administrator may read no records, so the test reports only whether each answer was sound.

use std::collections::BTreeSet;

use aval_engine::bundle::Kind;
use aval_engine::tenant::Refusal;
use aval_engine::{Answer, CapabilityId, Phrase, Query};
use aval_protocol::{Probe, ProbeOutcome};
use futures::future::join_all;
use serde_json::{Value, json};

use super::{Caller, Site};
use crate::problem::Outcome;
use crate::views::{records, text};
use crate::words::speech;

impl Site {
    pub async fn test_connection(
        &self,
        caller: &Caller,
        name: String,
        permit: Option<String>,
        employee: Option<String>,
    ) -> Outcome<Vec<Probe>> {
        let (tenant, bundle) = (self.driver.tenant(), &self.bundle().await?);
        let connection = tenant.connections.iter().find(|each| each.name == name).ok_or(Refusal::NotFound)?;
        let ask = async |id: &CapabilityId, args: Value| {
            let fields =
                bundle.capabilities.get(id).filter(|_| connection.capabilities.contains(id))?.all_fields();
            let grant =
                bundle.grant_probe(&caller.account, Query { capability: id.clone(), args, fields })?;
            Some(self.parts.gateway.probe(connection, bundle, grant).await.answer)
        };
        let sample = async |given: Option<String>, list: &str| match given.filter(|id| !id.trim().is_empty())
        {
            Some(id) => Some(id.trim().to_owned()),
            None => text(&ask(&list.into(), json!({})).await?.data()?[0]["id"]),
        };
        let (permit, employee) =
            tokio::join!(sample(permit, "workPermit.search"), sample(employee, "employee.search"));

        let speech = speech(caller.language, tenant.profile.time_zone, Some(bundle));
        let probe = async |id: &CapabilityId| {
            let capability = bundle.capabilities.get(id)?;
            let about_people = capability.resource(&json!({})) == "employee";
            let args = match (&capability.about, if about_people { &employee } else { &permit }) {
                (None, _) => Some(json!({})),
                (Some(_), sample) => sample.as_ref().map(|id| json!({ "id": id })),
            };
            let (outcome, phrase) = match args {
                _ if capability.kind.is_outside() => (ProbeOutcome::NotTried, Phrase::new("probe.outside")),
                _ if capability.kind == Kind::Mutation => {
                    (ProbeOutcome::NotTried, Phrase::new("probe.mutation"))
                }
                None => (
                    ProbeOutcome::NotTried,
                    Phrase::new(if about_people { "probe.needsEmployee" } else { "probe.needsPermit" }),
                ),
                Some(args) => judged(&ask(id, args).await?),
            };
            Some(Probe {
                capability: id.to_string(),
                title: speech.word(id.as_str()),
                outcome,
                message: speech.say(&phrase),
            })
        };
        Ok(join_all(connection.capabilities.iter().map(probe)).await.into_iter().flatten().collect())
    }
}

fn judged(answer: &Answer) -> (ProbeOutcome, Phrase) {
    let found = match answer {
        Answer::Failed(failure) => {
            return (ProbeOutcome::Fails, Phrase::new("evidence.failed").with("cause", failure.phrase()));
        }
        Answer::NotFound => return (ProbeOutcome::Doubtful, Phrase::new("probe.notFound")),
        Answer::Data(data) if records(data).is_empty() => {
            return (ProbeOutcome::Doubtful, Phrase::new("probe.empty"));
        }
        Answer::Data(data) => records(data),
    };
    let fields = found.iter().filter_map(Value::as_object).flatten();
    let unreadable: BTreeSet<_> = fields.filter(|(_, value)| value.is_null()).map(|(name, _)| name).collect();
    if unreadable.is_empty() {
        (ProbeOutcome::Works, Phrase::new("probe.works").with("count", found.len()))
    } else {
        (ProbeOutcome::Doubtful, Phrase::new("probe.unreadable").with("fields", unreadable))
    }
}
