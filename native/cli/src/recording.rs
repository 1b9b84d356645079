//! Turns what an agent or a person did into a scenario.
//!
//! Tell a [`Recording`] of every step that was played, and show it the screen between them: only from what came and
//! went can it tell a dialog from a screen. Every press is a step, unless the user makes it a rule. It holds no
//! connection, but [`InputRecorder`] feeds one from a game.

mod editing;
mod input_recorder;
mod plan;
mod restore_references;
#[cfg(test)]
mod tests;
mod yaml;

pub use input_recorder::InputRecorder;
pub use restore_references::{as_written, written_selector};
pub use yaml::one_line;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use statebridge_protocol::{
    Action, Effect, Element, Scenario, Selector, SelectorFields, Snapshot, Status, Step, StepResult,
};

use crate::text::slashed;

/// The share of the screen from which an instantiated object that lies over controls is taken for a dialog.
const DIALOG_AREA: f32 = 0.25;

#[derive(Debug, Default)]
pub struct Recording {
    /// The name, saves and ignored logs of the scenario. Its rules and steps are not used.
    pub header: Scenario,
    entries: Vec<Entry>,
    last_id: u64,
    /// The selectors of the clicks that the user has made rules.
    rules: Vec<Selector>,
    /// Seconds of `wait` since the last entry.
    waited: f64,
    /// The paths of objects that were seen to lie over other controls.
    overlays: HashSet<String>,
    /// The dialogs on screen, each with the number of entries when it appeared.
    open: HashMap<String, usize>,
    /// The id of each control on screen, by its path.
    controls: HashMap<String, String>,
    /// For the path of each control, the number of entries whenever it was seen to be pressable.
    pressable: HashMap<String, Vec<usize>>,
}

#[derive(Debug)]
struct Entry {
    /// It stays the same when others are removed.
    id: u64,
    step: Step,
    waited: f64,
    press: Option<Press>,
}

/// A plain click on an object.
#[derive(Debug)]
struct Press {
    selector: Selector,
    path: String,
    id: Option<String>,
    /// The control was later seen disabled, gone or replaced, which would let a rule fire again.
    rearmed: bool,
    /// The control had left the screen before the next step was played.
    left: bool,
    dialog: Option<Answer>,
}

#[derive(Debug)]
struct Answer {
    /// The path of the dialog.
    path: String,
    /// It was seen gone before it was pressed again.
    closed: bool,
    /// A step other than a click was played while it was open, and a rule would close it too soon for that.
    examined: bool,
}

/// A scenario, and what its author should know about it.
#[derive(Debug, Default)]
pub struct Draft {
    pub scenario: Scenario,
    /// The names of the default rules that it switches off.
    pub rules_off: Vec<String>,
    pub advice: Vec<String>,
    /// It has an `expect: {gone}` that was not played.
    pub has_added_waits: bool,
    /// One for each selector that was clicked, in the order of their first use.
    pub clicks: Vec<Click>,
}

/// What the user can make a rule.
#[derive(Debug, serde::Serialize)]
pub struct Click {
    /// As [`Recording::make_rules`] takes it.
    pub selector: String,
    pub is_rule: bool,
    /// It answers a dialog or is part of a loop, so it may come in another order next time.
    pub may_vary: bool,
}

impl Draft {
    pub fn yaml(&self) -> String {
        yaml::write(&self.scenario, &self.rules_off)
    }
}

