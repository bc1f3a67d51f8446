//! What the tests of every crate share with the fuzz targets.

pub mod claims;
pub mod support;

pub use support::seeded;
