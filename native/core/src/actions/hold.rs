//! `hold`: a long press, which may end with a game command.

use super::call::{await_call, begin_call, check_return, prepare_call};
use super::pointer::{self};
use super::timing::each_frame_of;
use crate::context::{ActionContext, ActionError, ActionResult, ResolvedTarget};
use crate::scene::{GestureKind, Listener};
use statebridge_protocol::Hold;

pub(super) async fn hold(cx: &ActionContext<'_>, hold: &Hold, target: &ResolvedTarget) -> ActionResult {
    let call = hold.before_release.as_ref().map(|call| prepare_call(cx, call)).transpose()?;
    let press = pointer::press(cx, target).await?;
    each_frame_of(cx, hold.span, async |_| {}).await?;
    // OnMouseUpAsButton is all that such an object hears, and it needs the release too.
    if let ResolvedTarget::Hit(hit_point, _) = &press.target
        && hit_point.listener == Listener::Message
        && !hit_point.hears_mouse_down
        && let Err(obstacle) = cx.hit_tester.check(hit_point, GestureKind::Press, hit_point.point).await
    {
        pointer::abandon(cx).await?;
        return Err(ActionError::Blocked(hit_point.node, obstacle));
    }
    let pending = match &call {
        Some(call) => begin_call(cx, call).await?,
        None => false,
    };
    match pointer::release(cx, &press, press.point()).await {
        // The command must not be called twice.
        Err(error) if call.is_some() => return Err(cx.targets.to_fatal(error, None).await),
        outcome => outcome?,
    }
    let Some(call) = call else { return Ok(()) };
    if pending {
        await_call(cx, &call).await?;
    }
    check_return(cx, &call).await
}
