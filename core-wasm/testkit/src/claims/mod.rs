//! What must hold for any input. Each function panics if it does not, for the property tests and the fuzz targets.

pub mod markup;
pub mod spec;
pub mod text;
