//! Swaps a game's saves for a test's and puts them back, whenever either side is killed.
//!
//! - [`Journal`] backs up, swaps and restores one save folder. It knows nothing of who asks.
//! - [`boot`] is what a game does before its first scene: recover, then swap if it was asked to.
//! - [`Launch`] and [`boot_player`] are the two ends of a launcher's request to a player.
//! - [`StoredRequest`] is the same request on a device.
//! - [`capture`] makes a save that scenarios can start from.

mod boot;
mod captured;
mod disk;
mod error;
mod journal;
mod known;
mod launch;
mod lock;
mod plan;
mod prefs;
mod relay;
mod request;
mod restore;
mod scope;
mod stored;
mod swap;
#[cfg(test)]
mod tests;
mod transition;
mod tree;

pub use boot::{Booted, boot};
pub use captured::{Captured, capture};
pub use error::{Error, Result};
pub use journal::{Journal, Owner, State, Status, status};
pub use known::known_folders;
pub use launch::{Launch, Outcome};
pub use plan::Plan;
pub use prefs::{PlayerPrefs, Pref};
pub use relay::{Call, Progress, Relay, Reply};
pub use request::{LAUNCH_VARIABLE, boot_player};
pub use restore::{Displaced, Restored};
pub use stored::{Errand, StoredAnswer, StoredRequest};
