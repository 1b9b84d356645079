//! The result of a job as it grows, and the events that tell the client of it.

use std::cell::{Cell, RefCell};

use statebridge_protocol::{
    Action, ActionRecord, Evidence, GameView, HostTask, PictureReason, Rule, RunEvent, RunResult, Status, StepResult,
    Suspension, limits,
};

use super::error::ActionError;
use super::targets::ResolvedTarget;
use crate::clock::Now;
use crate::engine::Engine;
use crate::game::Game;
use crate::scene::{self, GestureKind, HitPoint, Scene};
use crate::{FrameEvent, Job, JobKind, NodeId, RequestId};

/// No more than this is needed to record an ordinary action.
const USUAL_RECORD_BYTES: usize = 1_024;
const VIDEO_FRAME_SECONDS: f64 = 1.0 / 15.0;

pub(crate) struct Results<'a> {
    engine: &'a Engine,
    scene: &'a Scene,
    request_id: RequestId,
    job: &'a Job,
    pub run: RefCell<RunResult>,
    step: Cell<usize>,
    /// When the last input or command ended.
    last_input: &'a Cell<Option<Now>>,
    /// What counts against [`limits::RECORDED_BYTES`].
    recorded_bytes: Cell<usize>,
    next_video_frame: Cell<f64>,
    is_action_coming: Cell<bool>,
    /// With the id of its picture.
    screen_before_action: RefCell<Option<(GameView, Option<u64>)>>,
    /// That of the latest action whose changes were recorded.
    last_view: RefCell<Option<GameView>>,
    /// What last kept the step from its target.
    waited_for: RefCell<Option<String>>,
}

impl<'a> Results<'a> {
    pub fn new(game: &'a Game, request_id: RequestId, job: &'a Job) -> Self {
        let Game { engine, scene, last_input, .. } = game;
        let seed = engine.shared.lock().boot.seed;
        let run = RefCell::new(RunResult { seed, ..RunResult::unreached(request_id, &job.params.scenario) });
        let (step, recorded_bytes, next_video_frame, last_view, waited_for) = Default::default();
        let (is_action_coming, screen_before_action) = Default::default();
        Self {
            engine,
            scene,
            request_id,
            job,
            run,
            step,
            last_input,
            recorded_bytes,
            next_video_frame,
            is_action_coming,
            screen_before_action,
            last_view,
            waited_for,
        }
    }

    pub fn emit(&self, event: RunEvent) {
        self.run.borrow_mut().follow(&event);
        if self.job.kind != JobKind::ArmedRules {
            self.engine.emit(FrameEvent::Run(self.request_id, event));
        }
    }

    pub fn is_single_step(&self) -> bool {
        !self.job.is_run()
    }

    /// The index of the step that is playing.
    pub fn step(&self) -> usize {
        self.step.get()
    }

    /// Whether this run or a later one compares a number with what is remembered under the name.
    pub fn is_used_as_number(&self, name: &str) -> bool {
        self.job.params.later_numbers.contains(name) || self.job.params.scenario.remembered_numbers().contains(name)
    }

    /// Asks the client to do its part of the step.
    pub fn suspend(&self, task: HostTask) {
        self.engine.emit(FrameEvent::Suspended(Suspension { run: self.request_id, step: self.step(), task }));
    }

    pub fn last_input(&self) -> Option<Now> {
        self.last_input.get()
    }

    pub fn begin_step(&self, index: usize) {
        self.step.set(index);
        self.waited_for.take();
        self.update_step(|step| (step.status, step.started) = (Status::Running, Some(self.engine.now().at())));
        self.report_step();
    }

    pub fn end_step(&self, status: Status) {
        self.update_step(|step| (step.status, step.ended) = (status, Some(self.engine.now().at())));
        self.report_step();
    }

    fn report_step(&self) {
        let result = Box::new(self.run.borrow().steps[self.step()].clone());
        self.emit(RunEvent::Step { index: self.step(), result });
    }

    pub fn update_step(&self, change: impl FnOnce(&mut StepResult)) {
        change(&mut self.run.borrow_mut().steps[self.step()]);
    }

    pub fn step_value(&self) -> serde_json::Value {
        self.run.borrow().steps[self.step()].value.clone()
    }

    pub fn warn(&self, warning: String) {
        self.update_step(|step| {
            if !step.warnings.contains(&warning) {
                step.warnings.push(warning);
            }
        });
    }

