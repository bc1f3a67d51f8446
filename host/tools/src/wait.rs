//! `ui_wait`.

use agentui_client::{CallError, Client, Waited};
use agentui_core::question::{Status, Wake};
use agentui_core::read::{self, Node};
use agentui_protocol::{Progress, Standing, Wait};
use serde_json::{Value, json};

use crate::arguments::{read_since, read_timeout};
use crate::{Call, ToolResult, events, wording};

pub(crate) async fn run(client: &Client, call: Call) -> Result<ToolResult, CallError> {
    let wait = read::arguments(call.arguments, |fields| {
        Some(Wait {
            id: fields.text("sessionId"),
            since: read_since(fields),
            timeout_ms: read_timeout(fields, call.longest_wait),
            wakes: fields.optional("wakeOn").and_then(read_wakes).filter(|wakes| !wakes.is_empty()),
        })
    })?;
    let id = wait.id.clone();
    Ok(match client.wait(wait).await? {
        Waited::One(progress) => about_one(&progress),
        Waited::Several(open) => about_several(&open).into(),
        Waited::HubStopped => wording::object(json!({
            "reason": "timeout",
            "sessionId": id,
            "events": [],
            "next": "The person stopped the AgentUI hub. Open questions are kept, and any further call starts it again.",
        }))
        .into(),
    })
}

fn read_wakes(node: Node) -> Option<Vec<Wake>> {
    let node = node.unquote(Value::is_array)?;
    if node.value.is_string() {
        return Some(vec![node.choice(&Wake::NAMED)?]);
    }
    node.each(0..=100, "kinds of event", |node| node.choice(&Wake::NAMED))
}

pub fn about_one(progress: &Progress) -> ToolResult {
    let standing = &progress.standing;
    let (reason, next) = match (standing.status, wording::after_ending(standing)) {
        (Status::Closed, Some(next)) => ("closed", next),
        (_, Some(next)) => ("event", next),
        (_, None) if progress.has_news => ("event", wording::after_news(progress)),
        (_, None) => ("timeout", wording::while_open(standing)),
    };
    let mut result = json!({
        "reason": reason,
        "sessionId": standing.id,
        "url": standing.url,
        "status": standing.status,
        "question": standing.wording,
        "values": standing.values,
        "touched": standing.touched,
        "untouched": standing.untouched,
        "seen": standing.seen,
        "connectedClients": standing.tabs,
    });
    wording::extend(&mut result, wording::ending_fields(standing));
    result["next"] = next.into();
    let delivery = events::add(&mut result, progress);
    result["lastEventSeq"] = delivery.seq.into();
    ToolResult::delivering(result, Some(delivery))
}

fn about_several(open: &[Standing]) -> Value {
    if open.is_empty() {
        let next = "You have no open question and no unread answer. ui_get_state lists other agents' questions in this project.";
        return json!({ "reason": "closed", "events": [], "next": next });
    }
    let line = |standing: &Standing| json!({ "sessionId": standing.id, "question": standing.wording, "url": standing.url, "seen": standing.seen });
    json!({
        "reason": "timeout",
        "status": Status::Active,
        "events": [],
        "waiting": open.iter().map(line).collect::<Vec<_>>(),
        "next": "No answer yet, and silence is not an answer. The questions stay open: give the person the link of any \
                 that is not seen, then carry on with other work or call ui_wait again.",
    })
}
