//! How local tools find a running game.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

pub const DEFAULT_PORT: u16 = 17300;
pub const DISCOVERY_VERSION: u32 = 1;

/// The content of `PID.json` in [`discovery_folder`]. A game that was killed leaves its file behind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Discovery {
    pub version: u32,
    pub pid: u32,
    pub port: u16,
    pub url: String,
    pub token: String,
    pub product: String,
}

/// `STATEBRIDGE_HOME`, or `.statebridge` in the user's home folder.
pub fn home_folder() -> Option<PathBuf> {
    let given = std::env::var_os("STATEBRIDGE_HOME").filter(|folder| !folder.is_empty());
    given.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".statebridge")))
}

pub fn discovery_folder() -> Option<PathBuf> {
    Some(home_folder()?.join("games"))
}
