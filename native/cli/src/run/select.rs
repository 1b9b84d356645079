//! Which of the loaded scenarios this invocation plays.

use crate::scenario::Loaded;
use crate::text::slashed;
use regex_lite::{Regex, RegexBuilder};
use std::str::FromStr;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Suites")]
pub struct Selection {
    /// Only scenarios with any of these tags
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    pub tags: Vec<String>,
    /// No scenario with any of these tags
    #[arg(long = "skip-tag", value_name = "TAG", value_delimiter = ',')]
    pub skipped_tags: Vec<String>,
    /// Only scenarios whose name or file matches this regular expression, in upper or lower case
    #[arg(long, value_name = "PATTERN", value_parser = pattern)]
    pub grep: Option<Regex>,
    /// Only share I of N, from 1, of the chosen scenarios
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

fn pattern(text: &str) -> Result<Regex, String> {
    let pattern = RegexBuilder::new(text).case_insensitive(true).build();
    pattern.map_err(|error| format!("{error}; for a character such as `(` itself, write `\\(`"))
}

impl Selection {
    pub fn shard(&self) -> Option<(usize, usize)> {
        self.shard.map(|it| (it.index, it.count))
    }

    /// Choosing nothing is an error, since a run of nothing must not look like a pass.
    pub fn apply(&self, mut scenarios: Vec<Loaded>) -> Result<Vec<Loaded>, String> {
        let has = |loaded: &Loaded, tag: &str| loaded.scenario.tags.iter().any(|own| own == tag.trim());
        if let Some(tag) = self.tags.iter().find(|tag| !scenarios.iter().any(|loaded| has(loaded, tag))) {
            return Err(format!("no scenario has the tag `{tag}`"));
        }
        if let Some(pattern) = &self.grep {
            scenarios.retain(|Loaded { file, scenario, .. }| {
                scenario.name.iter().chain([&slashed(file)]).any(|text| pattern.is_match(text))
            });
            if scenarios.is_empty() {
                return Err(format!("no scenario's name or file matches `{pattern}`"));
            }
        }
        scenarios.retain(|loaded| {
            let any = |tags: &[String]| tags.iter().any(|tag| has(loaded, tag));
            (self.tags.is_empty() || any(&self.tags)) && !any(&self.skipped_tags)
        });
        match (scenarios.len(), self.shard) {
            (0, _) => Err("no scenario is left to run".into()),
            (_, None) => Ok(scenarios),
            (chosen, Some(Shard { index, count })) if index > chosen => {
                Err(format!("shard {index}/{count} is empty: use at most as many shards as scenarios ({chosen})"))
            }
            (_, Some(Shard { index, count })) => Ok(scenarios.into_iter().skip(index - 1).step_by(count).collect()),
        }
    }
}

/// Scenarios are dealt out in turn, like cards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(index, count)| {
                Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
            })
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, as in 2/4")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use statebridge_protocol::Scenario;

    /// The scenarios a to d. Each letter of an argument is a tag.
    fn chosen(tags: &str, skipped_tags: &str, shard: Option<&str>) -> Result<String, String> {
        let letters = |text: &str| text.chars().map(String::from).collect::<Vec<_>>();
        let scenarios = [("a", "x"), ("b", "xy"), ("c", ""), ("d", "z")].map(|(file, tags)| Loaded {
            file: file.into(),
            scenario: Scenario { tags: letters(tags), ..Scenario::default() },
            ..Loaded::default()
        });
        let shard = shard.map(|shard| shard.parse().unwrap());
        let selection = Selection { tags: letters(tags), skipped_tags: letters(skipped_tags), grep: None, shard };
        Ok(selection.apply(scenarios.into())?.iter().map(|loaded| loaded.file.display().to_string()).collect())
    }

    #[test]
    fn tags_choose_and_shards_share_what_they_chose() {
        assert_eq!(chosen("xz", "", None).unwrap(), "abd");
        assert_eq!(chosen("x", "y", None).unwrap(), "a");
        assert_eq!(chosen("", "y", Some("1/2")).unwrap(), "ad");
        assert_eq!(chosen("", "y", Some("2/2")).unwrap(), "c");
    }

    #[test]
    fn choosing_nothing_is_an_error() {
        assert_eq!(chosen("xq", "", None).unwrap_err(), "no scenario has the tag `q`");
        assert_eq!(chosen("y", "x", None).unwrap_err(), "no scenario is left to run");
        assert!(chosen("", "", Some("5/5")).unwrap_err().starts_with("shard 5/5 is empty"));
        for text in ["0/2", "3/2", "1/0", "1", "a/b"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
