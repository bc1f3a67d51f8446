//! System notifications, through the program that each system has for them. One that hangs can then be killed.

use std::process::Command;

/// Whether a notification that is raised here will be seen by someone.
pub fn is_present() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    match cfg!(any(target_os = "macos", windows)) {
        true => !is_set("SSH_CONNECTION"),
        false => is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"),
    }
}

#[cfg(not(any(target_os = "macos", windows)))]
pub fn notification(title: &str, body: &str) -> Command {
    // notify-send reads backslashes in the body as escapes, and the desktop then reads it as markup.
    let body = body.replace('\\', "\\\\").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut command = Command::new("notify-send");
    command.args(["--app-name=AgentUI", "--icon=dialog-question", "--", title, &body]);
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Some clients strip it, and the session's bus is found by it.
        // SAFETY: getuid takes nothing and cannot fail.
        command.env("XDG_RUNTIME_DIR", format!("/run/user/{}", unsafe { libc::getuid() }));
    }
    command
}

#[cfg(target_os = "macos")]
pub fn notification(title: &str, body: &str) -> Command {
    let script = "on run texts\ndisplay notification (item 2 of texts) with title (item 1 of texts)\nend run";
    let mut command = Command::new("osascript");
    command.args(["-e", script, "--", title, body]);
    command
}

#[cfg(windows)]
pub fn notification(title: &str, body: &str) -> Command {
    // The texts are in variables, so that they are never read as script. The icon has to outlive its balloon.
    let script = "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; \
        $tray = New-Object System.Windows.Forms.NotifyIcon; $tray.Icon = [System.Drawing.SystemIcons]::Question; \
        $tray.Visible = $true; $tray.ShowBalloonTip(5000, $env:NOTICE_TITLE, $env:NOTICE_BODY, 'None'); \
        Start-Sleep 5; $tray.Dispose()";
    let mut command = Command::new("powershell");
    command.args(["-NoProfile", "-NonInteractive", "-Command", script]);
    command.env("NOTICE_TITLE", title).env("NOTICE_BODY", body);
    command
}
