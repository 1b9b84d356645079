//! The verbs, a file for each. A verb is an `async fn` of an [`ActionContext`], its arguments and its target.
//!
//! Unless its comment says otherwise, each function starts and ends in [`Phase::Observe`](crate::Phase::Observe).

mod background;
mod call;
mod choose;
mod click;
mod drag;
mod hold;
mod hover;
mod key;
mod looks_like;
mod members;
mod pinch;
mod pointer;
mod press;
mod remember;
mod report;
mod scroll_to;
mod scrollbar;
mod slide;
mod stick;
mod swipe;
mod timing;
mod typing;

pub(crate) use call::{check_command_spelling, prepare_call};

use statebridge_protocol::{Action, ActionRecord, Cause, Effect, Failure, Rule};

use crate::context::{ActionContext, ActionResult, Attempt, ResolvedTarget};

/// Who asks for an action.
#[derive(Default)]
pub(crate) struct Origin<'a> {
    pub rule: Option<&'a Rule>,
    /// It is one of the rule's `steps`, and not the first.
    pub is_later_step: bool,
    /// It is the step's own, so `log` conditions count from it.
    pub is_of_step: bool,
}

/// Tries an action once on a target that was found in this frame, and records what the game got.
pub(crate) async fn perform(
    cx: &ActionContext<'_>,
    action: &Action,
    target: &ResolvedTarget,
    origin: Origin<'_>,
) -> Attempt {
    let spec = action.spec();
    if matches!(spec.effect, Effect::Read | Effect::Report) {
        return cx.attempt(Box::pin(dispatch(cx, action, target))).await;
    }
    let record = cx.results.begin_record(action, target, origin.rule).await;
    let earlier_mark = cx.action_log_mark.get();
    if origin.is_of_step {
        cx.action_log_mark.set(Some(cx.engine.shared.lock().logs.end().lines));
    }
    // Forgets what came before this action.
    cx.engine.take_first_change();
    let _pace = spec.span.map(|_| cx.frames.pace.real_speed());
    let attempt = cx.attempt(async {
        Box::pin(dispatch(&ActionContext { pointer: pointer::choose(cx, &spec)?, ..*cx }, action, target)).await
    });
    // A pause would lengthen the gesture.
    let attempt = cx.engine.every_frame(true, attempt).await;
    let interrupted = attempt.outcome.is_err();
    if interrupted && !attempt.delivered {
        cx.action_log_mark.set(earlier_mark);
    } else if let Some(at) = cx.engine.take_first_change() {
        cx.results.add_record(action, ActionRecord { at, interrupted, is_later_step: origin.is_later_step, ..record });
    }
    attempt
}

async fn dispatch(cx: &ActionContext<'_>, action: &Action, target: &ResolvedTarget) -> ActionResult {
    match action {
        Action::Click(_) | Action::RightClick(_) => click::click(cx, target).await,
        Action::DoubleClick(_) => click::double_click(cx, target).await,
        Action::Hover(it) => hover::hover(cx, it, target).await,
        Action::Wheel(it) => hover::wheel(cx, it, target).await,
        Action::Press(it) => press::press(cx, &it.target, target).await,
        Action::Release(it) => press::release(cx, it.as_ref()).await,
        Action::Hold(it) => hold::hold(cx, it, target).await,
        Action::Drag(it) => drag::drag(cx, it, target).await,
        Action::Swipe(it) => swipe::swipe(cx, it, target).await,
        Action::Pinch(it) => pinch::pinch(cx, it, target).await,
        Action::Type(it) => typing::type_text(cx, it, target).await,
        Action::Choose(it) => choose::choose(cx, it, target).await,
        Action::Slide(it) => slide::slide(cx, it, target).await,
        Action::ScrollTo(it) => scroll_to::scroll_to(cx, it).await,
        Action::Key(it) => key::key(cx, it).await,
        Action::KeyDown(it) => key::key_down(cx, it).await,
        Action::KeyUp(it) => key::key_up(cx, it).await,
        Action::Stick(it) => stick::stick(cx, it).await,
        Action::Background(it) => background::background(cx, *it).await,
        Action::LooksLike(it) => looks_like::looks_like(cx, it).await,
        Action::Call(it) => call::call(cx, it).await,
        Action::Get(it) => members::get(cx, it, target).await,
        Action::Set(it) => members::set(cx, it, target).await,
        Action::Remember(it) => remember::remember(cx, it).await,
        Action::Note(it) => report::note(cx, it),
        Action::Screenshot(it) => report::screenshot(cx, it.clone()).await,
        Action::Audit(it) => report::audit(cx, &it.clone().unwrap_or_default()).await,
        // The runner plays the waits, since rules fire during them. The command line plays the others.
        Action::Wait(_)
        | Action::Expect(_)
        | Action::Play(_)
        | Action::Restart(_)
        | Action::Pause(_)
        | Action::Include(_) => {
            Err(Failure::new(Cause::Bridge, format!("`{}` is not played in the game", action.verb())).into())
        }
    }
}
