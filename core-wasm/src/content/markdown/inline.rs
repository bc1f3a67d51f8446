//! Makes text, links, images and code inert: nothing that comes out runs or loads anything, and no word is lost.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Tag, TagEnd, html};

use super::Images;
use crate::content::unseen::{self, Setting};
use crate::text::escape_html;

pub(super) struct Filter<'a> {
    images: &'a Images,
    pub events: Vec<Event<'a>>,
    /// Images count too, and they can nest.
    open_links: Vec<OpenLink<'a>>,
    /// The places among those of the one that became an anchor, and of the one that became a picture.
    anchor_at: Option<usize>,
    picture_at: Option<usize>,
    /// The text since the outermost of them opened.
    link_text: String,
    pub in_code: bool,
}

struct OpenLink<'a> {
    address: CowStr<'a>,
    title: CowStr<'a>,
    text_from: usize,
}

impl<'a> Filter<'a> {
    pub fn new(images: &'a Images) -> Self {
        let (events, open_links, link_text) = Default::default();
        Self { images, events, open_links, anchor_at: None, picture_at: None, link_text, in_code: false }
    }

    pub fn markup(&mut self, html: impl Into<CowStr<'a>>) {
        self.events.push(Event::Html(html.into()));
    }

    pub fn text(&mut self, text: CowStr<'a>, setting: Setting) {
        match unseen::find(&text, setting).next().is_some() {
            true => self.markup(unseen::to_html(&text, setting)),
            false => self.events.push(Event::Text(text.clone())),
        };
    }

