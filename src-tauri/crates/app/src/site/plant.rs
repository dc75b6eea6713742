//! The plant's things, as they are listed and picked.

use std::io::Write;
use std::sync::Arc;

use aval_documents::{Cell, Table};
use aval_engine::Speech;
use aval_engine::bundle::Sensitivity;
use aval_protocol::{ErrorCode, Owner, RecordKind, TableFormat, Things};
use aval_register::plant;
use serde_json::{Value, json};

use super::Reads;
use crate::problem::{Outcome, Problem};
use crate::views::{records, text};

const PAGE: usize = 100;
const MOST_TAGS: usize = 100;

impl Reads<'_> {
    pub async fn things(
        &self,
        plural: String,
        search: String,
        tags: Option<Vec<String>>,
        from: usize,
    ) -> Outcome<Things> {
        let limited = self.limited().await?;
        limited.iter().try_for_each(|it| it.require_on_file())?;
        let description = Arc::clone(&self.bundle.description);
        let listed = description.listed_as(&plural).filter(|(it, _)| it.of == Some(Owner::Plant));
        let (kind, flag) = listed.ok_or(ErrorCode::NotFound)?;
        let own = kind.clone();
        let read = self.site.parts.store.reader().read(move |db| match tags {
            Some(tags) => {
                tags.iter().take(MOST_TAGS).filter_map(|tag| plant::find(db, &own, tag).transpose()).collect()
            }
            None => plant::all(db, &own),
        });
        let mut all: Vec<_> = read.await?;
        all.retain(|it| {
            flag.is_none_or(|flag| it[&flag.name] == true) && plant::likeness(it, &search).is_some()
        });
        all.sort_by_cached_key(|it| plant::likeness(it, &search));

        let page = all.iter().skip(from).take(PAGE).map(|it| description.screen(&kind.plural, it));
        let Some(limited) = limited else { return self.with_names(kind, page.collect(), all.len()).await };
        let mut found = limited.all.with_names(kind, page.collect(), all.len()).await?;
        let is_open =
            |name: &String| kind.field(name).is_some_and(|it| it.sensitivity <= Sensitivity::Internal);
        found.rows.iter_mut().for_each(|row| row.retain(|name, _| is_open(name)));
        let people = found.names.keys().cloned().collect();
        limited.veiled(found, people).await
    }

    async fn with_names(&self, kind: &RecordKind, rows: Vec<Value>, total: usize) -> Outcome<Things> {
        let mut names = self.people_in(&json!({ &kind.plural: rows })).await;
        let refers = kind.fields.iter().filter(|it| it.refers.as_deref() == Some("areas"));
        let wanted: Vec<_> =
            refers.flat_map(|field| rows.iter().filter_map(|row| text(&row[&field.name]))).collect();
        if !wanted.is_empty() {
            let areas =
                self.all_areas().await.unwrap_or_default().into_iter().filter_map(|it| it.id.zip(it.name));
            names.extend(areas.filter(|(id, _)| wanted.contains(id)));
        }
        Ok(Things {
            rows: rows.into_iter().filter_map(|it| serde_json::from_value(it).ok()).collect(),
            total,
            names,
        })
    }

    /// The kind that a permit's assets are records of.
    fn kind_of_assets(&self) -> Outcome<&RecordKind> {
        let description = &self.bundle.description;
        let field = description.fields("permits").iter().find(|it| it.name == "assetIds");
        Ok(field.and_then(|it| description.kind(it.refers.as_ref()?)).ok_or(ErrorCode::NotFound)?)
    }

    pub async fn unlisted_assets(&self) -> Outcome<Things> {
        let kind = self.kind_of_assets()?;
        let permits =
            self.read(self.query("workPermit.search", json!({}))).await.map_err(Problem::refused)?;
        let own = kind.clone();
        let on_file = self.site.parts.store.reader().read(move |db| plant::all(db, &own)).await?;
        let rows = plant::unlisted(kind, &on_file, records(&permits).to_vec());
        let total = rows.len();
        self.with_names(kind, rows, total).await
    }

    pub async fn export_unlisted_assets(
        &self,
        format: TableFormat,
        mut out: impl Write + Send,
    ) -> Outcome<String> {
        let (kind, Things { rows, names, .. }) = (self.kind_of_assets()?, self.unlisted_assets().await?);
        let (speech, fields) =
            (Speech { names, ..self.speech() }, || kind.field("id").into_iter().chain(kind.asked()));
        let mut table = Table::new(&[], &speech);
        table.headers = fields().map(|it| speech.label(&it.label)).collect();
        for row in &rows {
            let cell = |field: &aval_protocol::Field| {
                let values = row.get(&field.name).map_or(&[][..], records).iter().filter_map(text);
                let name = |value: String| {
                    speech.names.get(&value).filter(|_| field.refers.is_some()).cloned().unwrap_or(value)
                };
                Cell::Text(values.map(name).collect::<Vec<_>>().join("; "))
            };
            table.rows.push(fields().map(cell).collect());
        }
        Ok(table.write(format, &mut out, &format!("{}-{}", self.tenant.profile.id, kind.plural))?)
    }
}
