//! Asks long work to stop early, so that it can still clean up and report.

use statebridge_protocol::{Cause, Failure};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Clones share one flag.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that Ctrl-C, SIGTERM and SIGHUP raise, in place of ending the program. A process can have one.
    pub fn on_signals() -> Result<Self, ctrlc::Error> {
        let cancel = Self::default();
        let handler = cancel.clone();
        ctrlc::set_handler(move || handler.request())?;
        Ok(cancel)
    }

    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Failure> {
        if self.requested() { Err(Failure::new(Cause::Cancelled, "the run was interrupted")) } else { Ok(()) }
    }
}
