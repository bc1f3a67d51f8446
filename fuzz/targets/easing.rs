//! An easing's name.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| agentui_testkit::claims::text::an_easing_can_be_plotted(text));
