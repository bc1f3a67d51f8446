//! What the page says to our script in the app and to the hub, and what they say back. All of it is JSON text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Element;
use super::css::Sheet;
use crate::spec::Preview;
use crate::values::Values;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ToApp {
    Tune {
        css: String,
        values: Values,
    },
    /// Say which of these match nothing, or would be dropped by this browser.
    Check {
        selectors: Vec<String>,
        declarations: Vec<String>,
    },
    /// The elements that have notes.
    Adjust {
        elements: Vec<Adjusted>,
    },
    /// Give this element's computed style, if it is on the page.
    Measure {
        noted: Noted,
        properties: Vec<&'static str>,
    },
    /// Show the app without any of our rules, or with them again.
    Compare {
        on: bool,
    },
    Point {
        on: bool,
    },
    Reload,
    Ping,
}

/// What our script needs to find a note's element.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Noted {
    /// The note's.
    pub key: String,
    pub selector: String,
    pub item: Option<String>,
    /// The page that it was picked on.
    pub path: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Adjusted {
    pub noted: Noted,
    /// Its place among the notes, from 1.
    pub number: usize,
    /// Its note has not been sent.
    pub is_held: bool,
    /// Property and value, in the order to apply them.
    pub styles: Vec<(&'static str, String)>,
}

impl ToApp {
    pub fn tune(preview: &Preview, values: Values) -> Self {
        Self::Tune { css: sheet(preview, &values).text, values }
    }

    pub fn check(preview: &Preview, suggested: &Values) -> Self {
        let Sheet { selectors, declarations, .. } = sheet(preview, suggested);
        Self::Check { selectors, declarations }
    }

    /// The name for the app's frame. Our script reads it as it starts, so the app's first line already has the values.
    pub fn frame_name(preview: &Preview, values: Values) -> String {
        format!("agentui:{}", serde_json::json!(Self::tune(preview, values)))
    }
}

fn sheet(preview: &Preview, values: &Values) -> Sheet {
    Sheet::fill(preview.css.as_deref().unwrap_or_default(), values)
}

/// The app shares its frame with the script that sends these, so it can forge any of them. That is why none of them
/// sets a value, writes a note or answers.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FromApp {
    /// A new page has started. With it comes the port on which that page listens.
    Ready,
    /// The page is going. The next may not have our script.
    Leaving,
    /// The reply to a ping, and also sent when the address changes: the path, with its query and fragment.
    At(String),
    Picked(Element),
    /// The element has a held note already, with this key.
    PickedAgain(String),
    /// The person pressed Escape.
    StoppedPointing,
    Measured {
        key: String,
        styles: BTreeMap<String, String>,
    },
    Unmatched(Vec<String>),
    Unsupported(Vec<String>),
    Error {
        message: String,
        stack: String,
    },
}

/// The hub's reply when the page asks about a question's running app.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Availability {
    /// Nobody has pressed "Show this app" for this project and port.
    NeedsConsent,
    /// Nor could this browser, since it lacks the token.
    NeedsToken,
    /// The page is on another device, and config.toml does not offer apps to those.
    OnlyLocal,
    Showing(Showing),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Showing {
    /// How far the proxy's port is from the page's, which holds when ports are forwarded.
    pub offset: i32,
    /// The proxy's own credential, where it wants one.
    pub pass: Option<String>,
    pub is_running: bool,
    /// Why the latest page went out without our script. It is given once.
    pub missing_script: Option<String>,
}
