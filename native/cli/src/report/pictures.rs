//! Stores the pictures of one attempt: stills as PNG files, and the frames of a video as an MP4.

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use statebridge_protocol::{Picture, PictureReason, PictureRef};

use super::model::Media;
use super::recorder::Recorder;

const PROBLEMS_KEPT: usize = 8;
const NAME_CHARS: usize = 48;

/// Never fails a run: what goes wrong is listed in [`Media::problems`].
pub struct Pictures {
    folder: PathBuf,
    recorder: Option<Recorder>,
    /// Why a frame of the video did not arrive. That matters only if none did.
    lost_frame: Option<String>,
    media: Media,
}

impl Pictures {
    /// `folder` must exist.
    pub fn new(folder: &Path, video: bool) -> Self {
        let recorder = video.then(|| Recorder::start(folder.join("video.mp4")));
        Self { folder: folder.to_owned(), recorder, lost_frame: None, media: Media::default() }
    }

    /// Writes a still, or hands a frame to the encoder without waiting for it.
    pub fn add(&mut self, picture: Picture) {
        let png = match &picture.error {
            Some(error) => Err(error.clone()),
            None => BASE64_STANDARD.decode(&picture.png).map_err(|error| error.to_string()),
        };
        match png.and_then(|png| self.store(&picture, png)) {
            Err(reason) if picture.reason == PictureReason::Video => self.lost_frame = Some(reason),
            Err(reason) => self.note(format!("a picture was not saved: {reason}")),
            Ok(()) => {}
        }
    }

    fn store(&mut self, picture: &Picture, png: Vec<u8>) -> Result<(), String> {
        let name = match picture.reason {
            PictureReason::Failure => "failure",
            PictureReason::End => "end",
            PictureReason::Request => "screenshot",
            PictureReason::Action => "action",
            PictureReason::Video => {
                if let Some(recorder) = &mut self.recorder {
                    recorder.add(png, picture.at.real_time);
                }
                return Ok(());
            }
        };
        let path = self.path(picture.id, name);
        fs::write(&path, png).map_err(|error| error.to_string())?;
        self.media.stills.insert(picture.id, path);
        Ok(())
    }

    pub fn add_mismatch(&mut self, pictures: Vec<(&str, Vec<u8>)>) {
        for (name, png) in pictures {
            // No picture of the game's has the id 0.
            let path = self.path(0, name);
            match fs::write(&path, png) {
                Ok(()) => self.media.mismatch.push((name.into(), path)),
                Err(error) => self.note(format!("a picture was not saved: {error}")),
            }
        }
    }

    /// Waits for the video. `taken`, the result's `pictures`, names the files of `screenshot` steps.
    pub fn finish(mut self, taken: &[PictureRef]) -> Media {
        for (id, name) in taken.iter().filter_map(|picture| Some((picture.id, picture.name.as_deref()?))) {
            let named = self.path(id, name.trim_end_matches(".png"));
            if let Some(path) = self.media.stills.get_mut(&id)
                && fs::rename(&*path, &named).is_ok()
            {
                *path = named;
            }
        }
        self.media.video_start = self.recorder.as_ref().and_then(|recorder| recorder.start);
        if let Some((video, problem)) = self.recorder.take().map(Recorder::finish) {
            let lost = self.lost_frame.filter(|_| video.is_none()).map(|reason| format!("the video: {reason}"));
            self.media.problems.extend(lost.or(problem));
            self.media.video = video;
        }
        self.media
    }

    /// The id in front keeps names apart, also where case is ignored, and clear of `CON` and `NUL` on Windows.
    fn path(&self, id: u64, name: &str) -> PathBuf {
        let safe = |character: char| if character.is_alphanumeric() || character == '_' { character } else { '-' };
        let name: String = name.chars().take(NAME_CHARS).map(safe).collect();
        self.folder.join(format!("{id:04}-{}.png", name.trim_matches('-')))
    }

    fn note(&mut self, problem: String) {
        if self.media.problems.len() < PROBLEMS_KEPT && !self.media.problems.contains(&problem) {
            self.media.problems.push(problem);
        }
    }
}
