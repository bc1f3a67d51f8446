//! Looks through a document as it is read: copies its images, and finds what will not show as its writer meant.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::Images;
use super::inline::language_of;
use super::syntax::{LongRows, Source};
use crate::limits;
use crate::spec::Files;
use crate::text::{counted, truncate};

const MOST_WARNINGS: usize = 5;

/// `path` is the file that the text came from. Pasted text never causes a file to be read.
pub(super) fn run(text: &str, path: Option<&str>, is_bound: bool, files: &mut dyn Files) -> (Images, Vec<String>) {
    let source = Source::new(text);
    let (mut images, mut warnings) = (Images::new(), Vec::new());
    let (mut long_rows, mut diagram, mut tried) = (LongRows::default(), None::<String>, BTreeSet::new());
    for (event, span) in source.events() {
        let line = || source.line_at(span.start);
        if long_rows.rest(&source.body, &event, &span).is_some() {
            warnings.push(format!(
                "The table row on line {} has more cells than its header. Write \\| for a bar inside a cell.",
                line()
            ));
        }
        match event {
            // A bound diagram is not whole until the page fills it in.
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if !is_bound => {
                diagram = (language_of(&info) == "mermaid").then(String::new);
            }
            Event::Text(text) => diagram.iter_mut().for_each(|diagram| diagram.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => {
                if let Some(Err(why)) = diagram.take().map(|diagram| files.try_diagram(&diagram)) {
                    warnings.push(format!("The diagram on line {} shows as source: {}", line(), truncate(&why, 240)));
                }
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let Some((document, relative)) = path.zip(relative_path(&dest_url)) else { continue };
                if !tried.insert(dest_url.to_string()) {
                    continue;
                }
                let copied = match tried.len() {
                    ..=limits::DOCUMENT_IMAGES => files.image_beside(document, &relative),
                    _ => Err(format!("the limit is {} images a document", limits::DOCUMENT_IMAGES)),
                };
                match copied {
                    Ok(asset) => drop(images.insert(dest_url.into_string(), asset)),
                    Err(why) => {
                        warnings.push(format!("The image on line {} is not shown: {}", line(), truncate(&why, 240)))
                    }
                }
            }
            _ => {}
        }
    }
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.drain(MOST_WARNINGS..).count();
        warnings.push(format!("And {} like these.", counted(more, "more problem")));
    }
    (images, warnings)
}

/// The file that an address names, unless it has a scheme or starts at a root.
fn relative_path(address: &str) -> Option<String> {
    let path = address.split(['?', '#']).next().filter(|path| !path.is_empty() && !path.contains(':'))?;
    (!path.starts_with(['/', '\\'])).then(|| percent_decode_str(path).decode_utf8_lossy().into_owned())
}
