//! Runs and single steps. One plays at a time; steps queue, and a run holds the game until it ends.

use std::time::Duration;

use statebridge_protocol::{
    Action, Cause, Effect, Event, Failure, Nothing, Picture, PictureReason, Resumption, RunEvent, RunId, RunParams,
    RunResult, Scenario, Span, Status, Step, Suspension, Topic, rpc,
};

use super::armed::params_of;
use super::detached::NO_CLIENT;
use super::requests::invalid;
use super::{Caller, ClientId, RpcRouter};
use crate::clock::{DEFAULT_STALL, DEFAULT_TIMEOUT};
use crate::{FrameCommand, Job, JobKind, RequestId};

const RUNS_KEPT: usize = 8;
/// A frame may take this long, as one that loads a scene can. Next to no game time passes in it.
const LONGEST_FRAME: Duration = Duration::from_secs(30);
/// The same for a single step with a timeout of its own, and for a run's step with one in real time.
const LONGEST_FRAME_OF_STEP: Duration = Duration::from_secs(2);
const LONGEST_FRAME_OF_RUN: Duration = Duration::from_secs(5);
/// How long a run's result waits for its last pictures.
const PICTURE_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct QueuedJob {
    pub caller: Caller,
    request_id: RequestId,
    job: Job,
}

pub(super) struct ActiveJob {
    caller: Caller,
    pub request_id: RequestId,
    single_step: bool,
    /// Follows the frame's events, so that there is a result even if frames stop.
    result: RunResult,
    /// For each step, how long frames may stand still.
    timeout: Vec<Duration>,
    since: Duration,
    /// The final result, and when it came, while pictures are still on their way.
    ended: Option<(Box<RunResult>, Duration)>,
    cancellers: Vec<Caller>,
    is_suspended: bool,
}

impl RpcRouter {
    pub(super) fn start_step(&mut self, caller: &Caller, step: Step) -> Result<(), rpc::Error> {
        let client = self.clients.get(&caller.client);
        let (settings, weight) = client.map(|it| (it.settings.clone(), it.settings_weight)).unwrap_or_default();
        // Each step waits with its own copy of the settings.
        let caller = &Caller { weight: caller.weight + weight, ..caller.clone() };
        self.enqueue(caller, Job::new(JobKind::Step, params_of(settings, step)))?;
        self.play_next();
        Ok(())
    }

    pub(super) fn start_run(&mut self, caller: &Caller, params: RunParams) -> Result<(), rpc::Error> {
        self.keep_secrets(&params.secrets)?;
        params
            .scenario
            .check(params.remembered.keys().chain(params.remembered_texts.keys()).map(String::as_str))
            .map_err(|error| match error.step {
                Some(step) => invalid(format!("step {}: {}", step + 1, error.message)),
                None => invalid(error.message),
            })?;
        if params.scenario.saves.as_ref().is_some_and(|saves| !saves.live) && !self.has_swapped_for_a_scenario() {
            return Err(invalid("`saves` cannot be swapped under a running game; use `statebridge run --launch`"));
        }
        if params.scenario.launch.affects_game() {
            return Err(invalid("`launch` cannot change a running game; use `statebridge run --launch`"));
        }
        if params.scenario.seed.is_some_and(|seed| Some(seed) != self.shared.lock().boot.seed) {
            return Err(invalid("`seed` counts from the start of a game; use `statebridge run --launch`"));
        }
        let run = self.enqueue(caller, Job::new(JobKind::Run, params))?;
        self.shared.lock().progress.begin(run);
        self.reply(caller, Ok(RunId { run }));
        self.play_next();
        Ok(())
    }

    /// The swap around a Test Runner run only protects the saves, and resets none.
    fn has_swapped_for_a_scenario(&self) -> bool {
        let (swapped, editor) = {
            let shared = self.shared.lock();
            (shared.saves_swapped, shared.editor.clone())
        };
        swapped && editor.is_none_or(|editor| editor.lock().status().test_run.is_none())
    }

