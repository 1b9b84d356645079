//! The tools `launch`, `stop` and `lockstep`.

use schemars::JsonSchema;
use serde::Deserialize;
use statebridge_protocol::{Action, BootSettings, Include, Lockstep, LogMatch, Nothing, Restart, Saves, Scenario};

use super::policy::confined;
use super::reply::{Outcome, Reply};
use super::session::{Agent, ConnectedGame};
use crate::launch::LaunchContext;
use crate::recording::Recording;
use crate::report::model::{SavesOutcome, ScenarioReport};
use crate::scenario;
use crate::session::GameSession;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Launch {
    /// A scenario file under the working folder to play first, with its saves and rules. The recording includes it.
    scenario: Option<String>,
    /// The saves that a launched game starts with; the user's own if left out. Theirs come back at `stop`.
    saves: Option<Saves>,
    /// The scene that the Editor opens.
    start: Option<String>,
    /// What the game's random numbers start from. The recording keeps it.
    seed: Option<u32>,
    /// Errors whose message contains one of these are harmless.
    #[serde(default)]
    ignore_logs: Vec<String>,
}

pub fn ignored_logs(texts: Vec<String>) -> Result<Vec<LogMatch>, Reply> {
    match texts.iter().any(|text| text.trim().is_empty()) {
        true => Err(Reply::error("An empty entry in `ignore_logs` would hide every error; give part of one message.")),
        false => Ok(texts.into_iter().map(LogMatch::Contains).collect()),
    }
}

impl Agent {
    fn with_saves_outcome(&mut self, saves: Option<SavesOutcome>, reply: Reply) -> Reply {
        self.last_saves.clone_from(&saves);
        match saves {
            Some(saves) if saves.restored => reply.say("The user's saves are back in place."),
            Some(saves) => {
                let reply = reply.say("Tell the user that their saves are not back in place:").quote(saves.message);
                Reply { is_error: true, ..reply }
            }
            None => reply,
        }
    }

    pub async fn launch(&mut self, Launch { scenario, mut saves, start, seed, ignore_logs }: Launch) -> Outcome {
        let ignore_logs = ignored_logs(ignore_logs)?;
        if let Some(from) = saves.as_mut().and_then(|saves| saves.from.as_mut()) {
            *from = std::path::absolute(confined(from)?).unwrap_or_default().display().to_string();
        }
        let file = scenario.as_deref().map(confined).transpose()?;
        let first = file.as_ref().map(|file| scenario::load(file, &self.options.variables)).transpose()?;
        let mut header = first.as_ref().map(|first| self.header_for(first)).transpose()?.unwrap_or_default();
        if saves.is_some() && header.saves.is_some()
            || start.is_some() && header.start.is_some()
            || seed.and(header.seed).is_some()
        {
            return Err(Reply::error(
                "The scenario has its own `saves`, `start` or `seed`. Call `launch` without that.",
            ));
        }
        // An agent that is finding its way must not spend the user's coins.
        let is_unprotected = self.options.target.launch.is_some() && self.defaults.scenario.saves.is_none();
        header.saves = saves.or(header.saves).or(is_unprotected.then(Saves::default));
        (header.start, header.seed) = (start.or(header.start), seed.or(header.seed));
        header.logs.ignore.extend(ignore_logs.clone());

        // Unlike the header, it has the values of its secrets.
        let mut played = first.as_ref().map(|first| first.scenario.clone()).unwrap_or_default();
        (played.saves, played.start, played.seed) =
            (header.saves.clone().or(played.saves), header.start.clone(), header.seed);
        let mut opening = first.map_or_else(|| self.default_opening(), |first| Ok(Some(first)))?;
        if let Some(opening) = &mut opening {
            self.options.policy.require_scenario(&opening.scenario, &self.defaults)?;
            opening.scenario.logs.ignore.extend(ignore_logs);
        }
        let launcher = self.options.target.launcher();
        if let Some(refusal) = launcher.refusal(&played) {
            return Err(Reply::error(format!("{refusal}. Call `launch` without it.")));
        }
        header.launch =
            Some(launcher.settings(&header)).filter(|it| *it != self.defaults.scenario.launch).unwrap_or_default();
        let ended = self.end_game(Restart::Quit).await;
        if ended.is_error {
            return Err(ended);
        }
        self.start(&played).await?;
        let mut recording = Recording::new(header);
        if let Some(file) = file {
            let file = std::path::absolute(file).unwrap_or_default().display().to_string();
            recording.add(Action::Include(Include::File(file)).into(), None);
        }
        *self.recording.lock() = recording;
        let reply = self
            .open(opening)
            .await
            .err()
            .unwrap_or(Reply::saying("The game is running, and what you do is being recorded."));
        let screen = self.settle().await.map_err(|lost| Reply { text: reply.text.clone() + &lost.text, ..lost })?;
        self.with_outline(reply, &screen, 0).await
    }

