//! Conversations: history, selection, the controller and its backends.
//!
//! A surface (one terminal run, one browser tab) holds a [`ConversationModel`] and never talks to a backend itself.

pub mod asking;
mod attachment;
pub mod backend;
mod browser_selection;
pub mod config;
mod context;
mod controller;
mod emitter;
pub mod history;
mod input;
mod model;
mod reconcile;
mod reply;
pub mod selection;
pub mod tab_view;
mod terminal_selection;
#[cfg(test)]
mod tests;
pub mod turn;

pub use browser_selection::BrowserSelection;
pub use input::PROMPT_LIMIT;
pub use model::ConversationModel;
pub use terminal_selection::TerminalSelection;