    pub fn take(&mut self, event: Event<'a>) {
        if let (Event::Text(text) | Event::Code(text) | Event::InlineHtml(text), [_, ..]) =
            (&event, &self.open_links[..])
        {
            self.link_text += text;
        }
        match event {
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                self.open_link(link_type, dest_url, title, false)
            }
            Event::Start(Tag::Image { link_type, dest_url, title, .. }) => {
                self.open_link(link_type, dest_url, title, true)
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.close_link(),
            Event::SoftBreak | Event::HardBreak if self.picture_at.is_some() => self.link_text.push(' '),
            _ if self.picture_at.is_some() => {}
            Event::Text(text) if self.in_code => self.text(text, Setting::Code),
            Event::Text(text) if self.open_links.is_empty() => self.autolink(text),
            // The only way to break a line in a table's cell.
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => {
                self.events.push(Event::HardBreak)
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(text, Setting::Prose),
            Event::Code(code) => {
                self.markup("<code>");
                self.text(code, Setting::Code);
                self.markup("</code>");
            }
            Event::Start(Tag::HtmlBlock) => self.markup("<p class=\"raw\">"),
            Event::End(TagEnd::HtmlBlock) => self.markup("</p>"),
            Event::TaskListMarker(done) => {
                let state = if done { "done" } else { "to do" };
                self.markup(format!("<span class=\"task\" role=\"img\" aria-label=\"{state}\"></span>"));
            }
            Event::Start(Tag::CodeBlock(kind)) => self.open_fence(&kind, None),
            Event::End(TagEnd::CodeBlock) => {
                self.in_code = false;
                self.markup("</code></pre></div>\n");
            }
            other => self.events.push(other),
        }
    }

    /// The page asks the hub for a fence's colours, or its diagram, once it is near the screen.
    pub fn open_fence(&mut self, kind: &CodeBlockKind, first_line: Option<usize>) {
        self.open_code(&language_of(info_of(kind)), info_of(kind), first_line);
    }

    /// The same for a part of a fence, which says that it is one, since its button copies only that part.
    pub fn open_part_of_fence(&mut self, kind: &CodeBlockKind, part: &str, first_line: usize) {
        // A part of a diagram must not be drawn as if it were all of it.
        let language = Some(language_of(info_of(kind))).filter(|language| language != "mermaid").unwrap_or_default();
        self.open_code(&language, format!("{} ({part})", info_of(kind)).trim_start(), Some(first_line));
    }

    fn open_code(&mut self, language: &str, info: &str, first_line: Option<usize>) {
        self.in_code = true;
        self.markup(format!("<div class=\"fence\" data-language=\"{}\">", escape_html(language)));
        if !info.is_empty() {
            self.markup(format!("<span class=\"info\">{}</span>\n", unseen::to_html(info, Setting::Prose)));
        }
        let first_line = first_line.map(|line| format!(" data-from=\"{line}\"")).unwrap_or_default();
        self.markup(format!("<pre tabindex=\"0\"{first_line}><code>"));
    }

    pub fn is_in_link(&self) -> bool {
        !self.open_links.is_empty()
    }

    fn open_link(&mut self, link_type: LinkType, address: CowStr<'a>, title: CowStr<'a>, is_image: bool) {
        let place = self.open_links.len();
        if self.picture_at.is_some() {
            // It is only part of a picture's description.
        } else if is_image && self.images.contains_key(&*address) {
            self.picture_at = Some(place);
        } else if let Some(opening) = anchor(link_type, &address, &title).filter(|_| self.anchor_at.is_none()) {
            self.anchor_at = Some(place);
            self.markup(opening);
        }
        self.open_links.push(OpenLink { address, title, text_from: self.link_text.len() });
    }

    fn close_link(&mut self) {
        let Some(OpenLink { address, title, text_from }) = self.open_links.pop() else { return };
        let place = self.open_links.len();
        let text = &self.link_text[text_from..];
        let (has_text, says_address) = (!text.trim().is_empty(), text == &*address);
        if self.picture_at.take_if(|at| *at == place).is_some() {
            let description = escape_html(if has_text { text } else { &address });
            let title = if title.is_empty() { description.clone() } else { escape_html(&title) };
            let asset = escape_html(&self.images[&*address]);
            self.markup(format!(
                "<img data-asset=\"{asset}\" alt=\"{description}\" title=\"{title}\" loading=\"lazy\" />"
            ));
            self.link_text += &address;
        } else if self.picture_at.is_some() {
            return;
        } else if self.anchor_at.take_if(|at| *at == place).is_some() {
            if !has_text {
                self.text(address, Setting::Prose);
            }
            self.markup("</a>");
        } else {
            // The page cannot open this address, so the person gets to read it.
            let shown = [if says_address { "" } else { &address }, &title].join(" ");
            if !shown.trim().is_empty() {
                let shown = unseen::to_html(shown.trim(), Setting::Prose);
                self.markup(format!(" <span class=\"address\">{shown}</span>"));
            }
        }
        if place == 0 {
            self.link_text.clear();
        }
    }

    /// GitHub links bare addresses, which the parser leaves as text.
    fn autolink(&mut self, text: CowStr<'a>) {
        let (mut copied, mut looked_at) = (0, 0);
        for (start, _) in text.match_indices(['h', 'w']) {
            let is_bare_host =
                text[start..].starts_with("www.") && !text[..start].ends_with(|char| !matches!(char, ' ' | '('));
            if start < looked_at || !is_bare_host && !is_allowed(&text[start..]) {
                continue;
            }
            let word = text[start..].split(char::is_whitespace).next().unwrap_or_default();
            looked_at = start + word.len();
            let shown = word.trim_end_matches(['.', ',', ';', ':', '!', '?', '"', '\'']);
            let shown = if shown.contains('(') { shown } else { shown.trim_end_matches(')') };
            let address = if is_bare_host && shown.len() > 4 { format!("http://{shown}") } else { shown.to_owned() };
            if let Some(opening) = anchor(LinkType::Autolink, &address, "").filter(|_| !shown.ends_with("//")) {
                self.text(text[copied..start].to_owned().into(), Setting::Prose);
                self.markup(opening);
                self.text(shown.to_owned().into(), Setting::Prose);
                self.markup("</a>");
                copied = start + shown.len();
            }
        }
        self.text(if copied == 0 { text } else { text[copied..].to_owned().into() }, Setting::Prose);
    }
}

fn info_of<'k>(kind: &'k CodeBlockKind) -> &'k str {
    if let CodeBlockKind::Fenced(info) = kind { info.trim() } else { "" }
}

/// The first word of what follows a fence, as in "rust,ignore" or "js title=a.js".
pub fn language_of(info: &str) -> String {
    info.trim().split([' ', '\t', ',', '{', ':']).next().unwrap_or_default().to_lowercase()
}

/// The opening tag of a link to a heading, or of one that opens in another tab.
fn anchor(link_type: LinkType, address: &str, title: &str) -> Option<String> {
    let title = if title.is_empty() { String::new() } else { format!(" title=\"{}\"", escape_html(title)) };
    if let Some(heading) = address.strip_prefix('#') {
        let heading = escape_html(&percent_decode_str(heading).decode_utf8_lossy().to_lowercase());
        return Some(format!("<a href=\"#{heading}\"{title}>"));
    }
    if link_type != LinkType::Email && !is_allowed(address) {
        return None;
    }
    let (link, mut written) =
        (Tag::Link { link_type, dest_url: address.into(), title: "".into(), id: "".into() }, String::new());
    html::push_html(&mut written, [Event::Start(link)].into_iter());
    // A placeholder loses the percent-encoding that it got with the rest.
    let href = written.strip_prefix("<a ")?.strip_suffix('>')?.replace("%7B%7B", "{{").replace("%7D%7D", "}}");
    Some(format!("<a target=\"_blank\" rel=\"noopener noreferrer\" {href}{title}>"))
}

fn is_allowed(url: &str) -> bool {
    let starts_with = |scheme: &str| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    ["http://", "https://", "mailto:"].into_iter().any(starts_with)
}
