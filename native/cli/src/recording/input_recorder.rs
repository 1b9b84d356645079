//! Records what a person does with the game's own pointer.

use super::{Recording, as_written};
use crate::client::{self, Client};
use parking_lot::Mutex;
use statebridge_protocol::{Event, Request, Snapshot, SnapshotParams, Topic, Topics};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

/// A dialog that a person has read is open for longer than this.
const LOOK_EVERY: Duration = Duration::from_millis(150);

/// Adds each click, hold and drag to a recording until it is finished or dropped.
pub struct InputRecorder {
    stop: DropGuard,
    task: JoinHandle<BTreeSet<String>>,
}

impl InputRecorder {
    /// Opens a connection of its own to the game of `client`.
    pub async fn start(client: &Client, recording: Arc<Mutex<Recording>>) -> Result<Self, client::Error> {
        let client = client.connect_again().await?;
        client.call::<Topics>(&Request::Subscribe(Topics { topics: vec![Topic::Pointer] })).await?;
        // Once this is answered, the frame has taken up the subscription too.
        look(&client, &recording).await?;
        let stop = CancellationToken::default();
        let stopped = stop.clone();
        let task = tokio::spawn(async move {
            let mut problems = BTreeSet::new();
            if let Err(error) = follow(&client, &recording, &stopped, &mut problems).await {
                problems.insert(format!("the recording ended early: {error}"));
            }
            problems
        });
        Ok(Self { stop: stop.drop_guard(), task })
    }

    /// Whether it has stopped by itself, as when the game ends.
    pub fn has_ended(&self) -> bool {
        self.task.is_finished()
    }

    /// Stops, and says what could not be recorded.
    pub async fn finish(self) -> BTreeSet<String> {
        drop(self.stop);
        self.task.await.unwrap_or_default()
    }
}

async fn snapshot(client: &Client) -> Result<Option<Snapshot>, client::Error> {
    match client.call(&Request::Snapshot(SnapshotParams { clickable: true, detailed: false })).await {
        Err(client::Error::Refused(_)) if client.is_editor_out_of_play().await => {
            Err(client::Error::Closed("the Editor left Play mode".into()))
        }
        // A game that has lost the focus may stand still.
        Err(client::Error::Refused(_)) => Ok(None),
        answer => answer.map(Some),
    }
}

async fn look(client: &Client, recording: &Mutex<Recording>) -> Result<(), client::Error> {
    snapshot(client).await?.inspect(|snapshot| recording.lock().saw(snapshot));
    Ok(())
}

async fn follow(
    client: &Client,
    recording: &Mutex<Recording>,
    stop: &CancellationToken,
    problems: &mut BTreeSet<String>,
) -> Result<(), client::Error> {
    loop {
        let last_round = stop.is_cancelled();
        let mut screen = snapshot(client).await?;
        let mut timeout = if last_round { Duration::ZERO } else { LOOK_EVERY };
        while let Some(notification) = client.notification_within(std::mem::take(&mut timeout)).await? {
            let mut recording = recording.lock();
            screen.take_if(|screen| screen.at.frame < notification.frame).inspect(|screen| recording.saw(screen));
            match notification.event {
                Event::Pointer(gesture) => {
                    problems.extend(gesture.problem);
                    match as_written(&gesture.step, &[]) {
                        Ok(step) => step.into_iter().for_each(|step| recording.add(*step, gesture.target.as_deref())),
                        Err(error) => _ = problems.insert(error.to_string()),
                    }
                }
                Event::Lagged { .. } => _ = problems.insert("some gestures came too fast, and were missed".into()),
                _ => {}
            }
        }
        screen.inspect(|screen| recording.lock().saw(screen));
        if last_round {
            return Ok(());
        }
    }
}
