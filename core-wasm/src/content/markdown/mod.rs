//! Documents: the block, and its HTML. Only the host calls the parser, so none of it is in the page's wasm.

mod document;
mod front_matter;
mod inline;
mod long_fence;
pub mod passages;
mod survey;
pub mod syntax;

pub use document::{Document, Heading, Section};

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bind;
use super::source::{self, Provenance};
use crate::limits;
use crate::read::{Fields, Node};
use crate::spec::{Files, ImageSource, Scope};

pub type Images = BTreeMap<String, String>;

/// GitHub-flavoured markdown, with Mermaid. Raw HTML shows as text, and remote images become links. Give value or path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = []))]
pub struct Markdown {
    pub value: String,
    /// A file to show. A relative path starts at the project.
    #[serde(skip)]
    #[schemars(!skip)]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub read: Option<Provenance>,
    /// The copy of each image that was read with the file, by its address as written.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(skip)]
    pub images: Images,
    /// What both the agent and the person should know about how this was read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub warnings: Vec<String>,
    /// The name of the file in which the hub keeps a long `value`, of which only the placeholders stay here.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub stored: Option<String>,
    /// Fill {{id}}, {{id:pascal}}, {{id:camel}} and {{id:kebab}} from the controls, live.
    #[serde(default)]
    pub bind: bool,
    /// Filled in on the way to the page. It is never stored, and never read from an agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub html: Option<String>,
    /// Sent to the page in the place of a `value` that is too long to send.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub passages: Vec<passages::Passage>,
}

impl Markdown {
    pub fn unbound(value: String) -> Self {
        let (images, warnings, passages) = Default::default();
        Self { value, path: None, read: None, images, warnings, bind: false, stored: None, html: None, passages }
    }

    pub(crate) fn pasted(value: String, files: &mut dyn Files) -> Self {
        Self::surveyed(value, None, false, files)
    }

    fn surveyed(value: String, read: Option<Provenance>, bind: bool, files: &mut dyn Files) -> Self {
        // The parser does not take a lone carriage return for the end of a line everywhere.
        let value = if value.contains('\n') { value } else { value.replace('\r', "\n") };
        let (images, warnings) = survey::run(&value, read.as_ref().map(|read| &*read.from), bind, files);
        Self { read, images, warnings, bind, ..Self::unbound(value) }
    }

    pub(super) fn read(fields: &mut Fields, scope: &mut Scope) -> Option<Self> {
        let source = source::read(fields, "the text to show", |path| scope.files.text(path));
        let bind = fields.flag("bind", false);
        let saved_images = fields.take("images").map_or(Some(Images::new()), |node| read_saved_images(node, scope));
        let source = source?;
        if bind {
            bind::check(&source.text, &source.node, scope);
        }
        let mut block = Self::surveyed(source.text, source.read, bind, scope.files);
        block.images.extend(saved_images?);
        Some(block)
    }
}

/// A saved widget has no document to read images beside, so it names the file that it keeps for each address.
fn read_saved_images(node: Node, scope: &mut Scope) -> Option<Images> {
    let addresses: Vec<String> =
        node.value.as_object().or_else(|| node.mismatch("an object"))?.keys().cloned().collect();
    node.ensure(addresses.len(), |count| *count <= limits::DOCUMENT_IMAGES, "fewer images")?;
    let mut fields = node.object()?;
    let mut copy = |address: String| {
        let node = fields.take(&address).or_else(|| fields.fail(&address, || "missing; expected a path".into()))?;
        Some((address, node.outcome(scope.files.image(ImageSource::Path(&node.string()?)))?))
    };
    addresses.into_iter().map(&mut copy).collect()
}

/// HTML that is safe to put in the page. Placeholders pass through, for [`bind::substitute_in_html`].
pub fn to_html(source: &str) -> String {
    document::write(source, &Images::new(), false).into_html()
}

/// The same, with each outermost block and list item marked with its first and last line, for notes to refer to.
pub fn to_html_with_lines(source: &str) -> String {
    to_document(source, &Images::new()).into_html()
}

/// The same again, in sections that a page can fetch one by one, and with a place for each image that was read.
pub fn to_document(source: &str, images: &Images) -> Document {
    document::write(source, images, true)
}
