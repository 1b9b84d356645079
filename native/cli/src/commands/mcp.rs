//! `statebridge mcp`.

use super::{Error, Exit};
use crate::agent::{Options, mcp};
use crate::scenario;
use crate::terminal::Terminal;
use std::path::Path;

pub fn run(options: Options, terminal: Terminal) -> Result<Exit, Error> {
    let defaults = scenario::defaults_with(Path::new("."), &options.variables)?;
    terminal.conceal(&defaults.secrets);
    mcp::serve(options, defaults, terminal).map_err(Error::unverified)?;
    Ok(Exit::Passed)
}
