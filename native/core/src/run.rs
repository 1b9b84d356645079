//! Playing a job: its steps in order, and its verdict.

mod armed;
mod idle_rules;
mod rule_steps;
mod rules;
mod steps;
mod waits;

pub(crate) use armed::ArmedRules;

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use statebridge_protocol::{
    Cause, Condition, Failure, PictureReason, RunEvent, RunResult, Scenario, Span, Status, Step,
};

use crate::clock::Deadline;
use crate::context::{ActionContext, ActionResult, with_context};
use crate::game::Game;
use crate::{FrameEvent, Job, JobKind, Op, RequestId, scene};

/// Errors that the last step causes often come a frame or two later.
const TRAILING_FRAMES: usize = 3;
/// Errors that the last input causes may wait for an animation or a server.
const TRAILING_SECONDS: f64 = 0.5;
/// Checks that hold at once take no frame, and thousands of them must not all fall into one.
const STEPS_PER_FRAME: usize = 16;

/// Plays a job to its end, and leaves the game as it found it whatever happens.
pub(crate) async fn job(game: Rc<Game>, request_id: RequestId, job: Rc<Job>, cancelled: Rc<Cell<bool>>) {
    if job.is_run() {
        game.scene.numbers.remembered.replace(job.params.remembered.clone());
        game.scene.numbers.remembered_texts.replace(job.params.remembered_texts.clone());
    }
    if game.armed.are_new.take() {
        game.latches.retain(|rule| !game.armed.has(rule));
    }
    if job.is_run() && !job.params.continues {
        game.action_log_mark.set(None);
        game.last_input.set(None);
        game.latches.retain(|rule| game.armed.has(rule));
    }
    game.latches.begin_job(&game.scene, &job.params.scenario.rules).await;
    if job.kind == JobKind::ArmedRules {
        with_context(&game, request_id, &job, async |cx| between_steps(cx, &game, &job, &cancelled).await).await;
    } else {
        let result = with_context(&game, request_id, &job, async |cx| run(cx, &game, &job, &cancelled).await).await;
        game.engine.emit(FrameEvent::Run(request_id, RunEvent::Ended { result: Box::new(result) }));
    }
    game.scene.forget_matches();
}

async fn unless_cancelled(cancelled: &Cell<bool>, work: impl Future<Output = ActionResult>) -> ActionResult {
    let mut work = Box::pin(work);
    // Commands arrive between frames, so a cancel never finds the task waiting for an answer.
    poll_fn(|context| match cancelled.get() {
        true => Poll::Ready(Err(Failure::new(Cause::Cancelled, "the run was cancelled").into())),
        false => work.as_mut().poll(context),
    })
    .await
}

async fn between_steps(cx: &ActionContext<'_>, game: &Game, job: &Job, cancelled: &Cell<bool>) {
    prepare_input(cx, job).await;
    let failure = match unless_cancelled(cancelled, game.armed.fire(cx, job)).await {
        Err(error) if !cancelled.get() => Some(cx.targets.explain(error, None).await),
        _ => None,
    };
    cx.input.abandon_gestures().await;
    cx.engine.ask(Op::End).await;
    if !cancelled.get() {
        game.armed.keep(cx.results.run.take().actions, failure);
    }
}

async fn run(cx: &ActionContext<'_>, game: &Game, job: &Job, cancelled: &Cell<bool>) -> RunResult {
    cx.results.emit(RunEvent::Started { at: cx.engine.now().at() });
    cx.engine.ask_each(game.lockstep.unfreeze_for(&job.params.scenario.steps)).await;
    let outcome = unless_cancelled(cancelled, async {
        if job.owns_armed_rules {
            game.armed.hand_over(cx)?;
        }
        play_steps(cx, job).await
    });
    let stopped_by = match outcome.await.and(check_logger(cx, job).await) {
        Ok(()) => None,
        Err(error) => Some(cx.targets.explain(error, None).await),
    };
    if !job.is_run() || job.params.keeps_input && stopped_by.is_none() {
        cx.input.abandon_gestures().await
    } else {
        cx.input.release_input().await
    }
    cx.engine.ask(Op::End).await;
    cx.engine.ask_each(game.lockstep.unfreeze_for(&[])).await;

    let passed = conclude(cx, job, stopped_by) == Status::Passed;
    if job.params.evidence.end && !cancelled.get() {
        // The port has told the client why there is no picture, and the verdict stands without one.
        _ = cx.results.take_picture(if passed { PictureReason::End } else { PictureReason::Failure }, None).await;
    }
    let failure = cx.results.run.borrow().failure.clone();
    let ui = match &failure {
        _ if !job.is_run() || cancelled.get() => Vec::new(),
        Some(failure) => cx.engine.spread(scene::ui_at_failure(cx.scene, &failure.objects)).await,
        None if job.params.evidence.changes && !job.params.skip_final_wait => {
            cx.engine.spread(scene::visible_ui(cx.scene)).await
        }
        None => Vec::new(),
    };
    if let Some(Failure { cause, .. }) = failure {
        let lines = cx.engine.spread(idle_rules::never_matched(cx, &job.params.scenario, cause)).await;
        let mut result = cx.results.run.borrow_mut();
        result.failure.iter_mut().for_each(|it| it.message.extend(lines.iter().map(|line| format!("\n{line}"))));
    }
    RunResult { ui, ..cx.results.run.take() }
}

