//! Finds out why an agent cannot ask, and says what to do about it.

mod connection;
mod probe;
mod setup;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use agentui_base::Channel;
use agentui_base::data_dir::DataDir;
use agentui_conversation::config::{Config, NO_HOOKS_VARIABLE};

use super::{Installer, Server};
use probe::{ProbeFailure, Stage};

/// For each step of the probe. The slowest is the first question, which may have to start the hub.
const STEP_DEADLINE: Duration = Duration::from_secs(15);

#[derive(Debug)]
pub struct Finding {
    pub subject: String,
    pub detail: String,
    /// Every fault has one, and nothing else does.
    pub fix: Option<String>,
}

impl Finding {
    fn fine(subject: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { subject: subject.into(), detail: detail.into(), fix: None }
    }

    fn fault(subject: impl Into<String>, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..Self::fine(subject, detail) }
    }
}

/// Hands over each finding as it is made, since a server that hangs takes a while to give up on.
pub fn examine(channel: Channel, mut report: impl FnMut(Finding)) -> anyhow::Result<()> {
    let installer = Installer::new(channel)?;
    let data = DataDir::locate(channel)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;

    let has_relative_data_dir =
        std::env::var_os("AGENT_UI_DATA_DIR").is_some_and(|dir| !dir.is_empty() && Path::new(&dir).is_relative());
    if has_relative_data_dir {
        let problem = "AGENT_UI_DATA_DIR is relative, so agents in different folders get different inboxes";
        report(Finding::fault("data", problem, format!("set it to {}", data.path().display())));
    }

    // Desktop clients start their servers in the root folder.
    for (folder, label) in [(".", "the current folder"), ("/", "/")] {
        let mut command = Command::new(installer.server.running());
        command.arg("mcp").current_dir(folder).env_remove("CLAUDE_PROJECT_DIR");
        if has_relative_data_dir {
            command.env("AGENT_UI_DATA_DIR", data.path());
        }
        report(match runtime.block_on(probe::run(command, STEP_DEADLINE)) {
            Ok(origin) => {
                Finding::fine("server", format!("from {label}: asked a question, loaded it at {origin} and closed it"))
            }
            Err(ProbeFailure { stage, cause }) => Finding::fault(
                "server",
                format!("from {label}: {}: {cause}", stage.failure()),
                fix_for(stage, &installer.server, &data),
            ),
        });
    }
    // A name lookup that outlived its deadline must not hold up the exit.
    runtime.shutdown_background();

    if let Err(error) = Config::of_file(&data) {
        report(Finding::fault("config", error.to_string(), "correct the file; until then the hooks do nothing"));
    }
    if agentui_hooks::are_switched_off() {
        let detail = format!("{NO_HOOKS_VARIABLE} is set, so they do nothing in a client started here");
        report(Finding::fine("hooks", detail));
    }
    setup::check(&installer).into_iter().for_each(report);
    Ok(())
}

fn fix_for(stage: Stage, server: &Server, data: &DataDir) -> String {
    let (mcp, stop) = (server.command_line("mcp"), server.command_line("stop"));
    match stage {
        Stage::Start => format!("check that the folder can be entered and that {} can be run", server.binary),
        Stage::Initialize => format!("check the AGENT_UI_* variables, then run `{mcp}` there and read what it prints"),
        Stage::ListTools | Stage::Exit => format!("reinstall {}; a complete build does not do this", server.binary),
        Stage::Ask | Stage::Close => format!(
            "check that {} can be written and that AGENT_UI_PORT, if set, is free; then run `{stop}` and try again",
            data.path().display()
        ),
        Stage::LoadPage => {
            format!("run `{stop}` and try again; if that fails too, let that port through the firewall on loopback")
        }
    }
}
