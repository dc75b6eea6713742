//! Whether the evidence that a check recorded is what the register then held.

use aval_engine::execution::Call;
use aval_engine::{Answer, Bundle};
use aval_runtime::StoreError;
use aval_runtime::audit::RecordsAt;
use serde_json::Value;

use crate::Kind;
use crate::lookup::Records;
use crate::reads::read_records;
use crate::register::SOURCE;

impl Records for RecordsAt<'_> {
    fn one(self, kind: Kind<'_>, id: &str) -> Result<Option<(Value, u64)>, StoreError> {
        Ok(self.record(kind.name(), id))
    }

    fn under(self, kind: Kind<'_>, key: &str) -> Result<Vec<(Value, u64)>, StoreError> {
        Ok(self.records(kind.name(), key))
    }
}

pub fn witness(then: RecordsAt<'_>, bundle: &Bundle, call: &Call) -> bool {
    let is_own = |source: &aval_engine::Source| source.name == SOURCE;
    let evidence = call.evidence.as_ref().filter(|it| it.source.as_ref().is_some_and(is_own));
    let Some((evidence, capability)) = evidence.zip(bundle.capabilities.get(&call.query.capability)) else {
        return true;
    };
    // Which permits were tested lately depends on the day, and a read may cross midnight.
    [evidence.at, call.started_at].into_iter().any(|now| {
        let Ok(Ok(reply)) = read_records(then, &bundle.description, &call.query, now) else { return true };
        match (&evidence.answer, reply.body) {
            (Answer::Failed(_), _) | (Answer::NotFound, None) => true,
            (Answer::Data(data), Some(body)) => {
                // An older version may have screened a field otherwise, so the record as it stood will do too.
                capability.screen(&call.query, &body) == evidence.answer
                    || *data == call.query.fields.cut(&body)
            }
            _ => false,
        }
    })
}
