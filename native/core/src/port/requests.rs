//! Answers each method at once, or sets going what will.

use std::time::Duration;

use serde_json::Value;
use statebridge_protocol::{Info, Nothing, PROTOCOL_VERSION, PictureReason, Request, limits, rpc};

use super::{Caller, ClientId, FRAMES_STOPPED, PendingRead, RpcRouter};
use crate::{FrameCommand, Read};

pub(super) fn invalid(message: impl Into<String>) -> rpc::Error {
    rpc::Error::new(rpc::INVALID_PARAMS, message)
}

impl RpcRouter {
    pub fn handle_message(&mut self, client: ClientId, text: &str) {
        let rpc::Incoming { id, request, weight } = rpc::Incoming::read(text);
        let caller = Caller { client, id, weight };
        if let Err(error) = request.and_then(|request| self.serve(&caller, request)) {
            self.reply::<()>(&caller, Err(error));
        }
    }

    fn serve(&mut self, caller: &Caller, request: Request) -> Result<(), rpc::Error> {
        self.require_play_mode(&request)?;
        match request {
            Request::Info(_) if self.stalled_since(Duration::ZERO) >= FRAMES_STOPPED => {
                self.reply(caller, Ok(self.info(false)))
            }
            Request::Info(_) => self.read(caller, Read::Clocks)?,
            Request::Snapshot(params) => self.read(caller, Read::Snapshot(params))?,
            Request::Find(params) => self.read(caller, Read::Find(params))?,
            Request::Screenshot(params) => self.read(
                caller,
                Read::Screenshot(if params.video { PictureReason::Video } else { PictureReason::Request }),
            )?,
            Request::Do(step) => self.start_step(caller, *step)?,
            Request::Run(params) => self.start_run(caller, *params)?,
            Request::RunStatus(run) => self.reply(caller, self.run_result(run).cloned()),
            Request::RunCancel(run) => self.cancel_run(caller, run)?,
            Request::RunResume(answer) => self.resume_job(caller, answer)?,
            Request::Poll(params) => {
                let answer = self.poll(params);
                self.reply(caller, answer);
            }
            Request::Logs(params) => {
                let (excerpt, end) = {
                    let shared = self.shared.lock();
                    (shared.logs.everything_after(params.since), shared.logs.end())
                };
                self.reply(caller, Ok(excerpt.into_answer(params, end)));
            }
            Request::Subscribe(topics) => {
                self.reply(caller, Ok(&topics));
                self.subscribe(caller.client, topics.topics.into_iter().collect());
            }
            Request::Configure(settings) => {
                self.configure(caller, settings)?;
                self.reply(caller, Ok(Nothing {}));
            }
            Request::Lockstep(lockstep) => {
                self.admit(caller)?;
                self.set_lockstep(caller.client, lockstep.on)?;
                self.read(caller, Read::Clocks)?;
            }
            Request::EditorStatus(_)
            | Request::EditorPlay(_)
            | Request::EditorPause(_)
            | Request::EditorStep(_)
            | Request::EditorStop(_)
            | Request::EditorQuit(_)
            | Request::TestsList(_)
            | Request::TestsCategories(_)
            | Request::TestsRun(_)
            | Request::TestsStatus(_)
            | Request::TestsCancel(_)
            | Request::TestsSummary(_)
            | Request::TestsCreate(_) => self.ask_editor(caller, request)?,
            Request::Schema(_) => self.reply(caller, Ok(self.schema())),
            Request::Quit(_) => {
                self.commands_for_frame.push(FrameCommand::Quit);
                self.reply(caller, Ok(Nothing {}));
            }
        }
        Ok(())
    }

    fn read(&mut self, caller: &Caller, read: Read) -> Result<(), rpc::Error> {
        self.admit(caller)?;
        let request_id = self.next_request_id();
        self.reads.insert(
            request_id,
            PendingRead { caller: caller.clone(), since: self.now, is_info: matches!(read, Read::Clocks) },
        );
        self.commands_for_frame.push(FrameCommand::Read(request_id, read));
        Ok(())
    }

    /// Checks that one more request may wait.
    pub(super) fn admit(&self, caller: &Caller) -> Result<(), rpc::Error> {
        let (reads, jobs) = (self.reads.values().map(|read| &read.caller), self.queue.iter().map(|job| &job.caller));
        let waiting = reads.chain(jobs).chain(self.editor.callers.values());
        let reason = if waiting.clone().filter(|it| it.client == caller.client).count() >= limits::PENDING_REQUESTS {
            format!("{} requests of this client are already waiting", limits::PENDING_REQUESTS)
        } else if waiting.map(|it| it.weight).sum::<usize>() + caller.weight > limits::WAITING_BYTES {
            format!("the requests that are waiting may come to at most {} MiB", limits::WAITING_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(rpc::Error::new(rpc::BUSY, reason))
    }

    pub(super) fn keep_secrets(&self, secrets: &[String]) -> Result<(), rpc::Error> {
        for (index, secret) in secrets.iter().enumerate() {
            if secret.len() > limits::SECRET_BYTES {
                return Err(invalid(format!("a secret may be at most {} bytes long", limits::SECRET_BYTES)));
            }
            let mut shared = self.shared.lock();
            if index >= limits::SECRETS || shared.secrets.len() >= limits::SECRETS && !shared.secrets.contains(secret) {
                return Err(invalid(format!("a game keeps at most {} secrets", limits::SECRETS)));
            }
            shared.keep_secret(secret);
        }
        Ok(())
    }

    pub(super) fn info(&self, frames_running: bool) -> Info {
        let shared = self.shared.lock();
        Info {
            version: env!("CARGO_PKG_VERSION").into(),
            protocol_version: PROTOCOL_VERSION,
            abi_version: self.abi_version,
            pid: self.pid,
            game: shared.game.clone(),
            at: shared.moment(),
            time_scale: shared.clocks.time_scale,
            screen: [shared.clocks.screen.x as u32, shared.clocks.screen.y as u32],
            seed: shared.boot.seed,
            frames_running,
            lockstep: self.lockstep.is_some(),
            run: self.active_run().map(|result| result.run),
        }
    }

    fn schema(&self) -> Value {
        // The code that derives it would add three times its size to every game.
        let generated = include_str!("../../../../bindings/schemas/port.schema.json");
        let mut schema: Value = serde_json::from_str(generated).unwrap_or_default();
        schema["commands"] =
            self.shared.lock().commands.iter().map(|(name, command)| (name.clone(), command.schema())).collect();
        schema
    }
}
