//! Long evidence comes in chunks. The page has a place for each, and fetches those that are near the screen.

use agentui_core::text::escape_html;

/// What the page can fetch chunks of.
pub trait Chunked: Send + Sync {
    /// `part` and `chunk` are the last two pieces of a place's address.
    fn fetch(&self, part: &str, chunk: usize, is_split: bool) -> Option<String>;
}

pub(crate) struct Place<'a> {
    pub digest: u64,
    pub part: &'a str,
    pub chunk: usize,
    /// In lines, which the page keeps free until the chunk has come.
    pub height: usize,
    /// What links can lead to inside it.
    pub anchors: &'a [String],
}

impl Place<'_> {
    /// For a chunk that is fetched only once, whatever the layout.
    pub fn html(&self) -> String {
        self.html_with("")
    }

    /// The same for a section of a document, so that the page can find a line before it has come.
    pub fn html_from(&self, first_line: usize) -> String {
        self.html_with(&format!(" data-from-line=\"{first_line}\""))
    }

    fn html_with(&self, attributes: &str) -> String {
        let Self { digest, part, chunk, height, .. } = self;
        let anchors = escape_html(&self.anchors.join(" "));
        format!(
            "<div class=\"chunk\" data-chunk=\"{digest}/{part}/{chunk}\" data-anchors=\"{anchors}\" style=\"--lines:{height}\"{attributes}></div>"
        )
    }
}

/// The links in one chunk of a list of headings.
pub(crate) const LINKS_IN_A_CHUNK: usize = 100;

/// A list of links. A long one is left for the page to fetch once it is opened.
pub(crate) fn links(digest: u64, count: usize, link: impl Fn(usize) -> String) -> String {
    let place = |chunk: usize| {
        let height = LINKS_IN_A_CHUNK.min(count - chunk * LINKS_IN_A_CHUNK);
        Place { digest, part: "links", chunk, height, anchors: &[] }.html()
    };
    let inside = match count {
        ..=LINKS_IN_A_CHUNK => chunk_of_links(0, count, link).unwrap_or_default(),
        _ => (0..count.div_ceil(LINKS_IN_A_CHUNK)).map(place).collect(),
    };
    format!("<div class=\"links\">{inside}</div>")
}

pub(crate) fn chunk_of_links(chunk: usize, count: usize, link: impl Fn(usize) -> String) -> Option<String> {
    let start = chunk.checked_mul(LINKS_IN_A_CHUNK).filter(|start| *start < count)?;
    let items = (start..count.min(start + LINKS_IN_A_CHUNK)).map(|place| format!("<li>{}</li>", link(place)));
    Some(format!("<ul>{}</ul>", items.collect::<String>()))
}
