//! The scripting define symbols in `ProjectSettings.asset`. The file is edited as text, so that nothing else in it moves.

use std::ops::Range;

pub const BRIDGE: &str = "STATEBRIDGE";
pub const IN_RELEASE: &str = "STATEBRIDGE_IN_RELEASE";

/// The groups of build targets that the package has libraries for: name, and number in files of an older Unity.
pub const GROUPS: [(&str, &str); 3] = [("Standalone", "1"), ("Android", "7"), ("iPhone", "4")];

const KEY: &str = "\n  scriptingDefineSymbols:";
const ENTRY: &str = "\n    ";
const UNREADABLE: &str = "ProjectSettings.asset has no list of scripting define symbols in the form that Unity writes";

/// The names of the [`GROUPS`] that have the symbol.
pub fn groups_with(settings: &str, symbol: &str) -> Result<Vec<&'static str>, &'static str> {
    let map = &settings[map(settings)?];
    let having = GROUPS.into_iter().filter(|group| value(map, *group).is_some_and(|value| has(&map[value], symbol)));
    Ok(having.map(|(name, _)| name).collect())
}

/// The settings with the symbol in all of the [`GROUPS`].
pub fn add(settings: &str, symbol: &str) -> Result<String, &'static str> {
    let range = map(settings)?;
    let mut map = Some(&settings[range.clone()]).filter(|map| map.contains(ENTRY)).unwrap_or_default().to_owned();
    for group in GROUPS {
        match value(&map, group) {
            None => map += &format!("{}    {}: {symbol}", super::line_ending(settings), group.0),
            Some(value) if has(&map[value.clone()], symbol) => {}
            Some(value) if map[value.clone()].chars().all(is_separator) => {
                map.replace_range(value, &format!(" {symbol}"))
            }
            // At the front, since a long value may be folded over several lines.
            Some(value) => {
                let first = map[value.clone()].find(|c| !is_separator(c)).unwrap_or_default();
                map.insert_str(value.start + first, &format!("{symbol};"));
            }
        }
    }
    Ok([&settings[..range.start], &map, &settings[range.end..]].concat())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ";,'\"".contains(c)
}

fn has(value: &str, symbol: &str) -> bool {
    value.split(is_separator).any(|word| word == symbol)
}

fn map(settings: &str) -> Result<Range<usize>, &'static str> {
    let range = block(settings, KEY, ENTRY).ok_or(UNREADABLE)?;
    let same_line = settings[range.clone()].lines().next().unwrap_or_default().trim();
    if matches!(same_line, "" | "{}") { Ok(range) } else { Err(UNREADABLE) }
}

fn value(map: &str, (name, number): (&str, &str)) -> Option<Range<usize>> {
    [name, number].iter().find_map(|key| block(map, &format!("{ENTRY}{key}:"), "\n     "))
}

/// What follows `key`, to the end of the last line that begins like `deeper`, without that line's ending.
fn block(text: &str, key: &str, deeper: &str) -> Option<Range<usize>> {
    let start = text.find(key)? + key.len();
    let ends = text[start..].match_indices('\n').map(|(offset, _)| start + offset);
    let end = ends.into_iter().find(|end| !text[*end..].starts_with(deeper)).unwrap_or(text.len());
    Some(start..end - usize::from(text[start..end].ends_with('\r')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(map: &str) -> String {
        format!(
            "PlayerSettings:\n  icons:\n    Standalone: 1\n  scriptingDefineSymbols:{map}\n  next:\n    Android: 1\n"
        )
    }

    #[test]
    fn adds_the_symbol_and_keeps_all_else() {
        for (before, after) in [
            (" {}", "\n    Standalone: S\n    Android: S\n    iPhone: S"),
            (
                "\n    Android: \n    Standalone: A;S_IN\n    WebGL: W",
                "\n    Android: S\n    Standalone: S;A;S_IN\n    WebGL: W\n    iPhone: S",
            ),
            (
                "\n    1: 'A; B'\n    14: C\n    7: A;\n      S\n    4:",
                "\n    1: 'S;A; B'\n    14: C\n    7: A;\n      S\n    4: S",
            ),
        ] {
            for ending in ["\n", "\r\n"] {
                let [before, after] = [before, after].map(|map| settings(map).replace('\n', ending));
                assert_eq!(add(&before, "S").unwrap(), after);
                assert_eq!(add(&after, "S").unwrap(), after);
                assert!(!groups_with(&before, "S").unwrap().contains(&"Standalone"));
                assert_eq!(groups_with(&after, "S").unwrap().len(), GROUPS.len());
            }
        }
    }

    #[test]
    fn refuses_a_form_that_it_could_damage() {
        assert!(add(&settings(" {Standalone: A}"), "S").is_err());
        assert!(add("PlayerSettings:\n", "S").is_err());
    }
}
