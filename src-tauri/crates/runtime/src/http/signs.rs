//! Signs that a list goes on, under the names that APIs usually give them. A mapping may have been written while
//! every list fitted on one page, or may misspell a name. These can only block.

use serde_json::Value;

// Each name is in bare letters.
const POINTERS: &str = "next nextpage nextpagetoken nextpageurl nexttoken nextcursor nextlink nexturl nextoffset \
    nextrecordsurl odatanextlink continuationtoken lastevaluatedkey xnextpage xmscontinuation";
const TRUE_IF_MORE: &str =
    "more hasmore hasnext hasnextpage truncated istruncated exceededtransferlimit incompleteresults";
const FALSE_IF_MORE: &str = "last islast lastpage islastpage done";
const TOTALS: &str =
    "total totalcount totalelements totalitems totalrecords totalresults totalsize count odatacount xtotal";

#[derive(Default)]
pub(super) struct Signs {
    /// The fields that seem to lead to another page.
    pointers: Vec<String>,
    /// A field that says whether there is more, and what it says. One that says yes is kept over any other.
    flag: Option<(String, bool)>,
    /// The list has at least this many records.
    pub fewest: usize,
}

impl Signs {
    /// Looks through a body, but not into its records.
    pub(super) fn look_into(&mut self, body: &Value) {
        for (name, value) in body.as_object().into_iter().flatten() {
            self.note(name, value);
            self.look_into(value);
        }
    }

    pub(super) fn note(&mut self, name: &str, value: &Value) {
        let bare = name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let is_among = |names: &str| names.split(' ').any(|known| known == bare);
        let is_next = |link: &Value| link["rel"] == "next" || link["relation"] == "next";
        let number = value.as_u64().or_else(|| value.as_str()?.trim().parse().ok());
        let points = match value {
            Value::Bool(truth) if is_among(TRUE_IF_MORE) || is_among(FALSE_IF_MORE) => {
                if self.flag.as_ref().is_none_or(|(_, is_more)| !is_more) {
                    self.flag = Some((name.to_owned(), *truth == is_among(TRUE_IF_MORE)));
                }
                false
            }
            Value::Array(links) => is_among("link links") && links.iter().any(is_next),
            Value::Null | Value::Bool(false) => false,
            // An offset that is no number is a token.
            _ => value != "" && value != 0 && (is_among(POINTERS) || (bare == "offset" && number.is_none())),
        };
        self.pointers.extend(points.then(|| name.to_owned()));
        if let Some(total) = number.filter(|_| is_among(TOTALS)) {
            self.fewest = self.fewest.max(total.try_into().unwrap_or(usize::MAX));
        }
    }

    /// The field that shows there is more. Some sources always give a pointer, so one counts only if no flag denies
    /// it, and it `may_point`.
    pub(super) fn more(&self, may_point: impl Fn(&str) -> bool) -> Option<&str> {
        match &self.flag {
            Some((name, is_more)) => is_more.then_some(name),
            None => self.pointers.iter().map(String::as_str).find(|name| may_point(name)),
        }
    }
}
