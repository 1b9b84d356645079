//! Bounds on scenario files, each far above real use. Past one, the file is refused.

/// One file.
pub const FILE_BYTES: usize = 2 << 20;
/// Maps and lists within one another, aliases expanded. It leaves room for the request around a scenario.
pub const NESTING: usize = 32;
/// Keys and values of one file, aliases expanded.
pub const VALUES: usize = 200_000;
/// Includes within includes.
pub const INCLUDE_DEPTH: usize = 16;
/// Named selectors that use others.
pub const SELECTOR_DEPTH: usize = 8;
/// Variables defined by other variables.
pub const VARIABLE_DEPTH: usize = 8;
/// All the text that is read for one scenario, counted again for each include, alias and variable.
pub const EXPANDED_BYTES: usize = 16 << 20;
/// What a value or a reference to a variable counts for, besides its text.
pub const BYTES_PER_VALUE: usize = 32;
/// What a regular expression counts for: a few characters can compile to tens of kilobytes.
pub const BYTES_PER_PATTERN: usize = 16 << 10;
/// A scenario as it is sent to the game. The rest of the request needs a little room.
pub const SENT_BYTES: usize = statebridge_protocol::limits::REQUEST_BYTES - (64 << 10);
/// Rows of `examples`.
pub const EXAMPLES: usize = 1_000;
