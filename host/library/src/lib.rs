//! Saved widgets: folders on disk that hold a spec, with their usage kept in the store.

mod catalog;
pub mod save;
pub mod search;
mod shelf;
pub mod template;
mod widget;

pub use catalog::{Catalog, Entry, without_shadowed};
pub use shelf::{Scope, Shelf, is_slug};
pub use widget::Widget;
