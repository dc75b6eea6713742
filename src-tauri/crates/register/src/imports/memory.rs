//! Keeping what a person said of a sheet, so that the next one need not ask.

use aval_engine::Phrase;
use aval_import::Sheet;
use aval_protocol::ImportOptions;
use aval_runtime::store::Record;
use serde_json::{Value, json};

use super::plan::Plan;
use super::record::{RECORDS_PER_ENTRY, topic};
use crate::Kind;
use crate::ledger::{Ledger, Verdict, record, stored};
use crate::people_index::SITE_NAMES;

pub(super) fn keep(ledger: &mut Ledger<'_>, sheet: &Sheet, plan: &Plan, import: &str) -> Verdict<()> {
    let ImportOptions { columns, courses, dates, .. } = &sheet.options;
    let mut corrections = json!({});
    json_patch::merge(&mut corrections, &json!({ "columns": columns, "courses": courses, "dates": dates }));
    let mut all =
        Vec::from_iter((corrections != json!({})).then_some((sheet.signature.as_str(), corrections, None)));
    all.extend(plan.site_names.as_ref().map(|names| (SITE_NAMES, json!({ "names": names }), None)));
    // These go under the import's topic, so that undoing it forgets them.
    for wording in sheet.wordings.iter().filter(|wording| wording.given) {
        all.push((
            &wording.key,
            wording.value.as_ref().map_or(Value::Null, |it| json!({ "value": it })),
            Some(topic(import)),
        ));
    }
    for named in plan.names.iter().filter(|named| named.is_given) {
        let body = named.id.as_ref().map_or(Value::Null, |id| json!({ "person": id, "among": named.among }));
        all.extend(named.memory.as_deref().map(|key| (key, body, Some(topic(import)))));
    }
    let mut records: Vec<Record> = Vec::new();
    for (key, body, topic) in all {
        let before = stored(ledger.db, Kind::Mappings, key)?.unwrap_or_default();
        records
            .extend((body != before).then(|| Record { topic, ..record(Kind::Mappings, key, body, before) }));
    }
    for some in records.chunks(RECORDS_PER_ENTRY) {
        ledger.put_all(some.to_vec(), Phrase::new("why.made"));
    }
    Ok(())
}
