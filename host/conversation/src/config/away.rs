//! How a person who is away from the inbox is told, and gets back to it.

use std::time::Duration;

use reqwest::Url;

#[derive(Clone, Default)]
pub struct Away {
    pub notify: Notify,
    pub public: Option<Public>,
}

#[derive(Clone)]
pub struct Notify {
    /// `None` leaves it to whether the hub can tell that there is a desktop.
    pub desktop: Option<bool>,
    pub command: Option<Vec<String>>,
    /// Whoever knows it can post there, so it is never shown.
    pub url: Option<Url>,
    /// How long a question waits unseen before the command and the URL are told.
    pub after: Duration,
}

impl Default for Notify {
    fn default() -> Self {
        Self { desktop: None, command: None, url: None, after: Duration::from_secs(60) }
    }
}

/// A tunnel or a reverse proxy. The preview frame takes the next port on both of its sides.
#[derive(Debug, Clone, PartialEq)]
pub struct Public {
    pub host: String,
    pub outer_port: u16,
    /// The loopback port that it forwards to.
    pub port: u16,
}
