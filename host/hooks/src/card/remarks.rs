//! What a person wrote beside their answer, as text for the model.

use agentui_core::question::{Annotation, Output};

/// Each note under its quote, and then the comments. Empty if they wrote nothing.
pub fn of(answer: &Output) -> String {
    let comments = answer.comments.iter().flat_map(|comment| {
        let images = comment.images.iter().map(|path| format!("Attached image: {path}"));
        [comment.text.clone()].into_iter().chain(images)
    });
    let parts: Vec<_> = answer.annotations.iter().map(note).chain(comments).filter(|part| !part.is_empty()).collect();
    parts.join("\n\n")
}

fn note(note: &Annotation) -> String {
    let place = Some(note.place()).filter(|place| !place.is_empty()).map(|place| format!("{place}:"));
    let quote = note.quote.iter().flat_map(|quote| quote.lines()).map(|line| format!("> {line}"));
    let lines: Vec<_> = place.into_iter().chain(quote).chain([note.text.clone()]).collect();
    lines.join("\n").trim_end().to_owned()
}
