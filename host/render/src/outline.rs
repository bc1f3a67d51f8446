//! The markup that a listing opens with: its files, and a place for each chunk. The agent's text is escaped.

use std::ops::Range;

use agentui_core::content::diff::{File, Line, LineKind, Relation};
use agentui_core::content::unseen::{self, Setting};
use agentui_core::rounds::ListedFile;
use agentui_core::text::{counted, escape_html};

use crate::chunk::CHUNK_LINES;
use crate::generated;
use crate::parsed::{Listing, PairedFile, Purpose};
use crate::place::{Chunked, Place};

/// This many lines come with a group of files, so that reading can start at once.
const FIRST_LINES: usize = 120;
/// A diff of more files than this comes in groups.
const MOST_UNGROUPED: usize = 60;
const FILES_IN_A_GROUP: usize = 12;
/// A file's heading and the gap below it, in lines.
const HEADING_LINES: usize = 3;
/// The heading of a file with no more lines than this need not stick to the window's top.
const MOST_LINES_OF_SHORT: usize = 12;
/// What follows is the encoded body of a binary patch, which nobody can read.
const MOST_HEADER_LINES: usize = 20;
const BINARY: &str = "<p class=\"hint\">A binary file, which cannot be shown.</p>";

impl Listing {
    pub(crate) fn outline(&self) -> String {
        let count = self.files().len();
        let body = match count {
            ..=MOST_UNGROUPED => self.group(0..count, None),
            _ => {
                let later = (1..count.div_ceil(FILES_IN_A_GROUP)).filter_map(|chunk| self.place_of_group(chunk));
                self.group(0..FILES_IN_A_GROUP, None) + &later.collect::<String>()
            }
        };
        let listed = self.listed_files();
        if listed.len() < 2 {
            return body;
        }
        let changed: Vec<_> = listed.iter().filter(|place| self.files()[**place].purpose == Purpose::Changes).collect();
        let total = |kind| changed.iter().map(|place| self.file(**place).count(kind)).sum();
        let (count, totals) = (counted(changed.len(), "file"), stats(total(LineKind::Added), total(LineKind::Removed)));
        // The page draws the tree itself, since it filters it and counts notes in it.
        format!(
            "<details class=\"panel index\" data-tree=\"{}/tree/0\" data-count=\"{}\"><summary><strong>{count} changed</strong>\
             {totals}</summary></details><div class=\"files\">{body}</div>",
            self.digest,
            listed.len()
        )
    }

