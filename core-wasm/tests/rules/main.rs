//! The core's rules, tested through its public API. One binary, to save link time.

mod app;
mod computed;
mod content;
mod desk;
mod diagnostics;
mod diff;
mod documents;
mod doubts;
mod files;
mod gaps;
mod properties;
mod question;
mod rows;
mod schema;

use agentui_testkit::{claims, support};
