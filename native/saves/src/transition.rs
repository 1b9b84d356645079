//! Lets a test stop a process at each transition of the journal, in order to kill it there.

/// If `STATEBRIDGE_SAVES_PAUSE` is the path of a file called `name`, writes the process id to that
/// file and waits until it is deleted.
#[cfg(debug_assertions)]
pub fn reached(name: &str) {
    let Some(file) = std::env::var_os("STATEBRIDGE_SAVES_PAUSE").map(std::path::PathBuf::from) else { return };
    if file.ends_with(name) && std::fs::write(&file, format!("{}\n", std::process::id())).is_ok() {
        while file.exists() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
}

#[cfg(not(debug_assertions))]
pub fn reached(_name: &str) {}
