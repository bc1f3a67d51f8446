//! Every call that differs between operating systems.
#![allow(unsafe_code, reason = "descriptors and process groups have no safe API")]

pub mod desktop;
mod files;
pub mod local_socket;
pub mod memory;
pub mod process;
pub mod terminal;

pub use files::*;
