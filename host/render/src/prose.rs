//! A Markdown block as the page gets it: an outline if it is long, its first sections, and a place for each other.

use agentui_core::content::markdown::{self, Document, Heading, Markdown, Section};
use agentui_core::content::unseen::{self, Setting};
use agentui_core::text::{counted, escape_html};

use crate::parsed::digest;
use crate::place::{self, Chunked, Place};

/// A document of up to this many sections comes whole, so that the browser's own search finds all of it.
const MOST_SENT_WHOLE: usize = 8;
/// A document gets an outline once it has this many headings and lines.
const LEAST_OUTLINED: (usize, usize) = (4, 60);

pub(crate) struct Prose {
    pub digest: u64,
    document: Document,
    /// Bound text must follow its controls without the hub, so all of it comes at once.
    is_bound: bool,
}

impl Prose {
    pub fn of(block: &Markdown) -> Self {
        let document = markdown::to_document(&block.value, &block.images);
        Self { digest: digest((&block.value, &block.images)), document, is_bound: block.bind }
    }

    pub fn of_document(digest: u64, document: Document) -> Self {
        Self { digest, document, is_bound: false }
    }

    pub fn is_sent_whole(&self) -> bool {
        self.is_bound || self.document.sections.len() <= MOST_SENT_WHOLE
    }

    pub fn has_chunks(&self) -> bool {
        !self.is_sent_whole() || self.document.headings.len() > place::LINKS_IN_A_CHUNK
    }

    pub fn bytes(&self) -> usize {
        self.document.sections.iter().map(|section| section.html.len()).sum()
    }

    pub fn opening(&self) -> String {
        let Document { sections, headings } = &self.document;
        let height: usize = sections.iter().map(|section| section.height).sum();
        let mut html = String::new();
        if headings.len() >= LEAST_OUTLINED.0 && height >= LEAST_OUTLINED.1 && !self.is_bound {
            let links = place::links(self.digest, headings.len(), |place| link(&headings[place]));
            let count = counted(headings.len(), "heading");
            html += &format!(
                "<details class=\"outline\"><summary>Outline <span class=\"remark\">{count}</span></summary>{links}</details>"
            );
        }
        for (chunk, Section { html: written, first_line, height, anchors }) in sections.iter().enumerate() {
            html += &match chunk == 0 || self.is_sent_whole() {
                true => written.clone(),
                false => {
                    Place { digest: self.digest, part: "text", chunk, height: *height, anchors }.html_from(*first_line)
                }
            };
        }
        html
    }
}

fn link(Heading { depth, text, anchor }: &Heading) -> String {
    let text = unseen::to_html(if text.trim().is_empty() { "Untitled" } else { text }, Setting::Prose);
    format!("<a href=\"#{}\" style=\"--depth:{depth}\"><bdi>{text}</bdi></a>", escape_html(anchor))
}

impl Chunked for Prose {
    fn fetch(&self, part: &str, chunk: usize, _is_split: bool) -> Option<String> {
        let Document { sections, headings } = &self.document;
        match part {
            "text" => Some(sections.get(chunk)?.html.clone()),
            "links" => place::chunk_of_links(chunk, headings.len(), |place| link(&headings[place])),
            _ => None,
        }
    }
}