async fn prepare_input(cx: &ActionContext<'_>, Job { params, .. }: &Job) {
    let (gives_input, route) = (params.scenario.gives_input(), cx.route);
    let device = (gives_input && route.adds_device).then_some(Op::Plug(route.pointer));
    let begin = Op::Begin { touches_panels: gives_input && route.touches_panels };
    cx.engine.ask_each([Some(begin), device, params.turbo.then_some(Op::Turbo)].into_iter().flatten()).await;
}

async fn play_steps(cx: &ActionContext<'_>, job: &Job) -> ActionResult {
    let params = &job.params;
    prepare_input(cx, job).await;
    cx.frames.error_logs.borrow_mut().collect(cx.engine, None)?;
    for index in 0..params.scenario.steps.len() {
        let earlier = index.checked_sub(STEPS_PER_FRAME).and_then(|index| cx.results.run.borrow().steps[index].started);
        if earlier.is_some_and(|started| started.frame == cx.engine.frame()) {
            cx.frames.end_frame().await?;
        }
        let needs_every_frame =
            cx.frames.budgets.is_in_use || needs_every_frame(&params.scenario, &params.scenario.steps[index]);
        cx.engine.every_frame(needs_every_frame, steps::play_step(cx, &params.scenario, index)).await?;
    }
    if !job.is_run() {
        return Ok(());
    }
    for _ in 0..TRAILING_FRAMES {
        cx.frames.end_frame().await?;
    }
    if let Some(input) = cx.results.last_input().filter(|_| !params.skip_final_wait) {
        let (end, _pace) = (Deadline::new(input, Span::Game(TRAILING_SECONDS)), cx.frames.pace.real_speed());
        while !end.has_passed(&cx.engine.now()) {
            cx.frames.end_frame().await?;
        }
    }
    cx.frames.budgets.end_run().await?;
    if !params.partial && cx.results.run.borrow().steps.iter().all(|step| step.status == Status::Skipped) {
        return Err(Failure::new(Cause::NothingRan, "no step ran, so nothing was checked").into());
    }
    Ok(())
}

/// Whether the step's outcome could depend on a frame in which it did not look.
fn needs_every_frame(scenario: &Scenario, step: &Step) -> bool {
    let (spec, mut has_stable) = (step.action.spec(), false);
    let conditions = scenario.rules.iter().chain(spec.rules).filter_map(|rule| rule.when.as_ref());
    for condition in conditions.chain(spec.condition) {
        condition.walk(&mut |part| has_stable |= matches!(part, Condition::Stable(_)));
    }
    has_stable || step.stays.is_some()
}

/// That no error was logged says nothing if none could be.
async fn check_logger(cx: &ActionContext<'_>, job: &Job) -> ActionResult {
    const MUTED: &str = "the game has muted Debug.unityLogger, so its errors cannot be seen";
    if !cx.engine.ask_whether(Op::LoggerMuted).await || job.params.scenario.logs.allow_muted {
        return Ok(());
    }
    if !job.is_run() {
        cx.results.warn(MUTED.into());
        return Ok(());
    }
    let advice = "leave it on in test builds, or say `logs: {allow_muted: true}`";
    Err(Failure::new(Cause::LostLogs, format!("{MUTED}; {advice}")).into())
}

/// Gives the verdict, from what stopped the steps and from the log.
fn conclude(cx: &ActionContext<'_>, job: &Job, stopped_by: Option<Failure>) -> Status {
    let mut errors = cx.frames.error_logs.borrow_mut();
    // With `logs.stop`, the first error has already ended the run and is in `stopped_by`.
    _ = errors.collect(cx.engine, Some(cx.results.step()));
    let mut result = cx.results.run.borrow_mut();
    let now = cx.engine.now().at();
    let running = result.steps.iter().position(|step| step.status == Status::Running);
    let stopped_by = stopped_by.map(|failure| Failure { step: failure.step.or(running), ..failure });
    result.status = Status::Passed;
    if let Some(mut failure) = errors.judge(stopped_by) {
        if let Some(step) = failure.step.map(|index| &mut result.steps[index]) {
            step.fail(&failure);
            step.ended.get_or_insert(now);
            failure.source = failure.source.or(step.source.clone());
        }
        result.status = failure.status();
        result.failure = Some(failure);
    }
    for step in result.steps.iter_mut().filter(|step| step.status == Status::Running) {
        (step.status, step.ended) = (Status::Unverified, Some(now));
    }
    result.ended = now;
    result.remembered.clone_from(&cx.scene.numbers.remembered.borrow());
    result.remembered_texts.clone_from(&cx.scene.numbers.remembered_texts.borrow());
    result.clock_shift = cx.engine.shared.lock().boot.clock_shift;
    if job.is_run() {
        errors.fill_in(cx.engine, &mut result);
        result.state.clone_from(&cx.engine.shared.lock().state);
    }
    result.status
}