    fn enqueue(&mut self, caller: &Caller, job: Job) -> Result<RequestId, rpc::Error> {
        let is_answered = job.params.resumes && caller.client != NO_CLIENT;
        let outside =
            |step: &&Step| step.action.spec().effect == Effect::Host || step.action.spec().suspends && !is_answered;
        if let Some(step) = job.params.scenario.steps.iter().find(outside) {
            let message = format!("`{}` is carried out by `statebridge run`, not by the game", step.action.verb());
            return Err(invalid(message));
        }
        let is_there = |client| client == NO_CLIENT || self.clients.contains_key(&client);
        let playing = self.active.iter().filter(|it| !it.single_step && is_there(it.caller.client));
        let queued = self.queue.iter().filter(|it| it.job.is_run()).map(|it| (it.request_id, it.caller.client));
        if let Some((run, client)) = playing.map(|it| (it.request_id, it.caller.client)).chain(queued).next() {
            let whose = match client {
                NO_CLIENT => "no connection".into(),
                _ if client == caller.client => "this connection".into(),
                _ => format!("connection {}", client.0),
            };
            return Err(rpc::Error::new(
                rpc::BUSY,
                format!("run {run} of {whose} holds the game; wait for it, or call run.cancel"),
            ));
        }
        self.respect_lockstep(caller.client)?;
        self.admit(caller)?;
        let request_id = self.next_request_id();
        if job.is_run() {
            self.remember_run(RunResult {
                status: Status::Running,
                ..RunResult::unreached(request_id, &job.params.scenario)
            });
        }
        self.queue.push_back(QueuedJob { caller: caller.clone(), request_id, job });
        Ok(request_id)
    }

    /// The connections that have a job playing or queued.
    pub(super) fn players(&self) -> impl Iterator<Item = ClientId> {
        let callers = self.active.iter().map(|it| &it.caller).chain(self.queue.iter().map(|it| &it.caller));
        callers.map(|caller| caller.client).filter(|client| self.clients.contains_key(client))
    }

    fn play_next(&mut self) {
        if self.active.is_none()
            && let Some(QueuedJob { caller, request_id, job }) = self.queue.pop_front()
        {
            let scenario = &job.params.scenario;
            if scenario.gives_input()
                && self.input_owner.replace(caller.client).is_some_and(|owner| owner != caller.client)
            {
                self.commands_for_frame.push(FrameCommand::ReleaseInput);
            }
            let owns_armed_rules = self.armed_by == Some(caller.client);
            let least = |step: &Step| match step.timeout.or(scenario.timeout) {
                Some(_) if !job.is_run() => LONGEST_FRAME_OF_STEP,
                Some(Span::Real(_)) => LONGEST_FRAME_OF_RUN,
                _ => LONGEST_FRAME,
            };
            self.active = Some(ActiveJob {
                caller,
                request_id,
                single_step: !job.is_run(),
                result: RunResult {
                    status: Status::Running,
                    seed: self.shared.lock().boot.seed,
                    ..RunResult::unreached(request_id, scenario)
                },
                timeout: scenario.steps.iter().map(|step| timeout(step, scenario).max(least(step))).collect(),
                since: self.now,
                ended: None,
                cancellers: Vec::new(),
                is_suspended: false,
            });
            self.commands_for_frame.push(FrameCommand::Play(request_id, Box::new(Job { owns_armed_rules, ..job })));
        }
    }

    fn remember_run(&mut self, result: RunResult) {
        self.finished.retain(|known| known.run != result.run);
        self.finished.truncate(RUNS_KEPT - 1);
        self.finished.push_front(result);
    }

    pub(super) fn active_run(&self) -> Option<&RunResult> {
        self.active.as_ref().filter(|active| !active.single_step).map(|active| &active.result)
    }

    pub(super) fn run_result(&self, RunId { run }: RunId) -> Result<&RunResult, rpc::Error> {
        let unknown = || invalid(format!("there is no run {run}; the last {RUNS_KEPT} are kept"));
        self.active_run().into_iter().chain(&self.finished).find(|result| result.run == run).ok_or_else(unknown)
    }

