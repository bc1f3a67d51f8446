//! What a surface's input does with the next prompt, and which prompts it accepts.

use std::sync::Arc;

use agentui_base::Invalid;
use anyhow::bail;

use crate::history::History;
use crate::selection::SelectionHandle;

/// In bytes, for a prompt and again for its attachments. No model's context is this long.
pub const PROMPT_LIMIT: usize = 8 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputMode {
    NewConversation,
    FollowUp,
    /// The selected conversation is streaming, here or elsewhere.
    Waiting,
}

pub struct Input {
    history: Arc<History>,
    selection: SelectionHandle,
}

impl Input {
    pub fn new(history: Arc<History>, selection: SelectionHandle) -> Self {
        Self { history, selection }
    }

    pub fn mode(&self) -> anyhow::Result<InputMode> {
        Ok(match self.selection.selected() {
            None => InputMode::NewConversation,
            Some(id) if self.history.is_streaming(&id)? => InputMode::Waiting,
            Some(_) => InputMode::FollowUp,
        })
    }

    pub fn check(&self, text: &str) -> anyhow::Result<()> {
        if text.trim().is_empty() {
            bail!(Invalid("the prompt is empty. Try:\n  agentui --prompt \"Say hello\"".into()));
        }
        if text.len() > PROMPT_LIMIT {
            bail!(Invalid(format!("the prompt is over the limit of {} MiB", PROMPT_LIMIT >> 20)));
        }
        if self.mode()? == InputMode::Waiting {
            bail!("the conversation is still streaming; wait for that reply or stop it");
        }
        Ok(())
    }
}
