//! Where a list's next page is, by its headers, its body and its mapping.

use std::collections::BTreeSet;

use aval_engine::{Endpoint, Failure, Page};
use nom_language::error::VerboseError;
use nom_rfc8288::complete::{LinkData, link_lenient};
use reqwest::{Response, StatusCode, header};
use serde_json::Value;
use url::Url;

use super::response::header_text;
use super::signs::Signs;
use super::{address, malformed};
use crate::Paging;

/// What a response says of the list that it is part of.
pub(super) struct Told {
    /// Where the response came from, after any redirect.
    url: Url,
    link: Option<String>,
    total: Option<usize>,
    is_partial: bool,
    /// Whether it gives its range, and leaves open how long the whole is.
    is_open_range: bool,
    pub signs: Signs,
}

impl Told {
    pub(super) fn by_head(response: &Response) -> Result<Self, Failure> {
        let range = header_text(response, header::CONTENT_RANGE).filter(|range| !range.starts_with("bytes"));
        let length = range.and_then(|range| range.rsplit_once('/')).map(|(_, length)| length);
        let totals =
            length.filter(|length| *length != "*").into_iter().chain(header_text(response, "x-total-count"));
        let totals: Result<Vec<usize>, _> = totals.map(str::parse).collect();
        let mut signs = Signs::default();
        for (name, value) in response.headers() {
            signs.note(name.as_str(), &Value::from(value.to_str().ok()));
        }
        Ok(Self {
            url: response.url().clone(),
            link: next_link(response)?,
            total: totals.map_err(|_| malformed("its count of records cannot be read"))?.into_iter().max(),
            is_partial: response.status() == StatusCode::PARTIAL_CONTENT,
            is_open_range: length == Some("*"),
            signs,
        })
    }

    /// `first` is the address of the list's first page, and `asked` that of this one.
    pub(super) fn paging(
        self,
        page: &Page,
        endpoint: Option<&Endpoint>,
        first: &Url,
        asked: &Url,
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
        let given = page.next.as_deref().filter(|next| !next.is_empty());
        let cursor = match endpoint {
            Some(endpoint) => endpoint.cursor.as_deref(),
            None => Some("cursor").filter(|_| !given.is_some_and(is_link)),
        };
        let counter = endpoint.and_then(|endpoint| counter(endpoint, page));
        let (next, is_counted) = match (given, cursor, &self.link, counter) {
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
            (None, _, None, None) => (None, false),
        };
        let heeds_signs = page.body.is_array() && !endpoint.is_some_and(Endpoint::has_no_pages);
        if let Some(name) =
            self.more(page, endpoint, first == asked).filter(|_| heeds_signs && next.is_none())
        {
            return Err(malformed(format!(
                "its `{name}` shows that there may be more pages, which were not read"
            )));
        }
        let counts = !endpoint.is_some_and(|endpoint| endpoint.sifts);
        Ok(Paging {
            next: next.map(String::from),
            is_counted,
            total: page.total.max(self.total.filter(|_| counts)),
            fewest: if heeds_signs && counts && page.total.is_none() { self.signs.fewest } else { 0 },
            is_partial: self.is_partial,
        })
    }

    fn more(&self, page: &Page, endpoint: Option<&Endpoint>, is_first: bool) -> Option<&str> {
        let may_have_records =
            endpoint.is_some_and(|it| it.sifts) || page.body.as_array().is_some_and(|it| !it.is_empty());
        let is_weighed = |name: &str| endpoint.is_some_and(|endpoint| endpoint.next_reads.contains(name));
        let is_cut =
            self.is_open_range && is_first && may_have_records && page.total.or(self.total).is_none();
        self.signs.more(|name| may_have_records && !is_weighed(name)).or(is_cut.then_some("Content-Range"))
    }
}

/// Whether the site API's `next` is an address, and no cursor.
fn is_link(next: &str) -> bool {
    ["http://", "https://", "?"].iter().any(|start| next.starts_with(start))
        || (next.starts_with('/') && next.contains('?'))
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
