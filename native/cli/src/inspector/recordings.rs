//! The recordings of one inspector. Each is of one game, and is kept until the inspector ends.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use statebridge_protocol::{LaunchSettings, Scenario, Screen};

use super::api::Problem;
use crate::recording::{InputRecorder, Recording, as_written};
use crate::scenario::Loaded;
use crate::session::GameSession;

type SharedRecording = Arc<Mutex<Recording>>;

#[derive(Default)]
pub struct Recordings {
    /// Each with what could not be recorded.
    all: Mutex<Vec<(SharedRecording, BTreeSet<String>)>>,
    /// It feeds the last of them.
    recorder: tokio::sync::Mutex<Option<InputRecorder>>,
}

impl Recordings {
    /// Does nothing while one is running.
    pub async fn start(&self, game: &GameSession, defaults: &Loaded) -> Result<(), Problem> {
        if self.running().await.is_some() {
            return Ok(());
        }
        let [width, height] = game.info().await?.screen.map(|side| side.try_into().unwrap_or(0));
        let Scenario { logs, input, launch, .. } = defaults.scenario.clone();
        let screen = (width > 0 && height > 0).then_some(Screen { width, height });
        let header = Scenario { logs, input, launch: LaunchSettings { screen, ..launch }, ..Scenario::default() };
        let recording = Arc::new(Mutex::new(Recording::new(as_written(&header, &defaults.secrets)?)));
        let input_recorder = InputRecorder::start(game.client()?, Arc::clone(&recording)).await?;
        let mut recorder = self.recorder.lock().await;
        let mut all = self.all.lock();
        all.pop_if(|(last, _)| last.lock().is_empty());
        all.push((recording, BTreeSet::new()));
        *recorder = Some(input_recorder);
        Ok(())
    }

    pub async fn stop(&self) {
        let mut recorder = self.recorder.lock().await;
        if let Some(recorder) = recorder.take() {
            let problems = recorder.finish().await;
            self.all.lock().last_mut().into_iter().for_each(|(_, kept)| kept.clone_from(&problems));
        }
    }

    /// The one that takes steps now. One whose game has ended takes no more.
    pub async fn running(&self) -> Option<SharedRecording> {
        if self.recorder.lock().await.as_ref()?.has_ended() {
            self.stop().await;
            return None;
        }
        self.all.lock().last().map(|(recording, _)| Arc::clone(recording))
    }

    pub fn get(&self, index: usize) -> Result<SharedRecording, Problem> {
        Ok(Arc::clone(&self.all.lock().get(index).ok_or("there is no such recording")?.0))
    }

    /// That one, or else the latest.
    pub async fn shown(&self, index: Option<usize>) -> Option<Value> {
        let is_running = self.running().await.is_some();
        let all = self.all.lock();
        let lengths = Vec::from_iter(all.iter().map(|(recording, _)| recording.lock().len()));
        let index = index.unwrap_or(usize::MAX).min(all.len().checked_sub(1)?);
        let (recording, problems) = (all[index].0.lock(), &all[index].1);
        let draft = (!recording.is_empty()).then(|| recording.draft());
        let mut advice = draft.as_ref().map(|draft| draft.advice.clone()).unwrap_or_default();
        if draft.as_ref().is_some_and(|draft| draft.has_added_waits) {
            advice.push("the file also waits for each dialog that was answered to go, as you did".into());
        }
        Some(json!({
            "index": index,
            "lengths": lengths,
            "running": is_running,
            "steps": recording.steps(),
            "problems": problems,
            "advice": advice,
            "clicks": draft.as_ref().map_or(&[][..], |draft| &draft.clicks),
            "yaml": draft.as_ref().map(|draft| draft.yaml()),
        }))
    }
}
