//! A selector that can be read is written back as the same selector, and its tests can be tried on any name.
//!
//! The input is a selector, as JSON or as a path, and then a name on each line.

#![no_main]

use statebridge_protocol::Selector;

/// What `*` means, decided the slow and obvious way.
fn fits(pattern: &str, name: &str) -> bool {
    let name = name.as_bytes();
    let mut ends: Vec<bool> = (0..=name.len()).map(|end| end == 0).collect();
    for wanted in pattern.bytes() {
        let first = ends.iter().position(|reached| *reached).unwrap_or(usize::MAX);
        let reached = |end: usize| {
            if wanted == b'*' { end >= first } else { end > 0 && ends[end - 1] && name[end - 1] == wanted }
        };
        ends = (0..=name.len()).map(reached).collect();
    }
    ends[name.len()]
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, names) = input.split_once('\n').unwrap_or((input, ""));
    let Some(selector) = serde_json::from_str::<Selector>(text).ok().or_else(|| text.parse().ok()) else { return };
    assert_eq!(serde_json::from_str::<Selector>(&serde_json::to_string(&selector).unwrap()).unwrap(), selector);
    assert!(!selector.to_string().contains('\n'));
    selector.walk(&mut |part| {
        for name in names.lines().take(4) {
            std::hint::black_box(part.text.as_ref().map(|test| test.holds(name)));
            for segment in part.path.iter().flat_map(|path| path.segments()) {
                assert_eq!(segment.matches(name), fits(&segment.pattern, name));
            }
        }
    });
});
