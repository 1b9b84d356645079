//! Has a model play a case, and turns that play into a scenario that a fresh launch must repeat.

use statebridge_protocol::{Action, Cause, Failure, Restart, Rule, Scenario, Span, Status};

use super::conversation::{Conversation, Ending, GameTools};
use super::game_tools::PluginTools;
use super::model::{Budgeted, unverified};
use super::questions;
use super::saved::{self, SavedScenario};
use super::verdict::{CasePlay, CaseRunner};
use crate::agent::{Agent, Reply};
use crate::report::case::Source;

use crate::run::Progress;
use crate::scenario::Loaded;

/// What the model's play left.
struct Explored {
    ending: Ending,
    /// It ends with the step that failed, if that is why the play ended.
    scenario: Scenario,
    has_failed_step: bool,
    dropped: Vec<String>,
    first_error: Option<String>,
    is_game_lost: bool,
}

impl<'a> CasePlay<'a> {
    /// With `old`, it is a repair.
    pub async fn write_scenario(
        &mut self,
        passing: &SavedScenario<'_>,
        failing: &SavedScenario<'_>,
        old: Option<&Loaded>,
    ) -> Result<(), Failure> {
        let (model, unwritable) = (self.model()?, |error: std::io::Error| unverified(error.to_string()));
        passing.require_replaceable().map_err(unwritable)?;
        self.account.source = Source::Model;
        let Explored { ending, mut scenario, has_failed_step, dropped, first_error, is_game_lost } =
            self.explore(model, old).await?;
        let has_passed = matches!(ending, Ending::Finished) && !has_failed_step && first_error.is_none();
        match &ending {
            Ending::Unverified(why) if first_error.is_none() && !is_game_lost || self.must_stop() => {
                return Err(why.clone());
            }
            _ if has_passed => {
                old.map(|old| keep_checks(&mut scenario, old)).transpose()?;
                self.mark_true_before(&mut scenario).await?;
                questions::review(model, self.case, &self.shared.notes, &scenario, &dropped).await?;
            }
            _ => scenario.steps.push(Action::Wait(Span::Frames(10)).into()),
        }
        let yaml = model.redacted(&passing.yaml(self.case, &scenario));
        let loaded = passing.load_draft(&yaml).map_err(unverified)?;
        self.replay(&loaded).await;
        let (status, headline) = (self.report.result.status, self.report.headline());
        if self.shows_fault(&loaded) || has_failed_step && self.is_blocked_at_end(&loaded) {
            // Later runs then need no model for as long as the fault stays.
            if let Some(Err(error)) = (!has_passed).then(|| failing.store(&yaml)) {
                (self.runner.settings.progress)(Progress::Note(&error.to_string()));
            }
            return Ok(());
        }
        match (ending, first_error) {
            (_, Some(error)) => {
                self.report.overrule(Failure::new(
                    Cause::ErrorLog,
                    format!("the game logged an error while the model played: {error}"),
                ));
                self.report.result.errors += 1;
            }
            (Ending::Finished, _) if has_passed && status == Status::Passed => {
                passing.store(&yaml).map_err(unwritable)?;
                failing.remove();
                if let Some(old) = old {
                    (self.account.source, self.account.difference) =
                        (Source::Repair, difference(&old.scenario, &loaded.scenario));
                }
                self.judge_pass(&loaded).await?;
            }
            _ if status == Status::Unverified => {}
            (Ending::Unverified(why), _) => return Err(why),
            (Ending::GameIsWrong(reason), _) if !has_failed_step => self.fail_by_model(&reason),
            (Ending::GameIsWrong(_), _) if status == Status::Failed => {}
            _ => return Err(unverified(format!("a fresh launch did not repeat what the model saw: {headline}"))),
        }
        Ok(())
    }

