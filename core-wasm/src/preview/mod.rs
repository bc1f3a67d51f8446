//! What lies between a plan and its pixels: the messages of shell and frame, and what each view is given.

pub mod app;
mod contrast;
#[cfg(target_arch = "wasm32")]
pub mod exports;
pub mod fault;
mod gate;
mod item;
mod message;
pub mod roles;
mod watchdog;

pub use contrast::{legible_on, rate_contrast};
pub use gate::{Admitted, Gate};
pub use item::Item;
pub use message::{FromFrame, Source, ToFrame};
pub use watchdog::{Alarm, Watchdog};
