//! A selector that can be read is written back as the same selector.

#![no_main]

use statebridge_protocol::Selector;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(selector) = serde_json::from_str::<Selector>(text).ok().or_else(|| text.parse().ok()) else { return };
    assert_eq!(serde_json::from_value::<Selector>(serde_json::json!(selector)).unwrap(), selector);
    for segment in selector.path.iter().flat_map(|path| path.segments()) {
        assert!(segment.matches(&segment.pattern));
    }
});
