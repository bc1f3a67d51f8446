//! `ui_ask`'s shorthand, which compiles to an ordinary spec.

use crate::content::Block;
use crate::content::markdown::Markdown;
use crate::read::Fields;
use crate::spec::{Action, CommentBox, Files, Preview, Scope, Spec};

/// Takes the arguments that describe the question, and leaves the ones about the call.
pub fn read(fields: &mut Fields, files: &mut dyn Files) -> Option<Spec> {
    let question = fields.required("question", "what you want to know, in one sentence").and_then(|node| node.label());
    let details = fields.text("details").map(|value| Block::Markdown(Markdown::pasted(value, files)));
    let options = fields.optional("options").map_or(Some(Vec::new()), |node| Action::read_all(node, files));
    let mut scope = Scope::read(fields.optional("fields"), files);
    let content = fields.optional("content").map_or(Some(Vec::new()), |node| Block::read_all(node, &mut scope));
    let preview = Preview::read(fields.optional("preview"), &mut scope);
    let title = fields.text("title");
    let question = question?;
    let (title, description) = match title {
        Some(title) if title != question => (title, Some(question)),
        _ => (question, None),
    };
    Some(Spec {
        schema_version: Spec::VERSION,
        title,
        description,
        content: details.into_iter().chain(content?).collect(),
        controls: scope.into_controls()?,
        actions: options
            .map(|options| if options.is_empty() { vec![Action::sole("submit", "Submit")] } else { options })?,
        comment: CommentBox::default(),
        preview: preview?,
    })
}
