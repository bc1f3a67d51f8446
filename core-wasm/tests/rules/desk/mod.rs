//! The person's side of answering, against the hub's own state machine.

mod any_order;
mod delivered;
mod keys;
mod link;
mod order;
mod seen;
mod threads;
mod world;

use agentui_core::desk::Act;

fn yes() -> Act {
    Act::Answer { action_id: Some("yes".into()), by_pointer: true }
}
