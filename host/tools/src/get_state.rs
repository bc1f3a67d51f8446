//! `ui_get_state`.

use std::path::Path;

use agentui_client::{CallError, Client};
use agentui_core::history::{Entry, Search};
use agentui_core::question::Ending;
use agentui_core::read;
use agentui_core::text::truncate;
use agentui_protocol::{MOST_LISTED, MOST_LISTED_UNREAD, Standing};
use serde_json::{Value, json};

use crate::arguments::read_since;
use crate::{Call, ToolResult, events, wording};

const MOST_FOUND: usize = 20;
const ONLY_THEN: &str = "An answer was given to what was shown then: an old approval is not a new one.";

pub async fn run(client: &Client, call: Call) -> Result<ToolResult, CallError> {
    let (id, since, query) = read::arguments(call.arguments, |fields| {
        Some((fields.text("sessionId"), read_since(fields), fields.text("query")))
    })?;
    let id = match (id, query) {
        (Some(id), _) => id,
        (None, Some(query)) => return Ok(search(client, &call.caller.project, query).await?.into()),
        (None, None) => return Ok(list(client, &call.caller.project).await?.into()),
    };
    let progress = client.read(&id, since.unwrap_or(0)).await?;
    let standing = &progress.standing;
    let mut result = json!({ "session": summary(client, standing) });
    wording::extend(&mut result, wording::ending_fields(standing));
    result["next"] = wording::after_ending(standing).unwrap_or_else(|| wording::while_open(standing)).into();
    let delivery = events::add(&mut result, &progress);
    Ok(ToolResult::delivering(result, Some(delivery)))
}

async fn list(client: &Client, project: &Path) -> Result<Value, CallError> {
    let standings = client.list(project).await?;
    let line = |(place, standing): (usize, &Standing)| {
        // The older answers are given in short, so that all of them fit.
        let mut line = match place < MOST_LISTED {
            true => summary(client, standing),
            false => {
                json!({ "sessionId": standing.id, "title": truncate(&standing.title, 100), "status": standing.status })
            }
        };
        let (answer, unread) = (&standing.brief, standing.is_unread.then_some(true));
        wording::extend(&mut line, json!({ "answer": answer, "date": date(standing.updated_at), "unread": unread }));
        line
    };
    let more = match standings.len() < MOST_LISTED + MOST_LISTED_UNREAD {
        true => "",
        false => " More answers may be unread: collect these, then list again.",
    };
    Ok(json!({
        "sessions": standings.iter().enumerate().map(line).collect::<Vec<_>>(),
        "next": format!(
            "These are this project's latest questions, waiting ones first. Pass a sessionId to ui_wait or ui_get_state \
             to collect one, or a query to search older ones. {ONLY_THEN}{more}"
        ),
    }))
}

async fn search(client: &Client, project: &Path, query: String) -> Result<Value, CallError> {
    let project = Some(project.to_string_lossy().into_owned());
    let found = client.search(Search { query, project, limit: Some(MOST_FOUND), ..Search::default() }, None).await?;
    let line = |Entry { row, answer, excerpt }: &Entry| {
        wording::object(json!({
            "sessionId": row.id,
            "title": row.card.title,
            "status": Ending::status_of(row.card.ending.as_ref()),
            "answer": answer,
            "date": date(row.card.updated_at),
            "excerpt": excerpt,
            "unread": row.is_unread().then_some(true),
            "askedBy": row.asker.name,
        }))
    };
    let more = if found.next.is_some() { " Older ones match too: add a word." } else { "" };
    let next = match found.entries.is_empty() {
        true => {
            "No question of this project matches. Every word must be found, so try fewer, or join them with OR.".into()
        }
        false => format!("These match, the latest first. Pass a sessionId for the whole answer. {ONLY_THEN}{more}"),
    };
    Ok(json!({ "sessions": found.entries.iter().map(line).collect::<Vec<_>>(), "next": next }))
}

/// To the second, in UTC.
fn date(milliseconds: i64) -> String {
    jiff::Timestamp::from_second(milliseconds / 1000).unwrap_or_default().to_string()
}

fn summary(client: &Client, standing: &Standing) -> Value {
    json!({
        "sessionId": standing.id,
        "title": standing.title,
        "status": standing.status,
        "stale": standing.stale,
        "url": standing.url,
        "values": standing.values,
        "touched": standing.touched,
        "untouched": standing.untouched,
        "revision": standing.revision,
        "lastEventSeq": standing.last_seq,
        "hasPreview": standing.has_preview,
        "connectedClients": standing.tabs,
        "askedBy": standing.asker.name,
        "mine": standing.asker.id == client.agent_id(),
    })
}
