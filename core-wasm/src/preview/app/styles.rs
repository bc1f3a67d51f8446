//! The properties that a person can adjust on any element, and what they changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::css;
use super::element::line;

const LONGEST_VALUE: usize = 80;

/// By property.
pub type Styles = BTreeMap<String, Change>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    /// The ends of the slider and its step, in pixels. A typed value may lie outside them.
    Length(f64, f64, f64),
    Weight,
    Color,
}

#[derive(Debug, PartialEq)]
pub struct Property {
    pub name: &'static str,
    pub label: &'static str,
    pub scale: Scale,
}

const fn length(name: &'static str, label: &'static str, min: f64, max: f64) -> Property {
    Property { name, label, scale: Scale::Length(min, max, 1.0) }
}

const fn color(name: &'static str, label: &'static str) -> Property {
    Property { name, label, scale: Scale::Color }
}

/// In the order in which they are shown and applied, so a side comes after its shorthand.
pub const GROUPS: [(&str, &[Property]); 5] = [
    (
        "Spacing",
        &[
            length("padding", "Padding", 0.0, 96.0),
            length("margin", "Margin", -32.0, 96.0),
            length("gap", "Gap", 0.0, 96.0),
        ],
    ),
    (
        "Sides",
        &[
            length("padding-top", "Padding top", 0.0, 96.0),
            length("padding-right", "Padding right", 0.0, 96.0),
            length("padding-bottom", "Padding bottom", 0.0, 96.0),
            length("padding-left", "Padding left", 0.0, 96.0),
            length("margin-top", "Margin top", -32.0, 96.0),
            length("margin-right", "Margin right", -32.0, 96.0),
            length("margin-bottom", "Margin bottom", -32.0, 96.0),
            length("margin-left", "Margin left", -32.0, 96.0),
        ],
    ),
    (
        "Size",
        &[
            length("width", "Width", 0.0, 800.0),
            length("height", "Height", 0.0, 600.0),
            length("border-radius", "Radius", 0.0, 48.0),
        ],
    ),
    (
        "Type",
        &[
            length("font-size", "Font size", 8.0, 72.0),
            Property { name: "font-weight", label: "Weight", scale: Scale::Weight },
            length("line-height", "Line height", 8.0, 96.0),
            Property { name: "letter-spacing", label: "Tracking", scale: Scale::Length(-3.0, 8.0, 0.1) },
        ],
    ),
    ("Colour", &[color("color", "Text"), color("background-color", "Background"), color("border-color", "Border")]),
];

pub fn properties() -> impl Iterator<Item = &'static Property> {
    GROUPS.iter().flat_map(|(_, properties)| *properties)
}

impl Property {
    /// What the person typed or dragged to, as CSS. A bare length is in pixels, but a small line height is a ratio.
    pub fn read(&self, text: &str) -> Option<String> {
        let text = text.trim();
        let is_pixels = |number: f64| self.name != "line-height" || number > 4.0;
        let has_no_unit = matches!(self.scale, Scale::Length(..)) && crate::number::parse(text).is_some_and(is_pixels);
        let value = if has_no_unit { format!("{text}px") } else { text.to_owned() };
        is_value(&value).then_some(value)
    }
}

fn is_value(text: &str) -> bool {
    !text.is_empty() && text.len() <= LONGEST_VALUE && css::is_inert(text)
}

/// Records that `name` should be `to`, or with `None` that it should stay as it was. `computed` is what the app says
/// that it is now, which counts only for the first change.
pub fn adjust(styles: &mut Styles, name: &str, computed: &str, to: Option<String>) {
    let from = styles.remove(name).map_or_else(|| line(computed, LONGEST_VALUE), |earlier| earlier.from);
    // Under a changed shorthand, keeping a side as it was is a change too.
    if let Some(to) = to.filter(|to| *to != from || shorthand_over(styles, name).is_some()) {
        // A shorthand sets every side anew.
        styles.retain(|other, _| !other.strip_prefix(name).is_some_and(|rest| rest.starts_with('-')));
        styles.insert(name.to_owned(), Change { from, to });
    }
}

/// The change to `padding` or `margin` that also sets this side.
pub fn shorthand_over<'a>(styles: &'a Styles, side: &str) -> Option<&'a Change> {
    styles.get(side.split_once('-')?.0)
}

/// The changes as a paragraph to follow a note's text.
pub fn in_words(styles: &Styles) -> String {
    let lines: String =
        styles.iter().map(|(name, Change { from, to })| format!("\n- {name}: {to} (was {from})")).collect();
    if lines.is_empty() { lines } else { format!("\n\nSet its style to:{lines}") }
}

/// Only the properties that we offer, with values that can be read at a glance.
pub fn bounded(mut styles: Styles) -> Styles {
    styles.retain(|name, change| is_value(&change.to) && properties().any(|property| property.name == name));
    styles.values_mut().for_each(|change| change.from = line(&change.from, LONGEST_VALUE));
    styles
}
