//! The markup that a listing opens with: its files, and a place for each chunk. The agent's text is escaped.

use agentui_core::content::diff::LineKind;
use agentui_core::text::{counted, escape_html};

use crate::chunk::CHUNK_LINES;
use crate::parsed::{Listing, PairedFile};

/// This many lines come with the outline, uncoloured, so that reading can start at once.
const FIRST_LINES: usize = 120;
const BINARY: &str = "<p class=\"hint\">A binary file, which cannot be shown.</p>";

impl Listing {
    pub(crate) fn outline(&self) -> String {
        let files = self.files();
        let (mut index, mut body, mut sent) = (String::new(), String::new(), 0);
        let (mut all_added, mut all_removed) = (0, 0);
        for (place, PairedFile { file, .. }) in files.iter().enumerate() {
            let (added, removed) = (file.count(LineKind::Added), file.count(LineKind::Removed));
            (all_added, all_removed) = (all_added + added, all_removed + removed);
            let path = escape_html(self.path(file).unwrap_or_default());
            let fate = escape_html(&file.fate().unwrap_or_default());
            let name = if path.is_empty() { "Changes" } else { &path };
            let heading = format!(
                "<bdi class=\"path\">{name}</bdi><span class=\"remark\">{fate}</span>{}",
                stats(added, removed)
            );

            let mut chunks = String::new();
            for (chunk, lines) in file.lines.chunks(CHUNK_LINES).enumerate() {
                // Bound code must follow its controls without the hub, so all of it comes now.
                let early =
                    if sent < FIRST_LINES || self.is_bound { self.chunk(place, chunk, false, false) } else { None };
                sent += lines.len();
                let (address, count, early) =
                    (format!("{}/{place}/{chunk}", self.digest), lines.len(), early.unwrap_or_default());
                chunks +=
                    &format!("<div class=\"chunk\" data-chunk=\"{address}\" style=\"--lines:{count}\">{early}</div>");
            }
            let widest = file.lines.iter().filter_map(|line| line.old_number.max(line.new_number)).max();
            let digits = widest.map_or(0, |number| number.to_string().len().max(2));
            let old_path = escape_html(file.old_path.as_deref().or(self.path(file)).unwrap_or_default());
            let lines = format!(
                "<div class=\"lines\" tabindex=\"0\" role=\"group\" aria-label=\"{name}: arrow keys move, Enter adds a note\" \
                 data-file=\"{place}\" data-new-path=\"{path}\" data-old-path=\"{old_path}\" style=\"--digits:{digits}\">{chunks}</div>"
            );
            let inside = match (file.is_binary, file.lines.is_empty()) {
                (true, true) => BINARY.to_owned(),
                // Such as a change of mode, which a reviewer must see.
                (true, false) => format!("{BINARY}{lines}"),
                (false, true) => "<p class=\"hint\">No lines.</p>".to_owned(),
                (false, false) => lines,
            };
            let id = format!("file-{}-{place}", self.digest);
            index += &format!("<li><a href=\"#{id}\">{heading}</a></li>");
            body += &match self.is_diff {
                true => format!(
                    "<details class=\"panel file\" id=\"{id}\" open><summary>{heading}</summary>{inside}</details>"
                ),
                false => inside,
            };
        }
        if files.len() < 2 {
            return body;
        }
        let (count, totals) = (counted(files.len(), "file"), stats(all_added, all_removed));
        let open = if files.len() <= 6 { " open" } else { "" };
        format!(
            "<details class=\"panel index\"{open}><summary><strong>{count} changed</strong>{totals}</summary><ul>{index}</ul></details>{body}"
        )
    }
}

fn stats(added: usize, removed: usize) -> String {
    format!("<span class=\"added\">+{added}</span><span class=\"removed\">−{removed}</span>")
}
