//! What the conversations page and the hub say to each other. The hub keeps the tab's state and draws its transcript.

use serde::{Deserialize, Serialize};

use crate::question::Timestamp;

/// The asker's id on every question that comes from this conversation.
pub fn asker_id(conversation: &str) -> String {
    ["conversation-", conversation].concat()
}

/// Nothing here can carry a command, an address or a key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Command {
    /// Shows whatever the tab had. Nothing is sent to a page before its first command.
    Resume,
    Open(String),
    /// Leaves the conversation, which cancels its reply.
    New,
    /// Shows the list, and lets a reply run on.
    Browse,
    Fullscreen(bool),
    /// `backend` is a name from the configuration file.
    Send {
        text: String,
        backend: String,
        ask: bool,
        /// Made up by the page. A prompt whose receipt the hub has is not sent again.
        #[serde(default)]
        receipt: String,
    },
    /// Asks whether the prompt with this receipt was saved, after a connection that dropped too soon to say.
    Check(String),
    Stop,
    /// Moves this turn, counted from 1, and the later ones into a new conversation.
    Split(u32),
    UndoSplit,
    /// Empties the tab. Its conversations stay saved.
    Clear,
    Delete(String),
    ShowEarlier,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    Screen(Screen),
    List(Vec<Entry>),
    /// Replaces the transcript with this HTML.
    Transcript(String),
    /// Adds one turn's HTML to the end.
    Turn(String),
    /// The last `Turn` is now its first so many bytes, and then this.
    Rewrite(usize, String),
    /// The prompt is saved.
    Sent,
    /// The answer to `Check`, if the prompt with this receipt was saved.
    WasSaved(String),
    Refused(String),
}

/// Everything around the transcript. Text that does not apply is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub id: String,
    pub title: String,
    /// Where a prompt would run.
    pub folder: String,
    pub fullscreen: bool,
    pub streaming: bool,
    pub stoppable: bool,
    /// What the conversation is doing, in a few words.
    pub status: String,
    /// What became of the conversation that was here, and its id if it can still be followed.
    pub notice: String,
    pub moved: String,
    /// Why no prompt can be sent.
    pub obstacle: String,
    pub backends: Vec<String>,
    /// The conversation's own, or the default for a new one. Empty if the person has to choose.
    pub backend: String,
    pub can_undo_split: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub detail: String,
    pub updated: Timestamp,
    pub streaming: bool,
    /// It is live in this tab.
    pub here: bool,
}
