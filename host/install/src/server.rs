//! This program, as clients and people should call it.

use std::path::{Path, PathBuf};

use agentui_base::data_dir::DataDir;
use agentui_base::platform::programs;
use agentui_base::{Channel, own_copy};
use anyhow::{Context, anyhow};

use crate::{Mode, Outcome};

#[derive(Debug)]
pub struct Server {
    /// The key of its entry and the name of its skill.
    pub name: &'static str,
    /// Absolute, since desktop clients do not have the shell's PATH.
    pub binary: String,
    on_path: bool,
    /// The running file, if it is npm's. npm may delete that at any time, so `binary` is then a copy of it.
    pub(crate) original: Option<PathBuf>,
}

impl Server {
    pub fn current(channel: Channel) -> anyhow::Result<Self> {
        let name = channel.command_name();
        let running = std::env::current_exe().context("cannot find this program's own path")?;
        let original = own_copy::is_from_npm(&running).then(|| running.clone());
        // A package manager's link on PATH outlives the versioned folder that it points into.
        let link = find_on_path(name).filter(|found| original.is_none() && is_same_file(found, &running));
        let on_path = link.is_some();
        let binary = match original {
            Some(_) => DataDir::locate(channel)?.programs().join(format!("{name}{}", std::env::consts::EXE_SUFFIX)),
            None => link.unwrap_or(running),
        };
        let binary = binary.into_os_string().into_string().map_err(|path| {
            anyhow!("a config cannot name {}, which is not valid Unicode; move the program", path.display())
        })?;
        Ok(Self { name, binary, on_path, original })
    }

    /// The file to run for this very build, which `binary` may not be yet.
    pub(crate) fn running(&self) -> &Path {
        self.original.as_deref().filter(|_| self.needs_copying()).unwrap_or(self.binary.as_ref())
    }

    pub(crate) fn needs_copying(&self) -> bool {
        self.original.as_ref().is_some_and(|original| !own_copy::is_current(original, self.binary.as_ref()))
    }

    /// `None` if the running file is itself the one to register.
    pub(crate) fn copy(&self, mode: Mode) -> Option<anyhow::Result<Outcome>> {
        let (original, copy) = (self.original.as_ref()?, Path::new(&self.binary));
        if !self.needs_copying() {
            return Some(Ok(Outcome::Current));
        }
        let outcome = if copy.exists() { Outcome::Updated { replaced: None } } else { Outcome::Added };
        let copied = if mode == Mode::Write { own_copy::replace(original, copy) } else { Ok(()) };
        Some(copied.map(|()| outcome).context("it cannot be written"))
    }

    /// A command line that reaches this very binary when typed.
    pub fn command_line(&self, arguments: &str) -> String {
        let program = self.running().to_string_lossy();
        if self.on_path {
            format!("{} {arguments}", self.name)
        } else if program.contains(char::is_whitespace) {
            format!("\"{program}\" {arguments}")
        } else {
            format!("{program} {arguments}")
        }
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

fn find_on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let lasting = std::env::join_paths(std::env::split_paths(&path).filter(|folder| folder.is_absolute())).ok()?;
    programs::find(name, Some(&lasting), Path::new("/"))
}