    fn file(&self, place: usize) -> &File<'_> {
        &self.files()[place].file
    }

    fn drawn(&self, places: Range<usize>) -> impl Iterator<Item = usize> {
        places.filter(|place| self.files()[*place].purpose != Purpose::KeepingItsPlace)
    }

    fn listed_files(&self) -> Vec<usize> {
        self.drawn(0..self.files().len()).filter(|place| !self.file(*place).is_message()).collect()
    }

    fn listed(&self, place: usize) -> ListedFile {
        let PairedFile { file, stamp, .. } = &self.files()[place];
        ListedFile {
            place,
            path: spelled(Some(self.name(file))),
            old_path: file.old_path.as_deref().filter(|old| Some(*old) != file.path()).map(|old| spelled(Some(old))),
            stamp: format!("{stamp:x}"),
            fate: file.fate(),
            added: file.count(LineKind::Added),
            removed: file.count(LineKind::Removed),
        }
    }

    fn files_in_group(&self, chunk: usize) -> Option<Range<usize>> {
        let start = chunk.checked_mul(FILES_IN_A_GROUP).filter(|start| *start < self.files().len())?;
        Some(start..self.files().len().min(start + FILES_IN_A_GROUP))
    }

    fn place_of_group(&self, chunk: usize) -> Option<String> {
        let places = self.files_in_group(chunk)?;
        let height = self.drawn(places.clone()).map(|place| self.height(place)).sum();
        let anchors: Vec<_> = self.drawn(places).map(|place| format!("file-{place}")).collect();
        (height > 0).then(|| Place { digest: self.digest, part: "files", chunk, height, anchors: &anchors }.html())
    }

    fn is_folded(&self, place: usize) -> bool {
        let PairedFile { file, purpose, .. } = &self.files()[place];
        self.is_diff && *purpose == Purpose::Changes && generated::reason(file).is_some()
    }

    /// In lines.
    fn height(&self, place: usize) -> usize {
        HEADING_LINES + if self.is_folded(place) { 0 } else { self.file(place).lines.len() }
    }

    /// With a `layout`, its first lines come finished, which saves the page a request and a redraw for each file.
    fn group(&self, places: Range<usize>, layout: Option<&str>) -> String {
        let mut sent = 0;
        let panel = |place: usize| {
            let paired @ PairedFile { file, stamp, purpose, .. } = &self.files()[place];
            let class = match purpose {
                Purpose::OpenThreads => "file-box for-threads",
                _ if file.lines.len() <= MOST_LINES_OF_SHORT => "file-box short",
                _ => "file-box",
            };
            let (is_folded, height) = (self.is_folded(place), self.height(place));
            // A folded file's lines come only if it is opened.
            let mut too_many = FIRST_LINES;
            let inside = self.inside(place, layout, if is_folded { &mut too_many } else { &mut sent });
            if !self.is_diff {
                return inside;
            }
            let (heading, header, open) = (self.heading(paired), header(file), if is_folded { "" } else { " open" });
            let is_renamed = |old: &&str| file.relation != Relation::Copied && Some(*old) != file.path();
            let old_path = escape_html(&spelled(file.old_path.as_deref().filter(is_renamed)));
            let path = escape_html(&spelled(self.path(file).filter(|_| !paired.has_left)));
            format!(
                "<div class=\"{class}\" data-path=\"{path}\" data-renamed-from=\"{old_path}\" data-stamp=\"{stamp:x}\" data-anchor=\"file-{place}\" style=\"--lines:{height}\">\
                 <details class=\"panel file\"{open}><summary>{heading}</summary>{header}{inside}</details></div>"
            )
        };
        self.drawn(places).map(panel).collect()
    }

    fn name<'a>(&'a self, file: &'a File) -> &'a str {
        if self.is_diff && file.is_message() { "Message" } else { self.path(file).unwrap_or("Changes") }
    }

    fn heading(&self, PairedFile { file, remark, purpose, .. }: &PairedFile) -> String {
        let endings = file.is_crlf.then(|| "CRLF line endings".to_owned());
        let others = generated::reason(file).into_iter().chain(*remark).map(str::to_owned);
        let remarks = file.fate().into_iter().chain(endings).chain(others).collect::<Vec<_>>().join(", ");
        let [name, remarks] = [self.name(file), &remarks].map(|text| unseen::to_html(text, Setting::Code));
        let (added, removed) = (file.count(LineKind::Added), file.count(LineKind::Removed));
        let stats =
            if file.is_message() || *purpose != Purpose::Changes { String::new() } else { stats(added, removed) };
        format!("<bdi class=\"path\">{name}</bdi><span class=\"remark\">{remarks}</span>{stats}")
    }

    /// `sent` counts the lines that the group has drawn so far.
    fn inside(&self, place: usize, layout: Option<&str>, sent: &mut usize) -> String {
        let PairedFile { file, origin, contents, is_comparison, has_left, .. } = &self.files()[place];
        let mut chunks = String::new();
        for (chunk, lines) in file.lines.chunks(CHUNK_LINES).enumerate() {
            // Bound code must follow its controls without the hub, so all of it comes now.
            let is_early = *sent < FIRST_LINES || self.is_bound;
            let early = is_early.then(|| self.chunk(place, chunk, layout == Some("split"), layout.is_some())).flatten();
            let finished =
                layout.filter(|_| is_early).map(|name| format!(" data-layout=\"{name}\"")).unwrap_or_default();
            *sent += lines.len();
            let (address, count, early) =
                (format!("{}/{place}/{chunk}", self.digest), lines.len(), early.unwrap_or_default());
            // These tell the page which chunk a note belongs in before it has fetched any.
            let last = |number: fn(&Line) -> Option<u32>| lines.iter().rev().find_map(number).unwrap_or(0);
            let (old, new) = (last(|line| line.old_number), last(|line| line.new_number));
            chunks += &format!(
                "<div class=\"chunk\" data-chunk=\"{address}\" data-last-old=\"{old}\" data-last-new=\"{new}\" \
                 style=\"--lines:{count}\"{finished}>{early}</div>"
            );
        }
        let widest = file.lines.iter().filter_map(|line| line.old_number.max(line.new_number)).max();
        let widest = widest.max(contents.as_ref().map(|contents| contents.old.len().max(contents.new.len()) as u32));
        let digits = widest.map_or(0, |number| number.to_string().len().max(2));
        let attribute = |path: Option<&str>| escape_html(&spelled(path));
        let comparison = if *is_comparison { " data-comparison" } else { "" };
        let (path, old_path) = (attribute(self.path(file)), attribute(file.old_path.as_deref().or(self.path(file))));
        let name = attribute(Some(self.name(file)));
        let lines = format!(
            "<div class=\"lines\" tabindex=\"0\" role=\"group\" aria-label=\"{name}: arrow keys move, Enter adds a note\" \
             data-file=\"{origin}\"{comparison} data-new-path=\"{path}\" data-old-path=\"{old_path}\" style=\"--digits:{digits}\">{chunks}</div>"
        );
        match (file.is_binary, file.lines.is_empty()) {
            (true, true) => BINARY.to_owned(),
            // Such as a change of mode, which a reviewer must see.
            (true, false) => format!("{BINARY}{lines}"),
            (false, true) if *has_left => {
                "<p class=\"hint\">Its changes were undone, or have been committed.</p>".to_owned()
            }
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

fn spelled(path: Option<&str>) -> String {
    unseen::with_bytes_spelled(path.unwrap_or_default()).to_string()
}

fn stats(added: usize, removed: usize) -> String {
    format!("<span class=\"added\">+{added}</span><span class=\"removed\">−{removed}</span>")
}

impl Chunked for Listing {
    fn fetch(&self, part: &str, chunk: usize, is_split: bool) -> Option<String> {
        match part {
            "files" => Some(self.group(self.files_in_group(chunk)?, Some(if is_split { "split" } else { "unified" }))),
            "tree" => {
                let mut listed: Vec<_> = self.listed_files().into_iter().map(|place| self.listed(place)).collect();
                listed.sort_by(|a, b| a.path.cmp(&b.path));
                serde_json::to_string(&listed).ok()
            }
            gap if gap.starts_with("gap.") => self.gap(&gap["gap.".len()..], chunk, is_split),
            file => self.chunk(file.parse().ok()?, chunk, is_split, true),
        }
    }
}
