//! The port's side of the core: requests in, replies and notifications out.

mod armed;
mod detached;
mod editor;
mod jobs;
mod lockstep;
mod outbox;
mod requests;
mod topics;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use jobs::{ActiveJob, QueuedJob};
use outbox::Outbox;
use serde::Serialize;
use serde_json::Value;
use statebridge_protocol::{Failure, Picture, PictureRef, RunResult, StepSettings, Topic, rpc};

use crate::{ClientId, FrameCommand, FrameEvent, RequestId, SharedHandle};

/// With no frame for this long, frames are said not to be running.
const FRAMES_STOPPED: Duration = Duration::from_millis(500);
/// How long a read waits for a frame.
const READ_TIMEOUT: Duration = Duration::from_secs(5);
/// Splash screens and the first scene load come before the first frame.
const BOOT_TIMEOUT: Duration = Duration::from_secs(60);

/// Feed it with the `handle_*` methods and a regular [`tick`](Self::tick); after any of them, take its
/// [commands](Self::take_commands) and the [messages](Self::poll_message) of [clients](Self::take_ready).
#[derive(Default)]
pub struct RpcRouter {
    shared: SharedHandle,
    abi_version: u32,
    pid: u32,
    /// The time of the last tick, and of the last one that found a new frame or the bridge at work.
    now: Duration,
    last_frame: Duration,
    frame_count: u64,
    rounds: u64,
    clients: BTreeMap<ClientId, Client>,
    ready: BTreeSet<ClientId>,
    commands_for_frame: Vec<FrameCommand>,
    last_request_id: RequestId,
    reads: BTreeMap<RequestId, PendingRead>,
    active: Option<ActiveJob>,
    queue: VecDeque<QueuedJob>,
    /// The latest runs that have ended.
    finished: VecDeque<RunResult>,
    /// Pictures whose pixels have yet to arrive, with the job or read that asked.
    pictures: BTreeMap<u64, (RequestId, PictureRef)>,
    editor: editor::EditorRequests,
    topic_state: topics::TopicState,
    lockstep: Option<ClientId>,
    /// The connection that last gave input.
    input_owner: Option<ClientId>,
    /// The connection whose rules fire between steps.
    armed_by: Option<ClientId>,
}

#[derive(Default)]
struct Client {
    outbox: Outbox,
    topics: BTreeSet<Topic>,
    /// Topics of which it has yet to get a full picture.
    awaits_full_state: BTreeSet<Topic>,
    settings: StepSettings,
    /// What a copy of them counts for while a step waits.
    settings_weight: usize,
}

/// Who waits for a reply. A request without an id gets none.
#[derive(Clone)]
struct Caller {
    client: ClientId,
    id: Option<Value>,
    /// What its request counts for while it waits.
    weight: usize,
}

struct PendingRead {
    caller: Caller,
    since: Duration,
    is_info: bool,
}

impl RpcRouter {
    pub fn new(shared: SharedHandle, abi_version: u32, pid: u32) -> Self {
        Self { shared, abi_version, pid, ..Self::default() }
    }

    pub fn handle_connect(&mut self, client: ClientId) {
        self.clients.insert(client, Client::default());
    }

    /// Ends whatever the client had started.
    pub fn handle_disconnect(&mut self, client: ClientId) {
        self.clients.remove(&client);
        self.ready.remove(&client);
        let abandoned = self.reads.extract_if(.., |_, read| read.caller.client == client);
        self.commands_for_frame.extend(abandoned.map(|(request_id, _)| FrameCommand::Cancel(request_id)));
        self.abandon_jobs(client);
        self.abandon_lockstep(client);
        self.disarm(client);
        self.leave_editor(client);
        self.update_watch(false);
    }

    pub fn handle_event(&mut self, event: FrameEvent) {
        match event {
            FrameEvent::Run(request_id, event) => self.follow_job(request_id, event),
            FrameEvent::Suspended(suspension) => self.suspend_job(suspension),
            FrameEvent::Clocks(request_id) => self.answer_read(request_id, Ok(self.info(true))),
            FrameEvent::Snapshot(request_id, snapshot) => self.answer_read(request_id, Ok(snapshot)),
            FrameEvent::Found(request_id, found) => self.answer_read(request_id, Ok(found)),
            FrameEvent::Picture(request_id, picture, refusal) => {
                let id = picture.id;
                self.pictures.insert(id, (request_id, picture));
                refusal.into_iter().for_each(|refusal| self.handle_picture(id, Err(refusal)));
            }
            FrameEvent::Change(frame, event) => self.feed_change(frame, event),
            FrameEvent::Reset(failure) => self.reset(&failure),
        }
    }

    /// Takes the width, height and base64 PNG of a picture, or the reason why there is none.
    pub fn handle_picture(&mut self, id: u64, image: Result<(u32, u32, String), String>) {
        let Some((request_id, PictureRef { reason, at, .. })) = self.pictures.remove(&id) else { return };
        let error = image.as_ref().err().cloned();
        let (width, height, png) = image.unwrap_or_default();
        let picture = Picture { id, reason, at, width, height, png, error };
        match &picture.error {
            _ if !self.reads.contains_key(&request_id) => self.deliver_job_picture(request_id, picture),
            Some(error) => self.answer_read::<()>(request_id, Err(rpc::Error::new(rpc::UNAVAILABLE, error))),
            None => self.answer_read(request_id, Ok(picture)),
        }
    }

