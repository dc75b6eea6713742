//! Reading a list whole. If any page fails or is missing, the list does: that page may hold the record that matters.

use std::collections::BTreeSet;

use aval_engine::{Cause, Failure, Hash};
use serde_json::Value;

use super::{Fault, Reply};

const MOST_PAGES: usize = 1000;
const MOST_LIST_MEBIBYTES: usize = 64;

fn malformed<T>(why: impl Into<String>) -> Result<T, Fault> {
    Err(Failure::because(Cause::Malformed, why).into())
}

/// `page` reads the page at an address, or with none the first.
pub(super) async fn whole<F: Future<Output = Result<Reply, Fault>>>(
    page: impl Fn(Option<String>) -> F,
) -> Result<Reply, Fault> {
    let mut whole = page(None).await?;
    let mut last = std::mem::take(&mut whole.paging);
    let Some(Value::Array(items)) = &mut whole.body else {
        return if last.next.is_some() || last.is_partial {
            malformed("it is only a part")
        } else {
            Ok(whole)
        };
    };
    let (mut seen, mut total, mut last_from) = (BTreeSet::new(), last.total, 0);
    let hashes = |records: &[Value]| records.iter().map(Hash::of_json).collect::<BTreeSet<_>>();
    let (mut fewest, mut earlier) =
        (last.fewest, last.next.as_ref().map(|_| hashes(items)).unwrap_or_default());
    while let Some(address) = last.next.take() {
        if !seen.insert(address.clone()) {
            return malformed("its pages go in a loop");
        }
        if seen.len() >= MOST_PAGES || whole.size_bytes > MOST_LIST_MEBIBYTES << 20 {
            return malformed(format!("it has over {MOST_PAGES} pages or {MOST_LIST_MEBIBYTES} MiB"));
        }
        // Asked for a page past the end, some sources refuse and some give the last one again.
        let may_be_past_the_end = last.is_counted && total == Some(items.len());
        let Reply { body, paging, as_of, size_bytes, .. } = match page(Some(address)).await {
            Err(fault) if may_be_past_the_end && fault.failure.cause == Cause::Refused => break,
            other => other?,
        };
        let Some(Value::Array(more)) = body else { return malformed("a page is not a list") };
        if !last.is_counted || more.is_empty() || more != items[last_from..] {
            let own = hashes(&more);
            // The list has moved under the pages, and another record has been missed in this one's place.
            if !earlier.is_disjoint(&own) {
                return malformed("a record is on two of its pages");
            }
            earlier.extend(own);
            last_from = items.len();
            items.extend(more);
        } else if may_be_past_the_end && seen.len() > 1 {
            break;
        } else if seen.len() > 1 {
            // One repeat is expected: page 1 is the first page again, unless the source counts from 0.
            return malformed("it gives the same page whichever is asked for");
        }
        whole.size_bytes += size_bytes;
        whole.as_of = whole.as_of.into_iter().chain(as_of).min();
        (total, fewest, last) = (total.max(paging.total), fewest.max(paging.fewest), paging);
    }
    let fewest = fewest.max(total.unwrap_or(0));
    if items.len() < fewest {
        malformed(format!("it has {} of its {fewest} records", items.len()))
    } else if last.is_partial && total.is_none() {
        malformed("it is only a part, and does not say where the rest is")
    } else {
        Ok(whole)
    }
}
