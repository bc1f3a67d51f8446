//! How a question ended, for a person to read and for later turns to remember.

use std::path::Path;

use agentui_core::question::{Annotation, Author, Ending, Output, OutputComment, SetAside};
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
                    .map(|(id, value)| format!("{id}: {} (entered, not decided)", values::exact(value))),
            );
            lines.extend(parting.set_aside.iter().map(replaced));
            lines.extend(said(&parting.comments, &parting.annotations, files));
        }
        (Ending::Finalized { .. }, None) => lines.push("Answered".to_owned()),
        (Ending::Finalized { .. }, Some(output)) => {
            lines.push(output.choice_label.clone().unwrap_or_else(|| "Something else".to_owned()));
            lines.extend(output.values.iter().map(|(id, value)| {
                let remark = if output.touched.contains(id) { "" } else { " (suggested, not touched)" };
                format!("{id}: {}{remark}", values::exact(value))
            }));
            lines.extend(output.set_aside.iter().map(replaced));
            lines.extend(said(&output.comments, &output.annotations, files));
        }
    }
    lines.join("\n")
}

fn replaced(entry: &SetAside) -> String {
    format!("{}: {} (entered, and replaced by an update)", entry.id, entry.text)
}

fn said(comments: &[OutputComment], notes: &[Annotation], files: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    for comment in comments {
        lines.extend(Some(comment.text.clone()).filter(|text| !text.is_empty()));
        lines.extend(comment.images.iter().map(|name| format!("[Image: {}]", files.join(name).display())));
    }
    for note in notes.iter().filter(|note| !note.earlier) {
        let place = Some(note.place())
            .filter(|place| !place.is_empty())
            .or(note.block.map(|block| format!("block {}", block + 1)));
        let place = place.unwrap_or_else(|| "the question".to_owned());
        lines.push(format!("Note on {place}: {}", note.text));
        lines.extend(note.quote.iter().flat_map(|quote| quote.lines()).map(|line| format!("> {line}")));
        lines.extend(note.suggestion.iter().map(|text| format!("Suggested in its place:\n{text}")));
        let added = note.replies.iter().filter(|reply| reply.by == Author::Person);
        lines.extend(added.map(|reply| format!("Added: {}", reply.text)));
    }
    lines
}
