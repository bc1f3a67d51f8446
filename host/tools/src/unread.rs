//! Every result mentions the answers that the agent has not collected, since not every client can be woken.

use agentui_client::Client;

use crate::ToolResult;

const ADVICE: &str = "The person has answered or commented on the questions in \"unread\": collect each with ui_wait.";

pub async fn mention(client: &Client, result: &mut ToolResult) {
    let mut unread = client.outstanding().await.unwrap_or_default().unread;
    unread.retain(|id| result.receipt.delivery.as_ref().is_none_or(|delivery| delivery.id != *id));
    if unread.is_empty() {
        return;
    }
    let next = result.json["next"].as_str().map_or_else(|| ADVICE.to_owned(), |next| format!("{next} {ADVICE}"));
    (result.json["unread"], result.json["next"]) = (unread.into(), next.into());
}
