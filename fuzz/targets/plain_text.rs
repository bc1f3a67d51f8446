//! The filter that takes escape sequences out of a reply.
#![no_main]

use agentui_base::plain_text::{EscapeFilter, clean, one_line};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let whole = clean(text);
    assert!(whole.chars().all(|char| matches!(char, '\n' | '\t') || !char.is_control()));
    assert_eq!(clean(&whole), whole);
    let characters: Vec<char> = text.chars().collect();
    for size in [1, 2, 7] {
        let mut filter = EscapeFilter::default();
        let streamed: String = characters.chunks(size).map(|chunk| filter.feed(&String::from_iter(chunk))).collect();
        assert_eq!(streamed, whole);
    }
    let line = one_line(text, 20);
    assert!(line.chars().count() <= 20 && !line.contains(char::is_control));
});
