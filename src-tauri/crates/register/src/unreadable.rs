//! Which stored records a proposed bundle could no longer read.

use std::collections::BTreeMap;

use aval_engine::Phrase;
use aval_engine::bundle::{Description, Field};
use aval_runtime::StoreError;
use aval_runtime::store::Db;
use serde_json::Value;

use crate::conform::is_spoilt;
use crate::kind::WITHDRAWN;

const MOST_NAMED: usize = 5;

fn is_lost(now: &Value, then: &Value) -> bool {
    match now {
        Value::Null => false,
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter().zip(0..).any(|(item, at)| is_lost(item, &then[at]))
        }
        Value::Object(fields) => fields.iter().any(|(name, value)| is_lost(value, &then[name])),
        _ => is_spoilt(then),
    }
}

/// Whether one of `fields` takes all that `old` does, as far as their descriptions tell.
fn is_kept_by(old: &Field, fields: &[Field]) -> bool {
    fields.iter().any(|new| {
        (&new.name, new.holds, new.list, new.min, new.max)
            == (&old.name, old.holds, old.list, old.min, old.max)
            && (old.required || !new.required)
            && old.choices.iter().all(|choice| new.choices.iter().any(|it| it.value == choice.value))
            && old.fields.iter().all(|it| is_kept_by(it, &new.fields))
    })
}

/// One sentence for each kind that `proposed` lacks, and for each field that `active` can read and it cannot, or
/// that only it requires. Health data is not looked at: whoever writes the schema could learn it from what is lost.
pub fn unreadable(
    db: Db<'_>,
    active: &Description,
    proposed: &Description,
) -> Result<Vec<Phrase>, StoreError> {
    let mut all = Vec::new();
    for kind in &active.kinds {
        let is_known = proposed.kind(&kind.plural).is_some_and(|it| it.of == kind.of);
        let is_new =
            |it: &&Field| it.required && !it.kept && kind.field(&it.name).is_none_or(|old| !old.required);
        let is_open = |it: &&Field| !kind.field(&it.name).is_some_and(Field::holds_health);
        let newly_required: Vec<_> =
            proposed.fields(&kind.plural).iter().filter(is_new).filter(is_open).collect();
        let told = |how: &str| {
            Phrase::new(format!("unreadable.{how}")).with("kind", format!("kind.{}", kind.plural))
        };
        let private = kind.fields.iter().filter(|it| is_known && it.holds_health());
        let private = private.filter(|it| !is_kept_by(it, proposed.fields(&kind.plural)));
        all.extend(private.map(|it| told("health").with("field", &it.label)));
        let mut lost = BTreeMap::<_, (usize, Vec<Value>)>::new();
        for filing in db.filings(&kind.plural)?.iter().filter(|filing| *filing != WITHDRAWN) {
            db.each_record(&kind.plural, filing, |record, _| {
                let [now, then] = [active, proposed].map(|it| it.screen(&kind.plural, &record));
                let fields = kind
                    .fields
                    .iter()
                    .filter(is_open)
                    .filter(|it| is_known && is_lost(&now[&it.name], &then[&it.name]));
                let lacking = newly_required
                    .iter()
                    .filter(|it| record[&it.name].is_null())
                    .map(|it| ("lacks", Some(&it.name)));
                for field in fields
                    .map(|it| ("field", Some(&it.label)))
                    .chain(lacking)
                    .chain((!is_known).then_some(("kind", None)))
                {
                    let (count, ids) = lost.entry(field).or_default();
                    *count += 1;
                    ids.extend((*count <= MOST_NAMED).then(|| record["id"].clone()));
                }
            })?;
        }
        // Whoever proposes a bundle need not be allowed to know whose health records these are.
        let is_secret = kind.plain && kind.holds_health();
        for ((how, field), (count, ids)) in lost {
            let what = told(how).with("field", field).with("count", count);
            all.push(if is_secret {
                what
            } else {
                Phrase::new("unreadable.named").with("what", what).with("ids", ids)
            });
        }
    }
    Ok(all)
}
