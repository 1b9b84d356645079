//! Seeded nonsense, read as selectors.

use fastrand::Rng;
use serde_json::{Value, json};
use statebridge_protocol::{Segment, Selector};

fn text(rng: &mut Rng, pieces: &[&str]) -> String {
    (0..rng.usize(..6)).map(|_| *rng.choice(pieces).unwrap()).collect()
}

fn value(rng: &mut Rng, depth: usize) -> Value {
    const KEYS: &[&str] = &[
        "name", "path", "text", "number", "within", "has", "nth", "enabled", "at", "matches", "contains", "min", "of",
    ];
    match rng.u8(..6) {
        0..3 if depth > 0 => {
            (0..rng.usize(1..3)).map(|_| (*rng.choice(KEYS).unwrap(), value(rng, depth - 1))).collect()
        }
        3 => rng.choice([json!(0), json!(-1), json!(0.1), json!(1e300), json!(true), json!(null), json!([])]).unwrap(),
        _ => text(rng, &["a", "語", "/", "*", " ", "\n", "(", "{9}", "\\", "7"]).into(),
    }
}

#[test]
fn what_is_read_is_written_back_as_the_same() {
    let mut rng = Rng::with_seed(1);
    let mut maps = 0;
    for _ in 0..10_000 {
        let given = value(&mut rng, 3);
        let Ok(selector) = serde_json::from_str::<Selector>(&given.to_string()) else { continue };
        assert_eq!(serde_json::from_value::<Selector>(json!(selector)).unwrap(), selector, "{given}");
        assert!(!selector.to_string().contains('\n'), "{given}");
        maps += usize::from(given.is_object());
    }
    assert!(maps > 200, "{maps}");
}

#[test]
fn a_wildcard_means_what_it_would_as_a_regular_expression() {
    let mut rng = Rng::with_seed(2);
    let mut matches = 0;
    for _ in 0..3_000 {
        let (pattern, name) = (text(&mut rng, &["a", "語", "*"]), text(&mut rng, &["a", "語"]));
        let expected = regex_lite::Regex::new(&format!("^{}$", pattern.replace('*', ".*"))).unwrap().is_match(&name);
        assert_eq!(Segment { pattern: pattern.clone(), direct: false }.matches(&name), expected, "{pattern} {name}");
        matches += usize::from(expected);
    }
    assert!(matches > 200, "{matches}");
}
