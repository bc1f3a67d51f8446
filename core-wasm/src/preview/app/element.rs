//! What the person pointed at. The app describes it, so every part is untrusted text.

use serde::{Deserialize, Serialize};

use crate::content::unseen::{self, Setting};
use crate::text::truncate;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Element {
    /// It matched this element and no other.
    pub selector: String,
    pub text: String,
    /// Where the selector counts places in a list: the words of its own item, which tell it from the others in any order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// In CSS pixels, from the top left of the viewport.
    #[serde(rename = "box")]
    pub rect: Rect,
    /// The page that it is on, at the app's own address.
    pub url: String,
    pub viewport: Size,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    /// A file, with `:line` where the framework tells that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Element {
    /// Where it is, in words.
    pub fn place(&self) -> String {
        let written: Vec<_> = [&self.component, &self.source].into_iter().flatten().map(String::as_str).collect();
        let written = if written.is_empty() { String::new() } else { format!(" ({})", written.join(" in ")) };
        let item = self.item.as_ref().map(|item| format!(" in the item \"{item}\"")).unwrap_or_default();
        format!("{}{written}{item} on {}, {} px wide", self.selector, self.url, self.viewport.width)
    }

    /// Short enough for the person to read whole before it is sent.
    pub fn bounded(self) -> Self {
        let given = |text: Option<String>, limit| text.map(|text| line(&text, limit)).filter(|text| !text.is_empty());
        Self {
            selector: line(&self.selector, 500),
            text: line(&self.text, 200),
            item: given(self.item, 300),
            url: line(&self.url, 500),
            component: given(self.component, 100),
            source: given(self.source, 300),
            ..self
        }
    }
}

/// One line of at most `limit` bytes, with nothing in it that an agent could read and a person could not.
pub(super) fn line(text: &str, limit: usize) -> String {
    let text = truncate(text, 4 * limit).split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut visible, mut copied) = (String::new(), 0);
    for (span, _) in unseen::find(&text, Setting::Code) {
        visible += &text[copied..span.start];
        copied = span.end;
    }
    truncate(&(visible + &text[copied..]), limit)
}
