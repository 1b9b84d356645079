//! `call`: one of the game's own commands.

use crate::Op;
use crate::context::{ActionContext, ActionError, ActionResult};
use crate::scene::{is_typo, nearest};
use serde_json::Value;
use statebridge_protocol::{Call, Cause, Failure, ValueMatch, inline};

/// A call whose arguments have been checked.
pub(crate) struct Prepared<'a> {
    command: &'a str,
    returns: Option<&'a ValueMatch>,
    arguments: Vec<String>,
}

/// A rule waits for its command to be registered, but not if the game has one that it is a typo for.
pub(crate) fn check_command_spelling(cx: &ActionContext<'_>, Call { command, .. }: &Call) -> ActionResult {
    let shared = cx.engine.shared.lock();
    let mut others = shared.commands.keys().take_while(|_| !shared.commands.contains_key(command));
    let Some(known) = others.find(|known| is_typo(command, known)) else { return Ok(()) };
    Err(Failure::new(Cause::Command, format!("the game has no command `{command}`; did you mean `{known}`?")).into())
}

/// A command that is not registered may be by the time its scene has loaded.
pub(crate) fn prepare_call<'a>(cx: &ActionContext<'_>, call: &'a Call) -> ActionResult<Prepared<'a>> {
    let Call { command, args, returns, .. } = call;
    let shared = cx.engine.shared.lock();
    let Some(known) = shared.commands.get(command) else {
        let names = || shared.commands.keys().map(String::as_str);
        let hint = match (nearest(command, names()).first(), names().take(20).collect::<Vec<_>>().join(", ")) {
            (Some(near), _) => format!("did you mean `{near}`?"),
            (None, all) if all.is_empty() => "register it with Bridge.Command".into(),
            (None, all) => format!("it has {all}"),
        };
        return Err(ActionError::NotYet(Failure::new(
            Cause::Command,
            format!("the game has no command `{command}`; {hint}"),
        )));
    };
    let arguments =
        known.arguments(args).map_err(|fault| Failure::new(Cause::Command, format!("`{command}` {fault}")))?;
    Ok(Prepared { command, returns: returns.as_ref(), arguments })
}

pub(super) async fn call(cx: &ActionContext<'_>, call: &Call) -> ActionResult {
    let call = prepare_call(cx, call)?;
    cx.frames.next_act().await?;
    let pending = begin_call(cx, &call).await?;
    cx.frames.end_frame().await?;
    if pending {
        await_call(cx, &call).await?;
    }
    check_return(cx, &call).await
}

/// In `Act`. Returns whether the command goes on.
pub(super) async fn begin_call(cx: &ActionContext<'_>, call: &Prepared<'_>) -> ActionResult<bool> {
    take_return(cx, call, Op::Call { command: call.command.into(), arguments: call.arguments.clone() }).await
}

pub(super) async fn await_call(cx: &ActionContext<'_>, call: &Prepared<'_>) -> ActionResult {
    while take_return(cx, call, Op::AwaitCall).await? {
        if cx.frames.is_late() {
            let message = format!("`{}` had not finished after {}", call.command, cx.frames.timeout());
            return Err(Failure::new(Cause::Timeout, message).into());
        }
        cx.frames.end_frame().await?;
    }
    Ok(())
}

async fn take_return(cx: &ActionContext<'_>, call: &Prepared<'_>, op: Op) -> ActionResult<bool> {
    let answer = cx.engine.ask_texts(op).await;
    let answer = answer.map_err(|error| Failure::new(Cause::Command, format!("`{}` failed: {error}", call.command)))?;
    let Some(json) = answer.into_iter().next() else { return Ok(true) };
    cx.results.update_step(|step| step.value = serde_json::from_str(&json).unwrap_or(json.into()));
    Ok(false)
}

/// Once the command has ended. It has had its effect, so it is not called again.
pub(super) async fn check_return(cx: &ActionContext<'_>, call: &Prepared<'_>) -> ActionResult {
    let Some(test) = call.returns else { return Ok(()) };
    let (value, subject) = (cx.results.step_value(), || format!("`{}`", call.command));
    let fits = cx.scene.numbers.either_way(async || cx.scene.value_fits(test, &value, subject)).await;
    if fits.map_err(|reason| Failure::new(Cause::UnclearNumber, reason))? {
        return Ok(());
    }
    let returned = if value == Value::Null { "nothing".into() } else { inline(&value) };
    let message = format!("{} returned {returned}, not {}", subject(), cx.scene.numbers.describe_value(test));
    Err(Failure::new(Cause::Mismatch, message).into())
}
