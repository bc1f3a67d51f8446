//! `agentui install`, `agentui uninstall` and `agentui doctor`.

use std::process::ExitCode;

use agentui_base::Channel;
use agentui_core::text::counted;
use agentui_install as install;
use agentui_install::{ClientId, Extras, Installer, Mode, Outcome, Step};
use anyhow::bail;
use clap::ValueEnum;

use super::output::{remark, say};

#[derive(Debug, clap::Args)]
pub struct InstallArgs {
    #[command(flatten)]
    scope: ScopeArgs,
    /// Leave out the hooks, which bring a client's own plans, questions and permission requests to the inbox
    #[arg(long)]
    no_hooks: bool,
    /// Let Claude Code and Gemini CLI run AgentUI's own tools without asking
    #[arg(long)]
    allow_tools: bool,
}

#[derive(Debug, clap::Args)]
pub struct ScopeArgs {
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Only these clients, even if they were not found [default: every client that is found]
    #[arg(long, value_name = "ID,ID", value_delimiter = ',', ignore_case = true)]
    only: Vec<ClientId>,
}

impl ScopeArgs {
    fn mode(&self) -> Mode {
        if self.dry_run { Mode::DryRun } else { Mode::Write }
    }
}

pub fn install(channel: Channel, args: InstallArgs) -> anyhow::Result<ExitCode> {
    let installer = Installer::new(channel)?;
    let server = &installer.server;
    let InstallArgs { scope: args, no_hooks, allow_tools } = args;
    let steps = installer.install(&args.only, Extras { hooks: !no_hooks, allowed_tools: allow_tools }, args.mode());
    if steps.is_empty() {
        let ids: Vec<_> = ClientId::value_variants().iter().map(|id| id.name()).collect();
        bail!(
            "no MCP client was found. Start yours once, or name it with --only: {}.\n\
             Any other client can run this as a stdio server: {} mcp",
            ids.join(", "),
            server.binary
        );
    }
    say!("Server: {} mcp", server.binary);
    let mut next = format!("Restart these clients to load it. `{}` checks the result.", server.command_line("doctor"));
    let asking = installer.asking_before_our_tools(&args.only);
    if !asking.is_empty() {
        let (clients, command) = (asking.join(" and "), server.command_line("install --allow-tools"));
        next +=
            &format!("\n{clients} will ask before using AgentUI's own tools. `{command}` lets those run unprompted.");
    }
    report(&steps, args.mode(), &next)
}

pub fn uninstall(channel: Channel, args: ScopeArgs) -> anyhow::Result<ExitCode> {
    let steps = Installer::new(channel)?.uninstall(&args.only, args.mode());
    report(&steps, args.mode(), "Restart these clients to unload it. Questions and saved widgets are kept.")
}

pub fn doctor(channel: Channel) -> anyhow::Result<ExitCode> {
    let mut faults = 0;
    install::doctor::examine(channel, |finding| {
        let verdict = if finding.fix.is_some() { "FAULT" } else { "ok" };
        say!("{verdict:<6} {:<15} {}", finding.subject, finding.detail);
        if let Some(fix) = finding.fix {
            say!("{:<22} fix: {fix}", "");
            faults += 1;
        }
    })?;
    if faults == 0 {
        say!("No faults found.");
        return Ok(ExitCode::SUCCESS);
    }
    say!("{} found.", counted(faults, "fault"));
    Ok(ExitCode::FAILURE)
}

fn report(steps: &[Step], mode: Mode, after_changes: &str) -> anyhow::Result<ExitCode> {
    steps.iter().for_each(|step| print_step(step, mode));
    let changed = steps
        .iter()
        .any(|step| matches!(step.outcome, Ok(Outcome::Added | Outcome::Updated { .. } | Outcome::Removed)));
    let failures = steps.iter().filter(|step| step.outcome.is_err()).count();
    match (mode, changed) {
        (Mode::DryRun, true) => say!("This was a dry run: nothing was written."),
        (Mode::Write, true) => say!("{after_changes}"),
        (_, false) if failures == 0 => say!("Nothing to change."),
        (_, false) => {}
    }
    if failures > 0 {
        bail!("{} left untouched; correct what is named above and run this again", counted(failures, "file"));
    }
    Ok(ExitCode::SUCCESS)
}

fn print_step(Step { subject, path, outcome, obstacle, by_hand, detail }: &Step, mode: Mode) {
    let path = path.display();
    let tense = |done, planned| if mode == Mode::Write { done } else { planned };
    let (verb, remark) = match outcome {
        Ok(Outcome::Added) => (tense("added", "would add"), detail.clone()),
        Ok(Outcome::Updated { replaced }) => (
            tense("updated", "would update"),
            replaced.as_ref().map(|program| format!("it started {program}")).or(detail.clone()),
        ),
        Ok(Outcome::Current) => ("up to date", None),
        Ok(Outcome::Removed) => (tense("removed", "would remove"), None),
        Ok(Outcome::Kept { reason }) => ("kept", Some(reason.clone())),
        Err(error) => {
            remark!("{:<13} {subject:<15} {path}: {error:#}", "FAILED");
            if let Some(config) = by_hand {
                remark!("  To register by hand, merge this into it:");
                config.lines().for_each(|line| remark!("    {line}"));
            }
            return;
        }
    };
    say!("{verb:<13} {subject:<15} {path}{}", remark.map(|remark| format!(" ({remark})")).unwrap_or_default());
    if let Some(obstacle) = obstacle {
        remark!("{:<13} {subject:<15} {}; {}", "warning", obstacle.problem, obstacle.fix);
    }
}
