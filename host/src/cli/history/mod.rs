//! `agentui history`.

mod names;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use agentui_base::Channel;
use agentui_base::data_dir::DataDir;
use agentui_base::plain_text::one_line;
use agentui_base::token::Token;
use agentui_client::Client;
use agentui_core::history::{Entry, LONGEST_PAGE, Outcome, Search};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::output::{self, remark, say};

const LONGEST_LINE: usize = 400;

#[derive(Debug, clap::Args)]
pub struct HistoryArgs {
    /// Words that must all be found. "Quotes" keep a phrase together, and OR takes either
    query: Vec<String>,
    /// Only questions from this project: its folder or one inside it, or its name or a part of that
    #[arg(long, value_name = "PROJECT")]
    project: Option<PathBuf>,
    /// Only questions from this agent: its name or a part of that, such as "claude"
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only questions that stand so
    #[arg(long, value_parser = outcome_parser())]
    outcome: Option<Outcome>,
    /// Also show clients' requests for permission
    #[arg(long)]
    permissions: bool,
    /// Show at most this many, or with 0 all
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

fn outcome_parser() -> impl TypedValueParser<Value = Outcome> {
    PossibleValuesParser::new(Outcome::ALL.map(Outcome::name)).try_map(|name| Outcome::named(&name).ok_or("no outcome"))
}

pub async fn run(channel: Channel, args: HistoryArgs) -> anyhow::Result<ExitCode> {
    let client = Client::new(DataDir::locate(channel)?);
    let url = client.start_hub().await?.url;
    let token = Token::load(client.data())?;
    let askers = if args.project.is_some() || args.agent.is_some() { client.askers(&token).await? } else { Vec::new() };
    let (projects, agents): (BTreeSet<_>, BTreeSet<_>) =
        askers.iter().map(|(project, agent)| (project.as_str(), agent.as_str())).unzip();
    let mut search = Search {
        query: args.query.join(" "),
        project: args.project.map(|typed| names::project(&typed, &projects)).transpose()?,
        agent: args.agent.map(|typed| names::agent(&typed, &agents)).transpose()?,
        outcome: args.outcome,
        permissions: args.permissions,
        ..Search::default()
    };
    let (most, mut shown) = (if args.limit == 0 { usize::MAX } else { args.limit }, 0);
    loop {
        search.limit = Some((most - shown).min(LONGEST_PAGE));
        let found = client.search(search.clone(), Some(&token)).await?;
        found.entries.iter().for_each(|entry| if args.json { print_json(entry, &url) } else { print(entry, &url) });
        (shown, search.before) = (shown + found.entries.len(), found.next);
        if found.next.is_none() || shown >= most || output::error().is_some() {
            break;
        }
    }
    if shown == 0 && !args.json {
        remark!("No question matches.");
    } else if search.before.is_some() && shown >= most {
        remark!("There are more. --limit 0 shows all.");
    }
    Ok(ExitCode::SUCCESS)
}

fn time(milliseconds: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_second(milliseconds / 1000).unwrap_or_default()
}

fn print(Entry { row, answer, excerpt }: &Entry, url: &str) {
    let line = |text: &str| one_line(text, LONGEST_LINE);
    let outcome = Outcome::of(row.card.ending.as_ref());
    let unread = if row.is_unread() { " (no agent has read this)" } else { "" };
    say!("{}", line(&row.card.title));
    say!("  → {}{unread}", answer.as_deref().map_or_else(|| outcome.name().to_owned(), line));
    excerpt.iter().for_each(|excerpt| say!("  {}", line(excerpt)));
    let (asked, agent, project) = (time(row.card.created_at), line(&row.asker.name), line(row.asker.project_name()));
    say!("  {} · {agent} · {project} · {url}/s/{}\n", asked.strftime("%F %H:%M UTC"), line(&row.id));
}

fn print_json(Entry { row, answer, excerpt }: &Entry, url: &str) {
    let fields = json!({
        "sessionId": row.id,
        "title": row.card.title,
        "outcome": Outcome::of(row.card.ending.as_ref()),
        "answer": answer,
        "excerpt": excerpt,
        "unread": row.is_unread(),
        "agent": row.asker.name,
        "project": row.asker.project,
        "branch": row.asker.branch,
        "hook": row.hook.map(|hook| hook.subject),
        "askedAt": time(row.card.created_at).to_string(),
        "endedAt": row.card.ending.as_ref().map(|_| time(row.card.updated_at).to_string()),
        "url": format!("{url}/s/{}", row.id),
    });
    say!("{fields}");
}
