//! What the library keeps for as long as it is loaded, which is longer than C# keeps anything.

use crate::boundary::{Fault, SbStatus};
use crate::ops::OpBuffer;
use once_cell::sync::Lazy;
use parking_lot::{Mutex, MutexGuard};
use statebridge_core::{Bridge, Report, SharedBoard};
use statebridge_protocol::{Cause, Failure};
use statebridge_server::Server;

pub(crate) static BOARD: Lazy<SharedBoard> = Lazy::new(SharedBoard::default);
static MAIN: Lazy<Mutex<MainThread>> = Lazy::new(Mutex::default);

#[derive(Default)]
pub(crate) struct MainThread {
    pub server: Option<Server>,
    /// There from the beginning of a Play to its end.
    pub bridge: Option<Bridge>,
    /// A phase has begun and still has ops to give.
    pub in_phase: bool,
    pub ops: OpBuffer,
}

// SAFETY: `Bridge` is not `Send` because of the `Rc`s inside it. It never hands one out, so they all
// move together, and the mutex lets one thread at a time use them.
unsafe impl Send for MainThread {}

/// Never waits: a second caller is a mistake, and must not stall the game.
pub(crate) fn main_thread() -> Result<MutexGuard<'static, MainThread>, Fault> {
    MAIN.try_lock().ok_or_else(|| Fault(SbStatus::Reentered, "another thread is inside the bridge".into()))
}

impl MainThread {
    /// Drops all work in progress, tells its owners why, and starts afresh if `playing`.
    pub fn replace_bridge(&mut self, playing: bool, why: Failure) {
        let fresh = playing.then(|| Bridge::new(BOARD.clone()));
        let old = std::mem::replace(&mut self.bridge, fresh);
        self.in_phase = false;
        if let (Some(server), Some(mut old)) = (&mut self.server, old) {
            server.report(old.take_reports().into_iter().chain([Report::Reset(why)]));
        }
    }
}

pub(crate) fn recover(message: &str) {
    if let Ok(mut main) = main_thread() {
        let playing = main.bridge.is_some();
        main.replace_bridge(playing, Failure::new(Cause::Bridge, message));
    }
}
