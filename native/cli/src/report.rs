//! What a run leaves behind for people and for CI.

pub mod case;
mod frame_plot;
mod html;
pub mod junit;
mod markdown;
pub mod model;
pub(crate) mod ownership;
mod pictures;
mod plain;
mod recorder;
mod summary;

pub use pictures::Pictures;
pub use plain::{failure, table};

use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use model::{ScenarioReport, Suite};
use statebridge_protocol::Secrets;

/// Writes `result.json`, `junit.xml`, `report.md` and `report.html`. One that fails does not stop the others.
/// A file of such a name that is not an unedited report stays, and is an error.
pub fn write(suite: &Suite, folder: &Path, secrets: &Secrets) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let suite = suite.redacted(secrets)?;
    let mut stored = suite.clone();
    stored.scenarios.iter_mut().for_each(|report| report.relate_to(folder));
    let save = |name: &str, text: io::Result<String>| ownership::replace(folder, name, text?.as_bytes());
    let outcomes = [
        save("result.json", serde_json::to_string_pretty(&stored).map(|text| text + "\n").map_err(io::Error::from)),
        save("junit.xml", junit::render(&suite, secrets)),
        save("report.md", Ok(markdown::render(&stored))),
        save("report.html", html::render(&suite, folder, secrets)),
    ];
    outcomes.into_iter().collect()
}

impl Suite {
    /// A copy with no secret in its text.
    pub fn redacted(&self, secrets: &Secrets) -> serde_json::Result<Self> {
        let mut suite = self.clone();
        if !secrets.is_empty() {
            suite.label = suite.label.map(|label| secrets.redact(&label).into_owned());
            suite.scenarios.iter_mut().try_for_each(|report| report.redact(secrets))?;
        }
        Ok(suite)
    }
}

impl ScenarioReport {
    /// The paths of evidence are the CLI's own, and have to keep leading to their files.
    fn redact(&mut self, secrets: &Secrets) -> serde_json::Result<()> {
        let mut attempts = mem::take(&mut self.attempts);
        attempts.iter_mut().try_for_each(|attempt| attempt.redact(secrets))?;
        let (stills, video, player_log) =
            (mem::take(&mut self.media.stills), self.media.video.take(), self.player_log.take());
        let mismatch = mem::take(&mut self.media.mismatch);
        let mut value = serde_json::to_value(&*self)?;
        secrets.redact_json(&mut value);
        *self = Self { attempts, player_log, ..serde_json::from_value(value)? };
        (self.media.stills, self.media.video, self.media.mismatch) = (stills, video, mismatch);
        Ok(())
    }

    /// Gives the paths of evidence from `folder`, so that the folder can be moved.
    fn relate_to(&mut self, folder: &Path) {
        for path in self.evidence_paths() {
            *path = crate::text::slashed(&relative(path, folder)).into();
        }
        self.attempts.iter_mut().for_each(|attempt| attempt.relate_to(folder));
    }
}

fn relative(path: &Path, folder: &Path) -> PathBuf {
    let absolute = |path| std::path::absolute(path).unwrap_or_default();
    absolute(path).strip_prefix(absolute(folder)).unwrap_or(path).to_owned()
}
