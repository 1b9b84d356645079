//! Each limit of a request lets through what is at it, and refuses what is past it.

use serde_json::{Value, json};
use statebridge_protocol::rpc::{self, Incoming};
use statebridge_protocol::{Scenario, limits};

fn read(method: &str, params: Value) -> Result<(), String> {
    // The id comes last, so that a refusal has to look past what it refuses.
    let incoming = Incoming::read(&json!({"jsonrpc": "2.0", "method": method, "params": params, "id": 7}).to_string());
    assert_eq!(incoming.id, Some(json!(7)));
    incoming.request.map(drop).map_err(|error| error.message)
}

#[track_caller]
fn assert_limit(most: usize, refusal: &str, attempt: impl Fn(usize) -> Result<(), String>) {
    assert_eq!(attempt(most), Ok(()));
    let message = attempt(most + 1).unwrap_err();
    assert!(message.contains(refusal), "{message}");
}

fn call_with(args: Value) -> Result<(), String> {
    read("do", json!({"call": {"command": "c", "args": args}}))
}

fn expect_all(condition: &Value, count: usize) -> Value {
    json!({"expect": {"all": vec![condition; count]}})
}

fn matching(pattern: &str) -> Value {
    json!({"gone": {"text": {"matches": pattern}}})
}

#[test]
fn a_message_is_measured_before_it_is_read() {
    assert_limit(46, "more than 48 deep", |depth| call_with((0..depth).fold(json!(0), |inner, _| json!([inner]))));
    assert_limit(limits::VALUES - 8, "at most 250000 values", |count| call_with(json!(vec![0; count])));
    assert_limit(1_024, "at most 1024 patterns", |count| read("do", expect_all(&matching("a"), count)));

    let deep = format!(r#"{{"params": {}{}, "id": "deep"}}"#, "[".repeat(100_000), "]".repeat(100_000));
    let Incoming { id, request, .. } = Incoming::read(&deep);
    assert_eq!((id, request.unwrap_err().code), (Some(json!("deep")), rpc::INVALID_PARAMS));
}

#[test]
fn an_id_is_short() {
    assert_limit(1_024, "at most 1024 bytes", |length| {
        let text = json!({"jsonrpc": "2.0", "method": "info", "id": "x".repeat(length)}).to_string();
        Incoming::read(&text).request.map(drop).map_err(|error| error.message)
    });
}

#[test]
fn a_pattern_is_small_to_keep_and_to_match() {
    let attempt = |pattern: &str| read("do", expect_all(&matching(pattern), 1));
    for usual in [r"^(Level|Stage) (\d+) of (\d+): (\w{1,40}) (won|lost)( again)?$", "a{2000}", &"(ab)".repeat(20)] {
        assert_eq!(attempt(usual), Ok(()));
    }
    assert!(attempt("((a{999}){999}){999}").unwrap_err().contains("size limit"));
    assert!(attempt(&format!("{}a{{1000}}", "()".repeat(150))).unwrap_err().contains("too many groups"));
}

#[test]
fn a_frame_has_only_so_much_to_try() {
    let (gone, too_many) = (json!({"gone": "A"}), "at most 20000 selectors and conditions");
    assert_limit(19_999, too_many, |count| read("do", expect_all(&gone, count)));
    assert_limit(13, too_many, |depth| {
        let selector = (0..depth).fold(json!("A"), |inner, _| json!({"within": inner, "has": inner}));
        read("find", json!({"selector": selector}))
    });
    let rules = |count| vec![json!({"click": "A"}); count];
    assert_limit(1_000, "1000 rules", |count| read("do", json!({"play": {"rules": rules(count), "until": gone}})));

    let check = |scenario| serde_json::from_value::<Scenario>(scenario).unwrap().check([]).map_err(|it| it.message);
    assert_limit(18_999, too_many, |count| check(json!({"rules": rules(1_000), "steps": [expect_all(&gone, count)]})));
    assert_limit(1_000, "1000 entries", |count| {
        check(json!({"logs": {"ignore": vec!["x"; count]}, "steps": ["audit"]}))
    });
}
