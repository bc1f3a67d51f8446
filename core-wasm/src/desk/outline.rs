//! A question cut into the parts that a person can have in view, each with a fingerprint.

use serde_json::{Value, json};

use crate::content::Block;
use crate::content::markdown::passages::{self, MOST_PASSAGES, Passage};
use crate::fingerprint;
use crate::question::Definition;

/// Past this, a further document is one part, since the fingerprints are stored.
const MOST_PARTS: usize = 2 * MOST_PASSAGES;

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// The title and the description.
    Heading,
    Actions,
    Preview,
    Block(usize),
    /// A line of a markdown block's source, counted from 1.
    Line {
        block: usize,
        line: usize,
    },
    /// The first and last lines of a piece of a very long document. Only a press on the notice vouches for it, since
    /// a surface may not have drawn all of it.
    Passage {
        block: usize,
        lines: [usize; 2],
    },
    Control(String),
}

#[derive(Debug, Default)]
pub(super) struct Outline {
    pub parts: Vec<Part>,
    /// The parts' fingerprints in the same order, in runs that can each grow and shrink.
    pub runs: Vec<Vec<u64>>,
}

impl Outline {
    pub fn of(definition: &Definition) -> Self {
        let (spec, mut outline) = (&definition.spec, Self::default());
        let has_preview = definition.plan().opens_frame;
        let preview = has_preview.then(|| json!([definition.module, spec.preview]));
        for (part, content) in [
            (Part::Heading, json!([spec.title, spec.description])),
            (Part::Actions, json!([spec.actions, spec.comment])),
            (Part::Preview, preview.unwrap_or_default()),
        ] {
            outline.runs.push(Vec::new());
            outline.push(part, &content.to_string());
        }
        outline.runs.push(Vec::new());
        spec.content.iter().enumerate().for_each(|(index, block)| outline.push_block(index, block));
        outline.runs.push(Vec::new());
        for control in spec.groups().into_iter().flat_map(|(_, controls)| controls) {
            outline.push(Part::Control(control.id.clone()), &json!(control).to_string());
        }
        outline
    }

    fn push_block(&mut self, index: usize, block: &Block) {
        if let Block::Markdown(markdown) = block {
            let is_whole = markdown.passages.is_empty();
            let passages = if is_whole { &passages::of(&markdown.value, markdown.bind) } else { &markdown.passages };
            if !passages.is_empty() && self.parts.len() + passages.len() < MOST_PARTS {
                for Passage(first, last, print) in passages.iter().copied() {
                    let part = match is_whole && first == last {
                        true => Part::Line { block: index, line: first },
                        false => Part::Passage { block: index, lines: [first, last] },
                    };
                    self.push_print(part, print);
                }
                return;
            }
        }
        let mut content = json!(block);
        // Reading the same file again changes nothing.
        if let Some(at) = content.pointer_mut("/read/at") {
            *at = Value::Null;
        }
        self.push(Part::Block(index), &content.to_string());
    }

    fn push(&mut self, part: Part, content: &str) {
        self.push_print(part, fingerprint::of_text(content));
    }

    fn push_print(&mut self, part: Part, print: u64) {
        self.parts.push(part);
        self.runs.last_mut().into_iter().for_each(|run| run.push(print));
    }
}
