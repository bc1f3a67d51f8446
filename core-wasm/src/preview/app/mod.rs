//! A preview that is the person's own running app, or a mock-up: where it is, how it is tuned, and what it may say.

pub mod css;
mod element;
mod message;
pub mod styles;
mod target;

pub use element::{Element, Rect, Size};
pub use message::{Adjusted, Availability, FromApp, Noted, Showing, ToApp};
pub use target::Target;
