//! A spec, or a call of `ui_ask` or `ui_create` as in `examples/`.
#![no_main]

use agentui_testkit::claims::spec::is_explained_or_sound;
use agentui_testkit::support::{try_ask, try_spec};
use libfuzzer_sys::Corpus;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    let Ok(mut call) = serde_json::from_slice::<Value>(bytes) else { return Corpus::Reject };
    is_explained_or_sound(&match call["tool"].as_str() {
        Some("ui_ask") => try_ask(call["arguments"].take()),
        _ => try_spec(call.pointer("/arguments/spec").unwrap_or(&call).clone()),
    });
    Corpus::Keep
});
