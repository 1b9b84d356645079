//! What the monkey does to each kind of control.

use std::collections::HashMap;

use fastrand::Rng;
use statebridge_protocol::{
    Action, At, Button, Click, Condition, Direction, Drag, Element, Hold, Key, KeyNames, Place, Play, Role, Rule, Span,
    Step, Swipe, Type,
};

/// Few, so that a screen with a field on it runs out of new things to show.
const TEXTS: [&str; 6] = ["", "0", "-1", "99999999999", "monkey", "<b>Ü 猿"];
const DIRECTIONS: [Direction; 4] = [Direction::Left, Direction::Right, Direction::Up, Direction::Down];

pub struct Chooser {
    rng: Rng,
    /// How often each selector was chosen.
    chosen: HashMap<String, u32>,
}

impl Chooser {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), chosen: HashMap::new() }
    }

    /// Now and then, or always if there is no control, one of the keys and a move with it.
    pub fn choose_key<'a>(&mut self, keys: &'a [String], has_controls: bool) -> Option<(&'a str, Step)> {
        if keys.is_empty() || has_controls && self.rng.u8(..3) == 0 {
            return None;
        }
        let span = (self.rng.u8(..4) == 0).then(|| Span::Frames(self.rng.u64(10..60)));
        let name = self.rng.choice(keys)?;
        Some((name, Action::Key(Key { name: KeyNames(vec![name.clone()]), span }).into()))
    }

    pub fn click_anywhere(&mut self) -> Step {
        Action::Click(Place::At { at: At::Point([(); 2].map(|()| f32::from(self.rng.u8(5..=95)) / 100.0)) }.into())
            .into()
    }

    /// The id of a control and a move on it. Controls that were chosen less often are likelier.
    pub fn choose<'a>(&mut self, controls: &[&'a Element]) -> Option<(&'a str, Step)> {
        let mut lots = Vec::new();
        for (control, selector) in controls.iter().filter_map(|it| Some((*it, it.selector.as_ref()?))) {
            let before = self.chosen.get(&selector.to_string()).copied().unwrap_or(0);
            lots.push((f64::from(before) + 2.0 * self.rng.f64(), control, selector));
        }
        let (_, control, selector) = lots.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        // One that appears late must not have the monkey to itself until it has caught up.
        let counts = controls.iter().filter_map(|it| self.chosen.get(&it.selector.as_ref()?.to_string()));
        let floor = counts.max().map_or(0, |most| most.saturating_sub(2));
        let count = self.chosen.entry(selector.to_string()).or_default();
        *count = floor.max(*count + 1);

        let place = Place::Target(selector.clone());
        let action = match control.role {
            Role::Field => {
                let text = self.rng.choice(TEXTS)?.into();
                Action::Type(Type { into: selector.clone(), text, submit: self.rng.bool(), may_reject: true })
            }
            Role::ScrollView | Role::Slider | Role::Scrollbar => swipe(place, self.rng.choice(DIRECTIONS)?),
            Role::Control if control.world && self.rng.u8(..3) == 0 => {
                let pieces: Vec<_> = controls.iter().filter(|it| it.world && it.id != control.id).collect();
                match self.rng.choice(pieces).and_then(|other| other.selector.clone()) {
                    Some(other) => Action::Drag(Drag {
                        from: place,
                        to: Place::Target(other),
                        span: None,
                        hold: None,
                        rest: None,
                        button: Button::Left,
                    }),
                    None => swipe(place, self.rng.choice(DIRECTIONS)?),
                }
            }
            Role::Control if self.rng.u8(..4) == 0 => Action::Hold(Hold {
                target: place,
                span: Span::Frames(self.rng.u64(10..90)),
                before_release: None,
                button: Button::Left,
            }),
            _ => Action::Click(place.into()),
        };
        Some((&control.id, action.into()))
    }
}

/// The move on a control that takes no dice.
pub fn default_move(control: &Element) -> Option<Action> {
    let place = Place::Target(control.selector.clone()?);
    Some(if control.role == Role::ScrollView { swipe(place, Direction::Up) } else { Action::Click(place.into()) })
}

/// Repeats these moves until the condition holds.
pub fn until(until: Condition, actions: Vec<Action>, patience: Span) -> Action {
    let rule = |action| Rule { every: Some(Span::Game(1.0)), ..Rule::from(action) };
    Action::Play(Play { rules: actions.into_iter().map(rule).collect(), until, stall: Some(patience) })
}

/// The monkey has just seen its target, so it does not wait long for one that has gone since.
pub fn with_short_timeout(step: &Step) -> Step {
    let brief = step.action.spec().target.selector().map(|_| Span::Game(1.0));
    Step { timeout: step.timeout.or(brief), ..step.clone() }
}

/// A move that reached the game and then failed, in a form that gives the same input and lets a scenario go on.
pub fn unchecked(mut step: Step) -> Step {
    if let Action::Click(Click { target: place, .. }) | Action::Drag(Drag { to: place, .. }) = &mut step.action
        && let Place::Target(selector) = place
    {
        *place = Place::At { at: At::Object(selector.clone()) };
    }
    step
}

fn swipe(from: Place, direction: Direction) -> Action {
    Action::Swipe(Swipe { from, direction, distance: None, span: None, button: Button::Left })
}
