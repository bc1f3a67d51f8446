//! `{{id}}` placeholders.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| agentui_testkit::claims::text::only_placeholders_are_filled(text));
