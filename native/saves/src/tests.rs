//! Tests of the whole crate on real folders. They are unit tests so that they can make the disk fail.

mod captured;
pub mod faults;
mod formats;
mod game;
mod interruptions;
mod launches;
mod prefs;
mod refusals;
mod swaps;
