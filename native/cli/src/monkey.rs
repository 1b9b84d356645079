//! Seeded random play on what a player could press.
//!
//! Each move is a short run of its own, so it is played exactly as the scenario that reproduces it will be, and no
//! error falls between two moves.

mod moves;
mod reproduction;
mod risk;
mod screen;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use moves::Chooser;
use risk::Risk;
use screen::{Modal, Screen};
use statebridge_protocol::{
    Action, Cause, Condition, Failure, Key, KeyNames, LogMatch, LogPolicy, PictureReason, RunResult, Scenario,
    Selector, Span, Status, Step,
};

use crate::run::{Driver, Playthrough};
use crate::scenario::Loaded;

/// An error with a number in it may be new each time.
const MOST_FINDINGS: usize = 10;
/// How often each control of a modal is pressed to no effect before the modal is suspected.
const FUTILE_PRESSES: u32 = 2;
/// Looks in a row that offer no move, after which there is no point in going on.
const MOST_IDLE_LOOKS: u32 = 10;

pub struct Monkey {
    pub seed: u64,
    pub actions: u32,
    pub time: Duration,
    pub deny: Vec<Selector>,
    /// What is pressed even if it looks like a [`Risk`].
    pub allow: Vec<Selector>,
    /// After each move. By default half a second, which under turbo has to be counted in frames.
    pub pause: Option<Span>,
    /// How long a screen may offer no way on.
    pub patience: Span,
    /// Whether the game is started for it.
    pub launches: bool,
    /// Where the scenarios that reproduce findings go.
    pub folder: PathBuf,
}

#[async_trait(?Send)]
impl Driver for Monkey {
    fn seed(&self, round: u32) -> Option<u32> {
        Some(self.seed.wrapping_add(u64::from(round) - 1) as u32)
    }

    async fn play(&self, cx: &mut Playthrough<'_>, opening: &Loaded, round: u32) {
        let seed = self.seed.wrapping_add(u64::from(round) - 1);
        let step = cx.begin_step(format!("play at random with seed {seed}"), "play");
        let pause = self.pause.unwrap_or(if cx.settings.turbo { Span::Frames(30) } else { Span::Real(0.5) });
        let mut run = MonkeyRun {
            monkey: self,
            opening,
            ignored: opening.scenario.logs.ignore.clone(),
            cx,
            seed,
            step,
            pause: Action::Wait(pause).into(),
            chooser: Chooser::new(seed),
            steps_taken: Vec::new(),
            moves: 0,
            findings: Vec::new(),
            unmatched: [&self.deny[..], &self.allow].concat(),
            spared: BTreeMap::new(),
            screens_seen: HashSet::new(),
            stall: StallTracker::default(),
        };
        let outcome = run.play().await;
        run.conclude(outcome).await;
    }
}

struct MonkeyRun<'a, 'b> {
    monkey: &'a Monkey,
    opening: &'a Loaded,
    cx: &'a mut Playthrough<'b>,
    seed: u64,
    /// The monkey's step in the report.
    step: usize,
    pause: Step,
    chooser: Chooser,
    /// The steps that lead from the end of the scenario to where the game is.
    steps_taken: Vec<Step>,
    moves: u32,
    /// The scenario's ignored errors, and those that were found already.
    ignored: Vec<LogMatch>,
    findings: Vec<Failure>,
    /// Entries of the deny and allow lists that have matched nothing yet.
    unmatched: Vec<Selector>,
    /// The selectors of the controls that could have been pressed, but for what they look like.
    spared: BTreeMap<Risk, BTreeSet<String>>,
    /// The fingerprint of every screen so far.
    screens_seen: HashSet<u64>,
    stall: StallTracker,
}

/// What was done since the last screen that had something new on it.
#[derive(Default)]
struct StallTracker {
    /// How many steps had been taken at that screen.
    began: usize,
    /// For each control or key that could be pressed since, by id or name: its move, and how often it was.
    controls: HashMap<String, (Action, u32)>,
    moves: u32,
    /// A control that the monkey must leave alone could be pressed, and may be the way on.
    withheld: bool,
}

impl MonkeyRun<'_, '_> {
    /// Fails if the game is lost or the run interrupted.
    async fn play(&mut self) -> Result<(), Failure> {
        self.settle().await?;
        let began = Instant::now();
        let mut idle = 0;
        while self.moves < self.monkey.actions
            && began.elapsed() < self.monkey.time
            && self.findings.len() < MOST_FINDINGS
        {
            if idle == MOST_IDLE_LOOKS {
                self.warn("it stopped early, as the screen has no control that it may press".into());
                break;
            }
            let screen = self.look().await?;
            if let Some((step, length, message)) = self.possible_dead_end(&screen) {
                if !self.finds_way_on(step, length, message).await? {
                    break;
                }
                idle += 1;
            } else if let Some((id, step)) = self.choose(&screen) {
                let made = self.play_move(step).await?;
                if let Some((_, presses)) = self.stall.controls.get_mut(id) {
                    *presses += u32::from(made);
                }
                idle = if made { 0 } else { idle + 1 };
            } else {
                self.play_move(self.pause.clone()).await?;
                idle += 1;
            }
        }
        Ok(())
    }

