//! Whatever a client sends, line by line, all that comes back is JSON.

#![no_main]

use statebridge_core::{ClientId, SharedBoard, Switchboard};
use std::time::Duration;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let client = ClientId(1);
    let mut switchboard = Switchboard::new(SharedBoard::default(), 1, 1);
    switchboard.handle_connect(client);
    for (minutes, line) in (0..).zip(text.lines()) {
        switchboard.tick(Duration::from_secs(60 * minutes));
        switchboard.handle_message(client, line);
        while let Some(message) = switchboard.poll_message(client) {
            serde_json::from_str::<serde_json::Value>(&message).unwrap();
        }
    }
    switchboard.handle_disconnect(client);
});
