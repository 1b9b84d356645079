//! Waits for a person at the terminal, with an inspector on the game meanwhile.

use std::io::{self, IsTerminal};

use statebridge_protocol::{Cause, Failure};
use tokio::sync::{Mutex, mpsc};
use tokio_util::sync::CancellationToken;

use crate::client::{Connection, variable};
use crate::inspector::{InspectorApi, Server};
use crate::scenario::Loaded;
use crate::session::GameSession;
use crate::terminal::Terminal;
use crate::wait::{input_lines, interrupted};

/// Set by CI services, some of which give a job a terminal.
const CI_VARIABLES: [&str; 6] = ["CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "BUILDKITE", "bamboo_buildKey"];

pub struct Prompt {
    terminal: Terminal,
    /// What is typed, from the first pause on. Jobs take turns at it.
    lines: Mutex<Option<mpsc::UnboundedReceiver<String>>>,
}

impl Prompt {
    /// `None` unless a person is there to answer.
    pub fn open(terminal: Terminal) -> Option<Self> {
        let is_ci = CI_VARIABLES
            .iter()
            .filter_map(|name| variable(name))
            .any(|it| it != "0" && !it.eq_ignore_ascii_case("false"));
        (!is_ci && io::stdin().is_terminal() && io::stderr().is_terminal())
            .then(|| Self { terminal, lines: Mutex::default() })
    }

    /// Returns once Enter is pressed or the input ends. Fails if the run is interrupted or the game is lost.
    pub(super) async fn pause(
        &self,
        game: &GameSession,
        loaded: &Loaded,
        text: &str,
        cancel: &CancellationToken,
    ) -> Result<(), Failure> {
        let mut lines = self.lines.lock().await;
        let lines = lines.get_or_insert_with(input_lines);
        while lines.try_recv().is_ok() {}

        let client = game.client()?;
        let connection = Connection { url: Some(client.url.clone()), token: Some(client.token.clone()) };
        let api = InspectorApi::open(connection, loaded.clone()).await?.in_pause(text);
        let unserved = |error| Failure::new(Cause::Bridge, format!("cannot serve the inspector: {error}"));
        let (server, stop) = (Server::bind(0).await.map_err(unserved)?, CancellationToken::new());
        self.terminal
            .note(&format!("\n{text}\nInspect the game at {}\nPress Enter to go on, or Ctrl-C to stop.", server.url()));
        let answer = async {
            let _stop = stop.clone().drop_guard();
            loop {
                tokio::select! {
                    _ = lines.recv() => return Ok(()),
                    () = cancel.cancelled() => return Err(interrupted()),
                    notification = client.notification() => drop(notification?),
                }
            }
        };
        tokio::join!(answer, server.serve(api, stop.clone())).0
    }
}
