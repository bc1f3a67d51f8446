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
                reply.note(&format!("the agent's tool: {}", call.title));
                self.calls.insert(call.tool_call_id.clone(), call);
            }
            SessionUpdate::ToolCallUpdate(update) => {
                let call = self.updated_call(update);
                if matches!(call.status, ToolCallStatus::Completed | ToolCallStatus::Failed) {
                    self.calls.remove(&call.tool_call_id);
                }
            }
            _ => {}
        }
    }

    pub fn updated_call(&mut self, ToolCallUpdate { tool_call_id: id, fields, .. }: ToolCallUpdate) -> ToolCall {
        let call = self.calls.entry(id.clone()).or_insert_with(|| ToolCall::new(id, ""));
        call.update(fields);
        call.clone()
    }
}
