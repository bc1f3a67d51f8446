//! The spec: everything that one question shows.

mod action;
mod doubts;
mod preview;
mod scope;

pub use action::{Action, Style};
pub use preview::{Position, Preview};
pub use scope::{Files, ImageSource, ModuleSource, Scope};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::content::Block;
use crate::content::computed::Computed;
use crate::control::Control;
use crate::read::{Node, Problems};

/// A spec with its gaps filled. It needs at least one block, control or action.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("required" = ["title"]))]
pub struct Spec {
    /// Always 1.
    pub schema_version: u8,
    /// The question, as the person will read it.
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Evidence, shown with the controls.
    pub content: Vec<Block>,
    pub controls: Vec<Control>,
    /// Buttons. Pressing one answers the question. With none, the page has Done.
    pub actions: Vec<Action>,
    pub comment: CommentBox,
    pub preview: Preview,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CommentBox {
    pub enabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
}

impl Default for CommentBox {
    fn default() -> Self {
        Self { enabled: true, label: None, placeholder: None }
    }
}

impl CommentBox {
    fn read(node: Node) -> Option<Self> {
        let node = node.unquote(serde_json::Value::is_boolean)?;
        if let Some(enabled) = node.value.as_bool() {
            return Some(Self { enabled, ..Self::default() });
        }
        let mut fields = node.object()?;
        let enabled = fields.flag("enabled", true);
        let comment = Self { enabled, label: fields.text("label"), placeholder: fields.text("placeholder") };
        fields.finish();
        Some(comment)
    }
}

impl Spec {
    pub const VERSION: u8 = 1;

    pub fn read(node: Node, files: &mut dyn Files) -> Option<Self> {
        let mut fields = node.object()?;
        if let Some(node) = fields.optional("schemaVersion") {
            node.ensure(crate::number::from_json(&node.value), |found| *found == Some(Self::VERSION.into()), "1");
        }
        let title = fields.required("title", "the question, as the person will read it").and_then(|node| node.label());
        let description = fields.text("description");
        let mut scope = Scope::read(fields.optional("controls"), files);
        let content = fields.optional("content").map_or(Some(Vec::new()), |node| Block::read_all(node, &mut scope));
        let actions = fields.optional("actions").map_or(Some(Vec::new()), |node| Action::read_all(node, scope.files));
        let comment = fields.optional("comment").map_or(Some(CommentBox::default()), CommentBox::read);
        let preview = Preview::read(fields.optional("preview"), &mut scope);
        let controls = scope.into_controls();
        let is_app = preview.as_ref().is_some_and(Preview::is_app);
        if !is_app
            && matches!((content.as_deref(), controls.as_deref(), actions.as_deref()), (Some([]), Some([]), Some([])))
        {
            fields
                .fail::<()>("", || "there is nothing to show; add to \"content\", \"controls\" or \"actions\"".into());
        }
        fields.finish();
        Some(Self {
            schema_version: Self::VERSION,
            title: title?,
            description,
            content: content?,
            controls: controls?,
            actions: actions?,
            comment: comment?,
            preview: preview?,
        })
    }

    /// What the agent should hear about a spec that was accepted. Each line starts with its place.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Problems::default();
        for (place, block) in self.content.iter().enumerate() {
            block.warnings().iter().for_each(|warning| warnings.add(&format!("content[{place}]"), || warning.clone()));
        }
        self.add_doubts(&mut warnings);
        warnings.lines()
    }

    pub fn control(&self, id: &str) -> Option<&Control> {
        self.controls.iter().find(|control| control.id == id)
    }

    pub fn action(&self, id: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.id == id)
    }

    pub fn computed(&self) -> impl Iterator<Item = &Computed> {
        self.content.iter().filter_map(|block| if let Block::Computed(block) = block { Some(&**block) } else { None })
    }

    pub fn computed_mut(&mut self) -> impl Iterator<Item = &mut Computed> {
        let blocks = self.content.iter_mut();
        blocks.filter_map(|block| if let Block::Computed(block) = block { Some(&mut **block) } else { None })
    }

    /// The controls under their group headings, with groups in the order that they first appear.
    pub fn groups(&self) -> Vec<(Option<&str>, Vec<&Control>)> {
        let mut groups: Vec<(Option<&str>, Vec<&Control>)> = Vec::new();
        for control in &self.controls {
            let name = control.group.as_deref();
            match groups.iter_mut().find(|(group, _)| *group == name) {
                Some((_, members)) => members.push(control),
                None => groups.push((name, vec![control])),
            }
        }
        groups
    }
}
