//! A diff's files as a tree, with a filter. Only the rows near its window are drawn.

use agentui_core::content::unseen::{self, Setting};
use agentui_core::rounds::ListedFile;
use agentui_core::text::{counted, escape_html};
use leptos::ev::Event;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, HtmlInputElement};

use super::files::Files;
use crate::hub::{api, put};
use crate::{dom, focus};

/// Three pages are drawn, so that a scroll draws again only once a page.
const ROWS_IN_A_PAGE: usize = 50;
/// From this width the tree stands beside the files, as in the style sheet.
const WIDE: i32 = 900;
/// Above the files it starts open only if it is short, and never on a phone.
const MOST_OPEN_ABOVE: usize = 6;
const PHONE: i32 = 480;

#[derive(Clone, Copy)]
pub struct Tree {
    files: Files,
    listed: RwSignal<Vec<ListedFile>>,
    filter: RwSignal<String>,
    /// The paths of the folders that the person has closed.
    closed: RwSignal<Vec<String>>,
    page: RwSignal<usize>,
}

#[derive(Clone, PartialEq)]
struct Row {
    depth: usize,
    /// Its file's place in the list. A folder has that of its first file.
    file: usize,
    /// The part of that file's path that the row shows.
    name: std::ops::Range<usize>,
}

impl Tree {
    pub fn new(files: Files) -> Self {
        let (listed, filter, closed, page) = Default::default();
        let (tree, notes) = (Self { files, listed, filter, closed, page }, files.notes);
        let rows = Memo::new(move |_| {
            let (listed, filter, mut rows) = (tree.listed.read(), tree.filter.read().to_lowercase(), Vec::new());
            let is_match =
                |file: &ListedFile| filter.split_whitespace().all(|word| file.path.to_lowercase().contains(word));
            let paths: Vec<_> = listed
                .iter()
                .enumerate()
                .filter(|(_, file)| is_match(file))
                .map(|(place, file)| (file.path.as_str(), place))
                .collect();
            let closed = if filter.is_empty() { tree.closed.get() } else { Vec::new() };
            add_rows(&paths, 0, 0, &closed, &mut rows);
            rows
        });
        Effect::new(move |_| {
            notes.redrawn.track();
            tree.prepare(&notes.root.get()?.query_selector(".index:not(:has(input))").ok()??)
        });
        Effect::new(move |_| {
            let rows = rows.read();
            tree.draw(&notes.root.get()?.query_selector(".index .tree").ok()??, &rows)
        });
        Effect::new(move |_| {
            notes.redrawn.track();
            tree.narrow(&rows.read())
        });
        Effect::new(move |_| tree.claim_groups());
        tree
    }

    /// Hides the files that the filter leaves out of `rows`, and each group that has no other.
    fn narrow(self, rows: &[Row]) -> Option<()> {
        let (files, listed) = (self.files.notes.root.get()?.query_selector(".files").ok()??, self.listed.read());
        let is_filtered = !self.filter.read().trim().is_empty() && !listed.is_empty();
        if !is_filtered && !files.has_attribute("data-filtered") {
            return None;
        }
        let mut is_kept = vec![false; listed.iter().map(|file| file.place + 1).max().unwrap_or(0)];
        rows.iter().filter_map(|row| listed.get(row.file)).for_each(|file| is_kept[file.place] = true);
        let keeps = |anchor: &str| {
            let place = anchor.strip_prefix("file-").and_then(|place| place.parse::<usize>().ok());
            place.and_then(|place| is_kept.get(place)) == Some(&true)
        };
        for part in dom::within(&files, ".file-box, .files > .chunk") {
            let anchors = dom::attribute(&part, "data-anchor") + &dom::attribute(&part, "data-anchors");
            part.toggle_attribute_with_force("hidden", is_filtered && !anchors.split(' ').any(keeps)).ok();
        }
        let hidden = listed.iter().filter(|file| !is_kept[file.place]).count();
        match is_filtered {
            true => {
                files.set_attribute("data-filtered", &format!("The filter hides {}.", counted(hidden, "file"))).ok()
            }
            false => files.remove_attribute("data-filtered").ok(),
        }
    }

