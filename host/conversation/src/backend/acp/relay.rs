//! Passes the agent's updates to the reply.

use std::collections::HashMap;

use agent_client_protocol::v1::schema::{
    ContentBlock, SessionId, SessionNotification, SessionUpdate, TextContent, ToolCall, ToolCallId, ToolCallStatus,
    ToolCallUpdate,
};

use super::replay::Replay;
use crate::reply::Reply;

#[derive(Default)]
pub struct Relay {
    /// Set when the prompt is sent. Anything earlier is the replay of a loaded session.
    pub session: Option<SessionId>,
    pub replay: Replay,
    mid_line: bool,
    after_tool: bool,
    /// The unfinished ones. A permission request need not repeat what was said of its call.
    calls: HashMap<ToolCallId, ToolCall>,
    /// What the transcript says of each of those, unless the person has been shown it in full.
    noted: HashMap<ToolCallId, String>,
}

impl Relay {
    pub fn pass(&mut self, notification: SessionNotification, reply: &Reply) {
        reply.activity();
        if self.session.as_ref() != Some(&notification.session_id) {
            return self.replay.hear(&notification.update);
        }
        match notification.update {
            SessionUpdate::AgentMessageChunk(chunk) => {
                let ContentBlock::Text(TextContent { text, .. }) = chunk.content else { return };
                if std::mem::take(&mut self.after_tool) && self.mid_line {
                    reply.text("\n\n");
                }
                self.mid_line = !text.ends_with('\n');
                reply.text(&text);
            }
            SessionUpdate::ToolCall(call) => {
                self.after_tool = true;
                note_tool(&call.title, reply);
                self.noted.insert(call.tool_call_id.clone(), call.title.clone());
                self.calls.insert(call.tool_call_id.clone(), call);
            }
            SessionUpdate::ToolCallUpdate(update) => {
                let call = self.updated_call(update);
                if matches!(call.status, ToolCallStatus::Completed | ToolCallStatus::Failed) {
                    self.calls.remove(&call.tool_call_id);
                    // OpenCode first names only the tool, and says later what it was used for.
                    if self.noted.remove(&call.tool_call_id).is_some_and(|title| title != call.title) {
                        note_tool(&call.title, reply);
                    }
                }
            }
            _ => {}
        }
    }

    /// The call that a request for permission is about.
    pub fn call_to_approve(&mut self, update: ToolCallUpdate) -> ToolCall {
        self.noted.remove(&update.tool_call_id);
        self.updated_call(update)
    }

    fn updated_call(&mut self, ToolCallUpdate { tool_call_id: id, fields, .. }: ToolCallUpdate) -> ToolCall {
        let call = self.calls.entry(id.clone()).or_insert_with(|| ToolCall::new(id, ""));
        call.update(fields);
        call.clone()
    }
}

fn note_tool(title: &str, reply: &Reply) {
    reply.note(&format!("the agent's tool: {title}"));
}
