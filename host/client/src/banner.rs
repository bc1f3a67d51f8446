//! What LAN mode gives away, said wherever it is turned on.

use std::io::{IsTerminal, Write};

use agentui_base::token::Token;
use agentui_protocol::HubStatus;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

const GIVEN_AWAY: &str = "\
Whoever has the link can read every question, diff, image and conversation, and answer or approve as you.
It is plain HTTP, so anyone who can watch this network can take the link. Use a network that you trust.
`agentui token rotate` withdraws the link, and `agentui stop` ends LAN mode.";

/// Without a token it says how to get the link, which suits output that ends up in a log.
pub fn text(hub: &HubStatus, token: Option<&Token>, draws_code: bool) -> String {
    let Some(best) = hub.lan_urls.first() else {
        return "AgentUI is in LAN mode, but this machine has no network address yet.".to_owned();
    };
    let link = token.map(|token| token.link(&format!("{best}/")));
    let code = link.as_ref().filter(|_| draws_code).and_then(|link| QrCode::new(link).ok());
    // Fixed colours, since a code that follows a dark theme is inverted and some cameras cannot read it.
    let code = code.map(|code| {
        code.render::<Dense1x2>().build().lines().map(|line| format!("\x1b[30;107m{line}\x1b[0m\n")).collect::<String>()
    });
    let link = link.unwrap_or_else(|| "run `agentui status` for the link".to_owned());
    format!(
        "AgentUI is in LAN mode, at {}.\n{GIVEN_AWAY}\n{}On the other device: {link}",
        hub.lan_urls.join(", "),
        code.unwrap_or_default()
    )
}

/// It goes straight to stderr, since it must show whatever the log level is.
pub fn warn(hub: &HubStatus, token: Option<&Token>) {
    let is_terminal = std::io::stderr().is_terminal();
    writeln!(std::io::stderr(), "{}", text(hub, token.filter(|_| is_terminal), is_terminal)).ok();
}
