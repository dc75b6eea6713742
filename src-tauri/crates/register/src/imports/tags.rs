//! Telling a new piece of equipment from a slip in a known one's tag, under which no rule would find its record.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bare_tag;
use aval_engine::bundle::{Description, Owner};
use aval_runtime::StoreError;
use aval_runtime::store::Db;

use crate::kind::WITHDRAWN;
use crate::plant::loose;

#[derive(Default)]
pub(super) struct Tags {
    /// As `bare_tag` has them.
    pub on_file: BTreeSet<String>,
    /// Every tag on file or in the sheet, by its loose form.
    alike: BTreeMap<String, BTreeSet<String>>,
}

/// The tag of each asset that has a record, as one of its records spells it.
pub fn assets(db: Db<'_>, description: &Description) -> Result<Vec<String>, StoreError> {
    let mut tags = BTreeMap::new();
    for kind in description.plain_of(Owner::Asset) {
        for filing in db.filings(&kind.plural)?.into_iter().filter(|filing| filing != WITHDRAWN) {
            db.each_record(&kind.plural, &filing, |record, _| {
                tags.extend(
                    record[Owner::Asset.field()].as_str().map(|tag| (filing.clone(), tag.to_owned())),
                );
            })?;
        }
    }
    Ok(tags.into_values().collect())
}

impl Tags {
    pub(super) fn new(on_file: Vec<String>, in_sheet: impl Iterator<Item = String>) -> Self {
        let mut tags = Self { on_file: on_file.iter().map(|tag| bare_tag(tag)).collect(), ..Self::default() };
        on_file
            .into_iter()
            .chain(in_sheet)
            .for_each(|tag| _ = tags.alike.entry(loose(&tag)).or_default().insert(tag));
        tags
    }

    /// The other tags that a new one differs from only in its zeros, or that it lists or adds a remark to.
    pub(super) fn resembled(&self, tag: &str) -> Vec<String> {
        let own = bare_tag(tag);
        let listed = tag.replace(" and ", ",").replace(" e ", ",").replace(" - ", ",");
        let parts = listed.split([',', ';', '/', '&', '+', '(', ')']).chain(tag.split(' ')).chain([tag]);
        let others = parts.filter_map(|part| self.alike.get(&loose(part))).flatten();
        let others: BTreeMap<_, _> = others.map(|other| (bare_tag(other), other.clone())).collect();
        others
            .into_iter()
            .filter(|(bare, _)| *bare != own && !self.on_file.contains(&own))
            .map(|(_, other)| other)
            .collect()
    }
}
