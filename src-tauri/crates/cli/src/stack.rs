//! The stack that every thread is given.

/// What Linux gives a main thread. On less, a deep expression has a stack mapped for it each time it runs.
pub const STACK_BYTES: usize = 8 << 20;
