//! The lowest layer: ids, the clock, the data folder, the platform, and starting a worker.

pub mod asset;
mod channel;
pub mod clock;
pub mod data_dir;
pub mod id;
pub mod logging;
pub mod own_copy;
pub mod plain_text;
pub mod platform;
pub mod runtime;
pub mod size;
pub mod sync;
pub mod text_file;
pub mod tls;
pub mod token;
pub mod worker;

pub use channel::Channel;

/// A mistake in what the user asked for or configured, as opposed to a fault while carrying it out.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);
