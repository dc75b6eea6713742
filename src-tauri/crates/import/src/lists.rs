//! Lists of text, which a row gives in one cell or over several columns.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use aval_engine::bundle::Field;
use regex::Regex;

use crate::rows::{Problem, Reader, fault};
use crate::text::fold;

/// Up to a separator. What is in brackets stays together, and so does a measure such as "1,5 m".
static ITEM: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?:\([^()\n]*\)|\b[0-9]+,[0-9]{1,2} ?[cm]?m\b|[^,;|\n])+").ok());

/// The item without what it has in brackets.
fn unbracketed(item: &str) -> String {
    item.split('(')
        .enumerate()
        .map(|(at, it)| it.split_once(')').filter(|_| at > 0).map_or(it, |it| it.1))
        .collect()
}

impl Reader<'_> {
    pub(crate) fn texts(&self, field: &Field) -> Result<Option<Vec<String>>, Problem> {
        let mut all = None;
        for column in self.layout.all(&field.name) {
            let items = |text: &str| {
                let items = ITEM.as_ref()?.find_iter(text).map(|it| it.as_str().to_owned());
                items.map(|it| (!it.starts_with('#')).then_some(it)).collect::<Option<Vec<_>>>()
            };
            let Some(items) = self.read(Some(column), || fault("notText"), items)? else { continue };
            let is_points = self.lexicon.points.contains(&field.name);
            if let Some(item) = items.iter().map(|it| it.trim()).find(|it| is_points && !self.is_one(it)) {
                return Err(self.problem(Some(column), fault("notOnePoint").with("value", item)));
            }
            all.get_or_insert_with(Vec::new).extend(items);
        }
        Ok(all)
    }

    /// Several points taken for one would be cleared by one lock, or by one gas test.
    fn is_one(&self, item: &str) -> bool {
        let bare = unbracketed(item);
        let words: Vec<_> = bare.split_whitespace().collect();
        let inner = words.get(1..words.len().saturating_sub(1)).unwrap_or_default();
        let joins = |word: &&str| self.lexicon.words.joiners.has(&fold(word));
        // As in "V-1 a V-4" and "Valves (V-1, V-2)".
        let series: Vec<_> = item
            .split([' ', ',', '/', '('])
            .filter_map(|word| Some(fold(&word[..word.find(char::is_numeric)?])))
            .filter(|it| !it.is_empty())
            .collect();
        let repeats = series.iter().collect::<BTreeSet<_>>().len() < series.len();
        !(bare.contains(['/', '+', '&', '?']) || inner.iter().any(joins) || repeats)
    }
}