    /// A game that is launched also gets the `saves` and `launch` of the defaults.
    pub async fn start(&mut self, header: &Scenario) -> Result<(), Reply> {
        let (folder, header) = (self.log_folder.clone(), &mut header.clone());
        if self.options.target.launch.is_some() {
            header.saves = header.saves.take().or(self.defaults.scenario.saves.clone());
            header.launch = std::mem::take(&mut header.launch).over(self.defaults.scenario.launch.clone());
            std::fs::create_dir_all(&folder)
                .map_err(|error| Reply::error(format!("cannot create {}: {error}", folder.display())))?;
        }
        let (secrets, note) = (self.terminal.conceal([]), |text: &str| self.note(text));
        let attempt =
            LaunchContext { scenario: header, folder: &folder, secrets: &secrets, cancel: &self.cancel, note: &note };
        let launcher = self.launcher.clone().unwrap_or_else(|| self.options.target.launcher());
        let mut game = GameSession::prepare(launcher.as_ref(), attempt).await?;
        if let Err(failure) = game.start(BootSettings { seed: header.seed, clock_shift: 0.0 }, None).await {
            let mut report = ScenarioReport::default();
            report.result.cut_short(game.explain(failure.clone()).await);
            game.finish(&mut report).await;
            let reply = Reply::from(report.result.failure.unwrap_or(failure)).quote(report.log_tail);
            return Err(self.with_saves_outcome(report.saves, reply));
        }
        self.references.forget_game();
        let (settings, (opening, input_recorder, last_outline, last_log, last_picture)) =
            (self.defaults.clone(), Default::default());
        self.connected =
            Some(ConnectedGame { game, settings, opening, input_recorder, last_outline, last_log, last_picture });
        Ok(())
    }

    /// Quits the game and starts it again on the same saves, as the step `restart` does.
    pub async fn restart(&mut self) -> Outcome {
        self.options.policy.require("restart")?;
        let step = Action::Restart(Restart::Quit);
        let seed = {
            let mut recording = self.recording.lock();
            recording.add(step.clone().into(), None);
            let restarts = recording.draft().scenario.steps.iter().filter(|it| it.action == step).count();
            recording.header.seed.map(|seed| seed.wrapping_add(restarts as u32))
        };
        self.references.forget_game();
        let connected = self.connected().await?;
        connected.game.stop(Restart::Quit).await.0?;
        connected.game.start(BootSettings { seed, clock_shift: 0.0 }, None).await?;
        (connected.last_log, connected.last_picture) = (0, None);
        self.arm_rules().await?;
        let screen = self.settle().await?;
        self.with_outline(Reply::saying("The game has started again."), &screen, 0).await
    }

    pub async fn stop(&mut self, _: Nothing) -> Outcome {
        Ok(self.end_game(Restart::Quit).await)
    }

    /// Ends a launched game and puts the saves back, or lets go of one that was running. The recording stays.
    pub async fn end_game(&mut self, how: Restart) -> Reply {
        let Some(ConnectedGame { mut game, opening, input_recorder, last_log, .. }) = self.connected.take() else {
            return Reply::saying("No game was running.");
        };
        if let Some(input_recorder) = input_recorder {
            input_recorder.finish().await;
        }
        game.end_steps().await;
        let after = match opening.filter(|_| how == Restart::Quit) {
            Some(mut opening) => self.play_opening(&mut game, &mut opening, true).await.err(),
            None => None,
        };
        let (stopped, mut errors) = game.stop(how).await;
        let ignored = self.ignored_logs();
        errors.retain(|it| it.seq > last_log && !it.matches_any(&ignored));
        let mut report = ScenarioReport::default();
        game.finish(&mut report).await;
        let reply = match stopped {
            Err(failure) => Reply::saying("The game has ended, but not well:").quote(failure.message),
            Ok(()) if self.options.target.launch.is_some() => Reply::saying("The game has ended."),
            Ok(()) => Reply::saying("The game plays on without you."),
        };
        let reply = match errors.first() {
            Some(error) => reply.say("It logged an error as it ended:").quote(error.message.clone()),
            None => reply,
        };
        self.with_saves_outcome(report.saves, Reply { text: after.unwrap_or_default().text + &reply.text, ..reply })
    }

    pub async fn lockstep(&mut self, lockstep: Lockstep) -> Outcome {
        let info = self.connected().await?.game.set_lockstep(lockstep.on).await?;
        let reply = Reply::saying(match lockstep.on {
            true => format!("Game time stands at {:.3}s, and passes only during your steps.", info.at.game_time),
            false => "Game time runs.".into(),
        });
        let screen = self.look().await?;
        self.with_changes(reply, &screen).await
    }
}
