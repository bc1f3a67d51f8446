//! Unified diffs.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| agentui_testkit::claims::text::a_diff_hides_no_change(text));
