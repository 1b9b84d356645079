//! Any facts, given through the exports that C# calls, are refused or played through without a panic.
//!
//! The input picks a step of `steps.jsonl`, and lists answers that are added to those of a sound scene.

#![no_main]

#[path = "../../native/plugin"]
#[allow(dead_code, reason = "the other exports and the C header use the rest")]
mod plugin {
    pub mod boundary;
    pub mod enums;
    pub mod facts;
    pub mod frame;
    pub mod ops;
    pub mod records;
    pub mod state;
    pub mod status;
}

use enums::{SbOpKind as Asked, SbPhase, SbRole};
use facts::SbFactKind as Kind;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use ops::{SbBatch, SbOp};
use plugin::{boundary, enums, facts, frame, ops, records, state, status};
use records::{SbClocks, SbFact};
use statebridge_core::{Bridge, FrameCommand, Job, JobKind, Read, SharedHandle};
use statebridge_protocol::{RunParams, Scenario, SnapshotParams, Span, Step};
use status::SbStatus;
use std::sync::LazyLock;

const FRAMES: u64 = 16;

static STEPS: LazyLock<Vec<Step>> =
    LazyLock::new(|| include_str!("../steps.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect());

/// A fact that answers every op of a kind.
struct Answer {
    to: u32,
    /// A bit for each frame in which it is given.
    frames: u16,
    /// It takes the place of the answers before it.
    replaces: bool,
    fact: SbFact,
}

/// A button `A` with a label `B` that shows 7.
fn sound_scene() -> Vec<Answer> {
    let square = [0.0, 0.0, 0.0, 99.0, 99.0, 99.0, 99.0, 0.0];
    let answer = |to: Asked, kind: Kind, nodes, number, values, text_start, flags| {
        let (kind, numbers) = (kind as u32, [number, -1, 0, 0]);
        let fact = SbFact { kind, op: 0, nodes, numbers, values, text_start, text_length: 1, flags, reserved: 0 };
        Answer { to: to as u32, frames: u16::MAX, replaces: false, fact }
    };
    vec![
        answer(Asked::Sync, Kind::Node, [1, 0, 0, 0], 0, square, 0, 7),
        answer(Asked::Sync, Kind::Node, [2, 1, 0, 0], 0, square, 1, 7),
        answer(Asked::Sync, Kind::Label, [2, 0, 0, 0], 2, square, 2, 0),
        answer(Asked::Status, Kind::Status, [0, 1, 1, 1], SbRole::Button as i32, [1.0; 8], 0, 7),
        answer(Asked::Geometry, Kind::Status, [0, 1, 1, 1], SbRole::Button as i32, [1.0; 8], 0, 7),
        answer(Asked::Geometry, Kind::Shape, [0; 4], 0, square, 0, 0),
        answer(Asked::Raycast, Kind::Hit, [1; 4], 0, square, 0, 0),
    ]
}

/// Small numbers, so that facts often speak of the same things.
fn any_answer(input: &mut Unstructured) -> Result<Answer> {
    let (to, frames, replaces) = (input.arbitrary::<u8>()?, input.arbitrary()?, input.arbitrary()?);
    let odd = [f32::NAN, f32::INFINITY, f32::MIN, f32::MIN_POSITIVE, 0.5, 1.0];
    let value = |byte: i8| odd.get(byte.abs_diff(i8::MIN) as usize).copied().unwrap_or(f32::from(byte) * 8.0);
    let fact = SbFact {
        kind: input.int_in_range(0..=40)?,
        op: 0,
        nodes: input.arbitrary::<[u8; 4]>()?.map(|node| u64::from(node % 6)),
        numbers: input
            .arbitrary::<[i8; 4]>()?
            .map(|n| if n < -100 { i32::MAX ^ i32::from(n) } else { (n % 12).into() }),
        values: input.arbitrary::<[i8; 8]>()?.map(value),
        text_start: input.int_in_range(0..=40)?,
        text_length: input.int_in_range(0..=24)?,
        flags: input.arbitrary::<u8>()?.into(),
        reserved: 0,
    };
    Ok(Answer { to: (to % 64).into(), frames, replaces, fact })
}

fn answer(op: &SbOp, frame: u64, answers: &[Answer], facts: &mut Vec<SbFact>) {
    let first = facts.len();
    for answer in answers.iter().filter(|it| it.to == op.kind as u32 && it.frames >> frame & 1 == 1) {
        if answer.replaces {
            facts.truncate(first);
        }
        facts.push(SbFact { op: op.id, ..answer.fact });
    }
}

fn play_phase(phase: SbPhase, frame: u64, answers: &[Answer], text: &[u16]) {
    let time = frame as f64 / 30.0;
    let (width, height) = (640.0, 480.0);
    let clocks = SbClocks {
        frame,
        game_time: time,
        real_time: time,
        own_time: 0.0,
        time_scale: 1.0,
        capture_step: 0.0,
        width,
        height,
    };
    assert_eq!(unsafe { frame::statebridge_begin_phase(phase as u32, &clocks) }, SbStatus::Ok);
    let mut batch = SbBatch { ops: std::ptr::null(), text: std::ptr::null(), op_count: 0, text_length: 0 };
    let mut facts = Vec::new();
    loop {
        let (count, length) = (facts.len() as u32, text.len() as u32);
        match unsafe { frame::statebridge_exchange(facts.as_ptr(), count, text.as_ptr(), length, &mut batch) } {
            SbStatus::InvalidArgument if count > 0 => facts.truncate(facts.len() - 1),
            SbStatus::Ok if batch.op_count == 0 => return,
            SbStatus::Ok => {
                facts.clear();
                let texts = unsafe { std::slice::from_raw_parts(batch.text, batch.text_length as usize) };
                for op in unsafe { std::slice::from_raw_parts(batch.ops, batch.op_count as usize) } {
                    String::from_utf16(&texts[op.text_start as usize..][..op.text_length as usize]).unwrap();
                    answer(op, frame, answers, &mut facts);
                }
            }
            status => panic!("{status:?}"),
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Unstructured::new(bytes);
    let Ok([step, reads]) = input.arbitrary::<[u8; 2]>() else { return };
    let mut text: Vec<u16> = "AB7".encode_utf16().collect();
    let unit = |byte: u8| if byte < 0xF0 { u16::from(byte) } else { 0xD800 + (u16::from(byte - 0xF0) << 7) };
    text.extend(input.arbitrary::<[u8; 48]>().unwrap_or([0; 48]).map(unit));
    let mut answers = sound_scene();
    while !input.is_empty() && answers.len() < 32 {
        answers.extend(any_answer(&mut input));
    }

    let steps = vec![STEPS[usize::from(step) % STEPS.len()].clone()];
    let scenario = Scenario { steps, timeout: Some(Span::Frames(6)), ..Scenario::default() };
    let mut bridge = Bridge::new(SharedHandle::default());
    let params = RunParams { scenario, ..RunParams::default() };
    bridge.handle_command(FrameCommand::Play(1, Box::new(Job::new(JobKind::Run, params))));
    if reads & 1 == 1 {
        bridge.handle_command(FrameCommand::Read(
            2,
            Read::Snapshot(SnapshotParams { clickable: true, detailed: reads & 8 == 8 }),
        ));
    }
    bridge.handle_command(FrameCommand::Watch { ui: reads & 2 == 2, state: false });
    bridge.handle_command(FrameCommand::FollowPointer(reads & 4 == 4));
    state::main_thread().ok().unwrap().bridge = Some(bridge);
    for frame in 0..FRAMES {
        play_phase(SbPhase::Act, frame, &answers, &text);
        play_phase(SbPhase::Observe, frame, &answers, &text);
    }
    state::main_thread().ok().unwrap().bridge = None;
});
