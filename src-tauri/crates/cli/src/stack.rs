//! The stack that every thread is given.

/// The size of a main thread's stack on Linux. With less, a deep expression has a new stack mapped for it
/// each time it runs.
pub const STACK_BYTES: usize = 8 << 20;