    /// Tells each group of files that has not been fetched which noted paths it holds, so that their cards wait there.
    fn claim_groups(self) -> Option<()> {
        let (root, mut has_claimed) = (self.files.notes.root.get()?, false);
        for file in self.listed.read().iter().filter(|file| self.files.count(&file.path, None) > 0) {
            let group = root.query_selector(&format!(".chunk[data-anchors~='file-{}']:empty", file.place)).ok()?;
            let Some((held, group)) = group.map(|group| (dom::attribute(&group, "data-holds"), group)) else {
                continue;
            };
            if held.lines().all(|path| path != file.path) {
                has_claimed = group.set_attribute("data-holds", &format!("{held}{}\n", file.path)).is_ok();
            }
        }
        has_claimed.then(|| self.files.notes.redrawn.notify())
    }

    fn prepare(self, index: &Element) -> Option<()> {
        let inside = r#"<input type="search" aria-label="Filter files" placeholder="Filter files"><p class="hint" role="status"></p><div class="tree"></div>"#;
        index.insert_adjacent_html("beforeend", inside).ok()?;
        index
            .query_selector("input")
            .ok()??
            .unchecked_into::<HtmlInputElement>()
            .set_value(&self.filter.read_untracked());
        let count: usize = dom::attribute(index, "data-count").parse().ok()?;
        let width = self.files.notes.root.get_untracked()?.client_width();
        index.toggle_attribute_with_force("open", width >= WIDE || width > PHONE && count <= MOST_OPEN_ABOVE).ok()?;
        // A scroll does not bubble to the listing.
        let on_scroll = Closure::<dyn Fn(Event)>::new(move |event: Event| self.scroll(&event).unwrap_or_default());
        index
            .last_element_child()?
            .add_event_listener_with_callback("scroll", on_scroll.into_js_value().unchecked_ref())
            .ok()?;
        self.listed.set(Vec::new());
        self.page.set(0);
        self.load(index.clone());
        Some(())
    }

    fn load(self, index: Element) {
        let Some(address) = self.files.notes.address("unified", &dom::attribute(&index, "data-tree")) else { return };
        spawn_local(async move {
            let reply = api::get(&address).await.ok().and_then(|text| serde_json::from_str(text.as_str()?).ok());
            match reply {
                _ if !index.is_connected() => {}
                Some(listed) => drop(self.listed.try_set(listed)),
                None => dom::after(1_000, move || self.load(index)),
            }
        });
    }

    fn scroll(self, event: &Event) -> Option<()> {
        let list = dom::target(event).filter(|_| !self.page.is_disposed())?;
        let row_height = list.query_selector("li > *").ok()??.client_height().max(1);
        put(self.page, &((list.scroll_top() / row_height).max(0) as usize / ROWS_IN_A_PAGE));
        Some(())
    }

    fn draw(self, list: &Element, rows: &[Row]) -> Option<()> {
        let (listed, rounds) = (self.listed.read(), self.files.notes.session.rounds);
        let start = (self.page.get().min(rows.len() / ROWS_IN_A_PAGE).saturating_sub(1)) * ROWS_IN_A_PAGE;
        let shown = &rows[start..rows.len().min(start + 3 * ROWS_IN_A_PAGE)];
        let items: String = shown.iter().map(|row| self.row(row, &listed[row.file])).collect();
        let focused = document().active_element().filter(|focused| list.contains(Some(focused)));
        let below = rows.len() - start - shown.len();
        list.set_inner_html(&format!("<ul style=\"--above:{start};--below:{below}\">{items}</ul>"));
        if let Some(name) = focused.map(|focused| dom::attribute(&focused, "title")) {
            dom::within(list, "li > *").iter().filter(|row| row.title() == name).for_each(focus::quietly);
        }
        let viewed = listed.iter().filter(|file| rounds.is_viewed(&file.stamp)).count();
        let status = match rows.is_empty() {
            true if listed.is_empty() => String::new(),
            true => "No file matches.".to_owned(),
            false => format!("{viewed} of {} viewed", listed.len()),
        };
        let line = list.previous_element_sibling().filter(|line| line.text_content().as_ref() != Some(&status))?;
        line.set_text_content(Some(&status));
        Some(())
    }

