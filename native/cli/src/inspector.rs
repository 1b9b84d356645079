//! The inspector: a page on this machine, and what it may ask of a game.

mod desk;
mod server;

pub use desk::Desk;
pub use server::Server;
