//! The preview frame: the built-in views, and the runner of an agent's module. It knows only what the shell posts.
#![cfg(target_arch = "wasm32")]

mod authored;
mod blank;
mod board;
pub mod dom;
mod faults;
mod gesture;
mod panel;
pub mod port;
mod stage;
mod views;