    fn tools(&self) -> PluginTools<'a> {
        let CaseRunner { agent: options, setup, terminal, .. } = self.shared;
        let mut defaults = self.defaults.clone();
        let own = &mut defaults.scenario;
        (own.input, own.timeout) = (setup.input.or(own.input), setup.timeout.or(own.timeout));
        own.numbers = setup.numbers.clone().or(own.numbers.take());
        let mut agent = Agent::new(options.clone(), defaults, *terminal);
        (agent.cancel, agent.log_folder) = (self.runner.settings.cancel.clone(), self.evidence_folder());
        agent.launcher = Some(self.runner.launcher.clone());
        PluginTools::new(agent, self.case)
    }

    async fn end_game(&mut self, tools: &mut PluginTools<'_>) -> Result<(), Failure> {
        tools.agent.end_game(Restart::Quit).await;
        let Some(saves) = tools.agent.last_saves.take().filter(|it| !it.restored) else { return Ok(()) };
        self.report.saves = Some(saves);
        Err(Failure::new(Cause::Saves, "the saves were not restored after the model's play"))
    }

    async fn explore(&mut self, model: &Budgeted<'_>, old: Option<&Loaded>) -> Result<Explored, Failure> {
        let seed = self.seed.or(old.and_then(|it| it.scenario.seed)).or(self.shared.setup.seed);
        let mut setup = Scenario { seed: seed.or_else(|| Some(fastrand::u32(..1 << 31))), ..self.shared.setup.clone() };
        // A saved scenario begins with them.
        setup.steps.retain(|_| old.is_none());
        setup.rules = old.map_or(setup.rules, saved::written_rules);
        let (mut tools, runner) = (self.tools(), self.runner);
        let note = |text: &str| (runner.settings.progress)(Progress::Note(text));
        let ending = match tools.launch(&setup).await {
            Ok(outline) => {
                let screen = match old {
                    Some(old) => tools.begin_repair(saved::written_steps(old)).await,
                    None => outline,
                };
                let opening =
                    Reply { text: Reply::saying("The test case:").say(self.case.text()).text + &screen.text, ..screen };
                Conversation::new(model, &mut tools, &mut self.account, &note).hold(&self.shared.notes, opening).await
            }
            Err(reply) => Ending::Unverified(unverified(format!("the game was not set up:\n{}", reply.text))),
        };
        let errors = tools.agent.errors_since(0).await.map(|(errors, _)| errors);
        let ending = match (ending, &errors) {
            (Ending::Finished, Err(_)) => Ending::Unverified(unverified("the game's log could not be read")),
            (ending, _) => ending,
        };
        let is_game_lost = tools.lost().is_some();
        self.end_game(&mut tools).await?;
        let blamed = tools.failed_step.as_ref().filter(|_| matches!(ending, Ending::GameIsWrong(_)));
        let Scenario { steps, mut rules, .. } = tools.agent.recording.lock().draft().scenario;
        let is_new = |rule: &&Rule| rules.iter().all(|it| it.action != rule.action && it.name != rule.name);
        rules.extend(Vec::from_iter(setup.rules.iter().filter(is_new).cloned()));
        let up_to_failed_check = tools.up_to_failed_check();
        let has_failed_step = up_to_failed_check.is_some() || blamed.is_some();
        let steps = up_to_failed_check.unwrap_or_else(|| steps.into_iter().chain(blamed.cloned()).collect());
        let scenario = Scenario { steps, rules, ..setup };
        let first_error = errors.ok().and_then(|errors| errors.into_iter().next());
        Ok(Explored { ending, scenario, has_failed_step, dropped: tools.dropped, first_error, is_game_lost })
    }

    /// Tries each check on a launch in which none of the case's steps has been played.
    async fn mark_true_before(&mut self, scenario: &mut Scenario) -> Result<(), Failure> {
        let mut tools = self.tools();
        let launched = tools.launch(&Scenario { seed: scenario.seed, ..self.shared.setup.clone() }).await;
        for step in scenario.steps.iter_mut().filter(|step| launched.is_ok() && saved::is_fixed(step)) {
            if !matches!(step.action, Action::Screenshot(_)) && tools.holds_now(step).await {
                saved::mark_true_before(step);
            }
        }
        self.end_game(&mut tools).await?;
        launched
            .map(drop)
            .map_err(|reply| unverified(format!("the game was not set up a second time:\n{}", reply.text)))
    }
}

/// Fails unless the new scenario has the old one's checks, which it then gets exactly as they were.
fn keep_checks(new: &mut Scenario, old: &Loaded) -> Result<(), Failure> {
    let old = Vec::from_iter(saved::written_steps(old).into_iter().filter(saved::is_fixed));
    let own = Vec::from_iter(new.steps.iter_mut().filter(|step| saved::is_fixed(step)));
    if !own.iter().map(|step| &step.action).eq(old.iter().map(|step| &step.action)) {
        return Err(unverified("the model changed the checks, or what they compare with"));
    }
    own.into_iter().zip(old).for_each(|(own, old)| *own = old);
    Ok(())
}

/// The rules and steps that only one of the two has, after `-` or `+`.
fn difference(old: &Scenario, new: &Scenario) -> Vec<String> {
    let lines = |it: &Scenario| {
        let rules = it.rules.iter().map(|rule| format!("rule {}", rule.action));
        Vec::from_iter(rules.chain(it.steps.iter().map(|step| step.action.to_string())))
    };
    let (mut removed, mut added) = (lines(old), lines(new));
    removed.retain(|line| added.iter().position(|it| it == line).map(|at| added.remove(at)).is_none());
    removed.iter().map(|line| format!("- {line}")).chain(added.iter().map(|line| format!("+ {line}"))).collect()
}
