//! Translates the store's statements and values to PostgreSQL's, and back.

use std::error::Error;

use aval_runtime::StoreError;
use aval_runtime::store::Cell;
use bytes::BytesMut;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use crate::Fault;

/// SQL that only SQLite understands, each with its PostgreSQL equivalent.
const PHRASES: [(&str, &str); 2] =
    [(" INDEXED BY records_by_filing", ""), ("json_each(?)", "json_array_elements_text(?::text::json)")];
/// PostgreSQL's text cannot hold NUL, so it is escaped. These escapes keep the order in which texts sort.
const ESCAPES: [(&str, &str); 2] = [("\u{1}", "\u{1}\u{3}"), ("\0", "\u{1}\u{2}")];

/// The statement in PostgreSQL's dialect. As in SQLite, a `?` with no number takes the one after the highest so far.
pub(super) fn statement(sql: &str) -> String {
    let sql = PHRASES.iter().fold(sql.to_owned(), |sql, (theirs, ours)| sql.replace(theirs, ours));
    let (mut parts, mut highest) = (sql.split('?'), 0);
    let mut said = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = part[..part.len() - rest.len()].parse().unwrap_or(highest + 1);
        highest = number.max(highest);
        said += &format!("${number}{rest}");
    }
    said
}

#[derive(Debug)]
pub(super) struct Param<'a>(pub Cell<'a>);

impl ToSql for Param<'_> {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Result<IsNull, Fault> {
        match (self.0, kind) {
            (Cell::Null, _) => Ok(IsNull::Yes),
            (Cell::Integer(number), &Type::BOOL) => (number != 0).to_sql(kind, out),
            (Cell::Integer(number), &Type::INT8) => number.to_sql(kind, out),
            (Cell::Blob(bytes) | Cell::Text(bytes), &Type::BYTEA) => bytes.to_sql(kind, out),
            (Cell::Text(bytes), &Type::TEXT) => {
                let text = str::from_utf8(bytes)?.to_owned();
                ESCAPES
                    .iter()
                    .fold(text, |text, (plain, escaped)| text.replace(plain, escaped))
                    .to_sql(kind, out)
            }
            (cell, _) => Err(format!("a {} is no {kind}", cell.data_type()).into()),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

pub(super) enum Field<'a> {
    Plain(Cell<'a>),
    Text(String),
}

impl<'a> FromSql<'a> for Field<'a> {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> Result<Self, Fault> {
        Ok(Self::Plain(match *kind {
            Type::BOOL => Cell::Integer(bool::from_sql(kind, raw)?.into()),
            Type::INT4 => Cell::Integer(i32::from_sql(kind, raw)?.into()),
            Type::INT8 => Cell::Integer(i64::from_sql(kind, raw)?),
            Type::BYTEA => Cell::Blob(raw),
            Type::TEXT if raw.contains(&1) => {
                let (text, escapes) = (str::from_utf8(raw)?.to_owned(), ESCAPES.iter().rev());
                return Ok(Self::Text(
                    escapes.fold(text, |text, (plain, escaped)| text.replace(escaped, plain)),
                ));
            }
            Type::TEXT => Cell::Text(raw),
            _ => return Err(format!("Aval keeps no {kind}").into()),
        }))
    }

    fn from_sql_null(_: &Type) -> Result<Self, Fault> {
        Ok(Self::Plain(Cell::Null))
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

impl Field<'_> {
    pub(super) fn cell(&self) -> Cell<'_> {
        match self {
            Self::Plain(cell) => *cell,
            Self::Text(text) => Cell::Text(text.as_bytes()),
        }
    }
}

/// Converts an error, leaving out the server's details, which quote stored values.
pub(super) fn failed(error: tokio_postgres::Error) -> StoreError {
    let Some(said) = error.as_db_error() else {
        let cause = error.source().map(|cause| format!(": {cause}")).unwrap_or_default();
        return StoreError::other(format!("PostgreSQL: {error}{cause}"));
    };
    let (code, message) = (said.code(), format!("PostgreSQL: {}", said.message()));
    let damage = [
        SqlState::UNDEFINED_TABLE,
        SqlState::UNDEFINED_COLUMN,
        SqlState::DATATYPE_MISMATCH,
        SqlState::DATA_CORRUPTED,
        SqlState::INDEX_CORRUPTED,
    ];
    if damage.contains(code) { StoreError::Malformed(message) } else { StoreError::Other(message) }
}
