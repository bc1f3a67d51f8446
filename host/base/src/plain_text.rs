//! Text that is safe to print: no escape sequences, and no control characters but newline and tab.

/// Cleans a stream, in which a sequence may span chunks.
#[derive(Default)]
pub struct EscapeFilter {
    parser: vte::Parser,
    kept: Kept,
}

impl EscapeFilter {
    pub fn feed(&mut self, chunk: &str) -> String {
        self.kept.text.reserve(chunk.len());
        for (index, line) in chunk.split('\n').enumerate() {
            if index > 0 {
                // A sequence that is never closed costs the rest of its line, not the rest of the reply.
                self.parser.advance(&mut self.kept, CANCEL_SEQUENCE_AND_NEWLINE);
            }
            self.parser.advance(&mut self.kept, line.as_bytes());
        }
        std::mem::take(&mut self.kept.text)
    }
}

const CANCEL_SEQUENCE_AND_NEWLINE: &[u8] = b"\x18\n";

#[derive(Default)]
struct Kept {
    text: String,
    after_return: bool,
}

impl vte::Perform for Kept {
    fn print(&mut self, character: char) {
        if character == '\t' || !character.is_control() {
            self.text.push(character);
            self.after_return = false;
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            // CR, LF and CRLF each end one line.
            b'\r' | b'\n' => {
                if !std::mem::replace(&mut self.after_return, byte == b'\r') {
                    self.text.push('\n');
                }
            }
            _ => self.print(byte.into()),
        }
    }
}

pub fn clean(text: &str) -> String {
    EscapeFilter::default().feed(text)
}

/// For titles and messages: clean, on one line, and at most `length` characters.
pub fn one_line(text: &str, length: usize) -> String {
    let text = clean(text);
    let mut characters = text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let mut line: String = characters.by_ref().take(length).collect();
    if characters.next().is_some() {
        line.pop();
        line.push('…');
    }
    line
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use agentui_testkit::seeded;

    #[test]
    fn removes_what_a_terminal_would_act_on() {
        for (raw, expected) in [
            ("\x1b[1;31mred\x1b[0m", "red"),
            ("a\x1b]52;c;aGk=\x07b\x1b]0;title\x1b\\c", "abc"),
            ("bell\x07 back\x08 del\x7f c1\u{9b}", "bell back del c1"),
            ("one\r\n\ttwo é 🦀", "one\n\ttwo é 🦀"),
            ("one\rtwo\r\n\r\nthree", "one\ntwo\n\nthree"),
            ("open \x1b]0;never closed\nnext line", "open \nnext line"),
        ] {
            assert_eq!(clean(raw), expected);
        }
    }

    #[test]
    fn shortens_to_one_line() {
        assert_eq!(one_line(" a\n\n b ", 3), "a b");
        assert_eq!(one_line("éééé", 3), "éé…");
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn any_split_gives_the_same_clean_text(
            chunks in prop::collection::vec("[\x1b\x07\r\n\\[\\]\\\\;0mP é🦀]{0,4}", 0..16),
        ) {
            let mut filter = EscapeFilter::default();
            let streamed: String = chunks.iter().map(|chunk| filter.feed(chunk)).collect();
            prop_assert!(streamed.chars().all(|c| c == '\n' || !c.is_control()));
            prop_assert_eq!(streamed, clean(&chunks.concat()));
        }
    }
}
