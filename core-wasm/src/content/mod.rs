//! Content blocks: the evidence that a question shows.

pub mod bind;
pub mod code;
pub mod computed;
pub mod diff;
pub mod image;
pub mod markdown;
pub mod sample;
pub mod source;
pub mod unseen;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::limits;
use crate::read::{Fields, Node, one_of};
use crate::spec::Scope;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Block {
    Markdown(markdown::Markdown),
    Code(code::Code),
    Diff(diff::Diff),
    Image(image::Image),
    Sample(Box<sample::Sample>),
    Computed(Box<computed::Computed>),
}

type BlockReader = fn(&mut Fields, &mut Scope) -> Option<Block>;

pub const KINDS: &[(&str, BlockReader)] = &[
    ("markdown", |fields, scope| markdown::Markdown::read(fields, scope).map(Block::Markdown)),
    ("code", |fields, scope| code::Code::read(fields, scope).map(Block::Code)),
    ("diff", |fields, scope| diff::Diff::read(fields, scope).map(Block::Diff)),
    ("image", |fields, scope| image::Image::read(fields, scope).map(Block::Image)),
    ("sample", |fields, scope| sample::Sample::read(fields, scope).map(Box::new).map(Block::Sample)),
    ("computed", |fields, scope| computed::Computed::read(fields, scope).map(Box::new).map(Block::Computed)),
];

impl Block {
    /// The block's text and its `stored`, for the kinds that can be long enough for the hub to keep apart.
    pub fn text_mut(&mut self) -> Option<(&mut String, &mut Option<String>)> {
        match self {
            Self::Markdown(block) => Some((&mut block.value, &mut block.stored)),
            Self::Code(block) => Some((&mut block.value, &mut block.stored)),
            Self::Diff(block) => Some((&mut block.value, &mut block.stored)),
            Self::Image(_) | Self::Sample(_) | Self::Computed(_) => None,
        }
    }

    /// What stays in the place of a text that is kept apart: its placeholders, from which the preview is planned.
    pub fn remnant(&self) -> String {
        let ids: BTreeSet<&str> = self.bound_text().into_iter().flat_map(bind::ids).collect();
        ids.into_iter().map(|id| format!("{{{{{id}}}}}")).collect()
    }

    pub(crate) fn bound_text(&self) -> Option<&str> {
        match self {
            Self::Markdown(block) => block.bind.then_some(&block.value),
            Self::Code(block) => block.bind.then_some(&block.value),
            Self::Diff(_) | Self::Image(_) | Self::Sample(_) | Self::Computed(_) => None,
        }
    }

    /// The name under which the hub keeps this block's text, if it is kept apart.
    pub fn stored(&self) -> Option<&str> {
        match self {
            Self::Markdown(block) => block.stored.as_deref(),
            Self::Code(block) => block.stored.as_deref(),
            Self::Diff(block) => block.stored.as_deref(),
            Self::Image(_) | Self::Sample(_) | Self::Computed(_) => None,
        }
    }

    pub fn provenance_mut(&mut self) -> Option<&mut source::Provenance> {
        match self {
            Self::Markdown(block) => block.read.as_mut(),
            Self::Code(block) => block.read.as_mut(),
            Self::Diff(block) => block.read.as_mut(),
            Self::Sample(block) => block.read.as_mut(),
            Self::Computed(block) => block.read.as_mut(),
            Self::Image(_) => None,
        }
    }

    /// What both the agent and the person should know about how the block was read.
    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Markdown(block) => &block.warnings,
            Self::Diff(block) => &block.warnings,
            Self::Sample(block) => &block.warnings,
            Self::Code(_) | Self::Image(_) | Self::Computed(_) => &[],
        }
    }

    /// Reads markdown, a block, or a list of either.
    pub(crate) fn read_all(node: Node, scope: &mut Scope) -> Option<Vec<Self>> {
        // Markdown can be valid JSON too, so a string is opened only when it holds blocks.
        let holds_blocks = |inner: &Value| match inner {
            Value::Array(items) => {
                items.iter().any(is_block) && items.iter().all(|item| is_block(item) || item.is_string())
            }
            other => is_block(other),
        };
        let node = node.unquote(holds_blocks)?;
        match &node.value {
            Value::Array(_) => node.each(0..=limits::BLOCKS, "blocks", |node| Self::read(node, scope)),
            Value::String(text) if text.is_empty() => Some(Vec::new()),
            _ => Some(vec![Self::read(node, scope)?]),
        }
    }

    fn read(node: Node, scope: &mut Scope) -> Option<Self> {
        let node = node.unquote(is_block)?;
        if let Value::String(value) = node.value {
            return Some(Self::Markdown(markdown::Markdown::pasted(value, scope.files)));
        }
        let mut fields = node.object()?;
        let read = fields.required("kind", &one_of(KINDS.iter().map(|(name, _)| *name)))?.choice(KINDS)?;
        let block = read(&mut fields, scope);
        fields.finish();
        block
    }
}

fn is_block(value: &Value) -> bool {
    value.get("kind").is_some_and(|kind| KINDS.iter().any(|(name, _)| kind == name))
}
