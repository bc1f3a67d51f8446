//! The markup that a listing opens with: its files, and a place for each chunk. The agent's text is escaped.

use std::ops::Range;

use agentui_core::content::diff::{File, LineKind};
use agentui_core::content::unseen::{self, Setting};
use agentui_core::text::{counted, escape_html};

use crate::chunk::CHUNK_LINES;
use crate::parsed::Listing;
use crate::place::{self, Chunked, Place};

/// This many lines come with a group of files, uncoloured, so that reading can start at once.
const FIRST_LINES: usize = 120;
/// A diff of more files than this comes in groups.
const MOST_UNGROUPED: usize = 60;
const FILES_IN_A_GROUP: usize = 12;
/// A file's heading and the gap below it, in lines.
const HEADING_LINES: usize = 3;
/// What follows is the encoded body of a binary patch, which nobody can read.
const MOST_HEADER_LINES: usize = 20;
const BINARY: &str = "<p class=\"hint\">A binary file, which cannot be shown.</p>";

impl Listing {
    pub(crate) fn outline(&self) -> String {
        let count = self.files().len();
        let body = match count {
            ..=MOST_UNGROUPED => self.group(0..count),
            _ => {
                let later = (1..count.div_ceil(FILES_IN_A_GROUP)).filter_map(|chunk| self.place_of_group(chunk));
                self.group(0..FILES_IN_A_GROUP) + &later.collect::<String>()
            }
        };
        let changed = self.changed_files();
        if changed.len() < 2 {
            return body;
        }
        let total = |kind| changed.iter().map(|place| self.file(*place).count(kind)).sum();
        let (count, totals) = (counted(changed.len(), "file"), stats(total(LineKind::Added), total(LineKind::Removed)));
        let open = if changed.len() <= 6 { " open" } else { "" };
        let links = place::links(self.digest, changed.len(), |link| self.link(changed[link]));
        format!(
            "<details class=\"panel index\"{open}><summary><strong>{count} changed</strong>{totals}</summary>{links}</details>{body}"
        )
    }

    fn file(&self, place: usize) -> &File<'_> {
        &self.files()[place].file
    }

    fn changed_files(&self) -> Vec<usize> {
        (0..self.files().len()).filter(|place| !self.file(*place).is_message()).collect()
    }

    fn link(&self, place: usize) -> String {
        format!("<a href=\"#file-{place}\">{}</a>", self.heading(self.file(place)))
    }

    fn files_in_group(&self, chunk: usize) -> Option<Range<usize>> {
        let start = chunk.checked_mul(FILES_IN_A_GROUP).filter(|start| *start < self.files().len())?;
        Some(start..self.files().len().min(start + FILES_IN_A_GROUP))
    }

    fn place_of_group(&self, chunk: usize) -> Option<String> {
        let places = self.files_in_group(chunk)?;
        let height = places.clone().map(|place| HEADING_LINES + self.file(place).lines.len()).sum();
        let anchors: Vec<_> = places.map(|place| format!("file-{place}")).collect();
        Some(Place { digest: self.digest, part: "files", chunk, height, anchors: &anchors }.html())
    }

    fn group(&self, places: Range<usize>) -> String {
        let mut sent = 0;
        let panel = |place: usize| {
            let (file, inside) = (self.file(place), self.inside(place, &mut sent));
            if !self.is_diff {
                return inside;
            }
            let (heading, header) = (self.heading(file), header(file));
            format!(
                "<details class=\"panel file\" data-anchor=\"file-{place}\" open><summary>{heading}</summary>{header}{inside}</details>"
            )
        };
        places.map(panel).collect()
    }

    fn name<'a>(&'a self, file: &'a File) -> &'a str {
        if self.is_diff && file.is_message() { "Message" } else { self.path(file).unwrap_or("Changes") }
    }

    fn heading(&self, file: &File) -> String {
        let endings = file.is_crlf.then(|| "CRLF line endings".to_owned());
        let remarks = file.fate().into_iter().chain(endings).collect::<Vec<_>>().join(", ");
        let [name, remarks] = [self.name(file), &remarks].map(|text| unseen::to_html(text, Setting::Code));
        let (added, removed) = (file.count(LineKind::Added), file.count(LineKind::Removed));
        let stats = if file.is_message() { String::new() } else { stats(added, removed) };
        format!("<bdi class=\"path\">{name}</bdi><span class=\"remark\">{remarks}</span>{stats}")
    }

    /// `sent` counts the lines that the group has drawn so far.
    fn inside(&self, place: usize, sent: &mut usize) -> String {
        let file = self.file(place);
        let mut chunks = String::new();
        for (chunk, lines) in file.lines.chunks(CHUNK_LINES).enumerate() {
            // Bound code must follow its controls without the hub, so all of it comes now.
            let early =
                if *sent < FIRST_LINES || self.is_bound { self.chunk(place, chunk, false, false) } else { None };
            *sent += lines.len();
            let (address, count, early) =
                (format!("{}/{place}/{chunk}", self.digest), lines.len(), early.unwrap_or_default());
            chunks += &format!("<div class=\"chunk\" data-chunk=\"{address}\" style=\"--lines:{count}\">{early}</div>");
        }
        let widest = file.lines.iter().filter_map(|line| line.old_number.max(line.new_number)).max();
        let digits = widest.map_or(0, |number| number.to_string().len().max(2));
        let attribute = |path: Option<&str>| escape_html(&unseen::with_bytes_spelled(path.unwrap_or_default()));
        let (path, old_path) = (attribute(self.path(file)), attribute(file.old_path.as_deref().or(self.path(file))));
        let name = attribute(Some(self.name(file)));
        let lines = format!(
            "<div class=\"lines\" tabindex=\"0\" role=\"group\" aria-label=\"{name}: arrow keys move, Enter adds a note\" \
             data-file=\"{place}\" data-new-path=\"{path}\" data-old-path=\"{old_path}\" style=\"--digits:{digits}\">{chunks}</div>"
        );
        match (file.is_binary, file.lines.is_empty()) {
            (true, true) => BINARY.to_owned(),
            // Such as a change of mode, which a reviewer must see.
            (true, false) => format!("{BINARY}{lines}"),
            (false, true) => "<p class=\"hint\">No lines.</p>".to_owned(),
            (false, false) => lines,
        }
    }
}

/// The page shows these on request.
fn header(file: &File) -> String {
    let more = file
        .header
        .len()
        .checked_sub(MOST_HEADER_LINES + 1)
        .map(|more| format!("and {}", counted(more + 1, "more line")));
    let lines = file.header.iter().take(MOST_HEADER_LINES).copied().chain(more.as_deref());
    let text = unseen::to_html(&lines.collect::<Vec<_>>().join("\n"), Setting::Code);
    if text.is_empty() { text } else { format!("<div class=\"file-header\">{text}</div>") }
}

fn stats(added: usize, removed: usize) -> String {
    format!("<span class=\"added\">+{added}</span><span class=\"removed\">−{removed}</span>")
}

impl Chunked for Listing {
    fn fetch(&self, part: &str, chunk: usize, is_split: bool) -> Option<String> {
        match part {
            "files" => Some(self.group(self.files_in_group(chunk)?)),
            "links" => {
                let changed = self.changed_files();
                place::chunk_of_links(chunk, changed.len(), |link| self.link(changed[link]))
            }
            file => self.chunk(file.parse().ok()?, chunk, is_split, true),
        }
    }
}
