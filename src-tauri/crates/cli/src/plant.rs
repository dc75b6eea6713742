//! `plant`.

use aval_protocol::{ApiError, Description, Fields, Owner, Request, Things};
use serde_json::Value;

use crate::client::Client;
use crate::output::{Status, table};

/// With no kind, the assets that permits name and that are not on file.
pub async fn list(client: &Client, kind: Option<String>, search: Option<String>) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    let Description { kinds, .. } = client.send(Some(&session), Request::Description).await?;
    let label = |name: &str| {
        let mut fields = kinds.iter().filter(|it| it.of == Some(Owner::Plant)).flat_map(|it| &it.fields);
        fields.find(|it| it.name == name).map_or(name.to_owned(), |it| it.label.clone())
    };
    let mut from = 0;
    loop {
        let request = kind.clone().map_or(Request::UnlistedAssets, |kind| Request::Things {
            kind,
            search: search.clone(),
            tags: None,
            from: Some(from),
        });
        let Things { rows, total, .. } = client.send(Some(&session), request).await?;
        let described = |row: &Fields| {
            let facts =
                row.iter().filter(|(name, _)| *name != "id").map(|(name, it)| [label(name), shown(it)]);
            [Vec::from_iter(row.get("id").map(shown)), table(facts)].concat()
        };
        client.output.each(&rows, || {
            rows.iter()
                .flat_map(described)
                .chain((total == 0).then(|| "Nothing matches.".to_owned()))
                .collect()
        });
        from += rows.len();
        if kind.is_none() || rows.is_empty() || from >= total {
            return Ok(Status::Yes);
        }
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "?".to_owned(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}
