use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Constraint;

/// A colour. Its default is any CSS colour, and its value is #rrggbb.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Color {
    /// Lets the person set the opacity too. The value is then #rrggbbaa.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub alpha: bool,
}

impl Color {
    /// Any CSS colour as this control's value. One outside sRGB is clipped to it.
    pub(super) fn of_css(&self, css: &str) -> Option<Value> {
        let color = ::color::parse_color(css.trim()).ok()?.to_alpha_color::<::color::Srgb>().to_rgba8();
        Some(self.value(color.to_u8_array()))
    }

    fn value(&self, [r, g, b, a]: [u8; 4]) -> Value {
        let opacity = if self.alpha { format!("{a:02x}") } else { String::new() };
        format!("#{r:02x}{g:02x}{b:02x}{opacity}").into()
    }
}

/// Red, green and blue of `#rgb` or `#rrggbb`.
pub fn channels(hex: &str) -> Option<[u8; 3]> {
    channels_with_alpha(hex).filter(|_| matches!(hex.len(), 4 | 7)).map(|[r, g, b, _]| [r, g, b])
}

/// The same with the opacity, which `#rgba` and `#rrggbbaa` also give.
pub fn channels_with_alpha(hex: &str) -> Option<[u8; 4]> {
    let digits: Option<Vec<u8>> = hex.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
    let digits = digits?;
    let bytes: Vec<u8> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    Some([0, 1, 2, 3].map(|channel| bytes.get(channel).copied().unwrap_or(u8::MAX)))
}

/// The WCAG 2 contrast ratio, from 1 to 21.
pub fn contrast(first: [u8; 3], second: [u8; 3]) -> f64 {
    let luminance = |rgb: [u8; 3]| {
        let [r, g, b] = rgb.map(|channel| f64::from(channel) / 255.0).map(|channel| match channel {
            ..=0.04045 => channel / 12.92,
            _ => ((channel + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
    };
    let ratio = luminance(first) / luminance(second);
    ratio.max(1.0 / ratio)
}

impl Constraint for Color {
    fn accept(&self, value: &Value) -> Option<Value> {
        let hex = value.as_str()?.trim();
        channels_with_alpha(hex).filter(|_| self.alpha || channels(hex).is_some()).map(|channels| self.value(channels))
    }

    fn expected(&self) -> String {
        if self.alpha { "a colour as #rrggbbaa or #rrggbb" } else { "a colour as #rrggbb or #rgb" }.to_owned()
    }

    fn fallback(&self) -> Value {
        self.value([0x88, 0x88, 0x88, u8::MAX])
    }
}
