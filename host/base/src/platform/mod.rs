//! Every call that differs between operating systems.
#![allow(unsafe_code, reason = "descriptors and process groups have no safe API")]

pub mod ancestors;
pub mod desktop;
mod files;
pub mod group;
pub mod local_socket;
pub mod memory;
pub mod process;
pub mod programs;
pub mod streams;
pub mod terminal;

pub use files::*;
