//! Release channels. Each has its own data folder and ports, so a development build never meets the daily one.

use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Stable,
    Dev,
}

impl Channel {
    pub fn command_name(self) -> &'static str {
        match self {
            Self::Stable => "agentui",
            Self::Dev => "agentui-dev",
        }
    }

    /// Where the page's port is picked from. The frame takes the odd port above it.
    pub fn ports(self) -> RangeInclusive<u16> {
        match self {
            Self::Stable => 4520..=4758,
            Self::Dev => 4760..=4798,
        }
    }
}
