//! What the eye cannot see: bytes that are not text, invisible characters, and line endings.

use std::ops::Range;

use crate::text::escape_html;

/// The first of 256 private-use characters, which carry bytes through JSON and the store.
const FIRST_STAND_IN: u32 = 0x10_fe00;

/// The character that stands for a byte that is not text.
pub fn stand_in(byte: u8) -> char {
    char::from_u32(FIRST_STAND_IN + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn byte_behind(char: char) -> Option<u8> {
    u32::from(char).checked_sub(FIRST_STAND_IN)?.try_into().ok()
}

/// The text with each byte that is not text written as `\xNN`.
pub fn with_bytes_spelled(text: &str) -> String {
    text.chars().map(|char| if byte_behind(char).is_some() { name(char) } else { char.into() }).collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    /// Every character counts.
    Code,
    /// Many languages need joiners and special spaces, so only what can hide or reorder words is marked.
    Prose,
}

/// Each character to mark, with what to show in its place.
pub fn find(text: &str, setting: Setting) -> impl Iterator<Item = (Range<usize>, String)> {
    let is_unseen = move |(place, char): &(usize, char)| match setting {
        _ if matches!(char, ' '..='~' | '\t' | '\n') => false,
        _ if char.is_control() || byte_behind(*char).is_some() || can_deceive(*char) => true,
        Setting::Code => is_blank(*char) && !is_part_of_emoji(text, *place, *char),
        Setting::Prose => false,
    };
    text.char_indices().filter(is_unseen).map(|(place, char)| (place..place + char.len_utf8(), name(char)))
}

fn name(char: char) -> String {
    match (char, byte_behind(char)) {
        (_, Some(byte)) => format!("\\x{byte:02X}"),
        ('\r', None) => "<CR>".to_owned(),
        (other, None) => format!("<U+{:04X}>", u32::from(other)),
    }
}

/// Overrides and isolates reorder text. Tags and the later variation selectors can spell out hidden text.
fn can_deceive(char: char) -> bool {
    matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e0fff}')
}

/// Unicode's default-ignorable characters, the blank Braille cell, and whatever passes for a space.
fn is_blank(char: char) -> bool {
    char.is_whitespace()
        || matches!(u32::from(char),
            0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
            | 0x2060..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfffc
            | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a)
}

/// A selector after a symbol, or a joiner between two, changes a picture that the person does see.
fn is_part_of_emoji(text: &str, place: usize, char: char) -> bool {
    let is_symbol = |char: char| matches!(u32::from(char), 0x2139..=0x27ff | 0x2b00..=0x2bff | 0x1f000..=0x1faff);
    let (before, after) = (&text[..place], &text[place + char.len_utf8()..]);
    match char {
        '\u{fe0f}' => before.ends_with(is_symbol),
        '\u{200d}' => {
            before.strip_suffix('\u{fe0f}').unwrap_or(before).ends_with(is_symbol) && after.starts_with(is_symbol)
        }
        _ => false,
    }
}

pub fn mark_html(name: &str) -> String {
    format!("<span class=\"code-point\">{}</span>", escape_html(name))
}

/// Escaped text, with a mark in the place of each character that cannot be seen.
pub fn to_html(text: &str, setting: Setting) -> String {
    replace(text, setting, escape_html, mark_html)
}

/// Plain text, with the name of each character of code that cannot be seen in its place.
pub fn spelled_out(text: &str) -> String {
    replace(text, Setting::Code, str::to_owned, str::to_owned)
}

fn replace(text: &str, setting: Setting, seen: fn(&str) -> String, unseen: fn(&str) -> String) -> String {
    let (mut written, mut copied) = (String::new(), 0);
    for (span, name) in find(text, setting) {
        written += &seen(&text[copied..span.start]);
        written += &unseen(&name);
        copied = span.end;
    }
    written + &seen(&text[copied..])
}

/// The lines of a text. A carriage return before a line feed is kept, to be marked, unless every line has one.
pub fn lines(text: &str) -> Vec<&str> {
    if !text.contains('\n') {
        return text.split_terminator('\r').collect();
    }
    let is_uniform = text.match_indices('\n').all(|(place, _)| text[..place].ends_with('\r'));
    text.split_terminator('\n').map(|line| line.strip_suffix('\r').filter(|_| is_uniform).unwrap_or(line)).collect()
}
