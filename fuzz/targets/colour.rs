//! Colours.
#![no_main]

use agentui_core::control::Constraint;
use agentui_core::control::color::{Color, channels, contrast};
use agentui_core::preview::legible_on;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let digits = text.trim().strip_prefix('#').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let expected = digits.map(str::to_ascii_lowercase).and_then(|digits| match digits.len() {
        3 => Some(digits.chars().flat_map(|digit| [digit; 2]).collect()),
        6 => Some(digits),
        _ => None,
    });
    assert_eq!(Color::default().accept(&text.into()), expected.map(|digits| format!("#{digits}").into()));
    if let Some(ground) = channels(text) {
        assert!(contrast(ground, channels(legible_on(ground)).unwrap()) >= 4.5);
    }
});
