//! CEL's evaluator recurses in large frames, and a thread that runs out of stack aborts the process. So each
//! expression is given what it could need, whichever thread it is on and however deep its caller is.

/// The evaluator's frame is about 50 kB.
const BYTES_PER_LEVEL: usize = 64 << 10;
/// Stack for the functions that an expression calls. A helper reserves its own.
const SPARE_BYTES: usize = 256 << 10;

pub(super) fn with_room<T>(levels: usize, evaluate: impl FnOnce() -> T) -> T {
    let needed = levels * BYTES_PER_LEVEL + SPARE_BYTES;
    stacker::maybe_grow(needed, 2 * needed, evaluate)
}
