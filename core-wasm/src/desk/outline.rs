//! A question cut into the parts that a person can have in view, each with a fingerprint.

use serde_json::{Value, json};

use crate::content::Block;
use crate::fingerprint;
use crate::question::Definition;

/// Markdown past this many lines is taken a block at a time, since the fingerprints are stored.
const MOST_LINES: usize = 5_000;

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
        // The text of a very long block may not have come with it.
        if let Block::Markdown(markdown) = block
            && !markdown.value.is_empty()
        {
            let lines = || markdown.value.split('\n').zip(1..).filter(|(text, _)| !text.trim().is_empty());
            if self.parts.len() + lines().take(MOST_LINES).count() < MOST_LINES {
                for (text, line) in lines() {
                    self.push(
                        Part::Line { block: index, line },
                        &[if markdown.bind { "{" } else { " " }, text].concat(),
                    );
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
        self.parts.push(part);
        self.runs.last_mut().into_iter().for_each(|run| run.push(fingerprint::of_text(content)));
    }
}
