//! The inspector: a page on this machine, and what it may ask of a game.

mod api;
mod looking;
mod playing;
mod recordings;
mod server;

pub use api::InspectorApi;
pub use server::Server;
