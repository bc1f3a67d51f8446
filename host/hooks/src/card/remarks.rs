//! What a person wrote beside their answer, as text for the model.

use agentui_core::question::{Annotation, Output};

/// Each note under its quote, and then the comments. Empty if they wrote nothing.
pub fn of(answer: &Output) -> String {
    let comments = answer.comments.iter().flat_map(|comment| {
        let images = comment.images.iter().map(|path| format!("Attached image: {path}"));
        [comment.text.clone()].into_iter().chain(images)
    });
    let notes = answer.annotations.iter().filter(|note| note.is_pending()).map(Annotation::in_markdown);
    notes.chain(comments).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
