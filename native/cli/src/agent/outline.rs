//! The screen in a few lines: what can be pressed, what can be read, and what the game publishes.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use statebridge_protocol::{Cause, Element, Rect, Role, Snapshot, inline};

use crate::text::{printable, shortened};

/// Lines beyond this are cut. It leaves room, within 2 KB, for the heading, the fence and the word on the cut.
const LINE_BYTES: usize = 1_750;
const TEXT_CHARS: usize = 120;
const LINE_CHARS: usize = 400;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outline {
    heading: String,
    /// The most useful first, since the end may be cut.
    lines: Vec<Line>,
    /// The ids of the controls that share one line.
    covered: HashSet<String>,
}

#[derive(Debug, Clone, PartialEq)]
struct Line {
    /// The same for as long as the line is about the same thing.
    key: String,
    text: String,
}

/// The visible controls that a selector can name, each with the text that it shows.
pub fn controls(snapshot: &Snapshot) -> Vec<(&Element, String)> {
    let owners = owners(snapshot);
    let mut captions: HashMap<&str, Vec<&str>> = HashMap::new();
    for label in snapshot.elements.iter().filter(|element| is_label(element)) {
        if let Some(owner) = owners.get(&*label.id) {
            captions.entry(&owner.id).or_default().extend(label.text.as_deref());
        }
    }
    let controls = snapshot.elements.iter().filter(|it| it.visible && it.role.is_control() && it.selector.is_some());
    let icon = |control: &Element| {
        let mut parts = snapshot
            .elements
            .iter()
            .filter(|it| it.visible && owners.get(&*it.id).is_some_and(|owner| owner.id == control.id));
        let is_icon_button = matches!(control.role, Role::Button | Role::Control);
        parts
            .rfind(|it| is_icon_button && it.sprite.is_some())
            .and_then(|it| it.sprite.as_ref())
            .map(|name| format!("sprite {name}"))
    };
    let caption = |control: &Element| match &control.text {
        Some(own) if !own.is_empty() => own.clone(),
        _ => captions.get(&*control.id).map(|texts| texts.join(" ")).or_else(|| icon(control)).unwrap_or_default(),
    };
    controls.map(|control| (control, caption(control))).collect()
}

fn is_label(element: &Element) -> bool {
    element.visible && !element.role.is_control() && element.text.as_ref().is_some_and(|text| !text.trim().is_empty())
}

/// For each element in a control, that control. A list, or a backdrop that takes clicks, does not own what it holds.
fn owners(snapshot: &Snapshot) -> HashMap<&str, &Element> {
    let mut owners: HashMap<&str, &Element> = HashMap::new();
    for element in &snapshot.elements {
        let is_small = element.rect.is_some_and(|rect| rect.width * rect.height < 0.2);
        let owner = match element.role {
            role if !role.is_control() => element.parent.as_deref().and_then(|parent| owners.get(parent)).copied(),
            role => Some(element).filter(|_| role != Role::ScrollView && is_small && element.visible),
        };
        owners.extend(owner.map(|owner| (&*element.id, owner)));
    }
    owners
}

/// A control that is on its way out may still take a press, and act on it a second time.
pub fn is_usable(control: &Element) -> bool {
    control.clickable != Some(false) && !control.fading
}

/// The sides of a scroll view beyond which its content goes on.
fn hidden_sides(snapshot: &Snapshot, view: &Element) -> Vec<&'static str> {
    const MARGIN: f32 = 0.005;
    let edges = |it: Rect| [-it.y, it.y + it.height, -it.x, it.x + it.width];
    let (mut inside, mut beyond) = (HashSet::from([&*view.id]), [false; 4]);
    for element in &snapshot.elements {
        // What a list within this one hides is that one's.
        if element.parent.as_deref().is_some_and(|parent| inside.contains(parent)) && element.role != Role::Scrollbar {
            inside.extend((element.role != Role::ScrollView).then_some(&*element.id));
            let pairs =
                element.rect.zip(view.rect).into_iter().flat_map(|(own, view)| edges(own).into_iter().zip(edges(view)));
            pairs.zip(&mut beyond).for_each(|((own, view), is_beyond)| *is_beyond |= own > view + MARGIN);
        }
    }
    ["above", "below", "left", "right"]
        .into_iter()
        .zip(beyond)
        .filter(|(_, is_beyond)| *is_beyond)
        .map(|(side, _)| side)
        .collect()
}

/// One line, without a reference.
pub fn describe(element: &Element, caption: &str) -> String {
    let name = element.selector.as_ref().map_or_else(|| inline(&element.path), ToString::to_string);
    let mut line = format!("{} {name}", inline(&element.role));
    if !caption.is_empty() {
        line += &format!(" {}", Value::from(shortened(caption, TEXT_CHARS)));
    }
    line.extend(element.value.map(|value| format!(" = {value}")));
    match element.cause.as_ref().filter(|_| element.role.is_control()) {
        Some(cause) => line + &format!(" ({})", inline(cause)),
        None if element.fading => line + " (closing)",
        None if !element.visible => line + " (hidden)",
        None => line,
    }
}

