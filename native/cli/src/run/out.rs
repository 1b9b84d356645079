//! The folder that gets a run's reports and evidence.

use crate::cancel::Cancel;
use crate::launch::POLL;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

const REPORTS: [&str; 4] = ["result.json", "report.md", "junit.xml", "report.html"];
/// Removed whole at each run, so it has a name that no folder of the user's would have.
const EVIDENCE: &str = "statebridge-evidence";

/// Belongs to one run at a time. Files in it that runs do not write are left alone.
pub struct OutFolder {
    path: PathBuf,
    _lock: File,
}

impl OutFolder {
    /// Waits for any run that is using the folder, then removes what earlier runs left there.
    pub fn claim(path: &Path, cancel: &Cancel, waiting: impl FnOnce()) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        let lock = File::create(path.join(".statebridge-lock"))?;
        let mut waiting = Some(waiting);
        // Some network drives have no locks, and are used without.
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            if cancel.requested() {
                return Err(ErrorKind::Interrupted.into());
            }
            if let Some(tell) = waiting.take() {
                tell();
            }
            std::thread::sleep(POLL);
        }
        let removals = REPORTS.map(|name| fs::remove_file(path.join(name)));
        for removal in removals.into_iter().chain([fs::remove_dir_all(path.join(EVIDENCE))]) {
            removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
        }
        Ok(Self { path: path.into(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the evidence of an attempt goes. `number` counts the suite's scenarios from 1.
    pub fn evidence(&self, number: usize, file: &Path, retry: u32) -> PathBuf {
        let stem = file.file_stem().map_or("scenario".into(), |stem| stem.to_string_lossy());
        let stem: String = stem.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let retry = if retry == 0 { String::new() } else { format!("-retry{retry}") };
        self.path.join(EVIDENCE).join(format!("{number:02}-{stem}{retry}"))
    }
}