    /// The events that tell a newcomer how far the run has come.
    pub(super) fn run_so_far(&self) -> Vec<Event> {
        let Some(result) = self.active_run() else { return Vec::new() };
        let reached = result.steps.iter().enumerate().filter(|(_, step)| step.started.is_some());
        let steps = reached.map(|(index, step)| RunEvent::Step { index, result: Box::new(step.clone()) });
        let events = std::iter::once(RunEvent::Started { at: result.started }).chain(steps);
        events.map(|event| Event::Run { run: result.run, event }).collect()
    }

    /// The reply waits until the pointer is released.
    pub(super) fn cancel_run(&mut self, caller: &Caller, run: RunId) -> Result<(), rpc::Error> {
        self.run_result(run)?;
        match self.active.as_mut().filter(|active| active.request_id == run.run) {
            Some(active) if active.cancellers.len() < statebridge_protocol::limits::CLIENTS => {
                active.cancellers.push(caller.clone());
                self.cancel_active();
            }
            _ => {
                self.drop_queued(|queued| queued.request_id == run.run);
                self.reply(caller, self.run_result(run).cloned());
            }
        }
        Ok(())
    }

    pub(super) fn abandon_jobs(&mut self, client: ClientId) {
        self.drop_queued(|queued| queued.caller.client == client);
        if self.input_owner.take_if(|owner| *owner == client).is_some() {
            self.commands_for_frame.push(FrameCommand::ReleaseInput);
        }
        if self.active.as_ref().is_some_and(|active| active.caller.client == client) {
            self.cancel_active();
        }
    }

    fn cancel_active(&mut self) {
        let Some(active) = &self.active else { return };
        let begun = active.result.steps.iter().any(|step| step.started.is_some());
        self.commands_for_frame.push(FrameCommand::Cancel(active.request_id));
        // A job that the frame has not taken up is dropped there without a word.
        if !begun || self.stalled_since(Duration::ZERO) >= super::FRAMES_STOPPED {
            self.cut_job_short(cancelled());
        }
    }

    fn drop_queued(&mut self, unwanted: impl Fn(&QueuedJob) -> bool) {
        let (dropped, kept): (Vec<_>, Vec<_>) = std::mem::take(&mut self.queue).into_iter().partition(unwanted);
        self.queue = kept.into();
        for QueuedJob { caller, request_id, job } in dropped.into_iter().filter(|queued| queued.job.is_run()) {
            let mut result = RunResult::unreached(request_id, &job.params.scenario);
            result.cut_short(cancelled());
            self.remember_run(result.clone());
            self.announce(request_id, caller.client, RunEvent::Ended { result: Box::new(result) });
        }
    }

    pub(super) fn follow_job(&mut self, request_id: RequestId, event: RunEvent) {
        let Some(active) = self.active.as_mut().filter(|active| active.request_id == request_id) else { return };
        if let RunEvent::Ended { result } = event {
            active.ended = Some((result, self.now));
            return self.watch_job();
        }
        active.result.follow(&event);
        if !active.single_step {
            let owner = active.caller.client;
            self.announce(request_id, owner, event);
        }
    }

    pub(super) fn suspend_job(&mut self, suspension: Suspension) {
        let Some(active) = self.active.as_mut().filter(|active| active.request_id == suspension.run) else { return };
        active.is_suspended = true;
        let (owner, frame) = (active.caller.client, self.shared.lock().moment().frame);
        self.notify(owner, &Event::Suspended(suspension), frame);
    }

    pub(super) fn resume_job(&mut self, caller: &Caller, answer: Box<Resumption>) -> Result<(), rpc::Error> {
        let is_waiting =
            |it: &&mut ActiveJob| it.is_suspended && it.request_id == answer.run && it.caller.client == caller.client;
        let active = self.active.as_mut().filter(is_waiting);
        active.ok_or_else(|| invalid(format!("no run {} of this connection is suspended", answer.run)))?.is_suspended =
            false;
        self.commands_for_frame.push(FrameCommand::Resume(answer));
        self.reply(caller, Ok(Nothing {}));
        Ok(())
    }