impl Outline {
    /// `reference` gives a control its number, if references are wanted.
    pub fn of(snapshot: &Snapshot, mut reference: impl FnMut(&Element, &str) -> Option<usize>) -> Self {
        let line =
            |key: &str, text: String| Line { key: key.into(), text: printable(&shortened(&text, LINE_CHARS)).into() };
        let (mut lines, mut world, mut blocked) = (Vec::new(), Vec::new(), Vec::new());
        let (mut covered, mut covered_names, mut lists) = (HashSet::new(), Vec::new(), Vec::new());
        for (control, caption) in controls(snapshot) {
            let number = reference(control, &caption).map(|number| format!("@{number} ")).unwrap_or_default();
            if control.cause == Some(Cause::Covered) {
                covered.insert(control.id.clone());
                covered_names.push(number + &inline(&control.name));
                continue;
            }
            let sides = if control.role == Role::ScrollView { hidden_sides(snapshot, control) } else { Vec::new() };
            let more =
                || format!("{} scrolls on, with more {}: use scroll_to", inline(&control.name), sides.join(" and "));
            lists.extend((!sides.is_empty()).then(|| line(&format!("more {}", control.id), more())));
            let usable = if control.world { &mut world } else { &mut lines };
            let list = if is_usable(control) { usable } else { &mut blocked };
            list.push(line(&control.id, number + &describe(control, &caption)));
        }
        lines.splice(0..0, lists);
        if !snapshot.keys.is_empty() {
            lines.push(line("keys", format!("keys read: {}", snapshot.keys.join(" "))));
        }
        if snapshot.reads_pointer {
            lines.push(line("pointer", "the game hears a press anywhere".into()));
        }
        for (key, value) in &snapshot.state {
            let key = format!("state {}", inline(key));
            lines.push(line(&key, format!("{key} = {value}")));
        }
        let owners = owners(snapshot);
        let labels = snapshot.elements.iter().filter(|it| is_label(it) && !owners.contains_key(&*it.id));
        lines.extend(labels.map(|label| line(&label.id, describe(label, label.text.as_deref().unwrap_or_default()))));
        // A board of many pieces must not push the score and the buttons off the page.
        lines.append(&mut world);
        lines.append(&mut blocked);
        lines.extend(
            (!covered.is_empty())
                .then(|| line("covered", format!("{} covered: {}", covered.len(), covered_names.join(", ")))),
        );
        Self {
            heading: printable(&format!("scenes: {}", shortened(&snapshot.scenes.join(", "), 40))).into(),
            lines,
            covered,
        }
    }

    /// Leaves out the first `skip` lines, and says what else was cut.
    pub fn page(&self, skip: usize) -> String {
        let mut spent = 0;
        let fits = |line: &&Line| {
            spent += line.text.len() + 1;
            spent <= LINE_BYTES
        };
        let shown: Vec<_> = self.lines.iter().skip(skip).take_while(fits).map(|line| &*line.text).collect();
        let (end, total) = (skip + shown.len(), self.lines.len());
        let cut = match shown.len() {
            all if all == total => String::new(),
            _ if end < total => format!("\ncut: lines {} to {end} of {total}; skip {end} for more", skip + 1),
            0 => format!("\ncut: there are only {total} lines"),
            _ => format!("\ncut: lines {} to {end} of {total}", skip + 1),
        };
        [&*self.heading].into_iter().chain(shown).collect::<Vec<_>>().join("\n") + &cut
    }

    /// The lines that are new (`+`), changed (`~`) or gone (`-`). `None` if they are too many to list.
    pub fn changes_since(&self, earlier: &Self) -> Option<String> {
        let before: HashMap<_, _> = earlier.lines.iter().map(|line| (&line.key, &line.text)).collect();
        let now: HashSet<_> = self.lines.iter().map(|line| &line.key).chain(&self.covered).collect();
        let gone = earlier.lines.iter().filter(|line| !now.contains(&line.key)).map(|line| format!("- {}", line.text));
        let others = self.lines.iter().filter_map(|line| match before.get(&line.key) {
            None => Some(format!("+ {}", line.text)),
            Some(text) => (**text != line.text).then(|| format!("~ {}", line.text)),
        });
        let heading = (self.heading != earlier.heading).then(|| format!("~ {}", self.heading));
        let changes = heading.into_iter().chain(gone).chain(others).collect::<Vec<_>>().join("\n");
        (changes.len() <= LINE_BYTES).then_some(changes)
    }
}
