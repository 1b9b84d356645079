//! Puts a scenario together from its file, its defaults and the files that it includes.

mod rules;
mod settings;
mod steps;

use std::path::{Path, PathBuf};

use statebridge_protocol::{Action, Span, Step, ValidationError, rpc};

use super::diagnostic::Diagnostic;
use super::document::Location;
use super::loaded::{Layout, Loaded};
use super::schema::{self, ScenarioFile};
use super::tree::{self, Node};
use super::variables::Scope;
use super::{files, limits};
use steps::WrittenStep;

#[derive(Default)]
pub struct Assembly {
    /// All but its steps.
    loaded: Loaded,
    steps: Vec<WrittenStep>,
    /// The lists of `after`, the last to be played first.
    after: Vec<Vec<WrittenStep>>,
    /// How many steps have been read.
    count: usize,
    rule_spots: Vec<Location>,
    /// Where each rule is switched off.
    switches: Vec<Location>,
    /// The files being expanded, outermost first: the real path of each, and the path as it is shown.
    open_files: Vec<(PathBuf, PathBuf)>,
}

pub(super) fn open(path: &Path, scope: &Scope) -> Result<Node, Diagnostic> {
    let root = tree::parse(scope.read(path)?)?;
    scope.spend(root.location.document.text.len(), &root.location)?;
    schema::check_version(&root)?;
    Ok(root)
}

pub fn open_defaults(folder: &Path, scope: &Scope) -> Result<Option<Node>, Diagnostic> {
    let root = files::defaults_file(folder)?.map(|path| open(&path, scope)).transpose()?;
    Ok(root.filter(|root| !root.is_empty()))
}

impl Assembly {
    /// With `is_part`, it is for a game in which the `before` and `after` of the defaults are seen to.
    pub fn scenario(path: &Path, is_part: bool, scope: &Scope) -> Result<Loaded, Diagnostic> {
        let root = open(path, scope)?;
        let defaults = open_defaults(root.location.document.folder(), scope)?;
        let scope = &scope.with_files(Some(&root), defaults.as_ref())?;
        let file = ScenarioFile::read(&root, scope)?;
        let mut assembly = Self::default();
        assembly.add_rules(&root, scope)?;
        assembly.add_settings(file, &root, defaults.as_ref(), scope)?;
        defaults.iter().try_for_each(|defaults| assembly.add_rules(defaults, scope))?;

        let files = Vec::from_iter(defaults.iter().filter(|_| !is_part).chain([&root]));
        assembly.add_between(&files, scope, |assembly| assembly.add_steps(schema::steps_of(&root), scope))?;
        assembly.checked(path)
    }

    /// With no steps.
    pub fn defaults(folder: &Path, scope: &Scope) -> Result<Loaded, Diagnostic> {
        Ok(Self::of_defaults(open_defaults(folder, scope)?.as_ref(), scope)?.0.loaded)
    }

    /// The defaults, around a step that only waits for frames.
    pub fn opening(folder: &Path, scope: &Scope) -> Result<Loaded, Diagnostic> {
        let root = open_defaults(folder, scope)?;
        let (mut assembly, scope) = Self::of_defaults(root.as_ref(), scope)?;
        assembly.add_between(&Vec::from_iter(&root), &scope, |assembly| {
            assembly.push(
                Step { name: Some("frames run".into()), ..Action::Wait(Span::Frames(10)).into() },
                None,
                None,
            );
            Ok(())
        })?;
        assembly.checked(root.as_ref().map_or(folder, |root| &root.location.document.path))
    }

    fn of_defaults(root: Option<&Node>, scope: &Scope) -> Result<(Self, Scope), Diagnostic> {
        let (mut assembly, scope) = (Self::default(), scope.with_files(None, root)?);
        if let Some(root) = root {
            assembly.add_defaults(root, &scope)?;
            assembly.add_rules(root, &scope)?;
        }
        Ok((assembly, scope))
    }

    /// Adds the `before` of each file, the scenario's own steps, and the `after` of each file in reverse.
    fn add_between(
        &mut self,
        files: &[&Node],
        scope: &Scope,
        add_own: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        files.iter().try_for_each(|root| self.add_before(root, scope))?;
        self.loaded.layout.before = self.steps.len();
        add_own(self)?;
        let of_parts = std::mem::take(&mut self.after);
        files.iter().try_for_each(|root| self.add_after(root, scope))?;
        self.after.extend(of_parts);
        Ok(())
    }

    fn checked(mut self, path: &Path) -> Result<Loaded, Diagnostic> {
        self.switch_rules_off()?;
        let (mut spots, mut layout) = (Vec::new(), Layout { before: self.loaded.layout.before, ..Layout::default() });
        layout.after = self.after.iter().rev().map(Vec::len).collect();
        let all = std::mem::take(&mut self.steps).into_iter().chain(self.after.drain(..).rev().flatten());
        for (index, WrittenStep { step, location, number, awaited }) in all.enumerate() {
            self.loaded.scenario.steps.push(step);
            spots.push(location);
            layout.numbers.push(number);
            layout.awaited.extend(awaited.map(|name| (index, name)));
        }
        self.loaded.layout = layout;

        if let Err(ValidationError { step, message }) = self.loaded.scenario.check([]) {
            let location = step.and_then(|index| spots[index].clone()).or_else(|| self.invalid_rule());
            return Err(location.map_or_else(|| invalid(path, &message), |location| location.error(&message)));
        }
        let sent = serde_json::to_string(&self.loaded.scenario).unwrap_or_default();
        if sent.len() > limits::SENT_BYTES {
            let limit = limits::SENT_BYTES.div_ceil(1 << 20);
            let message = format!("{} expands to more than the {limit} MiB that a game accepts", path.display());
            return Err(Diagnostic::in_file(path, message));
        }
        rpc::weigh(&sent).map_err(|message| invalid(path, &message))?;
        Ok(self.loaded)
    }
}

fn invalid(path: &Path, message: &str) -> Diagnostic {
    Diagnostic::in_file(path, format!("{}: {message}", path.display()))
}
