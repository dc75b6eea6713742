//! Standard output, for a person or a program, and the exit status.

use std::io::Write;
use std::process::ExitCode;

use aval_protocol::{ApiError, ErrorCode};
use serde::Serialize;
use serde_json::json;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Fault = 3,
}

impl Status {
    pub fn yes_if(well: bool) -> Self {
        if well { Self::Yes } else { Self::No }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

pub fn usage(message: impl ToString) -> ApiError {
    ApiError::new(ErrorCode::InvalidInput, message)
}

pub fn fault(message: impl ToString) -> ApiError {
    ApiError::new(ErrorCode::Internal, message)
}

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints the result as JSON, or as lines for a person. A closed pipe, as with `head`, is not an error.
    pub fn result(self, value: &impl Serialize, for_a_person: impl FnOnce() -> Vec<String>) {
        let lines = if self.json {
            Vec::from_iter(serde_json::to_string(value))
        } else {
            for_a_person().iter().map(|line| inert(line)).collect()
        };
        _ = lines.iter().try_for_each(|line| writeln!(std::io::stdout(), "{line}"));
    }

    /// Prints a line of JSON for each value, or one table for a person.
    pub fn each(self, values: &[impl Serialize], for_a_person: impl FnOnce() -> Vec<String>) {
        if self.json {
            values.iter().for_each(|value| self.result(value, Vec::new));
        } else {
            self.result(&(), for_a_person);
        }
    }

    pub fn remark(self, text: &str) {
        _ = text.lines().try_for_each(|line| writeln!(std::io::stderr(), "aval: {}", inert(line)));
    }

    pub fn error(self, error: &ApiError) -> Status {
        if self.json {
            self.result(&json!({ "error": error }), Vec::new);
        } else {
            self.remark(&error.message);
            if error.code == ErrorCode::SecondNeeded {
                self.remark("Name the second person with --with USER.");
            }
        }
        match error.code {
            ErrorCode::AuthenticationFailed
            | ErrorCode::NotFound
            | ErrorCode::NotPermitted
            | ErrorCode::NotWaiting
            | ErrorCode::SegregationOfDuties
            | ErrorCode::AlreadyVoted
            | ErrorCode::BindingChanged
            | ErrorCode::SecondNeeded
            | ErrorCode::Signed
            | ErrorCode::Refused
            | ErrorCode::SignedOut
            | ErrorCode::TooManyRequests
            | ErrorCode::Stopped => Status::No,
            ErrorCode::InvalidInput | ErrorCode::Ambiguous | ErrorCode::StoreTooNew => Status::BadInput,
            ErrorCode::Unreachable
            | ErrorCode::KeyringUnavailable
            | ErrorCode::StorageFailed
            | ErrorCode::Internal => Status::Fault,
        }
    }
}

/// Replaces control characters, so that a permit's title cannot move the cursor or add a line that says "Released".
fn inert(line: &str) -> String {
    line.replace(char::is_control, " ").trim_end().to_owned()
}

/// Rows with their columns lined up.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [_; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60)
    });
    let line =
        |row: &[String; N]| row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
    rows.iter().map(line).collect()
}

/// A code as it appears in JSON.
pub fn code(value: &impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

/// What the person types after the prompt, trimmed. None if there is no terminal to ask on.
pub fn typed_answer(prompt: &str) -> std::io::Result<Option<String>> {
    if !std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        return Ok(None);
    }
    let mut typed = String::new();
    write!(std::io::stderr(), "{prompt}")?;
    std::io::stdin().read_line(&mut typed)?;
    Ok(Some(typed.trim().to_owned()))
}