    /// A move, and the id of its control or the name of its key.
    fn choose<'s>(&mut self, screen: &'s Screen) -> Option<(&'s str, Step)> {
        let controls = screen.allowed();
        let key = self.chooser.choose_key(&screen.keys, !controls.is_empty() || screen.takes_any_press);
        let control = key.or_else(|| self.chooser.choose(&controls));
        control.or_else(|| screen.takes_any_press.then(|| ("", self.chooser.click_anywhere())))
    }

    async fn look(&mut self) -> Result<Screen, Failure> {
        let (game, loaded) = (&*self.cx.game, self.opening);
        let snapshot = game.snapshot(true).await?;
        // What a rule is about to press, the scenario that reproduces a finding could not press again.
        let rules = loaded.scenario.rules.iter().filter(|rule| rule.when.is_none());
        let denied = self.monkey.deny.iter().chain(rules.filter_map(|rule| rule.action.spec().target.selector()));
        let screen = Screen::new(snapshot, &self.ids_of(denied).await?, &self.ids_of(self.monkey.allow.iter()).await?);
        for (control, risk) in screen.spared() {
            let selector = control.selector.as_ref().map_or_else(|| control.path.clone(), Selector::to_string);
            self.spared.entry(risk).or_default().insert(selector);
        }
        if self.screens_seen.insert(screen.fingerprint()) {
            self.stall = StallTracker { began: self.steps_taken.len(), ..StallTracker::default() };
        }
        self.stall.withheld |= screen.has_denied_control();
        for control in screen.allowed() {
            if let Some(action) = moves::default_move(control) {
                self.stall.controls.entry(control.id.clone()).or_insert((action, 0));
            }
        }
        for name in &screen.keys {
            self.stall
                .controls
                .entry(name.clone())
                .or_insert((Action::Key(Key { name: KeyNames(vec![name.clone()]), span: None }), 0));
        }
        Ok(screen)
    }

    async fn ids_of(&mut self, selectors: impl Iterator<Item = &Selector>) -> Result<Vec<String>, Failure> {
        let mut ids = Vec::new();
        for selector in selectors {
            let found = self.cx.game.find(selector.clone(), Some(usize::MAX)).await?;
            self.unmatched.retain(|other| found.total == 0 || other != selector);
            ids.extend(found.matches.into_iter().map(|element| element.id));
        }
        Ok(ids)
    }

    /// If this may be a dead end: a step that fails if it is, how many of the steps taken lead here, and what to report.
    fn possible_dead_end(&self, screen: &Screen) -> Option<(Step, usize, String)> {
        let patience = self.monkey.patience;
        let check = |name: String, action: Action| Step { name: Some(name), timeout: Some(patience), ..action.into() };
        if screen.offers_nothing() {
            let step =
                check("there is something to press".into(), Action::Expect(Condition::Clickable("*".parse().ok()?)));
            return Some((step, self.steps_taken.len(), format!("dead end: nothing could be pressed for {patience}")));
        }
        let StallTracker { controls, withheld, began, .. } = &self.stall;
        if *withheld || controls.values().any(|(_, presses)| *presses < FUTILE_PRESSES) {
            return None;
        }
        let Modal { name, path, closed } = screen.modal()?;
        let mut actions: Vec<_> = controls.values().map(|(action, _)| action.clone()).collect();
        actions.sort_by_key(Action::to_string);
        actions.dedup();
        let tried: Vec<_> = actions.iter().map(Action::to_string).collect();
        let message = format!("dead end: {path} has no way out; it stayed for {patience} of {}", tried.join(", "));
        Some((check(format!("find a way out of {name}"), moves::until(closed, actions, patience)), *began, message))
    }

    /// Lets the game itself decide whether it is a dead end.
    async fn finds_way_on(&mut self, step: Step, length: usize, message: String) -> Result<bool, Failure> {
        let run = self.run(vec![step.clone(), self.pause.clone()], true).await?;
        if run.steps[0].status == Status::Failed && run.steps[0].cause != Some(Cause::ErrorLog) {
            self.steps_taken.truncate(length);
            self.steps_taken.push(step);
            self.cx.result().ui = run.ui;
            self.report("dead-end", Failure::new(Cause::Stalled, message)).await;
            return Ok(false);
        }
        self.stall = StallTracker { began: self.steps_taken.len(), ..StallTracker::default() };
        Ok(true)
    }

    /// Returns whether the step reached the game. Its target may have gone since the look.
    async fn play_move(&mut self, step: Step) -> Result<bool, Failure> {
        let run = self.run(vec![step, self.pause.clone()], true).await?;
        let made = run.actions.iter().any(|action| action.rule.is_none());
        self.moves += u32::from(made);
        self.stall.moves += u32::from(made);
        if made && run.steps[1].started.is_none() || run.actions.iter().any(|action| action.rule.is_some()) {
            self.settle().await?;
        }
        Ok(made)
    }

    /// A pause without rules. In a new run each may fire again, and one would press a dialog that is still fading.
    async fn settle(&mut self) -> Result<(), Failure> {
        self.run(vec![self.pause.clone()], false).await.map(drop)
    }

    /// Plays steps, keeps those that took effect, and reports new errors.
    async fn run(&mut self, steps: Vec<Step>, with_rules: bool) -> Result<RunResult, Failure> {
        let opening = &self.opening.scenario;
        let scenario = Scenario {
            logs: LogPolicy { ignore: self.ignored.clone(), stop: false, ..opening.logs },
            input: opening.input,
            numbers: opening.numbers.clone(),
            rules: if with_rules { opening.rules.clone() } else { Vec::new() },
            steps: steps.iter().map(moves::with_short_timeout).collect(),
            ..Scenario::default()
        };
        let run = self.cx.run(self.step, scenario, false).await;
        if let Some(failure) = run.failure.as_ref().filter(|_| run.status == Status::Unverified) {
            self.steps_taken.extend(steps);
            return Err(Failure::new(failure.cause, failure.message.clone()));
        }
        if run.steps[0].status == Status::Passed || run.steps[0].cause == Some(Cause::ErrorLog) {
            self.steps_taken.extend(steps);
        } else if run.actions.iter().any(|action| action.rule.is_none()) {
            self.steps_taken.extend(steps.into_iter().map(moves::unchecked));
        }
        for entry in run.logs.iter().filter(|entry| entry.level.is_error() && !entry.ignored) {
            let line = entry.message.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            let is_known = entry.matches_any(&self.ignored);
            if !is_known && self.findings.len() < MOST_FINDINGS {
                self.report("error", Failure::new(Cause::ErrorLog, format!("the game logged an error: {line}"))).await;
                self.ignored.extend((!line.is_empty()).then(|| LogMatch::Contains(line.into())));
            }
        }
        // The error itself may have been pushed out of the log.
        if let Some(failure) = run.failure.as_ref().filter(|it| it.cause == Cause::ErrorLog && self.findings.is_empty())
        {
            self.report("error", Failure::new(failure.cause, failure.message.clone())).await;
        }
        Ok(run)
    }

    async fn report(&mut self, kind: &str, mut failure: Failure) {
        if self.findings.is_empty() {
            self.cx.take_picture(PictureReason::Failure).await;
        }
        let reproduction = self.write_scenario(kind, &failure.message);
        failure.message += &format!("\n{reproduction}");
        self.cx.note(&failure.message);
        self.findings.push(failure);
    }

    /// Writes the scenario that leads to where the game is, and says where it went.
    fn write_scenario(&self, kind: &str, title: &str) -> String {
        let stem = format!("seed-{}-{}-{kind}", self.seed, self.findings.len() + 1);
        let mut scenario = self.opening.scenario.clone();
        scenario.steps.truncate(self.opening.own_steps().end);
        scenario.name = Some(format!("Monkey, seed {}: {title}", self.seed));
        scenario.logs.ignore.clone_from(&self.ignored);
        // A game that was already running has moved on from its seed.
        scenario.seed = self.cx.merged.result.seed.filter(|_| self.monkey.launches);
        scenario.steps.extend(self.steps_taken.iter().cloned());
        match reproduction::write(scenario, self.opening, &self.monkey.folder, &stem) {
            Ok(file) => format!("reproduced by {}", file.display()),
            Err(error) => format!("its scenario cannot be written in {}: {error}", self.monkey.folder.display()),
        }
    }

    fn warn(&mut self, warning: String) {
        self.cx.result().steps[self.step].warnings.push(warning);
    }

    async fn conclude(mut self, mut outcome: Result<(), Failure>) {
        for selector in std::mem::take(&mut self.unmatched) {
            let flag = if self.monkey.deny.contains(&selector) { "--deny" } else { "--allow" };
            self.warn(format!("{flag} {selector} never matched anything"));
        }
        for (risk, selectors) in std::mem::take(&mut self.spared) {
            let selectors = Vec::from_iter(selectors).join(", ");
            self.warn(format!("spared what looks like {risk}, which --allow SELECTOR would press: {selectors}"));
        }
        if self.findings.is_empty() && self.stall.moves >= 10.max(self.moves / 2) {
            let moves = self.stall.moves;
            self.warn(format!("its last {moves} actions led to nothing new; a scenario can take it further first"));
        }
        match &outcome {
            Err(Failure { cause: Cause::NoGame | Cause::NoFrames, .. }) => {
                let reproduction = self.write_scenario("crash", "the game ends or hangs");
                self.warn(format!("the game was lost; what led to it is {reproduction}"));
            }
            Ok(()) if self.findings.is_empty() => self.cx.take_picture(PictureReason::End).await,
            _ => {}
        }
        if let Some(first) = self.findings.first() {
            let messages: Vec<_> = self.findings.iter().chain(outcome.as_ref().err()).map(|it| &*it.message).collect();
            outcome = Err(Failure::new(first.cause, messages.join("\n")));
        } else if outcome.is_ok() && self.moves == 0 {
            outcome = Err(Failure::new(Cause::Other, "the monkey found no control that it may press"));
        }
        self.cx.end_step(self.step, outcome);
    }
}
