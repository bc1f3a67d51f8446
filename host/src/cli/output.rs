//! Printing that never panics, as `println!` does once its reader has gone.

use std::fmt::Arguments;
use std::io::{self, Write};
use std::sync::OnceLock;

/// What a shell reports for a program that a closed pipe ended.
pub const EXIT_PIPE_CLOSED: u8 = 141;

static FIRST_ERROR: OnceLock<io::Error> = OnceLock::new();

/// Prints a line on stdout. If that fails the command still finishes its work, and its exit code says so.
macro_rules! say {
    ($($format:tt)*) => { $crate::cli::output::write_line(format_args!($($format)*)) };
}

/// Prints a line on stderr, if it can.
macro_rules! remark {
    ($($format:tt)*) => { $crate::cli::output::write_remark(format_args!($($format)*)) };
}

pub(super) use {remark, say};

pub fn write_line(line: Arguments) {
    if let Err(error) = writeln!(io::stdout(), "{line}") {
        FIRST_ERROR.get_or_init(|| error);
    }
}

pub fn write_remark(line: Arguments) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Why some of stdout did not arrive.
pub fn error() -> Option<&'static io::Error> {
    FIRST_ERROR.get()
}
