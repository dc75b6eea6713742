//! Importing areas. A sheet adds areas and neighbours, and never takes a neighbour away or touches an alarm.

use std::collections::{BTreeMap, BTreeSet};

use aval_import::{Fields, Lexicon, Problem, Reader, Rows, code, fault, fold};
use aval_runtime::store::{Db, Record};
use serde_json::{Value, json};

use super::Setting;
use super::plan::{Plan, Stated};
use crate::Kind;
use crate::ledger::{Denial, Verdict, filed, record, text, typed};

pub(crate) fn new_area_id(name: &str) -> String {
    Some(code(name)).filter(|id| !id.is_empty()).unwrap_or_else(|| name.trim().to_owned())
}

/// The row's area, as it is on file or would be, and the neighbours that the row names.
fn read(reader: &Reader<'_>, known: &BTreeMap<String, Value>) -> Result<(Value, Vec<String>), Problem> {
    let (name, id) = (reader.owner()?, reader.name("id")?);
    let fields = reader.records().pop().transpose()?.unwrap_or_default();
    let found = [Some(&name), id.as_ref()].map(|own| known.get(&fold(own?)));
    let area = match found {
        [None, None] => {
            json!({ "id": id.unwrap_or(new_area_id(&name)), "name": name, "adjacent": [], "alarm": false })
        }
        [Some(area), other] if other.is_none_or(|other| other == area) => area.clone(),
        [by_name, by_id] => {
            let why = fault("otherArea").with("name", by_id.or(by_name).map(|area| text(area, "name")));
            return Err(reader.problem(reader.layout.find("id"), why));
        }
    };
    let listed = reader
        .text("adjacent")
        .filter(|whole| known.contains_key(&fold(whole)))
        .map(|it| vec![it.to_owned()]);
    let neighbours = listed.unwrap_or_else(|| fields.get("adjacent").map(typed).unwrap_or_default());
    Ok((area, neighbours.into_iter().filter(|name| !name.trim().is_empty()).collect()))
}

pub(super) fn planned(lexicon: &Lexicon, rows: &Rows<'_>, setting: &Setting<'_>) -> Verdict<Plan> {
    let on_file: Vec<Value> =
        setting.db.map(|db| filed(db, Kind::of(&lexicon.record), "")).transpose()?.unwrap_or_default();
    let by_both = |area: &Value| ["id", "name"].map(|field| (fold(text(area, field)), area.clone()));
    let mut known: BTreeMap<_, _> = on_file.iter().flat_map(by_both).collect();
    let on_file: BTreeMap<_, _> = on_file.iter().map(|area| (text(area, "id"), area)).collect();
    // A row may name a neighbour that a later one adds.
    for reader in rows.readers() {
        setting.meter.advance(0)?;
        known.extend(read(&reader, &known).iter().flat_map(|(area, _)| by_both(area)));
    }
    let (mut plan, mut readable, mut withheld) = (Plan::default(), Vec::new(), BTreeSet::new());
    for reader in rows.readers() {
        setting.meter.advance(1)?;
        match read(&reader, &known) {
            Ok((area, names)) => {
                // A new area is not made without the classification or the authority that its row gives.
                if !on_file.contains_key(text(&area, "id"))
                    && let Err(problem) = add_own_fields(&reader, setting, &mut area.clone())?
                {
                    withheld.insert(area["id"].to_string());
                    plan.problems.push(problem);
                    continue;
                }
                // Without one of its neighbours, a new area would hide the clashes with it.
                let is_whole = names.iter().all(|name| known.contains_key(&fold(name)));
                withheld.extend(
                    (!is_whole && !on_file.contains_key(text(&area, "id"))).then(|| area["id"].to_string()),
                );
                readable.push((reader, area, names));
            }
            Err(problem) => plan.problems.push(problem),
        }
    }
    let mut places = BTreeMap::new();
    for (reader, area, names) in readable {
        let found =
            |name: &String| known.get(&fold(name)).filter(|it| !withheld.contains(&it["id"].to_string()));
        let (unknown, is_withheld) = (
            names.iter().find(|it| !known.contains_key(&fold(it))),
            withheld.contains(&area["id"].to_string()),
        );
        let why = unknown.or(names.iter().find(|name| found(name).is_none())).map(|name| {
            fault(if unknown.is_some() { "noNeighbour" } else { "neighbourLeftOut" })
                .with("name", name.trim())
        });
        let why = why.or(is_withheld.then(|| fault("neighbourLeftOut").with("name", text(&area, "name"))));
        plan.problems.extend(why.map(|why| reader.problem(reader.layout.find("adjacent"), why)));
        if is_withheld {
            continue;
        }
        let id = text(&area, "id").to_owned();
        let place = *places.entry(id.clone()).or_insert_with(|| {
            let before = on_file.get(id.as_str()).copied().cloned().unwrap_or_default();
            plan.stated.push(Stated {
                row: reader.row.number,
                who: text(&area, "name").to_owned(),
                before,
                after: area,
            });
            plan.stated.len() - 1
        });
        let after = &mut plan.stated[place].after;
        let had: BTreeSet<String> = typed(&after["adjacent"]);
        let all =
            names.iter().filter_map(found).map(|it| text(it, "id").to_owned()).filter(|other| *other != id);
        let all = BTreeSet::from_iter(all.chain(had.clone()));
        if all != had {
            after["adjacent"] = json!(all);
        }
        if let Err(problem) = add_own_fields(&reader, setting, after)? {
            plan.problems.push(problem);
        }
    }
    plan.problems.sort_by_key(|problem| problem.row);
    Ok(plan)
}

/// The fields that the bundle adds. A sheet cannot take back a yes, such as that an area is classified.
fn add_own_fields(
    reader: &Reader<'_>,
    setting: &Setting<'_>,
    area: &mut Value,
) -> Verdict<Result<(), Problem>> {
    let (kind, mut first) = (&reader.lexicon.record, None);
    for (name, value) in
        reader.records().into_iter().flatten().flatten().filter(|(name, _)| !kind.is_built_in(name))
    {
        let label = kind.field(&name).map(|it| &it.label);
        let taken = if area[&name] == true && value == false {
            Err(fault("takesBack").with("field", label).into())
        } else {
            setting.conformed(kind, Fields::from_iter([(name.clone(), value)]))
        };
        match taken {
            Ok(own) => json_patch::merge(area, &own.into()),
            Err(Denial::Refused(why)) => {
                first = first.or(Some(reader.problem(reader.layout.find(&name), why)))
            }
            Err(failed) => return Err(failed),
        }
    }
    Ok(first.map_or(Ok(()), Err))
}

/// Of the changes that undo an import, keeps the removals, and takes those areas from the others' neighbours. Two that
/// both stay are still neighbours, since parting them could let a clash through.
pub(super) fn without_strays(db: Db<'_>, changes: Vec<Record>) -> Verdict<Vec<Record>> {
    let mut all: Vec<_> = changes.into_iter().filter(|change| change.body.is_null()).collect();
    let removed: BTreeSet<_> = all.iter().map(|change| change.id.clone()).collect();
    for before in
        filed::<Value>(db, Kind::Areas, "")?.into_iter().filter(|it| !removed.contains(text(it, "id")))
    {
        let mut area = before.clone();
        let neighbours = area.get_mut("adjacent").and_then(Value::as_array_mut);
        neighbours
            .into_iter()
            .for_each(|all| all.retain(|id| id.as_str().is_none_or(|id| !removed.contains(id))));
        all.push(record(Kind::Areas, text(&before, "id"), area, before.clone()));
    }
    Ok(all)
}
