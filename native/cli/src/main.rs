use std::process::ExitCode;

fn main() -> ExitCode {
    statebridge_cli::commands::main().into()
}
