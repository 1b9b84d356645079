//! One run on the port, from the request to its result.

use std::time::Duration;

use statebridge_protocol::{Event, Failure, Request, RunEvent, RunId, RunParams, RunResult, Status};
use tokio_util::sync::CancellationToken;

use crate::baselines::Baselines;
use crate::client::{Client, Error};
use crate::wait::{interrupted, unless_cancelled};

const CANCEL_TIMEOUT: Duration = Duration::from_secs(2);
/// After this long without an event the game is asked for its clocks, so that a crash has a time, and whether the run
/// goes on, in case its end was among notifications that were dropped.
const QUIET: Duration = Duration::from_millis(250);

/// Keeps `result` up to date with what has been seen.
pub async fn follow(
    client: &Client,
    params: RunParams,
    baselines: &mut Baselines,
    cancel: &CancellationToken,
    observe: &mut impl FnMut(Event),
    result: &mut RunResult,
) -> Result<(), Failure> {
    let id: RunId = unless_cancelled(cancel, client.call(&Request::Run(Box::new(params)))).await??;
    result.run = id.run;
    while let Some(notification) = cancel.run_until_cancelled(client.notification_within(QUIET)).await {
        match notification?.map(|notification| notification.event) {
            Some(Event::Run { run, .. }) if run != id.run => {}
            Some(Event::Run { event: RunEvent::Ended { result: ended }, .. }) => {
                *result = *ended;
                return Ok(());
            }
            Some(Event::Suspended(suspension)) => {
                _ = cancel.run_until_cancelled(baselines.resume(client, suspension)).await.transpose()?
            }
            Some(event) => {
                if let Event::Run { event, .. } = &event {
                    result.follow(event);
                }
                observe(event);
            }
            None => {
                if let Some(ended) = cancel.run_until_cancelled(poll(client, id, result)).await.transpose()?.flatten() {
                    // Its last pictures may have come meanwhile.
                    std::iter::from_fn(|| client.queued_notification()).for_each(|it| observe(it.event));
                    *result = ended;
                    return Ok(());
                }
            }
        }
    }
    // The game's own result has the logs. Its verdict is replaced, as the run did not reach its end.
    let cancelled = client.call_within::<RunResult>(&Request::RunCancel(id), CANCEL_TIMEOUT).await;
    (result.logs, result.errors) = cancelled.map(|run| (run.logs, run.errors)).unwrap_or_default();
    Err(interrupted())
}

/// Returns the result of a run that has ended. Otherwise brings the clocks of `so_far` up to date.
async fn poll(client: &Client, id: RunId, so_far: &mut RunResult) -> Result<Option<RunResult>, Error> {
    let info = client.info().await?;
    if info.run == Some(id.run) {
        if so_far.status == Status::Running {
            so_far.ended = info.at;
        }
        return Ok(None);
    }
    let result: RunResult = client.call(&Request::RunStatus(id)).await?;
    Ok((result.status != Status::Running).then_some(result))
}
