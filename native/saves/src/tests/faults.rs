//! Makes the changes that this thread attempts fail, from a chosen one on.

use std::cell::Cell;
use std::io::{self, ErrorKind};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// Nothing happens any more, clean-up included.
    Killed,
    /// Only removing and moving still work.
    DiskFull,
    /// One change fails.
    Hiccup,
}

thread_local! {
    static ARMED: Cell<Option<(Fault, usize)>> = const { Cell::new(None) };
    static STRUCK: Cell<bool> = const { Cell::new(false) };
}

/// Lets `spared` changes through. Returns `None` if `work` made no more than those.
pub fn after<T>(spared: usize, fault: Fault, work: impl FnOnce() -> T) -> Option<T> {
    ARMED.set(Some((fault, spared)));
    let result = work();
    ARMED.set(None);
    STRUCK.take().then_some(result)
}

pub fn before(action: &str) -> io::Result<()> {
    let Some((fault, spared)) = ARMED.get() else { return Ok(()) };
    if fault == Fault::DiskFull && !matches!(action, "create" | "write") {
        return Ok(());
    }
    if spared > 0 {
        ARMED.set(Some((fault, spared - 1)));
        return Ok(());
    }
    STRUCK.set(true);
    if fault == Fault::Hiccup {
        ARMED.set(None);
    }
    Err(if fault == Fault::DiskFull { ErrorKind::StorageFull.into() } else { io::Error::other("interrupted") })
}
