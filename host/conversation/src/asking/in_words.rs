//! How a question ended, for a person to read and for later turns to remember.

use std::path::Path;

use agentui_core::question::{Annotation, Ending, Output, OutputComment};
use agentui_core::values;
use agentui_protocol::PartingWords;

/// `files` is the folder that holds the question's images.
pub fn in_words(ending: &Ending, output: Option<&Output>, parting: &PartingWords, files: &Path) -> String {
    let mut lines = Vec::new();
    match (ending, output) {
        (Ending::Closed { reason, note }, _) => {
            lines.push(if reason.is_some() { "Dismissed" } else { "Withdrawn" }.to_owned());
            lines.extend(note.clone());
            lines.extend(
                parting
                    .entered
                    .iter()
                    .map(|(id, value)| format!("{id}: {} (entered, not decided)", values::display(value))),
            );
            lines.extend(said(&parting.comments, &parting.annotations, files));
        }
        (Ending::Finalized { .. }, None) => lines.push("Answered".to_owned()),
        (Ending::Finalized { .. }, Some(output)) => {
            lines.push(output.choice_label.clone().unwrap_or_else(|| "Something else".to_owned()));
            lines.extend(output.values.iter().map(|(id, value)| {
                let remark = if output.touched.contains(id) { "" } else { " (suggested, not touched)" };
                format!("{id}: {}{remark}", values::display(value))
            }));
            lines.extend(said(&output.comments, &output.annotations, files));
        }
    }
    lines.join("\n")
}

fn said(comments: &[OutputComment], notes: &[Annotation], files: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    for comment in comments {
        lines.extend(Some(comment.text.clone()).filter(|text| !text.is_empty()));
        lines.extend(comment.images.iter().map(|name| format!("[Image: {}]", files.join(name).display())));
    }
    for note in notes {
        let place = note.file.iter().cloned().chain(note.lines.map(|[first, last]| format!("lines {first} to {last}")));
        lines.push(format!("Note on {}: {}", place.collect::<Vec<_>>().join(", "), note.text));
        lines.extend(note.quote.iter().flat_map(|quote| quote.lines()).map(|line| format!("> {line}")));
    }
    lines
}
