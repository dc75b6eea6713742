//! Bytes as text, and XML as a stream of tags with their text.

use std::borrow::Cow;
use std::io::BufRead;

use aval_engine::Phrase;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::grid::{broken, unfit};

/// Asked now and then during long work. Its error ends the work.
pub type Going<'a> = &'a dyn Fn() -> Result<(), Phrase>;

pub(super) fn decoded(file: &[u8]) -> Cow<'_, str> {
    beginning(file, file.len())
}

pub(super) fn beginning(file: &[u8], most_bytes: usize) -> Cow<'_, str> {
    let (mut detector, part) =
        (EncodingDetector::new(Iso2022JpDetection::Deny), &file[..most_bytes.min(file.len())]);
    detector.feed(part, part.len() == file.len());
    detector.guess(Some(b"br"), Utf8Detection::Allow).decode(part).0
}

/// Every name is without its prefix.
pub(super) enum Part<'a> {
    Open(&'a str, Attributes<'a>),
    Text(&'a str),
    Close(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a>(&'a BytesStart<'a>);

impl<'a> Attributes<'a> {
    pub(super) fn get(self, name: &str) -> Option<Cow<'a, str>> {
        let mut all = self.0.attributes();
        let own = all.with_checks(false).flatten().find(|it| it.key.local_name().as_ref() == name)?;
        own.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub(super) fn number(self, name: &str) -> Option<u32> {
        self.get(name)?.trim().parse().ok()
    }

    pub(super) fn is_set(self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value == "1" || value == "true")
    }
}

pub(super) fn walk(
    source: impl BufRead,
    going: Going<'_>,
    mut visit: impl FnMut(Part<'_>) -> Result<(), Phrase>,
) -> Result<(), Phrase> {
    let (mut xml, mut buffer, mut depth) = (quick_xml::Reader::from_reader(source), Vec::new(), 0_usize);
    xml.config_mut().expand_empty_elements = true;
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(broken)? {
            Event::Start(tag) => {
                depth += 1;
                going()?;
                visit(Part::Open(tag.local_name().as_ref(), Attributes(&tag)))?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Part::Close(tag.local_name().as_ref()))?;
            }
            Event::Text(text) => visit(Part::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Part::Text(&text.xml10_content()))?,
            Event::GeneralRef(name) => {
                let written = format!("&{};", name.xml10_content());
                visit(Part::Text(&quick_xml::escape::unescape(&written).map_err(broken)?))?;
            }
            // The rows that were cut off may be the ones that stop someone.
            Event::Eof if depth > 0 => return Err(unfit("cutOff")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
