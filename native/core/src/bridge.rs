//! The frame's side of the core: runs the tasks that commands start, one phase at a time.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use statebridge_protocol::Rect;

use crate::game::Game;
use crate::scene::{self, StateWatcher, UiWatcher};
use crate::{Clocks, Fact, FrameCommand, FrameEvent, Job, Op, Phase, Read, RequestId, SharedHandle, run};

type Task = Pin<Box<dyn Future<Output = ()>>>;

/// The port gives no request this id.
const ARMED_RULES: RequestId = 0;
/// Each looks at the whole scene, so a client that sends many must not have them all served at once.
const HEAVY_READS_AT_ONCE: usize = 2;
/// Each object that a sweep visits costs about five engine calls.
const SWEEP_OBJECTS: u32 = 128;
/// Each name that is read again makes about 50 bytes of garbage, so most frames read none.
const SWEEP_NAMES: u32 = 48;
const FRAMES_BETWEEN_NAMES: u64 = 5;
/// Just after input.
const BUSY_SWEEP_NAMES: u32 = 96;

/// Call [`begin`](Self::begin) at each phase while it [is busy](Self::is_busy), then
/// [`exchange`](Self::exchange) until no ops come back.
#[derive(Default)]
pub struct Bridge {
    game: Rc<Game>,
    /// Those that have not had their turn in this phase, and those that have.
    due: VecDeque<Task>,
    waiting: VecDeque<Task>,
    /// Whether ops were given out in this phase.
    has_asked: bool,
    reads: Vec<(RequestId, Read)>,
    jobs: VecDeque<(RequestId, Rc<Job>, Rc<Cell<bool>>)>,
    /// The job that holds the game, with its flag for cancelling. The task has the other handle on the flag.
    playing: Option<(RequestId, Rc<Cell<bool>>)>,
    /// The reads that are under way. Each one's task has another handle, and ends if this one goes.
    reading: Vec<Rc<RequestId>>,
    state_watcher: Option<StateWatcher>,
    /// Empty while its task has it.
    ui_watcher: Option<Rc<RefCell<Option<UiWatcher>>>>,
    /// Whether anyone subscribes to the real pointer. The task that follows it has another handle while it runs.
    follows_pointer: Rc<Cell<bool>>,
    release_input: bool,
    quit: bool,
    /// The last frame in which the mirror was brought up to date.
    synced: Option<u64>,
}

impl Bridge {
    pub fn new(shared: SharedHandle) -> Self {
        Self { game: Rc::new(Game::new(shared)), ..Self::default() }
    }

    /// Takes effect at the next [`Phase::Observe`].
    pub fn handle_command(&mut self, command: FrameCommand) {
        match command {
            FrameCommand::Play(request_id, job) => self.jobs.push_back((request_id, job.into(), Rc::default())),
            FrameCommand::Arm(job) => {
                if job.is_none() {
                    self.handle_command(FrameCommand::Cancel(ARMED_RULES));
                }
                self.game.armed.set(job.map(|job| *job));
            }
            FrameCommand::Cancel(request_id) => {
                self.jobs.retain(|(queued, ..)| *queued != request_id);
                self.reads.retain(|(queued, _)| *queued != request_id);
                self.reading.retain(|reading| **reading != request_id);
                self.playing.iter().filter(|(playing, _)| *playing == request_id).for_each(|(_, flag)| flag.set(true));
            }
            FrameCommand::Read(request_id, read) => self.reads.push((request_id, read)),
            FrameCommand::Watch { ui, state } => {
                self.state_watcher = state.then(StateWatcher::default);
                self.ui_watcher = ui.then(|| Rc::new(RefCell::new(Some(UiWatcher::default()))));
            }
            FrameCommand::Resume(answer) => {
                if self.playing.as_ref().is_some_and(|(playing, _)| *playing == answer.run) {
                    self.game.resumption.replace(Some(*answer));
                }
            }
            FrameCommand::ReleaseInput => self.release_input = true,
            FrameCommand::Lockstep(on) => self.game.lockstep.on.set(on),
            FrameCommand::FollowPointer(on) => self.follows_pointer.set(on),
            FrameCommand::Quit => self.quit = true,
        }
    }

    /// Runs a task of a test's own from the next phase on.
    #[cfg(test)]
    pub(crate) fn spawn(&mut self, task: impl AsyncFnOnce(&Game) + 'static) {
        let game = self.game.clone();
        self.waiting.push_back(Box::pin(async move { task(&game).await }));
    }

