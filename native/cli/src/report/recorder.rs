//! Encodes a video on a thread of its own.

use statebridge_video::{Error, Video};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};

/// Frames that wait for the encoder: three seconds of play. It bounds memory, and the wait at the end of a run.
const QUEUED_FRAMES: usize = 45;

/// A PNG, and the real time at which it was taken.
type Frame = (Vec<u8>, f64);

pub struct Recorder {
    /// The real time of the first frame.
    pub start: Option<f64>,
    path: PathBuf,
    frames: SyncSender<Frame>,
    /// The latest frame, if it found the queue full. The end of a run is never left out.
    waiting: Option<Frame>,
    encoder: JoinHandle<(Result<bool, Error>, Option<Error>)>,
}

impl Recorder {
    pub fn start(path: PathBuf) -> Self {
        let (frames, queue) = mpsc::sync_channel(QUEUED_FRAMES);
        let video = Video::new(&path);
        Self { start: None, path, frames, waiting: None, encoder: thread::spawn(|| encode(video, queue)) }
    }

    /// Where the encoder cannot keep up, frames are left out: the video gets choppier, and keeps its timing.
    pub fn add(&mut self, png: Vec<u8>, seconds: f64) {
        self.start.get_or_insert(seconds);
        self.waiting = match self.frames.try_send((png, seconds)) {
            Err(TrySendError::Full(frame)) => Some(frame),
            _ => None,
        };
    }

    /// The file, if there is one, and what went wrong.
    pub fn finish(self) -> (Option<PathBuf>, Option<String>) {
        if let Some(frame) = self.waiting {
            self.frames.send(frame).ok();
        }
        drop(self.frames);
        match self.encoder.join() {
            Ok((Ok(true), error)) => (Some(self.path), error.map(|error| format!("part of the video: {error}"))),
            Ok((Ok(false), None)) => (None, Some("the video: the game sent no frames".into())),
            Ok((Ok(false), Some(error)) | (Err(error), _)) => (None, Some(format!("the video: {error}"))),
            Err(_) => (None, Some("the video: the encoder broke".into())),
        }
    }
}

/// Returns whether a file was written, and why the first frame that was refused is not in it.
fn encode(mut video: Video, queue: Receiver<Frame>) -> (Result<bool, Error>, Option<Error>) {
    let first_error = queue.iter().fold(None, |first, (png, seconds)| first.or(video.add(&png, seconds).err()));
    (video.finish(), first_error)
}
