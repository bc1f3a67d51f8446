//! Markdown.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| agentui_testkit::claims::text::markdown_is_inert_and_keeps_code(text));
