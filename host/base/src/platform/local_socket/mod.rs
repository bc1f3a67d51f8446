//! The socket through which agents reach the hub. Only this user can open it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{Listener, connect};
