//! Tokens that nobody can guess.

use std::io;

/// 256 random bits, in hexadecimal.
pub fn new() -> io::Result<String> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(io::Error::other)?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}
