//! How a player learns what its launcher wants: from the environment, or on a device from a stored request.

use crate::state::BOARD;
use parking_lot::Mutex;
use statebridge_saves::{Booted, Errand, LAUNCH_VARIABLE, PlayerPrefs, Result, StoredRequest, boot_player};
use statebridge_server::Request;
use std::path::Path;

/// The port and token of a stored request.
static PORT: Mutex<Option<(u16, String)>> = Mutex::new(None);

pub(crate) fn boot(folder: &Path, request: Option<&Path>, engine: &mut dyn PlayerPrefs) -> Result<Booted> {
    let stored = if request.is_none() { StoredRequest::take(folder)? } else { None };
    let Some(stored) = stored else { return boot_player(folder, request, engine) };
    let (Some(booted), Errand::Play { port, token, saves }) = (stored.follow(folder, engine)?, stored.errand) else {
        return Err(statebridge_saves::Error::Invalid("it was started only to put them back".into()));
    };
    BOARD.lock().saves_swapped |= saves.is_some();
    *PORT.lock() = Some((port, token));
    Ok(booted)
}

/// A launcher's wishes replace those of the build, and leave no room for a bundled scenario.
pub(crate) fn overrule(request: Request) -> Request {
    match PORT.lock().clone() {
        Some((port, token)) => Request { open: true, port: Some(port), token: Some(token), ..Request::default() },
        None if std::env::var_os(LAUNCH_VARIABLE).is_some() => Request { scenario: None, ..request },
        None => request,
    }
}
