//! `ui_get_state`.

use agentui_client::{CallError, Client};
use agentui_core::read;
use agentui_protocol::Standing;
use serde_json::{Value, json};

use crate::arguments::read_since;
use crate::{Call, ToolResult, events, wording};

pub async fn run(client: &Client, call: Call) -> Result<ToolResult, CallError> {
    let (id, since) = read::arguments(call.arguments, |fields| Some((fields.text("sessionId"), read_since(fields))))?;
    let Some(id) = id else {
        let standings = client.list(&call.caller.project).await?;
        let line = |standing: &Standing| {
            let mut line = summary(client, standing);
            wording::extend(&mut line, json!({ "unread": standing.is_unread.then_some(true) }));
            line
        };
        return Ok(json!({
            "sessions": standings.iter().map(line).collect::<Vec<_>>(),
            "next": "These are this project's latest questions, waiting ones first. Pass a sessionId to ui_wait or \
                     ui_get_state to collect one.",
        })
        .into());
    };
    let progress = client.read(&id, since.unwrap_or(0)).await?;
    let standing = &progress.standing;
    let mut result = json!({ "session": summary(client, standing) });
    wording::extend(&mut result, wording::ending_fields(standing));
    result["next"] = wording::after_ending(standing).unwrap_or_else(|| wording::while_open(standing)).into();
    let delivery = events::add(&mut result, &progress);
    Ok(ToolResult::delivering(result, Some(delivery)))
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