    fn row(self, Row { depth, name, .. }: &Row, file: &ListedFile) -> String {
        let (path, text) = (&file.path[..name.end], unseen::to_html(&file.path[name.clone()], Setting::Code));
        let common = format!("title=\"{}\" style=\"--depth:{depth}\"", escape_html(path));
        if name.end < file.path.len() {
            let is_open = !self.filter.read().is_empty() || !self.closed.read().iter().any(|closed| closed == path);
            return format!(
                "<li><button {common} class=\"repeats\" aria-expanded=\"{is_open}\"><bdi>{text}</bdi></button></li>"
            );
        }
        let count = self.files.count(path, file.old_path.as_deref());
        let notes =
            format!("<span class=\"count\" role=\"img\" aria-label=\"{}\">{count}</span>", counted(count, "note"));
        let marks = [
            (count > 0, notes.as_str()),
            (
                self.files.rejected.read().contains(&file.path),
                r#"<span class="rejected" role="img" aria-label="rejected">✕</span>"#,
            ),
            (
                self.files.notes.session.rounds.is_viewed(&file.stamp),
                r#"<span class="viewed" role="img" aria-label="viewed">✓</span>"#,
            ),
        ];
        let marks: String = marks.iter().filter(|(is_so, _)| *is_so).map(|(_, mark)| *mark).collect();
        let stat = |class: &str, sign: &str, count: usize| {
            if count == 0 { String::new() } else { format!("<span class=\"{class}\">{sign}{count}</span>") }
        };
        let fate = file.fate.as_deref().and_then(|fate| Some((fate.chars().next()?, escape_html(fate))));
        let fate = fate
            .map(|(letter, fate)| format!("<span class=\"fate\" role=\"img\" aria-label=\"{fate}\">{letter}</span>"))
            .unwrap_or_default();
        let stats = stat("added", "+", file.added) + &stat("removed", "−", file.removed);
        format!("<li><a {common} href=\"#file-{}\">{fate}<bdi>{text}</bdi>{marks}{stats}</a></li>", file.place)
    }

    pub fn type_in(self, event: &Event) -> Option<()> {
        let input = dom::target(event).filter(|target| dom::is(target, ".index > input"))?;
        self.filter.set(event_target_value(event));
        self.page.set(0);
        input.parent_element()?.last_element_child()?.set_scroll_top(0);
        Some(())
    }

    pub fn toggle(self, event: &Event) -> Option<()> {
        let path = dom::attribute(&dom::target(event)?.closest(".tree button").ok()??, "title");
        self.closed.update(|closed| {
            if closed.extract_if(.., |closed| *closed == path).count() == 0 {
                closed.push(path);
            }
        });
        Some(())
    }
}

/// Empties the filter of the diff that `element` is in. `None` if it hides nothing.
pub fn clear_filter(element: &Element) -> Option<()> {
    let index = element.closest("[data-filtered]").ok()??.previous_element_sibling()?;
    let input: HtmlInputElement = index.query_selector("input").ok()??.unchecked_into();
    input.set_value("");
    let typed = Event::new("input").ok()?;
    typed.init_event_with_bubbles("input", true);
    input.dispatch_event(&typed).ok().map(drop)
}

/// `paths` are sorted, and share their first `shared` bytes. A folder that holds only another is one row with it.
fn add_rows<'a>(paths: &[(&'a str, usize)], shared: usize, depth: usize, closed: &[String], rows: &mut Vec<Row>) {
    const DEEPEST: usize = 30;
    let folder = |path: &'a str| {
        let rest = path[shared..].trim_end_matches('/');
        rest.find('/').filter(|_| depth < DEEPEST).map(|slash| &path[..=shared + slash])
    };
    for group in paths.chunk_by(|a, b| folder(a.0).is_some() && folder(a.0) == folder(b.0)) {
        let ((first, file), (last, _)) = (group[0], group[group.len() - 1]);
        let Some(folder) = folder(first) else {
            rows.push(Row { depth, file, name: shared..first.len() });
            continue;
        };
        let ends = first.trim_end_matches('/').match_indices('/').map(|(slash, _)| slash + 1);
        let end = ends.filter(|end| last.starts_with(&first[..*end])).max().unwrap_or(folder.len());
        rows.push(Row { depth, file, name: shared..end });
        if !closed.iter().any(|closed| *closed == first[..end]) {
            add_rows(group, end, depth + 1, closed, rows);
        }
    }
}
