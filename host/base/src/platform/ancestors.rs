//! The processes that this one descends from.

pub struct Ancestor {
    pub id: u32,
    /// The program comes first. Windows tells no more than that.
    pub arguments: Vec<String>,
    /// `None` where the system does not tell.
    pub reads_a_terminal: Option<bool>,
}

/// This process's parent, then that one's, and so on. macOS gives only the parent's id.
#[cfg(unix)]
pub fn list() -> impl Iterator<Item = Ancestor> {
    let parent_of = |id: &u32| {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok()).filter(|parent| *parent != 0)
    };
    std::iter::successors(Some(std::os::unix::process::parent_id()), parent_of).map(|id| {
        let Ok(line) = std::fs::read(format!("/proc/{id}/cmdline")) else {
            return Ancestor { id, arguments: Vec::new(), reads_a_terminal: None };
        };
        let input = std::fs::read_link(format!("/proc/{id}/fd/0")).unwrap_or_default();
        Ancestor {
            id,
            arguments: String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect(),
            reads_a_terminal: Some(input.starts_with("/dev/pts") || input.to_string_lossy().starts_with("/dev/tty")),
        }
    })
}

#[cfg(windows)]
pub fn list() -> impl Iterator<Item = Ancestor> {
    // Each is taken out as it is met, since ids are used again and can form a loop.
    let mut processes = running_processes();
    let mut next = processes.remove(&std::process::id()).map(|(parent, _)| parent);
    std::iter::from_fn(move || {
        let id = next?;
        let (parent, program) = processes.remove(&id)?;
        next = Some(parent);
        Some(Ancestor { id, arguments: vec![program], reads_a_terminal: None })
    })
}

/// The parent and the program of each id.
#[cfg(windows)]
fn running_processes() -> std::collections::HashMap<u32, (u32, String)> {
    use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};

    use windows_sys::Win32::System::Diagnostics::ToolHelp::{
        CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
    };

    let mut processes = std::collections::HashMap::new();
    let mut entry = PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..Default::default() };
    // SAFETY: the snapshot is ours to close, and `entry` states its own size.
    unsafe {
        let snapshot = HandleOrInvalid::from_raw_handle(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
        let Ok(snapshot) = OwnedHandle::try_from(snapshot) else { return processes };
        let mut found = Process32FirstW(snapshot.as_raw_handle(), &mut entry);
        while found != 0 {
            let name = entry.szExeFile.split(|unit| *unit == 0).next().unwrap_or_default();
            processes.insert(entry.th32ProcessID, (entry.th32ParentProcessID, String::from_utf16_lossy(name)));
            found = Process32NextW(snapshot.as_raw_handle(), &mut entry);
        }
    }
    processes
}
