//! What a model is given: an outline of the screen, pictures, and a few tools over the scenario vocabulary.
//! Only [`mcp`] knows the protocol that carries them.

mod acting;
mod calls;
mod dry_run;
mod lifecycle;
mod looking;
pub mod mcp;
mod opening;
pub mod outline;
pub mod pictures;
mod policy;
mod references;
mod reply;
mod scenarios;
pub mod schema;
mod session;
pub mod tools;
mod unity_tests;

pub use policy::Policy;
pub use reply::{Outcome, Reply};
pub use session::{Agent, Options};
