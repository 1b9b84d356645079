//! What a scenario says about how its player is started.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::shorthand::{Shorthand, deserialize_shorthand, schema_of_forms};

/// How a desktop player is started.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct LaunchSettings {
    /// Its arguments, one word each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// Variables to add to its environment.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    pub screen: Option<Screen>,
}

impl LaunchSettings {
    /// These, and whatever of `defaults` they leave open. No switch is given by both, as games differ on which would win.
    pub fn over(mut self, mut defaults: Self) -> Self {
        let name = |words: &[String]| words[0].split('=').next().unwrap_or_default().to_owned();
        let given = Vec::from_iter(switches(&self.args).map(name));
        self.args.extend(switches(&defaults.args).filter(|words| !given.contains(&name(words))).flatten().cloned());
        defaults.env.extend(self.env);
        Self { args: self.args, env: defaults.env, screen: self.screen.or(defaults.screen) }
    }

    /// Whether a game that is started with these has all that `wanted` asks for. The size of the window may differ.
    pub fn covers(&self, wanted: &Self) -> bool {
        let has_env = wanted.env.iter().all(|(name, value)| self.env.get(name) == Some(value));
        has_env
            && wanted.args.iter().all(|word| self.args.contains(word))
            && (wanted.screen.is_none() || self.screen.is_some())
    }

    /// Whether the game would behave differently without them.
    pub fn affects_game(&self) -> bool {
        !self.args.is_empty() || !self.env.is_empty()
    }
}

/// Each switch together with the words that follow it.
fn switches(args: &[String]) -> impl Iterator<Item = &[String]> {
    args.chunk_by(|_, next| !next.starts_with('-') || next.parse::<f64>().is_ok())
}

/// In pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Screen {
    pub width: u16,
    pub height: u16,
}

impl FromStr for Screen {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let pixels = |side: &str| side.trim().parse().ok().filter(|side| (1..=16_384).contains(side));
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self { width: pixels(width)?, height: pixels(height)? }))
            .ok_or("write the width and height in pixels, each up to 16384, as in 1280x720")
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

impl Serialize for Screen {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Shorthand for Screen {
    const EXPECTING: &'static str = "a size such as 1280x720";

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map_err(String::from)
    }
}
deserialize_shorthand!(Screen);
schema_of_forms!(Screen, "The size of the window in pixels, such as 1080x1920.", String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_screen_size() {
        for text in ["1080x1920", "1080X1920", "1080 × 1920"] {
            assert_eq!(text.parse(), Ok(Screen { width: 1080, height: 1920 }));
        }
        for text in ["", "1080", "0x10", "10x", "-1x5", "99999x5", "1x2x3"] {
            assert!(text.parse::<Screen>().is_err(), "{text}");
        }
    }
}
