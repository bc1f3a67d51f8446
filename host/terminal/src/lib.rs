//! The terminal as a surface: the inbox, one question by itself, and text for the scrollback.

mod evidence;
mod inbox;
pub mod text;

pub use inbox::{Left, Visit, answer_one, show_inbox};
