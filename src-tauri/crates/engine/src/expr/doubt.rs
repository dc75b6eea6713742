//! CEL's errors carry only text, so a doubt travels through an expression as the JSON of its phrase.

use cel::ExecutionError;
use serde_json::json;

use crate::Phrase;

const DOUBT: &str = "doubt";

pub(super) fn raise(doubt: &Phrase) -> ExecutionError {
    ExecutionError::function_error(DOUBT, json!(doubt))
}

pub(super) fn raised(error: &ExecutionError) -> Option<Phrase> {
    match error {
        ExecutionError::FunctionError { function, message } if function == DOUBT => {
            serde_json::from_str(message).ok()
        }
        _ => None,
    }
}
