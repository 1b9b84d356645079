//! What `configure` sets: how a connection's steps behave, and the rules that fire between them.

use statebridge_protocol::{Action, LogPolicy, RunParams, Scenario, Span, Step, StepSettings, rpc};

use super::requests::invalid;
use super::{Caller, ClientId, RpcRouter};
use crate::{FrameCommand, Job, JobKind};

/// What is played for one step.
pub(super) fn params_of(settings: StepSettings, step: Step) -> RunParams {
    let StepSettings { input, ignore_logs, rules, numbers, turbo, resumes, continues, .. } = settings;
    let logs = LogPolicy { ignore: ignore_logs, ..LogPolicy::default() };
    let scenario = Scenario { steps: vec![step], rules, logs, numbers, input: Some(input), ..Scenario::default() };
    RunParams { scenario, turbo, resumes, continues, ..RunParams::default() }
}

fn rules_job(settings: &StepSettings) -> Job {
    let params = params_of(settings.clone(), Action::Wait(Span::Frames(1)).into());
    Job::new(JobKind::ArmedRules, RunParams { turbo: false, resumes: false, ..params })
}

impl RpcRouter {
    pub(super) fn configure(&mut self, caller: &Caller, settings: StepSettings) -> Result<(), rpc::Error> {
        let job = rules_job(&settings);
        // A later step may remember what a rule needs.
        let scenario = &job.params.scenario;
        scenario.check(scenario.names_in_rules()).map_err(|error| invalid(error.message))?;
        self.keep_secrets(&settings.secrets)?;
        let Some(client) = self.clients.get_mut(&caller.client) else { return Ok(()) };
        let is_unchanged = rules_job(&client.settings) == job && self.armed_by == Some(caller.client);
        (client.settings, client.settings_weight) = (settings, caller.weight);
        if job.params.scenario.rules.is_empty() {
            self.disarm(caller.client);
        } else if !is_unchanged {
            self.armed_by.filter(|other| *other != caller.client).into_iter().for_each(|other| self.disarm(other));
            self.arm(caller.client);
        }
        Ok(())
    }

    pub(super) fn arm(&mut self, client: ClientId) {
        self.armed_by = Some(client);
        let job = self.clients.get(&client).map(|client| Box::new(rules_job(&client.settings)));
        self.commands_for_frame.push(FrameCommand::Arm(job));
    }

    pub(super) fn disarm(&mut self, client: ClientId) {
        if self.armed_by.take_if(|owner| *owner == client).is_some() {
            self.commands_for_frame.push(FrameCommand::Arm(None));
        }
    }
}
