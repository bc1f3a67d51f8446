//! This program, as clients and people should call it.

use std::path::{Path, PathBuf};

use agentui_base::Channel;
use anyhow::{Context, anyhow};

#[derive(Debug)]
pub struct Server {
    /// The key of its entry and the name of its skill.
    pub name: &'static str,
    /// Absolute, since desktop clients do not have the shell's PATH.
    pub binary: String,
    on_path: bool,
}

impl Server {
    pub fn current(channel: Channel) -> anyhow::Result<Self> {
        let name = channel.command_name();
        let running = std::env::current_exe().context("cannot find this program's own path")?;
        // A package manager's link on PATH outlives the versioned folder that it points into.
        let link = find_on_path(name).filter(|found| is_same_file(found, &running));
        let on_path = link.is_some();
        let binary = link.unwrap_or(running).into_os_string().into_string().map_err(|path| {
            anyhow!("a config cannot name {}, which is not valid Unicode; move the program", path.display())
        })?;
        Ok(Self { name, binary, on_path })
    }

    /// A command line that reaches this very binary when typed.
    pub fn command_line(&self, arguments: &str) -> String {
        if self.on_path {
            format!("{} {arguments}", self.name)
        } else if self.binary.contains(char::is_whitespace) {
            format!("\"{}\" {arguments}", self.binary)
        } else {
            format!("{} {arguments}", self.binary)
        }
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

fn find_on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
        .find(|candidate| agentui_base::platform::is_executable(candidate))
}
