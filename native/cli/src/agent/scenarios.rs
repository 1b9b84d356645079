//! The tools `record` and `run`.

use std::io;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use statebridge_protocol::{Action, Evidence, Include, Restart, Status};

use super::lifecycle::ignored_logs;
use super::policy::confined;
use super::reply::{Outcome, Reply};
use super::session::Agent;
use crate::owned::{self, Staged, stamp};
use crate::recording::{InputRecorder, Recording, seen_from};
use crate::report::model::ScenarioReport;
use crate::report::{self, model::Suite};
use crate::run::{FailedStarts, OutFolder, PlaySettings, Progress, Runner, Schedule};
use crate::scenario;
use crate::scenario::Loaded;
use crate::text::slashed;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Actor {
    Agent,
    Person,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// `agent` drops what was recorded and starts afresh. `person` adds what a person does in the game from now on,
    /// until the next call of this tool.
    start: Option<Actor>,
    /// Write the scenario to this .yaml file under the working folder. Without it, it is only shown.
    save: Option<String>,
    /// Replace the file if it is an earlier recording that nobody has edited.
    #[serde(default)]
    overwrite: bool,
    /// The scenario's name.
    name: Option<String>,
    /// Errors whose message contains one of these are harmless.
    #[serde(default)]
    ignore_logs: Vec<String>,
    /// The clicks that are to be rules and not steps, by their selectors as the advice gives them. A rule need not
    /// fire, so name only what comes in no fixed order. The list replaces an earlier one.
    rules: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// A scenario file, or a folder of them, under the working folder.
    path: String,
    /// Fix the time step and lift the frame cap.
    #[serde(default)]
    turbo: bool,
    /// Check the scenarios, and play nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Agent {
    pub async fn record(&mut self, Record { start, save, overwrite, name, ignore_logs, rules }: Record) -> Outcome {
        let ignore_logs = ignored_logs(ignore_logs)?;
        if start.is_some() && save.is_some() {
            return Err(Reply::error("Give `start` or `save`, not both."));
        }
        let file = save.as_deref().map(confined).transpose()?;
        if file.as_ref().is_some_and(|file| !file.extension().is_some_and(|it| it == "yaml" || it == "yml")) {
            return Err(Reply::error("`save` names a .yaml file, such as scenarios/shop.yaml."));
        }
        let problems = match self.connected.as_mut().and_then(|connected| connected.input_recorder.take()) {
            Some(input_recorder) => input_recorder.finish().await,
            None => Default::default(),
        };
        let problems = problems.into_iter().map(|problem| format!("not recorded: {problem}"));
        let reply = Reply::default().quote(problems.collect::<Vec<_>>().join("\n"));
        {
            let header = &mut self.recording.lock().header;
            header.name = name.or(header.name.take());
            let new: Vec<_> = ignore_logs.into_iter().filter(|text| !header.logs.ignore.contains(text)).collect();
            header.logs.ignore.extend(new);
        }
        if let Some(rules) = rules {
            let refuse = |problem| Reply::error("`rules` names what was not clicked.").quote(problem);
            self.recording.lock().make_rules(&rules).map_err(refuse)?;
        }
        match start {
            Some(Actor::Agent) => {
                let mut recording = self.recording.lock();
                *recording = Recording::new(recording.header.clone());
                Ok(reply.say("The recording starts afresh. It will replay only from the screen that is showing now."))
            }
            Some(Actor::Person) => {
                let recording = self.recording.clone();
                let input_recorder = InputRecorder::start(self.game().await?.client()?, recording).await?;
                self.connected().await?.input_recorder = Some(input_recorder);
                Ok(reply.say(
                    "A person's clicks, holds and drags are being recorded. Call `record` when they have finished.",
                ))
            }
            None => self.save_recording(reply, file.as_deref(), overwrite).await,
        }
    }

    async fn save_recording(&mut self, mut reply: Reply, file: Option<&Path>, overwrite: bool) -> Outcome {
        // A game that has crashed leaves a recording that is all the more worth having.
        let is_there = self.connected.is_some() && self.look().await.is_ok();
        let has_errors = is_there && self.errors_since(0).await.is_ok_and(|(errors, _)| !errors.is_empty());
        let mut draft = self.recording.lock().draft();
        if draft.scenario.steps.is_empty() {
            return Err(Reply { is_error: true, ..reply.say("Nothing has been recorded. Play some steps with `do`.") });
        }
        if let Some((from, file)) = draft.scenario.saves.as_mut().and_then(|saves| saves.from.as_mut()).zip(file) {
            *from = seen_from(file, Path::new(from));
        }
        for step in &mut draft.scenario.steps {
            if let Action::Include(Include::File(part)) = &mut step.action {
                *part = seen_from(file.unwrap_or(Path::new("scenario")), Path::new(part));
            }
        }
        let yaml = self.terminal.conceal([]).redact(&draft.yaml()).into_owned();
        if has_errors {
            draft.advice.push("the game has logged errors, which will fail the scenario; see `logs`".into());
        }
        if let Some(file) = file {
            store(file, &yaml, overwrite)?;
            reply = reply.say(format!("Wrote {}. It is unproven until `run` has passed it.", slashed(file)));
        }
        reply = draft.advice.iter().fold(reply.quote(yaml), |reply, advice| reply.say(format!("advice: {advice}")));
        let likely: Vec<_> =
            draft.clicks.iter().filter(|it| it.may_vary && !it.is_rule).map(|it| &it.selector).collect();
        if !likely.is_empty() {
            let advice = "advice: every click is a step. Of these, give as `rules` those that come in no fixed order:";
            reply = reply.say(advice).quote(serde_json::json!(likely).to_string());
        }
        Ok(reply)
    }

    pub async fn run(&mut self, Run { path, turbo, dry_run }: Run) -> Outcome {
        let (files, launcher) = (scenario::files(&[confined(&path)?])?, self.options.target.launcher());
        let mut scenarios = Vec::new();
        for file in &files {
            scenarios.extend(scenario::load_examples(&confined(&file.to_string_lossy())?, &self.options.variables)?);
        }
        for loaded in scenarios.iter().filter(|loaded| loaded.about.skip.is_none()) {
            self.terminal.conceal(&loaded.secrets);
            self.options.policy.require_scenario(&loaded.scenario, &self.defaults)?;
            if let Some(refusal) = launcher.refusal(&loaded.scenario) {
                return Err(Reply::error(format!("{}: {refusal}", slashed(&loaded.file))));
            }
        }
        if dry_run {
            return Ok(Reply::saying("Dry run: the scenarios are well formed and allowed. Nothing was played."));
        }
        let reply = self.release_game().await?;
        let folder = self.options.out.clone();
        let unwritable = |error| Reply::error(format!("cannot write reports in {}: {error}", folder.display()));
        let (out, secrets) =
            (OutFolder::claim(&folder, &self.cancel, || {}).await.map_err(unwritable)?, self.terminal.conceal([]));
        let settings = PlaySettings {
            turbo,
            evidence: Evidence { end: true, changes: true, ..Evidence::default() },
            update_baselines: self.options.update_baselines,
            prompt: None,
            cancel: &self.cancel,
            progress: &|progress| match progress {
                Progress::Began { report, .. } => self.tell(&report.result.name),
                Progress::Step(step) => self.tell(&step.name),
                Progress::Note(text) => self.note(text),
                Progress::Action(_) | Progress::Ended(_) => {}
            },
        };
        let (launcher, failed_starts) = (&launcher, &FailedStarts::default());
        let runner = Runner {
            launcher,
            failed_starts,
            out: &out,
            settings,
            retries: None,
            pauses_on_failure: false,
            secrets: &secrets,
        };
        let play_one = async |runner: &Runner<'_>, loaded: &Loaded, number, unplayed: &ScenarioReport| {
            runner.with_retries(loaded, None, number, unplayed).await
        };
        let reports = Schedule::new(&scenarios, 1).play(&[runner], &|_| {}, play_one).await;
        let suite = Suite::new(None, reports);
        report::write(&suite, out.path(), &secrets).map_err(unwritable)?;
        let suite = suite.redacted(&secrets).map_err(|error| unwritable(error.into()))?;
        let account: String =
            suite.scenarios.iter().map(|it| report::failure(it, &secrets)).chain([report::table(&suite)]).collect();
        let reply = reply.say(format!("{}. Reports: {}", suite.status, slashed(&folder.join("report.md"))));
        Ok(Reply { is_error: suite.status != Status::Passed, ..reply.quote(account) })
    }

    /// A scenario gets a launched game afresh, and a running one with its time and without the agent's rules.
    async fn release_game(&mut self) -> Outcome {
        match &mut self.connected {
            Some(_) if self.options.target.launch.is_some() => match self.end_game(Restart::Quit).await {
                ended if ended.is_error => Err(ended),
                _ => Ok(Reply::saying("Your game was stopped for this run; `launch` starts another.")),
            },
            Some(connected) => {
                let was_frozen = connected.game.is_in_lockstep();
                if was_frozen {
                    connected.game.set_lockstep(false).await?;
                }
                connected.game.end_steps().await;
                Ok(Reply::saying(if was_frozen { "Game time runs." } else { "" }))
            }
            None => Ok(Reply::default()),
        }
    }
}

fn store(file: &Path, text: &str, overwrite: bool) -> Result<(), Reply> {
    let unwritable = |error: io::Error| Reply::error(format!("cannot write {}: {error}", slashed(file)));
    if !owned::is_replaceable(file, stamp::is_unedited_yaml).map_err(unwritable)? {
        return Err(Reply::error(owned::refusal(file, "choose another name").to_string()));
    } else if file.exists() && !overwrite {
        return Err(Reply::error(format!("{} exists. Choose another name, or give `overwrite: true`.", slashed(file))));
    }
    Staged::new(file, stamp::yaml(text).as_bytes()).and_then(Staged::commit).map_err(unwritable)
}