    /// Whether the next frame has anything to do.
    pub fn is_busy(&self) -> bool {
        !(self.waiting.is_empty() && self.due.is_empty() && self.reads.is_empty() && self.jobs.is_empty())
            || self.state_watcher.is_some()
            || self.ui_watcher.is_some()
            || self.game.armed.due(&self.game).is_some()
            || self.release_input
            || self.game.input.is_busy()
            || self.quit
            || !self.game.scene.masks.borrow().awaited.is_empty()
            || self.game.lockstep.is_busy()
            || self.follows_pointer.get()
    }

    pub fn begin(&mut self, phase: Phase, clocks: Clocks) {
        {
            let mut shared = self.game.engine.shared.lock();
            (shared.clocks, shared.frame_is_counted) = (clocks, phase != Phase::Observe);
        }
        let seconds = (clocks.at.game_time - self.game.engine.now().at().game_time) as f32;
        self.game.engine.begin_phase(phase, clocks);
        self.has_asked = false;
        self.game.engine.budget.renew();
        self.due.append(&mut self.waiting);
        if phase == Phase::Observe {
            self.start_tasks();
        } else if phase == Phase::Act && (self.playing.is_some() || self.game.input.is_busy()) {
            let game = self.game.clone();
            self.due.push_back(Box::pin(async move { game.input.update_axes(seconds).await }));
        }
    }

    fn start_tasks(&mut self) {
        self.playing.take_if(|(_, flag)| Rc::strong_count(flag) == 1);
        if std::mem::take(&mut self.release_input) {
            let game = self.game.clone();
            self.due.push_back(Box::pin(async move { game.input.release_input().await }));
        }
        let armed = self.game.armed.due(&self.game);
        let must_yield = !self.jobs.is_empty() || armed.is_none();
        self.game.armed.must_yield.update(|already| must_yield || already && self.playing.is_some());
        if self.playing.is_none()
            && let Some((request_id, job, cancelled)) =
                self.jobs.pop_front().or(armed.map(|job| (ARMED_RULES, job, Rc::default())))
        {
            self.playing = Some((request_id, cancelled.clone()));
            self.due.push_back(Box::pin(run::job(self.game.clone(), request_id, job, cancelled)));
        }
        if self.follows_pointer.get() && Rc::strong_count(&self.follows_pointer) == 1 {
            self.due.push_back(Box::pin(crate::pointer_recorder::follow_pointer(
                self.game.clone(),
                self.follows_pointer.clone(),
            )));
        }
        self.start_reads();
        self.start_watchers();
        let needs_mirror = self.playing.is_some()
            || self.follows_pointer.get()
            || !self.reading.is_empty()
            || self.ui_watcher.is_some();
        let pictures = self.game.scene.masks.borrow().awaited.clone();
        if !pictures.is_empty() {
            let game = self.game.clone();
            self.due.push_front(Box::pin(async move { scene::find_masks(&game.scene, pictures).await }));
        }
        let mut upkeep = if needs_mirror { self.mirror_upkeep() } else { Vec::new() };
        upkeep.extend(self.game.lockstep.op());
        upkeep.extend(std::mem::take(&mut self.quit).then_some(Op::Quit));
        let game = self.game.clone();
        self.due.push_front(Box::pin(async move { drop(game.engine.ask_each(upkeep).await) }));
    }

    fn start_reads(&mut self) {
        self.reading.retain(|reading| Rc::strong_count(reading) > 1);
        let mut heavy = self.reading.len();
        let is_due = |(_, read): &mut (RequestId, Read)| {
            heavy += usize::from(!matches!(read, Read::Clocks));
            matches!(read, Read::Clocks) || heavy <= HEAVY_READS_AT_ONCE
        };
        for (request_id, read) in self.reads.extract_if(.., is_due) {
            let is_of_scene = matches!(read, Read::Snapshot(_) | Read::Find(_));
            let answer = answer(self.game.clone(), request_id, read);
            if is_of_scene {
                let handle = Rc::new(request_id);
                self.reading.push(handle.clone());
                self.due.push_back(Box::pin(async move { while_wanted(&handle, answer).await }));
            } else {
                self.due.push_back(Box::pin(answer));
            }
        }
    }

