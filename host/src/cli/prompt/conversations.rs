//! `agentui conversations`.

use std::io::{self, BufWriter, Write};

use agentui_base::{clock, plain_text};
use agentui_conversation::history::History;
use agentui_conversation::turn::{Summary, Turn};

use crate::cli::output::remark;

#[derive(Debug, clap::Args)]
pub struct ConversationsArgs {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// List conversations, newest first
    List {
        /// Show at most this many
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Print a conversation
    Show {
        id: String,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Move the later turns into a new conversation, and print its id
    Split {
        id: String,
        /// The first turn to move, as `show` numbers them [default: the last]
        #[arg(long, value_name = "TURN")]
        at: Option<u32>,
    },
    /// Undo a split: move the second conversation's turns to the end of the first
    Join { first: String, second: String },
    /// Delete conversations
    Delete {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
}

pub fn run(history: &History, args: ConversationsArgs) -> anyhow::Result<()> {
    let out = &mut BufWriter::new(io::stdout().lock());
    match args.command {
        Command::List { limit, json: true } => {
            for summary in history.list(limit)? {
                writeln!(out, "{}", serde_json::to_string(&summary)?)?;
            }
        }
        Command::List { limit, json: false } => write_table(out, &history.list(limit)?)?,
        Command::Show { id, json } => {
            let (summary, turns) = history.read(&history.resolve(&id)?)?;
            if json {
                let mut whole = serde_json::to_value(summary)?;
                whole["turns"] = serde_json::to_value(turns)?;
                writeln!(out, "{whole}")?;
            } else {
                write_transcript(out, &turns)?;
            }
        }
        Command::Split { id, at } => writeln!(out, "conversation_id={}", history.split(&history.resolve(&id)?, at)?)?,
        Command::Join { first, second } => {
            let first = history.resolve(&first)?;
            history.join(&first, &history.resolve(&second)?)?;
            writeln!(out, "conversation_id={first}")?;
        }
        Command::Delete { ids } => {
            // A mistyped id stops the command before anything is deleted.
            let mut ids = ids.iter().map(|token| history.resolve(token)).collect::<Result<Vec<_>, _>>()?;
            ids.sort_by_key(ToString::to_string);
            ids.dedup();
            for id in ids {
                history.delete(&id)?;
                writeln!(out, "deleted {id}")?;
            }
        }
    }
    Ok(out.flush()?)
}

fn write_table(out: &mut impl Write, summaries: &[Summary]) -> io::Result<()> {
    if summaries.is_empty() {
        remark!("There are no conversations yet. Start one with `chat` or --prompt.");
        return Ok(());
    }
    writeln!(out, "ID          UPDATED   TURNS  STATUS      TITLE")?;
    for Summary { conversation_id, title, updated_at, turn_count, status, .. } in summaries {
        let (age, status) = (age(clock::now() - updated_at), status.name());
        writeln!(out, "{conversation_id}  {age:<8}  {turn_count:>5}  {status:<10}  {title}")?;
    }
    Ok(())
}

pub fn age(millis: i64) -> String {
    match millis / 60_000 {
        ..1 => "now".into(),
        minutes @ 1..60 => format!("{minutes}m ago"),
        minutes @ 60..1440 => format!("{}h ago", minutes / 60),
        minutes => format!("{}d ago", minutes / 1440),
    }
}

fn write_transcript(out: &mut impl Write, turns: &[Turn]) -> io::Result<()> {
    for (turn, number) in turns.iter().zip(1..) {
        let backend = turn.choice.backend.as_deref().unwrap_or_default();
        let mut lines = vec![format!("## Turn {number} ({backend}, {})", turn.outcome.status.name())];
        lines.extend(turn.prompt.attachments.iter().map(|file| format!("> [file: {}]", file.name)));
        lines.extend(turn.prompt.text.lines().map(|line| format!("> {line}")));
        lines.push(String::new());
        lines.extend(turn.reply_with_notes().lines().map(str::to_owned));
        lines.extend(turn.outcome.error.iter().map(|error| format!("[Error: {error}]")));
        lines.extend(turn.outcome.left_out.then(|| "[Later requests leave this turn out.]".into()));
        writeln!(out, "{}{}", if number > 1 { "\n" } else { "" }, plain_text::clean(&lines.join("\n")))?;
    }
    Ok(())
}
