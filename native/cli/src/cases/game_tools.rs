//! The tools for a game that has the plugin: those of MCP, and the checks that tie a case to evidence.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use async_trait::async_trait;
use genai::chat::Tool;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use statebridge_protocol::{Action, Cause, Effect, Failure, Nothing, REDACTED, Scenario, Span, Status, Step};

use super::conversation::{GameTools, read, tool};
use super::model::unverified;
use super::{Case, saved};
use crate::agent::{Agent, Outcome, Reply, tools};
use crate::recording::Recording;

const SHARED_WITH_MCP: [&str; 6] = ["snapshot", "do", "screenshot", "logs", "commands", "lockstep"];
/// With more, a repair could reach the expected result by another way.
const STEPS_IN_PLACE_OF_ONE: usize = 3;

#[derive(Deserialize, JsonSchema)]
struct Check {
    /// The number of the expected result.
    expected: usize,
    /// As for `expect`. For a change, `remember` the number first and compare: {"visible": {"name": "Coins", "number": {"of": "coins", "plus": -5}}}.
    condition: Map<String, Value>,
    /// How long it must stay true, such as "1s". Give it wherever a wrong value could still follow.
    #[serde(rename = "for")]
    stays: Option<String>,
    /// How long it may take to come true; "10s" if left out.
    timeout: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ByEye {
    /// The number of the expected result.
    pub expected: usize,
}

#[derive(Deserialize, JsonSchema)]
struct Dismiss {
    /// The reference or path of the control that closes it.
    click: String,
}

pub struct PluginTools<'a> {
    pub agent: Agent,
    case: &'a Case,
    tools: Vec<tools::Tool>,
    repair: Option<Repair>,
    checked: BTreeSet<usize>,
    /// By expected result, until a later check makes up for it.
    failed: BTreeMap<usize, FailedCheck>,
    /// The step that was played last, if it did not pass.
    pub failed_step: Option<Step>,
    /// Every condition that did not hold.
    pub dropped: Vec<String>,
    popups: Vec<String>,
}

struct FailedCheck {
    step: Step,
    /// The game showed another value, so the model did not merely name the wrong object.
    is_settled: bool,
    played_before: Vec<Step>,
}

/// StateBridge plays the saved steps itself, and the model only stands in for those that no longer fit.
struct Repair {
    rest: VecDeque<Step>,
    /// How many more steps the model may play in place of the one that did not fit.
    allowance: usize,
    /// The effect of that step, and how many steps with it had been played.
    broken: Option<(Effect, usize)>,
}

pub fn expected_text(case: &Case, number: usize) -> Result<&str, Reply> {
    let expected = number.checked_sub(1).and_then(|index| case.expected.get(index));
    expected
        .map(|it| it.text.as_str())
        .ok_or_else(|| Reply::error(format!("`expected` is from 1 to {}.", case.expected.len())))
}

impl<'a> PluginTools<'a> {
    pub fn new(agent: Agent, case: &'a Case) -> Self {
        let tools = tools::all().into_iter().filter(|tool| SHARED_WITH_MCP.contains(&tool.name));
        let tools = tools.filter(|tool| tool.is_offered(&agent.options.policy)).collect();
        let (checked, failed, failed_step, dropped, popups) = Default::default();
        Self { agent, case, tools, repair: None, checked, failed, failed_step, dropped, popups }
    }

    /// Starts the game afresh, plays the steps of `setup`, and gives the outline.
    pub async fn launch(&mut self, setup: &Scenario) -> Outcome {
        let header = Scenario { steps: Vec::new(), ..setup.clone() };
        self.agent.start(&header).await?;
        *self.agent.recording.lock() = Recording::new(header);
        self.agent.open(self.agent.default_opening()?).await?;
        for step in &setup.steps {
            self.play_trusted(step).await?;
        }
        let screen = self.agent.settle().await?;
        self.agent.with_outline(Reply::saying("The screen:"), &screen, 0).await
    }

    /// Plays `steps` up to the first that no longer fits.
    pub async fn begin_repair(&mut self, steps: Vec<Step>) -> Reply {
        self.repair = Some(Repair { rest: steps.into(), allowance: 0, broken: None });
        self.go_on().await.unwrap_or_else(|reply| reply)
    }

    fn played(&self) -> Vec<Step> {
        self.agent.recording.lock().draft().scenario.steps
    }

    fn count_played(&self, effect: Effect) -> usize {
        self.played().iter().filter(|step| step.action.spec().effect == effect).count()
    }

