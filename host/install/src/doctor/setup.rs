//! Checks each client's registration, and the hooks and skills of the registered ones.

use std::path::Path;

use agentui_base::platform;

use super::Finding;
use crate::clients::Client;
use crate::entry::Entry;
use crate::hooks::{Hooks, HooksState};
use crate::registration::Registration;
use crate::server::is_same_file;
use crate::skill::{Skill, SkillState};
use crate::{Installer, Server};

pub fn check(installer: &Installer) -> Vec<Finding> {
    let server = &installer.server;
    let mut present: Vec<_> = installer.clients.iter().filter(|client| client.is_present()).collect();
    if present.is_empty() {
        let install = server.command_line("install");
        let fix = format!("start your client once and run `{install}`, or name it: `{install} --only <id>`");
        return vec![Finding::fault("clients", "no MCP client was found", fix)];
    }
    let mut findings: Vec<_> = present.iter().flat_map(|client| check_client(client, server)).collect();
    present.retain(|client| installer.is_registered(client));
    if server.needs_copying() && Path::new(&server.binary).exists() {
        let fix = format!("run `{}`", server.command_line("install"));
        findings.push(Finding::fault("program", format!("{}: it is a copy of another build", server.binary), fix));
    }
    findings.extend(present.iter().filter_map(|client| check_hooks(client, server)));
    findings
        .extend(Skill::distinct(&present, server.name).iter().map(|(user, skill)| check_skill(skill, user, server)));
    findings
}

fn check_client(client: &Client, server: &Server) -> Vec<Finding> {
    let registration = Registration::effective(client, server);
    let (id, path, reinstall) = (client.id.name(), registration.path.display(), reinstall(client, server));
    let problem = match registration.entry() {
        Err(error) => Some((format!("{error:#}"), format!("correct the file, then {reinstall}"))),
        Ok(None) => Some((format!("{} is not registered", server.name), reinstall)),
        Ok(Some(entry)) if entry.is_remote() => {
            Some((format!("`{}` is a remote server", server.name), format!("rename that entry, then {reinstall}")))
        }
        Ok(Some(entry)) => entry_problem(&entry, client, server).map(|problem| (problem, reinstall)),
    };
    let obstacle = registration.obstacle().map(|obstacle| (obstacle.problem, obstacle.fix));
    let faults: Vec<_> = (problem.into_iter().chain(obstacle))
        .map(|(problem, fix)| Finding::fault(&id, format!("{path}: {problem}"), fix))
        .collect();
    if faults.is_empty() { vec![Finding::fine(id, path.to_string())] } else { faults }
}

fn entry_problem(entry: &Entry, client: &Client, server: &Server) -> Option<String> {
    let Some(program) = entry.program() else { return Some("the entry has no command".into()) };
    let path = Path::new(program);
    let flaw = if path.is_relative() {
        "which is not an absolute path, so the client may not find it".into()
    } else if !path.exists() {
        "which is gone".into()
    } else if !platform::is_executable(path) {
        "which cannot be run".into()
    } else if !is_same_file(path, Path::new(&server.binary)) {
        format!("which is another binary than this one, {}", server.binary)
    } else {
        let changes = entry.changes(client.shape, program);
        return changes.first().map(|change| format!("the entry's `{}` is missing or out of date", change.field()));
    };
    Some(format!("the entry starts {program}, {flaw}"))
}

fn check_hooks(client: &Client, server: &Server) -> Option<Finding> {
    let hooks = Hooks::of(client, server)?;
    let (path, reinstall) = (hooks.path.display(), reinstall(client, server));
    let fault = |problem: &str, fix: String| Finding::fault("hooks", format!("{path}: {problem}"), fix);
    Some(match (hooks.state(), hooks.obstacle()) {
        (Err(error), _) => fault(&format!("{error:#}"), format!("correct the file, then {reinstall}")),
        // The person may have chosen `--no-hooks`.
        (Ok(HooksState::Absent), _) => Finding::fine("hooks", format!("{path}: none; to add them, {reinstall}")),
        (Ok(HooksState::Outdated), _) => fault("they are incomplete, edited, or start another binary", reinstall),
        (Ok(HooksState::Current), Some(obstacle)) => fault(&obstacle.problem, obstacle.fix),
        (Ok(HooksState::Current), None) if hooks.awaits_trust() => {
            Finding::fine("hooks", format!("{path}: they run once you have trusted them in Codex"))
        }
        (Ok(HooksState::Current), None) => Finding::fine("hooks", path.to_string()),
    })
}

fn check_skill(skill: &Skill, user: &Client, server: &Server) -> Finding {
    let (path, reinstall) = (skill.path.display(), reinstall(user, server));
    match skill.state() {
        Ok(SkillState::Current) => Finding::fine("skill", path.to_string()),
        Ok(SkillState::Missing) => Finding::fault("skill", format!("{path}: it is missing"), reinstall),
        Ok(SkillState::Outdated) => Finding::fault("skill", format!("{path}: it is outdated or edited"), reinstall),
        Err(error) => Finding::fault("skill", format!("{path}: {error:#}"), format!("move it away, then {reinstall}")),
    }
}

fn reinstall(client: &Client, server: &Server) -> String {
    format!("run `{}`", server.command_line(&format!("install --only {}", client.id.name())))
}
