//! What LAN mode and a public address give away, said wherever their link is.

use std::io::{IsTerminal, Write};

use agentui_base::token::Token;
use agentui_protocol::HubStatus;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

const GIVEN_AWAY: &str = "\
Whoever has the link can read every question, diff, image and conversation, and answer or approve as you.
It is plain HTTP, so anyone who can watch this network can take the link. Use a network that you trust.
`agentui token rotate` withdraws the link, and `agentui stop` ends LAN mode.";

const GIVEN_AWAY_IN_PUBLIC: &str = "\
Whoever has the link can read every question, diff, image and conversation, and answer or approve as you.
`agentui token rotate` withdraws the link, and removing [public] from config.toml closes this way in.";

/// Without a token it says how to get the link, which suits output that ends up in a log.
pub fn text(hub: &HubStatus, token: Option<&Token>, draws_code: bool) -> String {
    let Some(best) = hub.lan_urls.first() else {
        return "AgentUI is in LAN mode, but this machine has no network address yet.".to_owned();
    };
    let link = token.map(|token| token.link(&format!("{best}/")));
    // One code is enough, and the public one works on this network too.
    let code = link.as_deref().filter(|_| draws_code && hub.away.public_url.is_none()).and_then(code_for);
    let link = link.unwrap_or_else(|| "run `agentui status` for the link".to_owned());
    format!(
        "AgentUI is in LAN mode, at {}.\n{GIVEN_AWAY}\n{}On the other device: {link}",
        hub.lan_urls.join(", "),
        code.unwrap_or_default()
    )
}

pub fn public_text(url: &str, token: &Token, draws_code: bool) -> String {
    let link = token.link(&format!("{url}/"));
    let code = draws_code.then(|| code_for(&link)).flatten().unwrap_or_default();
    format!("AgentUI is listening for the tunnel at {url}.\n{GIVEN_AWAY_IN_PUBLIC}\n{code}From anywhere: {link}")
}

fn code_for(link: &str) -> Option<String> {
    // Fixed colours, since a code that follows a dark theme is inverted and some cameras cannot read it.
    let coloured = |line| format!("\x1b[30;107m{line}\x1b[0m\n");
    Some(QrCode::new(link).ok()?.render::<Dense1x2>().build().lines().map(coloured).collect())
}

/// It goes straight to stderr, since it must show whatever the log level is.
pub fn warn(hub: &HubStatus, token: Option<&Token>) {
    let is_terminal = std::io::stderr().is_terminal();
    writeln!(std::io::stderr(), "{}", text(hub, token.filter(|_| is_terminal), is_terminal)).ok();
}
