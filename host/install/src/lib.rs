//! Registers the server and its skill with MCP clients.

mod clients;
pub mod config;
pub mod doctor;
pub mod entry;
mod registration;
mod server;
mod skill;
mod user_file;

use std::path::{Path, PathBuf};

use agentui_base::Channel;

use clients::Client;
use registration::{Obstacle, Registration};
use skill::Skill;

pub use clients::ClientId;
pub use server::Server;
pub use user_file::Mode;

#[derive(Debug)]
pub enum Outcome {
    Added,
    /// `replaced` is the other program that the entry used to start.
    Updated {
        replaced: Option<String>,
    },
    Current,
    Removed,
    Kept {
        reason: String,
    },
}

/// What happened to one file. A failed step leaves its file as it was, and the other steps still run.
#[derive(Debug)]
pub struct Step {
    /// A client's id, or "skill".
    pub subject: String,
    pub path: PathBuf,
    pub outcome: anyhow::Result<Outcome>,
    pub obstacle: Option<Obstacle>,
    /// What to put in the file by hand, after a failure.
    pub by_hand: Option<String>,
}

impl Step {
    fn new(subject: impl Into<String>, path: &Path, outcome: anyhow::Result<Outcome>) -> Self {
        Self { subject: subject.into(), path: path.to_owned(), outcome, obstacle: None, by_hand: None }
    }
}

#[derive(Debug)]
pub struct Installer {
    pub server: Server,
    clients: Vec<Client>,
}

impl Installer {
    pub fn new(channel: Channel) -> anyhow::Result<Self> {
        Ok(Self { server: Server::current(channel)?, clients: Client::all()? })
    }

    /// Covers the clients in `only`, found or not, or else every client that is found.
    pub fn install(&self, only: &[ClientId], mode: Mode) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut registered = Vec::new();
        for client in self.chosen(only).filter(|client| !only.is_empty() || client.is_present()) {
            let registration = Registration::effective(client, &self.server);
            let mut step =
                Step::new(client.id.name(), registration.path, registration.install(&self.server.binary, mode));
            if step.outcome.is_ok() {
                step.obstacle = registration.obstacle();
                registered.push(client);
            } else {
                step.by_hand = registration.fresh_config(&self.server.binary).ok();
            }
            steps.push(step);
        }
        for (_, skill) in Skill::distinct(&registered, self.server.name) {
            steps.push(Step::new("skill", &skill.path, skill.install(mode)));
        }
        steps
    }

    pub fn uninstall(&self, only: &[ClientId], mode: Mode) -> Vec<Step> {
        let chosen: Vec<_> = self.chosen(only).collect();
        let mut steps = Vec::new();
        for client in &chosen {
            for registration in Registration::existing(client, &self.server) {
                let outcome = registration.uninstall(mode).transpose();
                steps.extend(outcome.map(|outcome| Step::new(client.id.name(), registration.path, outcome)));
            }
        }
        let staying: Vec<_> = (self.clients.iter())
            .filter(|client| !only.is_empty() && !only.contains(&client.id) && self.is_registered(client))
            .collect();
        for (_, skill) in Skill::distinct(&chosen, self.server.name) {
            if skill.path.exists() {
                let outcome = match staying.iter().find(|client| skill.is_loaded_by(client)) {
                    Some(client) => Ok(Outcome::Kept { reason: format!("{} still uses it", client.id.name()) }),
                    None => skill.uninstall(mode),
                };
                steps.push(Step::new("skill", &skill.path, outcome));
            }
        }
        steps
    }

    fn chosen(&self, only: &[ClientId]) -> impl Iterator<Item = &Client> {
        self.clients.iter().filter(move |client| only.is_empty() || only.contains(&client.id))
    }

    fn is_registered(&self, client: &Client) -> bool {
        matches!(Registration::effective(client, &self.server).entry(), Ok(Some(_)))
    }
}