    fn start_watchers(&mut self) {
        self.state_watcher.iter_mut().for_each(|watcher| watcher.report_changes(&self.game.scene));
        if let Some((slot, mut watcher)) = self.ui_watcher.clone().and_then(|slot| slot.take().map(|it| (slot, it))) {
            let game = self.game.clone();
            self.due.push_front(Box::pin(async move {
                while_wanted(&slot, game.engine.spread(watcher.report_changes(&game.scene))).await;
                slot.replace(Some(watcher));
            }));
        }
    }

    fn mirror_upkeep(&mut self) -> Vec<Op> {
        let frame = self.game.engine.frame();
        let was_idle = self.synced.replace(frame).map(|synced| synced + 1 < frame);
        self.game.scene.ui_is_stale.update(|is_stale| is_stale || was_idle == Some(true));
        let mut ops = vec![Op::Sync { fresh: was_idle != Some(false) }];
        // A read scans what it needs.
        if self.game.scene.wants_sweep.take() && (self.playing.is_some() || self.ui_watcher.is_some()) {
            let busy = self.game.engine.has_just_acted();
            let quiet_names = if frame.is_multiple_of(FRAMES_BETWEEN_NAMES) { SWEEP_NAMES } else { 0 };
            ops.push(Op::Sweep { objects: SWEEP_OBJECTS, names: if busy { BUSY_SWEEP_NAMES } else { quiet_names } });
        }
        ops
    }

    /// Takes the answers to the last ops, each with the index of its op, and returns the next ops.
    /// None means that the phase is over.
    ///
    /// # Panics
    /// If one task takes an absurd amount of work.
    pub fn exchange(&mut self, facts: Vec<(usize, Fact)>) -> Vec<Op> {
        self.game.engine.shared.lock().is_bridge_working = true;
        let ops = self.poll_tasks(facts);
        let mut shared = self.game.engine.shared.lock();
        (shared.rounds, shared.is_bridge_working) = (shared.rounds + 1, ops.iter().any(Op::is_scan));
        ops
    }

    fn poll_tasks(&mut self, mut facts: Vec<(usize, Fact)>) -> Vec<Op> {
        if self.has_asked {
            let mut mirror = self.game.scene.mirror.borrow_mut();
            for (_, fact) in facts.extract_if(.., |(_, fact)| matches!(fact, Fact::Change(_))) {
                if let Fact::Change(change) = fact {
                    mirror.apply(change);
                }
            }
            self.game.engine.budget.spend_on_facts(facts.len());
            self.game.engine.facts.replace(Some(facts));
        }
        while let Some(task) = self.due.front_mut() {
            let finished = task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
            let ops = self.game.engine.ops.take();
            if !ops.is_empty() {
                self.has_asked = true;
                self.game.engine.budget.spend_on_ops(&ops, self.game.scene.mirror.borrow().ui_count());
                return ops;
            }
            self.waiting.extend(self.due.pop_front().filter(|_| !finished));
            self.game.engine.budget.renew();
        }
        Vec::new()
    }

    /// The areas to paint over in a picture, each of which shows a secret. `None` until the end of its frame.
    pub fn take_masks(&mut self, picture: u64) -> Option<Vec<Rect>> {
        let mut masks = self.game.scene.masks.borrow_mut();
        (!masks.awaited.contains(&picture)).then(|| masks.known.remove(&picture).unwrap_or_default())
    }

    pub fn take_events(&mut self) -> Vec<FrameEvent> {
        self.game.engine.events.take()
    }
}

/// Gives `work` up once nothing else holds `handle`. That happens between frames, when no answer is awaited.
async fn while_wanted<T>(handle: &Rc<T>, work: impl Future<Output = ()>) {
    let mut work = pin!(work);
    poll_fn(|context| if Rc::strong_count(handle) > 1 { work.as_mut().poll(context) } else { Poll::Ready(()) }).await
}

async fn answer(game: Rc<Game>, request_id: RequestId, read: Read) {
    match read {
        Read::Clocks => game.engine.emit(FrameEvent::Clocks(request_id)),
        Read::Snapshot(params) => game.engine.emit(FrameEvent::Snapshot(
            request_id,
            Box::new(game.engine.spread(scene::snapshot(&game.scene, params)).await),
        )),
        Read::Find(params) => {
            game.engine.emit(FrameEvent::Found(request_id, game.engine.spread(scene::find(&game.scene, &params)).await))
        }
        Read::Screenshot(reason) => drop(game.scene.capture(request_id, reason, None).await),
    }
}
