//! Registers the server, its skill and its hooks with MCP clients.

mod allowing;
mod clients;
pub mod config;
pub mod doctor;
pub mod entry;
mod hooks;
mod registration;
mod server;
mod settings;
mod skill;
mod user_file;

use std::path::{Path, PathBuf};

use agentui_base::Channel;

use allowing::Allowance;
use clients::Client;
use hooks::Hooks;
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
    /// A client's id, "program", "hooks", "allowed tools" or "skill".
    pub subject: String,
    pub path: PathBuf,
    pub outcome: anyhow::Result<Outcome>,
    pub obstacle: Option<Obstacle>,
    /// What to put in the file by hand, after a failure.
    pub by_hand: Option<String>,
    /// What was put in the file, if its subject does not say.
    pub detail: Option<String>,
}

impl Step {
    fn new(subject: impl Into<String>, path: &Path, outcome: anyhow::Result<Outcome>) -> Self {
        Self { subject: subject.into(), path: path.to_owned(), outcome, obstacle: None, by_hand: None, detail: None }
    }
}

/// What `install` adds besides the server and the skill.
#[derive(Debug, Clone, Copy)]
pub struct Extras {
    pub hooks: bool,
    pub allowed_tools: bool,
}

const HOOKS: &str = "hooks";
const ALLOWED_TOOLS: &str = "allowed tools";

pub struct Installer {
    pub server: Server,
    clients: Vec<Client>,
}

impl Installer {
    pub fn new(channel: Channel) -> anyhow::Result<Self> {
        Ok(Self { server: Server::current(channel)?, clients: Client::all()? })
    }

    /// Covers the clients in `only`, found or not, or else every client that is found.
    pub fn install(&self, only: &[ClientId], extras: Extras, mode: Mode) -> Vec<Step> {
        let clients: Vec<_> = self.chosen(only).filter(|client| !only.is_empty() || client.is_present()).collect();
        let copied = clients.first().and_then(|_| self.server.copy(mode));
        let mut steps =
            Vec::from_iter(copied.map(|outcome| Step::new("program", self.server.binary.as_ref(), outcome)));
        if steps.iter().any(|step| step.outcome.is_err()) {
            return steps;
        }
        let mut registered = Vec::new();
        for client in clients {
            let registration = Registration::effective(client, &self.server);
            let mut step =
                Step::new(client.id.name(), registration.path, registration.install(&self.server.binary, mode));
            let is_registered = step.outcome.is_ok();
            if is_registered {
                step.obstacle = registration.obstacle();
                registered.push(client);
            } else {
                step.by_hand = registration.fresh_config(&self.server.binary).ok();
            }
            steps.push(step);
            if is_registered {
                steps.extend(self.install_extras(client, extras, mode));
            }
        }
        for (_, skill) in Skill::distinct(&registered, self.server.name) {
            steps.push(Step::new("skill", &skill.path, skill.install(mode)));
        }
        steps
    }

    fn install_extras(&self, client: &Client, extras: Extras, mode: Mode) -> Vec<Step> {
        let mut steps = Vec::new();
        if !extras.hooks {
            steps.extend(self.remove_hooks(client, mode));
        } else if let Some(hooks) = Hooks::of(client, &self.server) {
            let step = Step::new(HOOKS, &hooks.path, hooks.install(mode));
            let trust = if hooks.awaits_trust() { "; Codex will ask you to trust them" } else { "" };
            steps.push(Step { detail: Some(hooks.summary() + trust), obstacle: hooks.obstacle(), ..step });
        }
        if let Some(allowance) = Allowance::of(client, &self.server).filter(|_| extras.allowed_tools) {
            steps.push(Step::new(ALLOWED_TOOLS, &allowance.path, allowance.install(mode)));
        }
        steps
    }

    fn remove_hooks(&self, client: &Client, mode: Mode) -> Option<Step> {
        let hooks = Hooks::of(client, &self.server)?;
        Some(Step::new(HOOKS, &hooks.path, hooks.uninstall(mode).transpose()?))
    }

    /// The clients among these that will ask before each call of our tools, and that `--allow-tools` can help.
    pub fn asking_before_our_tools(&self, only: &[ClientId]) -> Vec<&'static str> {
        let asks =
            |client: &&Client| Allowance::of(client, &self.server).is_some_and(|allowance| !allowance.is_given());
        let chosen = self.chosen(only).filter(|client| !only.is_empty() || client.is_present());
        chosen.filter(asks).filter_map(|client| Some(client.cli?.name)).collect()
    }

    pub fn uninstall(&self, only: &[ClientId], mode: Mode) -> Vec<Step> {
        let chosen: Vec<_> = self.chosen(only).collect();
        let mut steps = Vec::new();
        for client in &chosen {
            // These go first, so that a file which the installer made is again as the registration left it.
            steps.extend(self.remove_hooks(client, mode));
            if let Some(allowance) = Allowance::of(client, &self.server) {
                let outcome = allowance.uninstall(mode).transpose();
                steps.extend(outcome.map(|outcome| Step::new(ALLOWED_TOOLS, &allowance.path, outcome)));
            }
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