    fn announce(&mut self, run: RequestId, owner: ClientId, event: RunEvent) {
        let frame = match &event {
            RunEvent::Started { at } => *at,
            RunEvent::Step { result, .. } => result.ended.or(result.started).unwrap_or_default(),
            RunEvent::Action { action } => action.at,
            RunEvent::Ended { result } => result.ended,
        }
        .frame;
        self.shared.lock().progress.follow(run, &event);
        let event = Event::Run { run, event };
        self.notify(owner, &event, frame);
        self.broadcast(Topic::Run, || event, frame, Some(owner));
    }

    pub(super) fn notify(&mut self, id: ClientId, event: &Event, frame: u64) {
        let notification = self.notification(event, frame);
        if let Some(client) = self.clients.get_mut(&id) {
            client.outbox.push_notification(&notification);
            self.ready.insert(id);
        }
    }

    pub(super) fn deliver_job_picture(&mut self, request_id: RequestId, mut picture: Picture) {
        let Some(owner) =
            self.active.as_ref().filter(|active| active.request_id == request_id).map(|it| it.caller.client)
        else {
            return;
        };
        let dispensable = matches!(picture.reason, PictureReason::Action | PictureReason::Video);
        if dispensable && !self.clients.get(&owner).is_some_and(|client| client.outbox.has_room_for_pictures()) {
            (picture.png, picture.error) = (String::new(), Some("dropped: the client reads too slowly".into()));
        }
        let frame = picture.at.frame;
        self.notify(owner, &Event::Picture(picture), frame);
        self.watch_job();
    }

    /// Ends the job once its pictures are in, or when frames have stood still for too long.
    pub(super) fn watch_job(&mut self) {
        let Some(active) = &self.active else { return };
        if let Some((result, since)) = &active.ended {
            let awaited = self.pictures.values().any(|(request_id, _)| *request_id == active.request_id);
            if !awaited || self.now > *since + PICTURE_TIMEOUT {
                self.finish_job(RunResult::clone(result));
            }
            return;
        }
        let step = active.result.steps.iter().rposition(|step| step.started.is_some()).unwrap_or(0);
        if self.has_waited(active.since, active.timeout.get(step).copied().unwrap_or(LONGEST_FRAME_OF_RUN)) {
            // If frames come back, the bridge lets go of the pointer first.
            self.commands_for_frame.push(FrameCommand::Cancel(active.request_id));
            self.cut_job_short(Failure::new(Cause::NoFrames, self.no_frames()));
        }
    }

    pub(super) fn cut_job_short(&mut self, failure: Failure) {
        let Some(active) = &self.active else { return };
        let result = match &active.ended {
            Some((result, _)) => RunResult::clone(result),
            None => {
                let mut result = active.result.clone();
                let shared = self.shared.lock();
                if result.status == Status::Running {
                    result.ended = shared.moment();
                }
                result.cut_short(failure);
                result.logs = shared.logs.everything_after(shared.judged.lines).to_vec();
                result
            }
        };
        self.finish_job(result);
    }

    fn finish_job(&mut self, result: RunResult) {
        let Some(active) = self.active.take() else { return };
        self.pictures.retain(|_, (request_id, _)| *request_id != active.request_id);
        if active.single_step {
            let mut step = result.steps.first().cloned().unwrap_or_default();
            result.failure.iter().for_each(|failure| step.fail(failure));
            (step.performed, step.remembered_texts) = (result.actions, result.remembered_texts);
            step.remembered_texts.retain(|name, _| step.verb == "remember" && step.value.get(name).is_some());
            self.reply(&active.caller, Ok(step));
        } else {
            self.announce(
                active.request_id,
                active.caller.client,
                RunEvent::Ended { result: Box::new(result.clone()) },
            );
            active.cancellers.iter().for_each(|caller| self.reply(caller, Ok(&result)));
            self.remember_run(result);
        }
        self.play_next();
    }
}

fn cancelled() -> Failure {
    Failure::new(Cause::Cancelled, "the run was cancelled")
}

/// A step's timeout in real time; for `play`, no more than its `stall`.
fn timeout(step: &Step, scenario: &Scenario) -> Duration {
    let timeout = step.timeout.or(scenario.timeout).unwrap_or(DEFAULT_TIMEOUT).duration();
    let Action::Play(play) = &step.action else { return timeout };
    timeout.min(play.stall.unwrap_or(DEFAULT_STALL).duration())
}
