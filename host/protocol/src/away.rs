//! How notifications and the public address are faring.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AwayStatus {
    /// The address of the tunnel or proxy, while the hub listens for it.
    pub public_url: Option<String>,
    /// What keeps config.toml from taking effect.
    pub config_problem: Option<String>,
    /// The last attempt of each target that has had one.
    pub notifications: Vec<Attempt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Desktop,
    Command,
    Url,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Desktop, Self::Command, Self::Url];

    /// Its key in `[notify]`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Desktop => "desktop",
            Self::Command => "command",
            Self::Url => "url",
        }
    }
}

/// One try at sending a message.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub target: Target,
    pub at: i64,
    pub error: Option<String>,
    pub will_retry: bool,
}