    fn reset(&mut self, failure: &Failure) {
        for request_id in self.reads.keys().copied().collect::<Vec<_>>() {
            self.answer_read::<()>(request_id, Err(rpc::Error::new(rpc::INTERNAL_ERROR, &failure.message)));
        }
        self.pictures.clear();
        // The order to play may still have been on its way, and would then reach the new bridge.
        self.commands_for_frame.extend(self.active.as_ref().map(|active| FrameCommand::Cancel(active.request_id)));
        self.cut_job_short(failure.clone());
        self.update_watch(true);
        self.armed_by.into_iter().for_each(|client| self.arm(client));
        self.commands_for_frame.extend(self.lockstep.map(|_| FrameCommand::Lockstep(true)));
    }

    /// Tells the time, on any clock that only rises. Deadlines and log lines wait for it, so call it
    /// every few milliseconds while a client is connected, and before each message.
    pub fn tick(&mut self, now: Duration) {
        let (frame_count, rounds, is_bridge_working) = {
            let shared = self.shared.lock();
            (shared.frame_count, shared.rounds, shared.is_bridge_working)
        };
        self.now = now;
        let before =
            (std::mem::replace(&mut self.frame_count, frame_count), std::mem::replace(&mut self.rounds, rounds));
        if before != (frame_count, rounds) || is_bridge_working {
            self.last_frame = now;
        }
        self.shared.lock().progress.frames_stopped = self.stalled_since(Duration::ZERO) >= FRAMES_STOPPED;
        let overdue = |read: &PendingRead| match read.is_info {
            true => self.stalled_since(read.since) >= FRAMES_STOPPED,
            false => self.has_waited(read.since, READ_TIMEOUT) || now > read.since + BOOT_TIMEOUT,
        };
        let overdue =
            Vec::from_iter(self.reads.iter().filter(|(_, read)| overdue(read)).map(|(id, it)| (*id, it.is_info)));
        for (request_id, is_info) in overdue {
            self.commands_for_frame.push(FrameCommand::Cancel(request_id));
            self.pictures.retain(|_, (requester, _)| *requester != request_id);
            let answer =
                if is_info { Ok(self.info(false)) } else { Err(rpc::Error::new(rpc::NO_FRAMES, self.no_frames())) };
            self.answer_read(request_id, answer);
        }
        self.tick_editor();
        self.watch_job();
        self.feed_logs();
        self.send_awaited_logs();
    }

    /// How long frames have stood still, counting from `since` at the earliest.
    fn stalled_since(&self, since: Duration) -> Duration {
        self.now.saturating_sub(self.last_frame.max(since))
    }

    fn has_waited(&self, since: Duration, timeout: Duration) -> bool {
        self.stalled_since(since) >= if self.frame_count == 0 { timeout.max(BOOT_TIMEOUT) } else { timeout }
    }

    fn no_frames(&self) -> String {
        let (seconds, frame) = (self.stalled_since(Duration::ZERO).as_secs_f64(), self.shared.lock().moment().frame);
        format!("no frames: none has run for {seconds:.1}s, since frame {frame}; the game is paused, suspended or hung")
    }

    fn next_request_id(&mut self) -> RequestId {
        self.last_request_id += 1;
        self.last_request_id
    }

    fn answer_read<T: Serialize>(&mut self, request_id: RequestId, answer: Result<T, rpc::Error>) {
        if let Some(read) = self.reads.remove(&request_id) {
            self.reply(&read.caller, answer);
        }
    }

    fn reply<T: Serialize>(&mut self, caller: &Caller, answer: Result<T, rpc::Error>) {
        let Some(id) = &caller.id else { return };
        let message = self.redacted(rpc::reply(id.clone(), answer.map(|result| serde_json::json!(result))));
        if let Some(client) = self.clients.get_mut(&caller.client) {
            client.outbox.push_reply(message.to_string());
            self.ready.insert(caller.client);
        }
    }

    /// Everything that leaves passes through here.
    fn redacted(&self, mut message: Value) -> Value {
        let secrets = Arc::clone(&self.shared.lock().secrets);
        secrets.redact_json(&mut message);
        message
    }

    pub fn take_commands(&mut self) -> Vec<FrameCommand> {
        std::mem::take(&mut self.commands_for_frame)
    }

    /// The clients that have new messages.
    pub fn take_ready(&mut self) -> BTreeSet<ClientId> {
        std::mem::take(&mut self.ready)
    }

    /// The next message for a client. Ask only when the last one has been written.
    pub fn poll_message(&mut self, id: ClientId) -> Option<String> {
        let client = self.clients.get_mut(&id)?;
        if let Some(missed) = client.outbox.take_missed() {
            self.catch_up(id, missed);
        }
        self.clients.get_mut(&id)?.outbox.pop()
    }

    /// Whether to leave the client's requests unread until it has read some of its messages.
    pub fn is_congested(&self, client: ClientId) -> bool {
        self.clients.get(&client).is_some_and(|client| client.outbox.is_congested())
    }

    /// Whether the client has left so much unread that it must be disconnected.
    pub fn must_disconnect(&self, client: ClientId) -> bool {
        self.clients.get(&client).is_some_and(|client| client.outbox.is_overfull())
    }
}
