//! What someone with the files, and perhaps the installation's key, could do to a store or a pack.

use aval_engine::Hash;
use aval_runtime::keys::SigningKey;
use ed25519_dalek::Signer;
use serde_json::{Value, json};

use super::Installation;

/// A stream's name, and an entry's events.
pub type Entries = Vec<(String, Vec<Value>)>;

impl Installation {
    pub fn demo_key(&self) -> SigningKey {
        super::decrypting::key_of_store(&self.store()).unwrap()
    }

    /// Changes the entries' events, and makes every hash and the head's signature fit again.
    pub fn rewrite(&self, key: &SigningKey, change: impl FnOnce(&mut Entries)) {
        let database = self.database();
        let mut rows = database.prepare("SELECT stream, header, body FROM entries ORDER BY seq").unwrap();
        let read = |row: &rusqlite::Row<'_>| {
            let json =
                |column| serde_json::from_str::<Value>(&row.get::<_, String>(column).unwrap()).unwrap();
            Ok((json(1), (row.get(0)?, serde_json::from_value(json(2)).unwrap())))
        };
        let (headers, mut entries): (Vec<_>, Entries) =
            rows.query_map([], read).unwrap().map(Result::unwrap).unzip();
        change(&mut entries);

        let (mut prev, mut in_stream) = (Hash::default(), std::collections::BTreeMap::new());
        for (mut header, (stream, events)) in headers.into_iter().zip(&entries) {
            let body = json!(events).to_string();
            (header["bodyHash"], header["prev"]) = (json!(Hash::of(&body)), json!(prev));
            header["prevInStream"] = json!(in_stream.get(stream).copied().unwrap_or(Hash::default()));
            prev = Hash::of(header.to_string());
            in_stream.insert(stream, prev);
            let values = rusqlite::params![header.to_string(), body, header["seq"].as_u64()];
            database.execute("UPDATE entries SET header = ?, body = ? WHERE seq = ?", values).unwrap();
        }
        let tenant = in_stream[&"tenant".to_owned()];
        let signature =
            key.sign(format!("aval head {} {prev} {tenant}", entries.len()).as_bytes()).to_bytes();
        database
            .execute(
                "UPDATE head SET hash = ?, tenant_hash = ?, signature = ?",
                rusqlite::params![prev.0, tenant.0, signature],
            )
            .unwrap();
    }
}

/// The events of that type in one execution, each with the number of its entry.
pub fn events_of<'a>(
    entries: &'a mut Entries,
    execution: &str,
    kind: &'a str,
) -> impl Iterator<Item = (usize, &'a mut Value)> {
    let own = format!("execution/{execution}");
    let entries = (1..).zip(entries).filter(move |(_, (stream, _))| *stream == own);
    entries
        .flat_map(|(seq, (_, events))| events.iter_mut().map(move |event| (seq, event)))
        .filter(move |(_, event)| event["type"] == kind)
}

/// A pack's lines with their links, their entries' hashes and the signature made to fit again.
pub fn reseal(mut lines: Vec<Value>, key: &SigningKey) -> Vec<String> {
    let (mut prev, mut in_stream) = (Hash::default(), std::collections::BTreeMap::new());
    let sealed = |line: &mut Value| {
        if let Some(header) = line["header"].as_str() {
            let mut header: Value = serde_json::from_str(header).unwrap();
            let last = in_stream.entry(header["stream"].to_string()).or_insert(Hash::default());
            (header["bodyHash"], header["prevInStream"]) =
                (json!(Hash::of(line["body"].as_str().unwrap())), json!(*last));
            (*last, line["header"]) = (Hash::of(header.to_string()), json!(header.to_string()));
        }
        if line["type"] == "end" {
            line["signature"] =
                json!(hex::encode(key.sign(format!("aval pack {prev}").as_bytes()).to_bytes()));
        }
        line["prev"] = json!(prev);
        prev = Hash::of(line.to_string());
        line.to_string()
    };
    lines.iter_mut().map(sealed).collect()
}
