//! Any file is refused with a message, or loads as a scenario that the game would read as the same.

#![no_main]

use statebridge_cli::scenario::{self, Variables};
use statebridge_protocol::Scenario;
use std::sync::LazyLock;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An include could name any file of this machine.
    if bytes.windows(7).any(|word| word == b"include") {
        return;
    }
    let file = FOLDER.path().join("scenario.yaml");
    std::fs::write(&file, bytes).unwrap();
    match scenario::check(&file, &Variables::default()) {
        Ok(loaded) => assert_eq!(serde_json::from_value::<Scenario>(serde_json::json!(loaded)).unwrap(), loaded),
        Err(diagnostic) => assert!(!diagnostic.to_string().is_empty()),
    }
});