    pub async fn take_picture(&self, reason: PictureReason, name: Option<String>) -> Result<u64, String> {
        let picture = self.scene.capture(self.request_id, reason, name).await?;
        let id = picture.id;
        self.run.borrow_mut().pictures.push(picture);
        Ok(id)
    }

    pub(super) async fn take_video_frame_if_due(&self) {
        let real_time = self.engine.now().at().real_time;
        if self.job.params.evidence.video && real_time >= self.next_video_frame.get() {
            let taken = self.scene.capture(self.request_id, PictureReason::Video, None).await;
            self.next_video_frame.set(if taken.is_ok() { real_time + VIDEO_FRAME_SECONDS } else { f64::INFINITY });
        }
    }

    /// Keeps why the step's target could not be used in this frame, for the record of its action.
    pub fn note_wait(&self, error: &ActionError) {
        if self.job.params.evidence.changes {
            self.waited_for.replace(match error {
                ActionError::Absent => Some("the target is absent or inactive".into()),
                ActionError::Blocked(node, obstacle) => Some(self.scene.blame(*node, obstacle).message),
                ActionError::Ambiguous(_) => Some("several objects match".into()),
                ActionError::NotYet(failure) => Some(failure.message.clone()),
                ActionError::Failed(_) | ActionError::RunFailed(_) => None,
            });
        }
    }

    /// Called in the last frame before input or a command. A try that ends before that leaves no evidence.
    pub(super) async fn keep_screen_before_action(&self) {
        let Evidence { actions, changes, .. } = self.job.params.evidence;
        if self.is_action_coming.take() && !self.engine.has_changed_game() && (actions || changes) {
            let ui = scene::visible_ui(self.scene).await;
            let view = GameView { ui, state: self.engine.shared.lock().state.clone() };
            let picture = if actions { self.take_picture(PictureReason::Action, None).await.ok() } else { None };
            self.screen_before_action.replace(Some((view, picture)));
        }
    }

    /// Describes the target before the action changes it.
    pub async fn begin_record(&self, action: &Action, target: &ResolvedTarget, rule: Option<&Rule>) -> ActionRecord {
        let mut record = ActionRecord {
            step: self.step(),
            rule: rule.map(Rule::title),
            source: rule.and_then(|rule| rule.source.clone()),
            action: action.to_string(),
            target: target.node().map(|node| self.scene.path(node)),
            waited_for: self.waited_for.borrow().clone().filter(|_| rule.is_none()),
            ..ActionRecord::default()
        };
        self.is_action_coming.set(true);
        self.screen_before_action.take();
        if matches!(target, ResolvedTarget::Object(_) | ResolvedTarget::None) {
            return record;
        }
        if let ResolvedTarget::Hit(HitPoint { node, handlers, .. }, GestureKind::Press) = target {
            let is_ancestor = |handler: &NodeId| handler != node && self.scene.is_within(*node, *handler);
            record.handled_by = handlers.click.or(handlers.press).filter(is_ancestor).map(|it| self.scene.path(it));
        }
        if let Some(node) = target.node() {
            record.selector = self.scene.selector_for(node).await;
            let state = self.scene.node_state(node).await.ok();
            record.rect = state.and_then(|state| Some(state.shape.as_ref()?.to_rect(self.engine.screen())));
        }
        record
    }

    /// A rule can repeat a long record without end, so past a limit only the verb of such a one is kept.
    pub fn add_record(&self, action: &Action, mut record: ActionRecord) {
        if let Some((view, picture)) = self.screen_before_action.take() {
            record.picture = picture;
            let Evidence { actions, changes, .. } = self.job.params.evidence;
            record.changes = changes.then(|| view.changes_since(self.last_view.borrow().as_ref()));
            record.ui = if actions { view.ui.clone() } else { Vec::new() };
            self.last_view.replace(Some(view));
        }
        let excess = serde_json::to_vec(&record).map_or(0, |json| json.len()).saturating_sub(USUAL_RECORD_BYTES);
        self.recorded_bytes.set(self.recorded_bytes.get().saturating_add(excess));
        if excess > 0 && self.recorded_bytes.get() > limits::RECORDED_BYTES {
            let ActionRecord { at, step, rect, picture, interrupted, .. } = record;
            record = ActionRecord {
                at,
                step,
                rect,
                picture,
                interrupted,
                action: action.verb().into(),
                ..ActionRecord::default()
            };
            self.last_view.take();
            self.warn("the run's records grew too large, so its later actions are listed without details".into());
        }
        if action.spec().acts() {
            self.last_input.set(Some(self.engine.now()));
        }
        self.emit(RunEvent::Action { action: Box::new(record) });
    }
}
