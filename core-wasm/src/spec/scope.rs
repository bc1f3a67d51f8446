//! What the parts of a spec can refer to while it is being read: its controls, and the caller's files.

use std::collections::BTreeSet;

use crate::content::diff::Git;
use crate::content::source::Provenance;
use crate::control::Control;
use crate::limits;
use crate::read::{Node, describe, did_you_mean};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ImageSource<'a> {
    Path(&'a str),
    DataUri(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ModuleSource<'a> {
    Path(&'a str),
    /// WebAssembly text.
    Text(&'a str),
}

/// The caller's files. The core names them and the host reads them. An error is shown to the agent as it is.
pub trait Files {
    /// Copies an image, and gives the opaque id under which it will be served.
    fn image(&mut self, source: ImageSource) -> Result<String, String>;
    /// Copies a computed block's module in the same way.
    fn module(&mut self, source: ModuleSource) -> Result<(String, Option<Provenance>), String>;
    fn text(&mut self, path: &str) -> Result<(String, Provenance), String>;
    fn git_diff(&mut self, git: &Git) -> Result<(String, Provenance), String>;

    /// Copies the whole of each file that `diff` changes, as far as it can, and gives the names of the copies.
    fn git_context(&mut self, _git: &Git, _diff: &str) -> Vec<String> {
        Vec::new()
    }

    /// Code or a diff, where a byte that is not text becomes its [`stand_in`](crate::content::unseen::stand_in).
    fn source_text(&mut self, path: &str) -> Result<(String, Provenance), String> {
        self.text(path)
    }

    /// Copies an image that the file at `document` refers to, if it is inside that file's repository.
    fn image_beside(&mut self, _document: &str, _relative_path: &str) -> Result<String, String> {
        Err("images cannot be read here".to_owned())
    }

    /// Copies a self-contained HTML file, as an image is copied.
    fn mock_up(&mut self, _path: &str) -> Result<String, String> {
        Err("files cannot be read here".to_owned())
    }

    /// Says why a Mermaid diagram cannot be drawn, if it cannot.
    fn try_diagram(&mut self, _source: &str) -> Result<(), String> {
        Ok(())
    }
}

pub struct Scope<'f> {
    controls: Vec<Control>,
    /// Also holds the ids of broken controls, so that a reference to one is not a second error.
    declared: BTreeSet<String>,
    is_sound: bool,
    pub(crate) computed_ids: BTreeSet<String>,
    pub files: &'f mut dyn Files,
}

impl<'f> Scope<'f> {
    pub(crate) fn read(controls: Option<Node>, files: &'f mut dyn Files) -> Self {
        let nodes = controls.map_or(Some(Vec::new()), |node| node.list(0..=limits::CONTROLS, "controls"));
        let expected = nodes.as_ref().map(Vec::len);
        let mut declared = BTreeSet::new();
        let controls: Vec<_> =
            nodes.into_iter().flatten().filter_map(|node| Control::read(node, &mut declared, files)).collect();
        Self { is_sound: expected == Some(controls.len()), controls, declared, computed_ids: BTreeSet::new(), files }
    }

    pub(crate) fn declares(&self, id: &str) -> bool {
        self.declared.contains(id)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        self.declared.iter().map(String::as_str)
    }

    /// The control that the text at `node` refers to.
    pub(crate) fn control(&self, id: &str, node: &Node) -> Option<&Control> {
        if !self.declares(id) {
            let ids = self.ids();
            return node.fail(|| format!("no control has the id {}; {}", describe(&id.into()), did_you_mean(id, ids)));
        }
        self.controls.iter().find(|control| control.id == id)
    }

    pub(crate) fn into_controls(self) -> Option<Vec<Control>> {
        self.is_sound.then_some(self.controls)
    }
}
