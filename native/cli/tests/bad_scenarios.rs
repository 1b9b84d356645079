//! Error output is product surface, so it is compared to the character.
//!
//! A case in `bad_scenarios/*.txt` is `=== title`, then `--- NAME` before each file, the first of which is checked,
//! then `--- stderr`. `BLESS=1` writes the present output into the cases, to be read in the diff.

use std::fs;
use std::path::Path;
use std::process::Command;

fn check(files: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<_> = files.split("\n--- ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, ""))).collect();
    for (name, text) in &files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("{text}\n")).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_statebridge"));
    let output = command.args(["check", files[0].0]).current_dir(&folder).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stdout)), (Some(2), ""), "{files:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn run_cases(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bad_scenarios").join(name);
    let mut blessed = Vec::new();
    for case in fs::read_to_string(&path).unwrap().split("=== ").skip(1) {
        let (files, expected) = case.split_once("\n--- stderr\n").unwrap();
        let found = check(files);
        if std::env::var_os("BLESS").is_some() {
            blessed.push(format!("=== {files}\n--- stderr\n{found}"));
        } else {
            assert!(found.trim_end() == expected.trim_end(), "{files}\nexpected:\n{expected}\nfound:\n{found}");
        }
    }
    if !blessed.is_empty() {
        fs::write(path, blessed.join("\n")).unwrap();
    }
}

#[test]
fn yaml_traps() {
    run_cases("traps.txt");
}

#[test]
fn keys_and_values() {
    run_cases("values.txt");
}

#[test]
fn variables_defaults_and_includes() {
    run_cases("assembly.txt");
}
