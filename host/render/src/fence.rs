//! The colours of a fenced block in a document or a reply.

use crate::line::Styling;
use crate::{highlight, parsed};

/// Colouring more would keep a diff's chunks waiting.
const MOST_LINES: usize = 3_000;

/// The inside of its `code` element. `None` if it would look no different.
pub fn coloured(text: &str, language: &str) -> Option<String> {
    let file = parsed::as_file(text, 1);
    let colours = highlight::runs(Some(&file.lines).filter(|lines| lines.len() <= MOST_LINES)?, Some(language), None);
    let draw = |(line, runs): (_, &highlight::Runs)| Styling { runs, ..Styling::default() }.html(line) + "\n";
    (!colours.is_empty()).then(|| file.lines.iter().map(|line| line.text).zip(&colours).map(draw).collect())
}
