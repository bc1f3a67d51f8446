//! A sample's rule.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| agentui_testkit::claims::text::any_field_can_be_in_a_rule(text));
