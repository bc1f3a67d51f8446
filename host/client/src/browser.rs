//! Opening a tab. The asking process does it, since the hub may lack a display's variables.

use std::time::Duration;

use agentui_base::{platform, worker};

pub fn is_allowed() -> bool {
    std::env::var("AGENT_UI_NO_OPEN").map_or(true, |value| matches!(value.as_str(), "" | "0" | "false"))
}

/// True when someone will probably see the page.
pub async fn open(url: &str) -> bool {
    let Ok(mut command) = worker::command(worker::BROWSER) else { return false };
    command.arg(url);
    let launch = tokio::spawn(worker::start(command));
    // Clients strip the display's variables, so it is worth trying without them, but not worth waiting for.
    platform::process::has_display()
        && matches!(tokio::time::timeout(Duration::from_secs(3), launch).await, Ok(Ok(Ok(()))))
}

/// The browser worker. Being detached keeps a newly started browser alive when the client ends.
pub fn launch(url: &str) -> anyhow::Result<()> {
    Ok(webbrowser::open(url)?)
}

/// How to reach both of the hub's ports, and those of the apps that it shows, from another machine.
pub fn forwarding_command(port: u16, app_ports: &[u16]) -> String {
    let ports = [port, port + 1].into_iter().chain(app_ports.iter().copied());
    let tunnels: String = ports.map(|port| format!("-L {port}:127.0.0.1:{port} ")).collect();
    format!("ssh {tunnels}{}", gethostname::gethostname().to_string_lossy())
}
