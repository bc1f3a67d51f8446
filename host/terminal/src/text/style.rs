//! The few styles in use. Colours are the terminal's own, so they suit its theme, and none carries a meaning alone.

use ratatui::style::{Color, Modifier, Style};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);
pub const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
pub const INVERSE: Style = Style::new().add_modifier(Modifier::REVERSED);
pub const UNDERLINED: Style = Style::new().add_modifier(Modifier::UNDERLINED);
pub const ACCENT: Style = Style::new().fg(Color::Cyan);
pub const GOOD: Style = Style::new().fg(Color::Green);
pub const WARNING: Style = Style::new().fg(Color::Yellow);
pub const BAD: Style = Style::new().fg(Color::Red);
pub const CODE: Style = Style::new().fg(Color::Magenta);

/// For a class that the highlighter gives.
pub fn of_syntax(class: &str) -> Style {
    match class {
        "comment" => FAINT,
        "keyword" => CODE,
        "string" | "inserted" => GOOD,
        "deleted" => BAD,
        "constant" => WARNING,
        "name" => ACCENT,
        _ => PLAIN,
    }
}

/// For a tone that the core gives with its wording.
pub fn of_tone(tone: &str) -> Style {
    match tone {
        "live" => GOOD,
        "warn" => WARNING,
        "accent" => ACCENT,
        _ => FAINT,
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Palette {
    Colours,
    /// Bold, faint and the like stay.
    NoColours,
}

impl Palette {
    /// `NO_COLOR` counts when it is set and not empty.
    pub fn from_env() -> Self {
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            Self::NoColours
        } else {
            Self::Colours
        }
    }
}
