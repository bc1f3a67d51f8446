//! Keeps reasoning that a model writes between tags, at the start of its reply, from being shown.

use crate::backend::http::format::Sink;

const TAGS: [(&str, &str); 3] = [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<thought>", "</thought>")];

#[derive(Default)]
pub struct ThinkTags {
    /// Everything that the model wrote, tags and all.
    written: String,
    stage: Stage,
    has_reasoning: bool,
}

#[derive(Default, Clone, Copy)]
enum Stage {
    /// All that has come may be the start of a tag.
    #[default]
    Opening,
    /// The closing tag is not before this offset.
    Reasoning {
        closing: &'static str,
        from: usize,
    },
    /// In the blank lines after the closing tag.
    Gap {
        from: usize,
    },
    Answering,
}

impl ThinkTags {
    pub fn take(&mut self, piece: &str, reply: &impl Sink) {
        self.written += piece;
        if matches!(self.stage, Stage::Answering) {
            return reply.text(piece);
        }
        reply.receive(piece.len());
        loop {
            match self.stage {
                Stage::Opening => {
                    let start = self.written.trim_start();
                    if let Some((_, closing)) = TAGS.iter().find(|(opening, _)| start.starts_with(opening)) {
                        (self.stage, self.has_reasoning) = (Stage::Reasoning { closing, from: 0 }, true);
                    } else if self.written.len() < 64 && TAGS.iter().any(|(opening, _)| opening.starts_with(start)) {
                        return;
                    } else {
                        self.stage = Stage::Answering;
                        return reply.text(&self.written);
                    }
                }
                Stage::Reasoning { closing, from } => match self.written[from..].find(closing) {
                    Some(offset) => self.stage = Stage::Gap { from: from + offset + closing.len() },
                    None => {
                        let from = self.written.floor_char_boundary(self.written.len().saturating_sub(closing.len()));
                        self.stage = Stage::Reasoning { closing, from };
                        return;
                    }
                },
                Stage::Gap { from } => {
                    let answer = self.written[from..].trim_start();
                    if answer.is_empty() {
                        self.stage = Stage::Gap { from: self.written.len() };
                        return;
                    }
                    self.stage = Stage::Answering;
                    return reply.text(answer);
                }
                Stage::Answering => return,
            }
        }
    }

    pub fn has_reasoning(&self) -> bool {
        self.has_reasoning
    }

    /// Gives all that was written. If a reply is whole and never closed its tag, then that was no reasoning.
    pub fn finish(self, is_whole_reply: bool, reply: &impl Sink) -> String {
        match self.stage {
            Stage::Opening => reply.text(&self.written),
            Stage::Reasoning { .. } if is_whole_reply => reply.text(&self.written),
            Stage::Reasoning { .. } | Stage::Gap { .. } | Stage::Answering => {}
        }
        self.written
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use proptest::prelude::*;

    use super::*;

    impl Sink for RefCell<String> {
        fn text(&self, chunk: &str) {
            self.borrow_mut().push_str(chunk);
        }

        fn receive(&self, _: usize) {}

        fn note(&self, _: &str) {}
    }

    const CASES: [(&str, &str); 7] = [
        ("<think>Hm é.</think>\n\nFour.", "Four."),
        ("\n<thought>a </think> b</thought> Four. </thought>", "Four. </thought>"),
        ("<think></think>", ""),
        ("<thin", "<thin"),
        (" <thinker>Four.", " <thinker>Four."),
        ("Use <think>this</think> tag.", "Use <think>this</think> tag."),
        ("<think> is a tag.", "<think> is a tag."),
    ];

    proptest! {
        #![proptest_config(agentui_testkit::seeded(200))]

        #[test]
        fn any_split_hides_only_leading_reasoning(
            (written, expected) in prop::sample::select(&CASES[..]),
            lengths in prop::collection::vec(1..9_usize, 50),
        ) {
            let (mut tags, shown, mut characters) = (ThinkTags::default(), RefCell::default(), written.chars());
            for length in lengths {
                tags.take(&characters.by_ref().take(length).collect::<String>(), &shown);
            }
            prop_assert_eq!(tags.finish(true, &shown), written);
            prop_assert_eq!(shown.into_inner(), expected);
        }
    }
}
