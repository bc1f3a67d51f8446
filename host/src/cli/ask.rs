//! `agentui ask` and `agentui wait`, for scripts, git hooks and agents that have no MCP.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use agentui_base::data_dir::DataDir;
use agentui_base::platform::terminal::Interrupts;
use agentui_base::{Channel, id, text_file};
use agentui_client::{CallError, Client};
use agentui_core::limits::{CALL_TEXT_BYTES, megabytes};
use agentui_core::question::{CloseReason, Ending, Status};
use agentui_evidence::files::decode_source;
use agentui_protocol::{PartingWords, Standing};
use anyhow::{Context, bail, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use super::output::{self, remark, say};
use super::written::Written;

const BAD_INPUT: u8 = 2;
const DISMISSED: u8 = 3;
const TIMED_OUT: u8 = 4;
const INTERRUPTED: u8 = 130;
pub const EXIT_CODES: &str = "The URL goes to stderr, and the answer to stdout as JSON. The exit code is 0 when answered, whichever \
    option was picked, 3 when dismissed, 4 on a timeout and 2 for bad input.";

#[derive(Debug, clap::Args)]
pub struct AskArgs {
    /// What you want to know
    #[arg(required_unless_present = "spec")]
    question: Option<String>,
    /// A button. Repeat it for more; the first is the recommended one
    #[arg(long = "option", value_name = "LABEL")]
    options: Vec<String>,
    /// Markdown to show under the question
    #[arg(long, value_name = "TEXT")]
    details: Option<String>,
    /// A unified diff to review, or - for stdin
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
    /// A whole spec as JSON, or - for stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["question", "options", "details", "diff"])]
    spec: Option<PathBuf>,
    #[command(flatten)]
    patience: Patience,
}

#[derive(Debug, clap::Args)]
pub struct WaitArgs {
    /// The question's sessionId
    id: String,
    /// Print it as `agentui review` does
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    patience: Patience,
}

#[derive(Debug, clap::Args)]
pub struct Patience {
    /// Stop waiting after this many seconds. The question stays open for `agentui wait`
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// Puts how a question stands into words.
pub type Style = fn(&Standing) -> String;

pub async fn ask(channel: Channel, args: AskArgs) -> anyhow::Result<ExitCode> {
    match written_in(&args) {
        Ok(written) => ask_and_wait(channel, written, &args.patience, as_json).await,
        Err(error) => Ok(refuse(channel, &format!("{error:#}"))),
    }
}

pub async fn ask_and_wait(
    channel: Channel,
    written: Written,
    patience: &Patience,
    style: Style,
) -> anyhow::Result<ExitCode> {
    let (client, caller) = (Client::new(DataDir::locate(channel)?), super::caller("Terminal")?);
    let id = id::for_question();
    let asked = async {
        let standing = match written.ask(&id, &client, &caller, true).await {
            Err(CallError::Invalid(problems)) => return Ok(refuse(channel, &problems.to_string())),
            asked => asked?,
        };
        remark!("{}", standing.url);
        collect(channel, &client, &id, patience, style).await
    };
    let mut interrupts = Interrupts::listen()?;
    tokio::select! {
        biased;
        // Any signal ends git. Only Ctrl-C withdraws the question, which otherwise stays for `agentui wait`.
        code = interrupts.next() => if code != INTERRUPTED { return Ok(code.into()) },
        code = asked => return code,
    }
    // Ctrl-C may have come before the question was made.
    if client.peek(&id).await.is_some() {
        let standing = client.close(&id, false).await?;
        if standing.has_words() {
            print(&client, &standing, style).await;
        } else {
            client.confirm(standing.ending_delivery()).await;
        }
    }
    Ok(INTERRUPTED.into())
}

pub async fn wait(channel: Channel, args: WaitArgs) -> anyhow::Result<ExitCode> {
    let style: Style = if args.markdown { super::review::as_markdown } else { as_json };
    collect(channel, &Client::new(DataDir::locate(channel)?), &args.id, &args.patience, style).await
}

pub fn refuse(channel: Channel, why: &str) -> ExitCode {
    remark!("{}: {why}", channel.command_name());
    BAD_INPUT.into()
}

fn written_in(args: &AskArgs) -> anyhow::Result<Written> {
    if let Some(path) = &args.spec {
        let spec: Value = serde_json::from_str(&text_file::decode(read(path)?, &path.to_string_lossy())?)
            .with_context(|| format!("{} is not JSON", path.display()))?;
        return Ok(Written::of(spec));
    }
    let content = match &args.diff {
        Some(path) if path.is_file() => json!({ "kind": "diff", "path": path.to_string_lossy() }),
        Some(stream) => {
            json!({ "kind": "diff", "value": decode_source(&read(stream)?) })
        }
        None => Value::Null,
    };
    Ok(Written::Ask(
        json!({ "question": args.question, "options": args.options, "details": args.details, "content": content }),
    ))
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let input: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?),
    };
    let mut bytes = Vec::new();
    input
        .take(CALL_TEXT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= CALL_TEXT_BYTES,
        "the input is over the limit of {}; a diff in a file may be larger",
        megabytes(CALL_TEXT_BYTES)
    );
    Ok(bytes)
}

async fn collect(
    channel: Channel,
    client: &Client,
    id: &str,
    patience: &Patience,
    style: Style,
) -> anyhow::Result<ExitCode> {
    const LONGEST_CALL: Duration = Duration::from_secs(3_600);
    let started = Instant::now();
    loop {
        let left = patience.timeout.map(|timeout| timeout.saturating_sub(started.elapsed()));
        let timeout_ms = left.unwrap_or(LONGEST_CALL).min(LONGEST_CALL).as_millis() as u64;
        let standing = match client.wait_for_ending(id, timeout_ms).await {
            Err(CallError::UnknownQuestion) => return Ok(refuse(channel, &format!("no question has the id {id:?}"))),
            Err(CallError::HubStopped) => {
                bail!("the hub was stopped; collect the answer later with `{} wait {id}`", channel.command_name())
            }
            progress => progress?.standing,
        };
        if standing.ending.is_some() || timeout_ms == 0 {
            return Ok(print(client, &standing, style).await.into());
        }
    }
}

pub fn as_json(standing: &Standing) -> String {
    let id = &standing.id;
    let printed = match &standing.ending {
        Some(Ending::Finalized { .. }) => json!(standing.output),
        Some(Ending::Closed { reason, note }) => {
            let words = &standing.parting_words;
            json!(Closed { session_id: id, status: standing.status, reason: *reason, note, words })
        }
        None => json!({ "sessionId": id, "status": "timeout", "url": standing.url, "seen": standing.seen }),
    };
    printed.to_string()
}

/// Prints how the question stands, and gives the exit code for that.
async fn print(client: &Client, standing: &Standing, style: Style) -> u8 {
    say!("{}", style(standing));
    if output::error().is_none() {
        client.confirm(standing.ending_delivery()).await;
    }
    match standing.status {
        Status::Finalized => 0,
        Status::Closed => DISMISSED,
        Status::Active => TIMED_OUT,
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Closed<'a> {
    session_id: &'a str,
    status: Status,
    reason: Option<CloseReason>,
    note: &'a Option<String>,
    #[serde(flatten)]
    words: &'a PartingWords,
}
