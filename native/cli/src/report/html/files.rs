//! How the page shows the files beside it: pictures, links, and lines of scenarios.

use std::collections::HashMap;
use std::fs;
use std::path::{self, Path};

use askama::filters::urlencode;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use statebridge_protocol::{Secrets, Source};

use crate::recording::seen_from;
use crate::scenario::source_line;
use crate::text::printable;

/// PNG bytes in the page. Further pictures are shown from their files.
const EMBEDDED_BYTES: u64 = 16 << 20;

pub struct Files<'a> {
    pub folder: &'a Path,
    pub secrets: &'a Secrets,
    bytes_left: u64,
    lines: HashMap<String, SourceLine>,
}

#[derive(Clone, Serialize)]
pub struct SourceLine {
    place: String,
    /// These two are absent if the file is not on this machine.
    link: Option<String>,
    text: Option<String>,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Path, secrets: &'a Secrets) -> Self {
        Self { folder, secrets, bytes_left: EMBEDDED_BYTES, lines: HashMap::new() }
    }

    /// It begins with `./`, so that no name can make it a scheme.
    pub fn link(&self, file: &Path) -> String {
        let way = seen_from(&self.folder.join("report.html"), &path::absolute(file).unwrap_or_default());
        let Ok(encoded) = urlencode(way);
        format!("./{}", encoded.0)
    }

    /// The value of a `src`, or `None` if the file cannot be read.
    pub fn picture(&mut self, file: &Path) -> Option<String> {
        let Some(left) = self.bytes_left.checked_sub(file.metadata().ok()?.len()) else { return Some(self.link(file)) };
        self.bytes_left = left;
        Some(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(fs::read(file).ok()?)))
    }

    pub fn line(&mut self, source: &Source) -> SourceLine {
        let place = printable(&format!("{}:{}", source.file, source.line)).into_owned();
        if !self.lines.contains_key(&place) {
            let text = source_line(source).map(|(text, _)| text);
            let link = text.as_ref().map(|_| self.link(Path::new(&source.file)));
            let text = text.filter(|text| !self.secrets.appear_in(text)).map(|text| printable(text.trim()).into());
            self.lines.insert(place.clone(), SourceLine { place: place.clone(), link, text });
        }
        self.lines[&place].clone()
    }
}
