//! The terminal as a surface.

pub mod text;
