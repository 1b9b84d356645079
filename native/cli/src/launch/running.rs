//! A game that somebody else started, and that plays on afterwards.

use std::time::Duration;

use async_trait::async_trait;
use statebridge_protocol::{BootSettings, Failure, LogEntry, Restart, Scenario};

use super::{GameHandle, LaunchContext, Launcher};
use crate::client::{Client, Connection};

#[async_trait(?Send)]
impl Launcher for Connection {
    fn refusal(&self, scenario: &Scenario) -> Option<String> {
        let reason = if scenario.saves.as_ref().is_some_and(|saves| !saves.live) {
            "`saves` can only be swapped before a game starts"
        } else if scenario.has_restart() {
            "`restart` cannot start a game that somebody else started"
        } else if scenario.launch.affects_game() {
            "`launch` has arguments or variables for the start of a game"
        } else if scenario.seed.is_some() {
            "a seed counts from the start of a game"
        } else {
            return None;
        };
        Some(format!("{reason}; run this scenario with --launch PLAYER"))
    }

    fn starts_afresh(&self) -> bool {
        false
    }

    async fn prepare(&self, _: LaunchContext<'_>) -> Result<Box<dyn GameHandle>, Failure> {
        Ok(Box::new(self.clone()))
    }
}

#[async_trait(?Send)]
impl GameHandle for Connection {
    async fn start(&mut self, _: BootSettings, _: Option<Duration>) -> Result<Client, Failure> {
        Ok(self.open().await?)
    }

    async fn stop(&mut self, _: Restart, _: &mut Vec<LogEntry>) -> Result<(), Failure> {
        Ok(())
    }
}
