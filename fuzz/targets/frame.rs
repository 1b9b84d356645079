//! Any bytes, read as the facts of a frame, are refused or played through without a panic.

#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use statebridge::SbFact;
use statebridge_core::{Bridge, Clocks, Job, Order, Phase, Point, Read, SharedBoard};

const RUN: &str = r#"{"scenario": {"timeout": "3f", "rules": [{"click": "B"}], "steps": [
    {"click": "A", "optional": true}, {"expect": {"gone": {"number": 7}}}, {"scroll_to": "A"}, "audit"]}}"#;

/// Small numbers, so that facts often speak of the same things.
fn fact(input: &mut Unstructured) -> Result<SbFact> {
    Ok(SbFact {
        kind: input.int_in_range(0..=34)?,
        op: input.int_in_range(0..=3)?,
        nodes: input.arbitrary::<[u8; 4]>()?.map(|node| u64::from(node % 8)),
        numbers: input.arbitrary::<[i8; 4]>()?.map(i32::from),
        values: input.arbitrary()?,
        text_start: input.arbitrary::<u8>()?.into(),
        text_length: input.int_in_range(0..=12)?,
        flags: input.arbitrary::<u8>()?.into(),
        reserved: 0,
    })
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Unstructured::new(bytes);
    let mut text: Vec<u16> = "AB7".encode_utf16().collect();
    text.extend(input.arbitrary::<[u16; 24]>().unwrap_or_default());
    let mut bridge = Bridge::new(SharedBoard::default());
    let params = serde_json::from_str(RUN).unwrap();
    bridge.handle_order(Order::Play(1, Box::new(Job { params, single_step: false })));
    bridge.handle_order(Order::Read(2, Read::Snapshot(Default::default())));
    bridge.handle_order(Order::Watch { ui: true, state: false });
    let mut clocks = Clocks { screen: Point::new(640.0, 480.0), ..Clocks::default() };
    for phase in [Phase::Observe, Phase::Act].into_iter().cycle().take(40) {
        clocks.at.frame += u64::from(phase == Phase::Act);
        bridge.begin(phase, clocks);
        let mut facts = Vec::new();
        while !bridge.exchange(std::mem::take(&mut facts)).is_empty() {
            for _ in 0..input.int_in_range(0..=6).unwrap_or(0) {
                facts.extend(fact(&mut input).ok().and_then(|fact| Some((fact.op as usize, fact.read(&text).ok()?))));
            }
        }
    }
});