impl Recording {
    pub fn new(header: Scenario) -> Self {
        Self { header, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Takes in a snapshot made with `clickable`.
    pub fn saw(&mut self, snapshot: &Snapshot) {
        let shown: Vec<_> = snapshot.elements.iter().filter(|element| element.visible).collect();
        let controls: Vec<_> = shown.iter().copied().filter(|element| element.role.is_control()).collect();
        let now = self.entries.len();
        for element in shown.iter().filter(|element| element.name.ends_with("(Clone)")) {
            let large = element.rect.is_some_and(|rect| rect.width * rect.height >= DIALOG_AREA);
            let beneath = |other: &&Element| other.clickable == Some(false) && !is_within(&other.path, &element.path);
            if large && controls.iter().any(beneath) {
                self.overlays.insert(element.path.clone());
            }
        }
        let dialogs = controls.iter().filter_map(|control| self.dialog_of(&control.path));
        self.open = dialogs.map(|path| (path.to_owned(), self.open.get(path).copied().unwrap_or(now))).collect();
        self.controls = controls.iter().map(|control| (control.path.clone(), control.id.clone())).collect();
        for control in controls.iter().filter(|control| control.clickable == Some(true)) {
            let times = self.pressable.entry(control.path.clone()).or_default();
            times.extend((times.last() != Some(&now)).then_some(now));
        }

        if let Some(press) = self.entries.iter_mut().rfind(|it| !it.is_note()).and_then(|it| it.press.as_mut()) {
            press.left |= snapshot.elements.iter().all(|element| element.path != press.path);
        }
        let mut later_dialogs = HashSet::new();
        for press in self.entries.iter_mut().rev().filter_map(|entry| entry.press.as_mut()) {
            let same = |control: &&&Element| match &press.id {
                Some(id) => control.id == *id,
                None => is_within(&press.path, &control.path),
            };
            press.rearmed = press.rearmed || !controls.iter().find(same).is_some_and(|control| control.enabled);
            if let Some(answer) = press.dialog.as_mut().filter(|answer| later_dialogs.insert(answer.path.clone())) {
                answer.closed |= !self.open.contains_key(&answer.path);
            }
        }
    }

    /// Takes in a step with the answer to its `do`. One that neither passed nor reached the game is left out.
    pub fn played(&mut self, step: &Step, result: &StepResult) {
        if !matches!(result.status, Status::Passed | Status::Skipped) && result.own_actions().next().is_none() {
            return;
        }
        let (mut step, performed) = (step.clone(), result.own_actions().next());
        // A position in a list is the least stable of selectors, and `${` would be read as a variable.
        let stable = performed.and_then(|action| action.selector.as_ref());
        let stable = stable.filter(|selector| selector.nth.is_none() && !selector.to_string().contains("${"));
        if let Some(stable) = stable.filter(|_| step.action.clicked().is_some()) {
            step.action = Action::click(stable.clone());
        }
        self.add(step, performed.and_then(|action| action.target.as_deref()));
    }

    /// Adds a step [`as_written`], such as a check or a note. `target` is the path of the object that it acted on.
    pub fn add(&mut self, mut step: Step, target: Option<&str>) {
        step.source = None;
        match &step.action {
            // How long something is held is a part of the play.
            Action::Wait(span) if !self.is_holding() => return self.waited += span.duration().as_secs_f64(),
            Action::Get(_) => return,
            _ => {}
        }
        let press = step.action.clicked().zip(target).map(|(selector, path)| self.press(selector, path));
        self.last_id += 1;
        self.entries.push(Entry { id: self.last_id, step, waited: std::mem::take(&mut self.waited), press });
    }

    /// Makes the clicks on these selectors rules, and all others steps. Fails with those that can be named.
    pub fn make_rules(&mut self, selectors: &[String]) -> Result<(), String> {
        let clicked = || self.entries.iter().filter_map(|entry| Some(&entry.press.as_ref()?.selector));
        let find = |text: &String| {
            clicked().find(|selector| selector.to_string() == *text).cloned().ok_or_else(|| {
                let known: Vec<_> = self.draft().clicks.into_iter().map(|click| click.selector).collect();
                format!("{text} is not among {}", serde_json::json!(known))
            })
        };
        self.rules = selectors.iter().map(find).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// As [`Self::make_rules`] takes it.
    pub fn last_click(&self) -> Option<String> {
        Some(self.entries.last()?.press.as_ref()?.selector.to_string())
    }

    pub fn draft(&self) -> Draft {
        plan::draft(self)
    }

    /// Whether the steps so far have left a key, a finger, a stick or a hovering mouse in place.
    fn is_holding(&self) -> bool {
        let (mut keys, mut sticks, mut fingers, mut hovers) = (HashSet::new(), Vec::new(), 0_usize, false);
        for action in self.entries.iter().map(|entry| &entry.step.action) {
            let spec = action.spec();
            match action {
                Action::KeyDown(_) => keys.extend(spec.keys),
                Action::KeyUp(_) => keys.retain(|key| !spec.keys.contains(key)),
                Action::Stick(stick) => {
                    sticks.retain(|name| *name != &stick.name);
                    sticks.extend(spec.lasts.then_some(&stick.name));
                }
                Action::Press(_) => fingers += 1,
                Action::Release(place) => fingers = if place.is_some() { fingers.saturating_sub(1) } else { 0 },
                _ if spec.effect == Effect::Input && spec.keys.is_empty() => hovers = spec.lasts,
                _ => {}
            }
        }
        !keys.is_empty() || !sticks.is_empty() || fingers > 0 || hovers
    }

    fn press(&self, selector: &Selector, path: &str) -> Press {
        let dialog = self.dialog_of(path).map(|dialog| {
            let since = &self.entries[self.open.get(dialog).copied().unwrap_or(self.entries.len())..];
            let examined = since.iter().any(|entry| entry.press.is_none() && !entry.is_note());
            Answer { path: dialog.to_owned(), closed: false, examined }
        });
        let selector =
            dialog.as_ref().and_then(|answer| qualified(selector, path, &answer.path)).unwrap_or(selector.clone());
        Press {
            selector,
            path: path.to_owned(),
            id: self.controls.get(path).cloned(),
            rearmed: false,
            left: false,
            dialog,
        }
    }

    /// The path of the nearest dialog above the object. A canvas or a root that is named so only holds dialogs.
    fn dialog_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.rmatch_indices('/').map(|(end, _)| &path[..end]).find(|ancestor| {
            let name = last_name(ancestor).trim_end_matches("(Clone)").to_lowercase();
            self.overlays.contains(*ancestor) || ["dialog", "popup", "modal"].iter().any(|word| name.ends_with(word))
        })
    }
}

impl Entry {
    /// With the selector that ties a press to its dialog.
    fn written(&self) -> Step {
        match &self.press {
            Some(press) => Step { action: Action::click(press.selector.clone()), ..self.step.clone() },
            None => self.step.clone(),
        }
    }

    fn is_note(&self) -> bool {
        matches!(self.step.action, Action::Note(_))
    }
}

/// The way from one file to another, whose path is absolute, so that the two can be moved together.
pub fn seen_from(file: &Path, capture: &Path) -> String {
    let file = std::path::absolute(file).unwrap_or_default();
    let way = |(up, folder): (usize, &Path)| Some("../".repeat(up) + &slashed(capture.strip_prefix(folder).ok()?));
    file.ancestors().skip(1).enumerate().find_map(way).unwrap_or_else(|| slashed(capture))
}

fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Ties a selector to its dialog. `CloseButton` may have been the only one at the time, but a rule may fire at any time.
fn qualified(selector: &Selector, target: &str, dialog: &str) -> Option<Selector> {
    let inside: Vec<_> = target.strip_prefix(dialog)?.split('/').collect();
    let dialog = Some(last_name(dialog)).filter(|name| !name.contains("${"))?;
    match serde_json::to_value(selector).ok()?.as_str() {
        Some(path) if !dialog.contains('*') && !path.contains('*') && !path.contains("${") => {
            let names: Vec<_> = path.split('/').filter(|name| !name.is_empty() && inside.contains(name)).collect();
            format!("{dialog}//{}", names.join("//")).parse().ok()
        }
        _ if selector.within.is_some() => None,
        _ => {
            let within = SelectorFields { name: Some(dialog.to_owned()), ..Default::default() }.try_into().ok();
            SelectorFields { within, ..SelectorFields::clone(selector) }.try_into().ok()
        }
    }
}
