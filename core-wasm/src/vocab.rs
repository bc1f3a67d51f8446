//! The preview vocabulary: the built-in views, and what a control's name hints at.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::{self, Control, Kind};
use crate::motion::Easing;
use crate::text::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Motion,
    Swatch,
    Ruler,
    Type,
    Pad,
    Card,
    State,
    Gradient,
    Box,
    Shadow,
}

impl View {
    pub const ALL: [Self; 10] = [
        Self::Motion,
        Self::Swatch,
        Self::Ruler,
        Self::Type,
        Self::Pad,
        Self::Card,
        Self::State,
        Self::Gradient,
        Self::Box,
        Self::Shadow,
    ];

    /// Its name in a spec, its title, and what it shows.
    fn wording(self) -> [&'static str; 3] {
        match self {
            Self::Motion => ["motion", "Motion", "an easing's curve, and a replay at the real duration and delay"],
            Self::Swatch => ["swatch", "Colour", "a chip, its hex and its WCAG contrast"],
            Self::Ruler => ["ruler", "Size", "a bar over the control's own range"],
            Self::Type => ["type", "Type", "a specimen at that size"],
            Self::Pad => ["pad", "Position", "a field to drag in, which writes back"],
            Self::Card => ["card", "Card", "a sample card with that accent, radius, font size and padding"],
            Self::State => ["state", "Values", "labels and values; by itself it opens no frame"],
            Self::Gradient => ["gradient", "Gradient", "a ramp through the colours"],
            Self::Box => ["box", "Box", "padding, radius and border"],
            Self::Shadow => ["shadow", "Shadow", "a shadow from x, y, blur, spread and colour"],
        }
    }

    pub fn name(self) -> &'static str {
        self.wording()[0]
    }

    pub fn title(self) -> &'static str {
        self.wording()[1]
    }

    pub fn shows(self) -> &'static str {
        self.wording()[2]
    }

    pub fn accepted_types(self) -> Vec<&'static str> {
        match self {
            Self::Motion => vec!["select", "slider", "number"],
            Self::Swatch | Self::Gradient => vec!["color"],
            Self::Ruler | Self::Type | Self::Box => vec!["slider", "number"],
            Self::Pad => vec!["vector"],
            Self::Card | Self::Shadow => vec!["color", "slider", "number"],
            Self::State => control::TYPES.iter().map(|(name, _)| *name).collect(),
        }
    }

    pub fn accepts(self, kind: &Kind) -> bool {
        self.accepted_types().contains(&kind.name())
    }

    pub fn least_controls(self) -> usize {
        if self == Self::Gradient { 2 } else { 1 }
    }

    /// Whether it shows anything that the form does not.
    pub fn draws(self) -> bool {
        self != Self::State
    }
}

/// Controls that the form already shows in full.
pub fn is_self_shown(kind: &Kind) -> bool {
    match kind {
        Kind::Text(_) | Kind::Compare(_) | Kind::Multiselect(_) | Kind::Rank(_) | Kind::Date(_) => true,
        Kind::Slider(_) | Kind::Number(_) | Kind::Select(_) | Kind::Toggle(_) | Kind::Color(_) | Kind::Vector(_) => {
            false
        }
    }
}

/// What a control seems to be about, from the whole words of its id and label.
#[derive(Debug)]
pub struct Hints<'a> {
    pub control: &'a Control,
    pub words: BTreeSet<String>,
}

impl<'a> Hints<'a> {
    pub fn of(control: &'a Control) -> Self {
        let mut found = BTreeSet::new();
        found.extend(words(&control.id).into_iter().chain(words(&control.label)));
        Self { control, words: found }
    }

    pub fn mentions(&self, any: &[&str]) -> bool {
        self.words.iter().any(|word| any.contains(&word.as_str()))
    }

    fn is_quantity(&self) -> bool {
        self.control.kind.quantity().is_some()
    }

    fn unit(&self) -> Option<&str> {
        self.control.kind.quantity()?.1
    }

    pub fn is_size(&self) -> bool {
        const SIZES: &[&str] = &[
            "width", "height", "size", "radius", "spacing", "gap", "padding", "margin", "length", "distance", "offset",
        ];
        self.is_quantity() && (self.unit().is_some() || self.mentions(SIZES))
    }

    pub fn is_font(&self) -> bool {
        self.is_quantity() && (self.mentions(&["font", "type"]) || self.mentions(&["text"]) && self.mentions(&["size"]))
    }

    pub fn is_radius(&self) -> bool {
        self.is_quantity() && self.mentions(&["radius"])
    }

    pub fn is_time(&self) -> bool {
        self.is_quantity() && (matches!(self.unit(), Some("ms" | "s")) || self.mentions(&["duration", "delay"]))
    }

    pub fn is_delay(&self) -> bool {
        self.is_time() && self.mentions(&["delay"])
    }

    pub fn is_easing(&self) -> bool {
        let Kind::Select(select) = &self.control.kind else { return false };
        self.mentions(&["easing", "ease", "curve", "timing"])
            && select.options.len() >= 2
            && select.options.iter().all(|option| Easing::resolve(&option.value).is_some())
    }
}