    async fn go_on(&mut self) -> Outcome {
        let broken = self.repair.as_ref().and_then(|it| it.broken);
        if broken.is_some_and(|(effect, count)| self.count_played(effect) <= count) {
            return Err(Reply::error("Nothing has taken the place of the step that did not fit."));
        }
        while let Some(step) =
            self.repair.as_mut().filter(|_| self.failed.is_empty()).and_then(|it| it.rest.pop_front())
        {
            let played = match (saved::expected_by(&step), &step.action) {
                (Some(expected), Action::Screenshot(_)) => self.add_picture(expected, step.clone()).await,
                (Some(expected), _) => self.play_check(expected, json!(step)).await,
                (None, _) => self.play_trusted(&step).await,
            };
            let Err(reply) = played else { continue };
            let cause = self.agent.last_played.as_ref().and_then(|(_, result)| result.cause);
            let may_repair = cause.is_some_and(|cause| saved::may_be_repaired(&step, cause));
            let (allowance, effect) = (if may_repair { STEPS_IN_PLACE_OF_ONE } else { 0 }, step.action.spec().effect);
            let broken = Some((effect, self.count_played(effect)));
            self.repair.iter_mut().for_each(|repair| (repair.allowance, repair.broken) = (allowance, broken));
            let reply = reply.say(match allowance {
                0 => "That cannot be repaired. Call `finish`.".into(),
                most => format!(
                    "That saved step no longer fits. Do what it meant in at most {most} steps, then call `go_on`."
                ),
            });
            let screen = self.agent.look().await?;
            return self.agent.with_outline(reply, &screen, 0).await;
        }
        self.repair.iter_mut().for_each(|repair| repair.allowance = 0);
        Ok(Reply::saying("Nothing is left to play. Call `finish`."))
    }

    /// For a step from the user's files, which may do what the model may not.
    async fn play_trusted(&mut self, step: &Step) -> Outcome {
        let unlimited = self.agent.options.policy.unlimited();
        let policy = std::mem::replace(&mut self.agent.options.policy, unlimited);
        let played = match step.action {
            Action::Restart(_) => self.agent.restart().await,
            _ => self.play(json!(step)).await,
        };
        self.agent.options.policy = policy;
        played
    }

    /// The play up to and with the first check that did not hold.
    pub fn up_to_failed_check(&self) -> Option<Vec<Step>> {
        let first = self.failed.values().min_by_key(|check| check.played_before.len())?;
        Some(first.played_before.iter().chain([&first.step]).cloned().collect())
    }

    /// Whether the step passes at once. It is not meant to be recorded.
    pub async fn holds_now(&mut self, step: &Step) -> bool {
        self.play(json!(Step { timeout: Some(Span::Frames(2)), stays: None, ..step.clone() })).await.is_ok()
    }

    async fn call_shared(&mut self, name: &str, arguments: Value) -> Outcome {
        let unknown = || Reply::error(format!("There is no tool `{name}`."));
        self.agent.last_played = None;
        let reply = self
            .tools
            .iter()
            .find(|tool| tool.name == name)
            .ok_or_else(unknown)?
            .call(&mut self.agent, arguments)
            .await;
        if let Some((step, result)) = &self.agent.last_played {
            // One that reached the game is in the recording already.
            self.failed_step = (reply.is_error && result.performed.is_empty()).then(|| step.clone());
        }
        if reply.is_error { Err(reply) } else { Ok(reply) }
    }

    async fn play(&mut self, step: Value) -> Outcome {
        self.call_shared("do", json!({"steps": [step]})).await
    }

    async fn check(&mut self, Check { expected, condition, stays, timeout }: Check) -> Outcome {
        let name = saved::check_name(expected, expected_text(self.case, expected)?);
        if let Some(FailedCheck { step, is_settled: true, .. }) = self.failed.get(&expected) {
            let said = "The game showed another value, so the first check stands, and was tried again.";
            let step = json!(step);
            return self.play_check(expected, step).await.map(|it| it.say(said)).map_err(|it| it.say(said));
        }
        let mut step = json!({"expect": condition, "name": name});
        for (key, span) in [("for", stays), ("timeout", timeout)] {
            span.into_iter().for_each(|span| step[key] = span.into());
        }
        self.play_check(expected, step).await
    }

    async fn play_check(&mut self, expected: usize, step: Value) -> Outcome {
        let outcome = self.play(step).await;
        match self.agent.last_played.take() {
            Some((_, result)) if result.status == Status::Passed => {
                self.failed.remove(&expected);
                self.checked.insert(expected);
            }
            Some((step, result)) if result.status == Status::Failed => {
                self.dropped.push(format!("expected {expected}: {}", step.action));

                let is_settled = !matches!(result.cause, Some(Cause::Absent | Cause::Ambiguous | Cause::Command));
                self.failed.insert(expected, FailedCheck { step, is_settled, played_before: self.played() });
            }
            _ => {}
        }
        outcome
    }

    async fn by_eye(&mut self, ByEye { expected }: ByEye) -> Outcome {
        let name = saved::check_name(expected, expected_text(self.case, expected)?).replacen(':', " (by eye):", 1);
        if self.failed.contains_key(&expected) {
            return Err(Reply::error("A check of it did not hold, and a picture cannot overrule that."));
        }
        let step = Step { name: Some(name), ..Action::Screenshot(Some(saved::picture_name(expected))).into() };
        self.add_picture(expected, step).await
    }

