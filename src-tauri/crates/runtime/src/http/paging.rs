//! Where a list's next page is, by its headers, its body and its mapping.

use std::collections::BTreeSet;

use aval_engine::{Endpoint, Failure, Page};
use nom_language::error::VerboseError;
use nom_rfc8288::complete::{LinkData, link_lenient};
use reqwest::{Response, StatusCode, header};
use serde_json::Value;
use url::Url;

use super::response::header_text;
use super::{address, malformed};
use crate::Paging;

/// The usual names, in bare letters, of a body's field that shows there is more, and of one that counts all the records.
const NAMES_OF_MORE: &str = "next nextpage nextpagetoken nextpageurl nexttoken nextcursor nextlink nexturl nextoffset \
    nextrecordsurl odatanextlink continuationtoken hasmore hasnext hasnextpage";
const NAMES_OF_TOTAL: &str =
    "total totalcount totalelements totalitems totalrecords totalresults totalsize odatacount";

/// What a response says of the list that it is part of, whatever its mapping looks for.
pub(super) struct Signs {
    /// Where the response came from, after any redirect.
    url: Url,
    link: Option<String>,
    total: Option<usize>,
    is_partial: bool,
    /// A field of the body that shows there is more.
    more: Option<String>,
}

impl Signs {
    pub(super) fn of(response: &Response) -> Result<Self, Failure> {
        let range = header_text(response, header::CONTENT_RANGE).filter(|range| !range.starts_with("bytes"));
        let totals = [
            range.and_then(|range| range.rsplit_once('/')).map(|(_, total)| total),
            header_text(response, "x-total-count"),
        ];
        Ok(Self {
            url: response.url().clone(),
            link: next_link(response)?,
            total: totals.into_iter().filter_map(|total| total?.parse().ok()).max(),
            is_partial: response.status() == StatusCode::PARTIAL_CONTENT,
            more: None,
        })
    }

    /// For a mapping that says nothing of pages: it may have been written while every list still fitted on one.
    pub(super) fn look_into(&mut self, body: &Value) {
        for (name, value) in body.as_object().into_iter().flatten() {
            let bare = name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
            let is_among = |names: &str| names.split(' ').any(|known| known == bare);
            if is_among(NAMES_OF_MORE) && !(value.is_null() || value == "" || value == false || value == 0) {
                self.more = Some(name.clone());
            } else if is_among(NAMES_OF_TOTAL) {
                self.total = self.total.max(value.as_u64().and_then(|total| total.try_into().ok()));
            }
            self.look_into(value);
        }
    }

    /// `first` is the address of the list's first page, and `asked` that of this one.
    pub(super) fn beside(
        self,
        page: &Page,
        endpoint: Option<&Endpoint>,
        (first, asked): (Url, Url),
        is_sifted: impl FnOnce() -> bool,
    ) -> Result<Paging, Failure> {
        let with = |name: &str, value: String| {
            let mut url = first.clone();
            address::set_query(&mut url, name, &value.into());
            url
        };
        let linked = |link: &str| {
            address::within_origin(&self.url, link)
                .ok_or_else(|| malformed("its next page is at another origin"))
        };
        let told = page.next.as_deref().filter(|next| !next.is_empty());
        let cursor = endpoint.map_or(Some("cursor"), |endpoint| endpoint.cursor.as_deref());
        let counter = endpoint.and_then(|endpoint| counter(endpoint, page));
        let (next, is_counted) = match (told, cursor, &self.link, counter) {
            (Some(token), Some(cursor), ..) => (Some(with(cursor, token.to_owned())), false),
            (Some(link), None, ..) => (Some(linked(link)?), false),
            (None, _, Some(link), _) => (Some(linked(link)?), false),
            (None, _, None, Some((name, step))) => {
                let now = asked
                    .query_pairs()
                    .find(|(own, _)| own == name)
                    .map_or(Ok(0), |(_, now)| now.parse::<usize>());
                let next = now.ok().and_then(|now| now.checked_add(step));
                let next = next.ok_or_else(|| malformed(format!("its `{name}` is not a number")))?;
                (Some(with(name, next.to_string())), true)
            }
            (None, _, None, None) => match &self.more {
                Some(name) => {
                    return Err(malformed(format!(
                        "its `{name}` shows more pages, which the mapping does not read"
                    )));
                }
                None => (None, false),
            },
        };
        let total = page.total.max(self.total.filter(|_| !is_sifted()));
        Ok(Paging { next: next.map(String::from), is_counted, total, is_partial: self.is_partial })
    }
}

/// The query parameter that counts pages or records, and how far this page moves it on. An empty page is the last.
fn counter<'a>(endpoint: &'a Endpoint, page: &Page) -> Option<(&'a str, usize)> {
    let records = page.body.as_array().map(Vec::len).filter(|records| *records > 0)?;
    endpoint.page.as_deref().map(|name| (name, 1)).or(endpoint.offset.as_deref().map(|name| (name, records)))
}

/// The target of the `Link` whose relation is `next` (RFC 8288).
fn next_link(response: &Response) -> Result<Option<String>, Failure> {
    let is_next = |link: &LinkData<'_>| {
        let relations = link.params.iter().filter(|param| param.key.eq_ignore_ascii_case("rel"));
        let mut relations =
            relations.filter_map(|param| param.val.as_deref()).flat_map(str::split_whitespace);
        relations.any(|relation| relation.trim_matches('\'').eq_ignore_ascii_case("next"))
    };
    let mut targets = BTreeSet::new();
    for line in response.headers().get_all(header::LINK) {
        let line = String::from_utf8_lossy(line.as_bytes());
        match link_lenient::<VerboseError<&str>>(&line) {
            Ok(links) => {
                targets.extend(links.into_iter().flatten().filter(is_next).map(|link| link.url.to_owned()))
            }
            Err(_) if line.to_lowercase().contains("next") => {
                return Err(malformed("its Link header cannot be read"));
            }
            Err(_) => {}
        }
    }
    if targets.len() > 1 {
        Err(malformed("it links to more than one next page"))
    } else {
        Ok(targets.pop_first())
    }
}
