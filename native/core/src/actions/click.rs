//! `click` and `double_click`.

use super::pointer::{self};
use super::timing::await_fixed_update_if_read;
use crate::context::{ActionContext, ActionError, ActionResult, ResolvedTarget};
use crate::scene::{GestureKind, Obstacle};
use crate::{Motion, NodeId};
use statebridge_protocol::Failure;

pub(super) async fn click(cx: &ActionContext<'_>, target: &ResolvedTarget) -> ActionResult {
    press_and_release(cx, target, false).await
}

async fn press_and_release(cx: &ActionContext<'_>, target: &ResolvedTarget, is_there: bool) -> ActionResult {
    let press = pointer::press_from(cx, target, is_there).await?;
    cx.frames.next_act().await?;
    if !matches!(&press.target, ResolvedTarget::Hit(hit_point, _) if !hit_point.listener.is_poll()) {
        await_fixed_update_if_read(cx).await?;
    }
    // What acts on the press alone has had all that it needs, and may well be gone or covered by now.
    let waits = pressed_for_click(&press.target).is_some();
    let (ResolvedTarget::Hit(hit_point, _), true) = (&press.target, waits || press.has_moved) else {
        return pointer::release(cx, &press, press.point()).await;
    };
    match cx.hit_tester.confirm_release(hit_point).await {
        Ok(now) => {
            pointer::set(cx, Motion::Release, now.point).await;
            match pointer::follow_physics(cx, &now, GestureKind::Press, Motion::Release).await {
                Err(error) if waits || error.is_final() => Err(error),
                Err(_) => Ok(()),
                Ok(_) => pointer::check_heard(cx, &press).await,
            }
        }
        // The game has only now asked whether the pointer is over that UI, which `check_heard` deals with.
        Err(Obstacle::Covered(by)) if press.through == Some(by) => pointer::release(cx, &press, press.point()).await,
        // An object may put itself away in OnMouseDown.
        Err(obstacle) if !waits || hit_point.hears_mouse_down && !matches!(obstacle, Obstacle::Covered(_)) => {
            pointer::release(cx, &press, press.point()).await
        }
        Err(obstacle) => {
            let failure = cx.scene.blame(hit_point.node, &obstacle);
            pointer::abandon(cx).await?;
            Err(ActionError::NotYet(Failure {
                message: format!("between press and release, {}", failure.message),
                ..failure
            }))
        }
    }
}

pub(super) async fn double_click(cx: &ActionContext<'_>, target: &ResolvedTarget) -> ActionResult {
    click(cx, target).await?;
    let Err(error) = press_and_release(cx, target, true).await else { return Ok(()) };
    Err(cx.targets.to_fatal(error, None).await.with_prefix("after the first click"))
}

/// The object that waits for the release in order to take a click. A control that acts on the press,
/// such as a slider, does not wait just because a panel around it takes clicks.
fn pressed_for_click(target: &ResolvedTarget) -> Option<NodeId> {
    let ResolvedTarget::Hit(hit_point, _) = target else { return None };
    hit_point
        .handlers
        .click
        .filter(|click| hit_point.handlers.press != Some(hit_point.node) || *click == hit_point.node)
}
