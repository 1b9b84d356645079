//! Every decision of StateBridge. Nothing here opens a socket or a file, starts a thread or reads a clock.
//!
//! Two state machines, joined by [`FrameCommand`]s and [`FrameEvent`]s:
//!
//! - [`Bridge`] runs in the game's frame. It is told the clocks, hands out [`Op`]s and takes back [`Fact`]s.
//! - [`RpcRouter`] runs beside the port. It turns messages into commands and events into messages,
//!   and answers by itself when frames stop.
//!
//! Both read the [`SharedState`], where the game puts its logs, published values and commands from any thread.

mod actions;
mod bridge;
mod clock;
mod commands;
mod context;
pub mod editor;
mod engine;
mod game;
mod geometry;
mod input;
mod lockstep;
mod logs;
mod messages;
mod pointer_recorder;
mod port;
mod progress;
mod run;
mod scene;
mod shared;
#[cfg(test)]
mod tests;

pub use bridge::Bridge;
pub use clock::Clocks;
pub use commands::GameCommand;
pub use engine::*;
pub use geometry::{Point, Quad};
pub use input::{is_key_name, key_names};
pub use messages::{ClientId, FrameCommand, FrameEvent, Job, JobKind, Read, RequestId};
pub use port::RpcRouter;
pub use scene::readings as number_readings;
pub use shared::{SharedHandle, SharedState};
