//! Knowing the scene: the mirror, selectors, and what can be seen and pressed.

mod audit;
mod covers;
mod describe;
mod diagnose;
mod look;
mod mirror;
mod naming;
mod obstacle;
mod reach;
mod select;
mod text;
mod watch;

pub(crate) use audit::audit;
pub(crate) use describe::{find, snapshot, visible_ui};
pub(crate) use look::Look;
pub(crate) use mirror::Mirror;
pub(crate) use obstacle::Obstacle;
pub(crate) use reach::{Aim, Need, Reach};
pub(crate) use select::{Rigor, SelectorCache};
pub(crate) use text::{first_number, nearest, without_markup};
pub(crate) use watch::Watcher;
