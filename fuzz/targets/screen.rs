//! What a program draws on its terminal.
#![no_main]

use std::time::Duration;

use agentui_conversation::backend::command::screen;

fn play(bytes: &[u8], size: usize, gap_ms: u64) -> String {
    let (mut screen, mut text, mut now) = (screen::Screen::default(), String::new(), Duration::ZERO);
    for chunk in bytes.chunks(size) {
        screen.feed(chunk, now);
        now += Duration::from_millis(gap_ms);
        text += &screen.release(now);
    }
    text + &screen.finish()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = play(bytes, usize::MAX, 0);
    for size in [1, 5] {
        assert_eq!(play(bytes, size, 0), whole);
    }
    // A slow program shows more of its frames, and still no escape.
    assert!(!play(bytes, 7, 300).contains(['\x1b', '\r', '\x08']));
});
