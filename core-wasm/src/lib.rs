//! AgentUI's rules. The host runs them natively; the page and the preview frame run them as wasm.
//!
//! Nothing here knows a clock, a file, a socket or the DOM.

pub mod activity;
pub mod ask;
pub mod backoff;
pub mod content;
pub mod control;
pub mod conversation;
pub mod desk;
pub mod fingerprint;
pub mod history;
pub mod hook;
pub mod limits;
pub mod motion;
pub mod number;
pub mod plan;
pub mod preview;
pub mod question;
pub mod read;
pub mod rounds;
pub mod schema;
pub mod spec;
pub mod text;
pub mod values;
pub mod vocab;
pub mod wire;
pub mod wording;
