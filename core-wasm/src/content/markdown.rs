use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset, html};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bind;
use super::source::{self, Provenance};
use crate::read::Fields;
use crate::spec::Scope;

/// GitHub-flavoured markdown. Raw HTML shows as text, and remote images become links. Give value or path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = []))]
pub struct Markdown {
    pub value: String,
    /// A file to show. A relative path starts at the project.
    #[serde(skip)]
    #[schemars(!skip)]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub read: Option<Provenance>,
    /// The name of the file in which the hub keeps a long `value`, which is then empty here.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub stored: Option<String>,
    /// Fill {{id}}, {{id:pascal}}, {{id:camel}} and {{id:kebab}} from the controls, live.
    #[serde(default)]
    pub bind: bool,
    /// Filled in on the way to the page. It is never stored, and never read from an agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub html: Option<String>,
}

impl Markdown {
    pub fn unbound(value: String) -> Self {
        Self { value, path: None, read: None, bind: false, stored: None, html: None }
    }

    pub(super) fn read(fields: &mut Fields, scope: &mut Scope) -> Option<Self> {
        let (source, bind) = (source::read(fields, scope, "the text to show"), fields.flag("bind", false));
        let source = source?;
        if bind {
            bind::check(&source.text, &source.node, scope);
        }
        Some(Self { read: source.read, bind, ..Self::unbound(source.text) })
    }
}

/// HTML that is safe to put in the page. Placeholders pass through, for [`bind::substitute_in_html`].
pub fn to_html(source: &str) -> String {
    render(source, false)
}

/// The same, with each outermost block and list item marked with its first and last line, for notes to refer to.
pub fn to_html_with_lines(source: &str) -> String {
    render(source, true)
}

fn render(source: &str, marks_lines: bool) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut filter = Filter::default();
    let breaks: Vec<usize> = source.match_indices('\n').map(|(place, _)| place).collect();
    let line_at = |place: usize| 1 + breaks.partition_point(|end| *end < place);
    let mut depth = 0;
    for (event, span) in TextMergeWithOffset::new(Parser::new_ext(source, options).into_offset_iter()) {
        let lines = || {
            let last = span.start + source[span.clone()].trim_end().len().saturating_sub(1);
            format!("data-lines=\"{} {}\"", line_at(span.start), line_at(last))
        };
        let (opens, closes) = (matches!(event, Event::Start(_)), matches!(event, Event::End(_)));
        if marks_lines && opens && depth == 0 {
            filter.events.push(Event::Html(format!("<div {}>", lines()).into()));
        }
        match event {
            Event::Start(Tag::Item) if marks_lines => {
                filter.events.push(Event::Html(format!("<li {}>", lines()).into()))
            }
            _ => filter.take(event),
        }
        depth += i32::from(opens) - i32::from(closes);
        if marks_lines && closes && depth == 0 {
            filter.events.push(Event::Html("</div>".into()));
        }
    }
    let mut out = String::new();
    html::push_html(&mut out, filter.events.into_iter());
    // Text cannot hold a "<" by now, so these match only the renderer's own tags.
    finish_anchors(&out)
        .replace("<pre>", "<pre tabindex=\"0\">")
        .replace("<table>", "<div class=\"scroller\" tabindex=\"0\"><table>")
        .replace("</table>", "</table></div>")
}

/// Links open in another tab, and a placeholder in one loses the percent-encoding that it got with the rest.
fn finish_anchors(html: &str) -> String {
    let mut pieces = html.split("<a href=\"");
    let mut finished = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (address, rest) = piece.split_at(piece.find('"').unwrap_or_default());
        let address = address.replace("%7B%7B", "{{").replace("%7D%7D", "}}");
        finished.extend(["<a target=\"_blank\" rel=\"noopener noreferrer\" href=\"", &address, rest]);
    }
    finished
}

#[derive(Default)]
struct Filter<'a> {
    events: Vec<Event<'a>>,
    /// Images count too, and they can nest.
    open_links: usize,
    /// How deep among those the one that became an anchor is.
    anchor_at: Option<usize>,
    /// The written levels of the headings that the text is under.
    headings: Vec<HeadingLevel>,
    in_code: bool,
}

impl<'a> Filter<'a> {
    fn take(&mut self, event: Event<'a>) {
        let kept = match event {
            Event::Text(text) if self.open_links == 0 && !self.in_code => return self.autolink(&text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Html("<p class=\"raw\">".into()),
            Event::End(TagEnd::HtmlBlock) => Event::Html("</p>".into()),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                self.open_links += 1;
                if self.anchor_at.is_some() || !(link_type == LinkType::Email || is_allowed(&dest_url)) {
                    return;
                }
                self.anchor_at = Some(self.open_links);
                anchor(link_type, dest_url)
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let was_anchor = self.anchor_at.take_if(|depth| *depth == self.open_links).is_some();
                self.open_links -= 1;
                if !was_anchor {
                    return;
                }
                Event::End(TagEnd::Link)
            }
            Event::Start(Tag::Heading { level, .. }) => {
                self.headings.retain(|above| *above < level);
                self.headings.push(level);
                Event::Html(format!("<h{}>", self.heading_level()).into())
            }
            Event::End(TagEnd::Heading(_)) => Event::Html(format!("</h{}>", self.heading_level()).into()),
            Event::TaskListMarker(done) => {
                let state = if done { "done" } else { "to do" };
                Event::Html(format!("<span class=\"task\" role=\"img\" aria-label=\"{state}\"></span>").into())
            }
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                self.in_code = !self.in_code;
                event
            }
            other => other,
        };
        self.events.push(kept);
    }

    /// The page's title is the only first-level heading, and no level is skipped below it.
    fn heading_level(&self) -> usize {
        (self.headings.len() + 1).min(6)
    }

    /// GitHub links bare addresses, which the parser leaves as text.
    fn autolink(&mut self, text: &str) {
        let (mut copied, mut looked_at) = (0, 0);
        for (start, _) in text.match_indices("http") {
            if start < looked_at || !is_allowed(&text[start..]) {
                continue;
            }
            let word = text[start..].split(char::is_whitespace).next().unwrap_or_default();
            looked_at = start + word.len();
            let url = word.trim_end_matches(['.', ',', ';', ':', '!', '?', '"', '\'']);
            let url = if url.contains('(') { url } else { url.trim_end_matches(')') };
            if is_allowed(url) && !url.ends_with("//") {
                let before = Event::Text(text[copied..start].to_owned().into());
                let opening = anchor(LinkType::Autolink, url.to_owned().into());
                self.events.extend([before, opening, Event::Text(url.to_owned().into()), Event::End(TagEnd::Link)]);
                copied = start + url.len();
            }
        }
        self.events.push(Event::Text(text[copied..].to_owned().into()));
    }
}

fn anchor(link_type: LinkType, dest_url: CowStr) -> Event {
    Event::Start(Tag::Link { link_type, dest_url, title: "".into(), id: "".into() })
}

fn is_allowed(url: &str) -> bool {
    let starts_with = |scheme: &str| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    ["http://", "https://", "mailto:"].into_iter().any(starts_with)
}
