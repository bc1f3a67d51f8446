//! The clients that the installer knows, and where each keeps its servers.

use std::path::{Path, PathBuf};

use agentui_base::platform;
use agentui_hooks::AgentCli;
use anyhow::Context;
use clap::ValueEnum;

use crate::config::{Slot, Syntax};
use crate::entry::Shape;
use crate::server::Server;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ClientId {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    GeminiCli,
    Vscode,
    Windsurf,
    Devin,
    Zed,
    Opencode,
}

impl ClientId {
    /// The name that `--only` takes.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no client is hidden").get_name().to_owned()
    }
}

pub struct Client {
    pub id: ClientId,
    /// The client's own folder, which shows that it is in use even before it has a config.
    pub folder: PathBuf,
    /// The config that is made if there is none.
    pub config: PathBuf,
    /// A second config that the client reads if it exists, and that wins over the first.
    pub overriding_config: Option<PathBuf>,
    pub syntax: Syntax,
    /// The top-level key that holds the servers.
    pub section: &'static str,
    pub shape: Shape,
    /// The folder that it loads skills from.
    pub skills: Option<PathBuf>,
    /// Present if it has hooks.
    pub cli: Option<&'static AgentCli>,
}

impl Client {
    pub fn all() -> anyhow::Result<Vec<Self>> {
        let home = std::env::home_dir().context("there is no home folder; set HOME")?;
        let home = std::path::absolute(home)?;
        let app_config = dirs::config_dir().context("there is no folder for application settings; set HOME")?;
        Ok(ClientId::value_variants().iter().map(|&id| Self::locate(id, &home, &app_config)).collect())
    }

    fn locate(id: ClientId, home: &Path, app_config: &Path) -> Self {
        let usual = |folder: PathBuf, file: &str| Self {
            id,
            config: folder.join(file),
            overriding_config: None,
            folder,
            syntax: Syntax::Jsonc,
            section: "mcpServers",
            shape: Shape::Plain,
            cli: AgentCli::with_id(&id.name()),
            skills: Some(home.join(".agents").join("skills")),
        };
        match id {
            ClientId::ClaudeCode => {
                let moved = folder_from("CLAUDE_CONFIG_DIR");
                let folder = moved.clone().unwrap_or_else(|| home.join(".claude"));
                Self {
                    syntax: Syntax::Json,
                    shape: Shape::Typed,
                    skills: Some(folder.join("skills")),
                    folder,
                    ..usual(moved.unwrap_or_else(|| home.to_owned()), ".claude.json")
                }
            }
            ClientId::ClaudeDesktop => {
                let folder = packaged_claude_folder().unwrap_or_else(|| app_config.join("Claude"));
                Self { syntax: Syntax::Json, skills: None, ..usual(folder, "claude_desktop_config.json") }
            }
            ClientId::Codex => Self {
                syntax: Syntax::Toml,
                section: "mcp_servers",
                shape: Shape::Codex,
                ..usual(folder_from("CODEX_HOME").unwrap_or_else(|| home.join(".codex")), "config.toml")
            },
            ClientId::Cursor => usual(home.join(".cursor"), "mcp.json"),
            ClientId::GeminiCli => {
                let home = folder_from("GEMINI_CLI_HOME").unwrap_or_else(|| home.to_owned());
                Self {
                    skills: Some(home.join(".agents").join("skills")),
                    ..usual(home.join(".gemini"), "settings.json")
                }
            }
            ClientId::Vscode => Self {
                folder: app_config.join("Code"),
                section: "servers",
                shape: Shape::Typed,
                ..usual(app_config.join("Code").join("User"), "mcp.json")
            },
            ClientId::Windsurf => usual(home.join(".codeium").join("windsurf"), "mcp_config.json"),
            ClientId::Devin => {
                let settings = if cfg!(windows) { app_config.to_owned() } else { home.join(".config") };
                usual(settings.join("devin"), "mcp_config.json")
            }
            ClientId::Zed => Self {
                section: "context_servers",
                ..usual(platform::zed_config_dir(home, app_config), "settings.json")
            },
            ClientId::Opencode => {
                // OpenCode uses the XDG layout on every system.
                let folder = folder_from("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")).join("opencode");
                Self {
                    overriding_config: Some(folder.join("opencode.jsonc")),
                    section: "mcp",
                    shape: Shape::Opencode,
                    ..usual(folder, "opencode.json")
                }
            }
        }
    }

    pub fn slot(&self, server: &Server) -> Slot {
        Slot { syntax: self.syntax, section: self.section, name: server.name }
    }

    pub fn is_present(&self) -> bool {
        self.folder.is_dir() || self.existing_configs().next().is_some()
    }

    /// The winning config comes first.
    pub fn existing_configs(&self) -> impl Iterator<Item = &PathBuf> {
        self.overriding_config.iter().chain([&self.config]).filter(|path| path.symlink_metadata().is_ok())
    }
}

/// Windows gives Claude Desktop a settings folder of its own when it is installed as an MSIX package.
fn packaged_claude_folder() -> Option<PathBuf> {
    let packages = std::fs::read_dir(dirs::data_local_dir().filter(|_| cfg!(windows))?.join("Packages")).ok()?;
    (packages.flatten().filter(|package| package.file_name().to_string_lossy().starts_with("Claude_")))
        .map(|package| package.path().join("LocalCache").join("Roaming").join("Claude"))
        .find(|folder| folder.is_dir())
}

fn folder_from(variable: &str) -> Option<PathBuf> {
    // An empty value has no absolute form, so it counts as unset.
    std::path::absolute(std::env::var_os(variable)?).ok()
}
