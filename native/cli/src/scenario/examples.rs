//! `examples`: rows of variables, written in the scenario or in a CSV file.

use std::path::Path;

use super::document::Location;
use super::tree::{Node, Value};
use super::variables::{self, Scope};
use super::{Diagnostic, Loaded, assemble, files, limits, traps};
use crate::text::shortened;

const LABEL_CHARS: usize = 80;

pub struct Example {
    pub fields: Vec<(String, Node)>,
    pub location: Location,
}

/// Empty if the scenario has none.
pub fn read(path: &Path, scope: &Scope) -> Result<Vec<Example>, Diagnostic> {
    let root = assemble::open(path, scope)?;
    let Some(entry) = root.entry("examples") else { return Ok(Vec::new()) };
    let node = &entry.value;
    let examples = match &node.value {
        Value::List(rows) => {
            let example = |row: &Node| Ok(Example { fields: variables::fields(row)?, location: row.location.clone() });
            rows.iter().map(example).collect::<Result<_, Diagnostic>>()?
        }
        Value::Scalar { .. } => {
            let defaults = assemble::open_defaults(root.location.document.folder(), scope)?;
            let name = scope.with_vars_of(Some(&root))?.with_vars_of(defaults.as_ref())?.fill(node)?.text;
            let file = files::beside(&root.location.document, &name);
            if !scope.may_include(&file) {
                return Err(node.location.error(format!("`{name}` is outside the working folder")));
            }
            from_csv(&file, scope).map_err(|error| error.or_at(&node.location))?
        }
        Value::Empty => return Err(traps::empty(node, Some(entry))),
        Value::Map(_) => {
            let error = node.location.error("`examples` is a list of maps, or the name of a CSV file");
            return Err(error.help("start each row with `- `"));
        }
    };
    match examples.get(limits::EXAMPLES) {
        Some(extra) => Err(extra.location.error(format!("a scenario may have at most {} examples", limits::EXAMPLES))),
        None if examples.is_empty() => Err(node.location.error("there are no examples, so nothing would be played")),
        None => Ok(examples),
    }
}

fn from_csv(path: &Path, scope: &Scope) -> Result<Vec<Example>, Diagnostic> {
    let document = scope.read(path)?;
    let lines: Vec<_> = Location { document: document.clone(), bytes: 0..0, line: 1, column: 1 }.lines().collect();
    // Spreadsheets separate with `;` where numbers have a decimal comma. No variable has any of these in its name.
    let header = document.text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let delimiter = header.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);

    let (mut names, mut examples) = (None::<csv::StringRecord>, Vec::new());
    for record in reader.from_reader(document.text.as_bytes()).into_records() {
        let record = record.map_err(|error| Diagnostic::in_file(path, format!("{}: {error}", path.display())))?;
        // A record's position is that of the blank lines before it.
        let from = record.position().map_or(0, |position| position.line() as usize - 1);
        let line = lines.iter().skip(from).find(|line| !line.text().trim().is_empty());
        let Some(line) = line.filter(|_| record.iter().any(|cell| !cell.is_empty())) else { continue };
        let location = line.moved(0..line.text().trim_end().len());
        match &names {
            None => names = Some(check_header(record, &location)?),
            Some(names) => examples.push(row(names, &record, location)?),
        }
        if examples.len() > limits::EXAMPLES {
            break;
        }
    }
    Ok(examples)
}

fn check_header(names: csv::StringRecord, location: &Location) -> Result<csv::StringRecord, Diagnostic> {
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let error = |message| location.error(message).help("the first row names the variables, one in each column");
        variables::check_name(name).map_err(error)?;
        if names.iter().take(index).any(|earlier| earlier == name) {
            return Err(error(format!("two columns are called `{name}`")));
        }
    }
    Ok(names)
}

fn row(names: &csv::StringRecord, cells: &csv::StringRecord, location: Location) -> Result<Example, Diagnostic> {
    let is_named = |index: usize| names.get(index).is_some_and(|name| !name.is_empty());
    if let Some((index, _)) = cells.iter().enumerate().find(|(index, cell)| !cell.is_empty() && !is_named(*index)) {
        let error = location.error(format!("column {} has a value and no name", index + 1));
        return Err(error.help("put a value in double quotes if the separator is a part of it"));
    }
    if let Some(name) = names.iter().skip(cells.len()).find(|name| !name.is_empty()) {
        return Err(location.error(format!("this row ends before the column `{name}`")));
    }
    let named = names.iter().zip(cells).filter(|(name, _)| !name.is_empty());
    let fields = named.map(|(name, cell)| (name.to_owned(), Node::plain(cell, location.clone()))).collect();
    Ok(Example { fields, location })
}

/// Gives each result a name of its own, unless the scenario's `name` uses the fields to that end.
pub fn tell_apart(scenarios: &mut [Loaded], examples: &[Example]) {
    let label = |example: &Example| {
        let fields = example.fields.iter().map(|(name, node)| format!("{name}: {}", node.text().unwrap_or_default()));
        shortened(&fields.collect::<Vec<_>>().join(", "), LABEL_CHARS).to_string()
    };
    let by_fields = examples.iter().map(|example| format!(" ({})", label(example)));
    for endings in [Vec::from_iter(by_fields), (1..=examples.len()).map(|row| format!(", row {row}")).collect()] {
        let names: std::collections::HashSet<_> = scenarios.iter().map(|loaded| &loaded.scenario.name).collect();
        if names.len() < scenarios.len() {
            scenarios
                .iter_mut()
                .zip(endings)
                .for_each(|(loaded, end)| *loaded.scenario.name.get_or_insert_default() += &end);
        }
    }
}
