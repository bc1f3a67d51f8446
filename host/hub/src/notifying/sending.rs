//! Getting a message to one target. No error names the URL, since knowing it is enough to post there.

use std::io::{Read, Seek, Write};
use std::net::IpAddr;
use std::process::{Command, Stdio};
use std::time::Duration;

use agentui_base::plain_text::one_line;
use agentui_base::platform::{desktop, programs};
use agentui_base::runtime::off_thread;
use agentui_conversation::config::away::Notify;
use agentui_protocol::away::Target;
use anyhow::{Context, bail, ensure};
use reqwest::{Client, Url};

use super::message::Message;

const PATIENCE: Duration = Duration::from_secs(10);
const NO_DESKTOP_VARIABLE: &str = "AGENT_UI_NO_DESKTOP";

#[derive(PartialEq)]
pub enum Recipient {
    Desktop,
    Command(Vec<String>),
    Url(Url),
}

impl Recipient {
    /// `None` for a target that is not in use.
    pub fn of(target: Target, settings: &Notify) -> Option<Self> {
        match target {
            Target::Desktop => {
                let is_off =
                    std::env::var(NO_DESKTOP_VARIABLE).is_ok_and(|value| !matches!(&*value, "" | "0" | "false"));
                (!is_off && settings.desktop.unwrap_or_else(desktop::is_present)).then_some(Self::Desktop)
            }
            Target::Command => settings.command.clone().map(Self::Command),
            Target::Url => settings.url.clone().map(Self::Url),
        }
    }

    pub async fn send(self, message: &Message) -> anyhow::Result<()> {
        let sent = async {
            match self {
                Self::Desktop => run(desktop::notification(&message.title, &message.message), String::new()).await,
                Self::Command(words) => {
                    let command = programs::command(&words).with_context(|| format!("cannot run {}", words[0]))?;
                    run(command, serde_json::to_string(message)? + "\n").await
                }
                Self::Url(url) => post(url, message).await,
            }
        };
        let too_slow = || format!("it did not finish within {} s", PATIENCE.as_secs());
        tokio::time::timeout(PATIENCE, sent).await.ok().with_context(too_slow)?
    }
}

/// Its streams are files, so that something which it leaves running in the background keeps nobody waiting.
async fn run(mut command: Command, input: String) -> anyhow::Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let started = off_thread(move || {
        let (mut stdin, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        command.stdin(stdin).stdout(Stdio::null()).stderr(stderr.try_clone()?);
        std::io::Result::Ok((tokio::process::Command::from(command).kill_on_drop(true).spawn()?, stderr))
    });
    let (mut child, mut stderr) = started.await.with_context(|| format!("cannot run {program}"))?;
    let status = child.wait().await?;
    if !status.success() {
        let mut said = Vec::new();
        stderr.rewind().and_then(|()| stderr.take(1024).read_to_end(&mut said)).ok();
        let said = one_line(&String::from_utf8_lossy(&said), 200);
        bail!("{program} ended with {status}{}{said}", if said.is_empty() { "" } else { ": " });
    }
    Ok(())
}

async fn post(url: Url, message: &Message) -> anyhow::Result<()> {
    let address = url.clone();
    // Loading the system's certificates is slow.
    let client = off_thread(move || client_for(&address)).await?;
    // Slack reads `text` from the body. These have ntfy take its title and message from there too.
    let for_ntfy = [
        ("x-template", "yes"),
        ("x-title", "{{.title}}"),
        ("x-message", "{{.message}}"),
        ("x-click", message.link.as_str()),
    ];
    let request = for_ntfy.into_iter().fold(client.post(url), |request, (name, value)| request.header(name, value));
    let status = request.json(message).send().await.map_err(reqwest::Error::without_url)?.status();
    ensure!(status.is_success(), "the server answered {status}");
    Ok(())
}

fn client_for(url: &Url) -> reqwest::Result<Client> {
    agentui_base::tls::install_provider();
    let mut builder = Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .user_agent(concat!("agentui/", env!("CARGO_PKG_VERSION")));
    if url.scheme() == "http" {
        builder = builder.tls_certs_only([]);
    }
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
        builder = builder.no_proxy();
    }
    builder.build()
}