    async fn add_picture(&mut self, expected: usize, step: Step) -> Outcome {
        self.require_no_secret_on_screen().await?;
        self.agent.recording.lock().add(step, None);
        self.checked.insert(expected);
        Ok(Reply::saying("A picture of this moment will be judged separately."))
    }

    async fn require_no_secret_on_screen(&mut self) -> Result<(), Reply> {
        let (screen, secrets) = (self.agent.look().await?, self.agent.terminal.conceal([]));
        let mut texts = screen.elements.iter().filter_map(|element| element.text.as_deref());
        match texts.any(|text| text.contains(REDACTED) || secrets.appear_in(text)) {
            true => Err(Reply::error("The screen shows a secret, so there is no picture of it.")),
            false => Ok(()),
        }
    }

    async fn dismiss(&mut self, Dismiss { click }: Dismiss) -> Outcome {
        let reply = self.play(json!({"click": click})).await?;
        let mut recording = self.agent.recording.lock();
        self.popups.extend(recording.last_click());
        recording.make_rules(&self.popups).map_err(Reply::error)?;
        Ok(reply)
    }
}

#[async_trait(?Send)]
impl GameTools for PluginTools<'_> {
    fn offered(&self) -> Vec<Tool> {
        let shared = self
            .tools
            .iter()
            .map(|it| Tool::new(it.name).with_description(&it.description).with_schema(it.schema.clone().into()));
        let dismiss = tool::<Dismiss>(
            "dismiss",
            "Close a popup that the case does not mention. A replay closes it whenever it comes.",
        );
        let own = match self.repair {
            Some(_) => vec![tool::<Nothing>("go_on", "Have the rest of the saved scenario played, with its checks.")],
            None => vec![
                tool::<Check>("check", "Have StateBridge check an expected result now. Only this can pass a case."),
                tool::<ByEye>(
                    "by_eye",
                    "For an expected result that no condition can tell, such as how art looks. It is never verified.",
                ),
                tool::<Nothing>("restart", "Quit the game, and start it again on the same saves."),
            ],
        };
        shared.chain([dismiss]).chain(own).collect()
    }

    fn is_action(&self, name: &str) -> bool {
        matches!(name, "do" | "dismiss" | "restart")
    }

    async fn call(&mut self, name: &str, mut arguments: Value) -> Outcome {
        let has_verb =
            |verb| arguments["steps"].as_array().is_some_and(|it| it.iter().any(|it| it.get(verb).is_some()));
        if has_verb("remember") && self.failed.values().any(|check| check.is_settled) {
            return Err(Reply::error("A check did not hold, so what it compares with stays as it is."));
        } else if has_verb("play") && self.repair.is_some() {
            return Err(Reply::error("A repair takes single steps."));
        }
        if let Some(Repair { allowance, .. }) = self.repair.as_mut().filter(|_| matches!(name, "do" | "dismiss")) {
            let steps = arguments.get("steps").and_then(Value::as_array).map_or(1, Vec::len);
            *allowance =
                allowance.checked_sub(steps).ok_or_else(|| Reply::error("A repair may not take that many steps."))?;
        }
        match name {
            "go_on" if self.repair.is_some() => return self.go_on().await,
            "check" | "by_eye" | "restart" if self.repair.is_some() => {
                return Err(Reply::error("In a repair, call `go_on`."));
            }
            "check" => return self.check(read(arguments)?).await,
            "by_eye" => return self.by_eye(read(arguments)?).await,
            "dismiss" => return self.dismiss(read(arguments)?).await,
            "restart" => return self.agent.restart().await,
            "screenshot" => self.require_no_secret_on_screen().await?,
            _ => {}
        }
        // Everything is recorded, and only a check may bear a check's name.
        if let Some(fields) = arguments.as_object_mut() {
            fields.remove("record");
            let steps = fields.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten();
            steps.filter_map(Value::as_object_mut).for_each(|step| drop(step.remove("name")));
        }
        self.call_shared(name, arguments).await
    }

    fn screen(&self) -> String {
        format!("{:?}", self.agent.connected.as_ref().map(|it| &it.last_outline))
    }

    fn unchecked(&self) -> Vec<usize> {
        let waits =
            |number| self.repair.iter().flat_map(|it| &it.rest).any(|step| saved::expected_by(step) == Some(number));
        let is_open = |number: &usize| !self.checked.contains(number) || waits(*number);
        (1..=self.case.expected.len()).filter(|number| self.failed.is_empty() && is_open(number)).collect()
    }

    fn lost(&self) -> Option<Failure> {
        let is_there = self.agent.connected.as_ref().is_some_and(|it| it.game.client().is_ok_and(|it| !it.is_closed()));
        (!is_there).then(|| unverified("the game ended while the model was playing"))
    }
}
