//! The text of a file, and places in it.

use super::diagnostic::Diagnostic;
use super::limits;
use statebridge_protocol::Source;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Rc<Self>, Diagnostic> {
        let name = path.display();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Diagnostic::in_file(path, format!("cannot read {name}: {error}")))?;
        if bytes.len() > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            return Err(Diagnostic::in_file(path, format!("{name} is larger than the limit of {limit} MiB")));
        }
        // UTF-16 with no BOM passes for UTF-8, but for its zero bytes.
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(|| {
            Diagnostic::in_file(path, format!("{name} is not UTF-8 text")).help("save it with the encoding UTF-8")
        })?;
        Ok(Self::new(path, &text))
    }

    pub fn argument(text: &str) -> Rc<Self> {
        Self::new(Path::new("<argument>"), text)
    }

    /// YAML reads every kind of line break as `\n`, so nothing is lost by keeping only that.
    pub fn new(path: &Path, text: &str) -> Rc<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Rc::new(Self { path: path.to_owned(), text })
    }

    pub fn is_json(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    }

    /// The folder that relative paths in the document start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

/// A stretch of a document. The line and column of its start count from 1.
#[derive(Clone)]
pub struct Location {
    pub document: Rc<Document>,
    pub bytes: Range<usize>,
    pub line: usize,
    pub column: usize,
}

impl Location {
    pub fn text(&self) -> &str {
        &self.document.text[self.bytes.clone()]
    }

    /// The line on which the stretch starts, and the part of the line that it covers.
    pub fn in_line(&self) -> (&str, Range<usize>) {
        let (before, rest) = self.document.text.split_at(self.bytes.start);
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let end = before.len() + rest.find('\n').unwrap_or(rest.len());
        (&self.document.text[start..end], before.len() - start..self.bytes.end.min(end) - start)
    }

    /// Another part of the same line, given as bytes of that line.
    pub fn moved(&self, part: Range<usize>) -> Self {
        let (line, own) = self.in_line();
        let start = self.bytes.start - own.start;
        let column = line[..part.start].chars().count() + 1;
        Self { bytes: start + part.start..start + part.end, column, ..self.clone() }
    }

    /// Each line of the document.
    pub fn lines(&self) -> impl Iterator<Item = Self> {
        let mut end = 0;
        self.document.text.split_inclusive('\n').zip(1..).map(move |(text, line)| {
            end += text.len();
            Self { document: self.document.clone(), bytes: end - text.len()..end, line, column: 1 }
        })
    }

    pub fn source(&self) -> Source {
        Source { file: self.document.path.display().to_string(), line: self.line, column: self.column }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).or_at(self)
    }
}
