//! Seeded nonsense, read as the facts of a frame.

use crate::records::SbFact;
use fastrand::Rng;
use statebridge_core::Fact;

#[test]
fn any_record_is_read_or_refused_and_text_stays_in_its_buffer() {
    let mut rng = Rng::with_seed(1);
    let text = [0x41, 0xD83D, 0xDE00, 0xD800, 0x8A9E, 0];
    let (mut read, mut texts) = (0, 0);
    for _ in 0..20_000 {
        let mut small = |most| if rng.u8(..8) == 0 { u32::MAX - rng.u32(..4) } else { rng.u32(..=most) };
        let (kind, text_start, text_length) = (small(40), small(7), small(4));
        let numbers = [(); 4].map(|()| small(12) as i32);
        let (nodes, values) = ([(); 4].map(|()| rng.u64(..3)), [(); 8].map(|()| f32::from_bits(rng.u32(..))));
        let (op, flags, reserved) = (rng.u32(..), rng.u32(..), rng.u32(..));
        let record = SbFact { kind, op, nodes, numbers, values, text_start, text_length, flags, reserved };
        let Ok(fact) = record.read(&text) else { continue };
        read += 1;
        assert!(u64::from(text_start) + u64::from(text_length) <= text.len() as u64);
        if let Fact::Text(found) = fact {
            texts += 1;
            assert_eq!(found.encode_utf16().count(), text_length as usize);
        }
    }
    assert!((1_000..19_000).contains(&read) && texts > 50, "{read} {texts}");
}
