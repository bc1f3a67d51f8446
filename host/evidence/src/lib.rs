//! What a question shows, fetched from this machine: files, git, and the results of computed blocks.

pub mod computed;
pub mod diagram;
pub mod files;
mod git;
pub mod project;

pub use git::{CancelOnDrop, Cancellation};
